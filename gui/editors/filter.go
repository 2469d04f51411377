package editors

import (
	"context"
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/model"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/editors/values"
	"spile/gui/widgets"
)

// filterEditor is the page of a filter.
type filterEditor struct {
	*page
	subject form.Subject[model.Filter]
}

func (p *page) filterPage() fyne.CanvasObject {
	f, e := p.form, filterEditor{p, element(p, (*model.Package).EditFilter)}
	return p.frame(func() string { return "Filter · " + filterSummary(e.filter()) }, form.Scrolled(
		form.Section("Settings", e.settings()),
		f.When(func() bool {
			filter := e.filter()
			return filter.Condition.TakesValues() || len(filter.Values)+len(filter.Default)+len(filter.DefaultDelta) > 0
		}, form.Section("Values", e.values())),
		p.relations(f, tableFilters, "Table Relations", "The fields of tables to which the filter applies."),
		f.When(func() bool { return p.pkg().Allows(model.ReportKind) },
			p.relations(f, reportFilters, "Report Relations", "The parameters of reports that get the filter's values.")),
		f.When(func() bool { return p.pkg().Allows(model.RealTimeKind) },
			p.relations(f, realTimeFilters, "Real-Time Object Relations", "The real-time objects whose subobject, year or range it restricts.")),
	))
}

// setUpFilter shows a filter's settings and values over the page of something that it restricts.
func (p *page) setUpFilter(name string) {
	d := p.dialog("Filter " + name)
	route := desk.Route{Package: p.route.Package, Ref: model.Ref{Kind: model.FilterKind, Name: name}}
	over := &page{desk: d.Form.Desk, form: d.Form, route: route, dictionary: p.dictionary}
	e := filterEditor{over, element(over, (*model.Package).EditFilter)}
	d.Form.Exists = func() bool { return route.Exists(d.Form.Models()) }
	d.Width = 1000
	d.AddDefault("Done", nil)
	d.Show(container.NewVBox(e.settings(), d.Form.When(func() bool { return e.filter().Condition.TakesValues() }, e.values())), nil)
}

func (e filterEditor) filter() model.Filter { return e.subject.In(e.form.Models()) }

func (e filterEditor) settings() fyne.CanvasObject {
	f := e.form
	typ := form.Select(f, form.Always(model.FilterTypes), filterTypeName, form.Derived(e.subject, "Change filter type",
		func(f model.Filter) model.FilterType { return f.Type }, (*model.Filter).SetType))
	dataType := form.Select(f, form.Always(model.DataTypes), titled,
		form.Field(e.subject, "Change data type", func(f *model.Filter) *model.DataType { return &f.DataType }))
	condition := form.Select(f, func() []model.Condition { return e.filter().Conditions() }, titled, form.Derived(e.subject,
		"Change condition", func(f model.Filter) model.Condition { return f.Condition }, (*model.Filter).SetCondition))
	scope := form.Select(f, form.Always(model.Scopes), func(s model.Scope) string { return scopeNames[s] },
		form.Field(e.subject, "Change scope", func(f *model.Filter) *model.Scope { return &f.Scope }))
	required := f.Check("Required: a Task must give values",
		form.Field(e.subject, "Change required", func(f *model.Filter) *bool { return &f.Required }))
	offline := f.Check("Offline: applied by Spile, not by SAP",
		form.Field(e.subject, "Change offline", func(f *model.Filter) *bool { return &f.Offline }))
	asksTask := func() bool { return e.filter().Type != model.Fixed }
	f.Enabled(asksTask, scope)
	f.Enabled(asksTask, required)
	row := func(label, key string, control *widgets.Select, note func() string) fyne.CanvasObject {
		return form.WideRow(label, form.Widths{160, form.Rest}.Of(control, f.Note(note)), f.At(e.path(key), control))
	}
	nothing := func() string { return "" }
	return form.Widths{form.Rest, form.Rest}.Of(
		container.NewVBox(
			row("Filter Type", "type", typ, func() string { return filterTypeHelp[e.filter().Type] }),
			row("Data Type", "data_type", dataType, nothing),
			row("Condition", "condition", condition, nothing),
			row("Scope", "scope", scope, e.scopeNote),
		),
		container.NewVBox(
			form.WideRow("Description", description(f, e.subject, func(f *model.Filter) *string { return &f.Description }), nil),
			form.WideRow("Options", container.NewVBox(required, offline), nil),
		))
}

func (e filterEditor) scopeNote() string {
	switch filter := e.filter(); {
	case filter.Type == model.Fixed:
		return "no effect on fixed values"
	case filter.Scope == model.Automatic:
		return "comes to " + scopeNames[filter.EffectiveScope()]
	}
	return ""
}

// values shows a list also where it has no use, if it is not empty, so that it can be cleared.
func (e filterEditor) values() fyne.CanvasObject {
	f := e.form
	row := func(label, key string, field func(*model.Filter) *model.Values, applies func(model.Filter) bool,
		inherited func() model.Values,
	) fyne.CanvasObject {
		value := form.Field(e.subject, "Change values", field)
		return f.When(func() bool { return applies(e.filter()) || len(value.Get(f.Models())) > 0 },
			form.WideRow(label, values.New(f, values.Slot{
				Filter: e.filter, Value: value, Path: e.path(key), Inherited: inherited,
				Lookup: func() (lookupJob, error) {
					system, ok := e.desk.System(e.route.Package)
					return e.lookup(e.pkg(), e.name(), system, ok)
				},
			}), nil))
	}
	return container.NewVBox(
		row("Fixed values", "values", func(f *model.Filter) *model.Values { return &f.Values },
			func(f model.Filter) bool { return f.Type == model.Fixed }, nil),
		row("Default", "default", func(f *model.Filter) *model.Values { return &f.Default },
			func(f model.Filter) bool { return f.Type != model.Fixed }, nil),
		row("Default for Delta", "default_delta", func(f *model.Filter) *model.Values { return &f.DefaultDelta },
			func(f model.Filter) bool { return f.Type != model.Fixed && f.EffectiveScope() == model.PerVariant },
			func() model.Values { return e.filter().Default }),
	)
}

type lookupJob = func(context.Context) ([]connect.Choice, error)

// lookup returns the job that lists the values of the first field or parameter to which a filter applies.
func (p *page) lookup(pkg *model.Package, filter string, system model.Endpoint, hasSystem bool) (lookupJob, error) {
	if !hasSystem {
		return nil, errors.New("there is no system to ask")
	}
	sap := p.desk.Catalog
	for _, t := range pkg.Tables {
		for _, r := range t.Filters {
			if r.Filter == filter && r.Field != "" {
				return func(ctx context.Context) ([]connect.Choice, error) {
					return sap.Choices(ctx, system, t.Source, r.Field, catalog.Cached)
				}, nil
			}
		}
	}
	for _, report := range pkg.Reports {
		for _, r := range report.Filters {
			if r.Filter == filter && r.Field != "" {
				return func(ctx context.Context) ([]connect.Choice, error) {
					return sap.ParameterChoices(ctx, system, report.Source, r.Field, catalog.Cached)
				}, nil
			}
		}
	}
	return nil, errors.New("SAP's values show once the filter applies to a field of a table or to a parameter of a report")
}
