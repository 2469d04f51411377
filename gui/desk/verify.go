package desk

import (
	"context"

	"spile/core/record"
	"spile/core/runner"
	"spile/gui/jobs"
)

// Verify saves the project and verifies a Task, which meanwhile counts as running.
func (d *Desk) Verify(task string, options runner.VerifyOptions, done func(*runner.Verification, error)) {
	d.Save(func() {
		occupy(d, task, func(ctx context.Context) (*runner.Verification, error) { return d.Runner.Verify(ctx, task, options) }, done)
	})
}

// Repair repairs what a verification has found.
func (d *Desk) Repair(found *runner.Verification, options runner.RepairOptions, done func(record.Run, error)) {
	occupy(d, found.Task, func(ctx context.Context) (record.Run, error) { return d.Runner.Repair(ctx, found, options) }, done)
}

// occupy does work that holds a Task's lock, and that outlasts the page.
func occupy[T any](d *Desk, task string, work func(context.Context) (T, error), done func(T, error)) {
	if d.own[task] {
		var none T
		done(none, runner.ErrRunning)
		return
	}
	d.own[task] = true
	d.follow()
	d.runs.publish(d.latest)
	jobs.Start(d.project, work, func(result T, err error) {
		delete(d.own, task)
		d.follow()
		done(result, err)
		d.runs.publish(d.latest)
	})
}
