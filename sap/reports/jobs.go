package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/rfc"
)

// jobs is the way through background jobs.
type jobs struct{ *Runner }

func (j jobs) screen(ctx context.Context, report connect.Report) (screen, error) {
	reply, err := j.readXBP(ctx, rfc.Request{
		Module: xbpScreen, Params: rfc.Record{"PROGRAM": report.Program, "DEFAULT_VALUES": "X"},
		Tables: map[string]rfc.Table{"SELSCREEN_INFO": nil},
	})
	if err != nil {
		return screen{}, err
	}
	rows := reply.Tables["SELSCREEN_INFO"]
	s := screenOf(rows)
	s.annotate(rows, "SELNAME")
	for _, field := range []string{"SIGN", "OPTION", "LOW", "HIGH"} {
		if len(rows[field]) == 0 && rows.Len() > 0 {
			s.defaults = nil
		}
	}
	return s, s.setTypes(typesOf(rows))
}

// typesOf makes rows of DFIES of what XBP tells. It leaves lengths and letter case
// open, for the dictionary to fill in.
func typesOf(rows rfc.Table) rfc.Table {
	fields := rfc.Table{}
	for i := range rows.Len() {
		kind := cmp.Or(strings.TrimSpace(rows.Get(i, "DTYP")), "CHAR")
		if kind == "DEC" || kind == "CURR" || kind == "QUAN" {
			kind = "D34N" // a number with any decimals
		}
		for name, value := range (rfc.Record{
			"FIELDNAME": rows.Get(i, "SELNAME"), "FIELDTEXT": rows.Get(i, "TEXT"),
			"DATATYPE": kind, "LENG": "0", "LOWERCASE": "X",
		}) {
			fields[name] = append(fields[name], value)
		}
	}
	return fields
}

// submission sends every value, unless a variant has them all: a job applies no defaults,
// and takes either a variant or values.
func (jobs) submission(v values) (submission, error) {
	s := submission{note: "runs as a background job"}
	switch {
	case v.variant != "" && len(v.filtered) == 0:
		s.variant = v.variant
		return s, nil
	case v.base == nil:
		return s, errors.New("SAP does not tell the report's defaults, without which a job may do something else than the report " +
			"does for people: choose a variant, or install " + Module)
	case v.variant != "":
		s.warnings = []string{"with filters, a job gets only the values of the variant " + v.variant + ", and not its dynamic selections"}
	}
	for name, options := range v.base {
		for _, o := range options {
			if v.filtered[name] == nil && max(data.Width(strings.TrimSpace(o.low)), data.Width(strings.TrimSpace(o.high))) >= valueLength {
				return s, fmt.Errorf("SAP may have cut the value %q of %s: choose a variant without filters, or install %s", o.low, name, Module)
			}
		}
	}
	s.selection = v.all().table(v.parameters)
	return s, nil
}

// run holds a slot only for each few calls, and none while the job runs.
func (j jobs) run(ctx context.Context, report connect.Report, s submission) (connect.ReportOutput, error) {
	started := &job{Runner: j.Runner, name: fmt.Sprintf("%.32s", product+"_"+report.Program)}
	err := started.start(ctx, report.Program, s)
	if err == nil {
		err = started.wait(ctx)
	}
	if err != nil {
		return connect.ReportOutput{}, errors.Join(err, started.withdraw(ctx))
	}
	return started.output(ctx)
}
