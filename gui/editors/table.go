package editors

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/model"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

// tableEditor is the page of a table or a virtual table.
type tableEditor struct {
	*page
	subject form.Subject[model.Table]
}

func (p *page) tablePage() fyne.CanvasObject {
	e := tableEditor{p, element(p, (*model.Package).EditTable)}
	settings := e.settings()
	tabs := p.form.Tabs(
		form.Tab{Title: "Fields", Build: e.fieldsTab},
		form.Tab{Title: "Filters" + when(p.pkg().Allows(model.RepositoryKind), " and Repositories"), Build: e.relationsTab},
		form.Tab{Title: personalTitle, Build: e.personalTab},
		form.Tab{Title: "Preview", Build: e.previewTab},
		form.Tab{Title: "Query", Build: e.queryTab},
	)
	return p.frame(e.subtitle, form.Below(widgets.Pad(10, 0, settings), tabs))
}

func (e tableEditor) table() model.Table { return e.subject.In(e.form.Models()) }

func (e tableEditor) described() answer { return e.dictionary.want(e.table().Source) }

func (e tableEditor) isEntitySet() bool { return e.pkg().Connection == model.OData }

func (e tableEditor) subtitle() string {
	t := e.table()
	return joined(when(t.Source != t.Name && !e.isEntitySet(), t.Source), e.described().table.Description,
		when(t.Virtual, "virtual: its rows are not kept"))
}

func (e tableEditor) settings() fyne.CanvasObject {
	f, row := e.form, container.NewHBox()
	noun := map[bool]string{false: "SAP table", true: "entity set"}[e.isEntitySet()]
	source := widgets.NewButton("", theme.SearchIcon(), func() {
		findTable(f, e.route.Package, "Read another "+noun, "Choose", func(source string) {
			f.Edit("Change "+noun, e.subject.Change(func(t *model.Table) { t.Source = source }))
		})
	})
	source.Hint = "Read another " + noun
	if e.isEntitySet() {
		source.Text = "Change…"
	} else {
		f.Watch(func() {
			if name := e.table().Source; name != source.Text {
				source.SetText(name)
			}
		})
		row.Objects = append(row.Objects, widgets.NewMuted(noun), source)
	}
	if !e.table().Virtual {
		strategy := form.Select(f, form.Always(model.Strategies), titled,
			form.Field(e.subject, "Change strategy", func(t *model.Table) *model.Strategy { return &t.Strategy }))
		f.Watch(func() { strategy.Hint = widgets.Sentence(strategyHelp[e.table().Strategy]) })
		row.Objects = append(row.Objects, widgets.NewMuted("Strategy"), widgets.Wide(116, strategy))
	}
	row.Add(f.Check("Optional: a system may lack it",
		form.Field(e.subject, "Change optional", func(t *model.Table) *bool { return &t.Optional })))
	rows := container.NewVBox(form.Widths{form.Own, 10, form.Own, form.Rest}.Of(row, form.Gap(), widgets.NewMuted("Description"),
		description(f, e.subject, func(t *model.Table) *string { return &t.Description })), f.At(e.path("source"), source).Line)
	if e.isEntitySet() {
		return container.NewVBox(e.entitySetSettings(source), rows)
	}
	return rows
}

func (e tableEditor) relationsTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	filters := e.relations(f, tableFilters, "Filters", "A filter restricts the rows by the values of a field.")
	if !e.pkg().Allows(model.RepositoryKind) {
		return form.Scrolled(filters)
	}
	deletion := e.relations(f, deletions, "Deletion Dependency", "Deletes the result rows whose keys a repository holds.")
	return form.Scrolled(
		filters,
		e.relations(f, dependencies, "Dependency", "Reads only the rows that match the values of a repository."),
		f.When(func() bool { return !e.table().Virtual || e.table().Deletion != nil }, deletion),
		e.relations(f, feeds, "Target Repositories", "Writes values of this table into a repository, for other tables to depend on."),
	)
}
