// Package diagram draws the flow of a Package from left to right: real-time
// objects and tables into repositories, and on into tables. Reports stand alone.
package diagram

import (
	"strings"

	"spile/core/model"
)

// linkKind says what a line between two elements means.
type linkKind int

const (
	feeds linkKind = iota
	restricts
	restrictsDelta
	deletes
)

// vertex is an element, or if ref is zero a place at which a line passes a column.
type vertex struct {
	ref           model.Ref
	detail        string
	column        int
	x, y          float32
	before, after []*vertex
}

func (v *vertex) isElement() bool { return v.ref.Name != "" }

// link leads from an element to another, through a vertex in each column between.
type link struct {
	kind linkKind
	path []*vertex
}

func (l *link) from() *vertex { return l.path[0] }
func (l *link) to() *vertex   { return l.path[len(l.path)-1] }

type graph struct {
	elements []*vertex
	links    []*link
}

// graphOf leaves out the relations to repositories that do not exist.
func graphOf(p *model.Package) *graph {
	g, repositories := &graph{}, map[string]*vertex{}
	add := func(ref model.Ref, detail string) *vertex {
		g.elements = append(g.elements, &vertex{ref: ref, detail: detail})
		return g.elements[len(g.elements)-1]
	}
	for _, r := range p.Repositories {
		repositories[strings.ToLower(r.Name)] = add(model.Ref{Kind: model.RepositoryKind, Name: r.Name}, strings.Join(r.Fields, ", "))
	}
	repository := func(name string) *vertex { return repositories[strings.ToLower(name)] }
	for _, t := range p.Tables {
		v := add(t.Ref(), tableDetail(t, p.Connection))
		for _, name := range t.Fills() {
			g.join(feeds, v, repository(name))
		}
		for _, d := range t.DependsOn {
			kind := restricts
			if d.DeltaOnly {
				kind = restrictsDelta
			}
			g.join(kind, repository(d.Repository), v)
		}
		if t.Deletion != nil {
			g.join(deletes, repository(t.Deletion.Repository), v)
		}
	}
	for _, r := range p.RealTime {
		v := add(model.Ref{Kind: model.RealTimeKind, Name: r.Name}, strings.TrimSuffix("real-time · "+r.Object, " · "))
		for _, name := range r.Fills() {
			g.join(feeds, v, repository(name))
		}
	}
	for _, r := range p.Reports {
		add(r.Ref(), "report · "+string(r.Strategy))
	}
	return g
}

// tableDetail leaves out an entity set's path, for which a node has no room.
func tableDetail(t model.Table, connection string) string {
	detail := string(t.Strategy)
	if t.Virtual {
		detail = "virtual"
	}
	switch {
	case t.DeltaLoad:
		detail += " · Delta Load"
	case connection != model.OData && !strings.EqualFold(t.Source, t.Name):
		detail += " · " + t.Source
	}
	return detail
}

func (g *graph) join(kind linkKind, from, to *vertex) {
	if from != nil && to != nil {
		g.links = append(g.links, &link{kind, []*vertex{from, to}})
	}
}

// assignColumns puts each element right of all that lead to it. The link that
// closes a cycle does not count, and so runs backwards.
func (g *graph) assignColumns() {
	sources := map[*vertex][]*vertex{}
	for _, l := range g.links {
		sources[l.to()] = append(sources[l.to()], l.from())
	}
	open, done := map[*vertex]bool{}, map[*vertex]bool{}
	var visit func(v *vertex)
	visit = func(v *vertex) {
		if done[v] {
			return
		}
		open[v], done[v] = true, true
		for _, source := range sources[v] {
			if !open[source] {
				visit(source)
				v.column = max(v.column, source.column+1)
			}
		}
		open[v] = false
	}
	for _, v := range g.elements {
		visit(v)
	}
}

// route gives each link a vertex in every column that it passes, so that no
// line runs behind an element.
func (g *graph) route() {
	for _, l := range g.links {
		path := []*vertex{l.from()}
		for column := l.from().column + 1; column < l.to().column; column++ {
			path = append(path, &vertex{column: column})
		}
		l.path = append(path, l.to())
		for i, v := range l.path[1:] {
			v.before, l.path[i].after = append(v.before, l.path[i]), append(l.path[i].after, v)
		}
	}
}

// parts returns the sets of linked vertices, and the elements without links.
func (g *graph) parts() (linked [][]*vertex, alone []*vertex) {
	seen := map[*vertex]bool{}
	var collect func(v *vertex, part []*vertex) []*vertex
	collect = func(v *vertex, part []*vertex) []*vertex {
		if seen[v] {
			return part
		}
		seen[v], part = true, append(part, v)
		for _, neighbours := range [][]*vertex{v.before, v.after} {
			for _, next := range neighbours {
				part = collect(next, part)
			}
		}
		return part
	}
	for _, v := range g.elements {
		if part := collect(v, nil); len(part) == 1 {
			alone = append(alone, v)
		} else if part != nil {
			linked = append(linked, part)
		}
	}
	return linked, alone
}
