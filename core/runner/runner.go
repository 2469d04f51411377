// Package runner starts and stops runs, and tells their progress and history.
// It works from the project's files and its .spile folder alone, so it shows
// the runs of other processes like its own.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/gofrs/flock"

	"spile/core/access"
	"spile/core/durable"
	"spile/core/engine"
	"spile/core/project"
	"spile/core/record"
)

const (
	// tick is how often progress is told, and the stop file looked for.
	tick = 100 * time.Millisecond
	// lockWait outlasts another process's look at whether the Task is running.
	lockWait = 300 * time.Millisecond
)

// ErrRunning means that the Task is already running, in this process or another.
var ErrRunning = errors.New("the Task is already running")

// Runner runs the Tasks of one project. It is safe for concurrent use.
type Runner struct{ access access.Access }

// New returns the runner of a project.
func New(a access.Access) *Runner { return &Runner{access: a} }

// Options changes a run.
type Options struct {
	// Initial runs the Initial Variant and replaces the tables.
	Initial bool
	// OnlyFailed leaves out the groups that were published since the last full
	// run began, and reloads the others if that run was to reload.
	OnlyFailed bool
	// Anew does not go on from a run that was cut short.
	Anew bool
	// Due is when a scheduled run was to start, and Loop marks a round of a loop.
	Due  time.Time
	Loop bool
	// Progress, if set, gets the record about ten times a second, from one goroutine.
	Progress func(record.Run)
}

// job loads a Task as it is saved.
func (r *Runner) job(task string, initial bool) (engine.Job, error) {
	p, err := project.Load(string(r.access.Dir), r.access.Connectors)
	if err != nil {
		return engine.Job{}, err
	}
	job := engine.Job{Access: r.access, Config: p.Config, Reload: initial, Began: r.access.Now()}
	job.RunID = record.NewID(job.Began)
	if job.Task, job.Package, err = p.Job(task); err == nil {
		job.Files = filesOf(p, job)
	}
	return job, err
}

// Run runs a Task to its end and returns its record, whose status says how it
// went. The error says why it could not start, or why its record is not saved.
func (r *Runner) Run(ctx context.Context, task string, options Options) (run record.Run, err error) {
	job, err := r.job(task, options.Initial)
	if err != nil {
		return run, err
	}
	task, job.Anew = job.Task.Name, options.Anew
	lock, err := r.lock(ctx, task)
	if err != nil {
		return run, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if job.RunID, err = r.nextID(task, job.Began); err != nil {
		return run, err
	}
	if options.OnlyFailed {
		if options.OnlyFailed, err = r.narrowToFailed(&job, options); err != nil {
			return run, err
		}
	}
	progress := newRecord(job)
	progress.OnlyFailed, progress.Due, progress.Loop = options.OnlyFailed, options.Due, options.Loop
	tracker := record.Track(progress)
	r.supervise(ctx, tracker, options.Progress, func(ctx context.Context) { engine.Run(ctx, job, tracker) })
	run = tracker.Snapshot()
	run.Ended = r.access.Now()
	if err := run.Save(r.access.Dir); err != nil {
		return run, fmt.Errorf("saving the record of the run: %w", err)
	}
	err = r.tidy(ctx, job, &run)
	return run, errors.Join(err, r.endProgress(task))
}

func newRecord(job engine.Job) *record.Run {
	return &record.Run{
		Format: record.Format, ID: job.RunID, Task: job.Task.Name, Package: job.Package.Name, Destination: job.Task.Destination,
		Version: job.Access.Version, Files: job.Files, Status: record.Running, Started: job.Began, Initial: job.Reload,
	}
}

// RecordNotStarted puts into a Task's history why a due run could not begin.
func (r *Runner) RecordNotStarted(ctx context.Context, task string, due time.Time, cause error) (record.Run, error) {
	now := r.access.Now()
	run := record.Run{
		Format: record.Format, Task: task, Status: record.Failed, Started: now, Ended: now, Due: due,
		Version: r.access.Version, Error: cause.Error(), Cause: record.NotStarted, Systems: []*record.System{},
	}
	lock, err := r.lock(ctx, task)
	if err != nil {
		return run, err
	}
	if run.ID, err = r.nextID(task, now); err == nil {
		err = run.Save(r.access.Dir)
	}
	return run, errors.Join(err, lock.Unlock())
}

func (r *Runner) lock(ctx context.Context, task string) (*flock.Flock, error) {
	path := r.access.Dir.Lock(task)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	waiting, stop := context.WithTimeout(ctx, lockWait)
	defer stop()
	lock := flock.New(path)
	_, err := lock.TryLockContext(waiting, lockWait/10)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: %w", task, ErrRunning)
	}
	return lock, err
}

// supervise does the work, keeps the progress file current, and obeys the stop file.
func (r *Runner) supervise(ctx context.Context, tracker *record.Tracker, progress func(record.Run), work func(context.Context)) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var saved record.Run
	look := func() {
		run := tracker.Snapshot()
		if !reflect.DeepEqual(run, saved) {
			if err := durable.Save(r.access.Dir.Progress(run.Task), run); err != nil {
				cancel(fmt.Errorf("saving the progress of the run: %w", err))
			}
			saved = run
		}
		if request, err := durable.Load[stopRequest](r.access.Dir.Stop(run.Task), stopFormat); err == nil && request.RunID == run.ID {
			cancel(nil)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			cancel(err)
		}
		if progress != nil {
			progress(run)
		}
	}
	look()
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		work(ctx)
	}()
	for ticks := time.Tick(tick); ; {
		select {
		case <-ticks:
			look()
		case <-finished:
			return
		}
	}
}

const stopFormat = 1

// stopRequest names its run, so that it cannot stop a later one.
type stopRequest struct {
	Format int    `json:"format"`
	RunID  string `json:"run_id"`
}

// Stop asks the current run of a Task to stop, in whichever process it runs.
// It does not wait, and does nothing if the Task is not running.
func (r *Runner) Stop(task string) error {
	run, running, err := r.Current(task)
	if err != nil || !running {
		return err
	}
	return durable.Save(r.access.Dir.Stop(task), stopRequest{Format: stopFormat, RunID: run.ID})
}
