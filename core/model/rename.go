package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// FieldKind is the kind of a repository's field in a [Rename].
const FieldKind Kind = "repository field"

// Rename records that something got another name.
type Rename struct {
	Kind Kind
	// Package is set for elements and repository fields, Repository for the latter.
	Package, Repository string
	From, To            string
}

func missing(ref Ref) error { return errors.New(Unknown(string(ref.Kind), ref.Name, nil)) }

// checkNewName allows a thing to keep its name, or to change its letter case.
func checkNewName(ref Ref, to string, siblings []string) error {
	if !slices.Contains(siblings, ref.Name) {
		return missing(ref)
	}
	if slices.ContainsFunc(siblings, func(s string) bool { return s != ref.Name && strings.EqualFold(s, to) }) {
		return fmt.Errorf("the name %q is taken: choose another", to)
	}
	return CheckName(ref.Kind, to)
}

// follow changes a reference to from into one to to.
func follow(reference *string, from, to string) {
	if strings.EqualFold(*reference, from) {
		*reference = to
	}
}

func renameKey[M ~map[string]V, V any](m M, from, to string) {
	if value, ok := lookUp(m, from); ok {
		deleteKey(m, from)
		deleteKey(m, to)
		m[to] = value
	}
}

// Rename gives a system, a destination, a Package or a Task another name, and
// updates the Tasks that refer to it. A Task's database follows its name,
// unless it was given another.
func (p *Project) Rename(ref Ref, to string) error {
	siblings := map[Kind][]string{
		SystemKind: names(p.Config.Systems), DestinationKind: names(p.Config.Destinations),
		PackageKind: names(p.Packages), TaskKind: names(p.Tasks),
	}[ref.Kind]
	from, to := spelling(siblings, ref.Name), strings.TrimSpace(to)
	if err := checkNewName(Ref{ref.Kind, from}, to, siblings); err != nil || from == to {
		return err
	}
	switch i := slices.Index(siblings, from); ref.Kind {
	case SystemKind:
		p.Config.Systems[i].Name = to
	case DestinationKind:
		p.Config.Destinations[i].Name = to
	case PackageKind:
		p.Packages[i].Name = to
	default:
		if p.Tasks[i].Name = to; p.Tasks[i].Database == from {
			p.Tasks[i].Database = to
		}
	}
	for _, t := range p.Tasks {
		t.follow(ref.Kind, from, to)
	}
	p.Renames = append(p.Renames, Rename{Kind: ref.Kind, From: from, To: to})
	return nil
}

func (t *Task) follow(kind Kind, from, to string) {
	switch kind {
	case PackageKind:
		follow(&t.Package, from, to)
	case DestinationKind:
		follow(&t.Destination, from, to)
	case SystemKind:
		for i := range t.Systems {
			follow(&t.Systems[i], from, to)
		}
		renameKey(t.SystemValues, from, to)
		renameKey(t.FiscalYearVariants, from, to)
	case FilterKind:
		for _, level := range t.levels() {
			renameKey(level, from, to)
		}
	}
}

func (t *Task) levels() []FilterValues {
	levels := []FilterValues{t.Values, t.InitialValues, t.DeltaValues}
	for _, level := range t.SystemValues {
		levels = append(levels, level)
	}
	return levels
}

// TasksOf returns the Tasks that run a Package.
func (p *Project) TasksOf(pkg string) []*Task {
	return slices.DeleteFunc(slices.Clone(p.Tasks), func(t *Task) bool { return !strings.EqualFold(t.Package, pkg) })
}

// Names returns the names of the Package's elements of a kind. Tables and
// virtual tables share their names, and either kind gives both.
func (p *Package) Names(kind Kind) []string {
	switch kind {
	case TableKind, VirtualTableKind:
		return names(p.Tables)
	case FilterKind:
		return names(p.Filters)
	case RepositoryKind:
		return names(p.Repositories)
	case RealTimeKind:
		return names(p.RealTime)
	case ReportKind:
		return names(p.Reports)
	}
	return nil
}

// Taken returns the names that a new element of a kind cannot have. Tables and
// reports keep out of each other's way, since both name result tables.
func (p *Package) Taken(kind Kind) []string {
	if kind == TableKind || kind == VirtualTableKind || kind == ReportKind {
		return slices.Concat(names(p.Tables), names(p.Reports))
	}
	return p.Names(kind)
}

// RenameElement gives an element of a Package another name, and updates every
// reference to it, in Tasks too. An input filter that gets one of the names of
// a lookup becomes one.
func (p *Project) RenameElement(pkg string, ref Ref, to string) error {
	in := p.Package(pkg)
	if in == nil {
		return missing(Ref{PackageKind, pkg})
	}
	siblings := in.Names(ref.Kind)
	from, to := spelling(siblings, ref.Name), strings.TrimSpace(to)
	if !slices.Contains(siblings, from) {
		return missing(Ref{ref.Kind, from})
	}
	if err := checkNewName(Ref{ref.Kind, from}, to, in.Taken(ref.Kind)); err != nil || from == to {
		return err
	}
	switch i := slices.Index(siblings, from); ref.Kind {
	case FilterKind:
		f := &in.Filters[i]
		if f.Name = to; f.Type == Input && DefaultFilterType(from) == Input {
			f.Type = DefaultFilterType(to)
		}
		in.eachFilterRelation(func(_ Ref, r *FilterRelation) { follow(&r.Filter, from, to) })
		for _, t := range p.TasksOf(pkg) {
			t.follow(FilterKind, from, to)
		}
	case RepositoryKind:
		in.Repositories[i].Name = to
		in.eachRepositoryName(func(name *string) { follow(name, from, to) })
	case RealTimeKind:
		in.RealTime[i].Name = to
	case ReportKind:
		in.Reports[i].Name = to
	default:
		in.Tables[i].Name = to
	}
	p.Renames = append(p.Renames, Rename{Kind: ref.Kind, Package: in.Name, From: from, To: to})
	return nil
}

// RenameField gives a field of a repository another name, and updates every
// mapping. A link that was there by the old name alone is written down, so that
// it stays. has says whether a table has a field; if nil, each is taken to.
func (p *Project) RenameField(pkg, repository, from, to string, has func(t Table, field string) bool) error {
	in := p.Package(pkg)
	if in == nil {
		return missing(Ref{PackageKind, pkg})
	}
	r := in.EditRepository(repository)
	if r == nil {
		return missing(Ref{RepositoryKind, repository})
	}
	to = strings.TrimSpace(to)
	if err := checkNewName(Ref{FieldKind, from}, to, r.Fields); err != nil || from == to {
		return err
	}
	r.Fields[slices.Index(r.Fields, from)] = to
	for _, t := range in.Tables {
		automatic := from == sapName(from) && (has == nil || has(t, from))
		t.eachLinks(r.Name, func(l *Links) {
			*l = relink(*l, from, to, automatic, func(field string) string { return field })
			if (*l)[to] == to {
				delete(*l, to)
			}
		})
		t.eachFeed(r.Name, func(f *Feed) {
			f.Mapping = relink(f.Mapping, from, to, automatic, func(field string) Expression {
				return Expression{Fields: []string{field}}
			})
			if e := f.Mapping[to]; slices.Equal(e.Fields, []string{to}) && e.Offset == 0 && e.Length == 0 {
				delete(f.Mapping, to)
			}
		})
	}
	in.replaceInNumberFeeds(r.Name, from, to)
	p.Renames = append(p.Renames, Rename{Kind: FieldKind, Package: in.Name, Repository: r.Name, From: from, To: to})
	return nil
}

// relink moves a mapping's entry to another key, or makes one for an automatic link.
func relink[M ~map[string]V, V any](m M, from, to string, automatic bool, identity func(field string) V) M {
	value, mapped := m[from]
	delete(m, from)
	delete(m, to)
	switch {
	case mapped:
		return with(m, to, value)
	case automatic:
		return with(m, to, identity(from))
	}
	return m
}

// eachLinks visits the mappings of the table's dependencies and deletion on a repository.
func (t Table) eachLinks(repository string, visit func(*Links)) {
	for i, d := range t.DependsOn {
		if strings.EqualFold(d.Repository, repository) {
			visit(&t.DependsOn[i].Mapping)
		}
	}
	if t.Deletion != nil && strings.EqualFold(t.Deletion.Repository, repository) {
		visit(&t.Deletion.Mapping)
	}
}

func (t Table) eachFeed(repository string, visit func(*Feed)) {
	for i, f := range t.Feeds {
		if strings.EqualFold(f.Repository, repository) {
			visit(&t.Feeds[i])
		}
	}
}

func (p *Package) replaceInNumberFeeds(repository, from, to string) {
	for _, r := range p.RealTime {
		for i := range r.Feeds {
			f := &r.Feeds[i]
			for _, field := range []*string{&f.Numbers, &f.Subobject, &f.FiscalYear} {
				if *field == from && strings.EqualFold(f.Repository, repository) {
					*field = to
				}
			}
		}
	}
}
