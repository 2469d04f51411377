package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

func deleteKey[M ~map[string]V, V any](m M, key string) {
	maps.DeleteFunc(m, func(k string, _ V) bool { return strings.EqualFold(k, key) })
}

func without[T named](elements []T, name string) []T {
	name = spelling(names(elements), name)
	return slices.DeleteFunc(elements, func(e T) bool { return e.name() == name })
}

// Delete removes a system, a destination, a Package or a Task. The Tasks that
// referred to it stay, without the reference.
func (p *Project) Delete(ref Ref) {
	switch ref.Kind {
	case SystemKind:
		p.Config.Systems = without(p.Config.Systems, ref.Name)
		for _, t := range p.Tasks {
			t.RemoveSystem(ref.Name)
		}
	case DestinationKind:
		p.Config.Destinations = without(p.Config.Destinations, ref.Name)
	case PackageKind:
		p.Packages = without(p.Packages, ref.Name)
	case TaskKind:
		p.Tasks = without(p.Tasks, ref.Name)
	}
	if ref.Kind == DestinationKind || ref.Kind == PackageKind {
		for _, t := range p.Tasks {
			t.follow(ref.Kind, ref.Name, "")
		}
	}
}

// RemoveSystem takes a system from the Task, with the values that it has there.
func (t *Task) RemoveSystem(name string) {
	t.Systems = slices.DeleteFunc(t.Systems, func(s string) bool { return strings.EqualFold(s, name) })
	deleteKey(t.SystemValues, name)
	deleteKey(t.FiscalYearVariants, name)
}

// DeleteElement removes an element of a Package with its relations, and a
// filter's values from the Tasks.
func (p *Project) DeleteElement(pkg string, ref Ref) {
	in := p.Package(pkg)
	if in == nil {
		return
	}
	switch ref.Kind {
	case TableKind, VirtualTableKind:
		in.Tables = without(in.Tables, ref.Name)
	case RealTimeKind:
		in.RealTime = without(in.RealTime, ref.Name)
	case ReportKind:
		in.Reports = without(in.Reports, ref.Name)
	case RepositoryKind:
		in.deleteRepository(ref.Name)
	case FilterKind:
		in.deleteFilter(ref.Name)
		for _, t := range p.TasksOf(pkg) {
			for _, level := range t.levels() {
				deleteKey(level, ref.Name)
			}
		}
	}
}

func (p *Package) deleteFilter(name string) {
	p.Filters = without(p.Filters, name)
	applies := func(r FilterRelation) bool { return strings.EqualFold(r.Filter, name) }
	for i, t := range p.Tables {
		p.Tables[i].Filters = slices.DeleteFunc(t.Filters, applies)
	}
	for i, r := range p.RealTime {
		p.RealTime[i].Filters = slices.DeleteFunc(r.Filters, applies)
	}
	for i, r := range p.Reports {
		p.Reports[i].Filters = slices.DeleteFunc(r.Filters, applies)
	}
}

func (p *Package) deleteRepository(name string) {
	p.Repositories = without(p.Repositories, name)
	gone := func(repository string) bool { return strings.EqualFold(repository, name) }
	for i := range p.Tables {
		t := &p.Tables[i]
		t.DependsOn = slices.DeleteFunc(t.DependsOn, func(d Dependency) bool { return gone(d.Repository) })
		t.Feeds = slices.DeleteFunc(t.Feeds, func(f Feed) bool { return gone(f.Repository) })
		if t.Deletion != nil && gone(t.Deletion.Repository) {
			t.Deletion = nil
		}
	}
	for i, r := range p.RealTime {
		p.RealTime[i].Feeds = slices.DeleteFunc(r.Feeds, func(f NumberFeed) bool { return gone(f.Repository) })
	}
}

// DeleteField removes a field from a repository, and from every mapping.
func (p *Package) DeleteField(repository, field string) {
	if r := p.EditRepository(repository); r != nil {
		r.Fields = slices.DeleteFunc(r.Fields, func(f string) bool { return f == field })
	}
	for _, t := range p.Tables {
		t.eachLinks(repository, func(l *Links) { delete(*l, field) })
		t.eachFeed(repository, func(f *Feed) { delete(f.Mapping, field) })
	}
	p.replaceInNumberFeeds(repository, field, "")
}

// Dependents says in words, one line each, what refers to a system, a
// destination or a Package.
func (p *Project) Dependents(ref Ref) []string {
	var lines []string
	for _, t := range p.Tasks {
		switch {
		case ref.Kind == SystemKind && indexFold(t.Systems, ref.Name) >= 0:
			lines = append(lines, "Task "+t.Name+" reads from it")
		case ref.Kind == DestinationKind && strings.EqualFold(t.Destination, ref.Name):
			lines = append(lines, "Task "+t.Name+" writes to it")
		case ref.Kind == PackageKind && strings.EqualFold(t.Package, ref.Name):
			lines = append(lines, "Task "+t.Name+" runs it")
		}
	}
	return lines
}

// ElementDependents says in words, one line each, what depends on an element
// of a Package.
func (p *Project) ElementDependents(pkg string, ref Ref) []string {
	in := p.Package(pkg)
	if in == nil {
		return nil
	}
	switch ref.Kind {
	case FilterKind:
		return p.filterDependents(in, ref.Name)
	case RepositoryKind:
		return in.repositoryDependents(ref.Name)
	case RealTimeKind:
		r, _ := find(in.RealTime, ref.Name, RealTime.name)
		return in.sourceDependents(r.Fills())
	case ReportKind:
		return nil
	}
	t, _ := in.Table(ref.Name)
	return in.sourceDependents(t.Fills())
}

func (p *Project) filterDependents(in *Package, name string) []string {
	var lines []string
	in.eachFilterRelation(func(of Ref, r *FilterRelation) {
		if strings.EqualFold(r.Filter, name) {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s is filtered by it on %s", of, r.Field), " on "))
		}
	})
	gives := func(level FilterValues) bool {
		_, ok := lookUp(level, name)
		return ok
	}
	for _, t := range p.TasksOf(in.Name) {
		if slices.ContainsFunc(t.levels(), gives) {
			lines = append(lines, "Task "+t.Name+" gives it values")
		}
	}
	return lines
}

func (p *Package) repositoryDependents(name string) []string {
	var lines []string
	for _, r := range p.RealTime {
		if indexFold(r.Fills(), name) >= 0 {
			lines = append(lines, fmt.Sprintf("%s feeds it", Ref{RealTimeKind, r.Name}))
		}
	}
	for _, t := range p.Tables {
		if indexFold(t.Fills(), name) >= 0 {
			lines = append(lines, fmt.Sprintf("%s feeds it", t.Ref()))
		}
		if slices.ContainsFunc(t.DependsOn, func(d Dependency) bool { return strings.EqualFold(d.Repository, name) }) {
			lines = append(lines, fmt.Sprintf("%s reads only the rows that it names", t.Ref()))
		}
		if t.Deletion != nil && strings.EqualFold(t.Deletion.Repository, name) {
			lines = append(lines, fmt.Sprintf("%s deletes the rows that it names", t.Ref()))
		}
	}
	return lines
}

func (p *Package) sourceDependents(fed []string) []string {
	var lines []string
	for _, r := range p.Repositories {
		if indexFold(fed, r.Name) < 0 {
			continue
		}
		lines = append(lines, "repository "+r.Name+" is fed by it")
		for _, t := range p.Tables {
			if indexFold(t.Needs(), r.Name) >= 0 {
				lines = append(lines, fmt.Sprintf("%s depends on it through repository %s", t.Ref(), r.Name))
			}
		}
	}
	return lines
}
