package desk

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2/container"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/model"
	"spile/gui/widgets"
)

// AllowReport asks SAP which program a transaction or program name leads to,
// and asks the user, unless the system allows it already. next is called once
// it is allowed, and skip, if it is not nil, is offered as a way to go on without.
func (d *Desk) AllowReport(system model.Endpoint, source string, next, skip func()) {
	own, busy, problem := d.Child(), widgets.NewBusy(), widgets.NewProblemLine()
	about := widgets.NewParagraph("Spile asks SAP which program this is. It does not run it.")
	dialog := widgets.NewDialog(d.Window, fmt.Sprintf("Allow %s on %s?", source, system.Name), container.NewVBox(about, problem))
	dialog.OnClosed, busy.OnCancelled = own.Close, dialog.Close
	dialog.AddLeft(busy)
	dialog.Add("Cancel", nil)
	if skip != nil {
		dialog.Add("Run without it", dialog.Then(skip))
	}
	var allowed model.Allowance
	// Enter chooses nothing, so that no report is allowed out of habit.
	allow := dialog.Add("Allow", dialog.Then(func() { d.allow(system.Name, allowed, next) }))
	allow.Disable()
	dialog.Open(nil)
	Start(own, busy, "Asking "+system.Name+"…", func(ctx context.Context) (connect.Report, error) {
		return d.Catalog.Report(ctx, system, source, catalog.Refresh)
	}, func(report connect.Report, err error) {
		switch allowed = model.AllowanceFor(report); {
		case err != nil:
			problem.Say(widgets.Explain(err), false)
		case system.Allows(report.Program):
			dialog.Close()
			d.allow(system.Name, allowed, next)
			return
		default:
			about.SetText(allowQuestion(system.Name, report))
			allow.Enable()
		}
		dialog.Refresh()
	})
}

func allowQuestion(system string, report connect.Report) string {
	what := strings.TrimSuffix("Program "+model.AllowanceFor(report).String()+": "+report.Description, ": ")
	return what + "\n\nA report is a program that runs in SAP under your user. Unlike reading a table, it can post, " +
		"change or delete data, and Spile cannot tell whether this one does. Allow it only if you know what it does.\n\n" +
		"It may then run on " + system + " in previews and in every Task, scheduled ones too, until you remove it on the system's page."
}

func (d *Desk) allow(system string, allowed model.Allowance, next func()) {
	if d.Edit("Allow report", func(p *model.Project) error {
		e := p.Config.EditSystem(system)
		if e == nil {
			return fmt.Errorf("the system %s is no longer in the project", system)
		}
		e.Allow(allowed)
		return nil
	}) {
		next()
	}
}

// allowReports asks about each report that one of a Task's systems would
// refuse, and then calls next, unless the user cancels.
func (d *Desk) allowReports(task string, next func()) {
	d.allowReportsBut(task, map[[2]string]bool{}, next)
}

func (d *Desk) allowReportsBut(task string, asked map[[2]string]bool, next func()) {
	models := d.Snapshot().Models
	t := models.Task(task)
	if t == nil || models.Package(t.Package) == nil {
		next()
		return
	}
	for _, name := range t.Systems {
		system, known := models.Config.System(name)
		for _, r := range models.Package(t.Package).Reports {
			if key := [2]string{name, r.Source}; known && r.Source != "" && !asked[key] && !system.SeemsToAllow(r.Source) {
				asked[key] = true
				again := func() { d.allowReportsBut(task, asked, next) }
				d.AllowReport(system, r.Source, again, again)
				return
			}
		}
	}
	next()
}
