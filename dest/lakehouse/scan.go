package lakehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/dest/onelake/staging"
)

// Scan implements [connect.Scanner]. For a page it reads only the files that
// can hold its rows.
func (d *Destination) Scan(ctx context.Context, scan connect.Scan, each func(data.Batch) error) error {
	if len(scan.Columns) == 0 || scan.Offset < 0 || scan.Limit < 0 {
		return errors.New("a scan needs columns, and an offset and a limit that are not negative")
	}
	return d.use(ctx, scan.At, func(s *session) error {
		var result *duck.Result
		t, err := s.open(ctx, scan.Table)
		if err == nil {
			result, err = t.scan(ctx, scan)
		}
		if err != nil || result == nil {
			return inTable(scan.Table, err)
		}
		return result.Drain(ctx, duck.BatchSize(scan.Columns), func(batch data.Batch) error {
			return each(data.Batch{Schema: scan.Columns, Vectors: batch.Vectors})
		})
	})
}

// scan returns nil if there are no rows to read.
func (t *table) scan(ctx context.Context, scan connect.Scan) (*duck.Result, error) {
	wanted, err := t.scanned(scan.Columns)
	if err != nil {
		return nil, err
	}
	files, err := t.files(ctx)
	if err != nil {
		return nil, err
	}
	columns := staging.Columns(t.entry.Columns)
	if files, scan.Offset = page(files, columns.Keys(), scan.Offset, scan.Limit); scan.Limit > 0 {
		if err := t.cache(ctx, files); err != nil {
			return nil, err
		}
	}
	rows, err := t.rowsOf(ctx, files, columns)
	if err != nil || rows == "" {
		return nil, err
	}
	// The place in the files keeps rows with one key in the same order on every page.
	place := data.Schema{{Name: staging.FileIndex}, {Name: staging.RowNumber}}
	order := " ORDER BY " + duck.Order(slices.Concat(columns.Keys(), place))
	if scan.Offset > 0 || scan.Limit > 0 {
		// A page is found by its keys alone.
		found := fmt.Sprintf("SELECT %s FROM %s%s OFFSET %d", duck.Names(place), rows, order, scan.Offset)
		if scan.Limit > 0 {
			found += fmt.Sprintf(" LIMIT %d", scan.Limit)
		}
		rows = rows.In(staging.Rows("("+found+")"), place)
	}
	return t.area.Select(ctx, wanted, string(rows)+order)
}

// scanned returns the fields under the names of their columns.
func (t *table) scanned(fields data.Schema) (data.Schema, error) {
	switch {
	case t.entry == nil:
		return nil, fmt.Errorf("the schema %s has no such table", t.schema)
	case !t.isSpiles():
		return nil, fmt.Errorf("%w: Spile did not make it", connect.ErrForeign)
	}
	if err := t.snapshot.CheckReadable(); err != nil {
		return nil, err
	}
	wanted := slices.Clone(fields)
	for i, c := range fields {
		stored, ok := t.entry.Columns.Find(c.Name)
		if !ok || duck.Type(stored) != duck.Type(c) {
			return nil, fmt.Errorf("%w: it has no column %s of the type %s", connect.ErrIncompatible, c.Name, duck.Type(c))
		}
		wanted[i].Name = staging.Name(stored.Name)
	}
	_, err := t.checkTypes(staging.Columns(wanted))
	return wanted, err
}
