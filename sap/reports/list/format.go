package list

import (
	"regexp"
	"strings"

	"spile/core/data"
)

// Format is how an SAP user has numbers and dates written, as in table USR01.
type Format struct {
	// Decimal is DCPFM: empty for 1.234,5, X for 1,234.5 and Y for 1 234,5.
	Decimal string
	// Date is DATFM. From 7 on it names other calendars, whose dates stay text.
	Date string
}

type notation struct {
	pattern      *regexp.Regexp
	group, point string
}

func notationOf(group, point string) notation {
	g, p := regexp.QuoteMeta(group), regexp.QuoteMeta(point)
	return notation{regexp.MustCompile(`^-?(0|[1-9]\d*|[1-9]\d{0,2}(` + g + `\d{3})+)(` + p + `\d+)?-?$`), group, point}
}

var notations = map[string]notation{"": notationOf(".", ","), "X": notationOf(",", "."), "Y": notationOf(" ", ",")}

// number returns a cell's number in the spelling -1234.5. None has leading zeros.
func (f Format) number(cell string) (string, bool) {
	n, known := notations[f.Decimal]
	text := strings.Trim(cell, " ")
	if !known || !n.pattern.MatchString(text) || strings.Count(text, "-") > 1 {
		return "", false
	}
	plain := strings.Replace(strings.ReplaceAll(strings.Trim(text, "-"), n.group, ""), n.point, ".", 1)
	if strings.Contains(text, "-") {
		plain = "-" + plain
	}
	return plain, true
}

var dateLayouts = map[string]string{
	"1": "DD.MM.YYYY", "2": "MM/DD/YYYY", "3": "MM-DD-YYYY", "4": "YYYY.MM.DD", "5": "YYYY/MM/DD", "6": "YYYY-MM-DD",
}

// date returns a cell's date, which is Null if it is all zeros.
func (f Format) date(cell string) (data.Value, bool) {
	v, ok := digitsOf(cell, dateLayouts[f.Date], "YMD")
	if v == "00000000" {
		return data.Null, true
	}
	return v, ok && data.Column{Kind: data.Date}.Possible(v)
}

func clock(cell string) (data.Value, bool) {
	v, ok := digitsOf(cell, "HH:MM:SS", "HMS")
	return v, ok && data.Column{Kind: data.Time}.Possible(v)
}

// digitsOf returns the digits that stand for a layout's letters, in the given order.
func digitsOf(cell, layout, order string) (data.Value, bool) {
	text := strings.Trim(cell, " ")
	if len(text) != len(layout) {
		return "", false
	}
	var parts [3]string
	for i := range len(layout) {
		if part := strings.IndexByte(order, layout[i]); part >= 0 {
			parts[part] += text[i : i+1]
		} else if text[i] != layout[i] {
			return "", false
		}
	}
	digits := parts[0] + parts[1] + parts[2]
	return data.Value(digits), data.AllDigits(digits)
}

var amountOrDate = regexp.MustCompile(`^ *(\d[\d., ]*[.,]\d\d-?|\d\d[./-]\d\d[./-]\d{4}|\d{4}[./-]\d\d[./-]\d\d) *$`)

func looksLikeValue(cell string) bool { return amountOrDate.MatchString(cell) }

func isBlank(cell string) bool { return strings.Trim(cell, " ") == "" }

func indent(cell string) int { return len(cell) - len(strings.TrimLeft(cell, " ")) }
