package tomldoc_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"spile/core/project/tomldoc"
)

var seeds = []string{
	"format = 1 # one\r\n[tables.BKPF]\r\nfields = [\r\n  'A', # a\r\n  \"B\\u00e4\",\r\n]\r\n",
	"\ufeffa.b = { c = 1_000, d = [[], {}], 'e f' = 2026-01-31 10:00:00 }\n[[x.y]]\nz = '''\n'q'\n'''\n[[x.y]]\n[x]\nw = true",
	"\xff\xfea\x00=\x001\x00",
	"[filters.Company Code]\nvalues = [“a”, b, TRUE, \"C:\\x\"]\n",
}

// agrees compares a tree with what BurntSushi's parser makes of the same text.
func agrees(n *tomldoc.Node, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		return n.Kind == tomldoc.Table && len(n.Children) == len(want) &&
			!slices.ContainsFunc(n.Children, func(c *tomldoc.Node) bool { return !agrees(c, want[c.Key]) })
	case []map[string]any:
		return n.Kind == tomldoc.List && slices.EqualFunc(n.Children, want, func(c *tomldoc.Node, w map[string]any) bool { return agrees(c, w) })
	case []any:
		return n.Kind == tomldoc.List && slices.EqualFunc(n.Children, want, agrees)
	case string:
		return n.Kind == tomldoc.Text && n.Text == want
	}
	return n.Kind == tomldoc.Literal && want != nil
}

// FuzzParse wants a fault, or else the tree of the reference, which is written as it was read.
func FuzzParse(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		doc, faults := tomldoc.Parse(content)
		if len(faults) > 0 {
			return
		}
		var want map[string]any
		if _, err := toml.Decode(string(content), &want); err == nil && utf8.Valid(content) && !agrees(doc.Root, want) {
			t.Fatalf("got %s, want %v", doc.Root, want)
		}
		var lines strings.Builder
		for _, c := range doc.Root.Children {
			pair := (&tomldoc.Node{Children: []*tomldoc.Node{c}}).String()
			lines.WriteString(pair[1:len(pair)-1] + "\n")
		}
		if again, faults := tomldoc.Parse([]byte(lines.String())); len(faults) > 0 || again.Root.String() != doc.Root.String() {
			t.Fatalf("%s is not read back: %v", lines.String(), faults)
		}
	})
}

// FuzzPatch wants no change to leave every byte, and a new value at any place to be read back.
func FuzzPatch(f *testing.F) {
	for i, seed := range seeds {
		f.Add([]byte(seed), uint8(i), "it's \"C:\\\"\n")
	}
	never := func(string, string) bool { return false }
	f.Fuzz(func(t *testing.T, content []byte, place uint8, text string) {
		doc, faults := tomldoc.Parse(content)
		if len(faults) > 0 || !utf8.ValidString(text) {
			return
		}
		var values []*tomldoc.Node
		before, after := copyOf(doc.Root, new([]*tomldoc.Node)), copyOf(doc.Root, &values)
		if same, err := doc.Patch(before, after, never); err != nil || !bytes.Equal(same, content) {
			t.Fatalf("without a change it becomes %q, %v", same, err)
		}
		if len(values) == 0 {
			return
		}
		changed := values[int(place)%len(values)]
		changed.Kind, changed.Text = tomldoc.Text, text
		patched, err := doc.Patch(before, after, never)
		if again, faults := tomldoc.Parse(patched); err != nil || len(faults) > 0 || again.Root.String() != after.String() {
			t.Fatalf("want %s, got %q, %v, %v", after, patched, err, faults)
		}
	})
}

// copyOf adds the copy's scalars to values.
func copyOf(n *tomldoc.Node, values *[]*tomldoc.Node) *tomldoc.Node {
	c := &tomldoc.Node{Key: n.Key, Kind: n.Kind, Text: n.Text, ExactKey: true}
	for _, child := range n.Children {
		c.Children = append(c.Children, copyOf(child, values))
	}
	if c.Scalar() {
		*values = append(*values, c)
	}
	return c
}
