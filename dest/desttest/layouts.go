package desttest

import (
	"slices"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/data"
)

func testAddedAndRemovedColumns(_ *testing.T, h *harness) {
	day := data.Column{Name: "DAY", Kind: data.Date, Length: 8}
	h.publish(h.write("T", connect.Merge, items, earlier[:2]))
	h.publish(h.write("T", connect.Merge, data.Schema{items[0], items[1], day}, rows{{"A", "2", "20260131"}}))
	h.equal("columns", slices.Concat(items, data.Schema{day}), h.inspect("T")["T"].Columns)
	h.holds("T", rows{{"A", "1", "old", null}, {"A", "2", null, "20260131"}})

	h.publish(h.write("T", connect.Append, data.Schema{items[0], items[1], day, items[2]}, rows{{"B", "1", "20260201", "back"}}))
	h.holds("T", rows{{"A", "1", "old", null}, {"A", "2", null, "20260131"}, {"B", "1", "back", "20260201"}})
}

func measures(text, count, digits, decimals int) data.Schema {
	return data.Schema{
		{Name: "K", Kind: data.Text, Length: text, Key: true},
		{Name: "COUNT", Kind: data.Integer, Length: count},
		{Name: "AMOUNT", Kind: data.Decimal, Length: digits, Scale: decimals},
	}
}

func testWidenedColumns(_ *testing.T, h *harness) {
	h.publish(h.write("T", connect.Merge, measures(1, 3, 13, 2), rows{{"a", "255", "-99999999999.99"}, {"b", "1", "1.00"}}))
	h.publish(h.write("T", connect.Merge, measures(4, 19, 23, 2), rows{
		{"long", "9223372036854775807", "999999999999999999999.99"}, {"b", "2", "2.00"},
	}))
	// Fewer digits but more decimals: neither may be lost.
	h.publish(h.write("T", connect.Merge, measures(1, 3, 5, 4), rows{{"c", "3", "0.1234"}}))
	h.equal("columns", measures(4, 19, 25, 4), h.inspect("T")["T"].Columns)
	h.holds("T", rows{
		{"a", "255", "-99999999999.9900"}, {"b", "2", "2.0000"}, {"c", "3", "0.1234"},
		{"long", "9223372036854775807", "999999999999999999999.9900"},
	})
}

func testIncompatible(t *testing.T, h *harness) {
	amount := data.Column{Name: "AMOUNT", Kind: data.Decimal, Length: 31}
	columns, content := slices.Concat(items, data.Schema{amount}), rows{{"A", "1", "x", "5"}}
	h.publish(h.write("T", connect.Merge, columns, content))
	for _, c := range []struct {
		column int
		change func(*data.Column)
	}{
		{1, func(c *data.Column) { c.Key = false }},
		{1, func(c *data.Column) { c.Length = 6 }},
		{2, func(c *data.Column) { c.Key = true }},
		{2, func(c *data.Column) { c.Name, c.Key = "YEAR", true }},
		{2, func(c *data.Column) { c.Kind = data.Date }},
		{2, func(c *data.Column) { c.MaskKey = "0123ABCD" }},
		{3, func(c *data.Column) { c.Kind = data.Float }},
		{3, func(c *data.Column) { c.Scale = 14 }},
	} {
		changed := slices.Clone(columns)
		c.change(&changed[c.column])
		_, err := h.try(h.group(h.write("T", connect.Merge, changed, nil)))
		h.wantError(err, connect.ErrIncompatible)
		if name := changed[c.column].Name; !strings.Contains(err.Error(), name) {
			t.Errorf("%q does not name %s", err, name)
		}
	}
	h.holds("T", content)
}
