package editors

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/catalog"
	"spile/core/model"
	"spile/core/project"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// checkAgainstSystem tries a Package on a system that the user can change, and
// names what is missing there. problems are those that the Package has anywhere.
func checkAgainstSystem(dialog *form.Dialog, pkg *model.Package, problems []project.Problem) fyne.CanvasObject {
	d, verdict := dialog.Form.Desk, widgets.NewParagraph("")
	errs, warnings := widgets.NewProblemLine(), widgets.NewProblemLine()
	var own []string
	for _, problem := range problems {
		if !problem.Warning {
			own = append(own, when(problem.Element != "", problem.Element+": ")+problem.Message)
		}
	}
	fitting := slices.DeleteFunc(slices.Clone(d.Snapshot().Models.Config.Systems), func(e model.Endpoint) bool { return e.Type != pkg.Connection })
	switch {
	case len(own) > 0:
		errs.Say("The Package has errors of its own, which are to be mended first:\n"+bullets(own), false)
		return errs
	case len(fitting) == 0:
		return widgets.NewParagraph("The project has no system to check it against yet.")
	}
	system := widgets.NewSelect(nil, nil)
	for _, e := range fitting {
		system.Options = append(system.Options, e.Name)
	}
	system.OnChanged = func(name string) {
		draft, sap := catalog.Draft{System: fitting[system.SelectedIndex()], Package: pkg}, d.Catalog
		show := func(findings catalog.Findings, text string) {
			errs.Say(findingLines(findings.Errors), false)
			warnings.Say(findingLines(findings.Warnings), true)
			verdict.SetText(text)
			widgets.Reveal(verdict, text != "")
			dialog.Form.Load()
		}
		desk.Start(d, dialog.Busy, "Checking against "+name+"…", func(ctx context.Context) (catalog.Findings, error) {
			return sap.Check(ctx, draft)
		}, func(findings catalog.Findings, err error) {
			if err != nil {
				findings = catalog.Findings{Warnings: []string{"it could not be checked. " + widgets.Explain(err)}}
			}
			show(findings, when(err == nil && len(findings.Errors) == 0, name+" has every "+
				map[bool]string{false: "table and field", true: "table, field, report and parameter"}[len(pkg.Reports) > 0]+" that it needs."))
		})
		show(catalog.Findings{}, "")
	}
	first, ok := d.System(pkg.Name)
	if !ok || first.Type != pkg.Connection {
		first = fitting[0]
	}
	system.SetSelected(first.Name)
	return container.NewVBox(form.Row("System", system, nil, nil), verdict, errs, warnings)
}

// findingLines keeps a dialog within the window.
func findingLines(lines []string) string {
	const most = 14
	var sentences []string
	for _, line := range lines[:min(len(lines), most)] {
		sentences = append(sentences, widgets.Sentence(line))
	}
	return strings.Join(sentences, "\n") + when(len(lines) > most, fmt.Sprintf("\nAnd %d more.", len(lines)-most))
}
