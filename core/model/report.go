package model

import (
	"cmp"
	"strings"
)

// Report is a program whose tabular output becomes a result table.
type Report struct {
	// Name is the alias, and the name of the result table. No table may have it too.
	Name        string
	Description string
	// Source is a transaction or a program.
	Source   string
	Strategy Strategy
	// SAPVariant, if set, names values for the parameters that are saved in SAP.
	SAPVariant string
	// Filters are on the report's parameters.
	Filters []FilterRelation
	// Personal names the columns of its output that a Task with Mask
	// pseudonymises, and the parameters whose values it then withholds.
	Personal []string
}

// ReportStrategies lists the strategies of a report, the default first. Its
// rows have no key to merge by.
var ReportStrategies = []Strategy{Overwrite, Append}

func (r Report) name() string { return r.Name }

// Ref returns the report's kind and name.
func (r Report) Ref() Ref { return Ref{ReportKind, r.Name} }

// AsTable returns what the report has in common with a table.
func (r Report) AsTable() Table {
	return Table{Name: r.Name, Description: r.Description, Source: r.Source, Strategy: r.Strategy, Filters: r.Filters, Personal: r.Personal}
}

// Report returns the report of a name.
func (p *Package) Report(name string) (Report, bool) { return find(p.Reports, name, Report.name) }

// EditReport returns the report of a name for changing in place, or nil.
func (p *Package) EditReport(name string) *Report { return pointTo(p.Reports, name) }

// AddReport adds the report of a transaction or program, without filters.
func (p *Package) AddReport(source string) *Report {
	source = sapName(source)
	name := FreeName(cmp.Or(source, "REPORT"), p.Taken(ReportKind))
	return add(&p.Reports, Report{Name: name, Source: source, Strategy: Overwrite})
}

func (r *Report) normalize() {
	r.Source, r.SAPVariant = sapName(r.Source), sapName(r.SAPVariant)
	r.Strategy, r.Filters = cmp.Or(r.Strategy, Overwrite), orNil(r.Filters)
	r.Personal = orNil(r.Personal)
	for i, name := range r.Personal {
		r.Personal[i] = sapName(name)
	}
}

func (p *Package) checkReport(at place, r Report) {
	switch {
	case r.Source == "":
		at.at("source").errorf("the transaction or program is missing: enter its name")
	case strings.ContainsAny(r.Source, " \t\r\n"):
		at.at("source").errorf("%q is not the name of a transaction or program: enter one name, without blanks", r.Source)
	}
	checkFieldList(at, "personal", r.Personal)
	for i, relation := range r.Filters {
		at := at.entry("filters", i)
		if f, ok := p.Filter(relation.Filter); !ok {
			at.at("filter").unknown("filter", relation.Filter, names(p.Filters))
		} else if f.Offline {
			at.at("filter").errorf("filter %s is offline, but only SAP can apply a filter to a report's parameter: "+
				"turn offline off, or use another filter", f.Name)
		}
		if relation.Field == "" {
			at.at("parameter").errorf("choose the parameter to which the filter applies")
		}
	}
}
