// Package engine carries out plans: it reads every group into the spool, and
// only then publishes them, so that a run that is stopped while it reads
// changes nothing.
package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"spile/core/access"
	"spile/core/connect"
	"spile/core/durable"
	"spile/core/model"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/spool"
	"spile/core/state"
)

// Job is one run of a Task, whose files have passed their checks.
type Job struct {
	Access  access.Access
	Config  *model.Config
	Task    *model.Task
	Package *model.Package
	// Files are those that Package and Task were read from.
	Files []record.File
	RunID string
	// Began is the moment from which the run's dates count.
	Began time.Time
	// Reload runs the Initial Variant and replaces the tables.
	Reload bool
	// Anew drops what earlier runs read of the groups that they did not publish.
	Anew bool
	// Skip, if set, says which groups are left out.
	Skip func(system string, group *plan.Group) bool

	// verifying is nil unless the job is a verification.
	verifying *plan.Verification
}

func (j Job) destination() (connect.Destination, error) {
	endpoint, _ := j.Config.Destination(j.Task.Destination)
	return j.Access.Destination(endpoint, nil)
}

func (j Job) skips(s *System, g Group) bool { return j.Skip != nil && j.Skip(s.Name, g.Group) }

// run is a Job under way.
type run struct {
	Job
	tracker     *record.Tracker
	destination connect.Destination
	scratch     *spool.Scratch
	halfRead    []halfRead
	// unavailable is why the destination took nothing, once that has happened.
	unavailable error
	savingState sync.Mutex
}

func (r *run) saveState(system string, update state.State) error {
	r.savingState.Lock()
	defer r.savingState.Unlock()
	return state.Update(r.Access.Dir.State(r.Task.Name, system), update)
}

// Run carries out a job and keeps its record in tracker, to the final status.
// The caller holds the Task's lock.
func Run(ctx context.Context, job Job, tracker *record.Tracker) {
	r := &run{Job: job, tracker: tracker}
	systems := make([]*record.System, len(job.Task.Systems))
	for i, name := range job.Task.Systems {
		systems[i] = &record.System{Name: name, At: plan.Location(job.Task, name, job.RunID), Groups: []*record.Group{}}
	}
	tracker.Update(func(rec *record.Run) { rec.Systems = systems })
	err := r.carryOut(ctx, systems)
	tracker.Update(func(rec *record.Run) { conclude(ctx, rec, err) })
}

func (r *run) carryOut(ctx context.Context, systems []*record.System) (err error) {
	if r.destination, err = r.Job.destination(); err != nil {
		return err
	}
	if err := r.finishEarlier(ctx, systems); err != nil {
		return err
	}
	scratchDir := r.spoolDir("scratch")
	r.scratch = spool.OpenScratch(scratchDir)
	read := make([][]*publication, len(systems))
	var wg sync.WaitGroup
	for i, system := range systems {
		wg.Go(func() { read[i] = r.readSystem(ctx, system) })
	}
	wg.Wait()
	err = errors.Join(r.scratch.Close(), durable.RemoveAll(scratchDir))
	publications := slices.Concat(read...)
	if ctx.Err() != nil {
		for _, p := range publications {
			err = errors.Join(err, shelve(p.dir))
		}
		return err
	}
	r.publishAll(ctx, publications)
	return err
}

func (r *run) spoolDir(name string) string {
	return filepath.Join(r.Access.Dir.Spools(r.Task.Name), r.RunID+"-"+name)
}

// readSystem returns the groups that were read whole.
func (r *run) readSystem(ctx context.Context, rec *record.System) []*publication {
	ctx = connect.WithOutageWatcher(ctx, func(cause error) {
		var outage record.Outage
		if cause != nil {
			outage = record.Outage{Since: r.Access.Now(), Error: cause.Error()}
		}
		r.tracker.Update(func(*record.Run) { rec.Outage = outage })
	})
	planned, err := r.planSystem(ctx, r.destination, rec.Name)
	var publications []*publication
	if err == nil {
		if err = r.resume(ctx, planned, rec); err == nil {
			publications = r.readGroups(ctx, planned, rec)
			debug.FreeOSMemory() // so that DuckDB's memory does not come on top of that of the pages
		}
		err = errors.Join(err, r.addUp(ctx, planned, publications), planned.source.Close())
	}
	if err != nil && ctx.Err() == nil {
		r.tracker.Update(func(*record.Run) { rec.Error, rec.Cause = err.Error(), record.CauseOf(err) })
	}
	return publications
}

func (r *run) readGroups(ctx context.Context, planned *System, rec *record.System) []*publication {
	endpoint, _ := r.Config.System(planned.Name)
	pool := newPool(planned.source, r.Access.Slots(endpoint))
	var groups []*groupRun
	for i, g := range planned.Groups {
		if !r.skips(planned, g) {
			groups = append(groups, &groupRun{
				run: r, system: planned, pool: pool, plan: g.Group, index: i, record: g.newRecord(planned),
				dir: r.spoolDir(fmt.Sprintf("%d-%d", slices.Index(r.Task.Systems, planned.Name), i)),
			})
		}
	}
	r.tracker.Update(func(*record.Run) {
		rec.Identity, rec.Warnings = planned.Identity, append(rec.Warnings, planned.Warnings...)
		for _, g := range groups {
			rec.Groups = append(rec.Groups, g.record)
		}
	})
	publications := make([]*publication, len(groups))
	var wg sync.WaitGroup
	for i, g := range groups {
		wg.Go(func() { publications[i] = g.readOrFail(ctx) })
	}
	wg.Wait()
	return slices.DeleteFunc(publications, func(p *publication) bool { return p == nil })
}

// conclude gives the record its final status.
func conclude(ctx context.Context, rec *record.Run, err error) {
	cause := context.Cause(ctx)
	cancelled := errors.Is(cause, context.Canceled)
	if !cancelled {
		err = errors.Join(err, cause)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		rec.Error = err.Error()
	}
	done, undone := false, len(rec.Errors()) > 0
	for _, g := range rec.Groups() {
		done, undone = done || g.Status == record.Done, undone || g.Status != record.Done
	}
	switch {
	case cancelled && (undone || !done):
		rec.Close(record.Cancelled)
	case !undone:
		rec.Status = record.Done
	default:
		rec.Close(record.Failed)
		if done {
			rec.Status = record.Partial
		}
	}
}
