package soap

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth is the nesting past which a reply is refused.
const maxDepth = 32

// scan reads an XML document with the given root, and calls end as each element
// ends, with the local names from the root to it.
//
// encoding/xml will not do here. SAP's rows hold NUL, which it refuses, and
// carriage returns, which it drops, so that all later columns would shift.
func scan(document, root string, end func(path []string, text string, leaf bool)) error {
	s := scanner{rest: strings.TrimLeft(document, "\ufeff \t\r\n"), root: root, end: end}
	if s.rest != "" && s.rest[0] != '<' {
		return errNotSOAP
	}
	for !s.done {
		text, markup, found := strings.Cut(s.rest, "<")
		if !found {
			return errCutShort
		}
		text, err := unescape(text)
		if err != nil {
			return err
		}
		s.add(text)
		s.rest = markup
		if err := s.markup(); err != nil {
			return err
		}
	}
	return nil
}

type scanner struct {
	rest, root string
	end        func(path []string, text string, leaf bool)

	path []string
	text []string // the pieces since the last tag
	leaf bool     // the last tag was a start tag
	done bool
}

func (s *scanner) add(piece string) {
	if piece != "" {
		s.text = append(s.text, piece)
	}
}

// markup reads what follows a "<".
func (s *scanner) markup() error {
	closer := ">"
	switch {
	case strings.HasPrefix(s.rest, "!--"):
		closer = "-->"
	case strings.HasPrefix(s.rest, "![CDATA["):
		closer = "]]>"
	}
	tag, rest, found := strings.Cut(s.rest, closer)
	if s.rest = rest; !found {
		return errCutShort
	}
	switch {
	case closer == "]]>":
		s.add(strings.TrimPrefix(tag, "![CDATA["))
	case closer == "-->", strings.HasPrefix(tag, "?"):
	case strings.HasPrefix(tag, "/"):
		return s.close(localName(tag[1:]))
	default:
		return s.open(tag)
	}
	return nil
}

func (s *scanner) open(tag string) error {
	tag, empty := strings.CutSuffix(tag, "/")
	name := localName(tag)
	switch {
	case len(s.path) == 0 && name != s.root:
		return errNotSOAP
	case len(s.path) == maxDepth:
		return fmt.Errorf("SAP's reply is nested more than %d deep", maxDepth)
	}
	s.path, s.text, s.leaf = append(s.path, name), s.text[:0], true
	if empty {
		return s.close(name)
	}
	return nil
}

func (s *scanner) close(name string) error {
	last := len(s.path) - 1
	if last < 0 || s.path[last] != name {
		return fmt.Errorf("SAP's reply is damaged: it closes %.40q, which is not open", name)
	}
	if !s.leaf {
		s.text = s.text[:0]
	}
	s.end(s.path, strings.Join(s.text, ""), s.leaf)
	s.path, s.text, s.leaf, s.done = s.path[:last], s.text[:0], false, last == 0
	return nil
}

func localName(tag string) string {
	start := 0
	for i := range len(tag) {
		if tag[i] <= ' ' {
			return tag[start:i]
		}
		if tag[i] == ':' {
			start = i + 1
		}
	}
	return tag[start:]
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// unescape also takes references to control characters and to the two halves
// of a surrogate pair.
func unescape(text string) (string, error) {
	if !strings.Contains(text, "&") {
		return text, nil
	}
	out := make([]byte, 0, len(text))
	for {
		plain, rest, found := strings.Cut(text, "&")
		if out = append(out, plain...); !found {
			return string(out), nil
		}
		r, rest, ok := reference(rest)
		if ok && utf16.IsSurrogate(r) {
			var low rune
			low, rest, _ = reference(strings.TrimPrefix(rest, "&"))
			r = utf16.DecodeRune(r, low)
			ok = r != utf8.RuneError
		}
		if !ok {
			return "", fmt.Errorf("SAP's reply is damaged: %.12q is no character", text[len(plain):])
		}
		out, text = utf8.AppendRune(out, r), rest
	}
}

// reference reads what follows a "&".
func reference(text string) (r rune, rest string, ok bool) {
	name, rest, found := strings.Cut(text, ";")
	number, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		r, ok = entities[name]
		return r, rest, ok && found
	}
	base := 10
	if hex, isHex := strings.CutPrefix(number, "x"); isHex {
		number, base = hex, 16
	}
	code, err := strconv.ParseUint(number, base, 21)
	return rune(code), rest, found && err == nil && code <= utf8.MaxRune
}
