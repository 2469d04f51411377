package outline

import (
	"slices"
	"strings"

	"spile/core/model"
	"spile/core/workspace"
	"spile/gui/desk"
)

// severity is the worst problem in or below a node.
type severity int

const (
	sound severity = iota
	warned
	faulty
)

// entry is what one row of the outline shows.
type entry struct {
	// id stays the same while the project changes.
	id           string
	name, detail string
	// route is zero for a list's heading or the hint in an empty list.
	route desk.Route
	// adds is the kind that a heading's button adds, to the Package pkg.
	adds     model.Kind
	pkg      string
	hint     string
	unsaved  bool
	severity severity

	depth         int
	branch, open  bool
	invites, here bool
}

type node struct {
	entry
	// words is what a search looks at.
	words    string
	children []*node
}

// list describes the things of one kind.
type list struct {
	kind        model.Kind
	name, empty string
}

// The lists of a Package, and those of the project.
var (
	elementLists = []list{
		{model.TableKind, "Tables", "SAP tables to copy into the destination"},
		{model.VirtualTableKind, "Virtual tables", "Tables that are read only to fill repositories"},
		{model.FilterKind, "Filters", "Conditions on the rows, such as a company code"},
		{model.RepositoryKind, "Repositories", "Keys from one table, by which others are read"},
		{model.RealTimeKind, "Real-time objects", "Number ranges that tell of new documents"},
		{model.ReportKind, "Reports", "SAP transactions whose output is a table"},
	}
	projectLists = []list{
		{model.PackageKind, "Packages", "Add what to read from SAP"},
		{model.TaskKind, "Tasks", "Add a Task to run a Package"},
		{model.SystemKind, "Systems", "Add your SAP system"},
		{model.DestinationKind, "Destinations", "Add a database for results"},
	}
)

func idOf(pkg string, ref model.Ref) string { return pkg + "\x00" + ref.String() }

// builder makes the nodes of a snapshot.
type builder struct {
	*workspace.Snapshot
	problems map[string]severity
}

func build(s *workspace.Snapshot) []*node {
	b := builder{s, map[string]severity{}}
	for _, problem := range s.Problems {
		route, level := desk.RouteOf(s, problem), faulty
		if problem.Warning {
			level = warned
		}
		id := idOf(route.Package, route.Ref)
		b.problems[id] = max(b.problems[id], level)
	}
	var roots []*node
	for _, l := range projectLists {
		root := heading("", l, b.members(l.kind))
		root.unsaved = b.unsavedIn(l.kind)
		if len(root.children) == 0 {
			root.children = []*node{{entry: entry{id: root.id + "+", name: l.empty, adds: l.kind, invites: true}}}
		}
		roots = append(roots, root)
	}
	return roots
}

func (b builder) unsavedIn(kind model.Kind) bool {
	if kind == model.SystemKind || kind == model.DestinationKind {
		return b.File(model.Ref{Kind: kind}).Dirty
	}
	return slices.ContainsFunc(b.Files, func(f workspace.File) bool { return f.Ref.Kind == kind && f.Removed && f.Dirty })
}

func heading(pkg string, l list, children []*node) *node {
	n := &node{entry: entry{id: idOf(pkg, model.Ref{Kind: l.kind}), name: l.name, adds: l.kind, pkg: pkg}, children: children}
	for _, child := range children {
		n.severity = max(n.severity, child.severity)
	}
	return n
}

func (b builder) leaf(pkg string, kind model.Kind, name, detail string) *node {
	route := desk.Route{Package: pkg, Ref: model.Ref{Kind: kind, Name: name}}
	id := idOf(pkg, route.Ref)
	n := &node{entry: entry{id: id, name: name, detail: detail, route: route, severity: b.problems[id]}}
	n.words = strings.ToLower(name + " " + detail)
	if kind == model.PackageKind || kind == model.TaskKind {
		n.unsaved = b.File(route.Ref).Dirty
	}
	return n
}

func (b builder) members(kind model.Kind) []*node {
	var nodes []*node
	endpoints := b.Models.Config.Systems
	switch kind {
	case model.PackageKind:
		for _, pkg := range b.Models.Packages {
			nodes = append(nodes, b.packageNode(pkg))
		}
	case model.TaskKind:
		for _, task := range b.Models.Tasks {
			nodes = append(nodes, b.leaf("", kind, task.Name, ""))
		}
	case model.DestinationKind:
		endpoints = b.Models.Config.Destinations
		fallthrough
	default:
		for _, e := range endpoints {
			nodes = append(nodes, b.leaf("", kind, e.Name, e.Description))
		}
	}
	return nodes
}

func (b builder) packageNode(pkg *model.Package) *node {
	n := b.leaf(pkg.Name, model.PackageKind, pkg.Name, "")
	for _, l := range elementLists {
		group := heading(pkg.Name, l, b.elements(pkg, l.kind))
		if !pkg.Allows(l.kind) && len(group.children) == 0 {
			continue
		}
		if group.hint = l.empty; len(group.children) == 0 {
			group.detail = "none"
		}
		n.children, n.severity = append(n.children, group), max(n.severity, group.severity)
	}
	return n
}

func (b builder) elements(pkg *model.Package, kind model.Kind) []*node {
	var nodes []*node
	if kind == model.ReportKind {
		for _, r := range pkg.Reports {
			nodes = append(nodes, b.leaf(pkg.Name, kind, r.Name, detailOf(r.AsTable())))
		}
		return nodes
	}
	if kind != model.TableKind && kind != model.VirtualTableKind {
		for _, name := range pkg.Names(kind) {
			nodes = append(nodes, b.leaf(pkg.Name, kind, name, ""))
		}
		return nodes
	}
	for _, table := range pkg.Tables {
		if table.Ref().Kind == kind {
			nodes = append(nodes, b.leaf(pkg.Name, kind, table.Name, detailOf(table)))
		}
	}
	return nodes
}

func detailOf(table model.Table) string {
	if table.Source == table.Name {
		return table.Description
	}
	return strings.TrimSpace(table.Source + " " + table.Description)
}

// matching returns the nodes that have text in their words, and those above them.
func matching(nodes []*node, text string) []*node {
	var found []*node
	for _, n := range nodes {
		kept := *n
		if kept.children = matching(n.children, text); len(kept.children) > 0 || strings.Contains(n.words, text) {
			found = append(found, &kept)
		}
	}
	return found
}
