package editors

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spile/core/access"
	"spile/core/connect"
	"spile/core/project"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/look"
	"spile/gui/widgets"
)

// outcome shows how a job goes, and then how it went.
type outcome struct {
	form    *form.Form
	busy    *widgets.Busy
	success *widgets.Text
	failure error
}

func newOutcome(f *form.Form) *outcome {
	o := &outcome{form: f, busy: widgets.NewBusy(), success: widgets.NewText("").Shrinking()}
	o.busy.OnCancelled = f.Load
	return o
}

func (o *outcome) clear() {
	o.busy.Cancel()
	o.success.SetText("")
	o.failure = nil
}

// start runs work, which says in words what it achieved. succeeded follows it.
func (o *outcome) start(text string, work func(context.Context) (string, error), succeeded func()) {
	o.clear()
	desk.Start(o.form.Desk, o.busy, text, work, func(words string, err error) {
		if o.failure = err; err == nil {
			o.success.SetText(words)
			succeeded()
		}
		o.form.Load()
	})
	o.form.Load()
}

// beside returns the outcome next to the button that leads to it.
func (o *outcome) beside(f *form.Form, button *widgets.Button) fyne.CanvasObject {
	failure := widgets.NewProblemLine()
	f.Watch(func() {
		if o.failure == nil {
			failure.SetError(nil)
		} else {
			failure.Say(widgets.Explain(o.failure), false)
		}
	})
	details := widgets.NewFlatButton("Details", theme.InfoIcon(), func() { f.Desk.ShowError(button.Text+" failed", o.failure) })
	tick := container.NewCenter(widget.NewIcon(look.Tinted(theme.ConfirmIcon(), theme.ColorNameSuccess)))
	return container.NewVBox(form.Widths{form.Own, form.Own, form.Own, form.Own, form.Rest}.Of(button, o.busy,
		f.When(func() bool { return o.failure != nil }, details),
		f.When(func() bool { return o.success.Text != "" }, widgets.Pad(3, 0, tick)), o.success), failure)
}

// secretRow returns the field for a secret, which shows while the keyring is where it belongs.
func (e *endpointEditor) secretRow(f *form.Form, s connect.Setting) fyne.CanvasObject {
	entry := widgets.NewEntry("")
	entry.Password = true
	entry.OnChanged, entry.OnSubmitted = func(string) { f.Load() }, func(string) { e.test() }
	e.typed[s.Key] = entry
	store := widgets.NewButton("Store", nil, func() {
		keep := e.keeper()
		e.diagnosed = false
		e.outcome.start("Opening the keyring…", func(context.Context) (string, error) {
			return "Stored in the keyring.", keep()
		}, e.forgetTyped)
	})
	store.Hint = "Put it into the keyring without a test"
	f.Enabled(func() bool { return entry.Text != "" }, store)
	needed := func() bool {
		return slices.ContainsFunc(e.keyringSecrets(), func(needed access.Secret) bool { return needed.Key == s.Key })
	}
	f.Enabled(needed, entry)
	f.Watch(func() {
		if text := map[bool]string{false: "None is needed so far", true: "Type to set or replace it"}[needed()]; text != entry.PlaceHolder {
			entry.SetPlaceHolder(text)
		}
	})
	return f.When(func() bool { return e.shows(s) && e.endpoint().Values[s.EnvKey()] == "" }, settingRow(s.Label, form.Widths{form.Rest, form.Own}.Of(entry, store),
		"goes into the keyring when a test succeeds, and never into a file", nil))
}

func (e *endpointEditor) keyringSecrets() []access.Secret {
	return slices.DeleteFunc(e.desk.Catalog.Secrets(e.endpoint()), func(s access.Secret) bool { return s.Variable != "" })
}

// secrets returns those that were typed and are needed.
func (e *endpointEditor) secrets() connect.Values {
	secrets := connect.Values{}
	for _, s := range e.keyringSecrets() {
		if entry := e.typed[s.Key]; entry != nil && entry.Text != "" {
			secrets[s.Key] = entry.Text
		}
	}
	return secrets
}

// keeper returns a function that stores the typed secrets, from any goroutine.
func (e *endpointEditor) keeper() func() error {
	needed, typed, keyring := e.keyringSecrets(), e.secrets(), e.desk.Catalog
	return func() error {
		var errs []error
		for _, s := range needed {
			if typed[s.Key] != "" {
				errs = append(errs, keyring.Store(s, typed[s.Key]))
			}
		}
		return errors.Join(errs...)
	}
}

func (e *endpointEditor) forgetTyped() {
	for _, entry := range e.typed {
		entry.Load("")
	}
}

func (e *endpointEditor) testRow(f *form.Form) fyne.CanvasObject {
	tested := e.account()
	f.Watch(func() {
		if now := e.account(); now != tested {
			tested = now
			e.outcome.clear()
		}
	})
	button := widgets.NewButton("Test connection", nil, e.test)
	f.Enabled(e.testable, button)
	return form.Widths{settingLabelWidth, form.Rest}.Of(form.Gap(), container.NewVBox(e.outcome.beside(f, button), e.diagnosisRow(f)))
}

func (e *endpointEditor) testable() bool {
	return !e.outcome.busy.Visible() && !slices.ContainsFunc(e.desk.Snapshot().ProblemsAt(project.ConfigPath, e.path()()...),
		func(p project.Problem) bool { return !p.Warning })
}

// test logs on once, and keeps the typed secrets if they were right.
func (e *endpointEditor) test() {
	if !e.testable() {
		return
	}
	endpoint, secrets, keep, system, sap := e.endpoint(), e.secrets(), e.keeper(), e.isSystem(), e.desk.Catalog
	models, diagnosis := e.form.Models(), connect.Diagnosis{}
	e.outcome.start("Connecting…", func(ctx context.Context) (string, error) {
		var err error
		words := "The destination can be written to."
		if system {
			diagnosis, err = sap.Diagnose(ctx, models, endpoint, secrets)
			words = "Logged on: " + diagnosis.Logon() + "."
		} else {
			err = sap.TestDestination(ctx, endpoint, secrets)
		}
		if err != nil {
			return "", err
		}
		if err := keep(); err != nil {
			return "", fmt.Errorf("the connection works, but %w", err)
		}
		return words + when(len(secrets) > 0, " The password is in the keyring."), nil
	}, func() {
		e.diagnosis, e.diagnosed = diagnosis, system
		e.forgetTyped()
	})
}
