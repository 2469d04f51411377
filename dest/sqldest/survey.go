package sqldest

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spile/core/connect"
	"spile/core/data"
)

// session is one schema of a database.
type session struct {
	Destination
	db     Database
	link   Link
	traits Traits
	// schema is spelt as on the server, once a survey has found it.
	schema string

	// These are as the last survey found them.
	hasSchema, hasBookSchema, hasBook bool
	relations                         []Relation
}

// state is what stands under a table's name.
type state int

const (
	missing state = iota
	// unborn is an empty table whose first publish has not committed. It counts as missing.
	unborn
	foreign
	published
)

// table is a result table, or the place of one.
type table struct {
	Table
	state state
	// booking is left over from an earlier table unless the state is published.
	booking
	// columns is set by listColumns.
	columns []Column
}

// mark returns nil if the table counts as missing.
func (t *table) mark() *connect.Mark {
	switch t.state {
	case published:
		return &t.entry.Mark
	case foreign:
		return &connect.Mark{}
	}
	return nil
}

func (t *table) column(name string) (Column, bool) {
	i := slices.IndexFunc(t.columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return Column{}, false
	}
	return t.columns[i], true
}

func (s *session) spell(t Table) string { return t.Spell(s.Dialect) }

func (s *session) count(ctx context.Context, from string) (int64, error) {
	n, err := s.link.numbers(ctx, "SELECT "+s.traits.Count+"(*) FROM "+from, 1)
	return n[0], err
}

// survey returns a table for each name.
func (s *session) survey(ctx context.Context, names []string) ([]*table, error) {
	if err := s.listRelations(ctx); err != nil {
		return nil, err
	}
	return s.identify(ctx, names)
}

func (s *session) listRelations(ctx context.Context) error {
	format := BookOf(s.Dialect).Format
	all, err := s.db.Relations(ctx, s.schema, format.Schema)
	if err != nil {
		return err
	}
	has := func(test func(Relation) bool) bool { return slices.ContainsFunc(all, test) }
	inSchema := func(r Relation) bool { return r.Schema == s.schema }
	if i := slices.IndexFunc(all, func(r Relation) bool { return strings.EqualFold(r.Schema, s.schema) }); i >= 0 && !has(inSchema) {
		s.schema = all[i].Schema
	}
	s.hasSchema = has(inSchema)
	s.hasBookSchema = has(func(r Relation) bool { return r.Schema == format.Schema })
	s.hasBook = has(func(r Relation) bool { return r.Table == format })
	s.relations = slices.DeleteFunc(all, func(r Relation) bool { return !inSchema(r) || r.Name == "" })
	if !s.hasBook {
		return nil
	}
	return s.checkFormat(ctx)
}

func (s *session) identify(ctx context.Context, names []string) ([]*table, error) {
	book, err := s.readBook(ctx, names)
	if err != nil {
		return nil, err
	}
	tables := make([]*table, len(names))
	for i, name := range names {
		t := &table{Table: Table{s.schema, s.Dialect.Fold(name)}, booking: book[strings.ToUpper(name)]}
		if tables[i] = t; len(s.relations) > 0 {
			if err := s.classify(ctx, t); err != nil {
				return nil, inTable(name, err)
			}
		}
	}
	return tables, nil
}

func (s *session) classify(ctx context.Context, t *table) error {
	sealed := false
	for _, r := range s.relations {
		if strings.EqualFold(r.Name, t.Name) && !sealed { // letter case may tell several apart
			t.Name, t.state, sealed = r.Name, foreign, r.Sealed
		}
	}
	switch {
	case sealed && t.runID != "":
		t.state = published
	case sealed && s.traits.DDLCommits:
		rows, err := s.count(ctx, s.spell(t.Table))
		if rows == 0 {
			t.state = unborn
		}
		return err
	}
	return nil
}

// listColumns reads the columns of the tables that exist.
func (s *session) listColumns(ctx context.Context, tables ...*table) error {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t *table) bool { return t.state == missing })
	if len(tables) == 0 {
		return nil
	}
	rows, err := s.link.Strings(ctx, fmt.Sprintf("SELECT TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLLATION_NAME, "+
		"CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION, NUMERIC_SCALE, DATETIME_PRECISION "+
		"FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = %s AND TABLE_NAME IN (%s)",
		s.Dialect.Literal(s.schema), List(tables, func(t *table) string { return s.Dialect.Literal(t.Name) })))
	if err != nil {
		return err
	}
	number := func(text string) int {
		n, _ := strconv.Atoi(text) // NULL is 0
		return n
	}
	columns := map[string][]Column{}
	for _, row := range rows {
		listed := Listed{row[2], row[3], number(row[4]), number(row[5]), number(row[6]), number(row[7])}
		columns[row[0]] = append(columns[row[0]], Column{Name: row[1], Type: s.Dialect.ReadType(listed)})
	}
	for _, t := range tables {
		t.columns = columns[t.Name]
	}
	return nil
}

// holder returns the column that holds a field's values. After a change by
// hand, the server would convert them without a word.
func (s *session) holder(t *table, c data.Column) (Column, error) {
	found, ok := t.column(c.Name)
	for _, m := range t.notes.Moves {
		if shadow, there := t.column(m.Shadow); there && strings.EqualFold(m.Name, c.Name) {
			found, ok = shadow, true
		}
	}
	switch {
	case !ok:
		return found, fmt.Errorf("%w: it has no column %s any more", connect.ErrIncompatible, c.Name)
	case !found.Type.serves(s.Dialect.Type(Needed(c))):
		return found, fmt.Errorf("%w: its column %s has been given another type or collation", connect.ErrIncompatible, c.Name)
	}
	return found, nil
}
