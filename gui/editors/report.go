package editors

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/data"
	"spile/core/model"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// reportEditor is the page of a report.
type reportEditor struct {
	*page
	subject form.Subject[model.Report]
	// output is the columns of the last preview.
	output *data.Schema
}

func addReport(d *desk.Desk, pkg string) {
	askReport(d, "Add report", "", func(source string) error {
		var ref model.Ref
		err := d.Workspace.Edit("Add report", packageNamed(pkg).Change(func(p *model.Package) { ref = p.AddReport(source).Ref() }))
		if err == nil {
			d.Go(desk.Route{Package: pkg, Ref: ref})
		}
		return err
	})
}

// askReport asks for the name of a transaction or program.
func askReport(d *desk.Desk, title, proposal string, submit func(source string) error) {
	entry := widgets.NewEntry("such as FBL3N or RFITEMGL")
	entry.Text = proposal
	d.Ask(title, "Continue", []widgets.Field{{Label: "Transaction or program", Control: entry}}, func() error {
		words := strings.Fields(entry.Text)
		if len(words) != 1 {
			return errors.New("enter the name of one transaction or program, whose output is a table")
		}
		return submit(words[0])
	})
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (p *page) reportPage() fyne.CanvasObject {
	e := reportEditor{p, element(p, (*model.Package).EditReport), new(data.Schema)}
	settings := container.NewVBox(e.settings(), e.allowance())
	tabs := p.form.Tabs(
		form.Tab{Title: "Parameters", Build: e.parametersTab},
		form.Tab{Title: "Filters", Build: func(f *form.Form, _ func() bool) fyne.CanvasObject {
			return form.Scrolled(p.relations(f, reportFilters, "Filters", "A filter gives its values to a parameter of the report."))
		}},
		form.Tab{Title: personalTitle, Build: e.personalTab},
		form.Tab{Title: "Preview", Build: e.previewTab},
	)
	return p.frame(e.subtitle, form.Below(widgets.Pad(10, 0, settings), tabs))
}

func (e reportEditor) report() model.Report { return e.subject.In(e.form.Models()) }

func questionOf(r model.Report) question { return question{source: r.Source, report: true} }

func (e reportEditor) described() answer { return e.dictionary.seek(questionOf(e.report())) }

func (e reportEditor) subtitle() string {
	described := e.described().report
	return joined("Report", described.Description, when(described.Program != "" && described.Program != e.name(), "program "+described.Program))
}

func (e reportEditor) settings() fyne.CanvasObject {
	f := e.form
	source := widgets.NewButton("", theme.DocumentCreateIcon(), func() {
		askReport(e.desk, "Run another report", e.report().Source, func(source string) error {
			return e.desk.Workspace.Edit("Change report", e.subject.Change(func(r *model.Report) { r.Source = source }))
		})
	})
	source.Hint = "Run another transaction or program"
	strategy := form.Select(f, form.Always(model.ReportStrategies), titled,
		form.Field(e.subject, "Change strategy", func(r *model.Report) *model.Strategy { return &r.Strategy }))
	f.Watch(func() {
		if name := e.report().Source; name != source.Text {
			source.SetText(name)
		}
		strategy.Hint = widgets.Sentence(strategyHelp[e.report().Strategy])
	})
	variant := f.Picker("Select variant", e.variants,
		form.Field(e.subject, "Change variant", func(r *model.Report) *string { return &r.SAPVariant }))
	variant.PlaceHolder = "None"
	return container.NewVBox(
		form.Widths{form.Own, form.Own, form.Own, 116, form.Own, 150, form.Own, form.Rest}.Of(
			widgets.NewMuted("SAP report"), source, widgets.NewMuted("Strategy"), strategy, widgets.NewMuted("Variant in SAP"), variant,
			widgets.NewMuted("Description"), description(f, e.subject, func(r *model.Report) *string { return &r.Description })),
		f.At(e.path("source"), source).Line)
}

// variants can always be typed, since SAP lists only those of the logon client.
func (e reportEditor) variants() form.Offer {
	described := e.described().report
	none := form.Item{Cells: []string{"None", "the report's own defaults"}}
	if described.Variant != "" {
		none.Cells[1] = "the transaction's own variant, " + described.Variant
	}
	offer := form.Offer{Open: true, Items: []form.Item{none}}
	for _, v := range described.Variants {
		offer.Items = append(offer.Items, form.Named(v.Value, v.Description))
	}
	return offer
}
