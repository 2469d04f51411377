package desk

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"spile/core/record"
	"spile/core/runner"
	"spile/gui/jobs"
)

// How often the selected Task is looked at while it runs, and while it does not.
const (
	runningPoll = 100 * time.Millisecond
	idlePoll    = 500 * time.Millisecond
)

// runState follows the latest run of the selected Task.
type runState struct {
	task      string
	following *jobs.Scope
	latest    record.Run
	unread    error
	runs      topic[record.Run]
	starts    topic[string]
	// own holds the Tasks that this process is running.
	own map[string]bool
}

// Task returns the name of the Task that is selected in the run panel, or "" if there is none.
func (d *Desk) Task() string { return d.task }

// SelectTask selects a Task in the run panel.
func (d *Desk) SelectTask(name string) {
	if name != d.task {
		d.task, d.latest, d.unread = name, record.Run{}, nil
		d.follow()
		d.runs.publish(d.latest)
	}
}

// keepTask selects another Task if the selected one was renamed or is gone.
func (d *Desk) keepTask() {
	models := d.Snapshot().Models
	task := models.Task(d.task)
	if task == nil {
		task = models.Task(d.route.Ref.Name)
	}
	switch {
	case task != nil:
		d.SelectTask(task.Name)
	case len(models.Tasks) > 0:
		d.SelectTask(models.Tasks[0].Name)
	default:
		d.SelectTask("")
	}
}

// LatestRun returns the selected Task's current or else last run, in whichever
// process it ran. It is zero if there is none. The error says why it cannot be read.
func (d *Desk) LatestRun() (record.Run, error) { return d.latest, d.unread }

// Running reports whether the selected Task is running or about to.
func (d *Desk) Running() bool { return d.own[d.task] || d.latest.Status == record.Running }

// OwnRuns returns the Tasks that this process is running, which end with it.
func (d *Desk) OwnRuns() []string { return slices.Sorted(maps.Keys(d.own)) }

// OnRun has listener called when another Task is selected, and whenever
// LatestRun or Running changes: about ten times a second during a run.
func (d *Desk) OnRun(listener func(record.Run)) { d.runs.subscribe(d.Scope, listener) }

// OnStart has listener called with the name of each Task that the user starts here.
func (d *Desk) OnStart(listener func(task string)) { d.starts.subscribe(d.Scope, listener) }

// Run saves the project, selects a Task and runs it. With options.Initial it
// asks first, since that replaces the Task's tables, as it does about reports
// that are not allowed. The run outlasts the page.
func (d *Desk) Run(task string, options runner.Options) {
	start := func() { d.allowReports(task, func() { d.Save(func() { d.start(task, options) }) }) }
	if !options.Initial {
		start()
		return
	}
	d.Confirm("Reload "+task+" from Initial?", "Spile reads everything again with the Initial values and replaces the "+
		"Task's result tables. Rows that SAP no longer has, or that the Initial values leave out, will be gone.", "Reload", start)
}

func (d *Desk) start(task string, options runner.Options) {
	d.SelectTask(task)
	what := "Could not run " + task
	if d.own[task] {
		d.ShowError(what, runner.ErrRunning)
		return
	}
	d.own[task] = true
	d.starts.publish(task)
	d.follow()
	d.runs.publish(d.latest)
	jobs.Start(d.project, func(ctx context.Context) (record.Run, error) {
		return d.Runner.Run(ctx, task, options)
	}, func(run record.Run, err error) {
		delete(d.own, task)
		if task == d.task && run.ID != "" {
			d.latest = run
			d.follow() // so that no progress that is still on its way overtakes the end
		}
		d.runs.publish(d.latest)
		d.succeeded(what, err)
	})
}

// Stop asks the selected Task's run to stop, in whichever process it runs.
func (d *Desk) Stop() {
	task := d.task
	jobs.Start(d.project, func(context.Context) (string, error) { return task, d.Runner.Stop(task) },
		func(task string, err error) { d.succeeded("Could not stop "+task, err) })
}

// follow reads the selected Task's latest run now, and from then on as it changes.
func (d *Desk) follow() {
	if d.following != nil {
		d.following.Close()
	}
	scope, task, eager := d.project.Child(), d.task, d.own[d.task]
	d.following = scope
	if task == "" {
		return
	}
	jobs.Start(scope, func(context.Context) (record.Run, error) { return d.readLatest(task) }, func(run record.Run, err error) {
		d.seen(run, err)
		scope.Follow(func(ctx context.Context) {
			for pause(ctx, eager || run.Status == record.Running) {
				next, err := d.readLatest(task)
				run = next
				scope.Post(func() { d.seen(next, err) })
			}
		})
	})
}

func pause(ctx context.Context, running bool) bool {
	wait := idlePoll
	if running {
		wait = runningPoll
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}

func (d *Desk) readLatest(task string) (record.Run, error) {
	if run, running, err := d.Runner.Current(task); running || err != nil {
		return run, err
	}
	runs, err := d.Runner.History(task, 1)
	if len(runs) == 0 {
		return record.Run{}, err
	}
	return runs[0], err
}

func (d *Desk) seen(run record.Run, err error) {
	if (err == nil) != (d.unread == nil) || !reflect.DeepEqual(run, d.latest) {
		d.latest, d.unread = run, err
		d.runs.publish(run)
	}
}
