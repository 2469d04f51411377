package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
)

// DefaultConnection is the connection of a Package that states none.
const DefaultConnection = "rfc"

// Normalize gives the Package the one form in which its file loads: defaults
// filled in, SAP's names in upper case, values trimmed, and references spelt
// as what they refer to.
func (p *Package) Normalize() {
	p.Connection = cmp.Or(strings.ToLower(strings.TrimSpace(p.Connection)), DefaultConnection)
	p.Tables, p.Filters = orNil(p.Tables), orNil(p.Filters)
	p.Repositories, p.RealTime, p.Reports = orNil(p.Repositories), orNil(p.RealTime), orNil(p.Reports)
	for i := range p.Filters {
		p.Filters[i].normalize()
	}
	for i, r := range p.Repositories {
		p.Repositories[i].Fields = orNil(splitPasted(r.Fields))
	}
	for i := range p.Tables {
		p.normalizeTable(&p.Tables[i])
	}
	for i := range p.RealTime {
		p.RealTime[i].normalize()
	}
	for i := range p.Reports {
		p.Reports[i].normalize()
	}
	filters, repositories := names(p.Filters), names(p.Repositories)
	p.eachFilterRelation(func(_ Ref, r *FilterRelation) {
		r.Filter, r.Field = spelling(filters, r.Filter), p.spell(r.Field)
	})
	p.eachRepositoryName(func(name *string) { *name = spelling(repositories, *name) })
}

func (p *Package) eachFilterRelation(visit func(of Ref, r *FilterRelation)) {
	for _, t := range p.Tables {
		for i := range t.Filters {
			visit(t.Ref(), &t.Filters[i])
		}
	}
	for _, r := range p.RealTime {
		for i := range r.Filters {
			visit(Ref{RealTimeKind, r.Name}, &r.Filters[i])
		}
	}
	for _, r := range p.Reports {
		for i := range r.Filters {
			visit(r.Ref(), &r.Filters[i])
		}
	}
}

// eachRepositoryName visits every reference to a repository.
func (p *Package) eachRepositoryName(visit func(name *string)) {
	for _, t := range p.Tables {
		for i := range t.DependsOn {
			visit(&t.DependsOn[i].Repository)
		}
		if t.Deletion != nil {
			visit(&t.Deletion.Repository)
		}
		for i := range t.Feeds {
			visit(&t.Feeds[i].Repository)
		}
	}
	for _, r := range p.RealTime {
		for i := range r.Feeds {
			visit(&r.Feeds[i].Repository)
		}
	}
}

func (f *Filter) normalize() {
	f.Type, f.DataType = cmp.Or(f.Type, DefaultFilterType(f.Name)), cmp.Or(f.DataType, String)
	f.Condition, f.Scope = cmp.Or(f.Condition, In), cmp.Or(f.Scope, Automatic)
	f.Values, f.Default, f.DefaultDelta = splitPasted(f.Values), splitPasted(f.Default), splitPasted(f.DefaultDelta)
}

func (p *Package) normalizeTable(t *Table) {
	if t.Virtual || t.Strategy == "" {
		t.Strategy = Merge
	}
	t.Source, t.Fields = p.spell(t.Source), p.spellAll(t.Fields)
	t.Exclude, t.Key = orNil(p.spellAll(t.Exclude)), orNil(p.spellAll(t.Key))
	t.Personal = orNil(p.spellAll(t.Personal))
	t.Filters, t.DependsOn, t.Feeds = orNil(t.Filters), orNil(t.DependsOn), orNil(t.Feeds)
	for i, d := range t.DependsOn {
		t.DependsOn[i].Type, t.DependsOn[i].Mapping = cmp.Or(d.Type, data.In), d.Mapping.normalized()
	}
	if t.Deletion != nil {
		t.Deletion.Mapping = t.Deletion.Mapping.normalized()
	}
	for i, f := range t.Feeds {
		t.Feeds[i].Mapping = mapValues(f.Mapping, func(e Expression) Expression {
			e.Fields = orNil(sapNames(e.Fields))
			return e
		})
	}
}

func (l Links) normalized() Links { return mapValues(l, sapName) }

func (r *RealTime) normalize() {
	r.Object, r.Ranges = sapName(r.Object), sapNames(r.Ranges)
	for i, number := range r.Ranges {
		if data.AllDigits(number) {
			r.Ranges[i] = data.PadZeros(number, rangeLength)
		}
	}
	r.Filters, r.Feeds = orNil(r.Filters), orNil(r.Feeds)
	for i, f := range r.Feeds {
		trim := strings.TrimSpace
		r.Feeds[i] = NumberFeed{f.Repository, trim(f.Numbers), trim(f.Subobject), trim(f.FiscalYear)}
	}
}

// Normalize gives the configuration the one form in which its file loads: each
// setting in its proper spelling, and none that is empty or secret. A value
// that its setting refuses stays, for Check to report.
func (c *Config) Normalize(connectors connect.Connectors) {
	c.Systems = normalizeEndpoints(c.Systems, connectors.Sources)
	c.Destinations = normalizeEndpoints(c.Destinations, connectors.Destinations)
}

func normalizeEndpoints[T any](endpoints []Endpoint, connectors []connect.Connector[T]) []Endpoint {
	for i := range endpoints {
		e := &endpoints[i]
		if e.Type = strings.ToLower(strings.TrimSpace(e.Type)); e.Type == "" && len(connectors) > 0 {
			e.Type = connectors[0].Type
		}
		connector, _ := connect.Find(connectors, e.Type)
		e.Values = normalizeSettings(e.Values, connector.Settings)
		e.AllowedReports = orNil(cloneEach(e.AllowedReports, Allowance.normalized))
	}
	return orNil(endpoints)
}

func normalizeSettings(given connect.Values, table connect.Settings) connect.Values {
	values := connect.Values{}
	for key, text := range given {
		if strings.TrimSpace(text) != "" {
			values[strings.ToLower(key)] = text
		}
	}
	for _, s := range table {
		text, ok := values[s.Key]
		if s.Secret {
			delete(values, s.Key)
		} else if ok && settingFor(table, s.Key, values).When == s.When {
			if proper, err := parseSetting(s, text); err == nil && proper != "" {
				values[s.Key] = proper
			}
		}
	}
	return values
}

func sapName(name string) string { return strings.ToUpper(strings.TrimSpace(name)) }

func sapNames(list []string) []string {
	list = splitPasted(list)
	for i, name := range list {
		list[i] = sapName(name)
	}
	return list
}

// splitPasted trims each value, and takes one with line breaks or tabs for
// cells from a spreadsheet. Nil stays nil, and empty stays empty.
func splitPasted[S ~[]string](values S) S {
	const separators = "\t\r\n"
	if values == nil {
		return nil
	}
	cells := make(S, 0, len(values))
	for _, value := range values {
		if !strings.ContainsAny(value, separators) {
			cells = append(cells, strings.TrimSpace(value))
			continue
		}
		for cell := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if cell = strings.TrimSpace(cell); cell != "" {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// spelling returns the known name that a reference means, or else the reference.
func spelling(known []string, reference string) string {
	reference = strings.TrimSpace(reference)
	if i := indexFold(known, reference); i >= 0 && !slices.Contains(known, reference) {
		return known[i]
	}
	return reference
}

// respell spells keys as the known names. Two keys that mean one name stay
// apart, for Check to report.
func respell[M ~map[string]V, V any](m M, known []string) M {
	if len(m) == 0 {
		return nil
	}
	spelt := maps.Clone(m)
	for _, key := range slices.Sorted(maps.Keys(m)) {
		proper := spelling(known, key)
		if _, taken := spelt[proper]; !taken {
			spelt[proper] = m[key]
			delete(spelt, key)
		}
	}
	return spelt
}

// mapValues returns a map of the changed values, or nil for none.
func mapValues[M ~map[string]V, V any](m M, change func(V) V) M {
	if len(m) == 0 {
		return nil
	}
	changed := make(M, len(m))
	for key, value := range m {
		changed[key] = change(value)
	}
	return changed
}

func orNil[S ~[]E, E any](list S) S {
	if len(list) == 0 {
		return nil
	}
	return list
}
