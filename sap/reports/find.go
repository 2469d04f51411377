package reports

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/sap/tables"
)

// The lengths of names in SAP.
const (
	transactionLength = 20
	variantLength     = 14
)

var programName = regexp.MustCompile(`^[^\s\pC]{1,40}$`)

// find returns the executable program that a transaction starts, or that has the name.
func (r *Runner) find(ctx context.Context, name string) (connect.Report, error) {
	name = strings.ToUpper(strings.TrimSpace(name))
	missing := fmt.Errorf("%w: SAP has no transaction or program %q", connect.ErrNoReport, name)
	if !programName.MatchString(name) {
		return connect.Report{}, missing
	}
	report, err := r.transaction(ctx, name)
	if err != nil {
		return report, err
	}
	program, err := r.row(ctx, "TRDIR", "NAME", report.Program, "SUBC")
	switch {
	case err != nil:
		return report, err
	case program == nil && report.Transaction == "":
		return report, missing
	case program == nil:
		return report, fmt.Errorf("%w: transaction %s starts the program %s, which SAP does not have", connect.ErrNoReport, name, report.Program)
	case program["SUBC"] != "1" && report.Transaction == "":
		return report, fmt.Errorf("%w: the program %s is not executable", connect.ErrNoReport, name)
	case program["SUBC"] != "1":
		return report, errDialog(name)
	}
	lookup, language, text := by("TRDIRT", "NAME", report.Program), "SPRSL", "TEXT"
	if report.Transaction != "" {
		lookup, text = by("TSTCT", "TCODE", name), "TTEXT"
	}
	texts, err := r.texts(ctx, lookup, "", language, text)
	report.Description = texts[""]
	return report, err
}

func errDialog(transaction string) error {
	return fmt.Errorf("%w: %s is a dialog transaction, which needs a person at its screens", connect.ErrNoReport, transaction)
}

// transaction takes a name that is no transaction's for a program's.
func (r *Runner) transaction(ctx context.Context, name string) (connect.Report, error) {
	if len(name) > transactionLength {
		return connect.Report{Program: name}, nil
	}
	entry, err := r.row(ctx, "TSTC", "TCODE", name, "PGMNA", "DYPNO")
	if err != nil || entry == nil {
		return connect.Report{Program: name}, err
	}
	parameters, err := r.row(ctx, "TSTCP", "TCODE", name, "PARAM")
	if err != nil {
		return connect.Report{}, err
	}
	report := connect.Report{Transaction: name, Program: entry["PGMNA"], Variant: parameters["PARAM"]}
	switch {
	case strings.HasPrefix(parameters["PARAM"], "/"):
		return parameterTransaction(name, parameters["PARAM"])
	case report.Program == "", entry["DYPNO"] != "1000" && strings.Trim(entry["DYPNO"], "0") != "",
		strings.ContainsAny(report.Variant, `=@\`):
		return report, errDialog(name)
	}
	return report, nil
}

// parameterTransaction reads an entry such as /*START_REPORT D_SREPOVARI-REPORT=ZLIST;
// which names the transaction to call and the values to enter in it.
func parameterTransaction(name, entry string) (connect.Report, error) {
	called, rest, _ := strings.Cut(entry[min(len(entry), len("/*")):], " ")
	fields := map[string]string{}
	for pair := range strings.SplitSeq(rest, ";") {
		field, value, _ := strings.Cut(strings.ToUpper(pair), "=")
		fields[strings.TrimSpace(field)] = strings.TrimSpace(value)
	}
	report := connect.Report{
		Transaction: name, Variant: fields["D_SREPOVARI-VARIANT"],
		Program: cmp.Or(fields["D_SREPOVARI-REPORT"], fields["RS38M-PROGRAMM"]),
	}
	switch {
	case fields["D_SREPOVARI-REPORTTYPE"] != "":
		return report, fmt.Errorf("%w: transaction %s starts a query or a generated report: enter the name of its program, "+
			"which System > Status shows in SAP", connect.ErrNoReport, name)
	case report.Program == "" || !slices.Contains([]string{"START_REPORT", "SA38", "SE38"}, strings.ToUpper(called)):
		return report, fmt.Errorf("%w: transaction %s only calls %s with the values %q: if that is a report, enter it, "+
			"and set the values with filters", connect.ErrNoReport, name, called, rest)
	}
	return report, nil
}

// variants leaves out the temporary ones of jobs. A user who may not list them can still name one.
func (r *Runner) variants(ctx context.Context, program string) ([]connect.Choice, error) {
	rows, err := r.tables.Rows(ctx, by("VARID", "REPORT", program))
	if err != nil && !tables.Lacking(err) {
		return nil, err
	}
	texts, err := r.texts(ctx, by("VARIT", "REPORT", program), "VARIANT", "LANGU", "VTEXT")
	var variants []connect.Choice
	for _, row := range rows {
		if name := row["VARIANT"]; !strings.HasPrefix(name, "&") {
			variants = append(variants, connect.Choice{Value: name, Description: texts[name]})
		}
	}
	slices.SortFunc(variants, func(a, b connect.Choice) int { return cmp.Compare(a.Value, b.Value) })
	return variants, err
}

func by(table, key, value string, fields ...string) tables.Lookup {
	return tables.Lookup{Table: table, Fields: fields, Equal: map[string][]string{key: {value}}}
}

// row returns the row with the key, or nil.
func (r *Runner) row(ctx context.Context, table, key, value string, fields ...string) (map[string]string, error) {
	rows, err := r.tables.Rows(ctx, by(table, key, value, fields...))
	if len(rows) == 0 {
		return nil, err
	}
	return rows[0], err
}

// texts returns one field of a text table by another, in the best language. A user
// who may not read the table gets none.
func (r *Runner) texts(ctx context.Context, lookup tables.Lookup, key, language, text string) (map[string]string, error) {
	lookup.Fields, lookup.Equal[language] = []string{text}, r.tables.Languages()
	rows, err := r.tables.Rows(ctx, lookup)
	if err != nil && !tables.Lacking(err) {
		return nil, err
	}
	texts := map[string]string{}
	for _, row := range rows {
		if texts[row[key]] == "" || row[language] == r.tables.Languages()[0] {
			texts[row[key]] = row[text]
		}
	}
	return texts, nil
}
