package editors

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/model"
	"spile/core/record"
	"spile/gui/desk"
	"spile/gui/diagram"
	"spile/gui/editors/form"
	"spile/gui/look"
	"spile/gui/widgets"
)

// overview is the page of a Package as a whole.
type overview struct {
	*page
	diagram *diagram.Diagram
	// run is the one that was seen going on while the page was open, if any.
	run record.Run
}

func (p *page) overviewPage() fyne.CanvasObject {
	f, o := p.form, &overview{page: p, diagram: diagram.New(look.Icon, p.goTo)}
	search := widgets.NewSearch("Find in the diagram", func(text string) { o.diagram.Find(text) })
	p.search = func() fyne.Focusable { return search }
	var drawn []any
	f.Watch(func() {
		pkg := p.pkg()
		if flow := []any{pkg.Tables, pkg.Repositories, pkg.RealTime, pkg.Reports}; !reflect.DeepEqual(flow, drawn) {
			drawn = flow
			o.diagram.SetPackage(pkg)
			o.diagram.Find(search.Text)
			o.run = record.Run{}
		}
		o.showStates()
	})
	latest, _ := p.desk.LatestRun() // the run panel says why it cannot be read
	o.follow(latest)
	p.desk.OnRun(o.follow)
	bar := form.Widths{form.Own, form.Rest, 200}.Of(widgets.NewMuted("Description"),
		description(f, p.inPackage(), func(p *model.Package) *string { return &p.Description }), search)
	isEmpty := func() bool { return len(o.diagram.Nodes()) == 0 }
	empty := widgets.NewEmpty("A Package says which SAP tables are extracted, and how they depend on each other.",
		"Add table", func() { Add(p.desk, model.TableKind, p.name()) })
	body := container.NewStack(f.When(isEmpty, empty), f.When(func() bool { return !isEmpty() }, o.diagram))
	return p.frame(o.subtitle, form.Below(widgets.Pad(10, 0, bar), body), o.actions()...)
}

func (o *overview) actions() []fyne.CanvasObject {
	check := widgets.NewFlatButton("Check", theme.ConfirmIcon(), o.check)
	check.Hint = "Try the Package against SAP's dictionary"
	task := widgets.NewFlatButton("New Task", look.Icon(model.TaskKind), func() { Add(o.desk, model.TaskKind, o.name()) })
	task.Hint = "Make a Task that runs this Package"
	export := widgets.NewFlatButton("Export", theme.UploadIcon(), func() { Export(o.desk, o.name()) })
	export.Hint = "Write the Package to a file for a colleague"
	return []fyne.CanvasObject{check, task, export}
}

func (o *overview) subtitle() string {
	pkg := o.pkg()
	count := func(n int, one, many string) string { return when(n > 0, widgets.Count(n, one, many)) }
	return joined("Package", count(len(pkg.Tables), "table", "tables"), count(len(pkg.Reports), "report", "reports"),
		count(len(pkg.Filters), "filter", "filters"), count(len(o.form.Models().TasksOf(pkg.Name)), "Task", "Tasks"))
}

func (o *overview) check() {
	d := form.NewDialog(o.form, "Check "+o.name())
	d.Width = 620
	d.AddDefault("OK", nil)
	snapshot := o.desk.Snapshot()
	d.Show(checkAgainstSystem(d, o.pkg(), snapshot.ProblemsAt(snapshot.File(o.route.Ref).Path)), nil)
}

func (o *overview) follow(run record.Run) {
	switch {
	case run.Package == o.name() && (run.Status == record.Running || run.ID == o.run.ID):
		o.run = run
	case o.run.ID == "":
		return
	default:
		o.run = record.Run{}
	}
	o.showStates()
}

// showStates marks the elements that have problems, unless there is a run to show.
func (o *overview) showStates() {
	states, snapshot := runStates(o.run, o.pkg()), o.desk.Snapshot()
	for _, problem := range snapshot.ProblemsAt(snapshot.File(desk.Overview(o.name()).Ref).Path) {
		ref, ok := model.RefAt(problem.Path)
		switch {
		case !ok || o.run.ID != "":
		case !problem.Warning:
			states[ref] = diagram.State{Text: "has a problem", Tone: diagram.Bad}
		case states[ref].Tone != diagram.Bad:
			states[ref] = diagram.State{Text: "has a warning", Tone: diagram.Doubtful}
		}
	}
	o.diagram.SetStates(states)
}

// byUrgency orders a table's states on several systems: the first is the one to show.
var byUrgency = []record.Status{
	record.Failed, record.Reading, record.Publishing, record.Waiting, record.Cancelled, record.Interrupted,
	record.Kept, record.Skipped, record.Read, record.Done,
}

var tones = map[record.Status]diagram.Tone{
	record.Failed: diagram.Bad, record.Reading: diagram.Working, record.Publishing: diagram.Working, record.Read: diagram.Working,
	record.Cancelled: diagram.Doubtful, record.Interrupted: diagram.Doubtful, record.Kept: diagram.Doubtful,
	record.Skipped: diagram.Doubtful, record.Done: diagram.Good,
}

// runStates adds up what a run did with each element on all its systems.
func runStates(run record.Run, pkg *model.Package) map[model.Ref]diagram.State {
	states, counts, statuses := map[model.Ref]diagram.State{}, map[model.Ref]int64{}, map[model.Ref]record.Status{}
	for _, group := range run.Groups() {
		for _, t := range group.Tables {
			ref := model.Table{Name: t.Name, Virtual: t.Virtual}.Ref()
			if !t.Virtual {
				ref = pkg.Writer(t.Name)
			}
			if was, seen := statuses[ref]; !seen || slices.Index(byUrgency, t.Status) < slices.Index(byUrgency, was) {
				statuses[ref] = t.Status
			}
			counts[ref] += t.Read - t.Filtered
			rows := when(counts[ref] > 0 || statuses[ref] == record.Done, widgets.Count(counts[ref], "row", "rows"))
			states[ref] = diagram.State{Text: joined(string(statuses[ref]), rows), Tone: tones[statuses[ref]]}
		}
		for _, r := range group.Repositories {
			ref := model.Ref{Kind: model.RepositoryKind, Name: r.Name}
			if counts[ref] += r.Tuples; counts[ref] > 0 || group.Status == record.Done {
				states[ref] = diagram.State{Text: widgets.Count(counts[ref], "entry", "entries")}
			}
		}
		for _, r := range group.RealTime {
			states[model.Ref{Kind: model.RealTimeKind, Name: r.Name}] = diagram.State{Text: when(r.New != "", widgets.Grouped(r.New)+" new")}
		}
	}
	return states
}
