package runs

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/evidence"
	"spile/core/record"
	"spile/gui/desk"
	"spile/gui/jobs"
	"spile/gui/widgets"
)

// evidenceButtons open and save the evidence of the run that History shows.
type evidenceButtons struct {
	desk       *desk.Desk
	run        record.Run
	open, save *widgets.Button
}

func newEvidenceButtons(d *desk.Desk) *evidenceButtons {
	b := &evidenceButtons{desk: d}
	b.open = widgets.NewButton("Evidence", theme.DocumentIcon(), b.openPage)
	b.open.Hint = "Open the run's counts, totals and hashes in the browser, to read or print"
	b.save = widgets.NewIconButton(theme.DocumentSaveIcon(), "Save the evidence as HTML or JSON", func() { openSaveEvidence(d, b.run) })
	return b
}

func (b *evidenceButtons) show(run record.Run) {
	b.run = run
	widgets.Enable(b.open, run.Status != record.Running)
	widgets.Enable(b.save, run.Status != record.Running)
}

func (b *evidenceButtons) openPage() {
	d, run := b.desk, b.run
	jobs.Start(d.Scope, func(context.Context) (string, error) { return d.Runner.EvidencePage(run) }, func(path string, err error) {
		if err != nil {
			d.ShowError("Could not write the evidence", err)
		} else if err := fyne.CurrentApp().OpenURL(fileURL(path)); err != nil {
			d.ShowError("Could not open "+path+" in a browser", err)
		}
	})
}

// fileURL gives a Windows path the slash that it needs before its drive.
func fileURL(path string) *url.URL {
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
}

// evidenceSaver is the dialog that writes a run's evidence to a file.
type evidenceSaver struct {
	desk    *desk.Desk
	run     record.Run
	dialog  *widgets.Dialog
	path    *widgets.Path
	problem *widgets.ProblemLine
}

func openSaveEvidence(parent *desk.Desk, run record.Run) {
	d := parent.Child()
	s := &evidenceSaver{desk: d, run: run, problem: widgets.NewProblemLine()}
	folder := fyne.CurrentApp().Preferences().StringWithFallback(folderKey, d.Workspace.Dir())
	s.path = widgets.NewPath(d.Window, widgets.NewFile, filepath.Join(folder, "evidence-"+run.Task+"-"+run.ID+".html"))
	form := widgets.NewForm(widgets.Field{Label: "File (.html or .json)", Control: s.path})
	s.dialog = widgets.NewDialog(d.Window, "Save the evidence of "+when(run.Started), container.NewVBox(widgets.Pad(5, 0, form), s.problem))
	s.dialog.Width, s.dialog.OnClosed = 720, d.Close
	s.dialog.Add("Close", nil)
	s.dialog.AddDefault("Save", s.check)
	s.dialog.Open(s.path.Entry)
}

func (s *evidenceSaver) check() {
	if err := evidence.CheckPath(s.path.Path()); err != nil {
		s.fail(err)
	} else if err := writeOrAsk(s.desk, s.path.Path(), s.write); err != nil {
		s.fail(err)
	}
}

func (s *evidenceSaver) write(path string) {
	d := s.desk
	jobs.Start(d.Scope, func(context.Context) (evidence.Evidence, error) { return d.Runner.WriteEvidence(s.run, path) }, func(_ evidence.Evidence, err error) {
		if err != nil {
			s.fail(err)
			return
		}
		fyne.CurrentApp().Preferences().SetString(folderKey, filepath.Dir(path))
		s.dialog.Close()
		widgets.Inform(d.Window, "Saved the evidence", path)
	})
}

func (s *evidenceSaver) fail(err error) {
	s.problem.SetError(err)
	s.dialog.Refresh()
}
