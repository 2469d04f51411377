package project

import (
	"slices"
	"strings"

	"spile/core/model"
	"spile/core/project/tomldoc"
)

func decodePackage(root value, name string) *model.Package {
	root.allow("format", "description", "connection", "tables", "virtual_tables", "filters", "repositories", "realtime", "reports")
	p := &model.Package{Name: name, Description: root.get("description").text(), Connection: root.get("connection").text()}
	odata := strings.EqualFold(strings.TrimSpace(p.Connection), model.OData)
	tables := slices.Concat(root.get("tables").members(), root.get("virtual_tables").members())
	slices.SortStableFunc(tables, func(a, b value) int { return a.node.Line - b.node.Line })
	for _, v := range tables {
		p.Tables = append(p.Tables, decodeTable(v, v.path[0] == "virtual_tables", odata))
	}
	for _, v := range root.get("filters").members() {
		p.Filters = append(p.Filters, decodeFilter(v))
	}
	for _, v := range root.get("repositories").members() {
		v.allow("description", "fields")
		p.Repositories = append(p.Repositories,
			model.Repository{Name: v.label, Description: v.get("description").text(), Fields: v.get("fields").texts()})
	}
	for _, v := range root.get("realtime").members() {
		p.RealTime = append(p.RealTime, decodeRealTime(v))
	}
	for _, v := range root.get("reports").members() {
		p.Reports = append(p.Reports, decodeReport(v))
	}
	p.Normalize()
	return p
}

func decodeTable(v value, virtual, odata bool) model.Table {
	t := model.Table{Name: v.label, Virtual: virtual}
	if source := v.get("source"); source.node != nil {
		t.Source = source.text()
	} else if odata {
		t.Source = t.Name
	} else {
		t.Name = strings.ToUpper(t.Name)
		t.Source, v.path = t.Name, []string{v.path[0], t.Name}
	}
	keys := []string{
		"description", "source", "fields", "exclude", "personal", "key", "load", "optional",
		"filters", "depends_on", "deletion", "feeds",
	}
	if !virtual {
		keys = append(keys, "strategy")
		t.Strategy = choose(v.get("strategy"), model.Strategies)
	}
	v.allow(keys...)
	t.Description, t.Optional = v.get("description").text(), v.get("optional").bool()
	t.Fields, t.Exclude = v.get("fields").texts(), v.get("exclude").texts()
	t.Personal = v.get("personal").texts()
	t.Key, t.DeltaLoad = v.get("key").texts(), choose(v.get("load"), []string{"full", "delta"}) == "delta"
	t.Filters, t.Deletion = decodeFilterRelations(v.get("filters"), "field"), decodeDeletion(v.get("deletion"))
	for _, d := range v.get("depends_on").tables("repository", "type", "mapping", "variant") {
		t.DependsOn = append(t.DependsOn, model.Dependency{
			Repository: d.get("repository").text(),
			Type:       choose(d.get("type"), model.DependencyTypes),
			Mapping:    decodeLinks(d.get("mapping")),
			DeltaOnly:  choose(d.get("variant"), []string{"both", "delta"}) == "delta",
		})
	}
	for _, f := range v.get("feeds").tables("repository", "mapping") {
		feed := model.Feed{Repository: f.get("repository").text(), Mapping: map[string]model.Expression{}}
		for _, m := range f.get("mapping").members() {
			feed.Mapping[m.label] = decodeExpression(m)
		}
		t.Feeds = append(t.Feeds, feed)
	}
	return t
}

// decodeFilterRelations takes the key that names what each filter applies to.
func decodeFilterRelations(v value, target string) []model.FilterRelation {
	var relations []model.FilterRelation
	for _, r := range v.tables("filter", target) {
		relations = append(relations, model.FilterRelation{Filter: r.get("filter").text(), Field: r.get(target).text()})
	}
	return relations
}

func decodeDeletion(v value) *model.Deletion {
	if v.node == nil {
		return nil
	}
	if v.node.Kind != tomldoc.Table {
		v.errorf(`a table has at most one deletion, written as deletion = { repository = "..." }`)
		return nil
	}
	v.allow("repository", "mapping", "confirm")
	return &model.Deletion{
		Repository: v.get("repository").text(), Mapping: decodeLinks(v.get("mapping")), Confirm: v.get("confirm").bool(),
	}
}

func decodeLinks(v value) model.Links {
	links := model.Links{}
	for _, m := range v.members() {
		switch {
		case m.isFalse():
			links[m.label] = ""
		case m.node.Kind == tomldoc.Text:
			links[m.label] = m.node.Text
		default:
			m.errorf("%s takes the name of a table field, or false to take its link away", m.label)
		}
	}
	return links
}

func decodeExpression(v value) model.Expression {
	switch {
	case v.isFalse():
		return model.Expression{}
	case v.node.Kind == tomldoc.Text:
		return model.Expression{Fields: []string{v.node.Text}}
	case v.node.Kind != tomldoc.Table:
		v.errorf("%s takes the name of a table field, { field, offset, length } or { concat = [...] }", v.label)
		return model.Expression{}
	}
	v.allow("field", "offset", "length", "concat")
	e := model.Expression{Fields: v.get("concat").texts(), Offset: v.get("offset").int(0), Length: v.get("length").int(0)}
	if field := v.get("field"); field.node != nil && e.Fields != nil {
		v.errorf("%s has both field and concat: keep one of them", v.label)
	} else if field.node != nil {
		e.Fields = []string{field.text()}
	}
	// The model would take these for the whole field.
	if e.Offset == 0 && e.Length == 0 && (v.get("offset").node != nil || v.get("length").node != nil) {
		v.errorf("the substring for %s needs a length of 1 or more", v.label)
	}
	return e
}

func decodeFilter(v value) model.Filter {
	v.allow("description", "type", "data_type", "condition", "scope", "required", "offline",
		"values", "default", "default_delta")
	return model.Filter{
		Name:         v.label,
		Description:  v.get("description").text(),
		Type:         choose(v.get("type"), model.FilterTypes),
		DataType:     choose(v.get("data_type"), model.DataTypes),
		Condition:    choose(v.get("condition"), model.Conditions),
		Scope:        choose(v.get("scope"), model.Scopes),
		Required:     v.get("required").bool(),
		Offline:      v.get("offline").bool(),
		Values:       v.get("values").filterValues(),
		Default:      v.get("default").filterValues(),
		DefaultDelta: v.get("default_delta").filterValues(),
	}
}

func decodeRealTime(v value) model.RealTime {
	v.allow("description", "object", "ranges", "retry_days", "filters", "feeds")
	r := model.RealTime{
		Name:        v.label,
		Description: v.get("description").text(),
		Object:      v.get("object").text(),
		Ranges:      v.get("ranges").texts(),
		RetryDays:   v.get("retry_days").int(model.DefaultRetryDays),
		Filters:     decodeFilterRelations(v.get("filters"), "field"),
	}
	for _, f := range v.get("feeds").tables("repository", "numbers", "subobject", "fiscal_year") {
		r.Feeds = append(r.Feeds, model.NumberFeed{
			Repository: f.get("repository").text(),
			Numbers:    f.get("numbers").text(),
			Subobject:  f.get("subobject").text(),
			FiscalYear: f.get("fiscal_year").text(),
		})
	}
	return r
}

func decodeReport(v value) model.Report {
	r := model.Report{Name: v.label}
	if source := v.get("source"); source.node != nil {
		r.Source = source.text()
	} else {
		r.Name = strings.ToUpper(r.Name)
		r.Source, v.path = r.Name, []string{v.path[0], r.Name}
	}
	v.allow("description", "source", "strategy", "sap_variant", "personal", "filters")
	r.Description, r.SAPVariant = v.get("description").text(), v.get("sap_variant").text()
	r.Personal = v.get("personal").texts()
	r.Strategy, r.Filters = choose(v.get("strategy"), model.ReportStrategies), decodeFilterRelations(v.get("filters"), "parameter")
	return r
}
