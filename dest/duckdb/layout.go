package duckdb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/dest/rules"
)

// createTable makes an empty table, in place of any of that name.
func (s *session) createTable(ctx context.Context, next rules.Entry) error {
	table := s.qualified(next.Name)
	definitions := make([]string, len(next.Columns))
	for i, c := range next.Columns {
		definitions[i] = duck.Name(c.Name) + " " + duck.Type(c)
	}
	create := fmt.Sprintf("CREATE OR REPLACE TABLE %s (%s, CHECK (%s IS NOT NULL))", table, strings.Join(definitions, ", "), seal)
	return s.db.Exec(ctx, strings.Join(append([]string{create}, comments(table, rules.Entry{}, next)...), ";"))
}

// alterTable makes room in a table for the columns of next, and returns all
// the columns that it then has.
func (s *session) alterTable(ctx context.Context, old, next rules.Entry) (data.Schema, error) {
	var err error
	if next.Columns, err = rules.Evolve(old.Columns, next.Columns); err != nil {
		return nil, err
	}
	if err := duck.CheckColumns(next.Columns); err != nil {
		return nil, fmt.Errorf("%w: with room for old and new values, %w", connect.ErrIncompatible, err)
	}
	if err := s.checkTypes(ctx, old.Name, old.Columns); err != nil {
		return nil, err
	}
	table := s.qualified(old.Name)
	var statements []string
	for i, c := range next.Columns {
		switch {
		case i >= len(old.Columns):
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s", table, duck.Name(c.Name), duck.Type(c)))
		case duck.Type(c) != duck.Type(old.Columns[i]):
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s ALTER %s TYPE %s", table, duck.Name(c.Name), duck.Type(c)))
		}
	}
	if statements = append(statements, comments(table, old, next)...); len(statements) == 0 {
		return next.Columns, nil
	}
	return next.Columns, s.db.Exec(ctx, strings.Join(statements, ";"))
}

// checkTypes makes sure that the table has the columns in exactly their types.
// After a change by hand, DuckDB would convert values without a word.
func (s *session) checkTypes(ctx context.Context, table string, columns data.Schema) error {
	actual, err := s.db.Strings(ctx, "SELECT column_name, column_type FROM (DESCRIBE "+s.qualified(table)+")")
	if err != nil {
		return err
	}
	for _, c := range columns {
		i := slices.IndexFunc(actual, func(row []string) bool { return strings.EqualFold(row[0], c.Name) })
		if i < 0 {
			return fmt.Errorf("%w: it has no column %s any more", connect.ErrIncompatible, c.Name)
		}
		if actual[i][1] != duck.Type(c) {
			return fmt.Errorf("%w: its column %s has become %s instead of %s",
				connect.ErrIncompatible, c.Name, actual[i][1], duck.Type(c))
		}
	}
	return nil
}

// comments returns the statements that set the descriptions that have changed.
func comments(table string, old, next rules.Entry) []string {
	var statements []string
	set := func(target, before, after string) {
		if before != after {
			text := strings.ToValidUTF8(strings.ReplaceAll(after, "\x00", " "), "\uFFFD")
			statements = append(statements, "COMMENT ON "+target+" IS "+duck.Literal(text))
		}
	}
	set("TABLE "+table, old.Source.Description, next.Source.Description)
	for _, c := range next.Columns {
		before, _ := old.Columns.Find(c.Name)
		set("COLUMN "+table+"."+duck.Name(c.Name), before.Description, c.Description)
	}
	return statements
}
