package sqldest

import (
	"context"
	"fmt"
	"strings"

	"spile/core/connect"
	"spile/core/data"
)

// stagedAlias is what a statement calls a temporary table.
const stagedAlias = reserved + "_staged"

// write moves what was staged into a table that has room for it.
func (s *session) write(ctx context.Context, j *job) (err error) {
	if err := s.keepOrClear(ctx, j); err != nil {
		return err
	}
	out := &j.layout.entry.Outcome
	if j.cargo.rows != nil {
		if *out, err = s.load(ctx, j); err != nil {
			return err
		}
	}
	if out.Deleted, err = s.delete(ctx, j); err != nil {
		return err
	}
	if out.Rows, err = s.count(ctx, s.spell(j.table.Table)); err != nil {
		return err
	}
	j.layout.notes.Repeats = j.layout.notes.Repeats || out.Repeated > 0
	j.table.state = published
	return s.record(ctx, j.table, j.layout.entry, j.layout.notes)
}

// keepOrClear removes the old rows, or copies their values to the shadows.
func (s *session) keepOrClear(ctx context.Context, j *job) error {
	target := s.spell(j.table.Table)
	switch {
	case j.layout.fresh && j.table.state == published:
		return s.link.Exec(ctx, s.traits.Clear+" "+target)
	case len(j.layout.carry) > 0:
		assign := func(m move) string { return s.Dialect.Quote(m.Shadow) + " = " + s.Dialect.Quote(m.Name) }
		return s.link.Exec(ctx, "UPDATE "+target+" SET "+List(j.layout.carry, assign))
	}
	return nil
}

// load adds the staged rows, and makes sure that none went missing.
func (s *session) load(ctx context.Context, j *job) (out connect.Outcome, err error) {
	rows, keys, target := j.cargo.rows, j.Columns.Keys(), s.spell(j.table.Table)
	from, expected, known := s.aliased(rows), rows.rows, int64(0)
	switch {
	case j.layout.fresh, len(keys) == 0: // no key can be there already
	case j.Mode == connect.Merge:
		err = s.link.Exec(ctx, "DELETE FROM "+target+" WHERE "+s.matches(from, j, rows, keys))
	default:
		known, err = s.count(ctx, from+" WHERE "+s.matches(target, j, rows, keys))
	}
	if err != nil {
		return out, err
	}
	if j.Mode == connect.Append {
		out.Repeated = known
	} else if known > 0 {
		from, expected = from+" WHERE NOT "+s.matches(target, j, rows, keys), expected-known
	}
	into := List(j.Columns, func(c data.Column) string { return s.Dialect.Quote(j.layout.column(c.Name).Name) })
	values := List(j.Columns, func(c data.Column) string { return s.stagedColumn(rows, c) })
	out.Written, err = s.link.affect(ctx, fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM %s", target, into, values, from))
	if err == nil && out.Written != expected {
		err = fmt.Errorf("%d rows were written instead of %d", out.Written, expected)
	}
	return out, err
}

func (s *session) delete(ctx context.Context, j *job) (int64, error) {
	doomed, spare := j.cargo.doomed, j.cargo.spare
	if doomed == nil {
		return 0, nil
	}
	condition := s.matches(s.aliased(doomed), j, doomed, doomed.fields)
	if spare != nil {
		condition += " AND NOT " + s.matches(s.aliased(spare), j, spare, spare.fields)
	}
	return s.link.affect(ctx, "DELETE FROM "+s.spell(j.table.Table)+" WHERE "+condition)
}

func (s *session) aliased(st *staged) string {
	return s.spell(st.Table) + " AS " + s.Dialect.Quote(stagedAlias)
}

func (s *session) stagedColumn(st *staged, c data.Column) string {
	return s.Dialect.Quote(stagedAlias) + "." + s.Dialect.Quote(stagedName(st.fields.Index(c.Name)))
}

// matches returns the condition that inner, which is either the result table or
// the staged one, has a row that equals the other's in the given fields.
func (s *session) matches(inner string, j *job, st *staged, fields data.Schema) string {
	terms := make([]string, len(fields))
	for i, c := range fields {
		format := "%s = %s" // only this form is sure to use an index
		if st.filled[st.fields.Index(c.Name)] < st.rows {
			format = s.traits.SameOrNull
		}
		terms[i] = fmt.Sprintf(format, s.stagedColumn(st, c), s.Dialect.Quote(j.table.Name)+"."+s.Dialect.Quote(j.layout.column(c.Name).Name))
	}
	return "EXISTS (SELECT 1 FROM " + inner + " WHERE " + strings.Join(terms, " AND ") + ")"
}
