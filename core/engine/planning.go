package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/state"
)

// System is the plan for one system of a Task.
type System struct {
	Name     string
	Identity connect.Identity
	At       connect.Location
	Groups   []Group
	Warnings []string
	State    state.State
	// MaskKey is the id of the key of a Task that masks.
	MaskKey string

	source connect.Source
	input  plan.Input
	// stored is nil if the destination could not be asked, or cannot count.
	stored map[string]connect.Stored
}

// Group is a group's plan with what the source says about each of its tables.
type Group struct {
	*plan.Group
	Explanations []connect.Explanation

	// halfRead is set if the plan is that of an earlier run.
	halfRead halfRead
}

// Plan plans a job on one of its systems. It reads no business data and changes nothing.
func Plan(ctx context.Context, job Job, system string) (*System, error) {
	destination, err := job.destination()
	if err != nil {
		return nil, err
	}
	planned, err := job.planSystem(ctx, destination, system)
	if err != nil {
		return nil, err
	}
	return planned, planned.source.Close()
}

// planSystem leaves the plan's source open.
func (j Job) planSystem(ctx context.Context, destination connect.Destination, name string) (*System, error) {
	s := &System{Name: name, At: plan.Location(j.Task, name, j.RunID)}
	in := plan.Input{Task: j.Task, Package: j.Package, System: name, Now: j.Began, Reload: j.Reload, Verify: j.verifying}
	var err error
	if s.State, err = state.Load(j.Access.Dir.State(j.Task.Name, name)); err != nil {
		return nil, fmt.Errorf("the delta state cannot be used; without the file, the Task starts again from Initial: %w", err)
	}
	if in.Stored, err = j.inspect(ctx, destination, s); err != nil {
		return nil, err
	}
	if in.Key, err = j.Access.MaskKey(j.Task); err != nil {
		return nil, err
	}
	s.MaskKey = in.Key.ID()
	endpoint, _ := j.Config.System(name)
	if s.source, err = j.Access.Source(endpoint, nil); err != nil {
		return nil, err
	}
	in.State, in.Endpoint = s.State, endpoint
	if s.Groups, err = Build(ctx, s.source, &in); err != nil {
		return nil, errors.Join(err, s.source.Close())
	}
	s.Identity, s.input = in.Identity, in
	if reckoner, ok := destination.(connect.Reckoner); !ok || reckoner.InspectCounts() {
		s.stored = in.Stored
	}
	for _, key := range slices.Sorted(maps.Keys(s.State.Subscriptions)) {
		if t, _ := j.Package.Table(key); !j.Task.Tracks(t) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("SAP still keeps changes for %s, which no longer has Delta Load: "+
				"end that with `spile unsubscribe %s %[1]s`", s.State.Subscriptions[key].Table, j.Task.Name))
		}
	}
	for _, g := range s.Groups {
		if g.Err == nil {
			g.Err = g.checkResults(destination, s.At)
		}
		if refusal := g.Refusal(); refusal != nil {
			g.Err = errors.Join(refusal, g.Err)
		}
	}
	return s, nil
}

// checkResults refuses the first table that the destination could not hold.
func (g Group) checkResults(destination connect.Destination, at connect.Location) error {
	for _, t := range g.Tables {
		columns := t.Result
		if t.Report != nil { // whose name, at least, can be refused before it has run
			columns = data.Schema{{Name: "A", Kind: data.Text, Length: 1}}
		}
		if t.Published() {
			if err := destination.Check(at, t.Model.Name, columns); err != nil {
				return t.Blame(err)
			}
		}
	}
	return nil
}

// inspect returns nil if the destination cannot be asked right now.
func (j Job) inspect(ctx context.Context, destination connect.Destination, s *System) (map[string]connect.Stored, error) {
	if j.verifying != nil {
		return j.inspectResults(ctx, destination, s)
	}
	stored, err := destination.Inspect(ctx, s.At, j.Package.ResultTables())
	switch {
	case errors.Is(err, connect.ErrUnavailable):
		s.Warnings = append(s.Warnings, fmt.Sprintf("planned without a look at the destination: %v", err))
		return nil, nil
	case errors.Is(err, connect.ErrNoDatabase) && !j.Task.DataStrategy.CreatesDatabase():
		return nil, fmt.Errorf("%w, and the Data Strategy %s never creates one", err, j.Task.DataStrategy)
	case errors.Is(err, connect.ErrNoDatabase), err == nil && stored == nil:
		return map[string]connect.Stored{}, nil
	}
	return stored, record.AtDestination(err)
}

// Build completes in with what the system knows, and plans its groups. The
// error is one that concerns them all.
func Build(ctx context.Context, source connect.Source, in *plan.Input) ([]Group, error) {
	if err := survey(ctx, source, in); err != nil {
		return nil, err
	}
	var groups []Group
	for _, planned := range plan.Build(*in) {
		g := Group{Group: planned, Explanations: make([]connect.Explanation, len(planned.Tables))}
		if g.Err == nil {
			g.Err = g.explain(ctx, source)
		}
		groups = append(groups, g)
	}
	return groups, ctx.Err()
}

// maxSurveys bounds the goroutines of a survey. The slots bound its calls.
const maxSurveys = 8

func survey(ctx context.Context, source connect.Source, in *plan.Input) (err error) {
	if in.Identity, err = source.Identity(ctx); err != nil {
		return err
	}
	if in.Calendar, err = fiscalCalendar(ctx, source, in); err != nil {
		return err
	}
	in.Tables, in.Objects = map[string]plan.Described{}, map[string]plan.Numbered{}
	var names []string
	for _, t := range in.Package.Tables {
		names = append(names, t.Source)
	}
	slices.Sort(names)
	var mu sync.Mutex
	group, surveying := errgroup.WithContext(ctx)
	group.SetLimit(maxSurveys)
	for _, name := range slices.Compact(names) {
		group.Go(func() error {
			table, err := source.Describe(surveying, name)
			mu.Lock()
			defer mu.Unlock()
			if in.Tables[name] = (plan.Described{Table: table, Err: err}); concernsAll(err) {
				return err
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, r := range in.Package.RealTime {
		numbered := plan.Numbered{Err: errors.New("this kind of system has no number ranges")}
		if ranges, ok := source.(connect.NumberRanges); ok {
			numbered.Object, numbered.Intervals, numbered.Err = ranges.Intervals(ctx, r.Object)
		}
		in.Objects[r.Object] = numbered
	}
	return surveyReports(ctx, source, in)
}

func concernsAll(err error) bool {
	return errors.Is(err, connect.ErrUnreachable) || errors.Is(err, connect.ErrLogonRefused)
}

func fiscalCalendar(ctx context.Context, source connect.Source, in *plan.Input) (connect.FiscalCalendar, error) {
	variant := in.Task.FiscalYearVariantFor(in.System)
	if variant == "" || !slices.ContainsFunc(in.Package.Filters, func(f model.Filter) bool { return f.Type == model.FiscalYear }) {
		return nil, nil
	}
	calendars, ok := source.(connect.FiscalCalendars)
	if !ok {
		return nil, errors.New("this kind of system has no fiscal year variants: remove fiscal_year_variant")
	}
	return calendars.FiscalCalendar(ctx, variant)
}

// explain also brings to light, before any row is read, what the source cannot deliver.
func (g Group) explain(ctx context.Context, source connect.Source) error {
	var errs []error
	for i, t := range g.Tables {
		if !t.Reads() {
			continue
		}
		var err error
		if g.Explanations[i], err = explainTable(ctx, source, t); err != nil {
			errs = append(errs, t.Blame(err))
			continue
		}
		for _, warning := range g.Explanations[i].Warnings {
			if !slices.Contains(g.Warnings, warning) {
				g.Warnings = append(g.Warnings, warning)
			}
		}
	}
	return errors.Join(errs...)
}

func explainTable(ctx context.Context, source connect.Source, t *plan.Table) (connect.Explanation, error) {
	if t.Report != nil {
		return explainReport(ctx, source, t)
	}
	query := t.Query
	for _, d := range t.Dependencies {
		if d.Active {
			query.Dependencies = append(query.Dependencies, data.Dependency{Type: d.Type, Columns: d.Columns})
		}
	}
	reader, err := t.Mask.Prepare(ctx, source, query)
	if err != nil {
		return connect.Explanation{}, err
	}
	return reader.Explain(), nil
}

func (g Group) newRecord(s *System) *record.Group {
	rec := &record.Group{Status: record.Waiting, Variant: g.Variant, Reason: g.Reason, Warnings: slices.Clone(g.Warnings)}
	for _, t := range g.Tables {
		table := &record.Table{Name: t.Model.Name, Source: t.Model.Source, Virtual: t.Model.Virtual, Mode: t.Mode, Status: record.Waiting}
		if last := s.State.Tables[state.Key(t.Model.Name)]; last.Variant == g.Variant || len(t.Filters)+len(t.Dependencies) == 0 {
			table.Expected = last.Read
		}
		table.Filters, table.Relations = t.Resolved, t.Relations()
		if s.stored != nil && t.Published() {
			table.Before = new(s.stored[t.Model.Name].Rows)
		}
		if t.Report != nil {
			table.Program = t.Report.Described.Program
		}
		if t.Missing {
			table.Status = record.Skipped
		}
		rec.Tables = append(rec.Tables, table)
	}
	for _, r := range g.Repositories {
		rec.Repositories = append(rec.Repositories, &record.Repository{Name: r.Name})
	}
	return rec
}
