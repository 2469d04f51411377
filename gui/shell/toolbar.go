package shell

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spile/core/model"
	"spile/gui/desk"
	"spile/gui/look"
	"spile/gui/widgets"
)

// addable is a kind of thing under the label that the toolbar and the menu give it.
type addable struct {
	kind  model.Kind
	label string
}

var (
	elementKinds = []addable{
		{model.TableKind, "Table"}, {model.VirtualTableKind, "Virtual Table"}, {model.FilterKind, "Filter"},
		{model.RepositoryKind, "Repository"}, {model.RealTimeKind, "Real-Time"}, {model.ReportKind, "Report"},
	}
	projectKinds = []addable{
		{model.PackageKind, "Package"}, {model.TaskKind, "Task"}, {model.SystemKind, "System"}, {model.DestinationKind, "Destination"},
	}
)

// toolbar adds to the Package whose page is showing, or else to the project.
type toolbar struct {
	content fyne.CanvasObject
	desk    *desk.Desk

	back, save, undo, redo            *widgets.Button
	row, ofPackage, ofProject, source *fyne.Container
	name                              *widgets.Button
	system                            *widgets.Select
	adds                              map[model.Kind]*widgets.Button
}

func newToolbar(d *desk.Desk, add func(model.Kind)) *toolbar {
	t := &toolbar{desk: d, adds: map[model.Kind]*widgets.Button{}}
	t.back = widgets.NewIconButton(theme.NavigateBackIcon(), "Back (Alt+Left)", d.Back)
	t.save = widgets.NewIconButton(theme.DocumentSaveIcon(), "Save (Ctrl+S)", func() { d.Save(nil) })
	t.undo = widgets.NewIconButton(theme.ContentUndoIcon(), "", func() { d.Workspace.Undo() })
	t.redo = widgets.NewIconButton(theme.ContentRedoIcon(), "", func() { d.Workspace.Redo() })

	t.name = widgets.NewFlatButton("", look.Icon(model.PackageKind), func() { d.Go(d.Home()) })
	t.name.Hint = "The Package's overview"
	t.ofPackage = container.NewHBox(widgets.Pad(4, 4, widget.NewSeparator()), t.name, widgets.Pad(4, 4, widget.NewSeparator()))
	for _, a := range elementKinds {
		button := widgets.NewFlatButton(a.label, theme.ContentAddIcon(), func() { add(a.kind) })
		button.Hint = "Add a " + string(a.kind) + " to the Package"
		t.adds[a.kind] = button
		t.ofPackage.Add(button)
	}
	t.ofProject = container.NewHBox(widgets.Pad(4, 4, widget.NewSeparator()))
	for _, a := range projectKinds {
		t.ofProject.Add(widgets.NewFlatButton(a.label, theme.ContentAddIcon(), func() { add(a.kind) }))
	}
	t.ofProject.Hide() // since both sets at once would widen the window beyond a small screen
	t.system = widgets.NewSelect(nil, func(name string) { d.SetSystem(d.Route().Package, name) })
	t.system.Hint, t.system.PlaceHolder = "The system that tables, fields and previews come from while you edit", "No system"
	t.source = container.NewHBox(widgets.NewMuted("Metadata from"), widgets.Wide(130, t.system))

	t.row = container.NewHBox(t.back, t.save, t.undo, t.redo, t.ofPackage, t.ofProject, layout.NewSpacer(), t.source)
	t.content = widgets.OnPanel(container.New(layout.NewCustomPaddedVBoxLayout(0), widgets.Pad(6, 3, t.row), widget.NewSeparator()))
	return t
}

func (t *toolbar) refresh() {
	d, snapshot := t.desk, t.desk.Snapshot()
	widgets.Enable(t.back, d.CanGoBack())
	widgets.Enable(t.save, snapshot.Dirty())
	widgets.Enable(t.undo, snapshot.Undo != "")
	widgets.Enable(t.redo, snapshot.Redo != "")
	t.undo.Hint, t.redo.Hint = stepHint("Undo", snapshot.Undo, "Ctrl+Z"), stepHint("Redo", snapshot.Redo, "Ctrl+Y")

	pkg := d.Route().Package
	system, found := d.System(pkg)
	if systems := d.Systems(pkg); system.Name != t.system.Selected || !slices.Equal(systems, t.system.Options) {
		t.system.Load(systems, system.Name)
	}
	widgets.Enable(t.system, found)
	for kind, button := range t.adds {
		if hidden := !snapshot.Models.Package(pkg).Allows(kind); pkg != "" && hidden != button.Hidden {
			button.Hidden = hidden
			t.row.Refresh()
		}
	}
	if name := widgets.Shorten(pkg, 150, theme.TextSize(), fyne.TextStyle{Bold: true}); name != t.name.Text || t.source.Hidden != (pkg == "") {
		t.name.Text, t.ofPackage.Hidden, t.source.Hidden, t.ofProject.Hidden = name, pkg == "", pkg == "", pkg != ""
		t.row.Refresh()
	}
}

func stepHint(verb, label, keys string) string {
	if label != "" {
		verb += ": " + label
	}
	return verb + " (" + keys + ")"
}
