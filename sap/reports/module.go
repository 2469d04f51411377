package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"spile/core/connect"
	"spile/sap/rfc"
)

// Module is Spile's function module, whose source is in resources/abap.
const Module = "Z_SPILE_REPORT"

// moduleVersion is that of the module's interface. The module does nothing for a caller with another.
const moduleVersion = "1"

// module is the way through Module.
type module struct{ client *rfc.Client }

// installed takes a module that the user may not call for one that is there, so that
// a lost authorization is an error rather than a result with other columns.
func (m module) installed(ctx context.Context) (bool, error) {
	_, err := m.client.Call(ctx, rfc.Request{Module: Module, Params: rfc.Record{"CALLER_VERSION": "0"}})
	if fault, ok := errors.AsType[*rfc.Fault](err); ok && fault.Mentions("NOT_FOUND", "NOT FOUND") {
		return false, nil
	}
	return err == nil, err
}

func moduleRequest(report connect.Report) rfc.Request {
	return rfc.Request{
		Module: Module,
		Params: rfc.Record{"CALLER_VERSION": moduleVersion, "REPORT": report.Program, "TCODE": report.Transaction},
		Tables: map[string]rfc.Table{"SELECTIONS": nil, "SCREEN_FIELDS": nil, "FIELDS": nil},
	}
}

func (m module) screen(ctx context.Context, report connect.Report) (screen, error) {
	reply, err := m.client.Call(ctx, moduleRequest(report))
	if err := checkModule(report, reply, err); err != nil {
		return screen{}, err
	}
	s := screenOf(reply.Tables["SELECTIONS"])
	s.annotate(reply.Tables["SCREEN_FIELDS"], "NAME")
	return s, s.setTypes(reply.Tables["FIELDS"])
}

// submission leaves the rest to SUBMIT, which applies variant or defaults by itself.
func (module) submission(v values) (submission, error) {
	return submission{variant: v.variant, selection: v.filtered.table(v.parameters), note: "runs through " + Module}, nil
}

func (m module) run(ctx context.Context, report connect.Report, s submission) (connect.ReportOutput, error) {
	request := moduleRequest(report)
	request.Params["RUN"], request.Params["VARIANT"], request.Tables["SELECTIONS"] = "X", s.variant, s.selection
	reply, err := m.client.Once(ctx, request)
	if err := checkModule(report, reply, err); err != nil {
		return connect.ReportOutput{}, err
	}
	count, err := strconv.Atoi(strings.TrimSpace(reply.Params["ROW_COUNT"]))
	if err != nil {
		return connect.ReportOutput{}, fmt.Errorf("%s gives the number of rows as %q", Module, reply.Params["ROW_COUNT"])
	}
	rows, err := decodeCells(report.Program, reply.Tables["FIELDS"], count, reply.Params["CELLS"])
	out := connect.ReportOutput{Rows: rows}
	if len(rows.Schema) == 0 {
		out.Warnings = []string{noOutput}
	}
	return out, err
}

const noOutput = "the report ended without any output, so its result has no rows"

// checkModule explains the module's exceptions, and refuses another version of it.
func checkModule(report connect.Report, reply *rfc.Reply, err error) error {
	const useJob = "or set report_method to job"
	switch fault, _ := errors.AsType[*rfc.Fault](err); {
	case rfc.Raised(err, "NO_REPORT"):
		return fmt.Errorf("%w: SAP has no executable program %s", connect.ErrNoReport, report.Program)
	case rfc.Raised(err, "NOT_AUTHORIZED"):
		return fmt.Errorf("the SAP user is not authorized to run it: ask for S_TCODE for %s, and S_PROGRAM for the group of %s",
			cmp.Or(report.Transaction, "SA38"), report.Program)
	case rfc.Raised(err, "NOT_TABULAR"):
		return fmt.Errorf("%w: %s reads only a plain ALV table; if the report prints a table in a classic list, "+
			"set report_method to job", connect.ErrNotTabular, Module)
	case rfc.Raised(err, "TOO_LARGE"):
		return errors.New("its output has more than 100 million characters: select less, " + useJob)
	case fault != nil && fault.Mentions("TIME_OUT", "TIME LIMIT"):
		return fmt.Errorf("it took longer than SAP allows a call: select less, %s (%w)", useJob, err)
	case err != nil:
		return err
	}
	if version := strings.TrimSpace(reply.Params["VERSION"]); version != moduleVersion {
		return fmt.Errorf("SAP has version %s of %s, and this Spile needs version %s: install the one that comes with it, %s",
			version, Module, moduleVersion, useJob)
	}
	return nil
}
