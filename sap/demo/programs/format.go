package programs

import (
	"strings"

	"golang.org/x/text/width"

	"spile/sap/demo/world"
)

// Format is how a user has lists written.
type Format struct {
	// Date is USR01-DATFM, from 1 to 6, and Decimal is USR01-DCPFM: empty, X or Y.
	Date, Decimal string
	// CurrencyDecimals holds the currencies that do not have two.
	CurrencyDecimals map[string]int
}

// UserFormat returns a user's format in a world.
func UserFormat(w *world.World, date, decimal string) (Format, error) {
	f := Format{Date: date, Decimal: decimal, CurrencyDecimals: map[string]int{}}
	return f, read(w, "TCURX", "CURRKEY CURRDEC", func(r world.Row) { f.CurrencyDecimals[r[0]] = int(units(r[1]).Int64()) })
}

// write is ABAP's WRITE, which applies conversion exits and the decimals of currencies.
func (f Format) write(c Column, value, currency string) string {
	switch {
	case c.Kind() == world.Packed:
		decimals, special := f.CurrencyDecimals[currency]
		if c.Type != "CURR" || !special {
			decimals = c.Decimals
		}
		return f.number(packed(units(value), decimals))
	case c.Kind() == world.Date:
		return f.date(value)
	case c.ConvExit == "ALPHA" && !notDigit.MatchString(value):
		return strings.TrimLeft(value, "0")
	case c.ConvExit == "CUNIT" && value == "ST":
		return "PC"
	}
	return value
}

// number keeps the last place for the sign.
func (f Format) number(value string) string {
	group, point, sign := ".", ",", " "
	switch f.Decimal {
	case "X":
		group, point = ",", "."
	case "Y":
		group = " "
	}
	if digits, negative := strings.CutPrefix(value, "-"); negative {
		value, sign = digits, "-"
	}
	whole, fraction, _ := strings.Cut(value, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + group + whole[i:]
	}
	return strings.TrimSuffix(whole+point+fraction, point) + sign
}

var datePatterns = map[string]string{"1": "D.M.Y", "2": "M/D/Y", "3": "M-D-Y", "4": "Y.M.D", "5": "Y/M/D", "6": "Y-M-D"}

func (f Format) date(value string) string {
	if len(value) != len("YYYYMMDD") || value == "00000000" {
		return ""
	}
	return strings.NewReplacer("Y", value[:4], "M", value[4:6], "D", value[6:]).Replace(datePatterns[f.Date])
}

// outputLength is the width of a column in a list.
func (c Column) outputLength() int {
	n := c.Length
	switch c.Kind() {
	case world.Packed:
		n += (c.Length-1)/3 + len(",-")
	case world.Date:
		n = len("DD.MM.YYYY")
	}
	return max(n, len(c.Heading))
}

// pad fills a cell. An East Asian character takes two places.
func (c Column) pad(text string) string {
	room := c.outputLength() - world.Width(text)
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); r <= 0xFFFF && (kind == width.EastAsianWide || kind == width.EastAsianFullwidth) {
			room--
		}
	}
	if c.Kind() == world.Packed {
		return strings.Repeat(" ", max(room, 0)) + text
	}
	return text + strings.Repeat(" ", max(room, 0))
}

// Displayed returns a selection as the selection screen shows it.
func (p Program) Displayed(s Selection, f Format) Selection {
	shown := Selection{}
	for _, parameter := range p.Parameters {
		c := Column{Field: parameter.Field}
		for _, o := range s[parameter.Name] {
			o.Low, o.High = f.write(c, o.Low, ""), f.write(c, o.High, "")
			shown[parameter.Name] = append(shown[parameter.Name], o)
		}
	}
	return shown
}
