package runs

import (
	"context"
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/record"
	"spile/core/runner"
	"spile/core/verify"
	"spile/gui/desk"
	"spile/gui/widgets"
)

// mostDifferences is how many of each kind the window lists for a table.
const mostDifferences = 1000

const (
	byValues = "All values"
	byKeys   = "Keys only"
)

// verification is the Verify tab: the selected Task's tables set against SAP.
type verification struct {
	content *fyne.Container
	desk    *desk.Desk

	found *runner.Verification
	// basis is the Task's latest run when it was verified, and repaired the repair since.
	basis    string
	repaired record.Run

	invitation          fyne.CanvasObject
	by                  *widgets.Select
	start, rows, repair *widgets.Button
	progress, findings  *report
}

func newVerification(d *desk.Desk) *verification {
	v := &verification{desk: d, content: container.NewStack(), progress: newReport(d, runColumns)}
	v.by = widgets.NewSelect(nil, nil)
	v.by.Load([]string{byValues, byKeys}, byValues)
	v.by.Hint = "What to compare"
	v.start = widgets.NewButton("Verify now", theme.SearchIcon(), v.verify)
	v.start.Hint = "Save, read SAP again and compare; this changes nothing"
	v.rows = widgets.NewFlatButton("Rows…", theme.ListIcon(), func() { v.openRows("", "") })
	v.rows.Hint = "List the rows that differ"
	v.repair = widgets.NewFlatButton("Repair…", theme.MediaReplayIcon(), v.askToRepair)
	v.repair.Hint = "Add the missing rows, and correct those that differ"
	controls := container.NewHBox(widgets.Wide(110, v.by), v.start) // in both views, of which one shows
	v.invitation = notice("Verify reads SAP again with the Task's Initial values, and lists the rows that are\n"+
		"missing, surplus or different in the destination. It changes nothing.", controls)
	v.findings = newReport(d, verifyColumns, v.rows, v.repair, controls)
	v.findings.open = v.openRows
	d.OnRun(func(record.Run) { v.refresh() })
	v.refresh()
	return v
}

func (v *verification) refresh() {
	d := v.desk
	run, _ := d.LatestRun() // whose error the Run tab shows
	idle := d.Task() != "" && !d.Running()
	widgets.Enable(v.start, idle)
	switch {
	case run.Status == record.Running && (run.Verifying || run.Repair):
		v.progress.show(runHeading(run, d.Now()), runLines(run, d.Now()))
		swap(v.content, v.progress.content)
	case v.found == nil || v.found.Task != d.Task():
		swap(v.content, v.invitation)
	default:
		outdated := run.ID != v.basis && run.ID != v.repaired.ID
		widgets.Enable(v.rows, v.found.Found().Total() > 0)
		widgets.Enable(v.repair, idle && !outdated && v.repaired.ID == "" && v.found.Repairable().Total() > 0)
		v.findings.show(verifyHeading(v.found.Report, v.repaired, outdated), verifyLines(v.found.Report))
		swap(v.content, v.findings.content)
	}
}

func (v *verification) verify() {
	d := v.desk
	task, options := d.Task(), runner.VerifyOptions{KeysOnly: v.by.Selected == byKeys, Limit: mostDifferences}
	run, _ := d.LatestRun()
	v.found = nil
	d.Verify(task, options, func(found *runner.Verification, err error) {
		v.found, v.basis, v.repaired = found, run.ID, record.Run{}
		if err != nil && !errors.Is(err, context.Canceled) {
			d.ShowError("Could not verify "+task, err)
		}
	})
}

// askToRepair asks about the surplus rows apart, and never removes them by default.
func (v *verification) askToRepair() {
	found, destination := v.found.Repairable(), v.found.Destination
	if found.Missing+found.Different == 0 {
		v.askToRemove(found.Surplus, nil)
		return
	}
	v.desk.Confirm("Repair "+v.found.Task+"?", "Spile adds "+widgets.Count(found.Missing, "missing row", "missing rows")+" to "+destination+
		" and corrects "+widgets.Number(found.Different)+", with the values that SAP had when it was verified. "+
		"The repair shows in the history, and the next run goes on as it would have.", "Repair", func() {
		if found.Surplus == 0 {
			v.mend(0)
		} else {
			v.askToRemove(found.Surplus, func() { v.mend(0) })
		}
	})
}

// askToRemove offers keep, unless that is nil, as the way to repair the rest.
func (v *verification) askToRemove(surplus int64, keep func()) {
	rows := widgets.Count(surplus, "row", "rows")
	dialog := widgets.NewDialog(v.desk.Window, "Remove "+widgets.Count(surplus, "surplus row", "surplus rows")+"?", widgets.NewMessage(verify.WhySurplus))
	dialog.Add("Remove "+rows, dialog.Then(func() { v.mend(surplus) }))
	if keep == nil {
		dialog.AddDefault("Cancel", nil)
	} else {
		dialog.Add("Cancel", nil)
		dialog.AddDefault("Keep and repair", dialog.Then(keep))
	}
	dialog.Open(nil)
}

func (v *verification) mend(remove int64) {
	d, found := v.desk, v.found
	d.Repair(found, runner.RepairOptions{Remove: remove}, func(run record.Run, err error) {
		if found == v.found {
			v.repaired = run
		}
		for _, line := range run.Errors() {
			err = errors.Join(err, errors.New(line))
		}
		if err != nil {
			d.ShowError("Could not repair "+found.Task, err)
		}
	})
}

// Verify verifies the selected Task, if it is not running.
func (p *Panel) Verify() {
	if p.Show(VerifyTab); p.CanRun() {
		p.verification.verify()
	}
}
