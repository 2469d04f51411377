package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"spile/core/connect"
	"spile/core/durable"
	"spile/core/journal"
	"spile/core/numbers"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/state"
)

// groupRun reads one group into its spool folder.
type groupRun struct {
	*run
	system *System
	pool   *pool
	plan   *plan.Group
	index  int
	record *record.Group
	dir    string
	// began is the moment of the group's dates and levels, which may be an earlier run's.
	began time.Time
	// journal is nil where pages are not kept.
	journal *journal.Journal

	// mu guards what the group's tables hand to each other.
	mu sync.Mutex
	// fed holds the tuples of tables by repository, and probed those of real-time objects.
	fed, probed map[string][]tuples
	followed    map[*plan.RealTime][]*followed
	// tokens holds each table's next delta token. It changes with the record.
	tokens []string
}

func (g *groupRun) update(change func()) { g.tracker.Update(func(*record.Run) { change() }) }

func (g *groupRun) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	g.update(func() {
		if !slices.Contains(g.record.Warnings, warning) {
			g.record.Warnings = append(g.record.Warnings, warning)
		}
	})
}

// readOrFail returns nil if the group could not be read whole, and records why.
func (g *groupRun) readOrFail(ctx context.Context) *publication {
	var p *publication
	err := g.plan.Err
	if err == nil {
		g.update(func() { g.record.Status = record.Running })
		if err = g.openJournal(); err == nil {
			p, err = g.read(ctx)
		}
		if g.journal != nil {
			err = errors.Join(err, g.journal.Close())
		}
		if err == nil {
			g.update(func() { g.record.Status = record.Read })
			return p
		}
	}
	switch {
	case resumable(ctx, err):
		err = errors.Join(err, shelve(g.dir))
	case g.record.Resumed.Run != "":
		err = errors.Join(err, errStale, durable.RemoveAll(g.dir))
	default:
		err = errors.Join(err, durable.RemoveAll(g.dir))
	}
	if ctx.Err() == nil {
		g.update(func() { fail(g.record, err) })
	}
	return nil
}

// fail ends a group. The tables that err names have failed, or else all.
func fail(group *record.Group, err error) {
	group.Status, group.Error, group.Cause = record.Failed, err.Error(), record.CauseOf(err)
	culprits := plan.TablesIn(err)
	for _, t := range group.Tables {
		if t.Status == record.Skipped || len(culprits) > 0 && !culprits[t.Name] {
			t.Status = record.Skipped
		} else {
			t.Status = record.Failed
		}
	}
}

// read reads each table as soon as those that it waits for are done.
func (g *groupRun) read(ctx context.Context) (*publication, error) {
	g.fed, g.probed = map[string][]tuples{}, map[string][]tuples{}
	g.advanceNumbers()
	tables := g.plan.Tables
	g.tokens = make([]string, len(tables))
	writes, done := make([]connect.Write, len(tables)), make([]chan struct{}, len(tables))
	group, ctx := errgroup.WithContext(ctx)
	for i, t := range tables {
		done[i] = make(chan struct{})
		group.Go(func() (err error) {
			for j, earlier := range tables[:i] {
				if t.Model.WaitsFor(earlier.Model) {
					select {
					case <-done[j]:
					case <-ctx.Done():
						return ctx.Err()
					}
				}
			}
			table := tableRun{groupRun: g, plan: t, index: i, record: g.record.Tables[i]}
			if writes[i], err = table.read(ctx); err != nil {
				return t.Blame(err)
			}
			close(done[i])
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return g.publication(writes, g.settleNumbers()), nil
}

func (g *groupRun) publication(writes []connect.Write, tracks map[string]map[string]numbers.Track) *publication {
	p := &publication{dir: g.dir, manifest: manifest{
		Format: manifestFormat, Destination: g.Task.Destination, State: state.New(), Record: g.record,
		Group: connect.Group{At: g.system.At, CreateDatabase: g.Task.DataStrategy.CreatesDatabase(), Mark: connect.Mark{
			Owner: connect.Owner{Task: g.Task.Name, System: g.system.Name},
			RunID: g.RunID, Source: g.system.Identity, ReadBegan: g.began,
		}},
	}}
	p.State.RealTime = tracks
	for _, r := range g.record.Repositories {
		p.State.Repositories[state.Key(r.Name)] = r.Tuples
	}
	for i, t := range g.plan.Tables {
		if t.Report != nil && len(writes[i].Columns) == 0 {
			p.State.Tables[state.Key(t.Model.Name)] = state.Table{} // so that no earlier table passes for this run's
		} else if t.Published() {
			p.Group.Tables = append(p.Group.Tables, writes[i])
			last := g.plan.TableState(p.Group.Mark, p.Group.At, g.record.Tables[i].Read)
			if writes[i].Mode != connect.Replace && writes[i].Expect != "" {
				last.Repeated = g.system.State.Tables[state.Key(t.Model.Name)].Repeated
			}
			if t.Report != nil {
				last.Columns = t.Report.HeldAfter(writes[i])
			}
			p.State.Tables[state.Key(t.Model.Name)] = last
		}
		if m := t.Model; t.Query.Track {
			p.State.Subscriptions[state.Key(m.Name)] = state.Subscription{
				Table: m.Name, Source: m.Source, Holder: g.system.Identity, Token: g.tokens[i],
			}
			if g.tokens[i] == "" {
				g.warn("table %s: SAP gave no delta token, so the next run reloads it in full", m.Name)
			}
		}
	}
	return p
}
