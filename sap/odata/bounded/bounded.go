// Package bounded reads XML within limits of size and nesting, which encoding/xml lacks.
package bounded

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
)

// MaxDepth is the nesting past which a reply is refused, in JSON too.
const MaxDepth = 64

// ErrTooDeep refuses a reply for its nesting.
var ErrTooDeep = fmt.Errorf("SAP's reply is nested more than %d deep", MaxDepth)

// XML is a decoder that fails past its limits.
type XML struct {
	*xml.Decoder
	input *input
}

// NewXML returns a decoder that fails with tooLarge after size bytes.
func NewXML(r io.Reader, size int, tooLarge error) XML {
	in := &input{Reader: bufio.NewReader(r), size: size, tooLarge: tooLarge}
	return XML{xml.NewTokenDecoder(&tokens{raw: xml.NewDecoder(in)}), in}
}

// Renew counts the size from here on, for a stream whose parts are limited.
func (x XML) Renew() { x.input.used = 0 }

// input is read byte by byte, as encoding/xml does with an [io.ByteReader].
type input struct {
	*bufio.Reader
	size, used int
	tooLarge   error
}

func (in *input) ReadByte() (byte, error) {
	if in.used++; in.used > in.size {
		return 0, in.tooLarge
	}
	return in.Reader.ReadByte()
}

// tokens leaves namespaces and the matching of tags to the decoder that reads it.
type tokens struct {
	raw   *xml.Decoder
	depth int
}

func (t *tokens) Token() (xml.Token, error) {
	token, err := t.raw.RawToken()
	switch token.(type) {
	case xml.StartElement:
		if t.depth++; t.depth > MaxDepth {
			return nil, ErrTooDeep
		}
	case xml.EndElement:
		t.depth--
	}
	return token, err
}
