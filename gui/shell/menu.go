package shell

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"spile/core/runner"
	"spile/gui/desk"
	"spile/gui/editors"
	"spile/gui/look"
	"spile/gui/runs"
)

// menu is the main menu. Fyne gives it every shortcut before the focused widget.
type menu struct {
	shell *Shell
	main  *fyne.MainMenu
	run   *fyne.MenuItem
	// applies says for each item of a project when it can be used.
	applies map[*fyne.MenuItem]func(*projectView) bool
	// ticked says for some items when they have a tick.
	ticked map[*fyne.MenuItem]func() bool
}

func newMenu(s *Shell) *menu {
	m := &menu{shell: s, applies: map[*fyne.MenuItem]func(*projectView) bool{}, ticked: map[*fyne.MenuItem]func() bool{}}
	m.main = fyne.NewMainMenu(m.fileMenu(), m.editMenu(), m.addMenu(), m.viewMenu(), m.runMenu(), m.scheduleMenu())
	return m
}

func control(key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
}

func always(*projectView) bool      { return true }
func inPackage(p *projectView) bool { return p.desk.Route().Package != "" }

// item returns an item that does nothing while a dialog is open, except to
// pass its shortcut on to the field that has the focus there.
func (m *menu) item(label string, shortcut fyne.Shortcut, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: func() {
		canvas := m.shell.Window.Canvas()
		if canvas.Overlays().Top() == nil {
			action()
		} else if field, ok := canvas.Focused().(fyne.Shortcutable); ok && shortcut != nil {
			field.TypedShortcut(shortcut)
		}
	}}
}

// projectItem is item for what needs a project. Fyne obeys the shortcut of a
// disabled item too, so the action checks for itself.
func (m *menu) projectItem(label string, shortcut fyne.Shortcut, applies func(*projectView) bool, action func(*projectView)) *fyne.MenuItem {
	item := m.item(label, shortcut, func() {
		if p := m.shell.project; p != nil && applies(p) {
			action(p)
		}
	})
	m.applies[item] = applies
	return item
}

func (m *menu) fileMenu() *fyne.Menu {
	s := m.shell
	quit := &fyne.MenuItem{Label: "Quit", Shortcut: control(fyne.KeyQ), Action: s.Quit, IsQuit: true}
	return fyne.NewMenu("File",
		m.item("New Project…", nil, func() { s.leave(s.askNew) }),
		m.item("Open Project…", control(fyne.KeyO), func() { s.leave(s.askOpen) }),
		m.projectItem("Close Project", nil, always, func(*projectView) { s.closeProject() }),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Save", control(fyne.KeyS), always, func(p *projectView) { p.desk.Save(nil) }),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Import Systems from SAP Logon…", nil, always, func(p *projectView) { editors.ImportSystems(p.desk) }),
		m.projectItem("Import Package…", nil, always, func(p *projectView) { editors.Import(p.desk, "") }),
		m.projectItem("Export Package…", nil, inPackage, func(p *projectView) { editors.Export(p.desk, p.desk.Route().Package) }),
		fyne.NewMenuItemSeparator(), quit)
}

func (m *menu) editMenu() *fyne.Menu {
	return fyne.NewMenu("Edit",
		m.projectItem("Undo", &fyne.ShortcutUndo{}, func(p *projectView) bool { return p.desk.Snapshot().Undo != "" },
			func(p *projectView) { p.desk.Workspace.Undo() }),
		m.projectItem("Redo", &fyne.ShortcutRedo{}, func(p *projectView) bool { return p.desk.Snapshot().Redo != "" },
			func(p *projectView) { p.desk.Workspace.Redo() }),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Find", control(fyne.KeyF), always, (*projectView).find))
}

func (m *menu) addMenu() *fyne.Menu {
	var items []*fyne.MenuItem
	for _, a := range projectKinds {
		items = append(items, m.projectItem(a.label, nil, always, func(p *projectView) { p.add(a.kind) }))
	}
	items = append(items, fyne.NewMenuItemSeparator())
	for _, a := range elementKinds {
		allowed := func(p *projectView) bool {
			return p.desk.Snapshot().Models.Package(p.desk.Route().Package).Allows(a.kind)
		}
		items = append(items, m.projectItem(a.label, nil, allowed, func(p *projectView) { p.add(a.kind) }))
	}
	return fyne.NewMenu("Add", items...)
}

func (m *menu) viewMenu() *fyne.Menu {
	back := &desktop.CustomShortcut{KeyName: fyne.KeyLeft, Modifier: fyne.KeyModifierAlt}
	items := []*fyne.MenuItem{
		m.projectItem("Back", back, func(p *projectView) bool { return p.desk.CanGoBack() }, func(p *projectView) { p.desk.Back() }),
		fyne.NewMenuItemSeparator(),
	}
	keys := []fyne.KeyName{fyne.Key1, fyne.Key2, fyne.Key3, fyne.Key4, fyne.Key5}
	for tab, label := range []string{"Run", "History", "Results", "Problems", "Verify"} {
		items = append(items, m.projectItem(label, control(keys[tab]), always, func(p *projectView) { p.panel.Show(runs.Tab(tab)) }))
	}
	items = append(items, m.projectItem("Enlarge or Restore Panel", control(fyne.KeyJ), always, (*projectView).togglePanel), fyne.NewMenuItemSeparator())
	items = append(items, m.modeItem("Light", look.Light), m.modeItem("Dark", look.Dark), m.modeItem("As the System", look.System))
	return fyne.NewMenu("View", items...)
}

func (m *menu) modeItem(label string, mode look.Mode) *fyne.MenuItem {
	item := m.item(label, nil, func() {
		m.shell.memory.setMode(mode)
		m.shell.App.Settings().SetTheme(look.Theme(mode))
		m.refresh()
	})
	m.ticked[item] = func() bool { return m.shell.memory.mode() == mode }
	return item
}

func (m *menu) runMenu() *fyne.Menu {
	canRun := func(p *projectView) bool { return p.panel.CanRun() }
	run := func(options runner.Options) func(*projectView) { return func(p *projectView) { p.panel.Run(options) } }
	// Fyne only shows a shortcut without a modifier; the key itself comes to Shell.typedKey.
	m.run = m.projectItem("Run Task", &desktop.CustomShortcut{KeyName: fyne.KeyF5}, canRun, run(runner.Options{}))
	return fyne.NewMenu("Run", m.run,
		m.projectItem("Stop", nil, func(p *projectView) bool { return p.desk.Running() }, func(p *projectView) { p.desk.Stop() }),
		fyne.NewMenuItemSeparator(),
		m.projectItem("Show Plan", nil, canRun, func(p *projectView) { p.panel.Plan() }),
		m.projectItem("Run Failed Groups", nil, func(p *projectView) bool { return p.panel.CanRetry() }, run(runner.Options{OnlyFailed: true})),
		m.projectItem("Run Without Resuming", nil, canRun, run(runner.Options{Anew: true})),
		m.projectItem("Reload from Initial…", nil, canRun, run(runner.Options{Initial: true})),
		m.projectItem("Verify", nil, canRun, func(p *projectView) { p.panel.Verify() }),
		fyne.NewMenuItemSeparator(),
		m.projectItem("End Unused Subscriptions…", nil, always, func(p *projectView) { p.desk.EndUnusedSubscriptions() }))
}

func (m *menu) scheduleMenu() *fyne.Menu {
	toggle := func(label string, on func(desk.Scheduling) bool, set func(*desk.Desk, bool)) *fyne.MenuItem {
		item := m.projectItem(label, nil, always, func(p *projectView) { set(p.desk, !on(p.desk.Scheduling())) })
		m.ticked[item] = func() bool { return m.shell.project != nil && on(m.shell.project.desk.Scheduling()) }
		return item
	}
	stopped := func(p *projectView) bool { return !p.desk.Scheduling().Running && !p.desk.StartingTray() }
	return fyne.NewMenu("Schedule",
		m.projectItem("Start the Tray", nil, stopped, func(p *projectView) { p.desk.StartTray() }),
		toggle("Start the Tray at Login", func(s desk.Scheduling) bool { return s.AtLogin }, (*desk.Desk).SetAtLogin),
		toggle("Pause Schedules", func(s desk.Scheduling) bool { return s.Paused }, (*desk.Desk).PauseSchedules))
}

// refresh redraws the menu only if an item has changed, since that closes it.
func (m *menu) refresh() {
	changed := false
	for item, applies := range m.applies {
		disabled := m.shell.project == nil || !applies(m.shell.project)
		changed, item.Disabled = changed || disabled != item.Disabled, disabled
	}
	for item, ticked := range m.ticked {
		checked := ticked()
		changed, item.Checked = changed || checked != item.Checked, checked
	}
	if changed {
		m.main.Refresh()
	}
}
