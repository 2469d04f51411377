package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"spile/core/data"
	"spile/core/model"
	"spile/core/state"
)

// fingerprint stands for all that decides which rows and columns the group's
// Initial Variant has. It is stored: a change to how it is made sends every
// user's Tasks back to Initial.
func (b *builder) fingerprint() string {
	hash := sha256.New()
	line := func(format string, args ...any) { fmt.Fprintf(hash, format+"\n", args...) }
	filters := func(relations []model.FilterRelation, columns data.Schema) {
		for _, relation := range relations {
			f, _ := b.Package.Filter(relation.Filter)
			values := data.Value(fmt.Sprintf("%q", b.Task.ValuesFor(f, b.System, model.Initial)))
			if c, _ := columns.Find(relation.Field); c.Hidden { // since a plain hash can be tried against guesses
				values = b.Key.Pseudonym(values)
			}
			line("filter %s %s %s %s", relation.Field, f.Condition, f.DataType, values)
			if f.Type == model.FiscalYear {
				line("fiscal %s", b.Task.FiscalYearVariantFor(b.System))
			}
		}
	}
	for _, t := range b.group.Tables {
		m := t.Model
		line("table %q %s %t %t %s", state.Key(m.Name), m.Source, m.Virtual, t.Missing, b.Task.DataStrategy.Effective(m.Strategy))
		if t.Query.Track {
			line("tracked")
		}
		if r := t.Report; r != nil {
			line("report %s %q", r.Described.Program, r.variant())
		}
		for _, c := range t.Result {
			line("column %s %s %d %d %t", c.Name, c.Type, c.Length, c.Scale, c.Key)
		}
		if fields := t.Mask.Fields(); len(fields) > 0 {
			line("masked %s %q", b.Key.ID(), slices.Sorted(slices.Values(fields)))
		}
		filters(m.Filters, t.Query.Table.Columns)
		for _, d := range m.DependsOn {
			line("depends %q %t %t %q", state.Key(d.Repository), d.Type == data.InBetween, d.DeltaOnly, d.Mapping)
		}
		if d := m.Deletion; d != nil {
			line("deletion %q %t %q", state.Key(d.Repository), d.Confirm, d.Mapping)
		}
		for _, f := range m.Feeds {
			repository, _ := b.Package.Repository(f.Repository)
			for _, field := range repository.Fields {
				e := f.Mapping[field]
				line("feeds %q %q %q %d %d", state.Key(f.Repository), field, e.Fields, e.Offset, e.Length)
			}
		}
	}
	for _, r := range b.elements.RealTime {
		line("realtime %q %s %q", state.Key(r.Name), r.Object, r.Ranges)
		filters(r.Filters, nil)
		for _, f := range r.Feeds {
			line("feeds %q %q %q %q", state.Key(f.Repository), f.Numbers, f.Subobject, f.FiscalYear)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}
