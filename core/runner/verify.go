package runner

import (
	"context"
	"errors"
	"fmt"

	"spile/core/durable"
	"spile/core/engine"
	"spile/core/plan"
	"spile/core/record"
)

// VerifyOptions changes a verification.
type VerifyOptions struct {
	// KeysOnly reads and compares no other fields. Such a verification cannot be repaired.
	KeysOnly bool
	// Limit is how many differences of each kind the report lists for a table.
	Limit int
	// Progress is as in [Options].
	Progress func(record.Run)
}

// Verification is the report on a Task, with what [Runner.Repair] needs of it.
type Verification = engine.Verification

// Verify reads SAP again and compares it with a Task's result tables. Meanwhile
// the Task counts as running and can be stopped, but its history gets no entry.
func (r *Runner) Verify(ctx context.Context, task string, options VerifyOptions) (found *Verification, err error) {
	err = r.holding(ctx, task, func(job engine.Job) (err error) {
		progress := newRecord(job)
		progress.Verifying = true
		tracker := record.Track(progress)
		r.supervise(ctx, tracker, options.Progress, func(ctx context.Context) {
			found, err = engine.Verify(ctx, job, plan.Verification{KeysOnly: options.KeysOnly}, options.Limit, tracker)
		})
		return errors.Join(err, r.endProgress(job.Task.Name))
	})
	return found, err
}

// RepairOptions changes a repair.
type RepairOptions struct {
	// Remove is 0, or confirms the number of repairable surplus rows, which then go.
	Remove int64
	// Progress is as in [Options].
	Progress func(record.Run)
}

// Repair adds the rows that a verification found missing and corrects those that
// differ. It is a run in the history, and returns as [Runner.Run] does.
func (r *Runner) Repair(ctx context.Context, found *Verification, options RepairOptions) (run record.Run, err error) {
	err = r.holding(ctx, found.Task, func(job engine.Job) error {
		repair, err := engine.PlanRepair(ctx, job, found, options.Remove)
		if err != nil {
			return err
		}
		progress := newRecord(job)
		progress.Repair = true
		tracker := record.Track(progress)
		r.supervise(ctx, tracker, options.Progress, func(ctx context.Context) { repair.Run(ctx, tracker) })
		run = tracker.Snapshot()
		run.Ended = r.access.Now()
		if err := run.Save(r.access.Dir); err != nil {
			return fmt.Errorf("saving the record of the repair: %w", err)
		}
		return r.endProgress(run.Task)
	})
	return run, err
}

// holding loads a Task, and calls do with its lock held and a run id that is new.
func (r *Runner) holding(ctx context.Context, task string, do func(engine.Job) error) (err error) {
	job, err := r.job(task, false)
	if err != nil {
		return err
	}
	lock, err := r.lock(ctx, job.Task.Name)
	if err != nil {
		return err
	}
	if job.RunID, err = r.nextID(job.Task.Name, job.Began); err == nil {
		err = do(job)
	}
	return errors.Join(err, lock.Unlock())
}

func (r *Runner) endProgress(task string) error {
	return errors.Join(durable.Remove(r.access.Dir.Progress(task)), durable.Remove(r.access.Dir.Stop(task)))
}
