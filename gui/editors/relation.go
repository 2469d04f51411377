package editors

import (
	"slices"
	"strconv"

	"spile/core/model"
	"spile/gui/editors/form"
)

// relationKind is a kind of link from a table, report or real-time object, which
// owns it, to a filter or repository, its target.
type relationKind struct {
	store
	noun string
	// key is that under which the owner's file holds relations of the kind.
	key           string
	owner, target model.Kind
	// allows, if set, reports whether a table may have such a link to a target.
	allows func(p *model.Package, t model.Table, target string) bool
}

// store reads and changes the relations of one kind that an owner has.
type store interface {
	targets(p *model.Package, owner string) []string
	add(p *model.Package, owner, target string)
	remove(p *model.Package, owner string, i int)
	// move gives a relation another owner or target, and so takes its mapping.
	move(p *model.Package, owner string, i int, toOwner, toTarget string)
}

// entries is the store of relations of type T.
type entries[T any] struct {
	get    func(p *model.Package, owner string) []T
	set    func(p *model.Package, owner string, all []T)
	target func(T) string
	// make returns a relation to a target. It keeps of was, which may be nil,
	// what does not depend on the two ends.
	make func(p *model.Package, target string, was *T) T
}

func (e entries[T]) targets(p *model.Package, owner string) []string {
	var names []string
	for _, entry := range e.get(p, owner) {
		names = append(names, e.target(entry))
	}
	return names
}

func (e entries[T]) add(p *model.Package, owner, target string) {
	e.set(p, owner, append(e.get(p, owner), e.make(p, target, nil)))
}

func (e entries[T]) remove(p *model.Package, owner string, i int) {
	e.set(p, owner, slices.Delete(e.get(p, owner), i, i+1))
}

func (e entries[T]) move(p *model.Package, owner string, i int, toOwner, toTarget string) {
	all := e.get(p, owner)
	moved := e.make(p, toTarget, &all[i])
	if owner == toOwner {
		all[i] = moved
		e.set(p, owner, all)
		return
	}
	e.remove(p, owner, i)
	e.set(p, toOwner, append(e.get(p, toOwner), moved))
}

// listed returns the store of relations that lie in a list of their owner.
func listed[Owner, T any](find func(*model.Package, string) *Owner, list func(*Owner) *[]T,
	target func(T) string, build func(*model.Package, string, *T) T,
) entries[T] {
	at := func(p *model.Package, name string) *[]T {
		if owner := find(p, name); owner != nil {
			return list(owner)
		}
		return new([]T)
	}
	return entries[T]{
		get:    func(p *model.Package, owner string) []T { return *at(p, owner) },
		set:    func(p *model.Package, owner string, all []T) { *at(p, owner) = all },
		target: target, make: build,
	}
}

func filterOf(r model.FilterRelation) string { return r.Filter }

func makeFilterRelation(_ *model.Package, filter string, was *model.FilterRelation) model.FilterRelation {
	if was == nil {
		return model.FilterRelation{Filter: filter}
	}
	return model.FilterRelation{Filter: filter, Field: was.Field}
}

var tableFilters = &relationKind{
	noun: "filter relation", key: "filters", owner: model.TableKind, target: model.FilterKind,
	store: listed((*model.Package).EditTable, func(t *model.Table) *[]model.FilterRelation { return &t.Filters },
		filterOf, makeFilterRelation),
}

var realTimeFilters = &relationKind{
	noun: "filter relation", key: "filters", owner: model.RealTimeKind, target: model.FilterKind,
	store: listed((*model.Package).EditRealTime, func(r *model.RealTime) *[]model.FilterRelation { return &r.Filters },
		filterOf, makeFilterRelation),
}

var reportFilters = &relationKind{
	noun: "filter relation", key: "filters", owner: model.ReportKind, target: model.FilterKind,
	store: listed((*model.Package).EditReport, func(r *model.Report) *[]model.FilterRelation { return &r.Filters },
		filterOf, makeFilterRelation),
}

var dependencies = &relationKind{
	noun: "dependency", key: "depends_on", owner: model.TableKind, target: model.RepositoryKind,
	allows: (*model.Package).CanDepend,
	store: listed((*model.Package).EditTable, func(t *model.Table) *[]model.Dependency { return &t.DependsOn },
		func(d model.Dependency) string { return d.Repository },
		func(_ *model.Package, repository string, was *model.Dependency) model.Dependency {
			if was == nil {
				return model.Dependency{Repository: repository}
			}
			return model.Dependency{Repository: repository, Type: was.Type, DeltaOnly: was.DeltaOnly}
		}),
}

var feeds = &relationKind{
	noun: "feed", key: "feeds", owner: model.TableKind, target: model.RepositoryKind,
	allows: (*model.Package).CanFeed,
	store: listed((*model.Package).EditTable, func(t *model.Table) *[]model.Feed { return &t.Feeds },
		func(f model.Feed) string { return f.Repository },
		func(_ *model.Package, repository string, _ *model.Feed) model.Feed {
			return model.Feed{Repository: repository}
		}),
}

var numberFeeds = &relationKind{
	noun: "feed", key: "feeds", owner: model.RealTimeKind, target: model.RepositoryKind,
	store: listed((*model.Package).EditRealTime, func(r *model.RealTime) *[]model.NumberFeed { return &r.Feeds },
		func(f model.NumberFeed) string { return f.Repository },
		func(p *model.Package, repository string, _ *model.NumberFeed) model.NumberFeed {
			if r, _ := p.Repository(repository); len(r.Fields) == 1 {
				return model.NumberFeed{Repository: repository, Numbers: r.Fields[0]}
			}
			return model.NumberFeed{Repository: repository}
		}),
}

var deletions = &relationKind{
	noun: "deletion dependency", key: "deletion", owner: model.TableKind, target: model.RepositoryKind,
	allows: (*model.Package).CanDelete,
	store: entries[model.Deletion]{
		get: func(p *model.Package, owner string) []model.Deletion {
			if t, _ := p.Table(owner); t.Deletion != nil {
				return []model.Deletion{*t.Deletion}
			}
			return nil
		},
		set: func(p *model.Package, owner string, all []model.Deletion) {
			if t := p.EditTable(owner); t != nil && len(all) == 0 {
				t.Deletion = nil
			} else if t != nil {
				t.Deletion = &all[len(all)-1]
			}
		},
		target: func(d model.Deletion) string { return d.Repository },
		make: func(_ *model.Package, repository string, was *model.Deletion) model.Deletion {
			return model.Deletion{Repository: repository, Confirm: was == nil || was.Confirm}
		},
	},
}

// owners returns the elements that can own relations of the kind.
func (k *relationKind) owners(p *model.Package) []model.Ref {
	var refs []model.Ref
	if k.owner != model.TableKind {
		for _, name := range p.Names(k.owner) {
			refs = append(refs, model.Ref{Kind: k.owner, Name: name})
		}
		return refs
	}
	for _, t := range p.Tables {
		refs = append(refs, t.Ref())
	}
	return refs
}

// valid reports whether an owner may be linked to a target.
func (k *relationKind) valid(p *model.Package, owner, target string) bool {
	if f, _ := p.Filter(target); k == reportFilters {
		return !f.Offline
	}
	t, _ := p.Table(owner)
	return k.allows == nil || k.allows(p, t, target)
}

// full reports whether an owner can have no further relation of the kind.
func (k *relationKind) full(p *model.Package, owner string) bool {
	return k == deletions && len(k.targets(p, owner)) > 0
}

// relation is one link, as both of its ends show it.
type relation struct {
	kind   *relationKind
	owner  model.Ref
	index  int
	target string
}

// relationsAt returns the relations of a kind that have an element at either end.
func relationsAt(p *model.Package, kind *relationKind, end model.Ref) []relation {
	owners := []model.Ref{end}
	if end.Kind == kind.target {
		owners = kind.owners(p)
	}
	var found []relation
	for _, owner := range owners {
		for i, target := range kind.targets(p, owner.Name) {
			if owner == end || target == end.Name {
				found = append(found, relation{kind, owner, i, target})
			}
		}
	}
	return found
}

func (r relation) path(keys ...string) func() []string {
	path := []string{r.owner.Kind.Section(), r.owner.Name, r.kind.key}
	if r.kind != deletions {
		path = append(path, strconv.Itoa(r.index))
	}
	return func() []string { return slices.Concat(path, keys) }
}

// in finds the Package for as long as it has the relation.
func (r relation) in(p *page) form.Subject[model.Package] {
	return form.Within(p.inPackage(), func(pkg *model.Package) *model.Package {
		if targets := r.kind.targets(pkg, r.owner.Name); r.index >= len(targets) || targets[r.index] != r.target {
			return nil
		}
		return pkg
	})
}

// entry finds a relation that lies in a list, and is of type T.
func entry[T any](p *page, r relation) form.Subject[T] {
	return form.Within(r.in(p), func(pkg *model.Package) *T { return &r.kind.store.(entries[T]).get(pkg, r.owner.Name)[r.index] })
}

func (r relation) deletion(p *page) form.Subject[model.Deletion] {
	return form.Within(r.in(p), func(pkg *model.Package) *model.Deletion { return pkg.EditTable(r.owner.Name).Deletion })
}
