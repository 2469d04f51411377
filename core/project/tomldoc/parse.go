package tomldoc

import (
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding"
)

// The limits of a document.
const (
	MaxBytes = 4 << 20
	// MaxDepth limits how deep keys, lists and tables lie in each other.
	MaxDepth = 16
	// MaxKeys limits one table. Checks compare each name with all others.
	MaxKeys = 1000
)

// Fault is a reason why content is not a TOML document.
type Fault struct {
	// Line is 0 for a fault of the whole file.
	Line int
	// Advice says what to do, and repeats nothing from the file.
	Advice string
	// Detail may repeat text from the file.
	Detail string
}

// Document is a parsed file.
type Document struct {
	Root *Node

	// text ends with a line break, even if the file is unterminated.
	text         string
	unterminated bool
	newline      string
	encoding     encoding.Encoding
	statements   []*statement
}

// Parse reads a document. It reads on past the slips that it understands, such
// as missing quotes, so that there may be both a document and faults. The
// document is nil if it had to give up.
func Parse(content []byte) (*Document, []Fault) {
	const maxRepairs = 20
	if len(content) > MaxBytes {
		return nil, []Fault{{Advice: fmt.Sprintf("the file is larger than %d MiB: split it", MaxBytes>>20)}}
	}
	text, fault := decode(content)
	if fault != nil {
		return nil, []Fault{*fault}
	}
	d := &Document{text: text, newline: "\n", encoding: encodingOf(content)}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		d.newline = "\r\n"
	}
	if d.unterminated = text != "" && !strings.HasSuffix(text, "\n"); d.unterminated {
		d.text += d.newline
	}
	var faults []Fault
	for len(faults) < maxRepairs {
		fault := d.parse()
		if fault == nil {
			return d, faults
		}
		if advice := pasteAdvice(d.text, fault.Line); advice != "" {
			return nil, append(faults, Fault{Line: fault.Line, Advice: advice})
		}
		repaired, slip, ok := repair(d.text, fault.Line)
		if !ok {
			return nil, append(faults, *fault)
		}
		d.text, faults = repaired, append(faults, slip)
	}
	return nil, faults
}

// pasteAdvice names what mail and chat programs leave in a line, and is hard to see.
func pasteAdvice(text string, line int) string {
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	switch faulty := strings.TrimSuffix(lines[line-1], "\r"); {
	case strings.HasPrefix(faulty, "```"):
		return "this line of backticks is not part of the file: remove it"
	case strings.Contains(faulty, "\r"):
		return "lines end with a carriage return alone: save the file with Windows or Unix line ends"
	case strings.Contains(faulty, "\u00a0"):
		return "the line holds a non-breaking space: type an ordinary one"
	}
	return ""
}

// parse builds the tree first, since the validating parser has no limit of depth.
func (d *Document) parse() *Fault {
	b := newBuilder(d.text)
	d.Root, d.statements = &Node{}, nil
	var section *statement
	for table := d.Root; b.fault == nil && b.parser.NextExpression(); {
		s := &statement{section: section}
		if e := b.parser.Expression(); e.Kind == unstable.KeyValue {
			s.node, s.code = b.pair(table, e), spanOf(e.Raw)
		} else {
			s.node, s.code = b.header(d.Root, e)
			table, section, s.section = s.node, s, s
		}
		s.node.statement, d.statements = s, append(d.statements, s)
	}
	if b.fault != nil {
		return b.fault
	}
	if err := b.parser.Error(); err != nil {
		return b.syntaxFault(err)
	}
	if _, err := toml.Decode(d.text, &struct{}{}); err != nil {
		return b.syntaxFault(err)
	}
	return nil
}
