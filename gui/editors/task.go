package editors

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spile/core/model"
	"spile/core/record"
	"spile/core/runner"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// taskEditor is the page of a Task.
type taskEditor struct {
	*page
	subject form.Subject[model.Task]
}

func (p *page) taskPage() fyne.CanvasObject {
	e := taskEditor{p, func(m *model.Project) *model.Task { return m.Task(p.name()) }}
	p.desk.Scope.Post(func() { p.desk.SelectTask(p.name()) })
	settings := e.settings()
	tabs := p.form.Tabs(form.Tab{Title: "Filter Values", Build: e.valuesTab}, form.Tab{Title: "Data Strategy", Build: e.strategyTab},
		form.Tab{Title: "Schedule", Build: e.scheduleTab}, form.Tab{Title: "Masking", Build: e.maskingTab})
	return p.frame(func() string { return "Task" }, form.Below(widgets.Pad(10, 0, settings), tabs), e.runButtons()...)
}

func (e taskEditor) task() *model.Task {
	task := e.subject.In(e.form.Models())
	return &task
}

// runs returns the Task's Package, or an empty one.
func (e taskEditor) runs() *model.Package {
	pkg := packageNamed(e.task().Package).In(e.form.Models())
	return &pkg
}

func (e taskEditor) runButtons() []fyne.CanvasObject {
	button := func(label, hint string, icon fyne.Resource, options runner.Options) *widgets.Button {
		b := widgets.NewFlatButton(label, icon, func() { e.desk.Run(e.name(), options) })
		b.Hint = hint
		return b
	}
	run := button("Run", "Save, and run this Task", theme.MediaPlayIcon(), runner.Options{})
	run.Importance = widget.HighImportance
	failed := button("Run failed groups", "Run only what the last run did not publish", theme.MediaSkipNextIcon(), runner.Options{OnlyFailed: true})
	reload := button("Reload from Initial", "Read everything again, and replace the result tables", theme.MediaReplayIcon(), runner.Options{Initial: true})
	show := func(latest record.Run) {
		selected := e.desk.Task() == e.name()
		idle := !selected || !e.desk.Running()
		widgets.Enable(run, idle)
		widgets.Enable(reload, idle)
		widgets.Enable(failed, idle && selected && latest.ID != "" && latest.Status != record.Done)
	}
	e.desk.OnRun(show)
	latest, _ := e.desk.LatestRun() // the run panel says why it cannot be read
	show(latest)
	return []fyne.CanvasObject{run, failed, reload}
}

// reference returns the row in which a Package or destination is chosen.
func (e taskEditor) reference(label, key string, kind model.Kind, field func(*model.Task) *string) fyne.CanvasObject {
	f, value := e.form, form.Field(e.subject, "Change "+string(kind), field)
	choice := form.Select(f, func() []string { return namesOf(f.Models(), kind, "") }, func(name string) string { return name }, value)
	route := func() desk.Route {
		if kind == model.PackageKind {
			return desk.Overview(value.Get(f.Models()))
		}
		return desk.Route{Ref: model.Ref{Kind: kind, Name: value.Get(f.Models())}}
	}
	goTo := widgets.NewFlatButton("Go to", nil, func() { e.desk.Go(route()) })
	goTo.Hint = "Go to the " + string(kind)
	f.Enabled(func() bool { return route().Exists(f.Models()) }, goTo)
	return form.WideRow(label, form.Widths{form.Rest, form.Own}.Of(choice, goTo), f.At(e.path(key), choice))
}

func (e taskEditor) settings() fyne.CanvasObject {
	f := e.form
	return form.Widths{form.Rest, 14, form.Rest}.Of(
		container.NewVBox(
			e.reference("Package", "package", model.PackageKind, func(t *model.Task) *string { return &t.Package }),
			form.WideRow("Systems", f.Dynamic(func() string { return fmt.Sprint(e.offeredSystems()) }, e.systems), nil),
		),
		form.Gap(),
		container.NewVBox(
			e.reference("Destination", "destination", model.DestinationKind, func(t *model.Task) *string { return &t.Destination }),
			form.WideRow("Description", description(f, e.subject, func(t *model.Task) *string { return &t.Description }), nil),
		))
}

// offeredSystems includes those that the Task names and should not, so that they can be taken out.
func (e taskEditor) offeredSystems() []string {
	offered := e.desk.Systems(e.task().Package)
	if e.runs().Name == "" {
		offered = namesOf(e.form.Models(), model.SystemKind, "")
	}
	for _, name := range e.task().Systems {
		if !slices.Contains(offered, name) {
			offered = append(offered, name)
		}
	}
	return offered
}

func (e taskEditor) systems(f *form.Form) fyne.CanvasObject {
	const perLine = 3
	checks := container.NewGridWithColumns(perLine)
	for _, name := range e.offeredSystems() {
		checks.Add(f.Check(name, form.Derived(e.subject, "Change systems",
			func(t model.Task) bool { return slices.Contains(t.Systems, name) },
			func(t *model.Task, on bool) {
				if t.RemoveSystem(name); on {
					t.Systems = append(t.Systems, name)
				}
			})))
	}
	if len(checks.Objects) == 0 {
		checks.Add(widgets.NewButton("Add system", theme.ContentAddIcon(), func() { Add(e.desk, model.SystemKind, "") }))
	}
	return container.NewVBox(checks, f.At(e.path("systems"), checks.Objects[0].(fyne.Focusable)).Line)
}

func (e taskEditor) strategyTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	hasDatabases := func() bool { return !f.Models().Config.OneDatabase(e.task().Destination, e.desk.Connectors) }
	offered := func() []model.DataStrategy {
		return slices.DeleteFunc(slices.Clone(model.DataStrategies), func(s model.DataStrategy) bool {
			return s == model.NewDatabase && !hasDatabases()
		})
	}
	strategy := form.Select(f, offered, func(s model.DataStrategy) string { return dataStrategyNames[s] },
		form.Field(e.subject, "Change Data Strategy", func(t *model.Task) *model.DataStrategy { return &t.DataStrategy }))
	help := widgets.NewParagraph("")
	f.Watch(func() { help.SetText(dataStrategyHelp[e.task().DataStrategy]) })
	allow := f.Check("Allow a delta to overwrite tables",
		form.Field(e.subject, "Change overwriting", func(t *model.Task) *bool { return &t.OverwriteWithDelta }))
	matters := func() bool { return e.task().OverwriteWithDelta || e.task().OverwritesDelta(e.runs()) }
	database := f.Entry("The Task's name", form.Field(e.subject, "Change database", func(t *model.Task) *string { return &t.Database }))
	schema := f.Entry(model.SystemPlaceholder, form.Field(e.subject, "Change schema", func(t *model.Task) *string { return &t.Schema }))
	place := f.At(e.path("data_strategy"), strategy)
	place.Reword = strings.NewReplacer("with overwrite_with_delta = true", "with the box above").Replace
	return form.Widths{form.Rest, form.Rest}.Of(form.Scrolled(
		form.WideRow("Data Strategy", container.NewVBox(strategy, help, f.When(matters, allow)), place),
		f.When(func() bool { return hasDatabases() || e.task().Database != e.task().Name },
			form.WideRow("Database", database, f.At(e.path("database"), database))),
		form.WideRow("Schema", schema, f.At(e.path("schema"), schema)),
	), widgets.Pad(10, 4, e.effectiveStrategies(f)))
}

// effectiveStrategies lists what the Data Strategy makes of each table's own.
func (e taskEditor) effectiveStrategies(f *form.Form) fyne.CanvasObject {
	list := form.NewList(nil, form.Column{Title: "Table", Width: form.Rest}, form.Column{Title: "Own", Width: 78},
		form.Column{Title: "Effective", Width: 78}, form.Column{Title: "In each run", Width: 210})
	list.OnChosen = func(item form.Item) {
		e.desk.Go(desk.Route{Package: e.runs().Name, Ref: e.runs().Writer(item.Value)})
	}
	f.Watch(func() {
		var items []form.Item
		strategy := e.task().DataStrategy
		for _, t := range e.runs().Results() {
			effective := strategy.Effective(t.Strategy)
			item := form.Named(t.Name, titled(t.Strategy), titled(effective), strategyHelp[effective])
			if strategy.Fresh() && effective != model.Layout {
				item = form.Named(t.Name, titled(t.Strategy), "Fresh", "a new table is written")
			}
			items = append(items, item)
		}
		list.SetItems(items, "The Task's Package has no result tables yet.")
	})
	return list.Content
}
