package list

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"spile/core/connect"
	"spile/core/data"
)

// A list does not tell its types. These are wide, so that they stay the same from run to run.
const (
	numberLength, numberScale = 31, 6
	textLength                = 255
	maxNameLength             = 60
)

func (t *table) column(c int) []string {
	cells := make([]string, len(t.rows))
	for i, r := range t.rows {
		cells[i] = r.cells[c]
	}
	return cells
}

// trimMargins removes the blanks that a list puts after every bar, and those
// that it keeps free in the first column for the stars of totals.
func (t *table) trimMargins(starred bool) {
	margins := make([]int, len(t.headings))
	for c, heading := range t.headings {
		margins[c] = indent(heading)
		for _, r := range t.rows {
			margins[c] = min(margins[c], indent(r.cells[c]))
		}
	}
	for c, heading := range t.headings {
		margin := min(slices.Min(margins), 1)
		if c == 0 && starred {
			margin = margins[0]
		}
		t.headings[c] = heading[margin:]
		for _, r := range t.rows {
			r.cells[c] = r.cells[c][margin:]
		}
	}
}

func (t *table) typed(format Format) (connect.ReportOutput, error) {
	var out data.Batch
	for c, heading := range t.headings {
		column, values, err := t.values(c, format)
		if err != nil {
			return connect.ReportOutput{}, err
		}
		column.Name, column.Description = freeName(heading, out.Schema), strings.TrimSpace(heading)
		if column.Kind == data.Text && mostlyValues(t.column(c)) {
			t.warnings = append(t.warnings, fmt.Sprintf("column %s stays text: not all of it is plainly numbers or dates in the SAP user's format", column.Name))
		}
		out.Schema, out.Vectors = append(out.Schema, column), append(out.Vectors, values)
	}
	return connect.ReportOutput{Rows: out, Warnings: t.warnings}, nil
}

func mostlyValues(cells []string) bool {
	cells = slices.DeleteFunc(cells, isBlank)
	filled := len(cells)
	return 2*len(slices.DeleteFunc(cells, looksLikeValue)) < filled
}

// overflow is a number whose first digits gave way to an asterisk.
var overflow = regexp.MustCompile(`^\*[\d., ]*\d[- ]?$`)

// values gives a column the first type that all its cells have.
func (t *table) values(c int, format Format) (data.Column, []data.Value, error) {
	cells := t.column(c)
	number := data.Column{Kind: data.Decimal, Type: "DEC", Length: numberLength, Scale: numberScale}
	if format.holdsNumbers(t.headings[c], cells) {
		if i := slices.IndexFunc(cells, overflow.MatchString); i >= 0 {
			return number, nil, t.rows[i].line.fail("has a number that was too long for its column")
		}
		if values, ok := convert(cells, func(cell string) (data.Value, bool) {
			plain, _ := format.number(cell)
			v, err := number.Number(plain)
			return v, err == nil
		}); ok {
			return number, values, nil
		}
	}
	if values, ok := convert(cells, format.date); ok {
		return data.Column{Kind: data.Date, Type: "DATS", Length: len(data.DateLayout)}, values, nil
	}
	if values, ok := convert(cells, clock); ok {
		return data.Column{Kind: data.Time, Type: "TIMS", Length: len(data.TimeLayout)}, values, nil
	}
	values := make([]data.Value, len(cells))
	for i, cell := range cells {
		values[i] = data.Value(strings.TrimRight(cell, " "))
	}
	return data.Column{Kind: data.Text, Type: "CHAR", Length: textLength}, values, nil
}

// convert reports whether there are values, and parse takes them all. A blank is Null.
func convert(cells []string, parse func(string) (data.Value, bool)) ([]data.Value, bool) {
	values, found := make([]data.Value, len(cells)), false
	for i, cell := range cells {
		if values[i] = data.Null; !isBlank(cell) {
			if values[i], found = parse(cell); !found {
				return nil, false
			}
		}
	}
	return values, found
}

// holdsNumbers reports whether cells are numbers that end in one place, and shows that they
// are not text: by standing to the right, as their heading may too, or by groups and decimals.
// So a company code 1000 stays text.
func (f Format) holdsNumbers(heading string, cells []string) bool {
	end, shown := -1, false
	for _, cell := range cells {
		if isBlank(cell) {
			continue
		}
		plain, ok := f.number(cell)
		rest := len(cell) - len(strings.TrimRight(cell, " -"))
		// A number that fills its cell has given up the place of its sign.
		full := rest == 0 && indent(cell) == 0
		if (!ok && !overflow.MatchString(cell)) || (end >= 0 && rest != end && !full) {
			return false
		}
		if !full {
			end = rest
		}
		rightHeading := rest <= 1 && indent(heading) > 0 && !strings.HasSuffix(heading, " ")
		grouped := strings.Contains(plain, ".") && len(plain) < len(strings.Trim(cell, " "))
		shown = shown || rightHeading || grouped || (indent(cell) > 0 && rest <= 2)
	}
	return shown
}

// freeName makes a name of a heading, such as PSTNG_DATE, that no earlier column has.
func freeName(heading string, earlier data.Schema) string {
	words := strings.FieldsFunc(strings.ToUpper(heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := cmp.Or(fmt.Sprintf("%.*s", maxNameLength, strings.Join(words, "_")), "COLUMN_"+strconv.Itoa(len(earlier)+1))
	name := stem
	for n := 2; earlier.Index(name) >= 0; n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}
