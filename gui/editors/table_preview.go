package editors

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/catalog"
	"spile/core/data"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// inquiry is a question to SAP about a Package as it is being edited.
type inquiry struct {
	page    *page
	form    *form.Form
	busy    *widgets.Busy
	problem *widgets.ProblemLine
}

func newInquiry(p *page, f *form.Form) *inquiry {
	q := &inquiry{p, f, widgets.NewBusy(), widgets.NewProblemLine()}
	q.busy.OnCancelled = f.Load
	return q
}

// inquire asks in the background, in place of any earlier question. answered
// gets the zero value if there is no answer.
func inquire[T any](q *inquiry, text string, ask func(context.Context, catalog.Draft) (T, error), answered func(T, bool)) {
	draft, ok := q.page.desk.Draft(q.page.route.Package)
	q.problem.SetError(nil)
	desk.Start(q.form.Desk, q.busy, text, func(ctx context.Context) (none T, _ error) {
		if !ok {
			return none, errNoSystem
		}
		return ask(ctx, draft)
	}, func(result T, err error) {
		if err != nil {
			q.problem.Say(widgets.Explain(err), false)
			result = *new(T)
		}
		answered(result, err == nil)
		q.form.Load()
	})
	q.form.Arrange()
}

// whenStale calls ask while the tab shows, if what the table reads has changed since it last did.
func (e tableEditor) whenStale(f *form.Form, showing func() bool, ask func()) {
	asked := ""
	f.Watch(func() {
		if !showing() {
			return
		}
		t := e.table()
		if now := fmt.Sprint(t.Source, t.Fields == nil, t.Fields, t.Exclude, t.Filters, e.pkg().Filters, e.valuesUsed()); now != asked {
			asked = now
			ask()
		}
	})
}

// filterValuesUsed says where the filters of a preview get their values.
func (p *page) filterValuesUsed() string {
	if draft, _ := p.desk.Draft(p.route.Package); draft.Task != nil {
		return "with the Initial values of Task " + draft.Task.Name
	}
	return "with the filters' defaults"
}

func (e tableEditor) valuesUsed() string {
	t := e.table()
	return joined(when(len(t.Filters) > 0, e.filterValuesUsed()), when(len(t.DependsOn) > 0, "dependencies are left aside"))
}

func (e tableEditor) previewTab(f *form.Form, showing func() bool) fyne.CanvasObject {
	const most = 100
	rows, counting, grid, total := newInquiry(e.page, f), newInquiry(e.page, f), widgets.NewGrid(), widgets.NewStrong("")
	shown, sap := "", e.desk.Catalog
	ask := func() {
		name := e.name()
		total.SetText("")
		counting.busy.Cancel()
		inquire(rows, "Reading…", func(ctx context.Context, d catalog.Draft) (data.Batch, error) {
			return sap.Preview(ctx, d, name, most)
		}, func(batch data.Batch, ok bool) {
			grid.SetBatch(batch)
			shown = when(ok, when(batch.Len() == most, "First ")+widgets.Count(batch.Len(), "row", "rows"))
		})
	}
	e.whenStale(f, showing, ask)
	count := widgets.NewFlatButton("Count rows", theme.ListIcon(), func() { e.count(counting, total) })
	count.Hint = "SAP cannot count, so every key is read. On a large table that takes long."
	bar := form.Widths{form.Rest, form.Own}.Of(f.Note(func() string { return joined(shown, e.valuesUsed()) }),
		container.NewHBox(rows.busy, counting.busy, total, count, widgets.NewFlatButton("Refresh", theme.ViewRefreshIcon(), ask)))
	return form.Below(widgets.Pad(10, 2, container.NewVBox(bar, rows.problem, counting.problem)), grid)
}

func (e tableEditor) count(q *inquiry, total *widgets.Text) {
	name, sap, scope := e.name(), e.desk.Catalog, e.desk.Scope
	total.SetText("")
	inquire(q, "Counting…", func(ctx context.Context, d catalog.Draft) (int64, error) {
		return sap.Count(ctx, d, name, func(n int64) {
			scope.Post(func() {
				q.busy.SetText("Counting: " + widgets.Number(n) + "…")
				q.form.Arrange()
			})
		})
	}, func(n int64, ok bool) { total.SetText(when(ok, widgets.Count(n, "row", "rows")+" in all")) })
}

func (e tableEditor) queryTab(f *form.Form, showing func() bool) fyne.CanvasObject {
	q, statement, notes := newInquiry(e.page, f), widgets.NewParagraph(""), widgets.NewParagraph("")
	statement.Selectable = true // not in Fyne's monospace font, which loses underscores at this size
	ask := func() {
		name, source, sap := e.name(), e.table().Source, e.desk.Catalog
		inquire(q, "Planning…", func(ctx context.Context, d catalog.Draft) (catalog.Query, error) {
			return sap.Query(ctx, d, name)
		}, func(query catalog.Query, ok bool) {
			statement.SetText(when(ok, e.statement(source, query)))
			notes.SetText(bullets(queryNotes(query)))
		})
	}
	e.whenStale(f, showing, ask)
	copier := widgets.NewFlatButton("Copy", theme.ContentCopyIcon(), func() { fyne.CurrentApp().Clipboard().SetContent(statement.Text) })
	bar := form.Widths{form.Rest, form.Own}.Of(f.Note(func() string { return joined("What is sent to SAP", e.valuesUsed()) }),
		container.NewHBox(q.busy, copier, widgets.NewFlatButton("Refresh", theme.ViewRefreshIcon(), ask)))
	return form.Below(widgets.Pad(10, 2, container.NewVBox(bar, q.problem)),
		form.Scrolled(f.When(func() bool { return statement.Text != "" }, widgets.OnPanel(widgets.Pad(4, 4, statement))), notes))
}

func (e tableEditor) statement(source string, q catalog.Query) string {
	if e.isEntitySet() {
		return "GET " + source + "\n$select=" + strings.Join(q.Fields, ", ") + when(q.Where != "", "\n$filter="+q.Where)
	}
	return "SELECT " + strings.Join(q.Fields, ", ") + "\nFROM " + source + when(q.Where != "", "\nWHERE "+q.Where)
}

func queryNotes(q catalog.Query) []string {
	var notes []string
	for _, filter := range q.Filters {
		notes = append(notes, "filter "+filter)
	}
	if len(q.Widened) > 0 {
		notes = append(notes, "SAP cannot be asked exactly for "+strings.Join(q.Widened, ", ")+", so Spile narrows the rows itself")
	}
	return append(append(notes, q.Notes...), q.Warnings...)
}
