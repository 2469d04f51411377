package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"spile/core/duck"
	"spile/core/engine"
	"spile/core/model"
	"spile/core/record"
	"spile/core/runner"
	"spile/core/verify"
	"spile/resources"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

// verified verifies the Task, and checks each table's verdict with the last key
// field of its differences, as in "ZITEMS differs: missing 1".
func (s *site) verified(want string) *runner.Verification {
	s.Helper()
	found, err := s.runner().Verify(context.Background(), "t", runner.VerifyOptions{Limit: 10})
	s.must(err)
	var tables, reasons []string
	for _, t := range found.Tables {
		text := t.Name + " " + string(t.Verdict)
		for _, d := range t.Differences {
			text += fmt.Sprintf(": %s %s", d.Kind, *d.Key[t.Key[len(t.Key)-1]])
		}
		tables, reasons = append(tables, text), append(reasons, t.Reason)
	}
	if got := strings.Join(tables, ", "); got != want {
		s.Fatalf("found %q, want %q: %q", got, want, reasons)
	}
	return found
}

func (s *site) repaired(found *runner.Verification, remove int64) record.Run {
	s.Helper()
	run, err := s.runner().Repair(context.Background(), found, runner.RepairOptions{Remove: remove})
	s.must(err)
	return s.expect(run, record.Done)
}

func (s *site) runsDelta() {
	s.Helper()
	if g := group(s.run()); g.Variant != model.Delta {
		s.Fatalf("the run is no delta: %s", g.Reason)
	}
}

// byHand changes the destination as a user would.
func (s *site) byHand(statements string) {
	s.Helper()
	db, err := duck.Open(s.tempDir())
	s.must(err)
	s.must(db.Exec(context.Background(), "ATTACH "+duck.Literal(filepath.Join(s.dir, "results", "t.duckdb"))+" AS t;"+statements))
	s.must(db.Close())
}

func newItems(t *testing.T, settings string, rows ...string) (*site, *fixture) {
	items := newFixture("ZITEMS", key(char("ID", 4)), world.Field{Name: "ERDAT", Type: "DATS", Length: 8}, char("TEXT", 10)).set(rows...)
	s := newSite(t, demo.Options{Tables: tablesOf(items)})
	s.pkg("[filters.Day]\ndata_type = 'date'\ncondition = 'between'\ndefault = ['today-2d', 'today']\ndefault_delta = ['today', 'today']\n" +
		"[tables.ZITEMS]\nfilters = [{ filter = 'Day', field = 'ERDAT' }]\n" + settings)
	return s, items
}

func TestVerifyCountsLowerBoundsFromTheInitialLoad(t *testing.T) {
	t.Parallel()
	s, items := newItems(t, "", "1,20251229,early", "2,20251230,a")
	s.run()
	s.advance(10 * day)
	items.set("1,20251229,early", "2,20251230,a", "3,20260105,b")
	s.runsDelta()
	s.verified("ZITEMS equal")

	// A repair leaves the next delta its days: 5 is posted after it, into a day before it.
	s.advance(10 * day)
	items.set("1,20251229,early", "2,20251230,drifted", "3,20260105,b", "4,20260120,c")
	s.repaired(s.verified("ZITEMS differs: different 2: missing 4"), 0)
	items.set("1,20251229,early", "2,20251230,drifted", "3,20260105,b", "4,20260120,c", "5,20260115,late")
	s.runsDelta()
	s.wantColumn("ZITEMS", "TEXT", "b c drifted late")
	s.verified("ZITEMS equal")
}

func TestVerifyFollowsAnInitialLoadThatWentOnFromEarlierRows(t *testing.T) {
	t.Parallel()
	s, items := newItems(t, "fields = ['ERDAT']", "1,20251231,a")
	s.run()
	s.advance(10 * day)
	items.set("1,20251231,a", "2,20260103,b")
	text, err := os.ReadFile(filepath.Join(s.dir, "packages/p.toml"))
	s.must(err)
	s.pkg(strings.NewReplacer("format = 1", "", "['ERDAT']", "['TEXT']").Replace(string(text)))
	s.contains(s.verified("ZITEMS unverified").Tables[0].Reason, "have changed", "run the Task first")
	s.run()
	s.contains(strings.Join(s.verified("ZITEMS equal").Tables[0].Notes, ""), "no longer has ERDAT")
}

func TestARepairLetsTheDeltaGoOnAfterRowsWereChangedByHand(t *testing.T) {
	t.Parallel()
	s, _ := newItems(t, "", "1,20251231,a", "2,20251231,b", "3,20251231,c")
	loaded := table(s.run(), "ZITEMS").Content.Hash
	s.byHand("INSERT INTO t.SAP.ZITEMS FROM t.SAP.ZITEMS WHERE ID = '1'; DELETE FROM t.SAP.ZITEMS WHERE ID = '2';" +
		"INSERT INTO t.SAP.ZITEMS VALUES ('100', 'too long', NULL, NULL)")
	const want = "ZITEMS differs: different 1: missing 2: surplus too long"
	found := s.verified(want)
	s.byHand("INSERT INTO t.SAP.ZITEMS VALUES ('100', 'too long', NULL, 'again')")
	if _, err := s.runner().Repair(context.Background(), found, runner.RepairOptions{Remove: 1}); !errors.Is(err, engine.ErrOutdated) {
		t.Fatalf("a repair of a table that has changed since: %v", err)
	}
	if run := s.repaired(s.verified(want), 2); !run.Repair || run.Deleted() != 2 {
		t.Errorf("the repair is recorded as %+v", run)
	}
	if got := s.verified("ZITEMS equal").Tables[0]; got.SAP.Hash != loaded || got.Destination.Hash != loaded {
		t.Errorf("the hashes are %s and %s, and that of the load is %s", got.SAP.Hash, got.Destination.Hash, loaded)
	}
	s.runsDelta()
}

func TestARepairIsRefusedAfterARunAndFinishedByOne(t *testing.T) {
	t.Parallel()
	s, items := newItems(t, "", "1,20251231,a")
	s.run()
	items.set("1,20251231,b")
	found := s.verified("ZITEMS differs: different 1")
	s.runsDelta()
	if _, err := s.runner().Repair(context.Background(), found, runner.RepairOptions{}); !errors.Is(err, engine.ErrOutdated) {
		t.Fatalf("a repair after a run: %v", err)
	}

	// The rows are published, and the state cannot be saved.
	found = s.verified("ZITEMS differs: different 1")
	path := s.access().Dir.State("t", "SAP")
	saved, err := os.ReadFile(path)
	s.must(errors.Join(err, os.WriteFile(path, []byte("{"), 0o666)))
	run, err := s.runner().Repair(context.Background(), found, runner.RepairOptions{})
	s.must(errors.Join(err, found.Discard(), os.WriteFile(path, saved, 0o666)))
	s.expect(run, record.Failed, "the next run publishes it")
	_, err = s.runner().Verify(context.Background(), "t", runner.VerifyOptions{})
	s.contains(fmt.Sprint(err), "still wait to be published")
	s.runsDelta()
	s.verified("ZITEMS equal")
}

func TestVerifyAndRepairKeepTheHistoryOfATableThatAppends(t *testing.T) {
	t.Parallel()
	s, items := newItems(t, "strategy = 'append'", "1,20260101,a")
	s.run()
	items.set("1,20260101,b")
	s.run()
	if got := s.verified("ZITEMS equal").Tables[0].Repeated; got != 1 {
		t.Errorf("%d rows repeat a key", got)
	}
	s.advance(day)
	items.set("1,20260101,c", "2,20260102,next") // which the next run is to append, once
	s.repaired(s.verified("ZITEMS differs: different 1"), 0)
	s.runsDelta()
	s.wantColumn("ZITEMS", "TEXT", "a b c next")
}

func TestVerifyFindsTheLatestFreshDatabase(t *testing.T) {
	t.Parallel()
	s, items := newItems(t, "", "1,20251231,a")
	s.task("data_strategy = 'new-database'")
	s.contains(s.verified("ZITEMS unverified").Tables[0].Reason, "has not been loaded")
	s.run()
	s.advance(10 * day)
	items.set("1,20251231,a", "2,20260110,b")
	s.run()
	items.set("1,20251231,a", "2,20260110,c")
	s.repaired(s.verified("ZITEMS differs: different 2"), 0)
	s.wantColumn("ZITEMS", "TEXT", "c")
}

func TestVerifySaysWhatItCannotCompare(t *testing.T) {
	t.Parallel()
	s, _ := newItems(t, "strategy = 'overwrite'\n[tables.T001]\nstrategy = 'layout'\n[tables.ZNONE]\noptional = true\n[tables.TCURX]", "1,20251231,a")
	s.task("overwrite_with_delta = true")
	s.run()
	s.verified("ZITEMS equal, T001 skipped, ZNONE skipped, TCURX equal")
	s.run()
	text, err := os.ReadFile(filepath.Join(s.dir, "packages/p.toml"))
	s.must(err)
	s.pkg(strings.TrimPrefix(string(text), "format = 1") + "\n[reports.Balances]\nsource = 'ZGLBAL'")
	s.sap.ResetStats()
	found := s.verified("ZITEMS unverified, T001 skipped, ZNONE skipped, TCURX equal, Balances unverified")
	s.contains(found.Tables[0].Reason+found.Tables[4].Reason, "overwritten with a delta", "never run")
	if calls := s.sap.Stats().ByTable; found.Verdict != verify.Partial || calls["ZITEMS"]+calls["T001"] > 0 {
		t.Errorf("the verdict is %s, after the calls %v", found.Verdict, calls)
	}
}

func TestVerifyComparesPseudonyms(t *testing.T) {
	t.Setenv("MASK_KEY", strings.Repeat("0123456789abcdef", 4))
	s, items := newItems(t, "personal = ['ID', 'TEXT']", "ANNA,20251231,Ahorn")
	s.task("mask = true\nmask_key_env = 'MASK_KEY'")
	s.run()
	pseudonym := s.column("ZITEMS", "ID")
	items.set("ANNA,20251231,Birke")
	byKeys, err := s.runner().Verify(context.Background(), "t", runner.VerifyOptions{KeysOnly: true})
	if s.must(err); byKeys.Verdict != verify.Equal {
		t.Errorf("by keys: %+v", byKeys.Tables[0])
	}
	found := s.verified("ZITEMS differs: different " + pseudonym)
	listed, err := os.ReadFile(filepath.Join(s.dir, found.File))
	if s.must(err); regexp.MustCompile("ANNA|Ahorn|Birke").Match(listed) {
		t.Errorf("a clear value is listed: %s", listed)
	}
	s.repaired(found, 0)
	s.verified("ZITEMS equal")
	s.runsDelta()
	t.Setenv("MASK_KEY", strings.Repeat("fedcba9876543210", 4))
	s.contains(s.verified("ZITEMS unverified").Tables[0].Reason, "was masked with the key")
}

func TestATableWithoutAKeyIsComparedButNotRepaired(t *testing.T) {
	t.Parallel()
	lines := (&fixture{name: "ZLINES", fields: []world.Field{{Name: "MANDT", Type: "CLNT"}, char("TEXT", 4)}}).set("x", "y")
	s := newSite(t, demo.Options{Tables: tablesOf(lines)})
	s.pkg("[tables.ZLINES]\nstrategy = 'overwrite'")
	s.run()
	lines.set("x", "z")
	found, err := s.runner().Verify(context.Background(), "t", runner.VerifyOptions{})
	if s.must(err); found.Found() != (verify.Counts{Missing: 1, Surplus: 1}) || found.Repairable().Total() > 0 {
		t.Errorf("found %+v", found.Tables[0])
	}
}

func TestVerifyLeavesASubscriptionAlone(t *testing.T) {
	t.Parallel()
	for name, path := range trackedSets {
		t.Run(name, func(t *testing.T) {
			s := newTracked(t, path, "")
			s.source.set("1,a,x", "2,a,y")
			s.run()
			token := s.token()
			s.source.set("2,a,z", "3,b,w")
			s.repaired(s.verified("items differs: surplus 1: different 2: missing 3"), 0)
			if s.token() != token {
				t.Error("the token has changed")
			}
			s.runsDelta()
			s.equalsSAP()
		})
	}
}

func TestVerifyLeavesNumbersPending(t *testing.T) {
	t.Parallel()
	l := newLedger(t, "RF_BELEG", world.Unbuffered)
	l.follow(accounting, "", "ZHEAD")
	l.intervals.set(nriv("RF_BELEG,1000,19,2026,1900000000,1999999999,1900000001")...)
	l.headers.set("1000,1900000000,2026")
	l.run()
	l.headers.set("1000,1900000000,2026", "1000,1900000001,2026")
	l.repaired(l.verified("ZHEAD differs: missing 2026"), 0)
	run := l.run()
	if l.wantNumbers(run, "0 new, 0 pending, gaps []"); table(run, "ZHEAD").Read != 1 {
		t.Error("the pending number was not asked for")
	}
	l.wantColumn("ZHEAD", "BELNR", "1900000000 1900000001")
}

func TestVerifyAgreesWithADeltaThatFollowsChangeDocuments(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Size: 12, PerDay: 6})
	purchasing, err := fs.ReadFile(resources.DemoProject(), "packages/purchasing.toml")
	s.must(err)
	s.pkg(strings.Replace(string(purchasing), "format = 1", "", 1))
	s.task("[values]\n'Company Code' = ['1000', '3000']")
	s.run()
	s.advance(20 * day)
	s.runsDelta()
	s.sap.ResetStats()
	s.verified("EKKO equal, OrderItems equal")
	if calls := s.sap.Stats().ByTable; calls["CDHDR"]+calls["CDPOS"] > 0 {
		t.Errorf("change documents were read, which only a delta needs: %v", calls)
	}
}

func TestVerifyHoldsTheLockAndCanBeStopped(t *testing.T) {
	t.Parallel()
	var armed atomic.Bool
	reached, resume := make(chan struct{}), make(chan struct{})
	s := newSite(t, demo.Options{Fault: func(call demo.Call) demo.Fault {
		if call.Table == "T001" && call.RowCount > 0 && armed.CompareAndSwap(true, false) {
			close(reached)
			<-resume
		}
		return demo.NoFault
	}})
	defer close(resume)
	s.pkg("[tables.T001]")
	s.run()
	armed.Store(true)
	ended := make(chan error)
	go func() {
		_, err := s.runner().Verify(context.Background(), "t", runner.VerifyOptions{})
		ended <- err
	}()
	<-reached
	if _, err := s.runner().Run(context.Background(), "t", runner.Options{}); !errors.Is(err, runner.ErrRunning) {
		t.Errorf("a run during a verification: %v", err)
	}
	s.must(s.runner().Stop("t"))
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the stopped verification: %v", err)
	}
	runs, err := s.runner().History("t", 0)
	left, _ := os.ReadDir(s.access().Dir.Spools("t"))
	if s.must(err); len(runs) != 1 || len(left) > 0 {
		t.Errorf("it left %d runs and the spools %v", len(runs), left)
	}
}
