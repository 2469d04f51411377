package plan

import (
	"slices"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/state"
)

// lastRead returns when the rows in the group's merged tables began to be read,
// so that reading from then on leaves no hole. That holds too for a group that
// went back to Initial, whose deletions since then would otherwise be missed.
// A group that appends would double rows that way, and counts from now.
func (b *builder) lastRead() time.Time {
	earliest := b.Now
	for _, t := range b.published() {
		began := b.Stored[t.Model.Name].Mark.ReadBegan
		if b.Stored == nil {
			began = b.State.Tables[state.Key(t.Model.Name)].ReadBegan
		}
		switch {
		case t.Mode == connect.Append, t.Mode == connect.AppendNew:
			return b.Now
		case t.Mode == connect.Merge && !began.IsZero() && began.Before(earliest):
			earliest = began
		}
	}
	return earliest
}

// clock returns what a table's relative values count from.
func (b *builder) clock(t *Table) Clock {
	switch {
	case t.Query.Track:
		return Clock{Now: b.group.initialBegan.In(b.Now.Location()), Calendar: b.Calendar}
	case t.Mode == connect.Replace: // which keeps no history to have holes in
		return Clock{Now: b.Now, Calendar: b.Calendar}
	}
	return Clock{Anchor: b.anchor, Now: b.Now, Calendar: b.Calendar}
}

// keepsHistory reports whether the table, or one that it feeds, adds to earlier rows.
func (b *builder) keepsHistory(t *Table) bool {
	return t.Mode == connect.Merge || t.Mode == connect.Append || t.Mode == connect.AppendNew ||
		slices.ContainsFunc(b.group.Tables, func(other *Table) bool { return other.Model.WaitsFor(t.Model) && b.keepsHistory(other) })
}

// warnOfUncoveredDays names the days between the end of what the last run
// read and the start of what this one reads.
func (b *builder) warnOfUncoveredDays(t *Table, filter model.Filter, now data.Condition) error {
	if b.group.Variant != model.Delta || t.Query.Track || now.Negated || !b.keepsHistory(t) ||
		!(valueReader{filter: filter, column: now.Column}).takesDays() {
		return nil
	}
	last := b.State.Tables[state.Key(b.published()[0].Model.Name)]
	values, began := b.Task.ValuesFor(filter, b.System, last.Variant), last.ReadBegan.In(b.Now.Location())
	if len(values) == 0 {
		return nil
	}
	before, err := Resolve(filter, values, now.Column, Clock{Now: began, Calendar: b.Calendar})
	fresh := slices.DeleteFunc(slices.Clone(now.Ranges), func(r data.Range) bool { return slices.Contains(before.Ranges, r) })
	if err != nil || len(before.Ranges) == 0 || len(fresh) == 0 {
		return err
	}
	// The day on which the last run read was not over yet.
	from, to := "", "9999-12-31"
	for _, r := range before.Ranges {
		from = max(from, min(dayBeside(r.High, +1, "9999-12-31"), began.Format(time.DateOnly)))
	}
	for _, r := range fresh {
		to = min(to, dayBeside(r.Low, -1, ""))
	}
	if from <= to {
		b.warn("%s: no run has covered the days %s to %s of %s in full", t.Ref(), now.Column.Cite(from), now.Column.Cite(to), now.Column.Name)
	}
	return nil
}

// dayBeside returns the nearest day outside a bound, or none if it has no day.
func dayBeside(bound data.Bound, step int, none string) string {
	digits := strings.ReplaceAll(string(bound.Value), "-", "")
	day, err := time.Parse(data.DateLayout, digits[:min(len(digits), len(data.DateLayout))])
	if bound.Limit == data.Inclusive {
		day = day.AddDate(0, 0, step)
	}
	if bound.Limit == data.Unlimited || err != nil || day.Year() > 9999 {
		return none
	}
	return day.Format(time.DateOnly)
}
