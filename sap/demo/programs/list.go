package programs

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"spile/sap/demo/world"
)

// Printer prints output as a background job does.
type Printer struct {
	Format Format
	Title  string
	Now    time.Time
	// PageLines is the length of a page, or 0 for one endless page.
	PageLines int
}

// Print returns the lines of the spool request, or none if nothing was written.
func (p Printer) Print(out Output) []string {
	switch {
	case out.Table != nil:
		l := &list{Printer: p, Table: out.Table}
		l.print()
		return l.lines
	case len(out.Lines) > 0:
		return append([]string{p.pageTitle(1), strings.Repeat("-", 72)}, out.Lines...)
	}
	return nil
}

func (p Printer) pageTitle(page int) string {
	return fmt.Sprintf("%s  %-52s%8d", p.Format.date(p.Now.Format("20060102")), p.Title, page)
}

// list is an ALV list being printed.
type list struct {
	Printer
	*Table
	lines                 []string
	heading, frame, inner string
	page, pageStart       int
}

func (l *list) print() {
	l.heading = l.line(func(_ int, c Column) string { return c.Heading })
	l.frame, l.inner = rules(len(l.heading))
	l.statistics()
	l.newPage()
	if len(l.Rows) == 0 {
		l.lines = append(l.lines, fmt.Sprintf("|%-*s|", len(l.heading)-2, "List contains no data"))
	}
	first := 0
	for i, row := range l.Rows {
		l.put(l.line(func(j int, c Column) string { return l.Format.write(c, row[j], l.currency(row)) }))
		if l.Subtotals && (i+1 == len(l.Rows) || l.Rows[i+1][0] != row[0]) {
			l.totals("*", l.Rows[first:i+1])
			first = i + 1
		}
	}
	if l.Subtotals {
		l.totals("**", l.Rows)
	} else {
		l.totals("*", l.Rows)
	}
	l.lines = append(l.lines, l.frame)
}

func rules(width int) (frame, inner string) {
	return strings.Repeat("-", width), "|" + strings.Repeat("-", width-2) + "|"
}

// statistics prints the box that ALV puts before a list in the background.
func (l *list) statistics() {
	if len(l.Rows) == 0 {
		return
	}
	const heading = "|Data statistics|  Number of|"
	frame, inner := rules(len(heading))
	count := strings.TrimSpace(l.Format.number(strconv.Itoa(len(l.Rows))))
	l.lines = append(l.lines, frame, heading, inner, fmt.Sprintf("|Records passed |%11s|", count), frame, "")
}

func (l *list) newPage() {
	l.page, l.pageStart = l.page+1, len(l.lines)
	l.lines = append(l.lines, l.pageTitle(l.page), l.frame, l.heading, l.inner)
}

// put prints lines that stay together on a page.
func (l *list) put(lines ...string) {
	if l.PageLines > 0 && len(l.lines)-l.pageStart+len(lines) >= l.PageLines {
		l.lines = append(l.lines, l.frame)
		l.newPage()
		lines = lines[len(lines)-1:]
	}
	l.lines = append(l.lines, lines...)
}

func (l *list) line(cell func(i int, c Column) string) string {
	line := "|"
	for i, c := range l.Columns {
		line += c.pad(cell(i, c)) + "|"
	}
	return line
}

func (l *list) currency(row world.Row) string {
	return row[slices.IndexFunc(l.Columns, func(c Column) bool { return c.Type == "CUKY" })]
}

// totals prints a line for each currency of the rows.
func (l *list) totals(stars string, rows []world.Row) {
	byCurrency := map[string][]world.Row{}
	for _, row := range rows {
		byCurrency[l.currency(row)] = append(byCurrency[l.currency(row)], row)
	}
	before := []string{l.inner}
	for _, currency := range slices.Sorted(maps.Keys(byCurrency)) {
		l.put(append(before, l.line(func(i int, c Column) string {
			switch {
			case i == 0:
				return stars
			case c.Type == "CUKY":
				return currency
			case c.Summed:
				return l.Format.write(c, sum(byCurrency[currency], i, c.Decimals), currency)
			}
			return ""
		}))...)
		before = nil
	}
}

func sum(rows []world.Row, column, decimals int) string {
	var total big.Int
	for _, row := range rows {
		total.Add(&total, units(row[column]))
	}
	return packed(&total, decimals)
}
