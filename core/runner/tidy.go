package runner

import (
	"context"
	"errors"

	"spile/core/engine"
	"spile/core/housekeeping"
	"spile/core/record"
)

// tidy does the housekeeping after a run that published something. Its failure
// is a warning in the record, since the run's own work is done.
func (r *Runner) tidy(ctx context.Context, job engine.Job, run *record.Run) error {
	if run.Status != record.Done && run.Status != record.Partial {
		return nil
	}
	err := errors.Join(housekeeping.FoldIdle(r.access.Dir, run), housekeeping.Expire(ctx, r.access, job.Config, job.Task))
	if err == nil || ctx.Err() != nil {
		return nil //nolint:nilerr // the next run clears away what a stopped one leaves
	}
	run.Systems[0].Warnings = append(run.Systems[0].Warnings, "old runs were not cleared away: "+err.Error())
	return run.Save(r.access.Dir)
}

// Expire drops what has expired of a Task's results and records, as every run does at its end.
func (r *Runner) Expire(ctx context.Context, task string) error {
	job, err := r.job(task, false)
	if err != nil {
		return err
	}
	lock, err := r.lock(ctx, job.Task.Name)
	if err != nil {
		return err
	}
	return errors.Join(housekeeping.Expire(ctx, r.access, job.Config, job.Task), lock.Unlock())
}
