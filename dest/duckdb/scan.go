package duckdb

import (
	"context"
	"errors"
	"fmt"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
)

// Scan implements [connect.Scanner]. The file is free again before each is first
// called, so that a slow reader holds up no run, and each may use the destination.
func (d *destination) Scan(ctx context.Context, scan connect.Scan, each func(data.Batch) error) error {
	if len(scan.Columns) == 0 || scan.Offset < 0 || scan.Limit < 0 {
		return errors.New("a scan needs columns, and an offset and a limit that are not negative")
	}
	return d.withEngine(scan.At, reading, func(db *duck.DB) error {
		var result *duck.Result
		err := d.withFile(ctx, db, scan.At, reading, func(s *session) (err error) {
			result, err = s.scan(ctx, scan)
			return inTable(scan.Table, err)
		})
		if err != nil {
			return explainFull(err)
		}
		return result.Drain(ctx, duck.BatchSize(scan.Columns), each)
	})
}

func (s *session) scan(ctx context.Context, scan connect.Scan) (*duck.Result, error) {
	t, err := s.find(ctx, scan.Table)
	switch {
	case err != nil:
		return nil, err
	case t == nil:
		return nil, fmt.Errorf("the schema %s has no such table", s.schema)
	case t.Mark.RunID == "":
		return nil, fmt.Errorf("%w: Spile did not make it", connect.ErrForeign)
	}
	if err := s.checkTypes(ctx, t.Name, scan.Columns); err != nil {
		return nil, err
	}
	// rowid keeps rows with one key in the same order on every page.
	table, order := s.qualified(t.Name), "rowid"
	if keys := t.Columns.Keys(); len(keys) > 0 {
		order = duck.Order(keys) + ", rowid"
	}
	if scan.Offset == 0 && scan.Limit == 0 {
		return s.db.Select(ctx, scan.Columns, table+" ORDER BY "+order)
	}
	// A page is found by its keys alone, and only its rows are read in full.
	page := fmt.Sprintf("SELECT rowid FROM %s ORDER BY %s OFFSET %d", table, order, scan.Offset)
	if scan.Limit > 0 {
		page += fmt.Sprintf(" LIMIT %d", scan.Limit)
	}
	return s.db.Select(ctx, scan.Columns, fmt.Sprintf("%s WHERE rowid IN (%s) ORDER BY %s", table, page, order))
}
