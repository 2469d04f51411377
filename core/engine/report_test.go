package engine_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
	"spile/sap/demo"
)

// scripted is the demo system with one report, whose output a test sets.
type scripted struct {
	program string
	output  data.Batch
	err     error
	runs    []connect.ReportRun
	// during, if set, is called while the report runs.
	during func()
}

type scriptedSource struct {
	connect.Source
	*scripted
}

func (s *scripted) DescribeReport(_ context.Context, name string) (connect.Report, error) {
	if name != "LIST" {
		return connect.Report{}, fmt.Errorf("%w: %s", connect.ErrNoReport, name)
	}
	return connect.Report{Transaction: name, Program: s.program, Parameters: []connect.ReportParameter{
		{Column: data.Column{Name: "P_VENDOR", Kind: data.Text, Length: 10, ZeroPad: 10, PadVaries: true, UpperCase: true}},
		{Column: data.Column{Name: "S_DAY", Kind: data.Date, Length: 8}, Range: true},
	}}, nil
}

func (*scripted) ExplainReport(context.Context, connect.ReportRun) (connect.Explanation, error) {
	return connect.Explanation{Where: "the selection"}, nil
}

func (s *scripted) RunReport(_ context.Context, run connect.ReportRun) (connect.ReportOutput, error) {
	if s.runs = append(s.runs, run); s.during != nil {
		s.during()
	}
	return connect.ReportOutput{Rows: s.output.Filter(func(int) bool { return true })}, s.err
}

// prints sets the output: columns such as "N:integer", and rows with commas between their values.
func (s *scripted) prints(columns string, rows ...string) {
	var schema data.Schema
	for column := range strings.FieldsSeq(columns) {
		name, kind, _ := strings.Cut(column, ":")
		c := data.Column{Name: name, Kind: data.Kind(kind), Length: 8}
		if c.Kind == data.Decimal {
			c.Scale = 2
		}
		schema = append(schema, c)
	}
	s.output = data.NewBatch(schema, len(rows))
	for r, row := range rows {
		for c, v := range strings.Split(row, ",") {
			s.output.Vectors[c][r] = data.Value(v)
		}
	}
}

const allowList = "allowed_reports = ['zlist']"

func newReportSite(t *testing.T, report string, settings ...string) (*site, *scripted) {
	s, script := newSite(t, demo.Options{}, settings...), &scripted{program: "ZLIST"}
	open := s.connectors.Sources[0].Open
	s.connectors.Sources[0].Open = func(config connect.Config) (connect.Source, error) {
		source, err := open(config)
		return scriptedSource{source, script}, err
	}
	s.pkg("[reports.R]\nsource = 'list'\n" + report)
	script.prints("A:text", "x")
	return s, script
}

func (s *site) ran(script *scripted, times int) {
	s.Helper()
	if len(script.runs) != times {
		s.Fatalf("the report has run %d times, want %d", len(script.runs), times)
	}
}

func warningsOf(run record.Run) string { return strings.Join(group(run).Warnings, "\n") }

func TestReportRunsOnlyWhereItsProgramIsAllowed(t *testing.T) {
	s, script := newReportSite(t, "[tables.T001]", "allowed_reports = ['LIST']") // which is the transaction
	const remedy = "`spile report allow SAP LIST`"
	s.contains(strings.Join(s.plan().Errors(), "\n"), "report R: ", "ZLIST", "not allowed on SAP", remedy)
	run := s.expect(s.try(t.Context(), runner.Options{}), record.Partial, "not allowed on SAP", remedy)
	if table(run, "T001").Status != record.Done || s.column("R", "A") != "<no table>" {
		t.Fatal("the table is to be published, and the report not")
	}

	s.connect(s.sap.URL(), "allowed_reports = [{ program = 'ZLIST', transaction = 'LIST' }]")
	if errs := s.plan().Errors(); len(errs) > 0 {
		t.Fatal(errs)
	}
	s.ran(script, 0)
	run = s.expect(s.try(t.Context(), runner.Options{OnlyFailed: true}), record.Done)
	if r := table(run, "R"); table(run, "T001") != nil || r.Program != "ZLIST" || r.Where != "the selection" || r.Read != 1 || r.Written != 1 {
		t.Fatalf("the record of the second try has %+v", r)
	}

	script.program = "ZPOST"
	s.expect(s.try(t.Context(), runner.Options{}), record.Partial, "transaction LIST now leads to program ZPOST", remedy)
	s.ran(script, 1)
	s.wantColumn("R", "A", "x")
}

func TestOnlyAnAllowedPreviewRunsAReport(t *testing.T) {
	s, script := newReportSite(t, "")
	p, err := project.Load(s.dir, s.connectors)
	s.must(err)
	c, draft := catalog.New(s.access()), catalog.Draft{System: p.Config.Systems[0], Package: p.Packages[0]}
	defer func() { s.must(c.Close()) }()
	findings, err := c.Check(t.Context(), draft)
	s.must(err)
	s.contains(strings.Join(findings.Warnings, "\n"), "not allowed on SAP")
	if _, err := c.PreviewReport(t.Context(), draft, "R"); !errors.Is(err, model.ErrNotAllowed) {
		t.Fatalf("the preview ends with %v", err)
	}
	draft.System.Allow(model.Allowance{Program: "ZLIST"})
	_, err = c.Check(t.Context(), draft)
	s.must(err)
	s.ran(script, 0)
	_, err = c.PreviewReport(t.Context(), draft, "R")
	s.must(err)
	s.ran(script, 1)
}

func TestDemoReportGivesTheSameRowsBothWays(t *testing.T) {
	s := newSite(t, demo.Options{})
	s.pkg("[filters.Year]\ntype = 'fiscal-year'\ndefault = 'current-1'\n[filters.Account]\ncondition = 'between'\ndefault = [400000, 499999]\n" +
		"[reports.R]\nsource = 'ZGLBAL'\nfilters = [{ filter = 'Year', parameter = 'P_GJAHR' }, { filter = 'Account', parameter = 'S_HKONT' }]")
	accounts := map[string][]string{}
	for method, column := range map[string]string{"module": "HKONT", "job": "G_L_ACCT"} {
		s.write("spile.toml", "[systems.SAP]\ntransport = 'demo'\ndemo_size = 60\nallowed_reports = 'ZDEMO_GL_BALANCES'\n"+
			"report_method = '"+method+"'\n"+localDestination)
		s.run()
		for account := range strings.FieldsSeq(s.column("R", column)) {
			if account = strings.TrimLeft(account, "0"); len(account) != 6 || account[0] != '4' {
				t.Fatalf("by %s the result has the account %s", method, account)
			}
			accounts[method] = append(accounts[method], account)
		}
	}
	if len(accounts["job"]) == 0 || !slices.Equal(accounts["job"], accounts["module"]) {
		t.Fatalf("the accounts are %q", accounts)
	}
}

func TestReportStrategiesUnderEveryDataStrategy(t *testing.T) {
	for _, own := range model.ReportStrategies {
		s, script := newReportSite(t, fmt.Sprintf("strategy = '%s'", own), allowList)
		s.task("database = 'db'")
		s.run() // which makes the database
		for i, strategy := range model.DataStrategies {
			s.task(fmt.Sprintf("database = 'db'\nschema = 's%d'\ndata_strategy = '%s'", i, strategy))
			script.prints("A:text", "x", "x")
			s.run()
			script.prints("A:text", "x", "y")
			s.run()
			if strategy.Effective(own) == model.Append {
				s.wantColumn("R", "A", "x x x y")
			} else {
				s.wantColumn("R", "A", "x y")
			}
		}
	}
}

func TestReportThatFindsNothing(t *testing.T) {
	for settings, left := range map[[2]string]string{
		{"overwrite", "keep-merge"}: "", {"append", "keep-merge"}: "x", {"append", "existing-new-schema"}: "<no table>",
	} {
		s, script := newReportSite(t, fmt.Sprintf("strategy = '%s'\n[tables.T001]", settings[0]), allowList)
		script.prints("")
		s.contains(warningsOf(s.run()), "report R found nothing", "no result table until it finds a row")
		s.wantColumn("R", "A", "<no table>")
		s.task(fmt.Sprintf("data_strategy = '%s'", settings[1]))
		script.prints("A:text", "x")
		s.run()
		script.prints("")
		s.contains(warningsOf(s.run()), "report R found nothing")
		s.wantColumn("R", "A", left)
	}
}

func TestFailedReportLeavesItsTableAndIsNotRepeated(t *testing.T) {
	s, script := newReportSite(t, "", allowList)
	s.run()
	script.err = fmt.Errorf("%w: it broke off", connect.ErrUnreachable)
	s.fails("report R: ", "it broke off")
	script.err = nil
	script.prints("A:text rowid:text", "y,1")
	s.fails("report R: ", "rowid")
	script.prints("A:integer", "123456789012")
	s.fails("report R: ", "123456789012")

	ctx, cancel := context.WithCancel(t.Context())
	script.prints("A:text", "z")
	script.during = cancel
	s.expect(s.try(ctx, runner.Options{}), record.Cancelled)
	s.ran(script, 5)
	s.wantColumn("R", "A", "x")
}

func TestKeptOutputIsPublishedWithoutRunningTheReportAgain(t *testing.T) {
	s, script := newReportSite(t, "strategy = 'append'", allowList)
	state := filepath.Join(s.dir, ".spile", "tasks", "t", "state")
	script.during = func() { s.must(os.WriteFile(state, nil, 0o666)) } // where a folder is to be
	s.fails("the next run publishes it")
	s.must(os.Remove(state))
	script.during = nil
	s.expect(s.try(t.Context(), runner.Options{OnlyFailed: true}), record.Done)
	s.ran(script, 1)
	s.wantColumn("R", "A", "x")
}

func TestAppendedReportKeepsEveryValueWhenItsColumnsChange(t *testing.T) {
	s, script := newReportSite(t, "strategy = 'append'", allowList)
	script.prints("RUN:text SUM:text DAY:text")
	s.run()
	script.prints("RUN:text SUM:decimal DAY:date N:integer GONE:text", "1,1.50,20260131,7,g")
	s.run()
	script.prints("RUN:text SUM:integer DAY:text N:text NEW:date", "2,12345678,,007,20260230")
	s.contains(warningsOf(s.run()), "N holds integer and now comes as text", "N_AS_TEXT", "no longer has GONE", `"20260230" in NEW;`)
	script.prints("RUN:text SUM:text DAY:date N:text", "3,n/a,20260201,A")
	s.run()

	var got []string
	for _, r := range s.results()["R"] {
		var cells []string
		for name := range strings.FieldsSeq("RUN SUM SUM_AS_TEXT DAY N N_AS_TEXT GONE") {
			cells = append(cells, strings.ReplaceAll(r[name], null, "-"))
		}
		got = append(got, strings.Join(cells, " "))
	}
	if want := []string{"1 1.50 - 20260131 7 - g", "2 12345678.00 - - - 007 -", "3 - n/a 20260201 - A -"}; !slices.Equal(got, want) {
		t.Fatalf("the table holds %q, want %q", got, want)
	}

	script.program = "ZOTHER"
	s.connect(s.sap.URL(), "allowed_reports = 'ZOTHER'")
	s.fails("it holds rows of ZLIST, and now reads ZOTHER", "--initial")
	s.reload()
	s.wantColumn("R", "RUN", "3")
}

// away is a destination that cannot be reached.
type away struct{ connect.Destination }

func (away) Inspect(context.Context, connect.Location, []string) (map[string]connect.Stored, error) {
	return nil, connect.ErrUnavailable
}

func (away) Publish(context.Context, connect.Group) ([]connect.Outcome, error) {
	return nil, connect.ErrUnavailable
}

func TestAppendedReportIsFittedWhileTheDestinationIsAway(t *testing.T) {
	s, script := newReportSite(t, "strategy = 'append'", allowList)
	script.prints("RUN:text DAY:date", "1,20260131")
	s.run()
	local := &s.connectors.Destinations[0]
	open := local.Open
	local.Open = func(config connect.Config) (connect.Destination, error) {
		destination, err := open(config)
		return away{destination}, err
	}
	script.prints("RUN:text DAY:text", "2,")
	s.fails("the next run publishes it")
	local.Open = open
	script.prints("")
	s.run()
	s.wantColumn("R", "RUN", "1 2")
	s.wantColumn("R", "DAY", "20260131 "+null)
}

const reportFilters = `filters = [{ filter = 'Vendor', parameter = 'p_vendor' }, { filter = 'Day', parameter = 'S_DAY' }]
[filters.Vendor]
scope = 'system'
[filters.Day]
data_type = 'date'
condition = 'between'
`

func selectionOf(run connect.ReportRun) string {
	words := []string{run.Variant}
	for _, c := range run.Conditions {
		for _, r := range c.Ranges {
			words = append(words, fmt.Sprintf("%s=%s..%s", c.Column.Name, r.Low.Value, r.High.Value))
		}
	}
	return strings.Join(words, " ")
}

func TestReportGetsTheValuesOfItsSystemAndVariant(t *testing.T) {
	s, script := newReportSite(t, "strategy = 'append'\nsap_variant = 'mine'\n"+reportFilters, allowList)
	const values = "[system_values.SAP]\nVendor = 4711\n[initial_values]\nDay = ['01.12.2025', 'today-1d']\n[delta_values]\nDay = ['today-1d', 'today-1d']\n"
	s.task(values)
	s.run()
	s.advance(3 * day)
	s.contains(warningsOf(s.run()), "report R: no run has covered the days 2026-01-01 to 2026-01-02 of S_DAY")
	for i, days := range []string{"20251201..20251231", "20260103..20260103"} {
		if got, want := selectionOf(script.runs[i]), "MINE P_VENDOR=0000004711..0000004711 S_DAY="+days; got != want {
			t.Fatalf("run %d was asked for %s, want %s", i+1, got, want)
		}
	}

	s.task(strings.Replace(values, "4711", "4712", 1))
	s.fails("report R: appending the Initial Variant again", "--initial")
	s.task("data_strategy = 'keep-overwrite'\n" + values)
	if _, err := s.runner().Run(t.Context(), "t", runner.Options{}); err == nil {
		t.Fatal("a mere delta may overwrite the report")
	} else {
		s.contains(err.Error(), "would overwrite R", "overwrite_with_delta")
	}
	s.ran(script, 2)
}

func TestReportIsNotRunForAnEmptyPeriod(t *testing.T) {
	s, script := newReportSite(t, reportFilters, allowList)
	s.run()
	s.task("[values]\nDay = ['month-start', 'today-1d']") // on the first of a month
	s.contains(warningsOf(s.run()), "selects nothing")
	s.ran(script, 1)
	s.wantColumn("R", "A", "")
}

func TestReportFaultsAreFoundBeforeItRuns(t *testing.T) {
	s, script := newReportSite(t, "", allowList)
	s.pkg("[filters.F]\ndefault = '12345678901'\n[reports.R]\nsource = 'LIST'\n" +
		"filters = [{ filter = 'F', parameter = 'S_DAYS' }, { filter = 'F', parameter = 'P_VENDOR' }]\n[reports.NONE]")
	s.fails("ZLIST has no parameter S_DAYS; did you mean S_DAY?", "too long for P_VENDOR", "report NONE: no such report")
	s.ran(script, 0)
}
