package editors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

var parameterColumns = []form.Column{
	{Title: "Parameter", Width: 100}, {Title: "Description", Width: form.Rest}, {Title: "Type", Width: 86},
	{Title: "Takes", Width: 100}, {Title: "Mandatory", Width: 80}, {Title: "Default", Width: 150}, {Title: "Value from", Width: form.Rest},
}

func (e reportEditor) parametersTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	list, problem, listed := form.NewList(nil, parameterColumns...), widgets.NewProblemLine(), ""
	list.OnChosen = func(item form.Item) { e.setParameter(item.Value) }
	search := widgets.NewSearch("Search parameters", list.Search)
	e.search = func() fyne.Focusable {
		f.Reveal()
		return search
	}
	load := widgets.NewFlatButton("Load parameters", theme.ViewRefreshIcon(), func() {
		e.dictionary.ask(questionOf(e.report()), catalog.Refresh)
		f.Load()
	})
	load.Hint = "Read the parameters and variants from SAP again. The report is not run."
	f.Watch(func() {
		described := e.described()
		items, nothing := e.parameterItems(described.report), "The report has no parameters."
		if described.table.Columns == nil {
			nothing = when(described.err == nil, "Reading the parameters…")
		}
		if now := fmt.Sprint(items, nothing); now != listed {
			listed = now
			list.SetItems(items, nothing)
		}
		if problem.SetError(nil); described.err != nil {
			problem.Say(widgets.Explain(described.err), described.table.Columns != nil)
		}
	})
	unset := f.At(nil, load)
	unset.Doubt = e.unsetMandatory
	bar := form.Widths{220, form.Rest, form.Own}.Of(search, widgets.NewMuted("Click a parameter to give it values through a filter.").Shrinking(), load)
	return form.Below(widgets.Pad(10, 2, container.NewVBox(bar, problem, unset.Line)), list.Content)
}

// filtersOn returns the names of the filters that a report has on a parameter.
func filtersOn(r model.Report, parameter string) []string {
	var names []string
	for _, relation := range r.Filters {
		if strings.EqualFold(relation.Field, parameter) {
			names = append(names, relation.Filter)
		}
	}
	return names
}

// origin says where a parameter gets its value, or is "" if it gets none.
func origin(r model.Report, described connect.Report, p connect.ReportParameter) string {
	variant := cmp.Or(r.SAPVariant, described.Variant)
	if filters := filtersOn(r, p.Name); len(filters) > 0 {
		return "filter " + strings.Join(filters, ", ")
	}
	return cmp.Or(when(variant != "", "variant "+variant), when(p.Default != "", "its default"))
}

func takes(p connect.ReportParameter) string {
	return map[bool]string{false: "one value", true: "any condition"}[p.Range]
}

func (e reportEditor) parameterItems(described connect.Report) []form.Item {
	var items []form.Item
	for _, p := range described.Parameters {
		typ := strings.TrimSpace(p.Type + " " + fieldItem(p.Column).Cells[3])
		items = append(items, form.Named(p.Name, p.Description, typ, takes(p), when(p.Mandatory, "yes"), p.Default, origin(e.report(), described, p)))
	}
	return items
}

func (e reportEditor) unsetMandatory() error {
	described := e.described().report
	var unset []string
	for _, p := range described.Parameters {
		if p.Mandatory && origin(e.report(), described, p) == "" {
			unset = append(unset, p.Name)
		}
	}
	if len(unset) == 0 {
		return nil
	}
	return fmt.Errorf("the report needs a value for %s: relate a filter, or choose a variant", strings.Join(unset, ", "))
}

func parameterNamed(described connect.Report, name string) (connect.ReportParameter, bool) {
	i := slices.IndexFunc(described.Parameters, func(p connect.ReportParameter) bool { return strings.EqualFold(p.Name, name) })
	if i < 0 {
		return connect.ReportParameter{}, false
	}
	return described.Parameters[i], true
}

// setParameter shows a parameter's filter, or asks for one: one that the Package has, or else a new one.
func (e reportEditor) setParameter(name string) {
	if filters := filtersOn(e.report(), name); len(filters) > 0 {
		e.setUpFilter(filters[0])
		return
	}
	parameter, _ := parameterNamed(e.described().report, name)
	entry := widgets.NewEntry("A filter of the Package, or the name of a new one")
	entry.Text = cmp.Or(parameter.Description, parameter.Name)
	e.desk.Ask("Relate a filter to "+name, "Relate", []widgets.Field{{Label: "Filter", Control: entry}}, func() error {
		filter := strings.TrimSpace(entry.Text)
		if err := model.CheckName(model.FilterKind, filter); err != nil {
			return err
		}
		return e.desk.Workspace.Edit("Add "+reportFilters.noun, e.inPackage().Change(func(p *model.Package) {
			if _, exists := p.Filter(filter); !exists {
				suit(p.AddFilter(filter), parameter)
			}
			if r := p.EditReport(e.name()); r != nil {
				r.Filters = append(r.Filters, model.FilterRelation{Filter: filter, Field: name})
			}
		}))
	})
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// suit gives a new filter the settings that go with a parameter.
func suit(f *model.Filter, p connect.ReportParameter) {
	f.Required = p.Mandatory && p.Default == ""
	switch {
	case p.Kind == data.Date:
		f.Type, f.DataType, f.Condition = model.Input, model.Date, model.Between
	case p.Kind.Numeric():
		f.DataType = model.Numeric
	}
	if !p.Range {
		f.Condition = model.Equal
	}
}

// parameterField is [section.filterTarget] for a report. ask fetches its parameters.
func (s section) parameterField(f *form.Form, r relation, ask bool) (*form.Picker, fyne.CanvasObject, *form.Place) {
	value := form.Field(entry[model.FilterRelation](s.page, r), "Change parameter", func(r *model.FilterRelation) *string { return &r.Field })
	asked := func() question {
		report, _ := s.pkg().Report(r.owner.Name)
		return questionOf(report)
	}
	if ask {
		s.dictionary.seek(asked())
	}
	picker := f.Picker("Select parameter", func() form.Offer { return s.dictionary.seek(asked()).parameterOffer() }, value)
	note := f.Note(func() string {
		p, _ := parameterNamed(s.dictionary.answer(asked()).report, value.Get(f.Models()))
		return joined(aboutParameter(p), when(!s.atTarget(), s.summaryOf(model.Ref{Kind: model.FilterKind, Name: r.target})))
	})
	place := f.At(r.path("parameter"), picker)
	place.Doubt = func() error {
		filter, _ := s.pkg().Filter(r.target)
		return s.dictionary.answer(asked()).doubtOf(filter, value.Get(f.Models()))
	}
	return picker, note, place
}

func aboutParameter(p connect.ReportParameter) string {
	return joined(p.Description, when(p.Mandatory, "mandatory"), when(p.Default != "", "default "+p.Default))
}

// parameterOffer lists a report's parameters. While they are not known, a name can be typed.
func (a answer) parameterOffer() form.Offer {
	offer := form.Offer{Open: a.table.Columns == nil, Nothing: "The report has no parameters."}
	if offer.Open {
		offer.Nothing = "SAP's parameters are not at hand. Type the parameter's name."
	}
	for _, p := range a.report.Parameters {
		offer.Items = append(offer.Items, form.Named(p.Name, aboutParameter(p)))
	}
	return offer
}

// doubtOf says why a filter is known not to fit a parameter of the report.
func (a answer) doubtOf(filter model.Filter, parameter string) error {
	p, known := parameterNamed(a.report, parameter)
	switch {
	case lacks(a, parameter):
		return fmt.Errorf("%s has no parameter %s: choose another", a.report.Program, parameter)
	case known && !p.Range && !slices.Contains([]model.Condition{model.Equal, model.In, model.Empty}, filter.Condition):
		return fmt.Errorf("%s takes one value: give the filter the condition Equal", p.Name)
	}
	return nil
}
