package editors

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/model"
	"spile/gui/editors/form"
	"spile/gui/editors/values"
	"spile/gui/widgets"
)

// The keys under which a Task's file holds values.
const (
	generalValues = "values"
	systemValues  = "system_values"
	initialValues = "initial_values"
	deltaValues   = "delta_values"
)

// slot is one filter at one level of a Task.
type slot struct{ key, system, filter string }

func (s slot) level(t *model.Task) *model.FilterValues {
	switch s.key {
	case initialValues:
		return &t.InitialValues
	case deltaValues:
		return &t.DeltaValues
	case systemValues:
		own := t.SystemValues[s.system]
		return &own
	}
	return &t.Values
}

func (s slot) get(t model.Task) model.Values { return (*s.level(&t))[s.filter] }

func (s slot) set(t *model.Task, v model.Values) {
	if s.key == systemValues {
		t.SetSystemValues(s.system, s.filter, v)
	} else {
		s.level(t).Set(s.filter, v)
	}
}

func (s slot) path() []string {
	if s.key == systemValues {
		return []string{s.key, s.system, s.filter}
	}
	return []string{s.key, s.filter}
}

func (s slot) label() string {
	return map[string]string{generalValues: "For all", systemValues: s.system, initialValues: "Initial", deltaValues: "Delta"}[s.key]
}

// filled returns the slots at which a Task has values.
func filled(t *model.Task) []slot {
	levels := []slot{{key: generalValues}, {key: initialValues}, {key: deltaValues}}
	for _, system := range slices.Sorted(maps.Keys(t.SystemValues)) {
		levels = append(levels, slot{key: systemValues, system: system})
	}
	var slots []slot
	for _, level := range levels {
		for _, filter := range slices.Sorted(maps.Keys(*level.level(t))) {
			slots = append(slots, slot{level.key, level.system, filter})
		}
	}
	return slots
}

// valueSheet lays a Task's values out by scope.
type valueSheet struct {
	taskEditor
	// general holds the filters of a narrower scope that were seen with values
	// for all. Their row stays while its text is being replaced.
	general map[string]bool
}

func (e taskEditor) valuesTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	s := valueSheet{e, map[string]bool{}}
	hasVariants := func() bool {
		return packageNamed(e.task().Package).In(f.Models()).Connection != model.OData || len(e.task().FiscalYearVariants) > 0
	}
	return form.Scrolled(f.Dynamic(s.shape, s.build), f.When(hasVariants,
		form.Section("Fiscal Years", f.Dynamic(func() string { return fmt.Sprint(e.task().Systems) }, e.fiscalYearVariants))))
}

// slotsOf returns the levels at which a filter is asked for.
func (s valueSheet) slotsOf(filter model.Filter) []slot {
	if filter.Type == model.Fixed || !filter.Condition.TakesValues() {
		return nil
	}
	var slots []slot
	switch filter.EffectiveScope() {
	case model.PerSystem:
		for _, system := range s.task().Systems {
			slots = append(slots, slot{systemValues, system, filter.Name})
		}
	case model.PerVariant:
		slots = []slot{{initialValues, "", filter.Name}, {deltaValues, "", filter.Name}}
	}
	general := slot{generalValues, "", filter.Name}
	if general.get(*s.task()) != nil || len(slots) == 0 || filter.EffectiveScope() == model.PerSystem && len(slots) > 1 {
		s.general[filter.Name] = true
	}
	if s.general[filter.Name] {
		return append([]slot{general}, slots...)
	}
	return slots
}

// strays returns the slots that have values and are not asked for.
func (s valueSheet) strays() []slot {
	return slices.DeleteFunc(filled(s.task()), func(at slot) bool {
		filter, known := s.runs().Filter(at.filter)
		return known && slices.Contains(s.slotsOf(filter), at)
	})
}

func (s valueSheet) shape() string {
	shape := fmt.Sprint(s.task().Package, s.strays())
	for _, filter := range s.runs().Filters {
		shape += fmt.Sprint(s.slotsOf(filter), filter.Required, filter.Condition, filter.EffectiveScope(), filter.Description)
	}
	return shape
}

func (s valueSheet) build(f *form.Form) fyne.CanvasObject {
	sheet := container.NewVBox()
	for _, scope := range []model.Scope{model.PerTask, model.PerSystem, model.PerVariant} {
		rows := container.NewVBox()
		for _, filter := range s.runs().Filters {
			if filter.EffectiveScope() == scope {
				slots := s.slotsOf(filter)
				for i, at := range slots {
					rows.Add(s.row(f, filter, at, i == 0))
				}
				if len(slots) > 0 && filter.Description != "" {
					rows.Add(widgets.NewMuted(filter.Description).Shrinking())
				}
			}
		}
		if len(rows.Objects) > 0 {
			sheet.Add(form.Section(scopeNames[scope], rows))
		}
	}
	if strays := s.strays(); len(strays) > 0 && s.runs().Name != "" {
		sheet.Add(form.Section("Values that no longer apply", s.strayRows(f, strays)))
	}
	if len(sheet.Objects) == 0 {
		return widgets.NewEmpty("The filters for which the Package asks a Task get their values here. It has none.", "", nil)
	}
	return sheet
}

const filterNameWidth, levelWidth = 250, 90

func (s valueSheet) row(f *form.Form, filter model.Filter, at slot, first bool) fyne.CanvasObject {
	name := form.Gap()
	if first {
		about := joined(titled(filter.Condition), when(filter.Required, "required"))
		name = container.NewVBox(widgets.Pad(0, theme.InnerPadding(), form.Widths{form.Rest, form.Own}.Of(
			widgets.NewText(filter.Name).Shrinking(), widgets.NewMuted(about))))
	}
	current := func() model.Filter {
		now, _ := s.runs().Filter(filter.Name)
		return now
	}
	return form.Widths{filterNameWidth, levelWidth, form.Rest}.Of(name, form.Label(when(filter.EffectiveScope() != model.PerTask, at.label())),
		values.New(f, values.Slot{
			Filter: current, Path: at.path, Value: form.Derived(s.subject, "Change values", at.get, at.set),
			Inherited: func() model.Values {
				switch at.key {
				case generalValues:
					return current().Default
				case deltaValues:
					return s.task().ValuesFor(current(), "", model.Delta)
				}
				return s.task().ValuesFor(current(), at.system, model.Initial)
			},
			Lookup: func() (lookupJob, error) {
				name := at.system
				if systems := s.task().Systems; name == "" && len(systems) > 0 {
					name = systems[0]
				}
				system, ok := f.Models().Config.System(name)
				return s.lookup(s.runs(), filter.Name, system, ok)
			},
		}))
}

func (s valueSheet) strayRows(f *form.Form, strays []slot) fyne.CanvasObject {
	rows := container.NewVBox()
	for _, at := range strays {
		value := form.Derived(s.subject, "Remove values", at.get, at.set)
		bin := widgets.NewIconButton(theme.DeleteIcon(), "Remove these values of "+at.filter, func() { value.Commit(f, nil) })
		rows.Add(form.Widths{filterNameWidth, levelWidth, form.Rest, form.Own}.Of(widgets.NewText(at.filter).Shrinking(),
			form.Label(at.label()), f.Note(func() string { return strings.Join(value.Get(f.Models()), ", ") }), bin))
		place := f.At(at.path, bin)
		place.Reword = func(string) string { return "the Package does not ask for values at this level: remove them" }
		rows.Add(place.Line)
	}
	return rows
}

// fiscalYearVariants returns a field for all systems, and for each if there are several.
func (e taskEditor) fiscalYearVariants(f *form.Form) fyne.CanvasObject {
	field := func(system, placeholder string) *widgets.Entry {
		return f.Entry(placeholder, form.Derived(e.subject, "Change fiscal year variant",
			func(t model.Task) string { return t.FiscalYearVariants[system] },
			func(t *model.Task, variant string) {
				if t.FiscalYearVariants == nil {
					t.FiscalYearVariants = map[string]string{}
				}
				if t.FiscalYearVariants[system] = variant; variant == "" {
					delete(t.FiscalYearVariants, system)
				}
			}))
	}
	row := func(title, level string, entry *widgets.Entry, note string) fyne.CanvasObject {
		return form.Widths{filterNameWidth, levelWidth, 118, form.Rest}.Of(
			widgets.NewText(title), form.Label(level), entry, widgets.NewMuted(note).Shrinking())
	}
	systems, general := e.task().Systems, field("", "such as K4")
	rows := container.NewVBox(row("Fiscal year variant", when(len(systems) > 1, "For all"), general,
		"says when a fiscal year begins; without one, it is the calendar year"))
	for _, system := range systems {
		if _, own := e.task().FiscalYearVariants[system]; own || len(systems) > 1 {
			rows.Add(row("", system, field(system, ""), ""))
		}
	}
	rows.Add(f.At(e.path("fiscal_year_variant"), general).Line)
	return rows
}
