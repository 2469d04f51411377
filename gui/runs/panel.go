// Package runs is the panel at the foot of the window: the selected Task's run,
// its history and its results, and the project's problems.
package runs

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spile/core/model"
	"spile/core/record"
	"spile/core/runner"
	"spile/core/workspace"
	"spile/gui/desk"
	"spile/gui/widgets"
)

// Tab is one of the panel's views.
type Tab int

// The tabs, in their order.
const (
	RunTab Tab = iota
	HistoryTab
	ResultsTab
	ProblemsTab
	VerifyTab
)

// Panel shows the runs of the Desk's selected Task.
type Panel struct {
	Content fyne.CanvasObject

	desk            *desk.Desk
	tabs            *container.AppTabs
	task            *widgets.Select
	run, stop, more *widgets.Button

	progress *progress
	history  *history
	results  *results
	problems *problems

	verification *verification

	// seen is the run that History and Results were last loaded for.
	seen runKey
	// untouched holds until the user has chosen a tab or started a run.
	untouched bool
}

type runKey struct {
	task, id string
	status   record.Status
}

// New returns the panel. addTask is called by the button of a project without
// Tasks, and extra is put at the right end of the panel's head.
func New(d *desk.Desk, addTask func(), extra fyne.CanvasObject) *Panel {
	p := &Panel{desk: d, results: newResults(d), history: newHistory(d), problems: newProblems(d), untouched: true}
	p.progress, p.verification = newProgress(d, addTask, p.showResult), newVerification(d)
	p.tabs = container.NewAppTabs(
		container.NewTabItem("Run", p.progress.content), container.NewTabItem("History", p.history.content),
		container.NewTabItem("Results", p.results.content), container.NewTabItem("Problems", p.problems.content),
		container.NewTabItem("Verify", p.verification.content))
	p.tabs.OnSelected = func(*container.TabItem) {
		p.untouched = false
		p.load()
	}
	p.Content = container.NewStack(container.New(layout.NewCustomPaddedLayout(4, 0, 2, 0), p.tabs), container.NewVBox(p.controls(extra)))

	d.OnRun(func(record.Run) { p.runChanged() })
	d.OnScheduling(func(desk.Scheduling) { p.markUnseen() })
	d.OnStart(func(string) { p.Show(RunTab) })
	d.OnChange(func(cause workspace.Cause) {
		p.projectChanged()
		if cause == workspace.Saved || cause == workspace.Reloaded {
			p.results.stale = true
			p.load()
		}
	})
	p.projectChanged()
	p.runChanged()
	return p
}

func (p *Panel) controls(extra fyne.CanvasObject) fyne.CanvasObject {
	p.task = widgets.NewSelect(nil, p.desk.SelectTask)
	p.task.Hint, p.task.PlaceHolder = "The Task to run and show", "No Task"
	p.run = widgets.NewButton("Run", theme.MediaPlayIcon(), func() { p.Run(runner.Options{}) })
	p.run.Importance, p.run.Hint = widget.HighImportance, "Save, and run the Task (F5)"
	p.stop = widgets.NewButton("Stop", theme.MediaStopIcon(), p.desk.Stop)
	p.stop.Hint = "Stop the run; what is not yet published stays as it was"
	p.more = widgets.NewIconButton(theme.MoreVerticalIcon(), "More ways to run", func() {
		canvas := p.desk.Window.Canvas()
		widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", p.moreItems()...), canvas, fyne.NewPos(0, p.more.Size().Height), p.more)
	})
	head := container.NewHBox()
	head.Objects = []fyne.CanvasObject{
		layout.NewSpacer(), p.elsewhere(head.Refresh), widgets.NewMuted("Task"), widgets.Wide(190, p.task), p.run, p.stop, p.more, extra,
	}
	return widgets.Pad(6, 3, head)
}

func (p *Panel) moreItems() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		{Label: "Show Plan", Disabled: !p.CanRun(), Action: p.Plan},
		{Label: "Run Failed Groups", Disabled: !p.CanRetry(), Action: func() { p.Run(runner.Options{OnlyFailed: true}) }},
		{Label: "Run Without Resuming", Disabled: !p.CanRun(), Action: func() { p.Run(runner.Options{Anew: true}) }},
		{Label: "Reload from Initial…", Disabled: !p.CanRun(), Action: func() { p.Run(runner.Options{Initial: true}) }},
		{Label: "Verify", Disabled: !p.CanRun(), Action: p.Verify},
	}
}

// CanRun reports whether a Task is selected and not running.
func (p *Panel) CanRun() bool { return p.desk.Task() != "" && !p.desk.Running() }

// CanRetry reports whether the last run left groups unpublished.
func (p *Panel) CanRetry() bool {
	run, _ := p.desk.LatestRun() // which is zero if it cannot be read
	return p.CanRun() && run.ID != "" && run.Status != record.Done && !run.Repair
}

// Run runs the selected Task, if it can run.
func (p *Panel) Run(options runner.Options) {
	if p.CanRun() {
		p.desk.Run(p.desk.Task(), options)
	}
}

// Plan saves the project, and shows what a run of the selected Task would do.
func (p *Panel) Plan() {
	p.Show(RunTab)
	p.progress.plan()
}

// Show brings a tab to the front.
func (p *Panel) Show(tab Tab) {
	p.untouched = false
	p.tabs.SelectIndex(int(tab))
}

func (p *Panel) showResult(system, table string) {
	p.results.choose(system, table)
	p.Show(ResultsTab)
}

func (p *Panel) projectChanged() {
	var names []string
	for _, task := range p.desk.Snapshot().Models.Tasks {
		names = append(names, task.Name)
	}
	if !slices.Equal(names, p.task.Options) {
		p.task.Load(names, p.desk.Task())
	}
	if item, title := p.tabs.Items[ProblemsTab], p.problems.refresh(); item.Text != title {
		item.Text = title
		p.tabs.Refresh()
	}
}

func (p *Panel) runChanged() {
	task := p.desk.Task()
	if p.task.Selected != task {
		p.task.Load(p.task.Options, task)
	}
	widgets.Enable(p.task, task != "")
	widgets.Enable(p.more, task != "")
	widgets.Enable(p.run, p.CanRun())
	widgets.Enable(p.stop, p.desk.Running())
	p.progress.refresh()
	p.markUnseen()

	run, _ := p.desk.LatestRun() // whose error the Run tab shows
	key := runKey{task, run.ID, run.Status}
	if key == p.seen {
		return
	}
	p.results.stale = p.results.stale || key.task != p.seen.task || run.Status != record.Running
	p.seen, p.history.stale = key, true
	if p.untouched && run.ID != "" {
		// A project opens on its results, unless its last run needs a look.
		if p.untouched = false; run.Status == record.Done {
			p.Show(ResultsTab)
		}
	}
	p.load()
}

// load loads the tab in front, if it is out of date.
func (p *Panel) load() {
	switch Tab(p.tabs.SelectedIndex()) {
	case HistoryTab:
		p.history.load()
	case ResultsTab:
		p.results.load()
	}
}

// selected returns the selected Task and its Package, or nil for either that is missing.
func selected(d *desk.Desk) (*model.Task, *model.Package) {
	models := d.Snapshot().Models
	task := models.Task(d.Task())
	if task == nil {
		return nil, nil
	}
	return task, models.Package(task.Package)
}

// swap makes object the only content of a stack.
func swap(stack *fyne.Container, object fyne.CanvasObject) {
	if len(stack.Objects) != 1 || stack.Objects[0] != object {
		stack.Objects = []fyne.CanvasObject{object}
		stack.Refresh()
	}
}

// notice returns what a tab shows in place of its content.
func notice(text string, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	label := widgets.NewParagraph(text)
	label.Alignment = fyne.TextAlignCenter
	box := container.NewVBox(layout.NewSpacer(), label, container.NewCenter(container.NewHBox(buttons...)), layout.NewSpacer())
	return container.NewVScroll(widgets.Pad(24, 4, box))
}

// failure is a notice of an error. again may be nil.
func failure(d *desk.Desk, what string, err error, again func()) fyne.CanvasObject {
	buttons := []fyne.CanvasObject{widgets.NewButton("Details", theme.InfoIcon(), func() { d.ShowError(what, err) })}
	if again != nil {
		buttons = append(buttons, widgets.NewButton("Try again", theme.ViewRefreshIcon(), again))
	}
	return notice(what+". "+widgets.Explain(err), buttons...)
}
