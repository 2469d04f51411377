// Package editors holds the pages on which Packages, their elements, Tasks,
// systems and destinations are edited, and the dialogs that add and share them.
package editors

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spile/core/model"
	"spile/core/project"
	"spile/core/workspace"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/look"
	"spile/gui/widgets"
)

// page is what all editors have in common.
type page struct {
	desk *desk.Desk
	form *form.Form
	// route follows the subject's name as it is typed.
	route      desk.Route
	dictionary *dictionary
	// search, if set, brings the page's search field into view and returns it.
	search func() fyne.Focusable
}

// Open returns the page of a route, which must exist.
func Open(d *desk.Desk, route desk.Route) desk.Page {
	p := &page{desk: d, form: form.New(d), route: desk.Route{Package: route.Package, Ref: route.Ref}}
	p.dictionary = newDictionary(p)
	p.form.Exists = func() bool { return p.route.Exists(p.form.Models()) }
	p.form.Problems = p.problems
	p.form.Content = p.build()
	p.form.Load()
	d.Scope.Post(func() {
		if p.form.Arrange(); route.Path != nil {
			p.form.Lead(route.Path)
		}
	})
	return p
}

func (p *page) build() fyne.CanvasObject {
	switch p.route.Ref.Kind {
	case model.TableKind, model.VirtualTableKind:
		return p.tablePage()
	case model.FilterKind:
		return p.filterPage()
	case model.RepositoryKind:
		return p.repositoryPage()
	case model.RealTimeKind:
		return p.realTimePage()
	case model.ReportKind:
		return p.reportPage()
	case model.TaskKind:
		return p.taskPage()
	case model.SystemKind, model.DestinationKind:
		return p.endpointPage()
	}
	return p.overviewPage()
}

func (p *page) Content() fyne.CanvasObject { return p.form.Content }

func (p *page) Refresh(*workspace.Snapshot, workspace.Cause) { p.form.Follow() }

func (p *page) Close() { p.form.Close() }

func (p *page) FocusSearch() bool {
	if p.search != nil {
		p.desk.Window.Canvas().Focus(p.search())
	}
	return p.search != nil
}

func (p *page) name() string { return p.route.Ref.Name }

// isElement reports whether the subject is a part of a Package.
func (p *page) isElement() bool {
	return p.route.Package != "" && p.route.Ref.Kind != model.PackageKind
}

// inPackage finds the Package of the page.
func (p *page) inPackage() form.Subject[model.Package] {
	return func(m *model.Project) *model.Package { return m.Package(p.route.Package) }
}

// pkg returns the Package of the page as it is now, which must not be changed.
func (p *page) pkg() *model.Package {
	pkg := p.inPackage().In(p.form.Models())
	return &pkg
}

// element finds the page's subject in its Package.
func element[T any](p *page, find func(*model.Package, string) *T) form.Subject[T] {
	return form.Within(p.inPackage(), func(pkg *model.Package) *T { return find(pkg, p.name()) })
}

// path returns the key path of something in the page's subject.
func (p *page) path(keys ...string) func() []string {
	return func() []string {
		if section := p.route.Ref.Kind.Section(); section != "" {
			return append([]string{section, p.name()}, keys...)
		}
		return keys
	}
}

// problems returns those of the page's file. An overview leaves its elements'
// problems to them.
func (p *page) problems() []project.Problem {
	snapshot, owner := p.desk.Snapshot(), p.route.Ref
	if p.isElement() {
		owner = desk.Overview(p.route.Package).Ref
	}
	var problems []project.Problem
	for _, problem := range snapshot.ProblemsAt(snapshot.File(owner).Path) {
		if _, inElement := model.RefAt(problem.Path); !inElement || p.route.Ref.Kind != model.PackageKind {
			problems = append(problems, problem)
		}
	}
	return problems
}

// goTo opens an element of the page's Package.
func (p *page) goTo(ref model.Ref) { p.desk.Go(desk.Route{Package: p.route.Package, Ref: ref}) }

// frame puts the head of the page above its body: what the subject is, its
// name, and what can be done with it as a whole.
func (p *page) frame(subtitle func() string, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	f, kind := p.form, p.route.Ref.Kind
	title := widgets.NewStrong("")
	title.SizeName = theme.SizeNameSubHeadingText
	f.Watch(func() {
		const widest = 260
		title.SetText(widgets.Shorten(p.name(), widest, theme.Size(title.SizeName), title.Style))
	})
	label, name, width := "Name", p.nameField(), float32(170)
	if kind == model.TableKind || kind == model.VirtualTableKind || kind == model.ReportKind {
		label, width = "Alias", 240
	}
	tools := container.NewHBox(p.dictionary.busy)
	tools.Objects = append(append(tools.Objects, actions...), widgets.NewMuted(label), widgets.Wide(width, name))
	if kind == model.PackageKind || kind == model.TaskKind {
		tools.Add(widgets.NewIconButton(theme.ContentCopyIcon(), "Duplicate this "+string(kind), p.duplicate))
	}
	tools.Add(widgets.NewIconButton(theme.DeleteIcon(), "Delete this "+string(kind), p.delete))
	icon := container.NewCenter(widget.NewIcon(look.Tinted(look.Icon(kind), theme.ColorNamePrimary)))
	row := form.Widths{form.Own, form.Own, form.Rest, form.Own}.Of(widgets.Pad(2, 0, icon), title, f.Note(subtitle), tools)
	head := widgets.Pad(10, 5, container.NewVBox(row, f.At(p.path(), name).Line))
	return form.Below(head, body)
}

// nameField renames the subject, and all references to it, with each keystroke.
func (p *page) nameField() *widgets.Entry {
	entry := widgets.NewEntry("")
	p.form.Bind(entry, entry, form.Value[string]{
		Step: "Rename " + string(p.route.Ref.Kind),
		Get:  func(*model.Project) string { return p.name() },
		Set: func(m *model.Project, to string) error {
			if p.isElement() {
				return m.RenameElement(p.route.Package, p.route.Ref, to)
			}
			return m.Rename(p.route.Ref, to)
		},
	}, func(to string) {
		if p.route.Ref.Name = strings.TrimSpace(to); p.route.Ref.Kind == model.PackageKind {
			p.route.Package = p.name()
		}
		p.desk.Renamed(p.route)
	})
	return entry
}

func (p *page) delete() {
	ref, models := p.route.Ref, p.form.Models()
	dependents := models.Dependents(ref)
	if p.isElement() {
		dependents = models.ElementDependents(p.route.Package, ref)
	}
	message := "Nothing depends on it."
	if len(dependents) > 0 {
		message = "These links go with it:\n" + bullets(dependents)
	}
	p.desk.Confirm("Delete "+ref.String()+"?", message+"\n\nUndo brings it back.", "Delete", func() {
		p.desk.Edit("Delete "+ref.String(), func(m *model.Project) error {
			if p.isElement() {
				m.DeleteElement(p.route.Package, ref)
			} else {
				m.Delete(ref)
			}
			return nil
		})
	})
}

func (p *page) duplicate() {
	ref := p.route.Ref
	taken := func() []string { return namesOf(p.form.Models(), ref.Kind, "") }
	askName(p.desk, "Duplicate "+ref.String(), "Duplicate", ref.Kind, model.FreeName(ref.Name, taken()), taken, func(name string) error {
		err := p.desk.Workspace.Duplicate(ref, name)
		if err == nil {
			p.desk.Go(desk.Route{Ref: model.Ref{Kind: ref.Kind, Name: name}})
		}
		return err
	})
}

// description returns the field for a subject's description.
func description[T any](f *form.Form, subject form.Subject[T], field func(*T) *string) *widgets.Entry {
	return f.Entry("What it is for", form.Field(subject, "Change description", field))
}

func bullets(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("\n•  " + widgets.Sentence(line))
	}
	return strings.TrimPrefix(text.String(), "\n")
}
