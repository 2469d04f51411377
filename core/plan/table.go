package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
)

// describe finds the table in the dictionary and chooses its result columns.
func (b *builder) describe(t *Table) error {
	described := b.Tables[t.Model.Source]
	if t.Model.Optional && errors.Is(described.Err, connect.ErrNoTable) {
		t.Missing = true
		b.warn("table %s is left out, since this system has no %s", t.Model.Name, t.Model.Source)
		return nil
	} else if described.Err != nil {
		return described.Err
	}
	source := described.Table
	source.Columns = t.Model.Keyed(source.Columns)
	if t.Query.Table, t.Query.Track = source, b.Task.Tracks(t.Model); t.Model.DeltaLoad && !source.TracksChanges {
		return errors.New("the entity set does not track changes: choose Full Load")
	}
	if t.Query.Columns = t.Model.Selected(source.Columns); !t.Model.Virtual {
		t.Result = t.Query.Columns
	}
	return b.checkFields(t.Model, source)
}

// checkFields refuses the fields that a table names and the system lacks.
func (b *builder) checkFields(t model.Table, source data.Table) error {
	var errs []error
	var absent []string
	for _, name := range t.Key {
		_, err := findField(source, name)
		errs = append(errs, err)
	}
	for _, name := range t.Fields {
		if _, err := findField(source, name); err != nil && t.Optional {
			absent = append(absent, name)
		} else {
			errs = append(errs, err)
		}
	}
	for _, name := range t.Exclude {
		if c, err := findField(source, name); !t.Optional && err != nil {
			errs = append(errs, err)
		} else if c.Key {
			errs = append(errs, fmt.Errorf("%s is part of the key, and cannot be excluded", c.Name))
		}
	}
	if len(absent) > 0 {
		b.warn("table %s is read without %s, which this system lacks", t.Name, strings.Join(absent, ", "))
	}
	return errors.Join(errs...)
}

func findField(table data.Table, name string) (data.Column, error) {
	if c, ok := table.Columns.Find(name); ok {
		return c, nil
	}
	return data.Column{}, lacks(table, "field", name)
}

func lacks(table data.Table, noun, name string) error {
	if nearest := model.Suggest(name, table.Columns.Names()); nearest != "" {
		return fmt.Errorf("%s has no %s %s; did you mean %s?", table.Name, noun, name, nearest)
	}
	return fmt.Errorf("%s has no %s %s", table.Name, noun, name)
}

// need adds columns to those that are read, whether selected or not.
func (t *Table) need(columns ...data.Column) {
	read := map[string]bool{}
	for _, c := range slices.Concat(t.Query.Columns, columns) {
		read[c.Name] = true
	}
	t.Query.Columns = t.Query.Table.Columns.Select(func(c data.Column) bool { return read[c.Name] })
}

// relate resolves a table's filters and its relations to repositories.
func (b *builder) relate(t *Table) error {
	var errs []error
	for _, relation := range t.Model.Filters {
		if err := b.filter(t, relation); err != nil {
			errs = append(errs, fmt.Errorf("filter %q: %w", relation.Filter, err))
		}
	}
	for i, d := range t.Model.DependsOn {
		if err := b.depend(t, i); err != nil {
			errs = append(errs, fmt.Errorf("dependency on %s: %w", d.Repository, err))
		}
	}
	for _, f := range t.Model.Feeds {
		repository, _ := b.Package.Repository(f.Repository)
		feed, err := NewFeed(f, repository, t.Query.Table)
		if err != nil {
			errs = append(errs, fmt.Errorf("target repository %s: %w", f.Repository, err))
		}
		t.Feeds = append(t.Feeds, feed)
		t.need(feed.Columns()...)
	}
	if d := t.Model.Deletion; d != nil {
		if err := b.planDeletion(t, *d); err != nil {
			errs = append(errs, fmt.Errorf("deletion by %s: %w", d.Repository, err))
		}
	}
	if len(t.Query.Columns) == 0 {
		errs = append(errs, errors.New("no field is selected"))
	}
	return errors.Join(errs...)
}

func (b *builder) filter(t *Table, relation model.FilterRelation) error {
	filter, _ := b.Package.Filter(relation.Filter)
	column, err := findField(t.Query.Table, relation.Field)
	if err != nil {
		return err
	}
	values := b.Task.ValuesFor(filter, b.System, b.group.Variant)
	if len(values) == 0 && filter.Condition.TakesValues() {
		words := filter.Name + ": no values, so not applied"
		t.Filters, t.Resolved = append(t.Filters, words), append(t.Resolved, words)
		return nil
	}
	condition, err := valueReader{filter: filter, column: column, clock: b.clock(t), parameter: t.Report != nil}.condition(values)
	if err != nil && column.Hidden {
		return fmt.Errorf("one of its values does not suit the personal field %s: the preview of %s in the window says which", column.Name, t.Model.Name)
	} else if err != nil {
		return err
	}
	b.warnOfValues(t, filter, values, condition)
	if column.Hidden && !filter.Offline {
		// The links by which OData goes on repeat the filter.
		if b.group.InMemory = b.group.InMemory || b.Package.Connection == model.OData; t.Query.Track {
			filter.Offline = true
			b.warn("%s: filter %q is applied offline, since the delta token would hold its personal values", t.Ref(), filter.Name)
		}
	}
	suffix := ""
	if filter.Offline {
		t.Offline, suffix = append(t.Offline, condition), " (offline)"
	} else {
		t.Query.Conditions = append(t.Query.Conditions, condition)
	}
	t.Filters = append(t.Filters, filter.Name+": "+inWords(condition, fewValues)+suffix)
	t.Resolved = append(t.Resolved, filter.Name+": "+inWords(condition, len(condition.Ranges))+suffix)
	t.need(column)
	return b.warnOfUncoveredDays(t, filter, condition)
}

// warnOfValues names values that are valid, but seldom mean what they do.
func (b *builder) warnOfValues(t *Table, filter model.Filter, values model.Values, c data.Condition) {
	warn := func(text string) { b.warn("%s: filter %q %s", t.Ref(), filter.Name, text) }
	if t.Query.Track && slices.ContainsFunc(values, valueReader{filter: filter, column: c.Column}.relative) {
		warn("stays under Delta Load as it was on " + b.clock(t).Now.Format(time.DateOnly) + ", so its relative values do not move")
	}
	if filter.Condition == model.Between && 2*len(c.Ranges) < len(values) {
		warn("has a period that ends before it begins, and so selects nothing")
	}
	if slices.ContainsFunc(c.Patterns, func(pattern string) bool { return strings.Contains(pattern, "*") }) {
		warn("looks for the character *; the wildcard for any text is %")
	}
}

// fewValues is as many as a message or a plan lists.
const fewValues = 12

// inWords spells a condition for people, with at most so many values.
func inWords(c data.Condition, most int) string {
	show := func(v data.Value) string {
		if c.Column.IsBlank(v) && !c.Column.Kind.Numeric() {
			return "blank"
		}
		return c.Column.Cite(data.Column{Kind: c.Column.Kind}.Display(v))
	}
	var parts []string
	for _, r := range c.Ranges[:min(len(c.Ranges), most)] {
		switch {
		case r.Single():
			parts = append(parts, show(r.Low.Value))
		case r.High.Limit == data.Unlimited:
			parts = append(parts, map[data.Limit]string{data.Inclusive: "at least ", data.Exclusive: "above "}[r.Low.Limit]+show(r.Low.Value))
		case r.Low.Limit == data.Unlimited:
			parts = append(parts, map[data.Limit]string{data.Inclusive: "at most ", data.Exclusive: "below "}[r.High.Limit]+show(r.High.Value))
		default:
			parts = append(parts, show(r.Low.Value)+" to "+show(r.High.Value))
		}
	}
	for _, pattern := range c.Patterns {
		parts = append(parts, "like "+c.Column.Cite(pattern))
	}
	if len(c.Ranges) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(c.Ranges)-most))
	}
	if len(parts) == 0 {
		parts = []string{"in an empty period"}
	}
	return c.Column.Name + map[bool]string{false: " is ", true: " is not "}[c.Negated] + strings.Join(parts, ", ")
}
