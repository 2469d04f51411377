package runs

import (
	"fmt"
	"strings"

	"spile/core/record"
	"spile/core/verify"
	"spile/gui/widgets"
)

var verifyColumns = []column{
	{"Table", 190, false}, {"Verdict", 80, false}, {"In SAP", 86, true}, {"Destination", 86, true},
	{"Missing", 72, true}, {"Surplus", 72, true}, {"Different", 72, true}, {"Content hash", 0, false},
}

// verdictMarks holds the status whose icon stands for a verdict.
var verdictMarks = map[verify.Verdict]record.Status{
	verify.Equal: record.Done, verify.Differs: record.Failed, verify.Skipped: record.Skipped,
	verify.Unverified: record.Partial, verify.Partial: record.Partial,
}

var verdictTitles = map[verify.Verdict]string{
	verify.Equal: "Equal to SAP", verify.Differs: "Differs from SAP", verify.Partial: "Partly verified", verify.Unverified: "Not verified",
}

func verifyHeading(r verify.Report, repair record.Run, outdated bool) heading {
	switch left := repair.Unrepaired(); {
	case outdated:
		return heading{record.Skipped, "Out of date", "The Task has run since " + when(r.Started)}
	case repair.Status == record.Done && left > 0:
		return heading{record.Partial, runTitle(repair), joined(widgets.Count(left, "row still differs", "rows still differ"), "below is what was found before")}
	case repair.Status == record.Done:
		return heading{record.Done, "Repaired", joined(widgets.Count(repair.Written(), "row", "rows")+" written",
			widgets.Number(repair.Deleted())+" removed", "below is what was found before")}
	case repair.ID != "":
		return heading{repair.Status, runTitle(repair), "The history says why; verify again"}
	}
	by := "by all values"
	if r.KeysOnly {
		by = "by keys only"
	}
	return heading{verdictMarks[r.Verdict], verdictTitles[r.Verdict], joined(when(r.Started), lasting(r.Ended.Sub(r.Started)), by)}
}

func verifyLines(r verify.Report) []line {
	lines := troubles("", r.Warnings)
	several := len(r.Tables) > 0 && r.Tables[0].System != r.Tables[len(r.Tables)-1].System
	for i, t := range r.Tables {
		if several && (i == 0 || r.Tables[i-1].System != t.System) {
			lines = append(lines, line{tone: systemTone, cells: []string{t.System}, opens: true})
		}
		lines = append(append(lines, comparisonLine(t)), comparisonNotes(t)...)
	}
	return lines
}

func comparisonLine(t *verify.Table) line {
	l := line{icon: statusIcon(verdictMarks[t.Verdict]), cells: make([]string, len(verifyColumns))}
	l.cells[0], l.cells[1] = t.Name, title(t.Verdict)
	if !t.Compared() {
		return l
	}
	for i, n := range []int64{t.SAP.Rows, t.Destination.Rows, t.Missing, t.Surplus, t.Different} {
		l.cells[2+i] = widgets.Number(n)
	}
	hash := &l.cells[len(l.cells)-1]
	if *hash = "Both " + t.SAP.Hash.String(); t.SAP.Hash != t.Destination.Hash {
		*hash = fmt.Sprintf("SAP %.10s…, destination %.10s…", t.SAP.Hash, t.Destination.Hash)
	}
	if t.Total() > 0 {
		l.system = t.System
	}
	return l
}

// comparisonNotes spells out the first few differences.
func comparisonNotes(t *verify.Table) []line {
	const most = 3
	var lines []line
	if t.Verdict == verify.Unverified {
		lines = troubles("", []string{t.Reason})
	} else if t.Reason != "" {
		lines = append(lines, note("", widgets.Sentence(t.Reason)))
	}
	for _, d := range t.Differences[:min(most, len(t.Differences))] {
		text := title(d.Kind) + ": " + t.KeyOf(d)
		var fields []string
		for _, f := range d.Fields {
			fields = append(fields, f.Name)
		}
		if len(fields) > 0 {
			text += ", in " + some(fields)
		}
		lines = append(lines, note("", strings.ReplaceAll(text, "\n", " ")))
	}
	if len(t.Differences) > most {
		lines = append(lines, note("", "Click the table for the other rows."))
	}
	for _, text := range t.Notes {
		lines = append(lines, note("", widgets.Sentence(text)))
	}
	if t.NoRepair != "" {
		lines = append(lines, troubles("", []string{"it cannot be repaired: " + t.NoRepair})...)
	}
	return lines
}
