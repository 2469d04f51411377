package feed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"spile/sap/odata/bounded"
)

const (
	firstBuffer = 64 << 10
	// maxUnit is the size in bytes past which one row is refused.
	maxUnit = 64 << 20
)

var errTooLarge = fmt.Errorf("a row of SAP's reply is larger than %d MB: select fewer fields", maxUnit>>20)

// errShort means that the buffer ends inside what is being scanned.
var errShort = errors.New("more input needed")

// scanner reads JSON a unit at a time, such as a row. What it returns points
// into its buffer, so that only values that are kept cost memory. The first
// error sticks, and makes every method return at once.
type scanner struct {
	in  io.Reader
	buf []byte
	pos int
	err error
	// inputErr is how the input ended.
	inputErr error
}

// unit runs scan until the buffer holds all that it needs.
func (s *scanner) unit(scan func()) error {
	for {
		start := s.pos
		if scan(); !errors.Is(s.err, errShort) {
			return s.err
		}
		s.pos, s.err = start, nil
		if err := s.fill(); errors.Is(err, io.EOF) {
			return ErrCutShort
		} else if err != nil {
			return err
		}
	}
}

// fill at least doubles what is unread, so that scanning it anew stays cheap.
func (s *scanner) fill() error {
	if s.inputErr != nil {
		return s.inputErr
	}
	unread := s.buf[s.pos:]
	if len(unread) >= maxUnit {
		return errTooLarge
	}
	if size := min(max(2*len(unread), firstBuffer), maxUnit); size > cap(s.buf) {
		s.buf = make([]byte, 0, size)
	}
	s.buf, s.pos = append(s.buf[:0], unread...), 0
	for want := min(max(2*len(unread), 1), maxUnit); len(s.buf) < want && s.inputErr == nil; {
		var n int
		n, s.inputErr = s.in.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
	}
	return nil
}

// end checks that nothing follows.
func (s *scanner) end() error {
	for {
		if s.peek(); s.err == nil {
			s.unexpected()
			return s.err
		}
		s.err = nil
		if err := s.fill(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *scanner) unexpected() {
	if s.err == nil {
		s.err = fmt.Errorf("SAP's reply is not valid JSON at %.200q", s.buf[s.pos:])
	}
}

// peek returns the next byte that is not white space, or 0 after an error.
func (s *scanner) peek() byte {
	for ; s.err == nil && s.pos < len(s.buf); s.pos++ {
		if b := s.buf[s.pos]; b > ' ' || b != ' ' && b != '\n' && b != '\r' && b != '\t' {
			return b
		}
	}
	s.fail(errShort)
	return 0
}

func (s *scanner) take(b byte) bool {
	if s.peek() != b {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) expect(b byte) {
	if !s.take(b) {
		s.unexpected()
	}
}

// next steps to the next item of an object or array, or past its closing bracket.
func (s *scanner) next(closing byte, first bool) bool {
	if s.take(closing) {
		return false
	}
	if !first {
		s.expect(',')
	}
	return s.err == nil
}

// name reads the name of a member and its colon.
func (s *scanner) name() []byte {
	name := s.text()
	s.expect(':')
	return name
}

// quoted returns a string with its escapes.
func (s *scanner) quoted() []byte {
	if s.expect('"'); s.err != nil {
		return nil
	}
	for start := s.pos; ; {
		n := bytes.IndexByte(s.buf[s.pos:], '"')
		if n < 0 {
			s.fail(errShort)
			return nil
		}
		end, slashes := s.pos+n, 0
		for s.buf[end-1-slashes] == '\\' {
			slashes++
		}
		if s.pos = end + 1; slashes%2 == 0 {
			return s.buf[start:end]
		}
	}
}

func (s *scanner) text() []byte {
	raw := s.quoted()
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw
	}
	text, ok := unescape(raw)
	if !ok {
		s.fail(fmt.Errorf("SAP's reply is not valid JSON at %.200q", raw))
	}
	return text
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape turns half a surrogate pair into bytes that are not UTF-8, for the
// caller to refuse where it wants the value.
func unescape(raw []byte) ([]byte, bool) {
	text := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		if raw[0] != '\\' {
			text, raw = append(text, raw[0]), raw[1:]
			continue
		}
		if b := escapes[raw[1]]; b != 0 {
			text, raw = append(text, b), raw[2:]
			continue
		}
		r, ok := codeUnit(raw)
		if !ok {
			return nil, false
		}
		if raw = raw[6:]; utf16.IsSurrogate(r) {
			low, _ := codeUnit(raw)
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				text = append(text, 0xED)
				continue
			}
			raw = raw[6:]
		}
		text = utf8.AppendRune(text, r)
	}
	return text, true
}

func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(raw[2:6]), 16, 16)
	return rune(n), err == nil
}

// word reads a number, true, false or null.
func (s *scanner) word() []byte {
	for start := s.pos; s.err == nil && s.pos < len(s.buf); s.pos++ {
		b := s.buf[s.pos]
		if b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' || b == '-' || b == '+' || b == '.' {
			continue
		}
		if s.pos == start {
			s.unexpected()
		}
		return s.buf[start:s.pos]
	}
	s.fail(errShort)
	return nil
}

// nested returns an object or array whole.
func (s *scanner) nested() []byte {
	for start, depth := s.pos, 0; s.err == nil; {
		switch s.peek() {
		case '"':
			s.quoted()
			continue
		case '{', '[':
			if depth++; depth > bounded.MaxDepth {
				s.fail(bounded.ErrTooDeep)
			}
		case '}', ']':
			depth--
		}
		if s.err == nil {
			if s.pos++; depth == 0 {
				return s.buf[start:s.pos]
			}
		}
	}
	return nil
}

func (s *scanner) cell() Cell {
	switch s.peek() {
	case '"':
		return Cell{Simple, s.text()}
	case '{', '[':
		return Cell{Structured, s.nested()}
	}
	if word := s.word(); string(word) != "null" {
		return Cell{Simple, word}
	}
	return Cell{State: Null}
}
