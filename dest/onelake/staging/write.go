package staging

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"spile/core/data"
	"spile/core/duck"
	"spile/core/spool"
)

// Output describes Parquet files to write.
type Output struct {
	Rows Rows
	// Count is how many rows there must be.
	Count   int64
	Columns data.Schema
	// Order, if any, is what the rows are sorted by.
	Order data.Schema
	// A file ends with the row group that reaches one of these sizes.
	FileRows, FileBytes int
}

// A row group is held in memory, and is a multiple of DuckDB's vectors.
const (
	vectorRows = 2048
	groupRows  = 60 * vectorRows
	groupCells = 2 << 20
)

// roomPerColumn is the memory that sorting and writing take for each column.
const roomPerColumn = 2 << 20

// The pages and encodings are those that old readers know, and the version tells
// Spark in which calendar dates before 1582 are: as in package spool.
const format = `FORMAT parquet, PARQUET_VERSION v1, COMPRESSION snappy, WRITE_BLOOM_FILTER false,
	KV_METADATA {'org.apache.spark.version': '3.5.0'}`

// Write returns the files in the order of their rows. No rows make one file
// that has only the columns.
func (a *Area) Write(ctx context.Context, out Output) ([]string, error) {
	if err := a.Allow(ctx, int64(len(out.Columns))*roomPerColumn); err != nil {
		return nil, err
	}
	group := max(min(groupRows, groupCells/len(out.Columns), out.FileRows)/vectorRows, 1) * vectorRows
	dir := a.NewPath()
	_, err := a.Count(ctx, fmt.Sprintf("COPY (%s) TO %s (%s, ROW_GROUP_SIZE %d, ROW_GROUPS_PER_FILE %d, FILE_SIZE_BYTES %d)",
		out.query(), duck.Literal(dir), format, group, max(out.FileRows/group, 1), out.FileBytes))
	if err != nil {
		return nil, err
	}
	return written(dir, out.Count)
}

func (out Output) query() string {
	terms := make([]string, len(out.Columns))
	for i, c := range out.Columns {
		terms[i] = fmt.Sprintf("%s::%s AS %[1]s", duck.Name(c.Name), duck.Type(c))
	}
	query := "SELECT " + strings.Join(terms, ", ") + " FROM " + string(Union(none(out.Columns), out.Rows))
	if len(out.Order) > 0 {
		query += " ORDER BY " + duck.Order(out.Order)
	}
	return query
}

// written lists the files that DuckDB has made, and makes sure that no row went missing.
func written(dir string, expected int64) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var total int64
	for i := range entries {
		file := filepath.Join(dir, fmt.Sprintf("data_%d.parquet", i))
		rows, counting := spool.Count([]string{file}, nil)
		if total, err = total+rows, cmp.Or(err, counting); rows > 0 || i == 0 {
			files = append(files, file)
		}
	}
	if err == nil && total != expected {
		err = fmt.Errorf("%d rows arrived instead of %d", total, expected)
	}
	return files, err
}
