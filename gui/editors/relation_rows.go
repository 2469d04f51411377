package editors

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/model"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// newTarget is the value of the choice that makes a filter or repository. It is no valid name.
const newTarget = "\nnew"

// firstRows is how many relations a filter or repository shows at first, and
// for how many it asks SAP about their tables. There may be hundreds.
const firstRows = 12

// section is the relations of one kind, as the page's subject sees them.
type section struct {
	*page
	kind *relationKind
}

// relations returns a section with a row for each relation. empty says what belongs in it.
func (p *page) relations(f *form.Form, kind *relationKind, title, empty string) fyne.CanvasObject {
	s, whole := section{p, kind}, false
	rows := f.Dynamic(func() string { return fmt.Sprint(s.all(), whole) }, func(f *form.Form) fyne.CanvasObject {
		all, rows := s.all(), container.NewVBox()
		if len(all) == 0 {
			return widgets.Pad(0, 3, widgets.NewMuted(empty).Shrinking())
		}
		shown := all
		if !whole && s.atTarget() {
			shown = all[:min(len(all), firstRows)]
		}
		for i, r := range shown {
			rows.Objects = append(rows.Objects, s.row(f, r, i < firstRows))
		}
		if len(shown) < len(all) {
			rows.Add(container.NewHBox(widgets.NewFlatButton("Show all "+widgets.Number(len(all)), theme.MoreHorizontalIcon(), func() {
				whole = true
				f.Load()
			})))
		}
		return rows
	})
	var add *widgets.Button
	add = widgets.NewFlatButton("Add", theme.ContentAddIcon(), func() {
		f.Choose(add, s.additions, func(other string) {
			whole = true
			s.add(other)
		})
	})
	add.Hint = "Add to " + title
	f.Enabled(func() bool { return s.atTarget() || !kind.full(p.pkg(), p.name()) }, add)
	if s.atTarget() {
		return form.Section(title, rows, add)
	}
	return form.Section(title, container.NewVBox(rows, f.At(p.path(kind.key), add).Line), add)
}

func (s section) all() []relation { return relationsAt(s.pkg(), s.kind, s.route.Ref) }

func (s section) atTarget() bool { return s.route.Ref.Kind == s.kind.target }

// ends returns owner and target of a relation between the page's subject and another element.
func (s section) ends(other string) (owner, target string) {
	if s.atTarget() {
		return other, s.name()
	}
	return s.name(), other
}

func (s section) otherKind() model.Kind {
	if s.atTarget() {
		return s.kind.owner
	}
	return s.kind.target
}

// candidates offers the elements that may be at the other end.
func (s section) candidates() form.Offer {
	pkg := s.pkg()
	offer := form.Offer{Nothing: "The Package has no " + string(s.otherKind()) + " that fits here."}
	for _, name := range pkg.Names(s.otherKind()) {
		owner, target := s.ends(name)
		if s.kind.valid(pkg, owner, target) && (!s.atTarget() || !s.kind.full(pkg, owner)) {
			offer.Items = append(offer.Items, form.Named(name, s.summaryOf(model.Ref{Kind: s.otherKind(), Name: name})))
		}
	}
	return offer
}

// summaryOf says in a few words what an element is.
func (p *page) summaryOf(ref model.Ref) string {
	switch pkg := p.pkg(); ref.Kind {
	case model.FilterKind:
		if filter, ok := pkg.Filter(ref.Name); ok {
			return filterSummary(filter)
		}
	case model.RepositoryKind:
		repository, _ := pkg.Repository(ref.Name)
		return strings.Join(repository.Fields, ", ")
	case model.RealTimeKind:
		if r := pkg.EditRealTime(ref.Name); r != nil {
			return r.Object
		}
	case model.ReportKind:
		r, _ := pkg.Report(ref.Name)
		return joined(when(r.Source != r.Name, r.Source), p.dictionary.answer(questionOf(r)).report.Description)
	default:
		t, _ := pkg.Table(ref.Name)
		return joined(when(t.Virtual, "virtual"), when(t.Source != t.Name, t.Source), p.dictionary.known(t.Source).table.Description)
	}
	return ""
}

func (s section) additions() form.Offer {
	offer := s.candidates()
	if !s.atTarget() {
		offer.Items = append(offer.Items, form.Item{Value: newTarget, Cells: []string{"New " + string(s.kind.target) + "…"}})
	}
	return offer
}

func (s section) add(other string) {
	owner, target := s.ends(other)
	step := "Add " + s.kind.noun
	repository, exists := s.pkg().Repository(target)
	switch {
	case s.kind == dependencies && target == newTarget:
		s.suggestDependency(owner, "")
	case target == newTarget:
		s.addWithTarget(step)
	case !s.form.Edit(step, s.inPackage().Change(func(p *model.Package) { s.kind.add(p, owner, target) })):
	case s.kind == dependencies && exists && len(repository.Fields) == 0:
		s.suggestDependency(owner, target)
	}
}

func (s section) addWithTarget(step string) {
	kind := s.kind.target
	askName(s.desk, "Add "+string(kind), "Add", kind, "", func() []string { return s.pkg().Names(kind) }, func(name string) error {
		err := s.desk.Workspace.Edit(step, s.inPackage().Change(func(p *model.Package) {
			addElement(p, kind, name)
			s.kind.add(p, s.name(), name)
		}))
		if err == nil && kind == model.RepositoryKind {
			s.desk.Scope.Post(func() { s.addFields(name) })
		}
		return err
	})
}

// row returns drop-downs, what the relation comes to, and then Go to, gear and
// bin. ask fetches the fields of the relation's table.
func (s section) row(f *form.Form, r relation, ask bool) fyne.CanvasObject {
	other := model.Ref{Kind: r.kind.target, Name: r.target}
	if s.atTarget() {
		other = r.owner
	}
	end := f.Picker("Select "+string(s.otherKind()), s.candidates, form.Value[string]{
		Step: "Change " + r.kind.noun,
		Get:  func(*model.Project) string { return other.Name },
		Set: func(m *model.Project, name string) error {
			owner, target := s.ends(name)
			return r.in(s.page).Change(func(p *model.Package) { r.kind.move(p, r.owner.Name, r.index, owner, target) })(m)
		},
	})
	goTo := widgets.NewFlatButton("Go to", nil, func() { s.goTo(other) })
	goTo.Hint = "Go to " + other.String()
	f.Enabled(func() bool { return desk.Route{Package: s.route.Package, Ref: other}.Exists(f.Models()) }, goTo)
	bin := widgets.NewIconButton(theme.DeleteIcon(), "Remove the link to "+other.String(), func() {
		f.Edit("Remove "+r.kind.noun, r.in(s.page).Change(func(p *model.Package) { r.kind.remove(p, r.owner.Name, r.index) }))
	})
	if t, ok := s.pkg().Table(r.owner.Name); ok && ask && r.kind.owner == model.TableKind {
		s.dictionary.want(t.Source)
	}
	place := f.At(r.path(), end)
	const pickerWidth, buttonWidth = 190, 26
	gear := widgets.NewIconButton(theme.SettingsIcon(), "Set up the link to "+other.String(), func() { s.setUp(r) })
	widgets.Enable(gear, !goTo.Disabled())
	if r.kind.target == model.FilterKind {
		field, note, fieldPlace := s.filterTarget(f, r, ask)
		return container.NewVBox(form.Widths{pickerWidth, pickerWidth, form.Rest, form.Own, form.Own, form.Own}.Of(
			end, field, note, goTo, widgets.Wide(buttonWidth, gear), bin), place.Line, fieldPlace.Line)
	}
	place.Doubt = func() error { return s.mappingOf(r).doubt }
	return container.NewVBox(form.Widths{pickerWidth, form.Rest, form.Own, form.Own, form.Own}.Of(
		end, f.Note(func() string { return s.mappingOf(r).words }), goTo, widgets.Wide(buttonWidth, gear), bin), place.Line)
}

// ownerOf returns the table that owns a relation, with what is known of its fields.
func (p *page) ownerOf(r relation) (model.Table, answer) {
	t, _ := p.pkg().Table(r.owner.Name)
	return t, p.dictionary.known(t.Source)
}

// askOwner is ownerOf, but asks SAP if that was not done yet.
func (p *page) askOwner(r relation) (model.Table, answer) {
	t, _ := p.ownerOf(r)
	return t, p.dictionary.want(t.Source)
}

var realTimeFields = []form.Item{
	form.Named(model.SubobjectField, "Subobject, often the company code"),
	form.Named(model.YearField, "Fiscal year"),
	form.Named(model.RangeField, "Number of the range"),
}

// filterTarget returns the drop-down for what a filter applies to, a note on the relation, and the place of its problems.
func (s section) filterTarget(f *form.Form, r relation, ask bool) (*form.Picker, fyne.CanvasObject, *form.Place) {
	if r.kind == reportFilters {
		return s.parameterField(f, r, ask)
	}
	field, note := s.filterField(f, r)
	return field, note, s.filterFieldPlace(f, r, field)
}

// filterField returns the drop-down for the field to which a filter applies, and a note on the relation.
func (s section) filterField(f *form.Form, r relation) (*form.Picker, fyne.CanvasObject) {
	field := form.Field(entry[model.FilterRelation](s.page, r), "Change filter field",
		func(r *model.FilterRelation) *string { return &r.Field })
	offer := func() form.Offer {
		if r.kind == realTimeFilters {
			return form.Offer{Items: realTimeFields}
		}
		t, described := s.askOwner(r)
		if t.Virtual && t.Fields == nil { // which selects whatever its relations need
			return described.offer(described.table.Columns, "")
		}
		return described.offer(t.Selected(described.table.Columns), "Select fields in the table first.")
	}
	return f.Picker("Select field", offer, field), f.Note(func() string {
		name, meaning := field.Get(f.Models()), ""
		if i := slices.Index(model.RealTimeFields, name); r.kind == realTimeFilters && i >= 0 {
			meaning = realTimeFields[i].Cells[1]
		} else if r.kind == tableFilters {
			_, described := s.ownerOf(r)
			column, _ := described.table.Columns.Find(name)
			meaning = column.Description
		}
		return joined(meaning, when(!s.atTarget(), s.summaryOf(model.Ref{Kind: model.FilterKind, Name: r.target})))
	})
}

func (s section) filterFieldPlace(f *form.Form, r relation, field *form.Picker) *form.Place {
	place := f.At(r.path("field"), field)
	place.Doubt = func() error {
		t, described := s.ownerOf(r)
		if r.kind == tableFilters && lacks(described, field.Selected) {
			return fmt.Errorf("%s has no field %s: choose another", t.Source, field.Selected)
		}
		return nil
	}
	return place
}

// lacks reports whether a table is known not to have a field.
func lacks(described answer, field string) bool {
	return described.table.Columns != nil && described.table.Columns.Index(field) < 0
}
