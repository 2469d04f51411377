package list_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"spile/core/data"
	"spile/sap/reports/list"
)

// sample is a random table, and how it is printed.
type sample struct {
	format  list.Format
	columns []column
	rows    int
	// wide is the places that an East Asian character takes.
	wide, pageRows, groupRows int
	counted, totalled         bool
}

type column struct {
	heading string
	kind    data.Kind
	// amounts are in units of the last of the decimals.
	amounts  []int64
	decimals int
	cells    []string
	want     []data.Value
}

var (
	dateLayouts = map[string]string{"1": "02.01.2006", "2": "01/02/2006", "3": "01-02-2006", "4": "2006.01.02", "5": "2006/01/02", "6": "2006-01-02"}
	separators  = map[string][2]string{"": {".", ","}, "X": {",", "."}, "Y": {" ", ","}}
	headings    = []string{"", "Amount", "Amount", "amount", "Doc. Date", "金額", "Größe %"}
	texts       = []string{"", "a|b", "|", "---", "-", "月次決算", "🍕 ü", "  indented", "0042", "1000", "*", "Total", "Amount", "List contains no data"}
)

func (s sample) number(n int64, decimals int) string {
	digits := fmt.Sprintf("%0*d", decimals+1, max(n, -n))
	whole, text := digits[:len(digits)-decimals], ""
	if decimals > 0 {
		text = separators[s.format.Decimal][1] + digits[len(whole):]
	}
	for ; len(whole) > 3; whole = whole[:len(whole)-3] {
		text = separators[s.format.Decimal][0] + whole[len(whole)-3:] + text
	}
	return whole + text + map[bool]string{true: "-", false: " "}[n < 0]
}

func (s sample) drawColumn(t *rapid.T) column {
	c := column{
		heading: rapid.SampledFrom(headings).Draw(t, "heading"), decimals: rapid.IntRange(0, 5).Draw(t, "decimals"),
		kind: rapid.SampledFrom([]data.Kind{data.Text, data.Decimal, data.Date, data.Time}).Draw(t, "kind"),
	}
	for row := range s.rows {
		n := rapid.Int64Range(-2e11, 2e11).Draw(t, "number")
		moment, cell, want := time.Unix(max(n, -n), 0).UTC(), "", data.Null
		switch {
		case c.kind == data.Text:
			cell = rapid.SampledFrom(texts).Draw(t, "text")
			want = data.Value(cell)
		case row > 0 && n%7 == 0:
			n = 0
		case c.kind == data.Date:
			cell, want = moment.Format(dateLayouts[s.format.Date]), data.Value(moment.Format("20060102"))
		case c.kind == data.Time:
			cell, want = moment.Format(time.TimeOnly), data.Value(moment.Format("150405"))
		default:
			digits := fmt.Sprintf("%0*d", c.decimals+1, max(n, -n)) + strings.Repeat("0", 6-c.decimals)
			cell, want = s.number(n, c.decimals), data.Value(map[bool]string{true: "-"}[n < 0]+digits[:len(digits)-6]+"."+digits[len(digits)-6:])
		}
		c.amounts, c.cells, c.want = append(c.amounts, n), append(c.cells, cell), append(c.want, want)
	}
	return c
}

func drawSample(t *rapid.T) sample {
	s := sample{
		format: list.Format{Decimal: rapid.SampledFrom([]string{"", "X", "Y"}).Draw(t, "DCPFM"), Date: rapid.StringMatching(`[1-6]`).Draw(t, "DATFM")},
		rows:   rapid.IntRange(1, 12).Draw(t, "rows"), wide: rapid.IntRange(1, 2).Draw(t, "wide"),
		pageRows: rapid.IntRange(1, 9).Draw(t, "page"), groupRows: rapid.IntRange(1, 12).Draw(t, "group"),
		counted: rapid.Bool().Draw(t, "counted"), totalled: rapid.Bool().Draw(t, "totalled"),
	}
	for _, prefix := range []string{"00", "K"} {
		key := column{heading: "Key", kind: data.Text}
		for row := range s.rows {
			key.cells = append(key.cells, fmt.Sprint(prefix, row))
			key.want = append(key.want, data.Value(key.cells[row]))
		}
		s.columns = append(s.columns, key)
	}
	for range rapid.IntRange(0, 4).Draw(t, "columns") {
		s.columns = append(s.columns, s.drawColumn(t))
	}
	s.totalled = s.totalled && slices.ContainsFunc(s.columns, func(c column) bool { return c.kind == data.Decimal })
	return s
}

const cellWidth = 23

func (s sample) line(cell func(i int, c column) string) string {
	line := "|"
	for i, c := range s.columns {
		text, room := cell(i, c), cellWidth
		for _, r := range text {
			if room -= utf16.RuneLen(r); r >= '一' && r <= '龥' {
				room -= s.wide - 1
			}
		}
		if c.kind == data.Decimal {
			line += strings.Repeat(" ", room) + text + "|"
		} else {
			line += text + strings.Repeat(" ", room) + "|"
		}
	}
	return line
}

func (s sample) total(stars string, from, to int) string {
	return s.line(func(i int, c column) string {
		if c.kind != data.Decimal {
			return map[int]string{0: stars}[i]
		}
		var sum int64
		for _, n := range c.amounts[from:to] {
			sum += n
		}
		return s.number(sum, c.decimals)
	})
}

// print returns the list, and the positions of its rows in it.
func (s sample) print() (lines []string, rows []int) {
	frame := strings.Repeat("-", len(s.columns)*(cellWidth+1)+1)
	rule, page, onPage := "|"+frame[2:]+"|", 8, s.pageRows
	if s.counted {
		lines = []string{"-----", "|Data statistics|Number of|", "|---|", fmt.Sprintf("|Records passed |%9d|", s.rows), "-----"}
	}
	put := func(line string, apart bool) {
		if onPage++; onPage > s.pageRows {
			if page++; page > 9 {
				lines = append(lines, frame, "")
			}
			lines = append(lines, fmt.Sprintf("31.01.2026 Title %5d", page), frame, s.line(func(_ int, c column) string { return c.heading }), rule)
			onPage = 1
		} else if apart {
			lines = append(lines, rule)
		}
		lines = append(lines, line)
	}
	for row := range s.rows {
		put(s.line(func(_ int, c column) string { return c.cells[row] }), s.totalled && row%s.groupRows == 0)
		if rows = append(rows, len(lines)-1); s.totalled && ((row+1)%s.groupRows == 0 || row+1 == s.rows) {
			put(s.total("*", row-row%s.groupRows, row+1), row%2 == 0)
		}
	}
	if s.totalled {
		put(s.total("**", 0, s.rows), true)
	}
	return append(lines, frame), rows
}

func TestRandomTablesComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		lines, _ := s.print()
		out, err := list.Parse(lines, s.format)
		if err != nil || len(out.Warnings) > 0 || len(out.Rows.Schema) != len(s.columns) {
			t.Fatalf("%v, %v from\n%s", out, err, strings.Join(lines, "\n"))
		}
		for i, c := range s.columns {
			got := out.Rows.Schema[i]
			if diff := cmp.Diff(c.want, out.Rows.Vectors[i]); diff != "" || got.Kind != c.kind || got.Description != c.heading || out.Rows.Schema.Index(got.Name) != i {
				t.Fatalf("column %+v: %s from\n%s", got, diff, strings.Join(lines, "\n"))
			}
		}
	})
}

func TestDamagedListsFail(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		lines, rows := s.print()
		at := rapid.SampledFrom(rows).Draw(t, "row")
		row := []rune(lines[at])
		place, want := rapid.IntRange(1, len(row)-1).Draw(t, "place"), fmt.Sprintf("line %d of", at+1)
		switch damage := rapid.SampledFrom([]string{"end", "start", "all", "shorter", "longer", "rest", "row"}).Draw(t, "damage"); {
		case damage == "end":
			lines[at] = string(row[:place])
		case damage == "start":
			lines[at] = string(row[place:])
		case damage == "shorter":
			lines[at] = string(slices.Delete(row, place, place+1))
		case damage == "longer":
			lines[at] = string(slices.Insert(row, place, ' '))
		case damage == "rest":
			lines = lines[:at+1]
		case damage == "row" && s.counted:
			lines, want = slices.Delete(lines, at, at+1), "list"
		default:
			lines[at] = ""
		}
		if _, err := list.Parse(lines, s.format); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q from\n%s", err, want, strings.Join(lines, "\n"))
		}
	})
}
