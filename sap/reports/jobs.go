package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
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
	case v.variant != "":
		s.warnings = []string{"with filters, a job gets only the values of the variant " + v.variant + ", and not its dynamic selections"}
	}
	for _, p := range v.parameters {
		switch filtered := v.filtered[p.Name]; {
		case filtered == nil && v.base == nil:
			return s, fmt.Errorf("SAP does not tell the default of %s, without which a job may do something else than the report "+
				"does for people: choose a variant, or install %s", p.Name, Module)
		case filtered == nil:
		case p.Kind == data.Text && p.Length == 0 && slices.ContainsFunc(filtered, func(o option) bool { return data.AllDigits(o.low) }):
			s.warnings = append(s.warnings, "SAP does not tell whether "+p.Name+" has leading zeros: give its filter the values as they are stored")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.base)) {
		if v.filtered[name] != nil {
			continue
		}
		if err := checkCopy(screen{parameters: v.parameters}.parameter(name), v.base[name]); err != nil {
			return s, fmt.Errorf("the value of %s cannot be passed on to a job, since %w: choose a variant without filters, or install %s", name, err, Module)
		}
	}
	s.selection = v.all().table(v.parameters)
	return s, nil
}

// storedSpellings holds the kinds whose values people see in another spelling.
var storedSpellings = map[data.Kind]*regexp.Regexp{
	data.Date: regexp.MustCompile(`^\d{8}$`), data.Time: regexp.MustCompile(`^\d{6}$`), data.Integer: regexp.MustCompile(`^-?\d+-?$`),
	data.Decimal: plainNumber, data.DecFloat: plainNumber,
}

var plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?-?$`)

// checkCopy refuses options that came from SAP and would select something else if they
// were sent back. p is nil for a parameter that is not on the screen.
func checkCopy(p *connect.ReportParameter, options []option) error {
	for _, o := range options {
		for _, value := range []string{strings.TrimSpace(o.low), strings.TrimSpace(o.high)} {
			switch {
			case data.Width(value) >= valueLength:
				return fmt.Errorf("SAP may have cut %q", value)
			case p == nil, value == "", o.operator == "CP", o.operator == "NP":
			case storedSpellings[p.Kind] != nil && !storedSpellings[p.Kind].MatchString(value),
				p.Kind == data.Text && !p.PadVaries && data.AllDigits(value) && len(value) < p.ZeroPad:
				return fmt.Errorf("SAP gives %q as it is shown, and not as it is stored", value)
			}
		}
	}
	return nil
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
