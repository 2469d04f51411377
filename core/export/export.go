// Package export writes a result table to an Excel, CSV or Parquet file.
package export

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/core/durable"
	"spile/core/spool"
)

// Options is how a table is exported. The zero value is fine.
type Options struct {
	// Separator lies between the fields of a CSV file. 0 means a comma.
	Separator rune
	// Currencies, if set, gives amounts the decimals of their currencies.
	// Otherwise they are written as stored.
	Currencies *Currencies
	// WorkDir is where [tempdir.Use] puts the work files.
	WorkDir string
	// Progress, if set, is told the number of rows written so far.
	Progress func(rows int64)
}

// encoder writes rows in one file format. Close leaves the output open.
type encoder interface {
	Write(data.Batch) error
	Close() error
}

type format func(out io.Writer, table string, columns data.Schema, opts Options) (encoder, error)

var formats = map[string]format{
	".xlsx": func(out io.Writer, table string, columns data.Schema, _ Options) (encoder, error) {
		return newWorkbook(out, table, columns, excelRows)
	},
	".csv": func(out io.Writer, _ string, columns data.Schema, opts Options) (encoder, error) {
		return newCSV(out, columns, opts.Separator)
	},
	".parquet": func(out io.Writer, _ string, columns data.Schema, _ Options) (encoder, error) {
		return spool.NewEncoder(out, columns)
	},
}

func formatOf(path string) (format, error) {
	if f, ok := formats[strings.ToLower(filepath.Ext(path))]; ok {
		return f, nil
	}
	return nil, fmt.Errorf("cannot tell the format of %s: end its name in .xlsx, .csv or .parquet", path)
}

// CheckPath refuses a path whose extension names no format.
func CheckPath(path string) error {
	_, err := formatOf(path)
	return err
}

// Write exports a table, in key order and in the format that path's extension
// names. After an error, a file that was at path is as it was.
func Write(ctx context.Context, path string, from connect.Scanner, at connect.Location, table string,
	stored connect.Stored, opts Options,
) (rows int64, err error) {
	begin, err := formatOf(path)
	if err != nil {
		return 0, err
	}
	if len(stored.Columns) == 0 {
		return 0, fmt.Errorf("table %s is not a result of Spile", table)
	}
	err = durable.Write(path, func(out io.Writer) error {
		return withScaler(from, at, stored, opts, func(amounts *scaler) error {
			file, err := begin(out, table, amounts.columns, opts)
			if err != nil {
				return err
			}
			rows, err = copyRows(ctx, from, connect.Scan{At: at, Table: table, Columns: stored.Columns}, amounts, file, opts.Progress)
			return err
		})
	})
	switch {
	case duck.DiskFull(err):
		return 0, fmt.Errorf("export %s: the disk is full: %w", table, err)
	case err != nil:
		return 0, fmt.Errorf("export %s: %w", table, err)
	}
	return rows, nil
}

// copyRows fills and closes the file.
func copyRows(ctx context.Context, from connect.Scanner, scan connect.Scan, amounts *scaler, file encoder,
	progress func(int64),
) (rows int64, err error) {
	err = from.Scan(ctx, scan, func(batch data.Batch) error {
		scaled, err := amounts.apply(ctx, batch)
		if err != nil {
			return err
		}
		if err := file.Write(scaled); err != nil {
			return err
		}
		if rows += int64(batch.Len()); progress != nil {
			progress(rows)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return rows, file.Close()
}
