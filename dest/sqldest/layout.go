package sqldest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/rules"
)

// layout is how a table takes a write. A table is altered and never made anew,
// so that its grants and indexes stay.
//
// Until the commit, a table only gains room, and so still agrees with its entry
// if the publish fails. A column that cannot get its new type in place gains a
// shadow of that type, which takes over its name in [session.settle].
type layout struct {
	entry rules.Entry
	notes notes
	// fresh is set if none of the table's rows stay.
	fresh bool
	// columns holds the entry's columns during the transaction.
	columns []Column
	change  Change
	// carry lists the moves whose old values stay.
	carry []move
}

func (l *layout) column(name string) Column { return l.columns[l.entry.Columns.Index(name)] }

// layOut changes nothing.
func (s *session) layOut(ctx context.Context, t *table, w connect.Write, mark connect.Mark) (*layout, error) {
	l := &layout{
		entry: rules.Entry{Name: t.Name, Mark: mark, Source: w.Source, Columns: w.Columns},
		fresh: t.state != published || w.Mode == connect.Replace,
	}
	var old rules.Entry
	if t.state == published {
		old = t.entry
	}
	if !l.fresh {
		if err := s.evolve(t, l); err != nil {
			return nil, err
		}
	}
	l.change.NewKey = !slices.EqualFunc(old.Columns.Keys().Names(), l.entry.Columns.Keys().Names(), strings.EqualFold)
	for _, c := range l.entry.Columns {
		if err := s.place(ctx, t, l, c, old.Columns); err != nil {
			return nil, err
		}
	}
	if description := comment(w.Source.Description); description != comment(old.Source.Description) {
		l.change.Description = &description
	}
	for _, c := range t.columns {
		spiles := t.state == unborn || isReserved(c.Name) || old.Columns.Index(c.Name) >= 0
		used := l.entry.Columns.Index(c.Name) >= 0 || slices.ContainsFunc(l.notes.Moves, func(m move) bool { return m.Shadow == c.Name })
		if spiles && !used {
			l.notes.Obsolete = append(l.notes.Obsolete, c.Name)
		}
	}
	return l, nil
}

// evolve gives the entry room for the old rows too.
func (s *session) evolve(t *table, l *layout) (err error) {
	if l.entry.Columns, err = rules.Evolve(t.entry.Columns, l.entry.Columns); err != nil {
		return err
	}
	if err := s.checkColumns(l.entry.Columns); err != nil {
		return fmt.Errorf("%w: with room for old and new values, %w", connect.ErrIncompatible, err)
	}
	for _, c := range t.entry.Columns {
		if _, err := s.holder(t, c); err != nil {
			return err
		}
	}
	l.notes.Repeats = t.notes.Repeats
	return nil
}

// place finds or plans the column for a field.
func (s *session) place(ctx context.Context, t *table, l *layout, c data.Column, old data.Schema) error {
	want := Column{Name: s.Dialect.Fold(c.Name), Type: s.Dialect.Type(Needed(c)), Description: comment(c.Description)}
	have, exists := t.column(c.Name)
	before, known := old.Find(c.Name)
	if exists && !known && !l.fresh {
		if err := s.checkUnused(ctx, t, have); err != nil {
			return err
		}
	}
	if exists {
		want.Name = have.Name
	}
	kept := exists && have.Type.serves(want.Type) && (!l.fresh || have.Type.Scale == want.Type.Scale)
	switch {
	case kept:
		want.Type = have.Type
	case !exists:
		l.change.Add = append(l.change.Add, want)
	case want.Type.fits(have.Type) && s.Dialect.Widens(have.Type, want.Type):
		l.change.Widen = append(l.change.Widen, want)
	default:
		want.Name, exists = s.shadow(t, l, want), false
	}
	if exists && want.Description != comment(before.Description) {
		l.change.Describe = append(l.change.Describe, want)
	}
	l.change.NewKey = l.change.NewKey || (c.Key && !kept)
	if n := len(l.notes.Moves); known && !l.fresh && n > 0 && l.notes.Moves[n-1].Shadow == want.Name {
		l.carry = append(l.carry, l.notes.Moves[n-1])
	}
	l.columns = append(l.columns, want)
	return nil
}

// shadow plans the column that will take the place of another, and returns its
// name. A repeat of the run finds it again.
func (s *session) shadow(t *table, l *layout, want Column) string {
	sum := sha256.Sum256(fmt.Append(nil, l.entry.Mark.RunID, " ", want.Name, " ", want.Type))
	m := move{Name: want.Name, Shadow: s.Dialect.Fold(fmt.Sprintf("%s_%x", reserved, sum[:8]))}
	l.notes.Moves = append(l.notes.Moves, m)
	if _, exists := t.column(m.Shadow); !exists {
		want.Name = m.Shadow
		l.change.Add = append(l.change.Add, want)
	}
	return m.Shadow
}

// checkUnused tells a column that a failed publish added from one of the user's.
func (s *session) checkUnused(ctx context.Context, t *table, c Column) error {
	values, err := s.link.numbers(ctx, fmt.Sprintf("SELECT %s(%s) FROM %s", s.traits.Count, s.Dialect.Quote(c.Name), s.spell(t.Table)), 1)
	if err == nil && values[0] > 0 {
		return fmt.Errorf("%w: someone else has added the column %s and filled it", connect.ErrIncompatible, c.Name)
	}
	return err
}

// makeRoom creates or alters the table.
func (s *session) makeRoom(ctx context.Context, t *table, l *layout) error {
	if t.state != missing {
		return s.link.Exec(ctx, s.Dialect.Alter(t.Table, l.change)...)
	}
	if t.runID != "" && s.traits.DDLCommits {
		// Without the lock, the booking may be of a table made during the survey.
		now, err := s.survey(ctx, []string{t.Name})
		if err != nil || now[0].state != missing {
			return err
		}
	}
	// The booking of a table that was dropped by hand must never vouch for this one.
	if err := s.forget(ctx, t); err != nil {
		return err
	}
	t.state = unborn
	return s.link.Exec(ctx, s.Dialect.Create(t.Table, comment(l.entry.Source.Description), l.columns)...)
}

// settle gives shadows their names and drops the columns that are no longer
// needed. If it is cut short, the notes tell the next publish what is left.
func (s *session) settle(ctx context.Context, t *table) error {
	if t.state != published || !t.notes.pending() {
		return nil
	}
	if err := s.listColumns(ctx, t); err != nil {
		return err
	}
	var statements []string
	drop := func(name string) {
		if c, exists := t.column(name); exists {
			statements = append(statements, "ALTER TABLE "+s.spell(t.Table)+" DROP COLUMN "+s.Dialect.Quote(c.Name))
		}
	}
	for _, m := range t.notes.Moves {
		if _, exists := t.column(m.Shadow); exists {
			drop(m.Name)
			statements = append(statements, s.Dialect.Rename(t.Table, m.Shadow, m.Name))
		}
	}
	for _, name := range t.notes.Obsolete {
		drop(name)
	}
	if err := s.link.Exec(ctx, statements...); err != nil {
		return err
	}
	return s.record(ctx, t, t.entry, notes{Repeats: t.notes.Repeats})
}
