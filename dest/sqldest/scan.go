package sqldest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
)

// Scan implements [connect.Scanner].
func (d Destination) Scan(ctx context.Context, scan connect.Scan, each func(data.Batch) error) error {
	if len(scan.Columns) == 0 || scan.Offset < 0 || scan.Limit < 0 {
		return errors.New("a scan needs columns, and an offset and a limit that are not negative")
	}
	return d.use(ctx, scan.At, false, func(s *session) error {
		query, err := s.query(ctx, scan)
		if err != nil {
			return inTable(scan.Table, err)
		}
		return s.stream(ctx, query, scan.Columns, each)
	})
}

func (s *session) query(ctx context.Context, scan connect.Scan) (string, error) {
	tables, err := s.survey(ctx, []string{scan.Table})
	if err != nil {
		return "", err
	}
	t := tables[0]
	switch t.state {
	case missing, unborn:
		return "", fmt.Errorf("the schema %s has no such table", s.schema)
	case foreign:
		return "", fmt.Errorf("%w: Spile did not make it", connect.ErrForeign)
	}
	if err := s.listColumns(ctx, t); err != nil {
		return "", err
	}
	sortedBy := t.entry.Columns.Keys()
	if len(sortedBy) == 0 || t.notes.Repeats {
		// Rows with one key must be in the same order on every page.
		sortedBy = slices.Concat(sortedBy, t.entry.Columns.Select(func(c data.Column) bool { return !c.Key }))
	}
	var holders []Column
	for _, c := range slices.Concat(scan.Columns, sortedBy) {
		holder, err := s.holder(t, c)
		if err != nil {
			return "", err
		}
		holders = append(holders, holder)
	}
	return s.Dialect.Select(t.Table, holders[:len(scan.Columns)], holders[len(scan.Columns):], scan.Offset, scan.Limit), nil
}

func (s *session) stream(ctx context.Context, query string, columns data.Schema, each func(data.Batch) error) error {
	batch := data.Batch{Schema: columns, Vectors: make([][]data.Value, len(columns))}
	cells := make([]any, len(columns))
	targets, size := pointers(cells), duck.BatchSize(columns)
	err := s.link.each(ctx, query, func(rows *sql.Rows, _ []string) error {
		if err := rows.Scan(targets...); err != nil {
			return s.link.Failure(ctx, err)
		}
		for c, cell := range cells {
			v, err := value(&columns[c], cell)
			if err != nil {
				return fmt.Errorf("field %s: %w", columns[c].Name, err)
			}
			batch.Vectors[c] = append(batch.Vectors[c], v)
		}
		if batch.Len() < size {
			return nil
		}
		full := batch
		batch.Vectors = make([][]data.Value, len(columns))
		return each(full)
	})
	if err != nil || batch.Len() == 0 {
		return err
	}
	return each(batch)
}
