//go:build linux

package bench

import (
	"context"
	"errors"
	"fmt"
	"os"

	"spile/core/data"
	"spile/core/digest"
	"spile/core/duck"
	"spile/sap/demo/world"
)

// Table is a result table, and the table of the demo system that it must equal.
type Table struct {
	Name, Source string
	Columns      []Column
	// Set is the path of the entity set, if it is read through OData.
	Set string
}

// Column is a result column, and the field at a position of the source.
type Column struct {
	Name     string
	Position int
	Field    world.Field
}

var kinds = map[world.Kind]data.Kind{
	world.Text: data.Text, world.Digits: data.Digits, world.Date: data.Date, world.Time: data.Time, world.Packed: data.Decimal,
}

func (t Table) schema() data.Schema {
	schema := make(data.Schema, len(t.Columns))
	for i, c := range t.Columns {
		schema[i] = data.Column{Name: c.Name, Kind: kinds[c.Field.Kind()], Length: c.Field.Length, Scale: c.Field.Decimals, Key: c.Field.Key}
	}
	return schema
}

// Stored is a table in a DuckDB file.
type Stored struct {
	Path  string
	Table Table
}

// content is rows in any order.
type content struct {
	rows int
	sum  digest.Sum
}

func (c *content) add(batch data.Batch) error {
	c.rows, c.sum = c.rows+batch.Len(), c.sum.Plus(digest.Of(batch))
	return nil
}

// Check fails unless a stored table has exactly the system's rows, in every value, and gives their number.
func (c *Control) Check(stored Stored, rows *int) error {
	var got, want content
	read := make(chan error)
	go func() { read <- stored.read(&got) }()
	if err := errors.Join(c.expect(stored.Table, &want), <-read); err != nil {
		return err
	}
	if *rows = got.rows; got != want {
		return fmt.Errorf("%s holds %d rows with the hash %s instead of %d with %s", stored.Table.Name, got.rows, got.sum, want.rows, want.sum)
	}
	return nil
}

func (c *Control) expect(t Table, want *content) error {
	batch, filled := data.NewBatch(t.schema(), 64), 0
	initial := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		initial[i] = column.Field.Initial()
	}
	err := c.server.World().Scan(world.Query{Table: t.Source}, func(r world.Record) bool {
		for i := range t.Columns {
			value := r.Value(t.Columns[i].Position)
			if value == world.Null {
				value = initial[i]
			}
			if value == "00000000" && batch.Schema[i].Kind == data.Date {
				value = string(data.Null)
			}
			batch.Vectors[i][filled] = data.Value(value)
		}
		filled = (filled + 1) % batch.Len()
		return filled > 0 || want.add(batch) == nil
	})
	return errors.Join(err, want.add(batch.Head(filled)))
}

func (s Stored) read(got *content) (err error) {
	temp, err := os.MkdirTemp("", "spile-bench-")
	if err != nil {
		return err
	}
	db, err := duck.Open(temp)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	ctx := context.Background()
	if err := errors.Join(db.Allow(ctx, 2<<30), db.Exec(ctx, "ATTACH "+duck.Literal(s.Path)+" AS result (READ_ONLY)")); err != nil {
		return err
	}
	rows, err := db.Select(ctx, s.Table.schema(), duck.Name("result", systemName, s.Table.Name))
	if err != nil {
		return err
	}
	return rows.Drain(ctx, 64, got.add)
}

func (s *system) check(path string, t Table) int {
	s.b.Helper()
	return ask[int](s, "Check", Stored{path, t})
}
