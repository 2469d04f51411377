// Package reports runs SAP reports in one of two ways: through Spile's function
// module, which returns ALV data with its types, or as a background job, whose
// printed list is parsed.
package reports

import (
	"context"
	"errors"
	"fmt"
	"time"

	"spile/core/connect"
	"spile/sap/rfc"
	"spile/sap/tables"
)

// Method is a way to run reports.
type Method string

// The methods. Auto takes the module if the system has it, and else a job.
const (
	Auto     Method = "auto"
	ByModule Method = "module"
	ByJob    Method = "job"
)

// Options says how a system runs reports.
type Options struct {
	Method Method
	// Timeout limits a job, from its start to its end. Zero is no limit.
	Timeout time.Duration
	// Printer is the output device that a job's list is kept for. Nothing is printed.
	Printer string
}

// Runner is a [connect.Reports]. It is safe for concurrent use.
type Runner struct {
	client  *rfc.Client
	tables  *tables.Source
	options Options
}

// New returns a runner that calls through client, and reads supporting tables from source.
func New(client *rfc.Client, source *tables.Source, options Options) *Runner {
	return &Runner{client: client, tables: source, options: options}
}

// way is a Method at work.
type way interface {
	// screen returns a report's parameters and their defaults.
	screen(ctx context.Context, report connect.Report) (screen, error)
	// submission returns what has to be sent for a report to run with the values.
	submission(v values) (submission, error)
	run(ctx context.Context, report connect.Report, s submission) (connect.ReportOutput, error)
}

// submission is a variant, and options that stand over it.
type submission struct {
	variant   string
	selection rfc.Table
	// note and warnings are for people.
	note     string
	warnings []string
}

// way asks SAP each time, since the module may have been installed meanwhile.
func (r *Runner) way(ctx context.Context) (way, error) {
	const install = "install " + Module + " in SAP, as docs/report-setup.md describes"
	if r.options.Method != ByJob {
		m := module{r.client}
		switch installed, err := m.installed(ctx); {
		case err != nil || installed:
			return m, err
		case r.options.Method == ByModule:
			return nil, errors.New("SAP does not have Spile's report module: " + install + ", or set report_method to job")
		}
	}
	if !r.client.CanHold() {
		remedy := install
		if r.options.Method == ByJob {
			remedy += ", and set report_method to module"
		}
		return nil, errors.New("a background job needs several calls in one session, which the transport http cannot make: " +
			"use the transport sdk, or " + remedy)
	}
	return jobs{r}, nil
}

// DescribeReport implements [connect.Reports].
func (r *Runner) DescribeReport(ctx context.Context, name string) (connect.Report, error) {
	report, err := r.find(ctx, name)
	if err != nil {
		return report, err
	}
	w, err := r.way(ctx)
	if err != nil {
		return report, err
	}
	s, err := w.screen(ctx, report)
	if err != nil {
		return report, fmt.Errorf("reading the parameters of %s: %w", report.Program, err)
	}
	if report.Parameters, err = r.complete(ctx, s); err != nil {
		return report, err
	}
	report.Variants, err = r.variants(ctx, report.Program)
	return report, err
}

// ExplainReport implements [connect.Reports].
func (r *Runner) ExplainReport(ctx context.Context, run connect.ReportRun) (connect.Explanation, error) {
	_, v, s, err := r.prepare(ctx, run)
	if err != nil {
		return connect.Explanation{}, err
	}
	return connect.Explanation{Where: v.String(), Notes: []string{s.note}, Warnings: s.warnings}, nil
}

// RunReport implements [connect.Reports].
func (r *Runner) RunReport(ctx context.Context, run connect.ReportRun) (connect.ReportOutput, error) {
	w, _, s, err := r.prepare(ctx, run)
	if err != nil {
		return connect.ReportOutput{}, err
	}
	out, err := w.run(ctx, run.Report, s)
	if err != nil {
		return connect.ReportOutput{}, fmt.Errorf("running %s: %w", run.Report.Program, err)
	}
	return out, nil
}

func (r *Runner) prepare(ctx context.Context, run connect.ReportRun) (way, values, submission, error) {
	w, err := r.way(ctx)
	if err != nil {
		return nil, values{}, submission{}, err
	}
	v, err := r.values(ctx, w, run)
	if err != nil {
		return nil, v, submission{}, err
	}
	s, err := w.submission(v)
	return w, v, s, err
}

var _ connect.Reports = (*Runner)(nil)
