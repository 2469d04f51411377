package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"time"

	"golang.org/x/sync/errgroup"

	"spile/core/data"
	"spile/core/model"
	"spile/core/numbers"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/state"
)

// followed is one interval during a run.
type followed struct {
	numbers.Step
	// found holds by asker the numbers whose documents exist.
	found map[string][]numbers.Span
	// tables holds the name of each asker's table.
	tables map[string]string
}

func (f *followed) gaps(table string, set numbers.Set) []record.Gap {
	var gaps []record.Gap
	name, width := numbers.Name(f.Track.Interval), len(f.Track.Interval.From)
	for _, span := range set {
		gaps = append(gaps, record.Gap{Table: table, Interval: name, From: span.From.Text(width), To: span.To.Text(width)})
	}
	return gaps
}

// advanceNumbers takes in the levels that were read for the plan, which is
// before any table is read.
func (g *groupRun) advanceNumbers() {
	g.followed = map[*plan.RealTime][]*followed{}
	for _, r := range g.plan.RealTime {
		fresh, pending := new(big.Int), new(big.Int)
		for _, step := range r.Steps(g.began) {
			g.followed[r] = append(g.followed[r], &followed{Step: step, found: map[string][]numbers.Span{}, tables: map[string]string{}})
			fresh.Add(fresh, step.New.Count())
			pending.Add(pending, step.Track.Waiting().Count())
		}
		g.update(func() {
			g.record.RealTime = append(g.record.RealTime, &record.RealTime{
				Name: r.Model.Name, Object: r.Model.Object, Filters: r.Filters, External: r.External, New: fresh.String(), Pending: pending.String(),
			})
		})
	}
}

// probe asks the table which of the pending numbers it has, and returns their tuples.
func (t tableRun) probe(ctx context.Context, p plan.Probe, repository model.Repository) (tuples, error) {
	writer := t.newTupleWriter(repository)
	group, probing := errgroup.WithContext(ctx)
	group.SetLimit(t.pool.slots)
	for _, f := range t.followed[p.RealTime] {
		interval, candidates := f.Track.Interval, f.Track.Pending[p.Asker]
		if len(candidates) == 0 {
			continue
		}
		t.mu.Lock()
		f.tables[p.Asker] = t.plan.Model.Name
		t.mu.Unlock()
		group.Go(func() error {
			return t.ask(probing, p.Query(interval, candidates), func(rows data.Batch) error {
				found, tuples := p.Found(interval, rows)
				t.mu.Lock()
				f.found[p.Asker] = append(f.found[p.Asker], found...)
				t.mu.Unlock()
				return writer.Write(tuples)
			})
		})
	}
	err := group.Wait()
	tuples, closeErr := writer.finish()
	if err = cmp.Or(err, closeErr); err != nil {
		return tuples, err
	}
	return tuples, t.fill(ctx, t.probed, repository, tuples)
}

// settleNumbers returns the tracks for the next run, and records what is
// pending and what was given up.
func (g *groupRun) settleNumbers() map[string]map[string]numbers.Track {
	all := map[string]map[string]numbers.Track{}
	for i, r := range g.plan.RealTime {
		tracks, pending := map[string]numbers.Track{}, new(big.Int)
		maps.Copy(tracks, r.Before) // those that the filters leave out this time
		var gaps, lacking []record.Gap
		for _, f := range g.followed[r] {
			found := map[string]numbers.Set{}
			for asker, spans := range f.found {
				found[asker] = numbers.Join(spans)
			}
			settled := f.Track.Settle(found, r.WaitsFor, g.began, time.Duration(r.Model.RetryDays)*24*time.Hour)
			tracks[numbers.Name(f.Track.Interval)] = settled.Track
			pending.Add(pending, settled.Track.Waiting().Count())
			gaps = append(gaps, f.gaps("", settled.Gaps)...)
			for _, asker := range r.Askers {
				lacking = append(lacking, f.gaps(f.tables[asker], settled.Lacking[asker])...)
			}
		}
		all[state.Key(r.Model.Name)] = tracks
		g.update(func() {
			rec := g.record.RealTime[i]
			rec.Pending, rec.Gaps, rec.Lacking = pending.String(), gaps, lacking
		})
		if len(gaps) > 0 {
			g.warn("real-time object %s: after %d days there is still no document for %s; the run's record lists every gap",
				r.Model.Name, r.Model.RetryDays, describeGaps(gaps))
		}
	}
	return all
}

func describeGaps(gaps []record.Gap) string {
	first := gaps[0].From
	if gaps[0].To != first {
		first += " to " + gaps[0].To
	}
	if first += " of interval " + gaps[0].Interval; len(gaps) > 1 {
		return fmt.Sprintf("%s, nor in %d more gaps", first, len(gaps)-1)
	}
	return first
}
