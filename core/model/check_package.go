package model

import (
	"slices"
	"strings"
)

const (
	rangeLength  = 2
	maxRetryDays = 3650
)

// Check returns what is wrong with the Package, as far as can be told without
// SAP's dictionary.
func (p *Package) Check() []Problem {
	var problems []Problem
	root := place{problems: &problems}
	root.check(CheckName(PackageKind, p.Name))
	if len(p.Results()) == 0 {
		root.at("tables").errorf("the Package has no table to extract: add one")
	}
	checkNames(root, slices.Concat(p.tableRefs(), refsOf(ReportKind, p.Reports)))
	checkNames(root, refsOf(FilterKind, p.Filters))
	checkNames(root, refsOf(RepositoryKind, p.Repositories))
	checkNames(root, refsOf(RealTimeKind, p.RealTime))

	p.checkConnection(root)

	used := p.usedFilters()
	for _, f := range p.Filters {
		at := root.element(Ref{FilterKind, f.Name})
		if f.check(at); !used[strings.ToLower(f.Name)] {
			at.warnf("nothing uses this filter: apply it to a field, or remove it")
		}
	}
	flow := p.flow()
	for _, r := range p.Repositories {
		r.check(root.element(Ref{RepositoryKind, r.Name}), flow)
	}
	for _, r := range p.RealTime {
		p.checkRealTime(root.element(Ref{RealTimeKind, r.Name}), r)
	}
	for _, t := range p.Tables {
		p.checkTable(root.element(t.Ref()), t)
	}
	for _, r := range p.Reports {
		p.checkReport(root.element(r.Ref()), r)
	}
	p.checkCycles(root, flow)
	return problems
}

// usedFilters is keyed by names in lower case.
func (p *Package) usedFilters() map[string]bool {
	used := map[string]bool{}
	p.eachFilterRelation(func(_ Ref, r *FilterRelation) { used[strings.ToLower(r.Filter)] = true })
	return used
}

// flow says what feeds and needs each repository, by its name in lower case.
type flow struct {
	fed map[string]bool
	// needers holds indexes of tables.
	needers map[string][]int
}

func (p *Package) flow() flow {
	f := flow{fed: map[string]bool{}, needers: map[string][]int{}}
	for i, t := range p.Tables {
		for _, name := range t.Fills() {
			f.fed[strings.ToLower(name)] = true
		}
		for _, name := range t.Needs() {
			if key := strings.ToLower(name); key != "" {
				f.needers[key] = append(f.needers[key], i)
			}
		}
	}
	for _, r := range p.RealTime {
		for _, name := range r.Fills() {
			f.fed[strings.ToLower(name)] = true
		}
	}
	return f
}

func (r Repository) check(at place, f flow) {
	if len(r.Fields) == 0 {
		at.at("fields").errorf("the repository has no fields: add those that it is to hold")
	}
	for i, field := range r.Fields {
		at.entry("fields", i).check(checkName(field))
	}
	for _, i := range repeats(r.Fields) {
		at.entry("fields", i).errorf("the field %s is there twice: remove one", r.Fields[i])
	}
	switch key := strings.ToLower(r.Name); {
	case len(f.needers[key]) == 0:
		at.warnf("no table depends on this repository: add a dependency or a deletion, or remove it")
	case !f.fed[key]:
		at.errorf("nothing feeds this repository, so it would always be empty: add a source table or a real-time object")
	}
}

func (p *Package) checkTable(at place, t Table) {
	if t.Source == "" {
		at.at("source").errorf("the SAP table is missing: enter its name")
	}
	if t.Fields != nil && len(t.Exclude) > 0 {
		at.at("exclude").errorf("fields and exclude cannot be combined: keep one of them")
	}
	checkFieldList(at, "fields", t.Fields)
	checkFieldList(at, "exclude", t.Exclude)
	checkFieldList(at, "personal", t.Personal)
	switch {
	case t.Virtual && p.Connection == OData:
		at.warnf("an OData Package has no repositories, so this virtual table is read and has no effect")
	case t.Virtual && len(t.Feeds) == 0:
		at.warnf("this virtual table feeds no repository, so it has no effect: let it feed one, or remove it")
	case !t.Virtual && t.Strategy == Layout && len(t.Feeds) > 0:
		at.at("feeds").errorf("a layout table reads no rows, so it cannot feed a repository: choose another strategy")
	}
	for i, relation := range t.Filters {
		p.checkFilterRelation(at.entry("filters", i), relation)
	}
	for i, d := range t.DependsOn {
		p.checkDependency(at.entry("depends_on", i), d)
	}
	if t.Deletion != nil && t.Virtual {
		at.at("deletion").errorf("a virtual table keeps no rows to delete: remove the deletion")
	} else if t.Deletion != nil {
		p.checkDeletion(at.at("deletion"), *t.Deletion)
	}
	for i, f := range t.Feeds {
		p.checkFeed(at.entry("feeds", i), f)
	}
}

func checkFieldList(at place, key string, fields []string) {
	for i, field := range fields {
		if field == "" || strings.ContainsAny(field, ",; ") {
			at.entry(key, i).errorf(`%q is not the name of a field: list fields one by one, as in ["BUKRS", "BELNR"]`, field)
		}
	}
}

func (p *Package) checkRealTime(at place, r RealTime) {
	if r.Object == "" {
		at.at("object").errorf("choose a number range object, such as EINKBELEG")
	}
	if r.Ranges != nil && len(r.Ranges) == 0 {
		at.at("ranges").errorf("the list of ranges is empty: add one, or leave the list out to follow every internal interval")
	}
	for i, number := range r.Ranges {
		if number == "" || len([]rune(number)) > rangeLength {
			at.entry("ranges", i).errorf("%q is not the number of an interval, which has two characters, such as 01", number)
		}
	}
	if r.RetryDays < 0 || r.RetryDays > maxRetryDays {
		at.at("retry_days").errorf("retry_days must be from 0 to %d", maxRetryDays)
	}
	for i, relation := range r.Filters {
		p.checkFilterRelation(at.entry("filters", i), relation)
		if relation.Field != "" && indexFold(RealTimeFields, relation.Field) < 0 {
			at.entry("filters", i).at("field").unknown("real-time field", relation.Field, RealTimeFields)
		}
	}
	if len(r.Feeds) == 0 {
		at.warnf("this real-time object feeds no repository, so it has no effect: let it feed one, or remove it")
	}
	for i, f := range r.Feeds {
		p.checkNumberFeed(at.entry("feeds", i), f)
	}
}

// checkCycles searches depth first, and names a cycle whenever it meets a
// table that it is still below.
func (p *Package) checkCycles(root place, f flow) {
	var trail []string // table, repository, table, ...
	depth, done := map[int]int{}, map[int]bool{}
	var visit func(i int)
	visit = func(i int) {
		t := p.Tables[i]
		if start, below := depth[i]; below {
			root.element(t.Ref()).errorf("tables wait for each other in a cycle: %s -> %s; remove one of these links",
				strings.Join(trail[start:], " -> "), t.Ref())
			return
		}
		if done[i] {
			return
		}
		depth[i], done[i] = len(trail), true
		for _, repository := range slices.Compact(t.Fills()) {
			trail = append(trail, t.Ref().String(), Ref{RepositoryKind, repository}.String())
			for _, next := range slices.Compact(slices.Clone(f.needers[strings.ToLower(repository)])) {
				visit(next)
			}
			trail = trail[:depth[i]]
		}
		delete(depth, i)
	}
	for i := range p.Tables {
		visit(i)
	}
}
