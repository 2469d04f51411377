package model

import (
	"cmp"
	"maps"
	"regexp"
	"strings"
)

var systemPlaceholder = regexp.MustCompile(`(?i)\{\s*system\s*\}`)

// Normalize gives the Task the one form in which it loads beside its Package
// and the configuration, either of which may be nil. See [Package.Normalize].
func (t *Task) Normalize(p *Package, c *Config) {
	var packages, filters, systems, destinations []string
	if p != nil {
		packages, filters = []string{p.Name}, names(p.Filters)
	}
	if c != nil {
		systems, destinations = names(c.Systems), names(c.Destinations)
	}
	t.Package, t.Destination = spelling(packages, t.Package), spelling(destinations, t.Destination)
	t.Systems = orNil(splitPasted(t.Systems))
	for i, system := range t.Systems {
		t.Systems[i] = spelling(systems, system)
	}
	t.Schedule = t.Schedule.Normalized()
	t.MaskKeyEnv, t.MaskKeyName = strings.TrimSpace(t.MaskKeyEnv), strings.TrimSpace(t.MaskKeyName)
	t.DataStrategy = cmp.Or(t.DataStrategy, KeepMerge)
	t.Database = cmp.Or(strings.TrimSpace(t.Database), t.Name)
	t.Schema = cmp.Or(systemPlaceholder.ReplaceAllString(strings.TrimSpace(t.Schema), SystemPlaceholder), SystemPlaceholder)

	t.FiscalYearVariants = mapValues(respell(t.FiscalYearVariants, systems), sapName)
	if t.FiscalYearVariants[""] == "" {
		delete(t.FiscalYearVariants, "")
		t.FiscalYearVariants = mapValues(t.FiscalYearVariants, sapName)
	}

	level := func(values FilterValues) FilterValues {
		maps.DeleteFunc(values, func(_ string, v Values) bool { return v == nil })
		return mapValues(respell(values, filters), splitPasted)
	}
	t.Values, t.InitialValues, t.DeltaValues = level(t.Values), level(t.InitialValues), level(t.DeltaValues)
	bySystem := mapValues(t.SystemValues, level)
	maps.DeleteFunc(bySystem, func(_ string, v FilterValues) bool { return v == nil })
	t.SystemValues = respell(bySystem, systems)
}
