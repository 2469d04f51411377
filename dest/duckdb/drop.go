package duckdb

import (
	"context"
	"errors"
	"fmt"
	"os"

	"spile/core/connect"
	"spile/core/duck"
	"spile/dest/rules"
)

// Drop implements [connect.Destination].
func (d *destination) Drop(ctx context.Context, at connect.Location, owner connect.Owner, tables []string) error {
	err := d.use(ctx, at, writing, func(s *session) error {
		return s.inTransaction(ctx, func() error {
			for _, name := range tables {
				if err := s.drop(ctx, name, owner); err != nil {
					return inTable(name, err)
				}
			}
			return nil
		})
	})
	if errors.Is(err, connect.ErrNoDatabase) {
		return nil
	}
	return err
}

func (s *session) drop(ctx context.Context, name string, owner connect.Owner) error {
	t, err := s.find(ctx, name)
	if err != nil || t == nil {
		return err
	}
	if err := rules.Owned(t.Mark, owner); err != nil {
		return err
	}
	if err := s.db.Exec(ctx, "DROP TABLE IF EXISTS "+s.qualified(t.Name)); err != nil {
		return err
	}
	return s.forget(ctx, t.Name)
}

// Retire implements [connect.Destination].
func (d *destination) Retire(ctx context.Context, at connect.Location, owner connect.Owner, database bool) error {
	err := d.use(ctx, at, writing, func(s *session) error {
		err := s.inTransaction(ctx, func() error { return s.retire(ctx, owner) })
		if err == nil && database {
			s.spent, err = s.isSpent(ctx)
		}
		return err
	})
	if errors.Is(err, connect.ErrNoDatabase) {
		return nil
	}
	return err
}

// contents lists by schema all that users can put into a database.
var contents = fmt.Sprintf(`(SELECT database_name, schema_name FROM duckdb_tables()
	UNION ALL SELECT database_name, schema_name FROM duckdb_views() WHERE NOT internal
	UNION ALL SELECT database_name, schema_name FROM duckdb_sequences()
	UNION ALL SELECT database_name, schema_name FROM duckdb_types() WHERE NOT internal
	UNION ALL SELECT database_name, schema_name FROM duckdb_functions() WHERE NOT internal
	) WHERE database_name = %s`, duck.Literal(alias))

func (s *session) retire(ctx context.Context, owner connect.Owner) error {
	dropped := false
	for _, r := range s.relations {
		err := s.drop(ctx, r.name, owner)
		if err != nil && !errors.Is(err, connect.ErrForeign) {
			return inTable(r.name, err)
		}
		dropped = dropped || err == nil
	}
	left, err := s.db.Count(ctx, "SELECT count(*) FROM "+contents+" AND schema_name = "+duck.Literal(s.schema))
	if err != nil || !dropped || left > 0 || s.schema == "main" {
		return err
	}
	return s.db.Exec(ctx, "DROP SCHEMA "+duck.Name(alias, s.schema))
}

// isSpent reports whether Spile made the database and only its bookkeeping is left.
func (s *session) isSpent(ctx context.Context) (bool, error) {
	if !s.hasBook {
		return false, nil
	}
	reasons, err := s.db.Count(ctx, fmt.Sprintf("SELECT (SELECT count(*) FROM %s WHERE NOT made_by_spile) + (SELECT count(*) FROM %s AND schema_name <> %s)",
		formatTable, contents, duck.Literal(bookSchema)))
	return reasons == 0, err
}

// remove deletes a database that is no longer attached.
func remove(path string) error {
	if err := os.Remove(path); err != nil {
		return fmt.Errorf("%w: %w", connect.ErrUnavailable, err)
	}
	return nil
}
