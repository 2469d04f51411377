package editors

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/catalog"
	"spile/core/model"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// allowance says for each system on which the report may be wanted whether it can run there.
func (e reportEditor) allowance() fyne.CanvasObject {
	return e.form.Dynamic(func() string { return fmt.Sprint(e.systemsInUse()) }, func(f *form.Form) fyne.CanvasObject {
		rows := container.NewVBox()
		for _, name := range e.systemsInUse() {
			rows.Add(e.allowanceOn(f, name))
		}
		return rows
	})
}

// systemsInUse returns the system of previews, and those of the Package's Tasks that lack an allowance.
func (e reportEditor) systemsInUse() []string {
	models, seen := e.form.Models(), map[string]bool{}
	var names []string
	if system, ok := e.desk.System(e.route.Package); ok {
		names, seen[system.Name] = append(names, system.Name), true
	}
	for _, task := range models.TasksOf(e.route.Package) {
		for _, name := range task.Systems {
			if system, ok := models.Config.System(name); ok && !seen[name] && !system.SeemsToAllow(e.report().Source) {
				names, seen[name] = append(names, name), true
			}
		}
	}
	return names
}

func (e reportEditor) allowanceOn(f *form.Form, name string) fyne.CanvasObject {
	system := func() model.Endpoint {
		system, _ := f.Models().Config.System(name)
		return system
	}
	allowed := func() bool {
		asked, _ := e.desk.System(e.route.Package)
		program := e.described().report.Program
		return system().SeemsToAllow(e.report().Source) && (asked.Name != name || program == "" || system().Allows(program))
	}
	allow := widgets.NewFlatButton("Allow on "+name+"…", theme.WarningIcon(), func() { e.allow(system(), func() {}) })
	return form.Widths{form.Own, form.Rest}.Of(f.When(func() bool { return !allowed() }, allow), f.Note(func() string {
		if allowed() {
			return "Allowed on " + name + ". You can take that back on the system's page."
		}
		return "A report can change data in SAP, so it does not run on " + name + " until you allow it."
	}))
}

// allow asks the user, and calls next if the report is allowed then.
func (e reportEditor) allow(system model.Endpoint, next func()) {
	e.desk.AllowReport(system, e.report().Source, func() {
		e.dictionary.ask(questionOf(e.report()), catalog.Cached) // which the question has refreshed
		next()
	}, nil)
}

// withAllowedReports adds its tab to those of a system that can run reports.
func (e *endpointEditor) withAllowedReports(tabs ...form.Tab) []form.Tab {
	if system := e.endpoint(); e.isSystem() && (system.Type != model.OData || len(system.AllowedReports) > 0) {
		return append(tabs, form.Tab{Title: "Reports", Build: e.allowedReportsTab})
	}
	return tabs
}

// allowedReportsTab lists, on a system's page, the programs that may run there.
func (p *page) allowedReportsTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	var subject form.Subject[model.Endpoint] = func(m *model.Project) *model.Endpoint { return m.Config.EditSystem(p.name()) }
	all := func() []model.Allowance { return subject.In(f.Models()).AllowedReports }
	rows := f.Dynamic(func() string { return fmt.Sprint(all()) }, func(f *form.Form) fyne.CanvasObject {
		rows := container.NewVBox()
		for i, a := range all() {
			bin := widgets.NewIconButton(theme.DeleteIcon(), "No longer allow "+a.Program, func() {
				f.Edit("Revoke report", subject.Change(func(e *model.Endpoint) { e.RevokeProgram(a.Program) }))
			})
			rows.Add(form.Widths{form.ControlWidth, form.Rest, form.Own}.Of(widgets.NewText(a.Program).Shrinking(),
				widgets.NewMuted(when(a.Transaction != "", "transaction "+a.Transaction)).Shrinking(), bin))
			rows.Add(f.At(p.path(model.AllowedKey, fmt.Sprint(i)), bin).Line)
		}
		if len(rows.Objects) == 0 {
			rows.Add(widgets.Pad(0, 3, widgets.NewMuted("No report may run on this system.").Shrinking()))
		}
		return rows
	})
	add := widgets.NewFlatButton("Add", theme.ContentAddIcon(), func() {
		askReport(p.desk, "Allow a report", "", func(source string) error {
			p.desk.Scope.Post(func() { p.desk.AllowReport(subject.In(f.Models()), source, func() {}, nil) })
			return nil
		})
	})
	add.Hint = "Allow a transaction or program"
	return form.Scrolled(form.Section("Allowed Reports", container.NewVBox(rows, f.At(p.path(model.AllowedKey), add).Line), add),
		widgets.NewParagraph("A report can change data in SAP. Only these programs run here, in previews and in every Task, "+
			"scheduled ones too. Importing a Package never adds one."))
}
