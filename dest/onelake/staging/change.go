package staging

import (
	"context"
	"fmt"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/core/spool"
)

// Change is a write in the terms of its table's [Columns].
type Change struct {
	Mode          connect.Mode
	Columns, Keys data.Schema
	// Incoming is the write's rows.
	Incoming Rows
	// Deletion holds the tuples to delete, in the columns DeleteBy.
	Deletion Rows
	DeleteBy data.Schema

	count int64
	spare Rows
}

// NewChange checks the spool files of a write to a table that has, or is about
// to have, the given fields.
func NewChange(w connect.Write, fields data.Schema) (c Change, err error) {
	c = Change{Mode: w.Mode, Columns: Columns(fields), Keys: Columns(fields.Keys())}
	if w.Mode == connect.Layout {
		return c, nil
	}
	if c.Incoming, c.count, err = spooled(w.Files, w.Columns, fields); err != nil || w.Deletion == nil {
		return c, err
	}
	c.DeleteBy = Columns(fields.Select(func(f data.Column) bool { return w.Deletion.Columns.Index(f.Name) >= 0 }))
	if c.Deletion, _, err = spooled(w.Deletion.Files, w.Deletion.Columns, fields); err != nil {
		return c, err
	}
	c.spare, _, err = spooled(w.Deletion.Spare, w.Columns.Keys(), fields)
	return c, err
}

// spooled reads spool files that have some of a table's fields.
func spooled(files []string, have, fields data.Schema) (Rows, int64, error) {
	count, err := spool.Count(files, have)
	if err != nil || count == 0 {
		return "", 0, err
	}
	var terms []string
	for i, column := range Columns(fields) {
		if c, ok := have.Find(fields[i].Name); ok {
			value := duck.Name(c.Name)
			// Numbers stay as they are: a deletion may name one that the key cannot hold.
			if c.Stored() == data.Time {
				value += "::VARCHAR"
			}
			terms = append(terms, value+" AS "+duck.Name(column.Name))
		}
	}
	return Rows(fmt.Sprintf("(SELECT %s FROM %s)", strings.Join(terms, ", "), duck.Parquet(files))), count, nil
}

// Matches reports whether old rows with the incoming keys matter.
func (c Change) Matches() bool { return c.Incoming != "" && len(c.Keys) > 0 }

// Doomed returns the rows that the deletion removes.
func (c Change) Doomed(rows Rows) Rows { return rows.In(c.Deletion, c.DeleteBy).NotIn(c.spare, c.Keys) }

// Survivors returns the rows that the deletion leaves.
func (c Change) Survivors(rows Rows) Rows {
	if c.spare == "" {
		return rows.NotIn(c.Deletion, c.DeleteBy)
	}
	return rows.NotIn(c.Doomed(rows), c.Keys)
}

// Replaced returns the old rows in whose place a merge puts others.
func (c Change) Replaced(old Rows) Rows {
	if c.Mode != connect.Merge {
		return ""
	}
	return old.In(c.Incoming, c.Keys)
}

func (c Change) unreplaced(old Rows) Rows {
	if c.Mode != connect.Merge {
		return old
	}
	return old.NotIn(c.Incoming, c.Keys)
}

// Kept returns the old rows that are neither replaced nor deleted.
func (c Change) Kept(old Rows) Rows { return c.Survivors(c.unreplaced(old)) }

// Effect is what a change does to a table.
type Effect struct {
	connect.Outcome
	// Added is the incoming rows that end up in the table.
	Added Rows
	// Gained counts Added, and Lost the old rows that are not kept.
	Gained, Lost int64
}

// Weigh works out a change to a table of so many rows. old must hold the keys
// of all rows that the change could match.
func (a *Area) Weigh(ctx context.Context, c Change, old Rows, rows int64) (Effect, error) {
	fresh, known := c.Incoming, Rows("")
	if c.Matches() && c.Mode != connect.Merge {
		known = fresh.In(old, c.Keys)
	}
	if c.Mode == connect.AppendNew {
		fresh = fresh.NotIn(old, c.Keys)
	}
	counts, err := a.CountEach(ctx, known, c.Replaced(old), c.Doomed(c.unreplaced(old)), c.Doomed(fresh))
	if err != nil {
		return Effect{}, err
	}
	repeated, replaced, deletedOld, deletedNew := counts[0], counts[1], counts[2], counts[3]
	e := Effect{Outcome: connect.Outcome{Written: c.count, Repeated: repeated, Deleted: deletedOld + deletedNew}}
	if c.Mode == connect.AppendNew {
		e.Written, e.Repeated = c.count-repeated, 0
	}
	if e.Gained, e.Lost = e.Written-deletedNew, replaced+deletedOld; e.Gained > 0 {
		e.Added = c.Survivors(fresh)
	}
	e.Rows = rows + e.Gained - e.Lost
	return e, nil
}
