package duckdb

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"spile/core/duck"
	"spile/dest/rules"
)

// The bookkeeping lies in a schema of its own in each database.
const (
	bookSchema = "_spile"
	bookFormat = 1
)

var (
	formatTable = duck.Name(alias, bookSchema, "format")
	bookTable   = duck.Name(alias, bookSchema, "results")
)

// seal is the text of a constraint that always holds. It tells a table that
// Spile made from one that someone has put in its place under the same name.
const seal = "'made by Spile'"

// session is one schema of an attached database.
type session struct {
	db     *duck.DB
	schema string
	// hasBook is set once the database has the bookkeeping tables.
	hasBook bool
	// isNew is set while Spile makes the file, and spent once it is to be deleted.
	isNew, spent bool
	// relations lists the schema's tables and views as they were at the start.
	relations []relation
}

type relation struct {
	name   string
	sealed bool
}

func openSession(ctx context.Context, db *duck.DB, schema string) (*session, error) {
	rows, err := db.Strings(ctx, fmt.Sprintf(`
		SELECT schema_name, table_name, contains(sql, %[2]s) FROM duckdb_tables() WHERE database_name = %[1]s
		UNION ALL SELECT schema_name, view_name, false FROM duckdb_views() WHERE database_name = %[1]s`,
		duck.Literal(alias), duck.Literal(seal)))
	if err != nil {
		return nil, err
	}
	s := &session{db: db, schema: schema}
	for _, row := range rows {
		s.hasBook = s.hasBook || row[0] == bookSchema
		if strings.EqualFold(row[0], schema) {
			s.schema = row[0] // DuckDB itself ignores the case of ASCII letters only
			s.relations = append(s.relations, relation{name: row[1], sealed: row[2] == "true"})
		}
	}
	if !s.hasBook {
		return s, nil
	}
	format, err := db.Count(ctx, "SELECT max(version) FROM "+formatTable)
	if err == nil && format > bookFormat {
		err = fmt.Errorf("its bookkeeping has format %d and this Spile reads up to %d: upgrade Spile", format, bookFormat)
	}
	return s, err
}

func (s *session) qualified(table string) string { return duck.Name(alias, s.schema, table) }

func (s *session) countRows(ctx context.Context, table string) (int64, error) {
	return s.db.Count(ctx, "SELECT count(*) FROM "+s.qualified(table))
}

// inTransaction does all of work or none. A commit that has begun is not cancelled.
func (s *session) inTransaction(ctx context.Context, work func() error) error {
	if err := s.db.Exec(context.WithoutCancel(ctx), "BEGIN"); err != nil {
		return err
	}
	err := work()
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return errors.Join(err, s.db.Exec(context.WithoutCancel(ctx), "ROLLBACK"))
	}
	return s.db.Exec(context.WithoutCancel(ctx), "COMMIT")
}

const whereTable = " WHERE lower(schema_name) = lower(?) AND lower(table_name) = lower(?)"

// find returns a table's entry, or nil if there is no table or view of that name.
func (s *session) find(ctx context.Context, name string) (*rules.Entry, error) {
	for _, r := range s.relations {
		if !strings.EqualFold(r.name, name) {
			continue
		}
		found := &rules.Entry{Name: r.name}
		if !r.sealed || !s.hasBook {
			return found, nil
		}
		rows, err := s.db.Strings(ctx, "SELECT entry FROM "+bookTable+whereTable, s.schema, r.name)
		if err != nil || len(rows) == 0 {
			return found, err
		}
		*found, err = rules.DecodeEntry(rows[0][0])
		found.Name = r.name
		return found, err
	}
	return nil, nil
}

// prepare makes the schema and the bookkeeping tables where they are missing.
func (s *session) prepare(ctx context.Context) error {
	statements := "CREATE SCHEMA IF NOT EXISTS " + duck.Name(alias, s.schema)
	if !s.hasBook {
		statements += fmt.Sprintf(`; CREATE SCHEMA IF NOT EXISTS %s;
			CREATE TABLE %s AS SELECT %d AS version, %t AS made_by_spile;
			CREATE TABLE %s (schema_name VARCHAR, table_name VARCHAR, entry VARCHAR)`,
			duck.Name(alias, bookSchema), formatTable, bookFormat, s.isNew, bookTable)
	}
	s.hasBook = true
	return s.db.Exec(ctx, statements)
}

func (s *session) record(ctx context.Context, e rules.Entry) error {
	encoded, err := e.Encode()
	if err != nil {
		return err
	}
	if err := s.forget(ctx, e.Name); err != nil {
		return err
	}
	return s.db.Exec(ctx, "INSERT INTO "+bookTable+" VALUES (?, ?, ?)", s.schema, e.Name, encoded)
}

func (s *session) forget(ctx context.Context, table string) error {
	return s.db.Exec(ctx, "DELETE FROM "+bookTable+whereTable, s.schema, table)
}
