package runs_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"spile/core/duck"
	"spile/core/runner"
	"spile/gui/desk/desktest"
	"spile/gui/runs"
)

// loadCompanies runs the demo Task with no other table than T001.
func loadCompanies(t *testing.T, settings ...string) (*desktest.Fixture, *runs.Panel) {
	f := desktest.Small(t, settings...)
	f.Stop()
	for name, text := range map[string]string{
		"packages/companies.toml": "format = 1\n[tables.T001]",
		"tasks/demo.toml":         "format = 1\npackage = 'companies'\nsystems = ['DEMO']\ndestination = 'local'",
	} {
		if err := os.WriteFile(filepath.Join(f.Desk.Workspace.Dir(), name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	f = desktest.Open(t, f.Desk.Workspace.Dir())
	panel := show(f)
	f.Tap("Run")
	return f, panel
}

func TestVerifyListsThreeRowsAndRepairsThem(t *testing.T) {
	f, panel := loadCompanies(t)
	panel.Show(runs.VerifyTab)
	f.Tap("Verify now")
	f.Expect("Equal to SAP", "Both ")
	if !f.Button("Repair…").Disabled() {
		t.Error("there is a repair without differences")
	}

	db, err := duck.Open(t.TempDir())
	if err == nil {
		err = errors.Join(db.Exec(context.Background(), "ATTACH "+duck.Literal(filepath.Join(f.Desk.Workspace.Dir(), "results", "demo.duckdb"))+` AS r;
			UPDATE r.DEMO.T001 SET BUTXT = 'Changed' WHERE BUKRS = '1000';
			UPDATE r.DEMO.T001 SET BUKRS = '9999' WHERE BUKRS = '2000'`), db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	f.Choose("What to compare", "Keys only")
	f.Tap("Verify now")
	f.Expect("by keys only", "Missing: MANDT=100, BUKRS=2000", "verify all values to repair it")
	f.Choose("What to compare", "All values")
	f.Tap("Verify now")
	f.Expect("Differs from SAP", "Different: MANDT=100, BUKRS=1000, in BUTXT", "Missing: MANDT=100, BUKRS=2000", "Surplus: MANDT=100, BUKRS=9999")
	f.Click("T001")
	f.Expect("1 missing", "Changed", "9999")
	f.Tap("Close")

	// Enter repairs, and keeps the surplus row.
	f.Tap("Repair…")
	f.Press(fyne.KeyReturn)
	f.Expect("Remove 1 surplus row?", "archived")
	f.Press(fyne.KeyReturn)
	f.Expect("Partly repaired", "1 row still differs")
	f.Tap("Verify now")
	f.Tap("Repair…")
	f.Tap("Remove 1 row")
	f.Expect("Repaired", "0 rows written", "1 removed")
	f.Tap("Run")
	f.Expect("Delta")
	panel.Show(runs.VerifyTab)
	f.Expect("Out of date")
	f.Tap("Verify now")
	f.Expect("Equal to SAP")
	panel.Show(runs.HistoryTab)
	f.Settle()
	f.Expect("Repaired", "Partly repaired")
}

func TestVerifyShowsItsProgressAndStops(t *testing.T) {
	f, panel := loadCompanies(t, "demo_latency", "200ms")
	panel.Verify()
	f.Until("the progress", func() bool { return f.Shows("Verifying") })
	f.Tap("Stop")
	f.Expect("It changes nothing")
	if f.Button("Verify now").Disabled() {
		t.Error("the Task cannot be verified again")
	}
}

func TestHistoryListsARunThatHasNoEvidenceYet(t *testing.T) {
	f, panel := loadCompanies(t, "demo_latency", "200ms")
	panel.Show(runs.HistoryTab)
	f.Settle()
	panel.Run(runner.Options{})
	panel.Show(runs.HistoryTab)
	f.Until("the run in the history", func() bool { return f.Shows("Running") })
	if !f.Button("Evidence").Disabled() {
		t.Error("a run that goes on offers evidence")
	}
	f.Settle()
}
