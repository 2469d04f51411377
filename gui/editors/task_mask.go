package editors

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/access"
	"spile/core/mask"
	"spile/core/model"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// maskingTab is where a Task's masking is turned on, and its key is kept.
type maskingTab struct {
	taskEditor
	busy *widgets.Busy
	// key or failure answers for the key that sought names.
	sought  string
	key     mask.Key
	failure error
}

func (e taskEditor) maskingTab(f *form.Form, showing func() bool) fyne.CanvasObject {
	m := &maskingTab{taskEditor: e, busy: widgets.NewBusy()}
	m.busy.OnCancelled = f.Load
	f.Watch(func() {
		// A locked keyring asks for its password, so it is opened only for those who look.
		if t := e.task(); showing() && t.Mask && m.sought != t.KeyName()+"\n"+t.MaskKeyEnv {
			m.seek()
		}
	})
	on := f.Check("Write pseudonyms in place of personal values", form.Derived(e.subject, "Change masking",
		func(t model.Task) bool { return t.Mask },
		func(t *model.Task, on bool) {
			if t.Mask = on; !on {
				t.MaskKeyName, t.MaskKeyEnv = "", ""
			}
		}))
	name := f.Entry(model.DefaultKeyName, form.Field(e.subject, "Change key name", func(t *model.Task) *string { return &t.MaskKeyName }))
	variable := f.Entry("None: the keyring holds it", form.Field(e.subject, "Change key variable", func(t *model.Task) *string { return &t.MaskKeyEnv }))
	help := widgets.NewParagraph("The same key gives the same pseudonyms in every table and Task. " +
		"After a change of the key or of the personal fields, the Task must be reloaded from Initial.")
	keyRows := container.NewVBox(
		f.When(func() bool { return m.inKeyring() || e.task().MaskKeyName != "" }, form.WideRow("Key name", name, f.At(e.path("mask_key_name"), name))),
		form.WideRow("Key variable", variable, f.At(e.path("mask_key_env"), variable)),
		form.WideRow("Key", container.NewVBox(m.keyRow(f), help), nil))
	return form.Widths{form.Rest, form.Rest}.Of(
		form.Scrolled(form.WideRow("Masking", on, f.At(e.path("mask"), on)), f.When(func() bool { return e.task().Mask }, keyRows)),
		widgets.Pad(10, 4, m.markedFields(f)))
}

func (m *maskingTab) inKeyring() bool { return m.task().MaskKeyEnv == "" }

func (m *maskingTab) keyRow(f *form.Form) fyne.CanvasObject {
	fresh := widgets.NewButton("New key", theme.ContentAddIcon(), func() { m.store(mask.NewKey(), false) })
	fresh.Hint = "Make a random key, and put it into the keyring"
	enter := widgets.NewButton("Enter key…", nil, m.enter)
	enter.Hint = "Put a colleague's key into the keyring"
	show := widgets.NewButton("Show key…", nil, m.show)
	show.Hint = "Show the key, for a colleague or a safe"
	f.Enabled(func() bool { return m.key.ID() != "" }, show)
	problem := f.At(nil, nil)
	problem.Doubt = func() error {
		switch {
		case !m.task().Mask:
			return nil
		case m.inKeyring() && errors.Is(m.failure, access.ErrNoMaskKey):
			return errors.New("the keyring holds no key of this name: make a new one, or enter a colleague's")
		}
		return m.failure
	}
	found := f.Note(func() string {
		return "Found in the " + map[bool]string{true: "keyring", false: "environment"}[m.inKeyring()] + ", with the id " + m.key.ID()
	})
	return container.NewVBox(container.NewHBox(f.When(m.inKeyring, fresh), f.When(m.inKeyring, enter), show), m.busy,
		f.When(func() bool { return m.key.ID() != "" }, found), problem.Line)
}

func (m *maskingTab) seek() {
	task, keyring := m.task(), m.desk.Catalog
	m.sought, m.key, m.failure = task.KeyName()+"\n"+task.MaskKeyEnv, mask.Key{}, nil
	desk.Start(m.desk, m.busy, "Looking for the key…", func(context.Context) (mask.Key, error) { return keyring.MaskKey(task) },
		func(key mask.Key, err error) {
			m.key, m.failure = key, err
			m.form.Load()
		})
}

func (m *maskingTab) store(key mask.Key, replace bool) {
	task, keyring := m.task(), m.desk.Catalog
	desk.Start(m.desk, m.busy, "Opening the keyring…", func(context.Context) (mask.Key, error) {
		return key, keyring.StoreMaskKey(task, key, replace)
	}, func(_ mask.Key, err error) {
		if errors.Is(err, access.ErrOtherMaskKey) {
			m.desk.Confirm("Replace the masking key", widgets.Sentence(err.Error())+" Without a copy it is lost, and all that it masked must be reloaded.\n\n"+
				"To keep it, cancel, and give this Task another key name.", "Replace", func() { m.store(key, true) })
		} else if err != nil {
			m.desk.ShowError("Could not store the key", err)
		}
		m.seek()
		m.form.Load()
	})
	m.form.Load()
}

func (m *maskingTab) enter() {
	entry := widgets.NewEntry("")
	entry.Password = true
	m.desk.Ask("Enter a masking key", "Store", []widgets.Field{{Label: "Masking key", Control: entry}}, func() error {
		key, err := mask.ParseKey(entry.Text)
		if err == nil {
			m.store(key, false)
		}
		return err
	})
}

func (m *maskingTab) show() {
	key := m.key
	dialog := widgets.NewDialog(m.desk.Window, "Masking key "+key.ID(), widgets.NewMessage(key.Reveal()+"\n\n"+
		"Whoever has the key can tell which person a pseudonym stands for. Keep a copy in a safe place, and never send it along with the results."))
	dialog.Add("Copy", dialog.Then(func() { fyne.CurrentApp().Clipboard().SetContent(key.Reveal()) }))
	dialog.AddDefault("Close", nil)
	dialog.Open(nil)
}

func (m *maskingTab) markedFields(f *form.Form) fyne.CanvasObject {
	list := form.NewList(nil, form.Column{Title: "Table", Width: 150}, form.Column{Title: "Personal fields", Width: form.Rest})
	list.OnChosen = func(item form.Item) {
		ref := m.runs().Writer(item.Value)
		if t, ok := m.runs().Table(item.Value); ok {
			ref = t.Ref()
		}
		m.desk.Go(desk.Route{Package: m.runs().Name, Ref: ref})
	}
	f.Watch(func() {
		var items []form.Item
		for _, t := range m.runs().Marked() {
			items = append(items, form.Named(t.Name, strings.Join(t.Personal, ", ")))
		}
		list.SetItems(items, fmt.Sprintf("No field is marked. Each table has a tab %s.", personalTitle))
	})
	return list.Content
}
