// Package desk is what every page of the window works with: the open project,
// background jobs, dialogs, navigation and the selected Task's run.
//
// All of it is for the UI goroutine, except Workspace, Catalog, Runner and Scope.
package desk

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"spile/core/access"
	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/model"
	"spile/core/runner"
	"spile/core/workdir"
	"spile/core/workspace"
	"spile/gui/jobs"
	"spile/gui/widgets"
)

// Desk is an open project as one page or dialog sees it. Each gets a Desk of
// its own from [Desk.Child], whose jobs and subscriptions end when it is closed.
type Desk struct {
	Workspace  *workspace.Workspace
	Catalog    *catalog.Catalog
	Runner     *runner.Runner
	Connectors connect.Connectors
	Now        func() time.Time
	Window     fyne.Window
	// Scope is the lifetime of this Desk's jobs. Its Post reaches the UI goroutine.
	Scope *jobs.Scope

	*shared
}

// shared is the state that all Desks of a project have in common.
type shared struct {
	project *jobs.Scope
	changes topic[workspace.Cause]

	route  Route
	trail  []Route
	routes topic[Move]
	// renames is the unsaved renames as of the last change.
	renames []model.Rename
	// systems holds the system chosen for each Package.
	systems map[string]string
	// offered holds the subscriptions that the user was asked about.
	offered map[string]bool
	// settling is the latest question about a conflict.
	settling *widgets.Dialog

	runState
	scheduleState
}

// Page is what the window shows for a route.
type Page interface {
	// Content returns the same object every time.
	Content() fyne.CanvasObject
	// Refresh follows every change of the workspace, a moment after it. It is
	// called only while the page's route exists.
	Refresh(*workspace.Snapshot, workspace.Cause)
	// Close is called once, when the page leaves the window. Its Desk is closed for it.
	Close()
}

// Searcher is a page with a search field, which Ctrl+F focuses.
type Searcher interface {
	// FocusSearch reports whether the field is showing and has the focus now.
	FocusSearch() bool
}

// Open opens the project in a folder. The Desk lasts until it or parent is
// closed; the caller closes its Catalog once its Scope's jobs have ended.
func Open(base access.Access, dir string, window fyne.Window, parent *jobs.Scope) (*Desk, error) {
	w, err := workspace.Open(dir, base.Connectors)
	if err != nil {
		return nil, err
	}
	base.Dir = workdir.Dir(w.Dir())
	scope := parent.Child()
	d := &Desk{
		Workspace: w, Catalog: catalog.New(base), Runner: runner.New(base), Connectors: base.Connectors,
		Now: base.Now, Window: window, Scope: scope,
		shared: &shared{project: scope, systems: map[string]string{}, offered: map[string]bool{}, runState: runState{own: map[string]bool{}}},
	}
	if err := d.followScheduler(base); err != nil {
		return nil, err
	}
	w.OnChange(func(cause workspace.Cause) {
		scope.Post(func() {
			d.followRenames()
			d.keepTask()
			d.keepRoute()
			d.changes.publish(cause)
		})
	})
	d.keepTask()
	return d, nil
}

// Child returns a Desk for a page or dialog, which ends with d or when it is closed.
func (d *Desk) Child() *Desk {
	child := *d
	child.Scope = d.Scope.Child()
	return &child
}

// Close cancels the Desk's jobs, and ends its subscriptions.
func (d *Desk) Close() { d.Scope.Close() }

// Start runs work in the background while busy shows text, and then calls done
// on the UI goroutine, unless the job was cancelled or the Desk closed. A job
// that busy was showing is cancelled. work must not touch a widget.
func Start[T any](d *Desk, busy *widgets.Busy, text string, work func(context.Context) (T, error), done func(T, error)) {
	widgets.Work(d.Scope, busy, text, work, done)
}

// Snapshot returns the project's present state, which must not be changed.
func (d *Desk) Snapshot() *workspace.Snapshot { return d.Workspace.Snapshot() }

// OnChange has listener called a moment after each change of the workspace.
func (d *Desk) OnChange(listener func(workspace.Cause)) { d.changes.subscribe(d.Scope, listener) }

// Edit is [workspace.Workspace.Edit]. It shows the error, and reports whether there was none.
func (d *Desk) Edit(label string, change func(*model.Project) error) bool {
	return d.succeeded(label+" is not possible", d.Workspace.Edit(label, change))
}

// Type is [workspace.Workspace.Type]. It shows the error, and reports whether there was none.
func (d *Desk) Type(label, key string, change func(*model.Project) error) bool {
	return d.succeeded(label+" is not possible", d.Workspace.Type(label, key, change))
}

func (d *Desk) succeeded(what string, err error) bool {
	if err != nil {
		d.ShowError(what, err)
	}
	return err == nil
}

// ShowError says what happened, under a title such as "Could not read the
// fields", and what to do.
func (d *Desk) ShowError(what string, err error) { widgets.ShowError(d.Window, what, err) }

// Confirm asks a question, and calls yes if the user presses the button of the label.
func (d *Desk) Confirm(title, message, label string, yes func()) {
	widgets.Confirm(d.Window, title, message, label, yes)
}

// Ask is [widgets.Ask]. For any other dialog there is [widgets.NewDialog].
func (d *Desk) Ask(title, label string, fields []widgets.Field, submit func() error) *widgets.Dialog {
	return widgets.Ask(d.Window, title, label, fields, submit)
}

// Systems returns the names of the systems that a Package can run on.
func (d *Desk) Systems(pkg string) []string {
	models := d.Snapshot().Models
	p := models.Package(pkg)
	var names []string
	for _, system := range models.Config.Systems {
		if p != nil && system.Type == p.Connection {
			names = append(names, system.Name)
		}
	}
	return names
}

// System returns the system whose dictionary serves while a Package is edited:
// the one chosen in the toolbar, or else the first of one of its Tasks, or else
// the first that fits. It reports whether there is any.
func (d *Desk) System(pkg string) (model.Endpoint, bool) {
	models := d.Snapshot().Models
	fitting := d.Systems(pkg)
	candidates := []string{d.systems[pkg]}
	for _, task := range models.TasksOf(pkg) {
		candidates = append(candidates, task.Systems...)
	}
	for _, name := range append(candidates, fitting...) {
		if slices.Contains(fitting, name) {
			return models.Config.System(name)
		}
	}
	return model.Endpoint{}, false
}

// SetSystem chooses the system of [Desk.System], and opens the page anew.
func (d *Desk) SetSystem(pkg, system string) {
	d.systems[pkg] = system
	d.Go(d.route)
}

// Draft returns a Package as it is now, on its system, with the filter values
// of the selected Task or else of its first. It reports whether there is a system.
func (d *Desk) Draft(pkg string) (catalog.Draft, bool) {
	models := d.Snapshot().Models
	system, ok := d.System(pkg)
	draft := catalog.Draft{System: system, Package: models.Package(pkg)}
	for _, task := range models.TasksOf(pkg) {
		if draft.Task == nil || task.Name == d.task {
			draft.Task = task
		}
	}
	return draft, ok
}

// topic is a list of listeners, each of which lasts as long as its scope.
type topic[T any] struct{ listeners []listener[T] }

type listener[T any] struct {
	scope *jobs.Scope
	call  func(T)
}

func (t *topic[T]) subscribe(scope *jobs.Scope, call func(T)) {
	live := slices.DeleteFunc(slices.Clone(t.listeners), func(l listener[T]) bool { return l.scope.Closed() })
	t.listeners = append(live, listener[T]{scope, call})
}

func (t *topic[T]) publish(value T) {
	for _, l := range t.listeners {
		if !l.scope.Closed() {
			l.call(value)
		}
	}
}
