package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/durable"
	"spile/core/export"
	"spile/core/model"
	"spile/core/plan"
	"spile/core/state"
)

// Result is a result table of a Task.
type Result struct {
	System string
	Table  string
	At     connect.Location
	connect.Stored

	system, destination model.Endpoint
	// siblings holds the Task's tables at the same location.
	siblings map[string]connect.Stored
}

// Results lists the result tables that a Task has in its destination, by system
// and in the Package's order. Where every run writes new tables, these are the latest.
func (c *Catalog) Results(ctx context.Context, config *model.Config, task *model.Task, pkg *model.Package) ([]Result, error) {
	endpoint, ok := config.Destination(task.Destination)
	if !ok {
		return nil, fmt.Errorf("the Task %s has no destination", task.Name)
	}
	destination, err := c.access.Destination(endpoint, nil)
	if err != nil {
		return nil, err
	}
	var results []Result
	for _, name := range task.Systems {
		found, err := c.resultsOn(ctx, destination, task, pkg, name)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			r.system, _ = config.System(name)
			r.destination = endpoint
			results = append(results, r)
		}
	}
	return results, nil
}

func (c *Catalog) resultsOn(ctx context.Context, destination connect.Destination, task *model.Task, pkg *model.Package, system string) ([]Result, error) {
	last, err := state.Load(c.access.Dir.State(task.Name, system))
	if err != nil {
		return nil, err
	}
	names := pkg.Taken(model.TableKind)
	var results []Result
	inspected := map[connect.Location]map[string]connect.Stored{}
	for _, name := range names {
		at := plan.Location(task, system, "")
		if task.DataStrategy.Fresh() {
			at = last.Tables[state.Key(name)].At
		}
		if _, done := inspected[at]; !done && at != (connect.Location{}) {
			if inspected[at], err = destination.Inspect(ctx, at, names); err != nil && !errors.Is(err, connect.ErrNoDatabase) {
				return nil, err
			}
		}
		if stored := inspected[at][name]; stored.Mark.Owner.Is(task.Name, system) {
			results = append(results, Result{System: system, Table: name, At: at, Stored: stored, siblings: inspected[at]})
		}
	}
	return results, nil
}

func (c *Catalog) scanner(r Result) (connect.Scanner, error) {
	destination, err := c.access.Destination(r.destination, nil)
	scanner, ok := destination.(connect.Scanner)
	if err == nil && !ok {
		err = fmt.Errorf("the destination %s cannot be read back, since it only hands files on: query the table where they are loaded", r.destination.Name)
	}
	return scanner, err
}

// Page returns rows of a result in key order. It holds the destination only
// while it reads them.
func (c *Catalog) Page(ctx context.Context, r Result, offset, limit int64) (data.Batch, error) {
	page := data.NewBatch(r.Columns, 0)
	scanner, err := c.scanner(r)
	if err != nil {
		return page, err
	}
	scan := connect.Scan{At: r.At, Table: r.Table, Columns: r.Columns, Offset: offset, Limit: limit}
	err = scanner.Scan(ctx, scan, func(b data.Batch) error {
		for i, vector := range b.Vectors {
			page.Vectors[i] = slices.Concat(page.Vectors[i], vector)
		}
		return nil
	})
	return page, err
}

// ExportOptions changes an export.
type ExportOptions struct {
	// Separator parts the columns of a CSV file. 0 is a comma.
	Separator rune
	// CurrencyDecimals gives each amount the decimals of its currency, for which SAP is asked.
	CurrencyDecimals bool
	// Progress, if set, gets the number of rows written so far.
	Progress func(rows int64)
}

// Export writes a result as .xlsx, .csv or .parquet, and returns its number of
// rows. If it fails, a file that was at path stays as it was.
func (c *Catalog) Export(ctx context.Context, r Result, path string, options ExportOptions) (int64, error) {
	scanner, err := c.scanner(r)
	if err != nil {
		return 0, err
	}
	how := export.Options{Separator: options.Separator, Progress: options.Progress, WorkDir: c.access.Dir.Work()}
	if options.CurrencyDecimals {
		if how.Currencies, err = c.currencies(ctx, r); err != nil {
			return 0, err
		}
	}
	// The export names the run, whose record must therefore stay.
	if err := durable.WriteFile(c.access.Dir.Cited(r.Mark.Owner.Task, r.Mark.RunID), nil); err != nil {
		return 0, err
	}
	return export.Write(ctx, path, scanner, r.At, r.Table, r.Stored, how)
}

func (c *Catalog) currencies(ctx context.Context, r Result) (*export.Currencies, error) {
	decimals, err := cached(c, r.system, Cached, "currencies", func() (map[string]int, error) {
		currencies, err := feature[connect.Currencies](c, r.system, "table of currencies")
		if err != nil {
			return nil, err
		}
		return currencies.CurrencyDecimals(ctx)
	})
	if err != nil {
		return nil, err
	}
	source, err := c.source(r.system)
	return &export.Currencies{Decimals: decimals, Results: r.siblings, Source: source}, err
}
