package shell

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spile/core/model"
	"spile/core/record"
	"spile/core/workspace"
	"spile/gui/desk"
	"spile/gui/editors"
	"spile/gui/outline"
	"spile/gui/runs"
	"spile/gui/widgets"
)

// projectView is the window's content while a project is open.
type projectView struct {
	content fyne.CanvasObject
	desk    *desk.Desk
	memory  memory
	// finish waits for the closed Desk's jobs, and lets go of the systems.
	finish func() error

	host    *desk.Host
	outline *outline.Outline
	panel   *runs.Panel
	toolbar *toolbar
	banner  *banner
	notices *notices
	scroll  *container.Scroll

	side, page *split
	// main holds page, or while the panel is enlarged the panel alone.
	main    *fyne.Container
	right   *fyne.Container
	enlarge *widgets.Button
}

// newProjectView returns the view. changed is called whenever what the menus can do may have changed.
func newProjectView(d *desk.Desk, memory memory, changed func()) *projectView {
	p := &projectView{desk: d, memory: memory, host: desk.NewHost(d, editors.Open)}
	p.outline = outline.New(d, func(kind model.Kind, pkg string) { editors.Add(d, kind, pkg) })
	p.enlarge = widgets.NewIconButton(theme.ViewFullScreenIcon(), "Enlarge or restore the panel", p.togglePanel)
	p.panel = runs.New(d, func() { p.add(model.TaskKind) }, p.enlarge)
	p.toolbar, p.banner = newToolbar(d, p.add), newBanner(d, p.panel)
	p.notices = newNotices(d, p.panel)
	p.host.Vacant = p.newWelcome()

	// The scroll keeps a large page from forcing the window beyond the screen.
	p.scroll = container.NewScroll(p.host.Content)
	side, page := memory.splits()
	p.page = newSplit(true, page, p.scroll, p.panel.Content)
	p.main = container.NewStack(p.page.content)
	p.right = container.NewBorder(container.New(layout.NewCustomPaddedVBoxLayout(0), p.banner.content, p.notices.content), nil, nil, nil, p.main)
	p.side = newSplit(false, side, p.outline.Content, p.right)
	p.content = container.New(below{}, p.toolbar.content, p.side.content)

	p.follow(changed)
	return p
}

// follow keeps the view up with the Desk, and the Desk with the project's folder.
func (p *projectView) follow(changed func()) {
	d := p.desk
	refresh := func() {
		p.refresh()
		changed()
	}
	d.OnChange(func(cause workspace.Cause) {
		if refresh(); cause == workspace.Reloaded {
			p.banner.askAboutNewConflicts()
		}
	})
	d.OnMove(func(move desk.Move) {
		p.moved(move.To)
		refresh()
	})
	d.OnRun(func(record.Run) { changed() })
	d.OnScheduling(func(desk.Scheduling) { refresh() })

	var watchErr error
	d.Scope.Follow(func(ctx context.Context) { watchErr = d.Workspace.Watch(ctx) })
	p.finish = sync.OnceValue(func() error {
		d.Scope.Wait()
		return errors.Join(watchErr, d.Catalog.Close())
	})
}

func (p *projectView) newWelcome() fyne.CanvasObject {
	title := widgets.NewStrong("This project has no Package yet")
	title.SizeName = theme.SizeNameSubHeadingText
	steps := container.NewVBox(widgets.Pad(0, 8, title))
	for _, step := range []struct {
		label, about string
		icon         fyne.Resource
		tapped       func()
	}{
		{"Add system", "First, where your SAP is and how to log on.", theme.ContentAddIcon(), func() { p.add(model.SystemKind) }},
		{"Import systems…", "Or take those that SAP Logon knows.", theme.FolderOpenIcon(), func() { editors.ImportSystems(p.desk) }},
		{"Add Package", "Then what to read: your own, or a ready one.", theme.ContentAddIcon(), func() { p.add(model.PackageKind) }},
		{"Import Package…", "Or take a colleague's: drop its file here.", theme.FolderOpenIcon(), func() { editors.Import(p.desk, "") }},
	} {
		button := widgets.NewButton(step.label, step.icon, step.tapped)
		button.Alignment = widget.ButtonAlignLeading
		steps.Add(widgets.Pad(5, 1, widgets.Columns(28, []float32{160, 0}, button, widgets.Pad(6, 0, widgets.NewMuted(step.about)))))
	}
	return container.NewCenter(widgets.Wide(460, steps))
}

// add adds a thing to the project, or to the Package at hand.
func (p *projectView) add(kind model.Kind) { editors.Add(p.desk, kind, p.desk.Home().Package) }

func (p *projectView) refresh() {
	title := filepath.Base(p.desk.Workspace.Dir()) + " - Spile"
	if p.desk.Snapshot().Dirty() {
		title = "*" + title
	}
	if title != p.desk.Window.Title() {
		p.desk.Window.SetTitle(title)
	}
	p.toolbar.refresh()
	if banner, notices := p.banner.refresh(), p.notices.refresh(); banner || notices {
		p.right.Refresh()
	}
}

// moved makes room for a page, and selects a Task that goes with it.
func (p *projectView) moved(route desk.Route) {
	d := p.desk
	p.scroll.ScrollToOffset(fyne.Position{})
	if p.main.Objects[0] != p.page.content {
		p.togglePanel()
	}
	models := d.Snapshot().Models
	tasks := models.TasksOf(route.Package)
	switch {
	case d.Running():
	case route.Ref.Kind == model.TaskKind:
		d.SelectTask(route.Ref.Name)
	case route.Package != "" && len(tasks) > 0 && !slices.Contains(tasks, models.Task(d.Task())):
		d.SelectTask(tasks[0].Name)
	}
}

func (p *projectView) togglePanel() {
	if p.main.Objects[0] == p.page.content {
		p.main.Objects[0] = p.panel.Content
		p.panel.Content.Move(fyne.Position{})
		p.enlarge.SetIcon(theme.ViewRestoreIcon())
	} else {
		p.main.Objects[0] = p.page.content
		p.enlarge.SetIcon(theme.ViewFullScreenIcon())
	}
	p.main.Refresh()
}

// find focuses the page's search field, or if that has the focus the project's.
func (p *projectView) find() {
	canvas := p.desk.Window.Canvas()
	before := canvas.Focused()
	page, ok := p.host.Page().(desk.Searcher)
	if !ok || !page.FocusSearch() || canvas.Focused() == before {
		canvas.Focus(p.outline.Search)
	}
}

func (p *projectView) remember() { p.memory.setSplits(p.side.share, p.page.share) }

// below lays out a bar and, without a gap, what fills the rest.
type below struct{}

func (below) MinSize(objects []fyne.CanvasObject) fyne.Size {
	bar, rest := objects[0].MinSize(), objects[1].MinSize()
	return fyne.NewSize(max(bar.Width, rest.Width), bar.Height+rest.Height)
}

func (below) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	height := objects[0].MinSize().Height
	objects[0].Resize(fyne.NewSize(size.Width, height))
	objects[1].Move(fyne.NewPos(0, height))
	objects[1].Resize(size.SubtractWidthHeight(0, height))
}
