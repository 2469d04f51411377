package model

import (
	"maps"
	"slices"
	"strings"

	"spile/core/schedule"
)

// Task runs a Package on systems into a destination.
type Task struct {
	Name         string
	Description  string
	Package      string
	Systems      []string
	Destination  string
	DataStrategy DataStrategy
	// Database and Schema hold their defaults if the file gives none.
	Database, Schema string
	// FiscalYearVariants is keyed by system, and by "" for all others.
	FiscalYearVariants map[string]string
	// OverwriteWithDelta allows a table to be overwritten with a mere delta.
	OverwriteWithDelta bool
	// Mask pseudonymises the personal fields. The key is in the environment
	// variable MaskKeyEnv or, without one, in the keyring under [Task.KeyName].
	Mask                    bool
	MaskKeyEnv, MaskKeyName string
	Schedule                schedule.Spec
	Expiry                  Expiry

	Values        FilterValues
	SystemValues  map[string]FilterValues
	InitialValues FilterValues
	DeltaValues   FilterValues
}

// FilterValues holds values by the name of their filter.
type FilterValues map[string]Values

// SystemPlaceholder stands for the system's name in a Task's schema.
const SystemPlaceholder = "{system}"

// Variant tells a group's first load from the ones that follow.
type Variant string

// The variants.
const (
	Initial Variant = "initial"
	Delta   Variant = "delta"
)

// DataStrategy says what a Task does with its database and tables.
type DataStrategy string

// The Data Strategies.
const (
	KeepMerge         DataStrategy = "keep-merge"
	KeepOverwrite     DataStrategy = "keep-overwrite"
	ExistingMerge     DataStrategy = "existing-merge"
	ExistingOverwrite DataStrategy = "existing-overwrite"
	ExistingNewSchema DataStrategy = "existing-new-schema"
	NewDatabase       DataStrategy = "new-database"
)

// DataStrategies lists the Data Strategies, the default first.
var DataStrategies = []DataStrategy{
	KeepMerge, KeepOverwrite, ExistingMerge, ExistingOverwrite, ExistingNewSchema, NewDatabase,
}

// Fresh reports whether every run writes new tables.
func (d DataStrategy) Fresh() bool { return d == ExistingNewSchema || d == NewDatabase }

// CreatesDatabase reports whether a missing database is made.
func (d DataStrategy) CreatesDatabase() bool {
	return d == KeepMerge || d == KeepOverwrite || d == NewDatabase
}

// Effective returns what becomes of a table's strategy under the Data Strategy.
func (d DataStrategy) Effective(s Strategy) Strategy {
	if s == Layout || d == KeepMerge || d == ExistingMerge {
		return s
	}
	return Overwrite
}

// SchemaFor returns the name of a system's schema.
func (t *Task) SchemaFor(system string) string {
	return strings.ReplaceAll(t.Schema, SystemPlaceholder, system)
}

// FiscalYearVariantFor returns a system's fiscal year variant, or "" for the
// calendar year.
func (t *Task) FiscalYearVariantFor(system string) string {
	if variant, ok := lookUp(t.FiscalYearVariants, system); ok {
		return variant
	}
	return t.FiscalYearVariants[""]
}

// ValuesFor returns the values that a filter has on a system in a variant: the
// Task's at the filter's own level, else the Task's general ones, else the
// filter's defaults. Blanks alone, as from an empty cell, count as no values.
func (t *Task) ValuesFor(f Filter, system string, variant Variant) Values {
	values := t.givenValues(f, system, variant)
	if f.Type != Fixed && len(values) > 0 && strings.Join(values, "") == "" {
		return Values{}
	}
	return values
}

func (t *Task) givenValues(f Filter, system string, variant Variant) Values {
	if f.Type == Fixed {
		return f.Values
	}
	levels := []FilterValues{t.Values}
	switch scope := f.EffectiveScope(); {
	case scope == PerSystem:
		own, _ := lookUp(t.SystemValues, system)
		levels = []FilterValues{own, t.Values}
	case scope == PerVariant && variant == Delta:
		levels = []FilterValues{t.DeltaValues, t.InitialValues, t.Values}
	case scope == PerVariant:
		levels = []FilterValues{t.InitialValues, t.Values}
	}
	for _, level := range levels {
		if values, ok := lookUp(level, f.Name); ok {
			return values
		}
	}
	if variant == Delta && f.DefaultDelta != nil {
		return f.DefaultDelta
	}
	return f.Default
}

func lookUp[T any](byName map[string]T, name string) (T, bool) {
	for key, value := range byName {
		if strings.EqualFold(key, name) {
			return value, true
		}
	}
	var none T
	return none, false
}

// Clone returns a copy that shares nothing with the Task.
func (t *Task) Clone() *Task {
	level := func(values FilterValues) FilterValues { return mapValues(values, slices.Clone) }
	c := *t
	c.Systems, c.FiscalYearVariants = slices.Clone(t.Systems), maps.Clone(t.FiscalYearVariants)
	c.Values, c.InitialValues, c.DeltaValues = level(t.Values), level(t.InitialValues), level(t.DeltaValues)
	c.SystemValues = mapValues(t.SystemValues, level)
	return &c
}
