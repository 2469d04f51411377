package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/duck"
	"spile/core/durable"
	"spile/core/journal"
	"spile/core/plan"
	"spile/core/record"
)

const (
	journalName = "pages.journal"
	// maxPause outlasts a night, and is less than the pause of a daily Task whose runs take under four hours.
	maxPause = 20 * time.Hour
)

// errStale is passing, since the pause may be all that was wrong.
var errStale = fmt.Errorf("this may be a %w, since the run went on from an earlier one's pages; the next run reads anew", connect.ErrPassing)

// halfRead is the spool folder of a group that an earlier run did not get to publish.
type halfRead struct {
	*journal.Journal
	dir string
}

// resumable reports whether what was read before a failure is worth going on from.
// Any other failure would come again from the same pages.
func resumable(ctx context.Context, err error) bool {
	cause := record.CauseOf(err)
	return ctx.Err() != nil || cause == record.Passing || cause == record.SystemRefused || duck.DiskFull(err)
}

// shelve removes from a spool folder all that can be made again from its journal.
func shelve(dir string) error {
	names, err := durable.List(dir)
	if err != nil || !slices.Contains(names, journalName) {
		return errors.Join(err, durable.RemoveAll(dir))
	}
	for _, name := range names {
		if name != journalName {
			err = errors.Join(err, durable.RemoveAll(filepath.Join(dir, name)))
		}
	}
	return err
}

// findHalfRead keeps a spool folder without a manifest if this run may go on from it.
func (r *run) findHalfRead(dir string, systems []*record.System) error {
	j, err := journal.Open(filepath.Join(dir, journalName))
	switch {
	case errors.Is(err, journal.ErrUnusable):
		r.warnOn(systems[0], "what an earlier run had read is not used: %v", err)
		return durable.RemoveAll(dir)
	case errors.Is(err, fs.ErrNotExist), err == nil && (r.Anew || j.Pages() == 0):
		return durable.RemoveAll(dir)
	case err != nil:
		return err
	}
	h := halfRead{j, dir}
	i := slices.IndexFunc(systems, func(s *record.System) bool { return s.Name == j.Basis.System })
	switch {
	case i < 0:
		return r.drop(h, systems[0], "the Task no longer has the system "+j.Basis.System)
	case r.Began.Sub(j.Last).Abs() > maxPause:
		return r.drop(h, systems[i], fmt.Sprintf("its last page is more than %.0f hours old", maxPause.Hours()))
	}
	r.halfRead = append(r.halfRead, h)
	return shelve(dir)
}

func (r *run) drop(h halfRead, system *record.System, reason string) error {
	r.warnOn(system, "what run %s had read of %s is not used: %s", h.Basis.RunID, strings.Join(h.Basis.Tables, ", "), reason)
	return durable.RemoveAll(h.dir)
}

func (r *run) warnOn(system *record.System, format string, args ...any) {
	r.tracker.Update(func(*record.Run) { system.Warnings = append(system.Warnings, fmt.Sprintf(format, args...)) })
}

// resume gives each group that was half read its plan of that time, and its journal.
func (r *run) resume(ctx context.Context, s *System, rec *record.System) error {
	for _, h := range r.halfRead {
		if h.Basis.System != s.Name {
			continue
		}
		i := slices.IndexFunc(s.Groups, func(g Group) bool { return slices.Equal(tableNames(g.Group), h.Basis.Tables) })
		if i >= 0 && (s.Groups[i].Err != nil || r.skips(s, s.Groups[i])) {
			continue // and leave it to a later run
		}
		var g Group
		if i >= 0 {
			g.Group = plan.Build(s.inputAt(h.Basis))[i]
		}
		if i < 0 || g.Err != nil || r.settings(s, g.Group) != h.Basis.Settings {
			if err := r.drop(h, rec, "it was read with other settings, or the tables have been written since"); err != nil {
				return err
			}
			continue
		}
		g.Explanations, g.halfRead = make([]connect.Explanation, len(g.Tables)), h
		g.Err = g.explain(ctx, s.source)
		s.Groups[i] = g
	}
	return nil
}

// inputAt returns what the system was planned on, with the time and the levels of a basis.
func (s *System) inputAt(basis journal.Basis) plan.Input {
	in := s.input
	in.Now, in.Objects = basis.Began.In(in.Now.Location()), maps.Clone(in.Objects)
	for name, intervals := range basis.Intervals {
		numbered := in.Objects[name]
		numbered.Intervals = nil
		for _, interval := range intervals {
			interval.Interval.Undrawn = interval.Undrawn
			numbered.Intervals = append(numbered.Intervals, interval.Interval)
		}
		in.Objects[name] = numbered
	}
	return in
}

func tableNames(g *plan.Group) []string {
	var names []string
	for _, t := range g.Tables {
		names = append(names, t.Model.Name)
	}
	return names
}

// settings stands for all that must be as it was for a group's pages to be of use.
func (r *run) settings(s *System, g *plan.Group) string {
	endpoint := s.input.Endpoint
	values := maps.Clone(endpoint.Values)
	connector, _ := connect.Find(r.Access.Connectors.Sources, endpoint.Type)
	for _, setting := range connector.Settings {
		if setting.Pacing {
			delete(values, setting.Key)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %#v %q %t %s",
		r.Access.Version, endpoint.Type, values, s.Identity, r.Task.Destination, r.Reload, g.Steps())))
}

// openJournal goes on with the journal of an earlier run, or starts one where
// the pages may be kept.
func (g *groupRun) openJournal() error {
	path := filepath.Join(g.dir, journalName)
	if h := g.system.Groups[g.index].halfRead; h.Journal != nil {
		g.journal, g.began = h.Journal, h.Basis.Began.In(g.Began.Location())
		g.update(func() { g.record.Resumed = record.Resumed{Run: h.Basis.RunID, Began: g.began, Pages: h.Pages()} })
		if err := h.MoveTo(path); err != nil {
			return err
		}
		return durable.RemoveAll(h.dir)
	}
	if g.began = g.Began; g.verifying != nil || !g.plan.Resumable() {
		return nil
	}
	basis := journal.Basis{
		System: g.system.Name, Tables: tableNames(g.plan), Settings: g.settings(g.system, g.plan),
		RunID: g.RunID, Began: g.Began, Intervals: map[string][]journal.Interval{},
	}
	for _, r := range g.plan.RealTime {
		var intervals []journal.Interval
		for _, interval := range g.system.input.Objects[r.Model.Object].Intervals {
			intervals = append(intervals, journal.Interval{Interval: interval, Undrawn: interval.Undrawn})
		}
		basis.Intervals[r.Model.Object] = intervals
	}
	g.journal = journal.New(path, basis)
	return nil
}
