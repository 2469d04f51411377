package editors

import (
	"context"
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/model"
	"spile/core/project"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// Import shows what a colleague's Package does, and adds it to the project if
// the user agrees. If path is "" it asks for the file.
func Import(d *desk.Desk, path string) {
	dialog, problem := form.NewDialog(form.New(d), "Import a Package"), widgets.NewProblemLine()
	dialog.Width = 620
	file := widgets.NewPath(d.Window, widgets.ExistingFile, path, ".toml")
	read := func() {
		path, connectors := file.Path(), d.Connectors
		desk.Start(dialog.Form.Desk, dialog.Busy, "Reading…", func(context.Context) (*project.Foreign, error) {
			if path == "" {
				return nil, errors.New("choose the file that your colleague exported")
			}
			return project.ReadForeign(path, connectors)
		}, func(foreign *project.Foreign, err error) {
			if err == nil {
				dialog.Close()
				review(d, foreign)
				return
			}
			// Without its wrapping, since the remedies for the project's own files do not apply.
			problem.Say(widgets.Explain(errors.New(err.Error())), false)
			dialog.Form.Load()
		})
	}
	dialog.Add("Cancel", nil)
	dialog.AddDefault("Continue", read)
	dialog.Show(container.NewVBox(widgets.NewParagraph("You see what the Package reads before anything is added."),
		form.WideRow("File", file, nil), problem), file.Entry)
	if path != "" {
		read()
	}
}

// review shows what a Package reads, what it would change, and how it fits the user's system.
func review(d *desk.Desk, foreign *project.Foreign) {
	dialog, problem := form.NewDialog(form.New(d), "Import "+foreign.Package.Name), widgets.NewProblemLine()
	f, name := dialog.Form, widgets.NewEntry("")
	dialog.Width, dialog.Height = 760, 600
	name.Text, name.OnChanged = foreign.Package.Name, func(string) { f.Load() }
	typed := func() string { return strings.TrimSpace(name.Text) }
	existing := func() *model.Package { return f.Models().Package(typed()) }
	clashes := func() bool { return existing() != nil }
	makeTask := widgets.NewCheck("Make a Task that runs it", nil)
	makeTask.Checked = !clashes()
	both := widgets.NewButton("Keep both", nil, func() {
		name.SetText(model.FreeName(typed(), namesOf(f.Models(), model.PackageKind, "")))
		makeTask.Load(true)
	})
	dialog.Add("Cancel", nil)
	button := dialog.AddDefault("Import", func() {
		err := d.Workspace.Import(foreign, typed(), clashes())
		if problem.SetError(err); err != nil {
			f.Load()
			return
		}
		dialog.Close()
		openImported(d, existing().Name, makeTask.Checked)
	})
	differences := container.NewStack()
	f.Watch(func() {
		if button.SetText("Import"); clashes() {
			button.SetText("Replace")
			lines := project.Differences(existing(), foreign.Package)
			if len(lines) == 0 {
				lines = []string{"nothing: the two do the same"}
			}
			differences.Objects = []fyne.CanvasObject{widgets.NewBullets(lines)}
			differences.Refresh()
		}
	})
	clash := form.Widths{form.Own, form.Rest}.Of(both, widgets.NewMuted("This name is taken.").Shrinking())
	dialog.Show(form.Below(container.NewVBox(form.Row("Name", name, f.When(clashes, clash), nil), form.WideRow("", makeTask, nil), problem),
		container.NewVScroll(container.NewVBox(
			form.Section("On your system", checkAgainstSystem(dialog, foreign.Package, foreign.Problems)),
			f.When(clashes, form.Section("What replacing it changes", differences)),
			form.Section("What it reads", widgets.NewBullets(project.Summary(foreign.Package))),
		))), name)
}

func openImported(d *desk.Desk, pkg string, makeTask bool) {
	route := desk.Overview(pkg)
	if makeTask {
		task := ""
		if d.Edit("Add Task", func(m *model.Project) error {
			task = m.AddTask(pkg, pkg).Name
			return nil
		}) {
			route = desk.Route{Ref: model.Ref{Kind: model.TaskKind, Name: task}}
		}
	}
	d.Go(route)
}
