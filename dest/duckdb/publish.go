package duckdb

import (
	"context"
	"fmt"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/core/spool"
	"spile/dest/rules"
)

// Publish implements [connect.Destination], in one transaction.
func (d *destination) Publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	if err := rules.CheckGroup(group); err != nil {
		return nil, err
	}
	for _, w := range group.Tables {
		if err := d.Check(group.At, w.Table, w.Columns); err != nil {
			return nil, err
		}
	}
	mode := writing
	if group.CreateDatabase {
		mode = creating
	}
	outcomes := make([]connect.Outcome, len(group.Tables))
	err := d.use(ctx, group.At, mode, func(s *session) error {
		return s.inTransaction(ctx, func() error { return s.publish(ctx, group, outcomes) })
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

func (s *session) publish(ctx context.Context, group connect.Group, outcomes []connect.Outcome) error {
	// Every table is admitted before the first is loaded, which may take long.
	found, done := make([]*rules.Entry, len(group.Tables)), make([]bool, len(group.Tables))
	for i, w := range group.Tables {
		var err error
		if found[i], done[i], err = s.admit(ctx, w, group.Mark); err != nil {
			return inTable(w.Table, err)
		}
	}
	err := s.prepare(ctx)
	if err == nil {
		err = s.makeRoom(ctx, group, found)
	}
	if err != nil {
		return err
	}
	for i, w := range group.Tables {
		if done[i] {
			outcomes[i] = found[i].Outcome
		} else if outcomes[i], err = s.write(ctx, w, found[i], group.Mark); err != nil {
			return inTable(w.Table, err)
		}
	}
	return nil
}

// makeRoom raises the memory limit where the group's columns need it.
func (s *session) makeRoom(ctx context.Context, group connect.Group, found []*rules.Entry) error {
	const blocksPerColumn = 8
	widest := 0
	for i, w := range group.Tables {
		if widest = max(widest, len(w.Columns)); found[i] != nil {
			widest = max(widest, len(found[i].Columns))
		}
	}
	block, err := blockSizeOf(ctx, s.db)
	if err != nil {
		return err
	}
	return s.db.Allow(ctx, int64(widest)*blocksPerColumn*block)
}

func (s *session) admit(ctx context.Context, w connect.Write, run connect.Mark) (found *rules.Entry, done bool, err error) {
	if found, err = s.find(ctx, w.Table); err != nil {
		return nil, false, err
	}
	var mark *connect.Mark
	if found != nil {
		mark = &found.Mark
	}
	done, err = rules.Admit(mark, run, w.Expect)
	return found, done, err
}

// write carries out w on a table whose entry is old, or nil if it is missing.
func (s *session) write(ctx context.Context, w connect.Write, old *rules.Entry, mark connect.Mark) (out connect.Outcome, err error) {
	next := rules.Entry{Name: w.Table, Mark: mark, Source: w.Source, Columns: w.Columns}
	if old != nil {
		next.Name = old.Name
	}
	if old == nil || w.Mode == connect.Replace {
		err = s.createTable(ctx, next)
	} else {
		next.Columns, err = s.alterTable(ctx, *old, next)
	}
	if err != nil {
		return out, err
	}
	if w.Mode != connect.Layout {
		if out, err = s.load(ctx, s.qualified(next.Name), w); err != nil {
			return out, err
		}
		if out.Deleted, err = s.delete(ctx, s.qualified(next.Name), w); err != nil {
			return out, err
		}
	}
	if out.Rows, err = s.countRows(ctx, next.Name); err != nil {
		return out, err
	}
	next.Outcome = out
	return out, s.record(ctx, next)
}

// narrowColumns is the width up to which the spool has whole row groups, and two of them fit in memory.
const narrowColumns = 32

// load adds the rows of w, and makes sure that none went missing.
func (s *session) load(ctx context.Context, table string, w connect.Write) (out connect.Outcome, err error) {
	expected, err := spool.Count(w.Files, w.Columns)
	if err != nil || expected == 0 {
		return out, err
	}
	files, keys := duck.Parquet(w.Files), w.Columns.Keys()
	from, known := files+" AS this", int64(0)
	switch {
	case w.Expect == "", w.Mode == connect.Replace, len(keys) == 0: // no key can be there already
	case w.Mode == connect.Merge:
		err = s.db.Exec(ctx, "DELETE FROM "+table+" AS this WHERE "+isIn(files, keys))
	default:
		known, err = s.db.Count(ctx, "SELECT count(*) FROM "+from+" WHERE "+isIn(table, keys))
	}
	if err != nil {
		return out, err
	}
	if w.Mode == connect.Append {
		out.Repeated = known
	} else if known > 0 {
		from, expected = from+" WHERE NOT "+isIn(table, keys), expected-known
	}
	insert := s.db.Count
	// Rows without a key, such as a report's, keep their order.
	if expected >= 2*duck.GroupRows && known == 0 && len(keys) > 0 && len(w.Columns) <= narrowColumns {
		insert = s.db.CountOnTwoThreads
	}
	out.Written, err = insert(ctx, fmt.Sprintf("INSERT INTO %s (%s) SELECT %[2]s FROM %s", table, duck.Names(w.Columns), from))
	if err == nil && out.Written != expected {
		err = fmt.Errorf("%d rows arrived instead of %d", out.Written, expected)
	}
	return out, err
}

func (s *session) delete(ctx context.Context, table string, w connect.Write) (int64, error) {
	if w.Deletion == nil || len(w.Deletion.Files) == 0 {
		return 0, nil
	}
	if err := s.checkReadable(ctx, w.Deletion.Files, w.Deletion.Columns); err != nil {
		return 0, err
	}
	condition := isIn(duck.Parquet(w.Deletion.Files), w.Deletion.Columns)
	if spare := w.Deletion.Spare; len(spare) > 0 {
		if err := s.checkReadable(ctx, spare, w.Columns.Keys()); err != nil {
			return 0, err
		}
		condition += " AND NOT " + isIn(duck.Parquet(spare), w.Columns.Keys())
	}
	return s.db.Count(ctx, "DELETE FROM "+table+" AS this WHERE "+condition)
}

// checkReadable makes sure that DuckDB sees every row of the files.
func (s *session) checkReadable(ctx context.Context, files []string, columns data.Schema) error {
	expected, err := spool.Count(files, columns)
	if err != nil {
		return err
	}
	seen, err := s.db.Count(ctx, "SELECT count(*) FROM "+duck.Parquet(files))
	if err == nil && seen != expected {
		err = fmt.Errorf("%d keys of a deletion arrived instead of %d", seen, expected)
	}
	return err
}

// isIn returns the condition that other has a row that equals the row "this"
// in the given columns.
func isIn(other string, columns data.Schema) string {
	equal := make([]string, len(columns))
	for i, c := range columns {
		equal[i] = duck.Name("other", c.Name) + " IS NOT DISTINCT FROM " + duck.Name("this", c.Name)
	}
	return "EXISTS (SELECT 1 FROM " + other + " AS other WHERE " + strings.Join(equal, " AND ") + ")"
}
