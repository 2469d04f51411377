package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"spile/core/duck"
	"spile/core/model"
	"spile/core/record"
	"spile/core/runner"
	"spile/sap/demo"
)

func items(rows ...string) *fixture {
	return newFixture("ZITEMS", key(char("ID", 4)), char("TEXT", 10)).set(rows...)
}

func TestTableStrategiesUnderDataStrategies(t *testing.T) {
	t.Parallel()
	const replaced = "changed new"
	merging := map[string]string{"merge": "changed gone new", "append": "changed gone new old", "overwrite": replaced, "layout": ""}
	for _, strategy := range model.DataStrategies {
		t.Run(string(strategy), func(t *testing.T) {
			source := items("1,gone", "2,old")
			s := newSite(t, demo.Options{Tables: tablesOf(source)})
			var text string
			for name := range merging {
				text += fmt.Sprintf("[tables.%s]\nsource = 'ZITEMS'\nstrategy = '%[1]s'\n", name)
			}
			s.pkg(text)
			if !strategy.CreatesDatabase() {
				s.task("data_strategy = '" + string(strategy) + "'")
				s.fails("does not exist", "never creates")
				s.task("schema = 'other'")
				s.run()
			}
			s.task("data_strategy = '" + string(strategy) + "'")
			first := s.run()
			source.set("2,changed", "3,new")
			second := s.run()

			for name, want := range merging {
				if !strings.HasSuffix(string(strategy), "-merge") && name != "layout" {
					want = replaced
				}
				s.wantColumn(name, "TEXT", want)
			}
			if moved := first.Systems[0].At != second.Systems[0].At; moved != strategy.Fresh() || moved != (group(second).Variant == model.Initial) {
				t.Errorf("the second run went to %v as %s, and the first to %v", second.Systems[0].At, group(second).Variant, first.Systems[0].At)
			}
			if strategy == model.KeepMerge {
				s.contains(strings.Join(second.Warnings(), "\n"), "1 of the appended rows repeat a key")
			}
		})
	}
}

func TestVariants(t *testing.T) {
	t.Parallel()
	source := items("1,a", "2,b", "3,c")
	s := newSite(t, demo.Options{Tables: tablesOf(source)})
	const filtered = "[filters.Id]\nscope = 'variant'\n[tables.ZITEMS]\nfilters = [{ filter = 'Id', field = 'ID' }]\n"
	values := func(initial, delta string) {
		s.task("[initial_values]\nId = " + initial + "\n[delta_values]\nId = " + delta)
	}
	step := func(variant model.Variant, reason, want string) {
		t.Helper()
		g := group(s.run())
		if g.Variant != variant {
			t.Fatalf("the variant is %s (%s), want %s", g.Variant, g.Reason, variant)
		}
		s.contains(g.Reason, reason)
		s.wantColumn("ZITEMS", "ID", want)
	}
	s.pkg(filtered + "fields = ['ID']")
	values("1", "2")
	step(model.Initial, "not been loaded", "1")
	step(model.Delta, "last read", "1 2")
	values("1", "3")
	step(model.Delta, "last read", "1 2 3")

	s.pkg(filtered)
	step(model.Initial, "have changed", "1 2 3")
	s.wantColumn("ZITEMS", "TEXT", null+" "+null+" a")
	s.pkg(filtered + "fields = ['ID']")
	step(model.Initial, "have changed", "1 2 3")
	s.wantColumn("ZITEMS", "TEXT", null+" "+null+" "+null)

	s.reload()
	s.wantColumn("ZITEMS", "ID", "1")
	step(model.Delta, "last read", "1 3")
	s.sql("DELETE FROM SAP.ZITEMS WHERE ID = '1'")
	step(model.Initial, "has 1 rows, and the last run left 2", "1 3")
	s.must(os.Remove(filepath.Join(s.dir, "results", "t.duckdb")))
	step(model.Initial, "no longer in the destination", "1")
}

func TestRowsOfAnotherSystemAreNotMixedIn(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Tables: tablesOf(items("1,a"))})
	s.pkg("[tables.ZITEMS]")
	s.run()
	other := newSite(t, demo.Options{SystemID: "QAS", Tables: tablesOf(items("2,b"))})
	s.connect(other.sap.URL())
	s.fails("DEM client 100", "QAS client 100", "--initial")
	s.wantColumn("ZITEMS", "ID", "1")
	s.reload()
	s.wantColumn("ZITEMS", "ID", "2")

	empty := newSite(t, demo.Options{Tables: tablesOf(items())})
	s.connect(empty.sap.URL())
	s.reload()
	s.connect(other.sap.URL())
	s.contains(group(s.run()).Reason, "another SAP system")
}

func TestSecondTryOfAReloadReloads(t *testing.T) {
	t.Parallel()
	source := items("1,a")
	var broken atomic.Bool
	s := newSite(t, demo.Options{Tables: tablesOf(source), Fault: func(call demo.Call) demo.Fault {
		return map[bool]demo.Fault{true: demo.HTMLPage}[broken.Load() && call.RowCount > 0 && call.Table == "ZITEMS"]
	}})
	s.pkg("[tables.ZITEMS]")
	s.run()
	source.set("2,b")
	broken.Store(true)
	s.expect(s.try(context.Background(), runner.Options{Initial: true}), record.Failed)
	broken.Store(false)
	s.expect(s.try(context.Background(), runner.Options{OnlyFailed: true}), record.Done)
	s.wantColumn("ZITEMS", "ID", "2")
}

func TestWarningsOfResultsThatMaySurprise(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"CPUDT", "condition = 'between'\ndefault = ['2025-01-01', 'month-end-3m']\ndefault_delta = ['today-1d', 'today']", "the days 2025-11-01 to 2025-12-30"},
		{"CPUDT", "condition = 'between'\ndefault = ['today', 'today-30d']", "ends before it begins"},
		{"BKTXT", "condition = 'like'\ndefault = 'O*'", "the wildcard for any text is %"},
		{"GJAHR", "default = 25", "no row meets its filters (F: GJAHR is 0025)"},
	} {
		s := newSite(t, demo.Options{})
		s.pkg("[filters.F]\n" + c[1] + "\n[tables.BKPF]\nfields = []\nfilters = [{ filter = 'F', field = '" + c[0] + "' }]")
		s.contains(fmt.Sprint(s.run().Warnings(), s.run().Warnings()), c[2])
	}
}

func TestAppendNamesTheDaysThatNoRunCovered(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{PerDay: 5})
	s.pkg("[filters.Day]\ndata_type = 'date'\ndefault = 'today-1d'\n" +
		"[tables.BKPF]\nstrategy = 'append'\nfields = ['CPUDT']\nfilters = [{ filter = 'Day', field = 'CPUDT' }]")
	s.run()
	s.advance(day)
	if warnings := s.run().Warnings(); len(warnings) > 0 {
		t.Errorf("runs on consecutive days warn: %q", warnings)
	}
	s.advance(4 * day)
	s.contains(strings.Join(s.run().Warnings(), "\n"), "no run has covered the days 2026-01-02 to 2026-01-04 of CPUDT")

	s.task("values.Day = 'today'")
	s.run()
	s.advance(day)
	s.contains(strings.Join(s.run().Warnings(), "\n"), "the days 2026-01-06 to 2026-01-06 of CPUDT in full")
}

func TestOneFailureStopsNoOtherGroupOrSystem(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{})
	strict := newSite(t, demo.Options{Denied: []string{"LFA1"}})
	s.write("spile.toml", systemAt("SAP", s.sap.URL())+systemAt("QAS", strict.sap.URL())+localDestination)
	s.write("tasks/t.toml", "package = 'p'\nsystems = ['SAP', 'QAS']\ndestination = 'local'\n"+
		"[values]\n'Company Code' = 1000\n[system_values.QAS]\n'Company Code' = [2000, 3000]")
	s.pkg("[filters.'Company Code']\n[tables.T001]\nfilters = [{ filter = 'Company Code', field = 'BUKRS' }]\n[tables.LFA1]")
	s.expect(s.try(context.Background(), runner.Options{}), record.Partial, "QAS: table LFA1", "not authorized", "S_TABU_NAM")
	s.wantColumn("T001", "BUKRS", "1000")
	s.wantColumn("QAS.T001", "BUKRS", "2000 3000")
	s.wantColumn("QAS.LFA1", "LIFNR", "<no table>")

	s.write("spile.toml", systemAt("SAP", s.sap.URL())+systemAt("QAS", s.sap.URL())+localDestination)
	again := s.expect(s.try(context.Background(), runner.Options{OnlyFailed: true}), record.Done)
	if len(again.Systems[0].Groups) != 0 || len(again.Systems[1].Groups) != 1 {
		t.Errorf("the second try ran %d and %d groups, want only the one that failed", len(again.Systems[0].Groups), len(again.Systems[1].Groups))
	}
	s.same(s.results()["QAS.LFA1"], "LFA1", s.truth("LFA1"))
}

func TestFailedOrCancelledReadLeavesOverwrittenTablesAlone(t *testing.T) {
	t.Parallel()
	source := items("1,a", "2,b", "3,c")
	var onRead atomic.Pointer[func() demo.Fault]
	s := newSite(t, demo.Options{Tables: tablesOf(source), Fault: func(call demo.Call) demo.Fault {
		if do := onRead.Load(); do != nil && call.Table == "ZITEMS" && strings.Contains(call.Where, "ID >=") {
			return (*do)()
		}
		return demo.NoFault
	}}, "page_rows = 1\nslots = 1")
	s.pkg("[tables.ZITEMS]\nstrategy = 'overwrite'")
	s.run()
	source.set("4,d", "5,e", "6,f")

	onRead.Store(new(func() demo.Fault { return demo.CutShort }))
	s.fails("table ZITEMS", "cut short", "tried 4 times")
	ctx, cancel := context.WithCancel(context.Background())
	onRead.Store(new(func() demo.Fault { cancel(); return demo.NoFault }))
	s.expect(s.try(ctx, runner.Options{}), record.Cancelled)

	s.wantColumn("ZITEMS", "ID", "1 2 3")

	onRead.Store(nil)
	s.run()
	s.wantColumn("ZITEMS", "ID", "4 5 6")
	s.wantNoSpool()
}

// sql runs statements on the result database, as a user would.
func (s *site) sql(statements string) {
	s.Helper()
	db, err := duck.Open(filepath.Join(s.tempDir(), "duck"))
	s.must(err)
	s.must(db.Exec(context.Background(), "ATTACH "+duck.Literal(filepath.Join(s.dir, "results", "t.duckdb"))+" AS r; USE r; "+statements))
	s.must(db.Close())
}

func TestTablesOfOthersAreNeverChanged(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Tables: tablesOf(items("1,a"))})
	s.pkg("[tables.ZITEMS]")
	s.run()
	s.sql("CREATE TABLE SAP.mine AS SELECT 42 AS n")
	s.pkg("[tables.mine]\nsource = 'ZITEMS'")
	s.expect(s.try(context.Background(), runner.Options{Initial: true}), record.Failed, "table mine", "Spile did not make it")
}

func TestWideTablesMergeAgainAndAgain(t *testing.T) {
	t.Parallel()
	for _, strategy := range []string{"keep-merge", "existing-merge"} {
		s := newSite(t, demo.Options{Size: 600})
		if strategy == "existing-merge" { // a file with DuckDB's own, larger blocks
			s.must(os.Mkdir(filepath.Join(s.dir, "results"), 0o777))
			s.sql("SELECT 1")
		}
		s.pkg("[filters.Company]\nscope = 'variant'\ndefault_delta = 1000\n[tables.BSEG]\nfilters = [{ filter = 'Company', field = 'BUKRS' }]")
		s.task("data_strategy = '" + strategy + "'")
		for range 3 {
			if rows, want := table(s.run(), "BSEG").Rows, len(s.truth("BSEG")); int(rows) != want {
				t.Errorf("%s left %d rows, want %d", strategy, rows, want)
			}
		}
	}
}

func TestPublishThatWasCutShortIsFinishedOnce(t *testing.T) {
	t.Parallel()
	source := items("1,a")
	var stateFile atomic.Pointer[string]
	s := newSite(t, demo.Options{Tables: tablesOf(source), Fault: func(call demo.Call) demo.Fault {
		if path := stateFile.Load(); path != nil && call.Table == "ZITEMS" && call.RowCount > 0 {
			if err := os.MkdirAll(*path, 0o777); err != nil { // so that the state cannot be saved
				t.Error(err)
			}
		}
		return demo.NoFault
	}})
	s.pkg("[tables.ZITEMS]\nstrategy = 'append'")
	stateFile.Store(new(s.access().Dir.State("t", "SAP")))
	first := s.fails("the rows are published, but the delta state could not be saved")
	s.must(os.Remove(*stateFile.Swap(nil)))

	source.set("2,b")
	second := s.run()
	s.wantColumn("ZITEMS", "ID", "1 2")
	if groups := second.Systems[0].Groups; len(groups) != 2 || groups[0].ReadBy != first.ID || groups[1].Variant != model.Delta {
		t.Errorf("the second run has the groups %+v", groups)
	}
}

func TestSlotsHoldAcrossTasksAndOneTableUsesThemAll(t *testing.T) {
	t.Parallel()
	for generation := 1; generation <= 3; generation += 2 {
		s := newSite(t, demo.Options{Size: 3000, Generation: generation, Latency: 25 * time.Millisecond},
			"slots = 3\npage_rows = 100\nsmart_extraction = false")
		s.pkg("[tables.BKPF]\nfields = ['BLART']")
		s.run()
		s.same(s.results()["BKPF"], "BKPF", s.truth("BKPF"))
		if stats := s.sap.Stats(); stats.MaxParallel != 3 || stats.Sessions != 1 {
			t.Errorf("generation %d: one table took %d of 3 slots in %d sessions", generation, stats.MaxParallel, stats.Sessions)
		}

		s.write("tasks/u.toml", "package = 'p'\nsystems = ['SAP']\ndestination = 'local'")
		other := make(chan error)
		go func() {
			_, err := s.runner().Run(context.Background(), "u", runner.Options{})
			other <- err
		}()
		s.run()
		s.must(<-other)
		if most := s.sap.Stats().MaxParallel; most > 3 {
			t.Errorf("generation %d: two Tasks made %d calls at once", generation, most)
		}
	}
}
