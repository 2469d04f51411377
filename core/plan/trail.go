package plan

import (
	"slices"

	"spile/core/model"
	"spile/core/state"
)

// place is a field of a table, or with a nil table one of a repository.
type place struct {
	table *Table
	field string
}

func repositoryField(r model.Repository, field string) place {
	return place{field: state.Key(r.Name) + "\n" + field}
}

// trail is where the values of personal fields go.
type trail struct {
	// origin names for each such place a personal field whose values it holds.
	origin map[place]string
	// tied holds the places whose values go to another, personal or not.
	tied              map[place]bool
	reachesRepository bool
}

// ties holds for each place those to which its values go. A field that is cut
// or joined for a repository holds that repository's values, but is only a part
// holder: what else is cut from it need not be personal.
type ties struct{ whole, part map[place][]place }

// followMarks follows personal fields through the group's repositories. It
// skips faulty relations, which are reported when they are planned.
func (b *builder) followMarks() trail {
	found, tied := trail{origin: map[place]string{}, tied: map[place]bool{}}, ties{map[place][]place{}, map[place][]place{}}
	var queue []place
	reach := func(at place, origin string) {
		if found.origin[at] == "" {
			found.origin[at], queue = origin, append(queue, at)
		}
	}
	for _, t := range b.group.Tables {
		b.tie(t, tied)
		for _, c := range t.Query.Table.Columns {
			found.tied[place{t, c.Name}] = len(tied.whole[place{t, c.Name}]) > 0
			if t.Model.IsPersonal(c.Name) {
				reach(place{t, c.Name}, t.Model.Name+"."+c.Name)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, next := range tied.whole[queue[i]] {
			reach(next, found.origin[queue[i]])
		}
	}
	for _, at := range slices.Clone(queue) {
		found.reachesRepository = found.reachesRepository || at.table == nil
		for _, holder := range tied.part[at] {
			reach(holder, found.origin[at])
		}
	}
	return found
}

func (b *builder) tie(t *Table, tied ties) {
	link := func(name string, mapping model.Links) {
		repository, _ := b.Package.Repository(name)
		l, _, _ := newLink(repository, mapping, t.Query.Table)
		for i, field := range l.Fields {
			column, field := place{t, l.Columns[i].Name}, repositoryField(repository, field)
			tied.whole[column], tied.whole[field] = append(tied.whole[column], field), append(tied.whole[field], column)
		}
	}
	for _, d := range t.Model.DependsOn {
		link(d.Repository, d.Mapping)
	}
	if d := t.Model.Deletion; d != nil {
		link(d.Repository, d.Mapping)
	}
	for _, f := range t.Model.Feeds {
		repository, _ := b.Package.Repository(f.Repository)
		feed, _ := NewFeed(f, repository, t.Query.Table)
		for i, e := range feed.expressions {
			back := tied.whole
			if e.length > 0 || len(e.columns) > 1 {
				back = tied.part
			}
			for _, c := range e.columns {
				column, field := place{t, c.Name}, repositoryField(repository, repository.Fields[i])
				tied.whole[column] = append(tied.whole[column], field)
				back[field] = append(back[field], column)
			}
		}
	}
}
