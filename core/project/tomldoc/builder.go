package tomldoc

import (
	"errors"
	"fmt"
	"sort"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/pelletier/go-toml/v2/unstable"
)

// builder turns a parser's expressions into nodes. It stops at the first fault.
type builder struct {
	text       string
	parser     unstable.Parser
	lineStarts []int
	children   map[childKey]*Node
	fault      *Fault
}

type childKey struct {
	parent *Node
	key    string
}

func newBuilder(text string) *builder {
	b := &builder{text: text, children: map[childKey]*Node{}}
	for i := range len(text) {
		if i == 0 || text[i-1] == '\n' {
			b.lineStarts = append(b.lineStarts, i)
		}
	}
	b.parser.Reset([]byte(text))
	return b
}

func spanOf(r unstable.Range) span { return span{int(r.Offset), int(r.Offset + r.Length)} }

func (b *builder) line(offset int) int { return sort.SearchInts(b.lineStarts, offset+1) }

const repeatedAdvice = "this key is there twice: remove or rename one"

func (b *builder) syntaxFault(err error) *Fault {
	fault := &Fault{Advice: "this is not valid TOML: check the quotes, commas and brackets", Detail: err.Error()}
	if e, ok := errors.AsType[*unstable.ParserError](err); ok && e.Highlight != nil {
		fault.Line = b.line(int(b.parser.Range(e.Highlight).Offset))
	} else if e, ok := errors.AsType[toml.ParseError](err); ok {
		fault.Line, fault.Detail = e.Position.Line, e.Message
	}
	if strings.Contains(fault.Detail, "already") {
		fault.Advice = repeatedAdvice
	} else if strings.Contains(fault.Detail, "nested more than") {
		return tooDeep(fault.Line)
	}
	return fault
}

func tooDeep(line int) *Fault {
	return &Fault{Line: line, Advice: fmt.Sprintf("keys and lists are nested more than %d deep: check the brackets", MaxDepth)}
}

func (b *builder) add(parent *Node, key string, offset int) *Node {
	n := &Node{Key: key, Line: b.line(offset), source: source{parent: parent, depth: parent.depth + 1}}
	parent.Children = append(parent.Children, n)
	if n.depth > MaxDepth && b.fault == nil {
		b.fault = tooDeep(n.Line)
	}
	if parent.Kind == Table && len(parent.Children) > MaxKeys && b.fault == nil {
		b.fault = &Fault{Line: n.Line, Advice: fmt.Sprintf("there are more than %d keys or elements of one kind: split the file", MaxKeys)}
	}
	return n
}

// descend follows a dotted key, making the nodes that are missing. It returns
// the last node, and the span of the whole key.
func (b *builder) descend(n *Node, keys unstable.Iterator) (*Node, span) {
	var whole span
	for b.fault == nil && keys.Next() {
		if n.Kind == List && len(n.Children) > 0 {
			n = n.Children[len(n.Children)-1]
		}
		key, at := childKey{n, string(keys.Node().Data)}, spanOf(keys.Node().Raw)
		if b.children[key] == nil {
			b.children[key] = b.add(n, key.key, at.start)
		}
		n = b.children[key]
		n.mentions = append(n.mentions, at)
		if whole.empty() {
			whole.start = at.start
		}
		whole.end = at.end
	}
	return n, whole
}

func (b *builder) header(root *Node, e *unstable.Node) (*Node, span) {
	n, key := b.descend(root, e.Key())
	if e.Kind == unstable.ArrayTable {
		n.Kind = List
		n = b.add(n, "", key.start)
	}
	return n, key
}

func (b *builder) pair(table *Node, e *unstable.Node) *Node {
	n, key := b.descend(table, e.Key())
	if len(n.mentions) > 1 && b.fault == nil {
		b.fault = &Fault{Line: b.line(key.start), Advice: repeatedAdvice, Detail: n.Key}
	}
	if b.fault == nil {
		b.value(n, e.Value(), b.skip(key.end))
	}
	return n
}

// skip returns where the next value or closing bracket is, for which the
// parser keeps no position.
func (b *builder) skip(offset int) int {
	for ; offset < len(b.text); offset++ {
		if c := b.text[offset]; c == '#' {
			offset += strings.IndexByte(b.text[offset:], '\n')
		} else if strings.IndexByte(" \t\r\n,=", c) < 0 {
			break
		}
	}
	return offset
}

func (b *builder) value(n *Node, v *unstable.Node, start int) {
	end := start + 1
	switch v.Kind {
	case unstable.InlineTable:
		for pairs := v.Children(); b.fault == nil && pairs.Next(); {
			end = b.pair(n, pairs.Node()).value.end
		}
		end = b.skip(end) + 1
	case unstable.Array:
		n.Kind = List
		for entries := v.Children(); b.fault == nil && entries.Next(); {
			at := b.skip(end)
			entry := b.add(n, "", at)
			b.value(entry, entries.Node(), at)
			end = entry.value.end
		}
		end = b.skip(end) + 1
	case unstable.String:
		n.Kind, n.Text, end = Text, string(v.Data), spanOf(v.Raw).end
	default:
		n.Kind, n.Text, end = Literal, strings.ReplaceAll(string(v.Data), "_", ""), start+len(v.Data)
	}
	n.value = span{start, end}
}
