package project

import (
	"spile/core/model"
	"spile/core/project/tomldoc"
)

// otherSystems is the key in a table of fiscal year variants that stands for
// every system not named.
const otherSystems = "*"

func decodeTask(root value, name string) *model.Task {
	root.allow("format", "description", "package", "systems", "destination", "data_strategy", "database", "schema",
		"fiscal_year_variant", "overwrite_with_delta", "mask", "mask_key_env", "mask_key_name",
		"values", "system_values", "initial_values", "delta_values", "schedule", "expire")
	t := &model.Task{
		Name:               name,
		Description:        root.get("description").text(),
		Package:            root.get("package").text(),
		Systems:            root.get("systems").texts(),
		Destination:        root.get("destination").text(),
		DataStrategy:       choose(root.get("data_strategy"), model.DataStrategies),
		Database:           root.get("database").text(),
		Schema:             root.get("schema").text(),
		FiscalYearVariants: decodeFiscalYearVariants(root.get("fiscal_year_variant")),
		OverwriteWithDelta: root.get("overwrite_with_delta").bool(),
		Mask:               root.get("mask").bool(),
		MaskKeyEnv:         root.get("mask_key_env").text(),
		MaskKeyName:        root.get("mask_key_name").text(),
		Schedule:           decodeSchedule(root.get("schedule")),
		Expiry:             decodeExpiry(root.get("expire")),
		Values:             decodeLevel(root.get("values")),
		SystemValues:       map[string]model.FilterValues{},
		InitialValues:      decodeLevel(root.get("initial_values")),
		DeltaValues:        decodeLevel(root.get("delta_values")),
	}
	for _, system := range root.get("system_values").members() {
		t.SystemValues[system.label] = decodeLevel(system)
	}
	t.Normalize(nil, nil)
	return t
}

func decodeLevel(v value) model.FilterValues {
	level := model.FilterValues{}
	for _, m := range v.members() {
		level[m.label] = m.filterValues()
	}
	return level
}

func decodeFiscalYearVariants(v value) map[string]string {
	if v.node == nil || v.node.Kind != tomldoc.Table {
		return map[string]string{"": v.text()}
	}
	variants := map[string]string{}
	for _, m := range v.members() {
		if m.label == otherSystems {
			variants[""] = m.text()
		} else {
			variants[m.label] = m.text()
		}
	}
	return variants
}
