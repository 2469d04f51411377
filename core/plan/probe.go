package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/numbers"
	"spile/core/state"
)

// Probe asks a table which of a real-time object's numbers it has.
type Probe struct {
	RealTime *RealTime
	// Asker tells the probe from the object's others, from run to run.
	Asker string

	feed       model.NumberFeed
	repository model.Repository
	table      data.Table
	// subobject and year have no name if the table has no such column.
	number, subobject, year data.Column
}

func (b *builder) probes(t *Table, link Link, index int) ([]Probe, error) {
	var probes []Probe
	for _, r := range b.group.RealTime {
		for i, feed := range r.Model.Feeds {
			if !strings.EqualFold(feed.Repository, link.Repository.Name) {
				continue
			}
			p := Probe{
				RealTime: r, Asker: fmt.Sprintf("%s/%d/%d", state.Key(t.Model.Name), index, i),
				feed: feed, repository: link.Repository, table: t.Query.Table,
			}
			if err := p.findColumns(link); err != nil {
				return nil, fmt.Errorf("real-time object %s: %w", r.Model.Name, err)
			}
			if len(t.Model.DependsOn) > 1 {
				r.WaitsFor[p.Asker] = b.askersBefore(t, r)
			}
			probes, r.Askers = append(probes, p), append(r.Askers, p.Asker)
		}
	}
	return probes, nil
}

// askersBefore returns the object's askers in all tables that t waits for.
func (b *builder) askersBefore(t *Table, r *RealTime) []string {
	var askers []string
	for _, other := range b.group.Tables {
		if !t.Model.WaitsFor(other.Model) {
			continue
		}
		for _, d := range other.Dependencies {
			for _, p := range d.Probes {
				if p.RealTime == r {
					askers = append(askers, p.Asker)
				}
			}
		}
		askers = append(askers, b.askersBefore(other, r)...)
	}
	return askers
}

// findColumns needs subobject and year even where they are not mapped: a number
// that another company or year has used says nothing about this interval.
func (p *Probe) findColumns(link Link) error {
	find := func(field string, elements ...string) data.Column {
		if c, ok := link.column(field); ok {
			return c
		}
		keys := p.table.Columns.Keys()
		if i := slices.IndexFunc(keys, func(c data.Column) bool { return c.DataElement != "" && slices.Contains(elements, c.DataElement) }); i >= 0 {
			return keys[i]
		}
		return data.Column{}
	}
	object := p.RealTime.Object
	p.number = find(p.feed.Numbers)
	p.subobject, p.year = find(p.feed.Subobject, object.SubobjectElement), find(p.feed.FiscalYear, object.YearElements...)
	if p.number.Name == "" {
		return fmt.Errorf("the field %s, which holds its numbers, is not linked", p.feed.Numbers)
	}
	for _, c := range []data.Column{p.number, p.subobject} {
		if c.Hidden {
			return fmt.Errorf("%s is personal, but the delta state and the run record must hold its values in the clear: "+
				"follow the table by a date or by change documents instead, or take the mark away", c.Name)
		}
	}
	for _, i := range p.RealTime.Intervals {
		if _, ok := convert(p.number, i.To); !ok {
			return fmt.Errorf("the numbers of interval %s do not fit %s", numbers.Name(i), p.number.Name)
		}
		if p.subobject.Name != "" && p.year.Name != "" {
			continue
		}
		for _, other := range p.RealTime.all {
			apart := other.Subobject != i.Subobject && p.subobject.Name != "" ||
				p.year.Name != "" && (other.LastYear < i.FirstYear || other.FirstYear > i.LastYear)
			if !apart && other.From <= i.To && i.From <= other.To && numbers.Name(other) != numbers.Name(i) {
				return fmt.Errorf("intervals %s and %s share numbers: map subobject and fiscal year, and link them to fields of %s",
					numbers.Name(i), numbers.Name(other), p.table.Name)
			}
		}
	}
	return nil
}

// Query asks for the keys of the rows that have one of the numbers within the
// interval's subobject and years, whatever the table's filters.
func (p Probe) Query(i connect.Interval, candidates numbers.Set) connect.Query {
	value := func(c data.Column, text string) data.Value {
		v, _ := convert(c, text)
		return v
	}
	among := data.Condition{Column: p.number}
	for _, span := range candidates.Plain() {
		among.Ranges = append(among.Ranges,
			data.Between(value(p.number, span.From.Text(len(i.From))), value(p.number, span.To.Text(len(i.From)))))
	}
	conditions := []data.Condition{among}
	if p.subobject.Name != "" && i.Subobject != "" {
		conditions = append(conditions, data.OneOf(p.subobject, value(p.subobject, i.Subobject)))
	}
	if p.year.Name != "" && i.LastYear != 0 && (i.FirstYear > 0 || i.LastYear < 9999) {
		years := data.Between(value(p.year, fmt.Sprintf("%04d", i.FirstYear)), value(p.year, fmt.Sprintf("%04d", i.LastYear)))
		conditions = append(conditions, data.Condition{Column: p.year, Ranges: []data.Range{years}})
	}
	columns := p.table.Columns.Select(func(c data.Column) bool {
		return c.Key || c.Name == p.number.Name || c.Name == p.subobject.Name || c.Name == p.year.Name
	})
	return connect.Query{Table: p.table, Columns: columns, Conditions: conditions}
}

// Found returns the numbers in rows that [Probe.Query] gave, and the
// repository's tuples for those whose year the filters accept.
func (p Probe) Found(i connect.Interval, rows data.Batch) (numbers.Set, data.Batch) {
	var found []numbers.Number
	var tuples [][]data.Value
	column := func(c data.Column) []data.Value {
		if c.Name == "" {
			return make([]data.Value, rows.Len())
		}
		return rows.Vector(c.Name)
	}
	subobjects, years := column(p.subobject), column(p.year)
	for row, v := range rows.Vector(p.number.Name) {
		// Text such as 45000001A0 sorts among the numbers without being one.
		number, ok := numbers.Parse(string(v))
		if spelt, _ := convert(p.number, number.Text(len(i.From))); !ok || spelt != v {
			continue
		}
		found = append(found, number)
		if year := p.year.OrBlank(years[row]); p.year.Name == "" || p.RealTime.accept(model.YearField, string(year)) {
			tuple := make([]data.Value, len(p.repository.Fields))
			for f, field := range p.repository.Fields {
				switch field {
				case p.feed.Numbers:
					tuple[f] = v
				case p.feed.Subobject:
					tuple[f] = cmp.Or(p.subobject.OrBlank(subobjects[row]), data.Value(i.Subobject))
				case p.feed.FiscalYear:
					tuple[f] = year
				}
			}
			tuples = append(tuples, tuple)
		}
	}
	return numbers.Collect(found), data.BatchOf(TupleSchema(p.repository), slices.CompactFunc(tuples, slices.Equal))
}
