package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/spool"
)

// tableRun reads one table. A row goes from the source through the filters to
// the repositories, and then to the spool.
type tableRun struct {
	*groupRun
	plan   *plan.Table
	index  int
	record *record.Table
}

func (t tableRun) read(ctx context.Context) (connect.Write, error) {
	source := t.plan.Query.Table
	source.Columns = nil
	write := connect.Write{Table: t.plan.Model.Name, Source: source, Columns: t.plan.Result, Mode: t.plan.Mode, Expect: t.plan.Expect}
	if t.plan.Missing {
		return write, nil
	}
	if err := t.pool.tables.Acquire(ctx, 1); err != nil {
		return write, err
	}
	defer t.pool.tables.Release(1)
	t.update(func() { t.record.Status, t.record.Started = record.Reading, t.Access.Now() })
	if err := t.readInto(ctx, &write); err != nil {
		return write, err
	}
	t.update(func() { t.record.Status, t.record.Ended = record.Read, t.Access.Now() })
	return write, nil
}

func (t tableRun) readInto(ctx context.Context, write *connect.Write) error {
	switch {
	case !t.plan.Reads():
		return nil
	case t.plan.Report != nil:
		return t.readReport(ctx, write)
	case t.plan.Query.Track:
		return t.readTracked(ctx, write)
	}
	rows, err := t.readRows(ctx, t.plan.Query)
	if t.keep(write, rows); err == nil {
		write.Deletion, err = t.readDeletion(ctx)
	}
	return err
}

// readRows returns the table's result, with each key once.
func (t tableRun) readRows(ctx context.Context, query connect.Query) (spool.Rows, error) {
	restrictions, err := t.restrictions(ctx)
	if err != nil {
		return spool.Rows{}, err
	}
	s := t.newSink()
	err = t.eachQuery(ctx, query, restrictions, func(query connect.Query) error { return t.readQuery(ctx, query, s) })
	rows, closeErr := s.close(ctx, err == nil)
	if err != nil { // which a writer repeats when it is closed
		return rows, err
	} else if closeErr != nil {
		return rows, closeErr
	}
	if t.record.Read == t.record.Filtered && t.groupRun.plan.Variant == model.Initial && t.plan.Published() &&
		len(query.Conditions)+len(t.plan.Offline) > 0 && len(restrictions) == 0 {
		t.warn("table %s: no row meets its filters (%s)", t.plan.Model.Name, strings.Join(t.plan.Filters, "; "))
	}
	unique, err := t.scratch.Unique(ctx, rows)
	if repeats := rows.Count - unique.Count; err == nil && repeats > 0 {
		t.update(func() { t.record.Filtered += repeats })
		if len(restrictions) == 0 { // whose calls may well overlap
			t.warn("table %s: %d rows equal another in every field that was read, and are kept once", t.plan.Model.Name, repeats)
		}
	}
	return unique, err
}

func (t tableRun) readQuery(ctx context.Context, query connect.Query, s *sink) error {
	reader, err := t.prepare(ctx, query)
	if err != nil {
		return err
	}
	sieve := data.NewSieve(slices.Concat(query.Conditions, t.plan.Offline), query.Dependencies)
	return t.pool.drain(ctx, reader, func(page connect.Page) error {
		if page.Rows.Len() == 0 {
			t.count(page, 0)
			return nil
		}
		rows := sieve.Apply(page.Rows)
		t.count(page, rows.Len())
		return s.write(rows)
	})
}

// ask passes exactly the rows of a query for keys to each, from several goroutines.
func (t tableRun) ask(ctx context.Context, query connect.Query, each func(data.Batch) error) error {
	reader, err := t.reader(ctx, query)
	if err != nil {
		return err
	}
	sieve := data.NewSieve(query.Conditions, query.Dependencies)
	return t.pool.drain(ctx, reader, func(page connect.Page) error {
		if page.Rows.Len() == 0 {
			return nil
		}
		return each(sieve.Apply(page.Rows))
	})
}

func (t tableRun) prepare(ctx context.Context, query connect.Query) (connect.Reader, error) {
	reader, err := t.reader(ctx, query)
	if err == nil && t.record.Where == "" {
		where := reader.Explain().Where
		t.update(func() { t.record.Where = where })
	}
	return reader, err
}

// count records a page of which some rows were kept.
func (t tableRun) count(page connect.Page, kept int) {
	for _, warning := range page.Warnings {
		t.warn("%s: %s", t.plan.Ref(), warning)
	}
	t.update(func() {
		t.record.Read += int64(page.Rows.Len() + page.Deleted.Len())
		t.record.Filtered += int64(page.Rows.Len() - kept)
		t.tokens[t.index] = cmp.Or(page.Token, t.tokens[t.index])
	})
}

// sink takes a table's rows, from several goroutines.
type sink struct {
	tableRun
	feeds      []tupleWriter
	result     *spool.Writer
	impossible *impossibleLog
}

func (t tableRun) newSink() *sink {
	s := &sink{tableRun: t, impossible: &impossibleLog{
		path: t.Access.Dir.Impossible(t.Task.Name, t.RunID, t.system.Name, t.groupRun.index, t.index),
	}}
	for _, feed := range t.plan.Feeds {
		s.feeds = append(s.feeds, t.newTupleWriter(feed.Repository))
	}
	if t.plan.Published() {
		s.result = spool.NewWriter(t.dir, t.plan.Result)
	}
	return s
}

func (s *sink) write(rows data.Batch) error {
	for i, feed := range s.plan.Feeds {
		if err := s.feeds[i].Write(feed.Tuples(rows)); err != nil {
			return err
		}
	}
	if s.result == nil {
		return nil
	}
	rows, err := s.clean(rows)
	if err != nil {
		return err
	}
	return s.result.Write(rows)
}

// clean returns rows as the result is to hold them.
func (s *sink) clean(rows data.Batch) (data.Batch, error) {
	rows = s.plan.Mask.Apply(rows).Project(s.plan.Result)
	return rows, s.impossible.add(rows.ClearImpossible())
}

// close ends all files. If the table was read whole, its tuples go to their repositories.
func (s *sink) close(ctx context.Context, whole bool) (rows spool.Rows, err error) {
	if s.result != nil {
		rows, err = s.result.Close()
	}
	err = errors.Join(err, s.impossible.close(), s.impossible.report(s.tableRun))
	for i, feed := range s.plan.Feeds {
		tuples, closeErr := s.feeds[i].finish()
		if err = errors.Join(err, closeErr); err == nil && whole {
			err = s.fill(ctx, s.fed, feed.Repository, tuples)
		}
	}
	return rows, err
}
