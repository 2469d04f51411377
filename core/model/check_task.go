package model

import (
	"maps"
	"slices"
	"strings"
)

// Check returns what is wrong with the Task. Its Package or the configuration
// is nil if that file is broken or missing; what depends on it goes unchecked.
func (t *Task) Check(p *Package, c *Config) []Problem {
	var problems []Problem
	root := place{problems: &problems}
	root.check(CheckName(TaskKind, t.Name))
	if t.Package == "" {
		root.at("package").errorf("choose the Package that the Task runs")
	}
	t.checkSystems(root, p, c)
	t.checkLocation(root, c)
	t.checkFiscalYearVariants(root.at("fiscal_year_variant"))
	t.checkSchedule(root.at("schedule"))
	t.checkExpiry(root.at("expire"))
	systems := t.checkSystemKeys(root.at("system_values"), slices.Sorted(maps.Keys(t.SystemValues)))
	if p == nil {
		return problems
	}
	checkLevel(root.at("values"), p, t.Values, PerTask)
	for _, system := range systems {
		checkLevel(root.at("system_values", system), p, t.SystemValues[system], PerSystem)
	}
	checkLevel(root.at("initial_values"), p, t.InitialValues, PerVariant)
	checkLevel(root.at("delta_values"), p, t.DeltaValues, PerVariant)
	used := p.usedFilters()
	for _, f := range p.Filters {
		if f.Required && f.Type != Fixed && f.Condition.TakesValues() && used[strings.ToLower(f.Name)] {
			t.checkRequired(root, f)
		}
	}
	t.checkMask(root, p)
	t.checkTracking(root, p)
	t.checkOverwrite(root.at("data_strategy"), p)
	return problems
}

func (t *Task) checkSystems(root place, p *Package, c *Config) {
	if len(t.Systems) == 0 {
		root.at("systems").errorf("choose at least one system")
	}
	for _, i := range repeats(t.Systems) {
		root.entry("systems", i).errorf("system %s is there twice: remove one", t.Systems[i])
	}
	if c == nil {
		return
	}
	for i, name := range t.Systems {
		if system, ok := c.System(name); !ok {
			root.entry("systems", i).unknown("system", name, names(c.Systems))
		} else if p != nil && system.Type != p.Connection {
			root.entry("systems", i).errorf("system %s is of type %s, but Package %s needs %s: choose another system",
				system.Name, system.Type, p.Name, p.Connection)
		}
	}
}

func (t *Task) checkLocation(root place, c *Config) {
	if c != nil {
		if _, ok := c.Destination(t.Destination); !ok {
			root.at("destination").unknown("destination", t.Destination, names(c.Destinations))
		}
	} else if t.Destination == "" {
		root.at("destination").errorf("choose a destination")
	}
	if err := checkFileName(t.Database); err != nil && t.Database != t.Name {
		root.at("database").errorf("database: %v", err)
	}
	// A system's own name is checked where the system is.
	schema := t.SchemaFor("SYSTEM")
	switch err := checkFileName(schema); {
	case err != nil:
		root.at("schema").errorf("schema: %v", err)
	case strings.ContainsAny(schema, "{}"):
		root.at("schema").errorf("the schema %q holds an unknown placeholder: the only one is %s", t.Schema, SystemPlaceholder)
	case len(t.Systems) > 1 && !strings.Contains(t.Schema, SystemPlaceholder):
		root.at("schema").errorf("several systems cannot share one schema: put %s in its name, as in %q",
			SystemPlaceholder, t.Schema+"_"+SystemPlaceholder)
	}
}

func (t *Task) checkFiscalYearVariants(at place) {
	const variantLength = 2
	keys := slices.Sorted(maps.Keys(t.FiscalYearVariants))
	for _, system := range keys {
		if variant := t.FiscalYearVariants[system]; len([]rune(variant)) > variantLength {
			at.errorf("%q is not a fiscal year variant, which has two characters, such as K4", variant)
		}
	}
	t.checkSystemKeys(at, slices.DeleteFunc(keys, func(system string) bool { return system == "" }))
}

// checkSystemKeys returns those of the keys that name a system of the Task.
func (t *Task) checkSystemKeys(at place, keys []string) []string {
	for _, i := range repeats(keys) {
		at.at(keys[i]).errorf("system %s is there twice: remove one", keys[i])
	}
	var known []string
	for _, system := range keys {
		if indexFold(t.Systems, system) >= 0 {
			known = append(known, system)
		} else if nearest := Suggest(system, t.Systems); nearest != "" {
			at.at(system).errorf("the Task does not run on a system %q: did you mean %q?", system, nearest)
		} else {
			at.at(system).errorf("the Task does not run on a system %q: add it to the Task's systems, or remove this", system)
		}
	}
	return known
}

// levelsOf says where a Task's file holds the values of each scope.
var levelsOf = map[Scope]string{
	PerTask:    "for the whole Task: move them to [values]",
	PerSystem:  "for each system: move them to [system_values.NAME] or [values]",
	PerVariant: "for each variant: move them to [initial_values], [delta_values] or [values]",
}

func checkLevel(at place, p *Package, values FilterValues, level Scope) {
	keys := slices.Sorted(maps.Keys(values))
	for _, i := range repeats(keys) {
		at.at(keys[i]).errorf("filter %s is there twice: remove one", keys[i])
	}
	for _, name := range keys {
		switch f, ok := p.Filter(name); {
		case !ok:
			at.at(name).unknown("filter", name, names(p.Filters))
		case f.Type == Fixed:
			at.at(name).errorf("filter %s is fixed, so its values are in the Package: remove them here", f.Name)
		case level != PerTask && level != f.EffectiveScope():
			at.at(name).errorf("filter %s takes its values %s", f.Name, levelsOf[f.EffectiveScope()])
		default:
			f.checkValues(at.at(name), values[name], "filter "+f.Name+": ")
		}
	}
}

func (t *Task) checkRequired(root place, f Filter) {
	lacks := func(system string, variant Variant) bool { return len(t.ValuesFor(f, system, variant)) == 0 }
	if f.EffectiveScope() == PerSystem {
		for _, system := range t.Systems {
			if lacks(system, Initial) || lacks(system, Delta) {
				root.at("system_values", system, f.Name).errorf("filter %s is required: give it values for system %s",
					f.Name, system)
			}
		}
		return
	}
	switch initial, delta := lacks("", Initial), lacks("", Delta); {
	case f.EffectiveScope() == PerTask && (initial || delta):
		root.at("values", f.Name).errorf("filter %s is required: give it values", f.Name)
	case initial:
		root.at("initial_values", f.Name).errorf("filter %s is required: give it values for the Initial Variant", f.Name)
	case delta:
		root.at("delta_values", f.Name).errorf("filter %s is required: give it values for the Delta Variant", f.Name)
	}
}

func (t *Task) checkOverwrite(at place, p *Package) {
	overwritten := func(table Table) bool {
		return !table.Virtual && t.DataStrategy.Effective(table.Strategy) == Overwrite
	}
	if t.OverwriteWithDelta || t.DataStrategy.Fresh() || !slices.ContainsFunc(p.Results(), overwritten) {
		return
	}
	var wiped []string
	for _, g := range p.Groups() {
		for _, system := range t.Systems {
			deltas := g.Deltas(p, t, system)
			for _, table := range g.Tables {
				if _, delta := deltas[table.Name]; delta && overwritten(table) && !slices.Contains(wiped, table.Name) {
					wiped = append(wiped, table.Name)
				}
			}
		}
	}
	if len(wiped) > 0 {
		at.errorf("each delta run would overwrite %s with only its own rows, and the earlier ones would be lost: "+
			"merge instead, or allow it with overwrite_with_delta = true", strings.Join(wiped, ", "))
	}
}
