package list

import (
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
)

// maxTitleLines is the most text that may stand before, between or after the pages of a table.
const maxTitleLines = 12

// reader walks through a list from its first heading.
type reader struct {
	table
	lines   []line
	heading int
	grid    grid
	// titles holds the lines above the first heading by their wording, each as it last stood.
	titles map[string]line
	// lastRow and lastHeading are positions in lines.
	lastRow, lastHeading int
	// outside counts the lines of text since the last heading.
	outside int
}

func readTable(lines []line) (*table, error) {
	heading := slices.IndexFunc(lines, func(l line) bool { return l.shape == framed && !l.boxed() && !l.saysNoData() })
	if heading < 0 {
		if slices.ContainsFunc(lines, line.saysNoData) {
			return &table{}, nil
		}
		return nil, fmt.Errorf("%w: its list has no columns framed by |, as ALV prints them", connect.ErrNotTabular)
	}
	r := &reader{lines: lines, heading: heading, lastHeading: heading, titles: map[string]line{}}
	if err := r.readTop(); err != nil {
		return nil, err
	}
	for i := heading + 2; i < len(lines); i++ {
		if err := r.read(i); err != nil {
			return nil, err
		}
	}
	return &r.table, r.checkEnd()
}

func (r *reader) at(i int) line {
	if i < 0 || i >= len(r.lines) {
		return line{}
	}
	return r.lines[i]
}

// readTop reads the titles and the heading.
func (r *reader) readTop() error {
	count := 0
	for i, l := range r.lines[:r.heading] {
		switch {
		case l.shape == loose && strings.HasSuffix(l.text, "|"), l.shape == rule && r.at(i-1).shape != framed:
			return l.fail("belongs to a table whose heading is damaged")
		case l.shape == loose, l.shape == framed:
			if r.titles[l.wording()], count = l, count+1; count > maxTitleLines {
				return l.notTabular("is more text than a title")
			}
		}
	}
	heading, under := r.lines[r.heading], r.at(r.heading+1)
	r.grid = gridOf(heading, r.lines)
	switch r.headings = r.grid.cut(heading); {
	case r.headings == nil:
		return heading.fail(cutOff)
	case !under.divides():
		return heading.notTabular("is not a heading of one line with a rule under it")
	case slices.ContainsFunc(r.headings, looksLikeValue):
		return heading.notTabular("holds values where the headings should be")
	}
	return nil
}

const cutOff = "is cut off or does not fit the columns (a job delivers at most 255 characters of a line)"

func (r *reader) read(i int) error {
	l := r.lines[i]
	switch {
	case l.shape == frame, l.shape == rule:
		return r.readRule(i)
	case l.shape == blank:
		return r.readBlank(i)
	case l.text == r.lines[r.heading].text:
		return r.readRepeat(i)
	case l.saysNoData() && len(r.rows) == 0:
		return nil
	}
	cells := r.grid.cut(l)
	switch {
	case cells != nil:
		return r.addRow(i, cells)
	case l.shape == loose, r.isTitle(l):
		return r.readText(i)
	case r.at(i-1).shape == frame && r.at(i-2).shape != framed && r.at(i+1).divides() && strings.HasSuffix(l.text, "|"):
		return l.notTabular("begins a second table")
	}
	return l.fail(cutOff)
}

// readRule refuses what is left of a row of dashes, or of a rule.
func (r *reader) readRule(i int) error {
	if l := r.lines[i]; l.shape == rule && len(l.text) != r.grid.bars[len(r.grid.bars)-1]+1 && r.inPage(i) {
		return l.fail(cutOff)
	}
	return nil
}

// inPage reports whether a line directly follows the rows or the heading of a page.
func (r *reader) inPage(i int) bool { return i-1 == r.lastRow || i-2 == r.lastHeading }

// readBlank allows empty lines only outside the frame, since one inside may have been a row.
func (r *reader) readBlank(i int) error {
	if r.at(i-1).shape == rule || i-1 == r.lastRow {
		return r.lines[i].fail("is empty, in the middle of the table")
	}
	return nil
}

// readRepeat tells the heading of a new page from a row that reads the same.
func (r *reader) readRepeat(i int) error {
	before, after := r.at(i-1), r.at(i+1)
	switch {
	case i-2 == r.lastHeading, !after.divides(), after.shape != r.at(r.heading+1).shape:
	case i-1 == r.lastRow, before.divides() && i-2 == r.lastRow && before.shape == after.shape:
		return r.lines[i].fail("may be a row or a repeated heading")
	default:
		r.lastHeading, r.outside = i, 0
		return nil
	}
	return r.addRow(i, slices.Clone(r.headings))
}

func (r *reader) addRow(i int, cells []string) error {
	start := i
	for r.at(start - 1).divides() {
		start--
	}
	if start-1 != r.lastRow && start-1 != r.lastHeading {
		return r.at(start - 1).fail("stands between rows, but is none")
	}
	if r.at(i-1).shape == frame && (r.at(i-2).shape == frame || r.at(i+1).shape == rule) && start-1 == r.lastRow {
		return r.lines[i].notTabular("begins a second table")
	}
	r.rows = append(r.rows, row{line: r.lines[i], cells: cells, apart: start < i && start-1 == r.lastRow})
	r.lastRow = i
	return nil
}

func (r *reader) isTitle(l line) bool {
	_, known := r.titles[l.wording()]
	return known && l.wording() != ""
}

// readText passes over a page's title, and warns of other text outside the frame.
func (r *reader) readText(i int) error {
	l := r.lines[i]
	switch r.outside++; {
	case r.isTitle(l):
		if !l.follows(r.titles[l.wording()]) && len(r.warnings) == 0 {
			r.warnings = append(r.warnings, fmt.Sprintf("the pages' titles differ, and no column tells under which a row stood; first in line %d: %q", l.number, l.text))
		}
		r.titles[l.wording()] = l
		return nil
	case r.inPage(i), r.at(i-1).shape == rule, strings.Contains(l.text, "|"):
		return l.fail(cutOff)
	case r.outside > maxTitleLines:
		return l.notTabular("is one of many outside the table")
	case len(r.warnings) == 0:
		r.warnings = append(r.warnings, fmt.Sprintf("text outside the list's table is left out, first in line %d: %q", l.number, l.text))
	}
	return nil
}

// checkEnd wants the last page closed, and no next one begun.
func (r *reader) checkEnd() error {
	last := r.lines[len(r.lines)-1]
	after := r.lines[max(r.lastRow, r.lastHeading)+1:]
	switch {
	case r.lastHeading > max(r.lastRow, r.heading),
		!slices.ContainsFunc(after, func(l line) bool { return l.shape == frame || l.saysNoData() }),
		slices.ContainsFunc(after, r.isTitle):
		return last.fail("ends it before its table is closed")
	}
	return nil
}
