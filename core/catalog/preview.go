package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/engine"
	"spile/core/mask"
	"spile/core/model"
	"spile/core/plan"
	"spile/core/state"
)

// Draft is a Package, as it is being edited, on a system.
type Draft struct {
	System  model.Endpoint
	Package *model.Package
	// Task gives the filters their Initial values. Without one they have their defaults.
	Task *model.Task
}

// build takes withoutValues as [plan.Input] does.
func (c *Catalog) build(ctx context.Context, d Draft, pkg *model.Package, withoutValues bool) ([]engine.Group, connect.Source, error) {
	source, err := c.source(d.System)
	if err != nil {
		return nil, nil, err
	}
	task := model.Task{}
	if d.Task != nil {
		task = *d.Task
	}
	task.DataStrategy = model.KeepOverwrite // which asks the least of a table
	task.Mask = task.Mask && pkg == d.Package
	groups, err := engine.Build(ctx, source, &plan.Input{
		Key:  mask.NewKey(), // any will do for a check, and a preview is not masked
		Task: &task, Package: pkg, System: d.System.Name, Endpoint: d.System, Now: c.access.Now(), WithoutValues: withoutValues,
		Stored: map[string]connect.Stored{}, State: state.New(),
	})
	return groups, source, err
}

// complete leaves out the relations that are still being made.
func (d Draft) complete(relations []model.FilterRelation) []model.FilterRelation {
	return slices.DeleteFunc(slices.Clone(relations), func(r model.FilterRelation) bool {
		_, known := d.Package.Filter(r.Filter)
		return !known || r.Field == ""
	})
}

// Findings is what stands in the way of a Package on a system, a line each.
type Findings struct{ Errors, Warnings []string }

// Check tries a Package, which has no errors of its own, against a system's
// dictionary, number ranges and reports. It reads no business data, and runs no report.
func (c *Catalog) Check(ctx context.Context, d Draft) (Findings, error) {
	groups, _, err := c.build(ctx, d, d.Package, d.Task == nil)
	var f Findings
	for _, g := range groups {
		f.Errors, f.Warnings = append(f.Errors, plan.Lines(g.Err)...), slices.Concat(f.Warnings, plan.Lines(g.Refusal()), g.Warnings)
	}
	return f, err
}

// Query is how a table is read, leaving its repositories aside.
type Query struct {
	// Filters says in words what each filter came to.
	Filters []string
	// Fields are the ones that are read.
	Fields []string
	connect.Explanation
}

// draftTable is one table planned on its own.
type draftTable struct {
	*plan.Table
	explanation connect.Explanation
	source      connect.Source
}

// planAlone plans a table without its relations, after change has had its way.
func (c *Catalog) planAlone(ctx context.Context, d Draft, name string, change func(*model.Table)) (draftTable, error) {
	table, ok := d.Package.Table(name)
	if !ok {
		return draftTable{}, fmt.Errorf("the Package has no table %s", name)
	}
	table.DependsOn, table.Deletion, table.Feeds, table.Strategy = nil, nil, nil, model.Overwrite
	table.Filters = d.complete(table.Filters)
	table.DeltaLoad = false // a preview never subscribes
	change(&table)
	alone := &model.Package{Connection: d.Package.Connection, Tables: []model.Table{table}, Filters: d.Package.Filters, Repositories: d.Package.Repositories}
	groups, source, err := c.build(ctx, d, alone, false)
	switch {
	case err != nil:
		return draftTable{}, err
	case groups[0].Tables[0].Missing:
		return draftTable{}, fmt.Errorf("%w: %s has no %s", connect.ErrNoTable, d.System.Name, table.Source)
	}
	return draftTable{groups[0].Tables[0], groups[0].Explanations[0], source}, groups[0].Err
}

// read passes the rows that meet all filters to each, until it returns false.
func (t draftTable) read(ctx context.Context, pageRows int, each func(data.Batch) bool) error {
	query := t.Query
	query.PageRows = pageRows
	reader, err := t.source.Prepare(ctx, query)
	if err != nil {
		return err
	}
	enough, offline := errors.New("enough rows"), data.NewSieve(t.Offline, nil)
	err = connect.ReadAll(ctx, query, reader, func(rows data.Batch) error {
		if !each(offline.Apply(rows)) {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}

// minPreviewPage keeps a selective offline filter from costing a call for every few rows.
const minPreviewPage = 200

func (t draftTable) first(ctx context.Context, limit int) (data.Batch, error) {
	var rows [][]data.Value
	err := t.read(ctx, max(limit, minPreviewPage), func(b data.Batch) bool {
		for i := range min(b.Len(), limit-len(rows)) {
			rows = append(rows, b.Row(i))
		}
		return len(rows) < limit
	})
	return data.BatchOf(t.Query.Columns, rows), err
}

// Query says how a table would be read. It reads no business data.
func (c *Catalog) Query(ctx context.Context, d Draft, table string) (Query, error) {
	t, err := c.planAlone(ctx, d, table, func(*model.Table) {})
	if err != nil {
		return Query{}, err
	}
	return Query{Filters: t.Filters, Fields: t.Query.Columns.Names(), Explanation: t.explanation}, nil
}

// Preview returns the first rows of a table under its filters, leaving its
// repositories aside.
func (c *Catalog) Preview(ctx context.Context, d Draft, table string, limit int) (data.Batch, error) {
	t, err := c.planAlone(ctx, d, table, func(*model.Table) {})
	if err != nil {
		return data.Batch{}, err
	}
	rows, err := t.first(ctx, limit)
	if t.Published() {
		rows = rows.Project(t.Result)
	}
	return rows, err
}

// Count counts a table's rows under its filters, leaving its repositories
// aside. SAP cannot count, so every key is read; progress gets the count so far.
func (c *Catalog) Count(ctx context.Context, d Draft, table string, progress func(int64)) (int64, error) {
	t, err := c.planAlone(ctx, d, table, func(t *model.Table) { t.Virtual, t.Fields, t.Exclude = true, nil, nil })
	if err != nil {
		return 0, err
	}
	var count int64
	err = t.read(ctx, 0, func(b data.Batch) bool {
		count += int64(b.Len())
		progress(count)
		return true
	})
	return count, err
}

// Sample returns the distinct tuples that a feed makes of a table's first rows,
// in columns named as the repository's fields.
func (c *Catalog) Sample(ctx context.Context, d Draft, table string, feed model.Feed, limit int) (data.Batch, error) {
	repository, ok := d.Package.Repository(feed.Repository)
	if !ok || len(repository.Fields) == 0 {
		return data.Batch{}, errors.New("choose a repository that has fields")
	}
	t, err := c.planAlone(ctx, d, table, func(t *model.Table) {
		t.Virtual, t.Fields, t.Exclude, t.Feeds = true, nil, nil, []model.Feed{feed}
	})
	if err != nil {
		return data.Batch{}, err
	}
	rows, err := t.first(ctx, minPreviewPage)
	tuples, seen := t.Feeds[0].Tuples(rows), map[string]bool{}
	for i, field := range repository.Fields {
		tuples.Schema[i].Name = field
	}
	return tuples.Filter(func(row int) bool {
		key := data.Join(tuples.Row(row))
		fresh := !seen[key] && len(seen) < limit
		if fresh {
			seen[key] = true
		}
		return fresh
	}), err
}
