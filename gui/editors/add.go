package editors

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// Add asks for what a new thing of a kind needs, adds it and opens its page.
// pkg is the Package of a new element, and the one proposed for a new Task.
func Add(d *desk.Desk, kind model.Kind, pkg string) {
	switch kind {
	case model.TableKind, model.VirtualTableKind:
		findTable(form.New(d), pkg, "Add "+string(kind), "Add", func(source string) {
			var ref model.Ref
			add := packageNamed(pkg).Change(func(p *model.Package) { ref = p.AddTable(source, kind == model.VirtualTableKind).Ref() })
			if d.Edit("Add "+string(kind), add) {
				d.Go(desk.Route{Package: pkg, Ref: ref})
			}
		})
	case model.ReportKind:
		addReport(d, pkg)
	case model.TaskKind:
		addTask(d, pkg)
	case model.SystemKind:
		addEndpoint(d, kind, d.Connectors.Sources, (*model.Config).AddSystem)
	case model.DestinationKind:
		addEndpoint(d, kind, d.Connectors.Destinations, (*model.Config).AddDestination)
	case model.PackageKind:
		addPackage(d)
	default:
		addNamed(d, desk.Route{Package: pkg, Ref: model.Ref{Kind: kind}}, "", func(m *model.Project, name string) error {
			return packageNamed(pkg).Change(func(p *model.Package) { addElement(p, kind, name) })(m)
		})
	}
}

func packageNamed(name string) form.Subject[model.Package] {
	return func(m *model.Project) *model.Package { return m.Package(name) }
}

func addElement(p *model.Package, kind model.Kind, name string) {
	switch kind {
	case model.FilterKind:
		p.AddFilter(name)
	case model.RepositoryKind:
		p.AddRepository(name)
	default:
		p.AddRealTime(name)
	}
}

// namesOf returns the names that things of a kind have. pkg is that of elements.
func namesOf(m *model.Project, kind model.Kind, pkg string) (names []string) {
	switch kind {
	case model.PackageKind:
		for _, p := range m.Packages {
			names = append(names, p.Name)
		}
	case model.TaskKind:
		for _, t := range m.Tasks {
			names = append(names, t.Name)
		}
	case model.SystemKind, model.DestinationKind:
		for _, e := range endpointsOf(m.Config, kind) {
			names = append(names, e.Name)
		}
	default:
		p := packageNamed(pkg).In(m)
		names = p.Taken(kind)
	}
	return names
}

var nameExamples = map[model.Kind]string{
	model.PackageKind: "purchasing", model.TaskKind: "nightly", model.SystemKind: "PRD", model.DestinationKind: "local",
	model.FilterKind: "Company Code", model.RepositoryKind: "Orders", model.RealTimeKind: "New orders",
}

func checkNewName(kind model.Kind, name string, taken []string) error {
	if model.FreeName(name, taken) != name {
		return fmt.Errorf("the name %q is taken: choose another", name)
	}
	return model.CheckName(kind, name)
}

// askName asks for a name that is free, and for more if there are further fields.
func askName(d *desk.Desk, title, button string, kind model.Kind, proposal string, taken func() []string,
	submit func(name string) error, more ...widgets.Field,
) {
	entry := widgets.NewEntry("such as " + nameExamples[kind])
	entry.Text = proposal
	d.Ask(title, button, append([]widgets.Field{{Label: "Name", Control: entry}}, more...), func() error {
		name := strings.TrimSpace(entry.Text)
		if err := checkNewName(kind, name, taken()); err != nil {
			return err
		}
		return submit(name)
	})
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// addNamed asks for the name that route lacks, adds the thing and goes there.
func addNamed(d *desk.Desk, route desk.Route, proposal string, add func(*model.Project, string) error, more ...widgets.Field) {
	kind := route.Ref.Kind
	taken := func() []string { return namesOf(d.Snapshot().Models, kind, route.Package) }
	askName(d, "Add "+string(kind), "Add", kind, proposal, taken, func(name string) error {
		err := d.Workspace.Edit("Add "+string(kind), func(m *model.Project) error { return add(m, name) })
		if route.Ref.Name = name; err == nil {
			d.Go(route)
		}
		return err
	}, more...)
}

func addTask(d *desk.Desk, pkg string) {
	models := d.Snapshot().Models
	packages, proposal := namesOf(models, model.PackageKind, ""), ""
	if pkg == "" && len(packages) > 0 {
		pkg = packages[0]
	}
	if pkg != "" {
		proposal = model.FreeName(pkg, namesOf(models, model.TaskKind, ""))
	}
	runs := widgets.NewSelect(packages, nil)
	runs.Selected = pkg
	addNamed(d, desk.Route{Ref: model.Ref{Kind: model.TaskKind}}, proposal, func(m *model.Project, name string) error {
		m.AddTask(name, runs.Selected)
		return nil
	}, widgets.Field{Label: "Package", Control: runs})
}

// typeSelect offers connectors by their labels, with that of a type or else the first chosen.
func typeSelect[T any](connectors []connect.Connector[T], typ string) *widgets.Select {
	var labels []string
	for _, c := range connectors {
		labels = append(labels, c.Label)
	}
	choice := widgets.NewSelect(labels, nil)
	proposed, _ := connect.Find(connectors, typ)
	choice.Selected = cmp.Or(proposed.Label, labels[0])
	return choice
}

func addEndpoint[T any](d *desk.Desk, kind model.Kind, connectors []connect.Connector[T],
	add func(c *model.Config, name, typ string) *model.Endpoint,
) {
	typ := typeSelect(connectors, "")
	addNamed(d, desk.Route{Ref: model.Ref{Kind: kind}}, "", func(m *model.Project, name string) error {
		add(m.Config, name, connectors[typ.SelectedIndex()].Type)
		return nil
	}, widgets.Field{Label: "Type", Control: typ})
}

// findTable lets the user search SAP for a table, or type its name.
func findTable(parent *form.Form, pkg, title, button string, chosen func(source string)) {
	if packageNamed(pkg).In(parent.Desk.Snapshot().Models).Connection == model.OData {
		findEntitySet(parent, pkg, title, button, chosen)
		return
	}
	const most, invitation = 200, "Type a name such as EKKO, or a word of the description."
	d, problem := form.NewDialog(parent, title), widgets.NewProblemLine()
	d.Width, d.Height = 620, 440
	list := form.NewList(nil, form.Column{Title: "Table", Width: 170}, form.Column{Title: "Description", Width: form.Rest})
	list.SetItems(nil, invitation)
	list.OnChosen = func(item form.Item) {
		d.Close()
		chosen(item.Value)
	}
	search, sap := list.SearchField("Search SAP, or type a table's name"), d.Form.Desk.Catalog
	search.OnChanged = func(text string) {
		text = strings.TrimSpace(text)
		list.SetItems(tableItems(nil, text), invitation)
		list.Search("")
		system, ok := d.Form.Desk.System(pkg)
		if d.Busy.Cancel(); !ok {
			problem.Say("The project has no system to search. You can still type a name.", true)
		} else if len(text) > 1 {
			desk.Start(d.Form.Desk, d.Busy, "Searching "+system.Name+"…", func(ctx context.Context) ([]data.Table, error) {
				if err := afterTyping(ctx); err != nil {
					return nil, err
				}
				return sap.Search(ctx, system, text, most, catalog.Cached)
			}, func(tables []data.Table, err error) {
				problem.Say(when(len(tables) == most, "There are more tables than these. Type more of the name."), true)
				if err != nil {
					problem.Say(widgets.Explain(err)+" You can still type a name.", true)
				}
				list.SetItems(tableItems(tables, text), system.Name+" has no such table.")
				d.Form.Load()
			})
		}
		d.Form.Load()
	}
	d.Add("Cancel", nil)
	d.Form.Enabled(func() bool { return len(list.Shown()) > 0 }, d.AddDefault(button, func() { search.OnKey(fyne.KeyReturn) }))
	d.Show(widgets.Pad(5, 0, form.Below(container.NewVBox(search, problem), list.Content)), search)
}

// tableItems lists first the table of just the typed name. If none was found
// and the text can be a name, it is offered last.
func tableItems(found []data.Table, typed string) []form.Item {
	var items []form.Item
	exact := false
	for _, t := range found {
		if item := form.Named(t.Name, t.Description); strings.EqualFold(t.Name, typed) {
			items, exact = slices.Insert(items, 0, item), true
		} else {
			items = append(items, item)
		}
	}
	if !exact && typed != "" && !strings.ContainsAny(typed, " *%") {
		items = append(items, form.Named(strings.ToUpper(typed), "as typed"))
	}
	return items
}
