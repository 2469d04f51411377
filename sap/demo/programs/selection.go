package programs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"spile/sap/demo/world"
)

// Option is a row of a selection range. The value of a plain parameter is in Low.
type Option struct{ Sign, Option, Low, High string }

// Selection holds the options of each parameter.
type Selection map[string][]Option

func equal(value string) []Option       { return []Option{{"I", "EQ", value, ""}} }
func between(low, high string) []Option { return []Option{{"I", "BT", low, high}} }

var operators = []string{"EQ", "NE", "LT", "LE", "GT", "GE", "BT", "NB", "CP", "NP"}

// accept moves options into the parameter, with all that ABAP loses on the way.
func (p Parameter) accept(given []Option) ([]Option, error) {
	if !p.Range {
		given = equal(append([]Option{{}}, given...)[len(given)].Low)
	}
	var options []Option
	for _, o := range given {
		if o == (Option{}) {
			continue
		}
		if (o.Sign != "I" && o.Sign != "E") || !slices.Contains(operators, o.Option) {
			return nil, Abort(fmt.Sprintf("Invalid sign or option %q %q in %s", o.Sign, o.Option, p.Name))
		}
		for _, value := range []*string{&o.Low, &o.High} {
			moved, ok := move(*value, p.Field)
			if !ok {
				return nil, Abort(fmt.Sprintf("%q cannot be interpreted as a number", *value))
			}
			*value = moved
		}
		options = append(options, o)
	}
	if p.Mandatory && (len(options) == 0 || (!p.Range && options[0].Low == p.Initial())) {
		return nil, Abort("Fill out all required entry fields")
	}
	return options, nil
}

var (
	notDigit     = regexp.MustCompile(`\D`)
	signedNumber = regexp.MustCompile(`^ *(-?)(\d+(?:\.\d*)?)(-?)$`)
)

// move assigns text to a field.
func move(text string, f world.Field) (string, bool) {
	switch f.Kind() {
	case world.Digits:
		padded := f.Initial() + notDigit.ReplaceAllString(text, "")
		return padded[len(padded)-f.Length:], true
	case world.Packed, world.Integer:
		if text == "" {
			return f.Initial(), true
		}
		m := signedNumber.FindStringSubmatch(text)
		if m == nil || m[1]+m[3] == "--" {
			return "", false
		}
		return m[1] + m[3] + m[2], true
	}
	if !f.Lowercase {
		text = strings.ToUpper(text)
	}
	units := utf16.Encode([]rune(text))
	return strings.TrimRight(string(utf16.Decode(units[:min(len(units), f.Length)])), " "), true
}

func (s Selection) value(name string) string { return s[name][0].Low }

func (s Selection) number(name string) int {
	n, _ := strconv.Atoi(s.value(name)) // which move has made a number
	return n
}

// has is ABAP's IN: some included row holds, or there is none, and no excluded row does.
func (s Selection) has(name string, kind world.Kind, value string) bool {
	restricted, included := false, false
	for _, o := range s[name] {
		holds := o.holds(kind, value)
		if o.Sign == "E" && holds {
			return false
		}
		if o.Sign == "I" {
			restricted, included = true, included || holds
		}
	}
	return included || !restricted
}

func (o Option) holds(kind world.Kind, value string) bool {
	if o.Option == "CP" || o.Option == "NP" {
		return covers(utf16.Encode([]rune(value)), utf16.Encode([]rune(o.Low))) == (o.Option == "CP")
	}
	switch order := kind.Compare(value, o.Low); o.Option {
	case "EQ", "NE":
		return (order == 0) == (o.Option == "EQ")
	case "LT", "GE":
		return (order < 0) == (o.Option == "LT")
	case "GT", "LE":
		return (order > 0) == (o.Option == "GT")
	default:
		return (order >= 0 && kind.Compare(value, o.High) <= 0) == (o.Option == "BT")
	}
}

// covers is ABAP's CP, which ignores letter case except after a #.
func covers(value, pattern []uint16) bool {
	switch {
	case len(pattern) == 0:
		return len(value) == 0
	case pattern[0] == '*':
		return covers(value, pattern[1:]) || (len(value) > 0 && covers(value[1:], pattern))
	case len(value) == 0:
		return false
	case pattern[0] == '#' && len(pattern) > 1:
		return value[0] == pattern[1] && covers(value[1:], pattern[2:])
	}
	same := pattern[0] == '+' || unicode.ToUpper(rune(value[0])) == unicode.ToUpper(rune(pattern[0]))
	return same && covers(value[1:], pattern[1:])
}
