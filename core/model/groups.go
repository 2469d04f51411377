package model

import (
	"slices"
	"strings"
)

// Group is elements that are linked through repositories, and so are published
// together. Each table comes after those that it waits for.
type Group struct {
	Tables       []Table
	Repositories []Repository
	RealTime     []RealTime
	// Report is set for the group of a report, which is its only table.
	Report *Report
}

// Needs returns the repositories that must be full before the table is done.
func (t Table) Needs() []string {
	var names []string
	for _, d := range t.DependsOn {
		names = append(names, d.Repository)
	}
	if t.Deletion != nil {
		names = append(names, t.Deletion.Repository)
	}
	return names
}

// Fills returns the repositories that the table feeds.
func (t Table) Fills() []string {
	var names []string
	for _, f := range t.Feeds {
		names = append(names, f.Repository)
	}
	return names
}

// Fills returns the repositories that the real-time object feeds.
func (r RealTime) Fills() []string {
	var names []string
	for _, f := range r.Feeds {
		names = append(names, f.Repository)
	}
	return names
}

// WaitsFor reports whether other feeds a repository that t needs.
func (t Table) WaitsFor(other Table) bool { return overlap(t.Needs(), other.Fills()) }

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return strings.EqualFold(x, y) })
	})
}

// Order sorts the tables so that each follows those that it waits for, and
// otherwise keeps its place. Tables in or behind a cycle are returned apart.
func (p *Package) Order() (ordered, stuck []Table) {
	stuck = slices.Clone(p.Tables)
	for {
		next := slices.IndexFunc(stuck, func(t Table) bool { return !slices.ContainsFunc(stuck, t.WaitsFor) })
		if next < 0 {
			return ordered, stuck
		}
		ordered = append(ordered, stuck[next])
		stuck = slices.Delete(stuck, next, next+1)
	}
}

// Groups returns the groups that have a table, of a Package without cycles,
// and then one for each report.
func (p *Package) Groups() []Group {
	ordered, _ := p.Order()
	var groups []Group
	placed := map[string]bool{}
	for _, first := range ordered {
		if placed[first.Name] {
			continue
		}
		linked := p.linkedTo(slices.Concat(first.Needs(), first.Fills()))
		var g Group
		for _, t := range ordered {
			if t.Name == first.Name || overlap(linked, slices.Concat(t.Needs(), t.Fills())) {
				g.Tables, placed[t.Name] = append(g.Tables, t), true
			}
		}
		for _, r := range p.Repositories {
			if overlap(linked, []string{r.Name}) {
				g.Repositories = append(g.Repositories, r)
			}
		}
		for _, r := range p.RealTime {
			if overlap(linked, r.Fills()) {
				g.RealTime = append(g.RealTime, r)
			}
		}
		groups = append(groups, g)
	}
	for _, r := range p.Reports {
		groups = append(groups, Group{Tables: []Table{r.AsTable()}, Report: &r})
	}
	return groups
}

// linkedTo returns the repositories, and all that elements link them with.
func (p *Package) linkedTo(repositories []string) []string {
	var links [][]string
	for _, t := range p.Tables {
		links = append(links, slices.Concat(t.Needs(), t.Fills()))
	}
	for _, r := range p.RealTime {
		links = append(links, r.Fills())
	}
	for {
		i := slices.IndexFunc(links, func(l []string) bool { return overlap(l, repositories) })
		if i < 0 {
			return repositories
		}
		repositories = append(repositories, links[i]...)
		links = slices.Delete(links, i, i+1)
	}
}

// Deltas returns the names of the group's tables whose Delta Variant reads
// only a part of their rows on a system: those with Delta Load, other Delta
// values, a dependency for the Delta Variant alone or a real-time object, directly
// or through repositories. The value says whether a real-time object is behind it.
func (g Group) Deltas(p *Package, task *Task, system string) map[string]bool {
	realTime := map[string]bool{}
	for i, t := range g.Tables {
		if task.Tracks(t) {
			realTime[t.Name] = false
		}
		for _, relation := range t.Filters {
			f, _ := p.Filter(relation.Filter)
			if !slices.Equal(task.ValuesFor(f, system, Initial), task.ValuesFor(f, system, Delta)) {
				realTime[t.Name] = false
			}
		}
		for _, d := range t.DependsOn {
			repository := []string{d.Repository}
			numbered := slices.ContainsFunc(g.RealTime, func(r RealTime) bool { return overlap(repository, r.Fills()) })
			delta := numbered || d.DeltaOnly
			for _, source := range g.Tables[:i] {
				if behind, ok := realTime[source.Name]; ok && overlap(repository, source.Fills()) {
					delta, numbered = true, numbered || behind
				}
			}
			if delta {
				realTime[t.Name] = realTime[t.Name] || numbered
			}
		}
	}
	return realTime
}
