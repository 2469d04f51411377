package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/state"
)

// DescribedReport is a report, or why it could not be had.
type DescribedReport struct {
	Report connect.Report
	Err    error
}

// Report is what the plan of a report has besides that of a table. The table's
// query holds the conditions, and has the parameters for its table's columns.
// Its Result is not known until the report has run.
type Report struct {
	Model     model.Report
	Described connect.Report
	// Refusal is nil only if the user has allowed the program on this system.
	Refusal error
	// Held is the columns of the result table, if there is one.
	Held data.Schema
	// Empty is set if that table was seen to have no rows.
	Empty bool
}

// reportClass is the class of a result table's source where that is a program.
const reportClass = "REPORT"

func (b *builder) describeReport(t *Table) error {
	r, described := t.Report, b.Reports[t.Model.Source]
	if described.Err != nil {
		return described.Err
	}
	stored, exists := b.Stored[t.Model.Name]
	r.Described, r.Held, r.Empty = described.Report, stored.Columns, exists && stored.Rows == 0
	if b.Stored == nil && !b.Task.DataStrategy.Fresh() {
		r.Held = b.State.Tables[state.Key(t.Model.Name)].Columns
	}
	r.Described.Parameters = slices.Clone(r.Described.Parameters)
	r.Refusal = b.Endpoint.Refusal(t.Model.Source, r.Described)
	t.Query.Table = data.Table{
		Name: r.Described.Program, Description: r.Described.Description, Class: reportClass, Columns: Parameters(r.Described),
	}
	return nil
}

// Parameters returns the columns of a report's parameters.
func Parameters(r connect.Report) data.Schema {
	columns := make(data.Schema, len(r.Parameters))
	for i, p := range r.Parameters {
		columns[i] = p.Column
	}
	return columns
}

func (b *builder) relateReport(t *Table) error {
	var errs []error
	for _, relation := range t.Model.Filters {
		if err := b.filterReport(t, relation); err != nil {
			errs = append(errs, fmt.Errorf("filter %q: %w", relation.Filter, err))
		}
	}
	return errors.Join(errs...)
}

func (b *builder) filterReport(t *Table, relation model.FilterRelation) error {
	filter, _ := b.Package.Filter(relation.Filter)
	source, applied := t.Query.Table, len(t.Query.Conditions)
	i := source.Columns.Index(relation.Field)
	switch {
	case filter.Offline:
		return errors.New("it is offline, but only SAP can apply a filter to a report's parameter")
	case i < 0:
		return lacks(source, "parameter", relation.Field)
	}
	err := b.filter(t, relation)
	if b.WithoutValues && len(t.Query.Conditions) == applied {
		t.Report.Described.Parameters[i].Mandatory = false // it is for a Task to fill
	}
	return err
}

// ReportRun returns what the source is asked for a table that is a report.
func (t *Table) ReportRun() connect.ReportRun {
	return connect.ReportRun{Report: t.Report.Described, Variant: t.Report.Model.SAPVariant, Conditions: t.Query.Conditions}
}

// SelectsNothing reports whether a filter came to an empty period. A report
// must then not run: it would take a parameter without values for all values.
func (t *Table) SelectsNothing() bool {
	return slices.ContainsFunc(t.Query.Conditions, func(c data.Condition) bool {
		return !c.Negated && len(c.Ranges)+len(c.Patterns) == 0
	})
}

// MaskOutput masks a report's rows. It refuses them if a personal column is not
// among theirs, since it may be there under another heading.
func (t *Table) MaskOutput(rows data.Batch) (data.Batch, error) {
	for _, name := range t.Mask.Fields() {
		if len(rows.Schema) > 0 && rows.Schema.Index(name) < 0 && t.Query.Table.Columns.Index(name) < 0 {
			return data.Batch{}, fmt.Errorf("its output lacks the personal column %s, so nothing of it is kept: mark one of %s instead",
				name, strings.Join(rows.Schema.Names(), ", "))
		}
	}
	return t.Mask.Apply(rows), nil
}

// HeldAfter returns the columns of the result table once a write is published.
func (r *Report) HeldAfter(write connect.Write) data.Schema {
	if write.Mode != connect.Append {
		return write.Columns
	}
	return slices.Concat(r.Held, write.Columns.Select(func(c data.Column) bool { return r.Held.Index(c.Name) < 0 }))
}

func (r *Report) variant() string { return cmp.Or(r.Model.SAPVariant, r.Described.Variant) }

func (r *Report) relations() []string {
	words := "runs program " + r.Described.Program
	if variant := r.variant(); variant != "" {
		words += " with its variant " + variant
	}
	return []string{words}
}
