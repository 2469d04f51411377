package reports

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/rfc"
)

// selects is ABAP's IN, as its documentation states it.
func selects(c data.Column, options []option, v data.Value) bool {
	holds := func(o option) bool {
		low, high := c.Compare(v, data.Value(o.low)), c.Compare(v, data.Value(o.high))
		if o.operator == "CP" || o.operator == "NP" {
			return coversPattern(o.low, string(v)) == (o.operator == "CP")
		}
		return map[string]bool{"EQ": low == 0, "LT": low < 0, "LE": low <= 0, "GT": low > 0, "GE": low >= 0, "BT": low >= 0 && high <= 0}[o.operator]
	}
	signed := func(sign string) []option {
		return slices.DeleteFunc(slices.Clone(options), func(o option) bool { return o.sign != sign })
	}
	return (len(signed("I")) == 0 || slices.ContainsFunc(signed("I"), holds)) && !slices.ContainsFunc(signed("E"), holds)
}

var patternPart = regexp.MustCompile(`#?.`)

func coversPattern(pattern, value string) bool {
	expression := patternPart.ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part == "*":
			return ".*"
		case part == "+":
			return "."
		case part[0] == '#':
			return regexp.QuoteMeta(part[1:])
		}
		return "(?i:" + regexp.QuoteMeta(part) + ")"
	})
	return regexp.MustCompile("^" + expression + "$").MatchString(value)
}

func drawCondition(t *rapid.T, c data.Column, values []data.Value) data.Condition {
	bound := func() data.Bound {
		if limit := data.Limit(rapid.IntRange(0, 2).Draw(t, "limit")); limit != data.Unlimited {
			return data.Bound{Value: rapid.SampledFrom(values).Draw(t, "bound"), Limit: limit}
		}
		return data.Bound{}
	}
	condition := data.OneOf(c, rapid.SliceOfN(rapid.SampledFrom(values), 0, 3).Draw(t, "values")...)
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case kind == 1 || (kind > 1 && c.Kind != data.Text):
		condition.Ranges = append(condition.Ranges, data.Range{Low: bound(), High: bound()})
	case kind == 2:
		condition.Ranges = nil
		fallthrough
	case kind == 3:
		condition.Patterns = rapid.SliceOfN(rapid.StringMatching(`[aAb%_*+#]{1,3}`), 1, 2).Draw(t, "patterns")
	}
	condition.Negated = rapid.Bool().Draw(t, "negated")
	return condition
}

func TestARangeSelectsExactlyWhatItsConditionsDo(t *testing.T) {
	columns := []data.Column{{Kind: data.Text, Length: 10}, {Kind: data.Integer, Length: 10}}
	universes := map[data.Kind][]data.Value{
		data.Text:    {"", "a", "A", "b", "ab", "aB", "ba", "*", "+", "#", "a*", "#a", "abb"},
		data.Integer: {"-10", "-2", "0", "1", "2", "9", "10", "11"},
	}
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(columns).Draw(t, "column")
		universe := universes[c.Kind]
		conditions := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) data.Condition { return drawCondition(t, c, universe) }), 1, 4).Draw(t, "conditions")
		options, err := optionsFor(connect.ReportParameter{Column: c, Range: true}, conditions)
		patterned := slices.ContainsFunc(conditions, func(c data.Condition) bool { return len(c.Patterns) > 0 && !c.Negated })
		if errors.Is(err, errInexact) && patterned {
			return
		} else if err != nil && !errors.Is(err, errNoValue) {
			t.Fatal(err)
		}
		for _, v := range universe {
			want := !slices.ContainsFunc(conditions, func(c data.Condition) bool { return !c.Matcher()(v) })
			if got := err == nil && selects(c, options, v); got != want {
				t.Fatalf("%v selects %q: %t, want %t", options, v, got, want)
			}
		}
	})
}

func TestRangesAreThoseThatPeopleWouldEnter(t *testing.T) {
	c := data.Column{Kind: data.Text, UpperCase: true}
	p := connect.ReportParameter{Column: c, Range: true}
	from := data.Condition{Ranges: []data.Range{{Low: data.Bound{Value: "A", Limit: data.Inclusive}}}}
	to := data.Condition{Ranges: []data.Range{{High: data.Bound{Value: "M", Limit: data.Inclusive}}}}
	like := func(patterns ...string) data.Condition { return data.Condition{Column: c, Patterns: patterns} }
	not := func(c data.Condition) data.Condition { c.Negated = true; return c }
	for want, conditions := range map[string][]data.Condition{
		"A to M":                    {from, to},
		"not A, not B":              {not(data.OneOf(c, "B", "A"))},
		"(empty)":                   {data.OneOf(c, "")},
		"like A+#*#+##*":            {like("A_*+#%")},
		"like A*, not unlike *Z":    {like("A%"), like("%Z")},
		"AB":                        {like("A%", "C%"), like("%B", "%C"), data.OneOf(c, "AB", "BB")},
		"cannot say exactly":        {like("A%", "C%"), like("%B", "%C")},
		"longer than the 45":        {data.OneOf(c, data.Value(strings.Repeat("A", 46)))},
		"drop the blank at the end": {like("A% ")},
	} {
		options, err := optionsFor(p, conditions)
		if got := words(p, options); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestTheModulesCells(t *testing.T) {
	fields := rfc.Table{
		"FIELDNAME": {"A", "B", "C", "D", "E", "F"}, "DATATYPE": {"CHAR", "CURR", "DATS", "FLTP", "UTCL", "TIMS"},
		"LENG": {"10", "5", "8", "16", "27", "6"}, "DECIMALS": {"0", "2"},
	}
	const row = " a%7C%25+%00ü|-1.5|00000000|1.5E+20|2026-01-31T23:59:59.1234567|240000|"
	batch, err := decodeCells("Z", fields, 1, row)
	want := []data.Value{" a|%+\x00ü", "-1.50", data.Null, "1.5e+20", "2026-01-31 23:59:59.1234567", "240000"}
	if err != nil || !slices.Equal(batch.Row(0), want) {
		t.Fatalf("got %q, %v", batch.Vectors, err)
	}
	for _, damaged := range []string{row[:20], row + row, strings.Replace(row, "-1.5", "1,5", 1), strings.Replace(row, "%25", "%", 1)} {
		if _, err := decodeCells("Z", fields, 1, damaged); err == nil {
			t.Errorf("%q was taken", damaged)
		}
	}
}
