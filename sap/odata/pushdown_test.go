package odata_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

// drawCondition takes its values from the rows, so that it often hits their edges.
func drawCondition(t *rapid.T, column data.Column, values []data.Value) data.Condition {
	value := rapid.Map(rapid.SampledFrom(append(slices.Clip(values), data.Null)), column.OrBlank)
	bound := rapid.Custom(func(t *rapid.T) data.Bound {
		if limit := data.Limit(rapid.IntRange(0, 2).Draw(t, "limit")); limit != data.Unlimited {
			return data.Bound{Value: value.Draw(t, "bound"), Limit: limit}
		}
		return data.Bound{}
	})
	c := data.OneOf(column, rapid.SliceOfN(value, 0, 3).Draw(t, "values")...)
	for range rapid.IntRange(0, 2).Draw(t, "ranges") {
		c.Ranges = append(c.Ranges, data.Range{Low: bound.Draw(t, "low"), High: bound.Draw(t, "high")})
	}
	if column.Kind == data.Text {
		c.Patterns = rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("%%%_AB'ä+ 0")), 1, 3, -1), 0, 1).Draw(t, "patterns")
	}
	c.Negated = rapid.IntRange(0, 3).Draw(t, "negated") == 3
	return c
}

func TestPushedFiltersLoseNoRow(t *testing.T) {
	d := startDemo(t, demo.Options{Tables: []world.Table{kinds()}})
	for name, path := range map[string]string{
		"V2": demo.TestV2 + "ZKINDS", "V4": demo.TestV4 + "ZKINDS", "ODP": demo.TestODP + "ZKINDS",
		"V2 types": classicService + "/AllTypes", "V4 types": serviceV4 + "/AllTypes",
		"V2 restrictions": classicService + "/Suppliers", "V4 restrictions": serviceV4 + "/Supplier",
	} {
		t.Run(name, func(t *testing.T) {
			q := d.query(path)
			all := d.read(q)
			rapid.Check(t, func(t *rapid.T) {
				q := q
				for _, column := range rapid.SliceOfN(rapid.SampledFrom(q.Columns), 1, 2).Draw(t, "columns") {
					q.Conditions = append(q.Conditions, drawCondition(t, column, all.pages[0].Rows.Vector(column.Name)))
				}
				checkPushdown(t, system{Source: d.Source, t: t, slot: d.slot}, q, all)
			})
		})
	}
}

func checkPushdown(t *rapid.T, s system, q connect.Query, all result) {
	distinct := func(rows []string) []string { return slices.Compact(slices.Sorted(slices.Values(rows))) }
	r := s.read(q)
	equal(t, "warnings under "+r.Where, nil, r.warnings)
	equal(t, "rows under "+r.Where, distinct(all.rows(q.Conditions...)), distinct(r.rows(q.Conditions...)))
}
