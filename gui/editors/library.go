package editors

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/model"
	"spile/core/project"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
	"spile/resources"
)

// addPackage offers an empty Package, and those of the library, which are imported as a colleague's are.
func addPackage(d *desk.Desk) {
	library, err := project.ReadLibrary(resources.Library(), d.Connectors)
	if err != nil {
		d.ShowError("Could not add a Package", err)
		return
	}
	dialog := form.NewDialog(form.New(d), "Add Package")
	dialog.Width, dialog.Height = 860, 560
	empty, page := newEmptyPackage(dialog), container.NewStack()
	titles := []string{"Empty Package"}
	for _, ready := range library {
		titles = append(titles, project.Title(ready.Package))
	}
	list := widgets.NewList(func() int { return len(titles) },
		func() fyne.CanvasObject { return widgets.Pad(4, 4, widgets.NewText("").Shrinking()) },
		func(i int, row fyne.CanvasObject) {
			row.(*fyne.Container).Objects[0].(*widgets.Text).SetText(titles[i])
		})
	var proceed func()
	dialog.Add("Cancel", nil)
	button := dialog.AddDefault("Add", func() { proceed() })
	show := func(content fyne.CanvasObject, label string, next func()) {
		page.Objects, proceed = []fyne.CanvasObject{content}, next
		button.SetText(label)
		page.Refresh()
		dialog.Form.Load()
	}
	list.OnSelected = func(i int) {
		if i == 0 {
			show(empty.content, "Add", empty.add)
			return
		}
		show(aboutPackage(library[i-1].Package), "Continue", dialog.Then(func() { review(d, library[i-1]) }))
	}
	list.Select(0)
	dialog.Show(container.NewBorder(nil, nil, widgets.Wide(220, widgets.OnPanel(list)), nil, page), empty.name)
}

// emptyPackage asks for what an empty Package needs.
type emptyPackage struct {
	content fyne.CanvasObject
	name    *widgets.Entry
	add     func()
}

func newEmptyPackage(dialog *form.Dialog) emptyPackage {
	d, proposed := dialog.Form.Desk, ""
	if systems := d.Snapshot().Models.Config.Systems; len(systems) > 0 {
		proposed = systems[0].Type
	}
	entry, problem := widgets.NewEntry("such as "+nameExamples[model.PackageKind]), widgets.NewProblemLine()
	connection := typeSelect(d.Connectors.Sources, proposed)
	add := func() {
		name := strings.TrimSpace(entry.Text)
		err := checkNewName(model.PackageKind, name, namesOf(d.Snapshot().Models, model.PackageKind, ""))
		if err == nil {
			err = d.Workspace.Edit("Add Package", func(m *model.Project) error {
				m.AddPackage(name).Connection = d.Connectors.Sources[connection.SelectedIndex()].Type
				return nil
			})
		}
		if problem.SetError(err); err != nil {
			dialog.Form.Load()
			return
		}
		dialog.Close()
		d.Go(desk.Overview(name))
	}
	return emptyPackage{name: entry, add: add, content: form.Scrolled(
		widgets.NewParagraph("Choose the tables yourself, or start from one of the ready Packages on the left."),
		form.Row("Name", entry, nil, nil), form.Row("Connection", connection, nil, nil), problem)}
}

func aboutPackage(p *model.Package) fyne.CanvasObject {
	tables := container.NewVBox()
	for _, t := range p.Tables {
		if !t.Virtual {
			tables.Add(form.Widths{80, form.Rest}.Of(widgets.NewText(t.Source), widgets.NewMuted(t.Description).Shrinking()))
		}
	}
	return form.Scrolled(widgets.NewParagraph(p.Description), form.Section("What it reads", tables))
}
