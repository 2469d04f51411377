package editors

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/connect"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// diagnosisRow sums up the last test of a system, and leads to all that it found.
func (e *endpointEditor) diagnosisRow(f *form.Form) fyne.CanvasObject {
	lacks := widgets.NewProblemLine()
	f.Watch(func() {
		if lacks.SetError(nil); len(e.diagnosis.Missing) > 0 {
			lacks.Say(lacking(e.diagnosis), !e.diagnosis.Blocked())
		}
	})
	summary := f.Note(func() string {
		var facts []string
		for _, fact := range e.diagnosis.Facts {
			facts = append(facts, fact.Label+": "+fact.Value)
		}
		return joined(facts...)
	})
	show := widgets.NewButton("Show diagnosis", nil, func() { showDiagnosis(f, e.name(), e.diagnosis) })
	return f.When(func() bool { return e.diagnosed && e.outcome.success.Text != "" },
		container.NewVBox(form.Widths{form.Own, form.Rest}.Of(show, summary), lacks))
}

func lacking(d connect.Diagnosis) string {
	count := widgets.Count(len(d.Missing), "authorization", "authorizations")
	if d.Blocked() {
		return fmt.Sprintf("The user lacks %s, so not all Packages can run here.", count)
	}
	return fmt.Sprintf("The user lacks %s that the Packages can do without.", count)
}

func showDiagnosis(f *form.Form, system string, d connect.Diagnosis) {
	text := widgets.NewParagraph(d.Text())
	text.Selectable = true
	dialog := form.NewDialog(f, "Diagnosis of "+system)
	dialog.Width, dialog.Height = 760, 480
	var copier *widgets.Button
	copier = widgets.NewButton("Copy for the administrator", theme.ContentCopyIcon(), func() {
		fyne.CurrentApp().Clipboard().SetContent(d.Text())
		copier.SetIcon(theme.ConfirmIcon())
	})
	dialog.AddLeft(copier)
	dialog.AddDefault("Close", nil)
	dialog.Show(widgets.OnPanel(container.NewVScroll(text)), nil)
}
