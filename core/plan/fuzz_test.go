package plan_test

import (
	"encoding/hex"
	"testing"
	"time"
	"unicode/utf8"

	"spile/core/data"
	"spile/core/model"
	"spile/core/plan"
)

// FuzzFilterValue wants a typed value to be refused, or to become one that its column can hold.
func FuzzFilterValue(f *testing.F) {
	for _, seed := range []string{
		"4711", "today-7d", "month-end + 1y", "current-1", "31.01.2026", "2026-01-31T23:59:59Z", "24:00", "1.234,50-", "0a-FF", "x",
		"today+9999y", "today-9999y", "9999",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	columns := data.Schema{
		{Kind: data.Text, Length: 10, ZeroPad: 10, UpperCase: true}, {Kind: data.Digits, Length: 4, ZeroPad: 4},
		{Kind: data.Date, Length: 8}, {Kind: data.Time, Length: 6}, {Kind: data.Timestamp}, {Kind: data.Boolean},
		{Kind: data.Integer, Length: 10}, {Kind: data.Decimal, Length: 13, Scale: 2}, {Kind: data.Binary, Length: 2}, {Kind: data.Binary},
	}
	clock := plan.Clock{Now: time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)}
	f.Fuzz(func(t *testing.T, text string, fiscal bool) {
		if !utf8.ValidString(text) { // which no project file holds
			return
		}
		filter := model.Filter{Name: "F", Condition: model.In}
		if fiscal {
			filter.Type = model.FiscalYear
		}
		for _, c := range columns {
			condition, err := plan.Resolve(filter, model.Values{text}, c, clock)
			if err != nil {
				continue
			}
			for _, r := range condition.Ranges {
				if !holds(c, r.Low.Value) || !holds(c, r.High.Value) || c.Compare(r.Low.Value, r.High.Value) > 0 {
					t.Fatalf("as %s, %q gives %q to %q", c.Kind, text, r.Low.Value, r.High.Value)
				}
			}
		}
	})
}

func holds(c data.Column, v data.Value) bool {
	switch {
	case v == c.Blank():
		return true
	case c.Kind.Numeric():
		again, err := c.Number(string(v))
		return err == nil && again == v
	case c.Kind == data.Binary:
		_, err := hex.DecodeString(string(v))
		return err == nil
	}
	return c.Possible(v) && (c.Length == 0 || data.Width(string(v)) <= c.Length)
}
