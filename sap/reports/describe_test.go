package reports_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/demo"
	"spile/sap/demo/world"
	"spile/sap/reports"
)

func TestDescribe(t *testing.T) {
	eachWay(t, func(t *testing.T, s system) {
		report := s.request(" zglbal ", "").Report
		got := []string{fmt.Sprint(report.Transaction, " ", report.Program, " ", report.Description, report.Variants)}
		for _, p := range report.Parameters {
			got = append(got, fmt.Sprintf("%s %q %s %d pad %d range %t mandatory %t %v %s",
				p.Name, p.Description, p.Kind, p.Length, p.ZeroPad, p.Range, p.Mandatory, p.Field, p.Default))
		}
		if diff := cmp.Diff([]string{
			"ZGLBAL ZDEMO_GL_BALANCES G/L Account Balances[{EXPENSES Expenses of last year}]",
			`P_GJAHR "Fiscal year" digits 4 pad 4 range false mandatory true {BKPF GJAHR} `,
			`S_BUKRS "Company code" text 4 pad 0 range true mandatory false {BKPF BUKRS} `,
			`S_HKONT "G/L account" text 10 pad 10 range true mandatory false {BSEG HKONT} `,
			`S_MONAT "Period" digits 2 pad 2 range true mandatory false {BKPF MONAT} 01 to 12`,
		}, got); diff != "" {
			t.Error(diff)
		}
		explained := must[connect.Explanation](t)(s.ExplainReport(t.Context(), s.request("ZPOLIST_DE", "", oneOf("S_BEDAT", "20250131"))))
		if want := "variant GERMANY; S_BUKRS: 1000; S_BEDAT: 2025-01-31; P_BSTYP: F"; explained.Where != want || s.jobs() != "" {
			t.Errorf("got %q and the jobs %q, want %q", explained.Where, s.jobs(), want)
		}
	})
}

// transactions replaces TSTC and TSTCP. Each entry is a code, a program, a screen and parameters.
func transactions(entries ...[4]string) []world.Table {
	char := func(name string, length int) world.Field {
		return world.Field{Name: name, Type: "CHAR", Length: length, Key: name == "TCODE"}
	}
	var codes, parameters []world.Row
	for _, e := range entries {
		codes, parameters = append(codes, e[:3]), append(parameters, world.Row{e[0], e[3]})
	}
	return []world.Table{
		{Name: "TSTC", Fields: []world.Field{char("TCODE", 20), char("PGMNA", 40), char("DYPNO", 4)}, Rows: func() []world.Row { return codes }},
		{Name: "TSTCP", Fields: []world.Field{char("TCODE", 20), char("PARAM", 254)}, Rows: func() []world.Row { return parameters }},
	}
}

func TestWhatATransactionStarts(t *testing.T) {
	const program = "ZDEMO_PURCHASE_ORDERS"
	s := open(t, "sdk", reports.ByJob, demo.Options{Denied: []string{"TSTCT", "VARIT"}, Tables: transactions(
		[4]string{"ZVARIANT", program, "1000", "GERMANY"},
		[4]string{"ZSA38", "", "0000", "/NSA38 RS38M-PROGRAMM=" + program + ";"},
		[4]string{"ZSCREEN", program, "0100", ""},
		[4]string{"ZPOOL", "SAPMF05A", "1000", ""},
		[4]string{"ZGONE", "ZNOTHING", "1000", ""},
		[4]string{"ZPRESET", "", "0000", "/*ZVARIANT S_BUKRS-LOW=2000;"},
		[4]string{"ZQUERY", "", "0000", "/*START_REPORT D_SREPOVARI-REPORT=FI    G;D_SREPOVARI-REPORTTYPE=AQ;"},
		[4]string{"ZSHD0", "", "0000", "@@FB50 SHORT"},
	)})
	for name, variant := range map[string]string{"ZVARIANT": "GERMANY", "ZSA38": ""} {
		if got := s.request(name, "").Report; got.Program != program || got.Variant != variant || len(got.Variants) != 1 {
			t.Errorf("%s gave %+v", name, got)
		}
	}
	for name, want := range map[string]string{
		"ZSCREEN": "ZSCREEN is a dialog transaction", "ZPOOL": "ZPOOL is a dialog transaction", "ZSHD0": "ZSHD0 is a dialog transaction",
		"ZGONE": "starts the program ZNOTHING", "ZPRESET": "only calls ZVARIANT", "ZQUERY": "starts a query",
		"SAPMF05A": "SAPMF05A is not executable", "ZNONE": `no transaction or program "ZNONE"`, "": "no transaction", "Z' OR 'A": "no transaction",
	} {
		_, err := s.DescribeReport(t.Context(), name)
		if wantError(t, err, want); !errors.Is(err, connect.ErrNoReport) {
			t.Errorf("%s: %v is not ErrNoReport", name, err)
		}
	}
}

func TestWhatCannotBeAskedExactlyNeverRuns(t *testing.T) {
	eachWay(t, func(t *testing.T, s system) {
		year := oneOf("P_GJAHR", "2025")
		for want, run := range map[string]connect.ReportRun{
			"mandatory P_GJAHR (Fiscal year)":  s.request("ZGLBAL", ""),
			"mandatory P_GJAHR":                s.request("ZGLBAL", "EXPENSES", oneOf("P_GJAHR", "0000")),
			"mandatory S_BUKRS":                s.request("ZPOLIST", ""),
			"has no variant NONE":              s.request("ZGLBAL", "NONE", year),
			"has no variant FAR_TOO_LONG_A_NA": s.request("ZGLBAL", "FAR_TOO_LONG_A_NAME", year),
			"has no parameter S_GONE":          s.request("ZGLBAL", "", year, oneOf("S_GONE", "1")),
			"takes a single value":             s.request("ZGLBAL", "", oneOf("P_GJAHR", "2024", "2025")),
			"leave no value":                   s.request("ZGLBAL", "", year, oneOf("S_BUKRS", "1000"), oneOf("S_BUKRS", "2000")),
			"SAP would cut it":                 s.request("ZGLBAL", "", year, data.Condition{Column: data.Column{Name: "S_BUKRS"}, Patterns: []string{"%100%"}}),
			"only for text":                    s.request("ZGLBAL", "", year, data.Condition{Column: data.Column{Name: "S_MONAT"}, Patterns: []string{"1_"}}),
			"into upper case":                  s.request("ZGLBAL", "", year, oneOf("S_BUKRS", "de01")),
		} {
			_, err := s.ExplainReport(t.Context(), run)
			wantError(t, err, want)
			_, err = s.RunReport(t.Context(), run)
			wantError(t, err, want)
		}
		if s.jobs() != "" {
			t.Errorf("there are the jobs %q", s.jobs())
		}
	})
}

func TestTheWayIsChosenByWhatIsInstalled(t *testing.T) {
	without := demo.Options{Missing: []string{reports.Module}}
	for first, options := range map[string]demo.Options{"EBELN": {}, "PURCH_DOC": without} {
		t.Run(first, func(t *testing.T) {
			s := open(t, "sdk", reports.Auto, options)
			if got := s.rows("ZPOLIST_DE", "").Schema.Names(); !slices.Contains(got, first) {
				t.Errorf("got the columns %v", got)
			}
		})
	}
	for _, c := range []struct {
		method  reports.Method
		options demo.Options
		want    []string
	}{
		{reports.Auto, without, []string{"use the transport sdk", "install Z_SPILE_REPORT"}},
		{reports.ByJob, demo.Options{}, []string{"use the transport sdk", "set report_method to module"}},
		{reports.ByModule, without, []string{"does not have Spile's report module"}},
		{reports.Auto, demo.Options{Denied: []string{reports.Module}}, []string{"S_RFC"}},
		{reports.Auto, demo.Options{Denied: []string{"ZGLBAL"}}, []string{"S_TCODE for ZGLBAL"}},
		{reports.Auto, demo.Options{Reports: demo.ReportOptions{ModuleVersion: 2}}, []string{"SAP has version 2"}},
	} {
		_, err := open(t, "http", c.method, c.options).DescribeReport(t.Context(), "ZGLBAL")
		wantError(t, err, c.want...)
	}
}
