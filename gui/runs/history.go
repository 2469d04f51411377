package runs

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spile/core/record"
	"spile/gui/desk"
	"spile/gui/jobs"
	"spile/gui/look"
	"spile/gui/widgets"
)

// mostRuns is how far back the History tab reaches.
const mostRuns = 500

// history is the History tab: the selected Task's runs beside one of them in detail.
type history struct {
	content *fyne.Container
	stale   bool

	desk     *desk.Desk
	loading  *jobs.Job
	runs     []record.Run
	chosen   string
	list     *widgets.List
	detail   *report
	evidence *evidenceButtons
	view     fyne.CanvasObject
}

func newHistory(d *desk.Desk) *history {
	h := &history{content: container.NewStack(), desk: d, stale: true, evidence: newEvidenceButtons(d)}
	h.detail = newReport(d, runColumns, h.evidence.open, h.evidence.save)
	h.list = widgets.NewList(func() int { return len(h.runs) }, func() fyne.CanvasObject {
		status := widgets.NewMuted("").Shrinking()
		return widgets.Columns(lineHeight+1, []float32{iconWidth, 140, 0}, widgets.Pad(4, 2, widget.NewIcon(nil)), widgets.NewText(""), status)
	}, func(i int, row fyne.CanvasObject) {
		cells, run := row.(*fyne.Container).Objects, h.runs[i]
		widgets.SetIcon(cells[0].(*fyne.Container).Objects[0].(*widget.Icon), statusIcon(runMark(run)))
		cells[1].(*widgets.Text).SetText(when(run.Started))
		status := runTitle(run)
		if slices.Contains(unseen(d), run.ID) {
			status += ", new"
		}
		cells[2].(*widgets.Text).SetText(status)
	})
	h.list.OnSelected = func(i int) {
		run := h.runs[i]
		if h.chosen = run.ID; i == 0 {
			h.chosen = "" // so that the detail stays with the latest
		}
		h.evidence.show(run)
		h.detail.show(runHeading(run, d.Now()), runLines(run, d.Now()))
	}
	side := container.NewStack(widgets.NewFill(look.Stripe), widgets.Wide(270, h.list))
	h.view = container.NewBorder(nil, nil, side, nil, h.detail.content)
	d.OnRun(func(run record.Run) {
		if h.chosen == "" && len(h.runs) > 0 && h.runs[0].ID == run.ID {
			h.runs[0] = run
			h.list.OnSelected(0)
		}
	})
	return h
}

func (h *history) load() {
	if !h.stale {
		return
	}
	h.stale = false
	h.loading.Cancel()
	d, task := h.desk, h.desk.Task()
	if task == "" {
		h.show(nil, nil)
		return
	}
	h.loading = jobs.Start(d.Scope, func(context.Context) ([]record.Run, error) { return d.Runner.History(task, mostRuns) }, h.show)
}

func (h *history) show(runs []record.Run, err error) {
	h.list.UnselectAll()
	h.runs = runs
	switch {
	case err != nil:
		swap(h.content, failure(h.desk, "Could not read the history", err, func() {
			h.stale = true
			h.load()
		}))
	case len(runs) == 0:
		swap(h.content, notice("Every run of the Task will be listed here, with what it read and wrote."))
	default:
		swap(h.content, h.view)
		h.list.Refresh()
		h.list.Select(max(0, slices.IndexFunc(runs, func(run record.Run) bool { return run.ID == h.chosen })))
	}
}
