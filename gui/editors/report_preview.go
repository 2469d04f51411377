package editors

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/model"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// reportPreview runs the report only when its button is pressed, unlike the
// preview of a table, which follows every edit.
type reportPreview struct {
	reportEditor
	inquiry *inquiry
	grid    *widgets.Grid
	// shown says what the grid holds, and ranWith on what that depended.
	shown, ranWith string
}

func (e reportEditor) previewTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	p := &reportPreview{reportEditor: e, inquiry: newInquiry(e.page, f), grid: widgets.NewGrid()}
	run := widgets.NewFlatButton("Run preview", theme.MediaPlayIcon(), p.run)
	run.Hint = "Run the whole report in SAP, and show its output"
	bar := form.Widths{form.Rest, form.Own}.Of(f.Note(p.note), container.NewHBox(p.inquiry.busy, run))
	f.Watch(func() { widgets.Enable(run, !p.inquiry.busy.Visible()) })
	return form.Below(widgets.Pad(10, 2, container.NewVBox(bar, p.inquiry.problem)), container.NewStack(
		f.When(func() bool { return p.shown != "" }, p.grid),
		f.When(func() bool { return p.shown == "" }, widgets.NewEmpty(
			"A preview runs the whole report in SAP, so it starts only when you press Run preview.", "", nil))))
}

func (p *reportPreview) inputs() string {
	r := p.report()
	return fmt.Sprint(r.Source, r.SAPVariant, r.Filters, p.pkg().Filters, p.filterValuesUsed())
}

func (p *reportPreview) note() string {
	if p.shown != "" && p.ranWith != p.inputs() {
		return joined(p.shown, "from before your last change")
	}
	return joined(p.shown, when(len(p.report().Filters) > 0, when(p.shown == "", "Runs ")+p.filterValuesUsed()))
}

func (p *reportPreview) run() {
	name, sap, inputs := p.name(), p.desk.Catalog, p.inputs()
	var refusing *model.Endpoint
	inquire(p.inquiry, "Running the report…", func(ctx context.Context, d catalog.Draft) (connect.ReportOutput, error) {
		output, err := sap.PreviewReport(ctx, d, name)
		if errors.Is(err, model.ErrNotAllowed) {
			refusing = &d.System
		}
		return output, err
	}, func(output connect.ReportOutput, ok bool) {
		p.grid.SetBatch(output.Rows)
		*p.output = output.Rows.Schema
		if p.shown, p.ranWith = when(ok, widgets.Count(output.Rows.Len(), "row", "rows")), inputs; ok {
			p.inquiry.problem.Say(bullets(output.Warnings), true)
		} else if refusing != nil {
			p.inquiry.problem.SetError(nil)
			p.allow(*refusing, p.run)
		}
	})
	p.form.Load()
}
