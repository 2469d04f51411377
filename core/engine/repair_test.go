package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/engine"
	"spile/core/evidence"
	"spile/core/record"
	"spile/core/runner"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

// refusesRepair checks why the only table of a verification cannot be repaired.
func (s *site) refusesRepair(found *runner.Verification, why string) {
	s.Helper()
	s.contains(found.Tables[0].NoRepair, why)
	if _, err := s.runner().Repair(context.Background(), found, runner.RepairOptions{}); err == nil {
		s.Fatal("it was repaired")
	}
}

func TestARepairAddsNothingThatADeltaIsYetToAppend(t *testing.T) {
	t.Parallel()
	t.Run("days", func(t *testing.T) {
		for _, end := range []string{"9999-12-31", "month-end"} {
			s, items := newItems(t, "strategy = 'append'", "1,20251231,a")
			s.task(fmt.Sprintf("[initial_values]\nDay = ['2025-01-01', '%s']\n[delta_values]\nDay = ['today-1d', '%[1]s']", end))
			s.run()
			items.set("1,20251231,a", "2,20260101,b")
			s.refusesRepair(s.verified("ZITEMS differs: missing 2"), "would double them")
			s.advance(day)
			s.runsDelta()
			s.wantColumn("ZITEMS", "TEXT", "a b")
		}
	})
	t.Run("delta load", func(t *testing.T) {
		for _, path := range trackedSets {
			s := newTracked(t, path, "strategy = 'append'")
			s.source.set("1,a,x")
			s.run()
			s.source.set("1,a,x", "2,a,y")
			s.refusesRepair(s.verified("items differs: missing 2"), "would double them")
			s.runsDelta()
			s.verified("items equal")
		}
	})
}

func TestARowThatWasDoubledByHandIsNoHistory(t *testing.T) {
	t.Parallel()
	const double = "INSERT INTO t.SAP.ZITEMS FROM t.SAP.ZITEMS WHERE ID = '1'"
	s, _ := newItems(t, "strategy = 'append'", "1,20251231,a", "2,20260101,b")
	s.run()
	s.byHand(double)
	s.refusesRepair(s.verified("ZITEMS differs: different 1"), "repeats keys more often")

	s.reload()
	s.run() // which appends 2 again
	s.run()
	s.verified("ZITEMS equal")
	s.byHand(double)
	s.contains(s.verified("ZITEMS unverified").Tables[0].Reason, "3 of its rows repeat a key", "only 2")
}

func TestTheEvidenceOfARepairSaysWhatIsLeft(t *testing.T) {
	t.Parallel()
	s, items := newItems(t, "", "1,20251231,a", "2,20251231,b", "3,20251231,c")
	s.write("spile.toml", systemAt("SAP", s.sap.URL())+systemAt("TWO", s.sap.URL())+localDestination)
	s.write("tasks/t.toml", "package = 'p'\nsystems = ['SAP', 'TWO']\ndestination = 'local'")
	s.run()
	items.set("1,20251231,a", "2,20251231,b")
	s.byHand("INSERT INTO t.TWO.ZITEMS FROM t.TWO.ZITEMS WHERE ID = '1'")

	// The first system has only a surplus row, so this repair does not touch it.
	run := s.repaired(s.verified("ZITEMS differs: surplus 3, ZITEMS differs: different 1: surplus 3"), 0)
	e := s.evidence(run, evidence.Discrepancy, "SAP: table ZITEMS still differs from SAP in 1 row", "TWO: table ZITEMS still")
	s.contains(e.Summary, "wrote 1 row and removed 0", "still differs from SAP in 2 rows")
	s.contains(s.page(run), "What the verification found", "SAP · ZITEMS", "ERDAT BETWEEN")
	if len(e.Systems) != 2 || e.Systems[0].Client != "100" || e.Systems[0].Schema != "SAP" {
		t.Errorf("it has findings of two systems, and names %+v", e.Systems)
	}

	run = s.repaired(s.verified("ZITEMS differs: surplus 3, ZITEMS differs: surplus 3"), 2)
	s.contains(s.evidence(run, evidence.Complete).Summary, "removed 2", "not compared again")
	s.verified("ZITEMS equal, ZITEMS equal")

	s.write("spile.toml", systemAt("SAP", s.sap.URL())+strings.Replace(systemAt("TWO", s.sap.URL()), "100", "999", 1)+localDestination)
	items.set("1,20251231,a", "2,20251231,x")
	run = s.repaired(s.verified("ZITEMS differs: different 2, ZITEMS unverified"), 0)
	s.evidence(run, evidence.WithRemarks, "TWO: table ZITEMS was not verified")
}

func TestARepairWarnsOfWhatTheVerificationCouldNotReadExactly(t *testing.T) {
	t.Parallel()
	items := newFixture("ZITEMS", key(char("ID", 4)), world.Field{Name: "ERDAT", Type: "DATS", Length: 8}).set("1,20251231")
	s := newSite(t, demo.Options{Tables: tablesOf(items)})
	s.pkg("[tables.ZITEMS]")
	s.run()
	items.set("1,20251231", "2,20260231")
	found := s.verified("ZITEMS differs: missing 2")
	s.contains(strings.Join(found.Warnings, ""), "read as NULL", "20260231", "ID=2")
	s.contains(strings.Join(s.evidence(s.repaired(found, 0), evidence.WithRemarks).Warnings, ""), "read as NULL", "20260231", "ID=2")
}

func TestARepairFailsIfTheCountIsNotAsForeseen(t *testing.T) {
	t.Parallel()
	s, items := newItems(t, "", "1,20251231,a")
	s.run()
	items.set("1,20251231,a", "2,20251231,b", "3,20251231,c")
	found := s.verified("ZITEMS differs: missing 2: missing 3")
	s.loseRows()
	run, err := s.runner().Repair(context.Background(), found, runner.RepairOptions{})
	s.must(err)
	s.contains(string(run.Status)+run.Error, string(record.Partial), "should have 3 rows after the repair, and has 1")
	s.evidence(run, evidence.Discrepancy)
}

// loseRows makes the destination [lossy].
func (s *site) loseRows() {
	connector, _ := connect.Find(s.connectors.Destinations, "duckdb")
	open := connector.Open
	connector.Open = func(config connect.Config) (connect.Destination, error) {
		destination, err := open(config)
		return lossy{destination}, err
	}
	s.connectors.Destinations = []connect.Connector[connect.Destination]{connector}
}

func TestARepairIsRefusedOnceTheTaskHasChanged(t *testing.T) {
	t.Parallel()
	s, items := newItems(t, "", "1,20251231,a")
	s.run()
	items.set()
	found := s.verified("ZITEMS differs: surplus 1")
	s.task("[values]\nDay = ['2020-01-01', 'today']")
	if _, err := s.runner().Repair(context.Background(), found, runner.RepairOptions{Remove: 1}); !errors.Is(err, engine.ErrOutdated) {
		t.Errorf("a repair under other values: %v", err)
	}
}

func TestVerifyAndRepairBetweenAStoppedRunAndItsResumption(t *testing.T) {
	t.Parallel()
	s := newCutOff(t, demo.Options{}, "slots = 1")
	s.fill(600, "old")
	s.run()
	s.expect(s.until(4, runner.Options{}), record.Cancelled)
	s.verified("ZITEMS equal")
	run := s.run()
	if len(resumed(run)) != 1 {
		t.Fatal("the verification has cost the run its pages")
	}
	s.contains(strings.Join(s.evidence(run, evidence.Complete).Run.Notes, ""), "went on from run")

	// Pages from before a repair would undo it.
	s.expect(s.until(4, runner.Options{}), record.Cancelled)
	s.fill(600, "new")
	found, err := s.runner().Verify(context.Background(), "t", runner.VerifyOptions{})
	s.must(err)
	s.repaired(found, 0)
	s.contains(strings.Join(s.run().Warnings(), ""), "is not used")
	s.equalsSAP()
	s.wantNoSpool()
}
