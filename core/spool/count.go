package spool

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"spile/core/data"
)

// Count returns the number of rows that spool files hold by their footers. It
// refuses a file that is missing or cut short, or lacks one of the columns in
// exactly its type, since a database would convert the values without a word.
func Count(files []string, columns data.Schema) (int64, error) {
	var total int64
	for _, path := range files {
		f, err := os.Open(path)
		if err != nil {
			return 0, fmt.Errorf("read the spool: %w", err)
		}
		rows, err := countFile(f, columns)
		if err = errors.Join(err, f.Close()); err != nil {
			return 0, fmt.Errorf("read the spool file %s: %w", path, err)
		}
		total += rows
	}
	return total, nil
}

// checkCount makes sure that the files hold all of the rows.
func (r Rows) checkCount() error {
	count, err := Count(r.Files, r.Schema)
	if err == nil && count != r.Count {
		return fmt.Errorf("the spool holds %d rows instead of %d", count, r.Count)
	}
	return err
}

func countFile(f *os.File, columns data.Schema) (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	file, err := parquet.OpenFile(f, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return 0, err
	}
	fields := file.Schema().Fields()
	for _, c := range columns {
		i := slices.IndexFunc(fields, func(f parquet.Field) bool { return strings.EqualFold(f.Name(), c.Name) })
		if i < 0 {
			return 0, fmt.Errorf("it lacks the field %s", c.Name)
		}
		if got, want := fields[i].Type().String(), leaf(c).Type().String(); got != want {
			return 0, fmt.Errorf("it has the field %s as %s instead of %s", c.Name, got, want)
		}
	}
	return file.NumRows(), nil
}
