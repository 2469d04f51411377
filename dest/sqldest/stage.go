package sqldest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/core/spool"
)

// Load is rows on their way into a temporary table.
type Load struct {
	// Name is new in the database. It and the columns' names are plain words.
	Name    string
	Columns []Column
	// Dir is a folder for temporary files, which is removed afterwards.
	Dir string
	// Read passes on all rows, of which there is at least one. A batch has the
	// source's names for the columns.
	Read func(each func(data.Batch) error) error
}

// staged is rows in a temporary table.
type staged struct {
	Table
	fields data.Schema
	rows   int64
	// filled counts for each field the values that are not NULL.
	filled []int64
}

func stagedName(i int) string { return fmt.Sprint("C", i+1) }

// cargo is all that was staged for a write. What has no rows is nil.
type cargo struct{ rows, doomed, spare *staged }

func (s *session) stageWrite(ctx context.Context, w connect.Write) (c cargo, err error) {
	defer func() {
		if duck.DiskFull(err) {
			err = fmt.Errorf("%w: a disk is full: free some space and try again: %w", connect.ErrUnavailable, err)
		}
	}()
	if w.Mode == connect.Layout {
		return c, nil
	}
	if c.rows, err = s.stage(ctx, w.Files, w.Columns, false); err != nil || w.Deletion == nil {
		return c, err
	}
	if c.doomed, err = s.stage(ctx, w.Deletion.Files, w.Deletion.Columns, true); err != nil || c.doomed == nil {
		return c, err
	}
	c.spare, err = s.stage(ctx, w.Deletion.Spare, w.Columns.Keys(), true)
	return c, err
}

// stage loads spool files, and makes sure that no row or value went missing.
func (s *session) stage(ctx context.Context, files []string, fields data.Schema, allKeys bool) (_ *staged, err error) {
	expected, err := spool.Count(files, fields)
	if err != nil || expected == 0 {
		return nil, err
	}
	// Beside the spool, what a killed process leaves goes when the spool does.
	reader, err := duck.Open(filepath.Join(filepath.Dir(files[0]), "stage-"+rand.Text()[:8]))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()

	st := &staged{fields: fields, rows: expected, filled: make([]int64, len(fields))}
	load := Load{Name: "SPILE_" + rand.Text(), Dir: reader.Temp()}
	for i, c := range fields {
		needed := Needed(c)
		needed.Exact = needed.Exact || (allKeys && needed.Kind == data.Text)
		load.Columns = append(load.Columns, Column{Name: stagedName(i), Type: s.Dialect.Type(needed)})
	}
	load.Read = func(each func(data.Batch) error) error {
		return readFiles(ctx, reader, files, fields, func(batch data.Batch) error {
			if err := st.tally(batch, load.Columns); err != nil {
				return err
			}
			return each(batch)
		})
	}
	if st.Table, err = s.db.Stage(ctx, load); err != nil {
		return nil, err
	}
	return st, s.verify(ctx, st)
}

// readFiles takes one file at a time, which bounds the room needed on disk.
func readFiles(ctx context.Context, reader *duck.DB, files []string, fields data.Schema, each func(data.Batch) error) error {
	for _, file := range files {
		result, err := reader.Select(ctx, fields, duck.Parquet([]string{file}))
		if err != nil {
			return err
		}
		if err := result.Drain(ctx, duck.BatchSize(fields), each); err != nil {
			return err
		}
	}
	return nil
}

// tally counts a batch's values, and refuses text that its column would cut off.
func (st *staged) tally(batch data.Batch, columns []Column) error {
	for c, vector := range batch.Vectors {
		t := columns[c].Type
		limited := t.Kind == data.Text && t.Length > 0
		for row, v := range vector {
			if v == data.Null {
				continue
			}
			st.filled[c]++
			if limited && len(v) > t.Length && data.Width(string(v)) > t.Length {
				return fmt.Errorf("%s: %.80q is longer than %d characters", batch.Place(c, row), v, t.Length)
			}
		}
	}
	return nil
}

func (s *session) verify(ctx context.Context, st *staged) error {
	counted := []string{"*"}
	for i := range st.fields {
		counted = append(counted, s.Dialect.Quote(stagedName(i)))
	}
	count := func(what string) string { return s.traits.Count + "(" + what + ")" }
	arrived, err := s.link.numbers(ctx, "SELECT "+List(counted, count)+" FROM "+s.spell(st.Table), len(counted))
	if err != nil {
		return err
	}
	if arrived[0] != st.rows {
		return fmt.Errorf("%d rows arrived instead of %d", arrived[0], st.rows)
	}
	for i, sent := range st.filled {
		if arrived[i+1] != sent {
			return fmt.Errorf("field %s: %d values other than NULL arrived instead of %d", st.fields[i].Name, arrived[i+1], sent)
		}
	}
	return nil
}
