package spool

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"spile/core/data"
	"spile/core/duck"
)

// Scratch sorts and compares spooled rows in flat memory. It is safe for
// concurrent use, and holds nothing while a callback runs.
type Scratch struct {
	dir string

	mu     sync.Mutex
	db     *duck.DB
	closed bool
}

// OpenScratch returns a scratch whose temporary files lie below dir. It does
// nothing until it is first needed.
func OpenScratch(dir string) *Scratch { return &Scratch{dir: dir} }

// Close removes the temporary files.
func (s *Scratch) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	db := s.db
	s.db, s.closed = nil, true
	if db == nil {
		return nil
	}
	return db.Close()
}

// open returns the database, once it is sure that the files hold all of rows.
func (s *Scratch) open(rows Rows) (*duck.DB, error) {
	if err := rows.checkCount(); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errors.New("the scratch database is already closed")
	}
	if s.db == nil {
		temp, err := filepath.Abs(filepath.Join(s.dir, "scratch-"+rand.Text()[:8]))
		if err != nil {
			return nil, err
		}
		if s.db, err = duck.Open(temp); err != nil {
			return nil, ExplainFull(err, s.dir)
		}
	}
	return s.db, nil
}

func distinct(rows Rows, columns data.Schema) string {
	return "(SELECT DISTINCT " + duck.Names(columns) + " FROM " + duck.Parquet(rows.Files) + ")"
}

// Distinct passes the distinct rows to each, in batches of size rows of which
// only the last is shorter. They are sorted by all columns in order: Null
// first, numbers by value, and what is stored as text by its bytes.
func (s *Scratch) Distinct(ctx context.Context, rows Rows, size int, each func(data.Batch) error) error {
	if len(rows.Files) == 0 {
		return nil
	}
	return s.stream(ctx, rows, distinct(rows, rows.Schema)+" ORDER BY "+duck.Order(rows.Schema), size, each)
}

func (s *Scratch) stream(ctx context.Context, rows Rows, from string, size int, each func(data.Batch) error) error {
	db, err := s.open(rows)
	if err != nil {
		return err
	}
	result, err := db.Select(ctx, rows.Schema, from)
	if err != nil {
		return ExplainFull(err, s.dir)
	}
	return result.Drain(ctx, size, each)
}

// Matching passes to each the rows that equal a row of wanted in wanted's columns.
func (s *Scratch) Matching(ctx context.Context, rows Rows, wanted data.Batch, each func(data.Batch) error) error {
	if len(rows.Files) == 0 || wanted.Len() == 0 {
		return nil
	}
	writer := NewWriter(s.dir, wanted.Schema)
	err := writer.Write(wanted)
	tuples, closing := writer.Close()
	if err = cmp.Or(err, closing); err != nil {
		return err
	}
	from := fmt.Sprintf("%s AS spooled SEMI JOIN %s AS wanted USING (%s)",
		duck.Parquet(rows.Files), duck.Parquet(tuples.Files), duck.Names(wanted.Schema))
	err = s.stream(ctx, rows, from, duck.BatchSize(rows.Schema), each)
	for _, path := range tuples.Files {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// CountDistinct returns the number of distinct rows.
func (s *Scratch) CountDistinct(ctx context.Context, rows Rows) (int64, error) {
	return s.countDistinct(ctx, rows, rows.Schema)
}

func (s *Scratch) countDistinct(ctx context.Context, rows Rows, columns data.Schema) (int64, error) {
	if len(rows.Files) == 0 || rows.Count == 1 {
		return rows.Count, nil
	}
	db, err := s.open(rows)
	if err != nil {
		return 0, err
	}
	count, err := db.Count(ctx, "SELECT count(*) FROM "+distinct(rows, columns))
	return count, ExplainFull(err, s.dir)
}

// Unique returns the rows with each key once. If rows repeat, the result is in
// new files beside the old ones, which stay. One key with two different rows is
// an error. Rows without a key are returned as they are.
func (s *Scratch) Unique(ctx context.Context, rows Rows) (Rows, error) {
	keys := rows.Schema.Keys()
	if len(keys) == 0 {
		return rows, nil
	} else if rows.KeysDiffer {
		return rows, rows.checkCount()
	}
	count, err := s.countDistinct(ctx, rows, keys)
	if err != nil {
		return Rows{}, err
	}
	if count == rows.Count {
		return rows, nil
	}
	writer, previous := NewWriter(filepath.Dir(rows.Files[0]), rows.Schema), []data.Value(nil)
	from := duck.Parquet(rows.Files) + " ORDER BY " + duck.Order(keys)
	err = s.stream(ctx, rows, from, duck.BatchSize(rows.Schema), func(sorted data.Batch) error {
		fresh, err := dropRepeats(sorted, previous)
		if err != nil {
			return err
		}
		previous = sorted.Row(sorted.Len() - 1)
		return writer.Write(fresh)
	})
	if err != nil {
		writer.err = err // so that Close removes the files
	}
	unique, err := writer.Close()
	if err == nil && unique.Count != count {
		return Rows{}, fmt.Errorf("%d rows are left for %d keys", unique.Count, count)
	}
	return unique, err
}

// dropRepeats removes the rows that equal the one before them, which for the
// first is previous. The batch is sorted by key.
func dropRepeats(sorted data.Batch, previous []data.Value) (data.Batch, error) {
	repeats := make([]bool, sorted.Len())
	for i := range repeats {
		row := sorted.Row(i)
		repeats[i] = slices.Equal(row, previous)
		if previous != nil && !repeats[i] && sameKey(sorted.Schema, row, previous) {
			c := 0
			for row[c] == previous[c] {
				c++
			}
			return sorted, fmt.Errorf("the key %s came with two different rows: field %s is %s in one and %s in the other",
				sorted.KeyOf(i), sorted.Schema[c].Name, show(previous[c]), show(row[c]))
		}
		previous = row
	}
	return sorted.Filter(func(i int) bool { return !repeats[i] }), nil
}

func sameKey(schema data.Schema, a, b []data.Value) bool {
	for c := range schema {
		if schema[c].Key && a[c] != b[c] {
			return false
		}
	}
	return true
}

func show(v data.Value) string {
	if v == data.Null {
		return "NULL"
	}
	return fmt.Sprintf("%.80q", v)
}
