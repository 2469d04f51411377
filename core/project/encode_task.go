package project

import (
	"cmp"

	"spile/core/model"
)

func encodeTask(t *model.Task, p *model.Package) *node {
	level := func(key string, values model.FilterValues) *node {
		return optional(section(key, eachKey(values, func(name string, values model.Values) *node {
			var f model.Filter
			if p != nil {
				f, _ = p.Filter(name)
			}
			return filterValues(name, values, f.Condition)
		})...))
	}
	return table("",
		text("description", t.Description, ""),
		text("package", t.Package, ""),
		texts("systems", t.Systems),
		text("destination", t.Destination, ""),
		choice("data_strategy", t.DataStrategy, model.DataStrategies),
		text("database", t.Database, t.Name),
		text("schema", t.Schema, model.SystemPlaceholder),
		encodeFiscalYearVariants(t.FiscalYearVariants),
		flag("overwrite_with_delta", t.OverwriteWithDelta),
		flag("mask", t.Mask),
		text("mask_key_env", t.MaskKeyEnv, ""),
		text("mask_key_name", t.MaskKeyName, ""),
		level("values", t.Values),
		optional(section("system_values", eachKey(t.SystemValues, level)...)),
		level("initial_values", t.InitialValues),
		level("delta_values", t.DeltaValues),
		encodeSchedule(t.Schedule),
		encodeExpiry(t.Expiry),
	)
}

func encodeFiscalYearVariants(variants map[string]string) *node {
	const key = "fiscal_year_variant"
	if general, ok := variants[""]; len(variants) == 0 || (ok && len(variants) == 1) {
		return text(key, general, "")
	}
	return table(key, eachKey(variants, func(system, variant string) *node {
		return stated(cmp.Or(system, otherSystems), variant)
	})...)
}
