package project

import (
	"spile/core/model"
)

func encodePackage(p *model.Package) *node {
	var tables, virtual []*node
	for _, t := range p.Tables {
		if t.Virtual {
			virtual = append(virtual, encodeTable(t))
		} else {
			tables = append(tables, encodeTable(t))
		}
	}
	return table("",
		text("description", p.Description, ""),
		text("connection", p.Connection, model.DefaultConnection),
		optional(section("filters", each(p.Filters, encodeFilter)...)),
		optional(section("realtime", each(p.RealTime, encodeRealTime)...)),
		optional(section("repositories", each(p.Repositories, func(r model.Repository) *node {
			return section(r.Name, text("description", r.Description, ""), texts("fields", r.Fields))
		})...)),
		optional(section("virtual_tables", virtual...)),
		optional(section("tables", tables...)),
		optional(section("reports", each(p.Reports, encodeReport)...)),
	)
}

func encodeTable(t model.Table) *node {
	var strategy, deletion *node
	if !t.Virtual {
		strategy = choice("strategy", t.Strategy, model.Strategies)
	}
	if d := t.Deletion; d != nil {
		deletion = table("deletion", stated("repository", d.Repository), encodeLinks(d.Mapping), flag("confirm", d.Confirm))
	}
	n := section(t.Name,
		text("description", t.Description, ""),
		text("source", t.Source, t.Name),
		strategy,
		given("fields", t.Fields),
		texts("exclude", t.Exclude),
		texts("personal", t.Personal),
		texts("key", t.Key),
		text("load", map[bool]string{false: "full", true: "delta"}[t.DeltaLoad], "full"),
		flag("optional", t.Optional),
		list("filters", t.Filters, encodeFilterRelation),
		list("depends_on", t.DependsOn, encodeDependency),
		deletion,
		list("feeds", t.Feeds, func(f model.Feed) *node {
			return table("", stated("repository", f.Repository), optional(table("mapping", eachKey(f.Mapping, encodeExpression)...)))
		}),
	)
	// Only a table without a source has its name put in upper case.
	n.ExactKey = t.Source != t.Name
	return n
}

func encodeFilterRelation(r model.FilterRelation) *node {
	return table("", stated("filter", r.Filter), stated("field", r.Field))
}

func encodeDependency(d model.Dependency) *node {
	variant := "both"
	if d.DeltaOnly {
		variant = "delta"
	}
	return table("", stated("repository", d.Repository), choice("type", d.Type, model.DependencyTypes),
		encodeLinks(d.Mapping), text("variant", variant, "both"))
}

func unlinked(key string) *node { return unless(false, flag(key, false)) }

func encodeLinks(links model.Links) *node {
	return optional(table("mapping", eachKey(links, func(key, field string) *node {
		if field == "" {
			return unlinked(key)
		}
		return stated(key, field)
	})...))
}

func encodeExpression(key string, e model.Expression) *node {
	fields := texts("concat", e.Fields)
	if len(e.Fields) == 1 {
		fields = stated("field", e.Fields[0])
	}
	switch {
	case e.Offset != 0 || e.Length != 0:
		return table(key, fields, number("offset", e.Offset), number("length", e.Length))
	case len(e.Fields) == 0:
		return unlinked(key)
	case len(e.Fields) == 1:
		return stated(key, e.Fields[0])
	}
	return table(key, fields)
}

func encodeFilter(f model.Filter) *node {
	return section(f.Name,
		text("description", f.Description, ""),
		text("type", string(f.Type), string(model.DefaultFilterType(f.Name))),
		choice("data_type", f.DataType, model.DataTypes),
		choice("condition", f.Condition, model.Conditions),
		choice("scope", f.Scope, model.Scopes),
		flag("required", f.Required),
		flag("offline", f.Offline),
		filterValues("values", f.Values, f.Condition),
		filterValues("default", f.Default, f.Condition),
		filterValues("default_delta", f.DefaultDelta, f.Condition),
	)
}

func encodeRealTime(r model.RealTime) *node {
	return section(r.Name,
		text("description", r.Description, ""),
		text("object", r.Object, ""),
		given("ranges", r.Ranges),
		unless(r.RetryDays == model.DefaultRetryDays, number("retry_days", r.RetryDays)),
		list("filters", r.Filters, encodeFilterRelation),
		list("feeds", r.Feeds, func(f model.NumberFeed) *node {
			return table("", stated("repository", f.Repository), text("numbers", f.Numbers, ""),
				text("subobject", f.Subobject, ""), text("fiscal_year", f.FiscalYear, ""))
		}),
	)
}

func encodeReport(r model.Report) *node {
	n := section(r.Name,
		text("description", r.Description, ""),
		text("source", r.Source, r.Name),
		choice("strategy", r.Strategy, model.ReportStrategies),
		text("sap_variant", r.SAPVariant, ""),
		texts("personal", r.Personal),
		list("filters", r.Filters, func(f model.FilterRelation) *node {
			return table("", stated("filter", f.Filter), stated("parameter", f.Field))
		}),
	)
	n.ExactKey = r.Source != r.Name
	return n
}
