package connect

import (
	"context"
	"errors"

	"spile/core/data"
)

// Reports is a source that runs programs. One may change data in SAP, so the
// caller sees to it that the user has allowed it.
type Reports interface {
	// DescribeReport finds the program behind a transaction's or program's name,
	// or returns an error that wraps ErrNoReport. It does not run it.
	DescribeReport(ctx context.Context, name string) (Report, error)
	// ExplainReport refuses a run that cannot be asked for exactly, or that leaves
	// a mandatory parameter unset. It does not run it.
	ExplainReport(ctx context.Context, run ReportRun) (Explanation, error)
	// RunReport runs a report once, and never repeats it.
	RunReport(ctx context.Context, run ReportRun) (ReportOutput, error)
}

// Report is a program with a selection screen.
type Report struct {
	// Transaction is empty if the program was asked for by its own name.
	Transaction string            `json:"transaction,omitempty"`
	Program     string            `json:"program"`
	Description string            `json:"description"`
	Parameters  []ReportParameter `json:"parameters"`
	// Variants are the ones saved in SAP's logon client. SAP's own are not listed.
	Variants []Choice `json:"variants"`
	// Variant is the one that the transaction starts with, and so a run that names none.
	Variant string `json:"variant,omitempty"`
}

// ReportParameter is a field of a selection screen.
type ReportParameter struct {
	data.Column
	// Range is set for a select-option. Any other parameter takes one value.
	Range     bool `json:"range"`
	Mandatory bool `json:"mandatory"`
	// Default is the report's own, in words for people.
	Default string `json:"default,omitempty"`
	// Field is the dictionary field that the parameter is declared like, if any.
	Field data.FieldRef `json:"field,omitzero"`
}

// ReportRun asks for a report's output. A parameter without a condition has the
// value of the Variant, or without one the report's default.
type ReportRun struct {
	Report  Report
	Variant string
	// Conditions are on the columns of the report's parameters, and combine with AND.
	Conditions []data.Condition
}

// ReportOutput is all rows of a report. Their columns have no key, and names
// that differ in more than letter case. There are no columns if the report
// found nothing and so printed no headings.
type ReportOutput struct {
	Rows     data.Batch
	Warnings []string
}

// Errors of reports that callers tell apart.
var (
	ErrNoReport   = errors.New("no such report")
	ErrNotTabular = errors.New("the report's output is not a table")
)
