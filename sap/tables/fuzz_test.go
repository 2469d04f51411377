package tables

import (
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"spile/core/data"
)

// FuzzRow compares the cutting of a row with plain slicing of its UTF-16 units.
func FuzzRow(f *testing.F) {
	f.Add("ab |🍁|x|rest", int8(0), int8(4), int8(9), true)
	f.Add("ä  12", int8(0), int8(3), int8(8), false)
	g := group{columns: data.Schema{{Name: "A", Kind: data.Text}, {Name: "B", Kind: data.Text}, {Name: "C", Kind: data.Text}}}
	f.Fuzz(func(t *testing.T, line string, a, b, c int8, delimited bool) {
		between := map[bool]string{true: delimiter}[delimited]
		offsets := []int{int(a), int(b), int(c)}
		rows, err := g.decode(answer{fields: g.columns.Names(), offsets: offsets, lines: []string{line}}, between)
		if err != nil || !utf8.ValidString(line) {
			return
		}
		units := utf16.Encode([]rune(line + strings.Repeat(" ", 128)))
		for i, end := range []int{int(b) - len(between), int(c) - len(between), len(units)} {
			if offsets[i] < 0 {
				t.Fatalf("the offset %d was taken", offsets[i])
			}
			if want := strings.TrimRight(string(utf16.Decode(units[offsets[i]:end])), " "); string(rows.Vectors[i][0]) != want {
				t.Fatalf("field %d is %q, want %q", i, rows.Vectors[i][0], want)
			}
		}
	})
}

// FuzzValue wants a cell to be refused, or to keep its sign and its significant digits.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{"  1234.50-", "*234.50", "0", "1.5E+03", "20260131", "2026-01-31T23:59:59,1234567", "00FF"} {
		f.Add(seed)
	}
	columns := data.Schema{
		{Kind: data.Integer, Length: 10}, {Kind: data.Decimal, Length: 13, Scale: 2}, {Kind: data.DecFloat, Length: 34},
		{Kind: data.Date, Length: 8}, {Kind: data.Timestamp}, {Kind: data.Binary, Type: "RAW", Length: 2},
	}
	significant := func(s string) string { return strings.Trim(onlyDigits(s), "0") }
	f.Fuzz(func(t *testing.T, cell string) {
		for _, c := range columns {
			v, err := group{}.value(&c, cell)
			if err != nil {
				continue
			}
			lostSign := c.Kind.Numeric() && significant(cell) != "" && strings.Count(cell, "-") != strings.Count(string(v), "-")
			if lostSign || significant(string(v)) != significant(cell) {
				t.Fatalf("as %s, %q gives %q", c.Kind, cell, v)
			}
		}
	})
}
