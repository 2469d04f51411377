// Package model holds Packages, Tasks, systems and destinations as their files
// describe them, and checks them. It reads no file and asks no system.
//
// Enumerated fields are never empty in a loaded model: they hold the default.
// Names refer to each other in any letter case, except repository fields.
package model

import (
	"strings"

	"spile/core/data"
)

// Package describes an extraction. Its elements are in the order of its file.
type Package struct {
	Name        string
	Description string
	// Connection is the type of the systems that the Package can run on.
	Connection string
	// Tables includes the virtual ones.
	Tables       []Table
	Filters      []Filter
	Repositories []Repository
	RealTime     []RealTime
	Reports      []Report
}

// Table is an SAP table to read.
type Table struct {
	// Name is the alias, and the name of the result table.
	Name        string
	Description string
	// Source is SAP's name for the table, or the path of an entity set.
	Source string
	// Virtual tables only feed repositories. They have no Strategy.
	Virtual  bool
	Strategy Strategy
	// Fields is nil for all fields, or in a virtual table for those that its
	// relations need. Keys are always added.
	Fields []string
	// Exclude takes fields away from all fields.
	Exclude []string
	// Personal names the fields that a Task with Mask pseudonymises.
	Personal []string
	// DeltaLoad reads only an entity set's changes after the first run.
	DeltaLoad bool
	// Key, if set, stands in for an entity set's declared key.
	Key []string
	// Optional lets a system lack the table or some of its fields.
	Optional  bool
	Filters   []FilterRelation
	DependsOn []Dependency
	Deletion  *Deletion
	Feeds     []Feed
}

// Strategy says how a table's rows meet those in the destination.
type Strategy string

// The table strategies.
const (
	Merge     Strategy = "merge"
	Overwrite Strategy = "overwrite"
	Append    Strategy = "append"
	Layout    Strategy = "layout"
)

// Strategies lists the table strategies, the default first.
var Strategies = []Strategy{Merge, Overwrite, Append, Layout}

// FilterRelation applies a filter to a field, or to a report's parameter.
type FilterRelation struct{ Filter, Field string }

// Repository holds distinct tuples for the length of a run.
type Repository struct {
	Name        string
	Description string
	Fields      []string
}

// Links maps repository fields to table fields. A repository field that it
// does not mention links to the table field of exactly its name, if there is
// one. An empty table field takes that link away.
type Links map[string]string

// Dependency restricts a table to the tuples of a repository.
type Dependency struct {
	Repository string
	Type       data.DependencyType
	Mapping    Links
	// DeltaOnly leaves the dependency out of the Initial Variant.
	DeltaOnly bool
}

// DependencyTypes lists the dependency types, the default first.
var DependencyTypes = []data.DependencyType{data.In, data.InBetween, data.Optimized}

// Deletion removes the result rows that match a repository's tuples.
type Deletion struct {
	Repository string
	Mapping    Links
	// Confirm spares the rows that SAP still has.
	Confirm bool
}

// Feed writes values of a table's rows into a repository.
type Feed struct {
	Repository string
	// Mapping is keyed by repository field. One that it does not mention takes
	// the table field of exactly its name.
	Mapping map[string]Expression
}

// Expression makes a repository value of a row: one field as it is (Identity),
// Length characters of one field from Offset (Substring), or several fields
// joined (Concat). Without fields it takes the automatic link away.
type Expression struct {
	Fields         []string
	Offset, Length int
}

// RealTime follows the number ranges of one object.
type RealTime struct {
	Name        string
	Description string
	Object      string
	// Ranges is nil for every internal interval.
	Ranges    []string
	RetryDays int
	// Filters are on RealTimeFields.
	Filters []FilterRelation
	Feeds   []NumberFeed
}

// DefaultRetryDays is how long a number without a document is asked for.
const DefaultRetryDays = 35

// The fields of a real-time object that filters can apply to.
const (
	SubobjectField = "SUBOBJECT"
	YearField      = "TOYEAR"
	RangeField     = "NRRANGENR"
)

// RealTimeFields lists the fields of a real-time object.
var RealTimeFields = []string{SubobjectField, YearField, RangeField}

// NumberFeed writes new numbers into a repository. Numbers, Subobject and
// FiscalYear name its fields; the last two may be empty.
type NumberFeed struct{ Repository, Numbers, Subobject, FiscalYear string }

// Table returns the table or virtual table of a name.
func (p *Package) Table(name string) (Table, bool) {
	return find(p.Tables, name, func(t Table) string { return t.Name })
}

// Filter returns the filter of a name.
func (p *Package) Filter(name string) (Filter, bool) {
	return find(p.Filters, name, func(f Filter) string { return f.Name })
}

// Repository returns the repository of a name.
func (p *Package) Repository(name string) (Repository, bool) {
	return find(p.Repositories, name, func(r Repository) string { return r.Name })
}

func find[T any](elements []T, name string, nameOf func(T) string) (T, bool) {
	for _, e := range elements {
		if strings.EqualFold(nameOf(e), name) {
			return e, true
		}
	}
	var none T
	return none, false
}

// Results returns the tables that are not virtual, and then the reports as tables.
func (p *Package) Results() []Table {
	var results []Table
	for _, t := range p.Tables {
		if !t.Virtual {
			results = append(results, t)
		}
	}
	for _, r := range p.Reports {
		results = append(results, r.AsTable())
	}
	return results
}

// ResultTables returns the names of the tables that a run writes.
func (p *Package) ResultTables() []string { return names(p.Results()) }

// Writer returns the table or report that writes the result table of a name.
func (p *Package) Writer(result string) Ref {
	if r, ok := p.Report(result); ok {
		return r.Ref()
	}
	return Ref{TableKind, result}
}
