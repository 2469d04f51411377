package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/mask"
	"spile/core/model"
)

// Masked returns the names of the result columns that get pseudonyms.
func (t *Table) Masked() []string {
	if t.Report != nil {
		return t.Mask.Fields()
	}
	return t.Result.Select(func(c data.Column) bool { return c.MaskKey != "" }).Names()
}

// planMasks gives the described tables their masks and masked result columns,
// and flags the columns whose values no message may show.
func (b *builder) planMasks() error {
	if !b.Task.Mask {
		return nil
	} else if b.Key.ID() == "" {
		return errors.New("the Task masks, and no key was given")
	}
	trail := b.followMarks()
	b.group.InMemory = trail.reachesRepository
	return b.eachTable(func(t *Table) error {
		fields, err := b.markedFields(t)
		source := slices.Clone(t.Query.Table.Columns)
		for i, c := range source {
			source[i].Hidden = trail.origin[place{t, c.Name}] != "" || b.filtersPersonally(t, c)
		}
		hidden := source.Select(func(c data.Column) bool { return c.Hidden })
		if len(fields)+len(hidden) > 0 {
			t.Mask, t.Query.Table.Columns = mask.NewTable(b.Key, fields), source
			t.need()
			t.Result = t.Mask.Columns(t.Result)
		}
		// A service's next links go by the key that it declares, whichever the table names.
		declared := b.Tables[t.Model.Source].Table.Columns.Keys()
		b.group.InMemory = b.group.InMemory || slices.ContainsFunc(hidden, func(c data.Column) bool { return c.Key || declared.Index(c.Name) >= 0 })
		b.warnOfLeaks(t, trail)
		return err
	})
}

// markedFields returns the table's personal fields as the system spells them.
// Those of a report cannot be checked until it has run.
func (b *builder) markedFields(t *Table) ([]string, error) {
	if t.Report != nil {
		return t.Model.Personal, nil
	}
	var fields []string
	var errs []error
	for _, name := range t.Model.Personal {
		c, err := findField(t.Query.Table, name)
		isCurrency := func(amount data.Column) bool {
			return amount.Currency == data.FieldRef{Table: t.Query.Table.Name, Field: c.Name}
		}
		switch {
		case err != nil && t.Model.Optional:
			b.warn("table %s: a personal field cannot be masked: %v", t.Model.Name, err)
		case err != nil:
			errs = append(errs, fmt.Errorf("personal fields: %w", err))
		case slices.ContainsFunc(t.Query.Table.Columns, isCurrency):
			errs = append(errs, fmt.Errorf("%s cannot be masked, since amounts mean nothing without their currency", c.Name))
		default:
			fields = append(fields, c.Name)
		}
	}
	return fields, errors.Join(errs...)
}

// filtersPersonally reports whether a filter gives a column personal values.
func (b *builder) filtersPersonally(t *Table, c data.Column) bool {
	// A parameter seldom has the name of the column that it selects by.
	like := t.Report != nil && len(t.Model.Personal) > 0 && (c.Privacy == data.Personal ||
		t.Model.IsPersonal(t.Report.Described.Parameters[t.Query.Table.Columns.Index(c.Name)].Field.Field))
	return slices.ContainsFunc(t.Model.Filters, func(r model.FilterRelation) bool {
		return strings.EqualFold(r.Field, c.Name) && (like || b.Package.PersonalFilter(r.Filter))
	})
}

// keepMasks refuses to write a table that was masked otherwise. That holds even
// where it would be overwritten, since the Task's other tables may not be.
func (b *builder) keepMasks(t *Table) error {
	if t.Mode == connect.Layout {
		b.keepLayout(t)
		return nil
	} else if b.Reload {
		return nil
	}
	for _, held := range b.Stored[t.Model.Name].Columns {
		var key string
		if b.Task.Mask && t.Model.IsPersonal(held.Name) {
			key = b.Key.ID()
		}
		switch written := t.Report != nil || t.Result.Index(held.Name) >= 0; {
		case held.MaskKey == key, key == "" && !written:
		case held.MaskKey == "":
			return fmt.Errorf("it holds %s in the clear, which is now to be masked: %s", held.Name, ReloadAdvice)
		case key == "":
			return fmt.Errorf("it holds pseudonyms in %s, which is no longer to be masked: %s", held.Name, ReloadAdvice)
		default:
			return fmt.Errorf("its %s was masked with the key %s, and the Task's key is now %s: go back to that key, or %s",
				held.Name, held.MaskKey, key, ReloadAdvice)
		}
	}
	return nil
}

// CheckMasked refuses rows that an earlier run read, if they hold in the clear
// what the Task now masks.
func CheckMasked(task *model.Task, p *model.Package, writes []connect.Write) error {
	for _, t := range p.Marked() {
		i := slices.IndexFunc(writes, func(w connect.Write) bool { return strings.EqualFold(w.Table, t.Name) })
		if !task.Mask || i < 0 || writes[i].Mode == connect.Layout {
			continue
		}
		if plain := writes[i].Columns.Select(func(c data.Column) bool { return c.MaskKey == "" && t.IsPersonal(c.Name) }); len(plain) > 0 {
			return fmt.Errorf("those of %s hold %s in the clear, which the Task now masks", t.Name, strings.Join(plain.Names(), ", "))
		}
	}
	return nil
}

// keepLayout leaves a Layout table's columns masked as they are: it gets no
// rows, and not even a reload replaces it.
func (b *builder) keepLayout(t *Table) {
	stored := b.Stored[t.Model.Name]
	t.Result = slices.Clone(t.Result)
	for i, c := range t.Result {
		if held, ok := stored.Columns.Find(c.Name); ok && held.MaskKey != c.MaskKey {
			if t.Result[i] = held; stored.Rows > 0 {
				b.warn("table %s keeps its rows under the strategy layout, so %s stays masked or clear as it was", t.Model.Name, c.Name)
			}
		}
	}
}
