package model

import (
	"cmp"
	"slices"
	"strings"
)

// DefaultKeyName is the name of the masking key of Tasks that name none.
const DefaultKeyName = "default"

// KeyName returns the name under which the keyring holds the Task's masking key.
func (t *Task) KeyName() string { return cmp.Or(t.MaskKeyName, DefaultKeyName) }

// IsPersonal reports whether the table marks a field, named in any letter case.
func (t Table) IsPersonal(field string) bool { return indexFold(t.Personal, field) >= 0 }

// Mark returns a list of personal fields with more fields, or without them.
func Mark(personal, fields []string, marked bool) []string {
	return include(personal, splitPasted(fields), marked)
}

// Marked returns the tables, and the reports as tables, that have personal fields.
func (p *Package) Marked() []Table {
	all := slices.Clone(p.Tables)
	for _, r := range p.Reports {
		all = append(all, r.AsTable())
	}
	return slices.DeleteFunc(all, func(t Table) bool { return len(t.Personal) == 0 })
}

// PersonalFilter reports whether a filter applies to a personal field, which
// makes its values personal wherever it is used.
func (p *Package) PersonalFilter(name string) bool {
	return slices.ContainsFunc(p.Marked(), func(t Table) bool {
		return slices.ContainsFunc(t.Filters, func(r FilterRelation) bool { return strings.EqualFold(r.Filter, name) && t.IsPersonal(r.Field) })
	})
}

func (t *Task) checkMask(root place, p *Package) {
	switch {
	case t.Mask && len(p.Marked()) == 0:
		root.at("mask").errorf("the Task is to mask, but Package %s marks no field as personal: mark some, or turn masking off", p.Name)
	case !t.Mask && t.MaskKeyEnv+t.MaskKeyName != "":
		root.at("mask").warnf("the Task names a masking key, but masking is off, so personal fields are written as they are")
	}
	switch {
	case t.MaskKeyEnv != "" && t.MaskKeyName != "":
		root.at("mask_key_name").errorf("the masking key is either in the keyring or in the environment: keep mask_key_name or mask_key_env")
	case strings.ContainsAny(t.MaskKeyEnv, "$%= \t"):
		root.at("mask_key_env").errorf("mask_key_env takes the bare name of an environment variable, such as SPILE_MASK_KEY")
	}
}
