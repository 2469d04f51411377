package sqlserver

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"

	"spile/core/data"
	"spile/dest/sqldest"
)

// Stage implements [sqldest.Database] by bulk copy.
func (db *database) Stage(ctx context.Context, load sqldest.Load) (sqldest.Table, error) {
	table := sqldest.Table{Name: "#" + load.Name}
	if err := db.link.Exec(ctx, createTable(table, load.Columns)); err != nil {
		return table, err
	}
	names := make([]string, len(load.Columns))
	for i, c := range load.Columns {
		names[i] = c.Name
	}
	return table, db.link.Conn.Raw(func(conn any) error {
		bulk := conn.(*mssql.Conn).CreateBulkContext(ctx, quote(table.Name), names)
		bulk.Options = mssql.BulkOptions{KeepNulls: true, Tablock: true}
		if err := load.Read(func(batch data.Batch) error { return db.send(ctx, bulk, batch, load.Columns) }); err != nil {
			return err
		}
		_, err := bulk.Done()
		return db.link.Failure(ctx, err)
	})
}

func (db *database) send(ctx context.Context, bulk *mssql.Bulk, batch data.Batch, columns []sqldest.Column) (err error) {
	cells := make([]any, len(columns))
	for row := range batch.Len() {
		for c, vector := range batch.Vectors {
			if row > 0 && vector[row] == vector[row-1] {
				continue
			}
			if cells[c], err = cell(columns[c].Type, vector[row]); err != nil {
				return fmt.Errorf("%s: %.80q %w", batch.Place(c, row), vector[row], err)
			}
		}
		if err := bulk.AddRow(cells); err != nil {
			return db.link.Failure(ctx, err)
		}
	}
	return nil
}

// cell gives a value the one Go type that the driver does not bend: it would
// take the number 5 for a decimal as 0.05. The spool has checked the ranges.
func cell(t sqldest.Type, v data.Value) (any, error) {
	text := string(v)
	switch {
	case v == data.Null:
		return nil, nil
	case t.Exact && strings.HasSuffix(text, " "):
		return nil, errors.New("ends in a blank, which SQL Server ignores when it compares keys")
	}
	switch t.Kind {
	case data.Integer:
		return strconv.ParseInt(text, 10, 64)
	case data.Float:
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return nil, errors.New("is not a number that SQL Server can hold: leave the field or the row out")
		}
		return f, nil
	case data.Boolean:
		return v == data.True, nil
	case data.Binary:
		return hex.AppendDecode([]byte{}, []byte(text)) // nil would be NULL
	case data.Date:
		return data.Column{Kind: data.Date}.Display(v), nil
	case data.Time:
		return sqldest.Clock(v, timeDecimals), nil
	}
	return text, nil
}
