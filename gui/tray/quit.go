package tray

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"spile/gui/jobs"
	"spile/gui/widgets"
)

// askToQuit quits at once if the scheduler is running nothing.
func (t *Tray) askToQuit() {
	jobs.Start(t.Scope, func(context.Context) ([]string, error) { return t.scheduler.Own(), nil }, func(running []string, _ error) {
		if len(running) == 0 {
			t.stop()
		} else {
			t.ask(running)
		}
	})
}

// ask has one window for all its questions, which it hides and never closes.
func (t *Tray) ask(running []string) {
	if t.question == nil {
		t.question = t.App.NewWindow("Quit Spile?")
		t.question.SetCloseIntercept(t.question.Hide)
	}
	w := t.question
	answer := func(label string, action func()) *widgets.Button {
		return widgets.NewButton(label, nil, func() {
			w.Hide()
			action()
		})
	}
	keep := answer("Keep running", func() {})
	keep.Importance = widget.HighImportance
	finish := t.do("", func() error { t.scheduler.Finish(); return nil })
	buttons := container.NewHBox(layout.NewSpacer(), answer("Stop and quit", t.stop), answer("Quit when done", func() {
		t.ending = true
		finish()
	}), keep)
	title := widgets.NewStrong("Still running: " + strings.Join(running, ", ")).Shrinking()
	text := widgets.NewParagraph("If you stop now, tables that are not yet published stay as they were. " +
		"A scheduled run goes on when the scheduler next starts.")
	w.SetContent(widgets.NewRoot(widgets.Pad(12, 10, container.NewBorder(widgets.Pad(0, 2, title), buttons, nil, nil, text))))
	w.Canvas().SetOnTypedKey(func(key *fyne.KeyEvent) {
		if key.Name == fyne.KeyEscape || key.Name == fyne.KeyReturn {
			w.Hide()
		}
	})
	w.Resize(fyne.NewSize(460, 140))
	w.CenterOnScreen()
	w.Show()
	w.RequestFocus()
}
