package engine

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/journal"
	"spile/core/plan"
	"spile/core/spool"
)

var errNoReports = errors.New("this kind of system has no reports")

func surveyReports(ctx context.Context, source connect.Source, in *plan.Input) error {
	in.Reports = map[string]plan.DescribedReport{}
	for _, r := range in.Package.Reports {
		if _, asked := in.Reports[r.Source]; asked {
			continue
		}
		described := plan.DescribedReport{Err: errNoReports}
		if reports, ok := source.(connect.Reports); ok {
			described.Report, described.Err = reports.DescribeReport(ctx, r.Source)
		}
		if in.Reports[r.Source] = described; concernsAll(described.Err) {
			return described.Err
		}
	}
	return nil
}

func explainReport(ctx context.Context, source connect.Source, t *plan.Table) (connect.Explanation, error) {
	reports, ok := source.(connect.Reports)
	switch {
	case !ok:
		return connect.Explanation{}, errNoReports
	case t.SelectsNothing():
		return connect.Explanation{Notes: []string{"it is not run, since its filters select nothing"}}, nil
	}
	explanation, err := reports.ExplainReport(ctx, t.ReportRun())
	censor := t.Mask.Censor(t.Query)
	return censor.Explanation(explanation), censor.Err(err)
}

// Refusal says why the group's report may not run, if that is known to be so.
func (g Group) Refusal() error {
	if t := g.Tables[0]; t.Report != nil && t.Report.Described.Program != "" && t.Report.Refusal != nil {
		return t.Blame(t.Report.Refusal)
	}
	return nil
}

// RunReport runs a planned report once, if the user has allowed it, and masks its
// output. Nothing else in Spile runs one.
func RunReport(ctx context.Context, source connect.Source, t *plan.Table) (connect.ReportOutput, error) {
	reports, ok := source.(connect.Reports)
	switch {
	case !ok:
		return connect.ReportOutput{}, errNoReports
	case t.Report.Refusal != nil || t.SelectsNothing():
		return connect.ReportOutput{}, t.Report.Refusal
	}
	output, err := reports.RunReport(ctx, t.ReportRun())
	censor := t.Mask.Censor(t.Query)
	if err != nil {
		return connect.ReportOutput{}, censor.Err(err)
	}
	output.Warnings = censor.Texts(output.Warnings)
	output.Rows, err = t.MaskOutput(output.Rows)
	return output, err
}

// readReport gives the write its columns, unless the report found nothing and
// there is no table to take them from.
func (t tableRun) readReport(ctx context.Context, write *connect.Write) error {
	t.update(func() { t.record.Where = t.system.Groups[t.groupRun.index].Explanations[t.index].Where })
	output, err := t.once(journal.Place{Cursor: "output"}, func() (connect.Page, error) {
		output, err := RunReport(ctx, t.pool.source, t.plan)
		return connect.Page{Rows: output.Rows, Warnings: output.Warnings}, err
	})
	if err != nil {
		return err
	}
	t.count(output, output.Rows.Len())
	if t.plan.Report.Empty { // whose types may stem from headings alone
		write.Mode = connect.Replace
	}
	rows, err := t.fit(output.Rows, *write)
	if err != nil || len(rows.Schema) == 0 {
		return err
	}
	if err := t.destination.Check(t.system.At, write.Table, rows.Schema); err != nil {
		return err
	}
	write.Columns = rows.Schema
	spooled, err := t.spoolOutput(ctx, rows)
	t.keep(write, spooled)
	return err
}

// fit returns a report's rows as its result table is to get them.
func (t tableRun) fit(rows data.Batch, write connect.Write) (data.Batch, error) {
	held, found := t.plan.Report.Held, len(rows.Schema) > 0
	if rows.Len() == 0 {
		with := strings.Join(t.plan.Filters, "; ")
		t.warn("%s found nothing (%s)", t.plan.Ref(), cmp.Or(with, "no filter applies to it"))
	}
	switch {
	case !found && write.Expect == "":
		t.warn("%s has no result table until it finds a row, since only then are its columns known", t.plan.Ref())
	case !found && len(held) == 0:
		return rows, errors.New("it found nothing, and the columns of its table are not known: run the Task again")
	case !found:
		return data.NewBatch(held, 0), nil
	case write.Mode == connect.Append:
		fitted, warnings := plan.FitOutput(rows, held)
		for _, warning := range warnings {
			t.warn("%s: %s", t.plan.Ref(), warning)
		}
		return fitted, nil
	}
	return rows, nil
}

// spoolOutput keeps every row: without a key, two that are equal are two.
func (t tableRun) spoolOutput(ctx context.Context, rows data.Batch) (spool.Rows, error) {
	const batchCells = 500_000
	planned := *t.plan
	planned.Result, planned.Mask, t.plan = rows.Schema, nil, &planned // the rows are masked already
	s, step := t.newSink(), 1+batchCells/len(rows.Schema)
	var err error
	for from := 0; from < rows.Len() && err == nil; from += step {
		part := data.Batch{Schema: rows.Schema}
		for _, vector := range rows.Vectors {
			part.Vectors = append(part.Vectors, vector[from:min(from+step, len(vector))])
		}
		err = cmp.Or(ctx.Err(), s.write(part))
	}
	spooled, closeErr := s.close(ctx, err == nil)
	return spooled, cmp.Or(err, closeErr)
}
