package catalog

import (
	"context"
	"fmt"
	"strings"

	"spile/core/connect"
	"spile/core/engine"
	"spile/core/model"
	"spile/core/plan"
)

// Report returns the program behind a transaction's or program's name, with its
// parameters and variants. If there is none, the error wraps connect.ErrNoReport.
func (c *Catalog) Report(ctx context.Context, system model.Endpoint, name string, fresh Freshness) (connect.Report, error) {
	name = strings.ToUpper(strings.TrimSpace(name))
	return cached(c, system, fresh, "report "+name, func() (connect.Report, error) {
		reports, err := feature[connect.Reports](c, system, "reports")
		if err != nil {
			return connect.Report{}, err
		}
		return reports.DescribeReport(ctx, name)
	})
}

// ParameterChoices is [Catalog.Choices] for a parameter of a report.
func (c *Catalog) ParameterChoices(ctx context.Context, system model.Endpoint, name, parameter string, fresh Freshness) ([]connect.Choice, error) {
	report, err := c.Report(ctx, system, name, fresh)
	if err != nil {
		return nil, err
	}
	switch i := plan.Parameters(report).Index(parameter); {
	case i < 0:
		return nil, fmt.Errorf("%s has no parameter %s", report.Program, parameter)
	case report.Parameters[i].Field.Field == "":
		return nil, nil
	default:
		return c.Choices(ctx, system, report.Parameters[i].Field.Table, report.Parameters[i].Field.Field, fresh)
	}
}

// PreviewReport runs a report under its filters and returns all its output. If
// the system does not allow it, the error wraps model.ErrNotAllowed.
func (c *Catalog) PreviewReport(ctx context.Context, d Draft, name string) (connect.ReportOutput, error) {
	report, ok := d.Package.Report(name)
	switch {
	case !ok:
		return connect.ReportOutput{}, fmt.Errorf("the Package has no report %s", name)
	case len(d.complete(report.Filters)) < len(report.Filters):
		// Unlike a table's first rows, a report that lacks a filter may run for hours.
		return connect.ReportOutput{}, fmt.Errorf("a filter of report %s is not related to a parameter: complete the link, or remove it", name)
	}
	alone := &model.Package{Connection: d.Package.Connection, Reports: []model.Report{report}, Filters: d.Package.Filters}
	groups, source, err := c.build(ctx, d, alone, false)
	if err == nil {
		err = groups[0].Err
	}
	if err != nil {
		return connect.ReportOutput{}, err
	}
	return engine.RunReport(ctx, source, groups[0].Tables[0])
}
