package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"spile/core/data"
)

// OData is the connection of a Package whose tables are entity sets. Their
// paths and fields keep their letter case.
const OData = "odata"

// Allows reports whether the Package, which may be nil, can have elements of a kind.
func (p *Package) Allows(kind Kind) bool {
	return p != nil && (p.Connection != OData || kind != RepositoryKind && kind != RealTimeKind && kind != ReportKind)
}

// spell returns a name of SAP's in the Package's spelling.
func (p *Package) spell(name string) string {
	if p.Connection == OData {
		return strings.TrimSpace(name)
	}
	return sapName(name)
}

func (p *Package) spellAll(names []string) []string {
	names = splitPasted(names)
	for i, name := range names {
		names[i] = p.spell(name)
	}
	return names
}

var (
	parameters = regexp.MustCompile(`\(.*\)|;[^/]*`)
	// genericSet matches segments of a path that many services have.
	genericSet = regexp.MustCompile(`(?i)^(MasterData|Facts|Texts?|Hierarchy|Set|Results|\d+)$`)
)

// ProposeAlias returns a readable name for the entity set at a path: its last
// segment, after the nearest telling one if the last says little. So
// .../i_companycode/0001/MasterData becomes i_companycode_MasterData.
func ProposeAlias(path string) string {
	segments := strings.Split(strings.Trim(parameters.ReplaceAllString(path, ""), "/ "), "/")
	last := segments[len(segments)-1]
	for _, segment := range slices.Backward(segments) {
		if !genericSet.MatchString(segment) {
			return strings.Join(slices.Compact([]string{segment, last}), "_")
		}
	}
	return last
}

// Keyed returns an entity set's columns with the table's own key, if it has one.
func (t Table) Keyed(columns data.Schema) data.Schema {
	if t.Key == nil {
		return columns
	}
	key := nameSet(t.Key)
	columns = slices.Clone(columns)
	for i, c := range columns {
		columns[i].Key = key[strings.ToUpper(c.Name)]
	}
	return columns
}

// service returns the path of a table's service, in lower case.
func (t Table) service() string {
	path, _, _ := strings.Cut(strings.ToLower(strings.Trim(t.Source, "/")), "(")
	return path[:max(0, strings.LastIndex(path, "/"))]
}

// Subscription is equal for tables that one user cannot both track, and empty
// where there is no such limit. ODP keeps one subscription for each V2 service,
// and Cloud Data Integration one for each set. Other V4 services need none.
func Subscription(source string) string {
	switch path := strings.ToLower(strings.Trim(source, "/")); {
	case strings.Contains(path, "odata4/sap/cdi_"):
		return path
	case strings.Contains(path, "odata4/"):
		return ""
	}
	return Table{Source: source}.service()
}

// checkConnection refuses what the Package's kind of system does not have.
func (p *Package) checkConnection(root place) {
	const only = "an OData Package has only tables, virtual tables and filters: remove "
	if p.Connection != OData {
		for _, t := range p.Tables {
			if at := root.element(t.Ref()); t.DeltaLoad {
				at.at("load").errorf("Delta Load is for OData Packages: remove load")
			} else if t.Key != nil {
				at.at("key").errorf("a key can be chosen in OData Packages only: remove key")
			}
		}
		return
	}
	foreign := slices.Concat(refsOf(RepositoryKind, p.Repositories), refsOf(RealTimeKind, p.RealTime), refsOf(ReportKind, p.Reports))
	for _, ref := range foreign {
		root.element(ref).errorf(only+"the %s", ref)
	}
	for _, t := range p.Tables {
		at := root.element(t.Ref())
		checkFieldList(at, "key", t.Key)
		switch {
		case len(t.Needs())+len(t.Fills()) > 0:
			at.errorf(only + "its relations to repositories")
		case t.Source != "" && t.service() == "":
			at.at("source").errorf("%q is not the path of an entity set, such as /sap/opu/odata/sap/SERVICE/Set", t.Source)
		case t.Virtual && t.DeltaLoad:
			at.at("load").errorf("a virtual table keeps no rows to apply changes to: remove load")
		}
	}
}

// Tracks reports whether the Task subscribes to a table's changes.
func (t *Task) Tracks(table Table) bool {
	return table.DeltaLoad && !table.Virtual && table.Strategy != Layout && !t.DataStrategy.Fresh()
}

// checkTracking refuses Delta values that a subscription could not follow.
func (t *Task) checkTracking(root place, p *Package) {
	for _, table := range p.Tables {
		for _, relation := range table.Filters {
			f, _ := p.Filter(relation.Filter)
			if t.Tracks(table) && slices.ContainsFunc(t.Systems, func(system string) bool {
				return !slices.Equal(t.ValuesFor(f, system, Initial), t.ValuesFor(f, system, Delta))
			}) {
				root.at("delta_values", f.Name).errorf(
					"table %s has Delta Load, whose filters are fixed when it starts: give filter %s no Delta values of its own", table.Name, f.Name)
			}
		}
	}
}

// sharedSubscriptions adds the problems of tables that would take each other's changes.
func (p *Project) sharedSubscriptions(problems map[string][]Problem) {
	type subscriber struct {
		task  *Task
		table string
	}
	subscribers := map[string]subscriber{}
	note := func(s, other subscriber, system string) {
		problems[s.task.Name] = append(problems[s.task.Name], Problem{Path: []string{"systems"}, Message: fmt.Sprintf(
			"table %s would share its delta subscription on %s with table %s of the Task %s, and each would miss changes: "+
				"use another SAP user for one of them, or Full Load", s.table, system, other.table, other.task.Name)})
	}
	for _, t := range p.Tasks {
		pkg := p.Package(t.Package)
		if pkg == nil || p.Config == nil {
			continue
		}
		for _, name := range t.Systems {
			system, known := p.Config.System(name)
			for _, table := range pkg.Tables {
				if !known || !t.Tracks(table) || Subscription(table.Source) == "" {
					continue
				}
				this, key := subscriber{t, table.Name}, system.logon()+Subscription(table.Source)
				if other, taken := subscribers[key]; !taken {
					subscribers[key] = this
				} else if note(this, other, name); other.task != t {
					note(other, this, name)
				}
			}
		}
	}
}

// logon is equal for two systems that reach the same client as the same user.
func (e Endpoint) logon() string {
	v := e.Values
	if v["url"] == "" {
		return e.Name
	}
	return strings.ToLower(fmt.Sprintf("%q", []string{
		strings.TrimRight(v["url"], "/"), v["client"], v["user"], v["client_id"], v["client_certificate"],
	}))
}
