package evidence

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/record"
)

// Verdict is what the evidence comes to.
type Verdict string

// The verdicts.
const (
	Complete    Verdict = "complete"
	WithRemarks Verdict = "complete-with-remarks"
	Discrepancy Verdict = "discrepancy"
	Partial     Verdict = "partial"
	Failed      Verdict = "failed"
)

// Words spells the verdict for people.
func (v Verdict) Words() string {
	return map[Verdict]string{
		Complete: "Complete", WithRemarks: "Complete, with remarks", Discrepancy: "Discrepancy", Partial: "Partial", Failed: "Failed",
	}[v]
}

var limits = []string{
	"A run is not a snapshot. Tables, and the pages of one table, are read at different times while SAP goes on posting, " +
		"so tables may disagree about documents that were entered or changed during the run.",
	"SAP is read once, and does not count the rows itself. The counts read, the totals and the hashes all stem from that read: " +
		"they are control figures to compare with the result, with SAP's own reports, or with the second read that Verify makes.",
	"The run sees what the SAP user may see. Archived documents are not in SAP's tables.",
	"The evidence describes the moment of the run and is not signed. It shows no later change to the destination.",
}

func notesOn(run record.Run) (notes []string) {
	if run.Initial {
		notes = append(notes, "A reload from the Initial Variant was asked for.")
	}
	if run.OnlyFailed {
		notes = append(notes, "A second try: it leaves out the groups that the run before it published.")
	}
	if run.Repair {
		notes = append(notes, "A repair: it wrote only the corrections that a verification found, and counts only those as read. It adds up no amounts.")
	}
	for _, g := range run.Groups() {
		var note string
		switch {
		case g.ReadBy != "":
			note = "It first published rows that run " + g.ReadBy + " had read and kept."
		case g.Resumed.Run != "":
			note = "It went on from run " + g.Resumed.Run + ", so some rows and their dates are as old as " + moment(g.Resumed.Began) + "."
		}
		if note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if !run.Due.IsZero() {
		notes = append(notes, "Scheduled for "+moment(run.Due)+".")
	}
	if idle := run.Idle; idle.Runs > 0 {
		notes = append(notes, fmt.Sprintf("It also stands for %s of its loop that changed nothing, since %s.", counted(idle.Runs, "earlier round"), moment(idle.Since)))
	}
	if !run.Expired.IsZero() {
		notes = append(notes, "Its results expired and were dropped on "+run.Expired.Format(time.DateOnly)+".")
	}
	return notes
}

// judge sums up the checks, and gives the verdict.
func (e *Evidence) judge(run record.Run) {
	e.Checks = slices.Clone(checks)
	published := map[[2]string]Table{} // of which the last publish counts
	for _, t := range e.Tables {
		if t.Expected != nil && t.Mode != connect.Layout {
			published[t.id()] = t
		}
		e.tally(t)
		for _, remark := range remarksOn(t) {
			e.Remarks = append(e.Remarks, fmt.Sprintf("%s: table %s: %s", t.System, t.Name, remark))
		}
	}
	e.remarkOnWhole()
	tables, ending := counted(int64(len(published)), "table"), endings[e.Run.Status]
	did, scope := "The run read and published "+tables, scopeOf(run, published)
	if run.Repair {
		did = fmt.Sprintf("The repair wrote %s and removed %s", counted(run.Written(), "row"), grouped(run.Deleted()))
	}
	switch done := e.Run.Status == record.Done; {
	case slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Differs > 0 }):
		e.Verdict, e.Summary = Discrepancy, "The counts do not agree. "+explainFirst
	case !done && len(published) == 0:
		e.Verdict, e.Summary = Failed, "The run "+ending+", and has no published table on record. It is no evidence for any result."
	case !done:
		e.Verdict, e.Summary = Partial, "The run "+ending+", and published only "+tables+". It is no evidence for the others."
	case run.Unrepaired() > 0:
		e.Verdict, e.Summary = Discrepancy, did+", but the result still differs from SAP in "+counted(run.Unrepaired(), "row")+". "+explainFirst
	case len(published) == 0:
		e.Verdict, e.Summary = WithRemarks, "The run ended without a fault, but had no rows to read for any table."
	case len(e.Remarks)+len(e.Warnings) > 0:
		e.Verdict, e.Summary = WithRemarks, did+", and no count differs."+scope+" Read the remarks before relying on the result."
	default:
		e.Verdict, e.Summary = Complete, did+", and the destination's own counts agree."+scope
	}
}

const explainFirst = "Do not rely on the result until the difference is explained."

// scopeOf says which rows of the Task's result a good verdict leaves open.
func scopeOf(run record.Run, published map[[2]string]Table) (scope string) {
	if run.Repair {
		return " The tables were not compared again afterwards: another verification shows whether they equal SAP."
	}
	var mixed int64
	for _, t := range published {
		if t.Content != nil && !t.Content.WholeTable {
			mixed++
		}
	}
	if mixed > 0 {
		scope = " For " + counted(mixed, "table") + " this covers only the rows of this run: Verify shows whether those of earlier runs still equal SAP."
	}
	if run.OnlyFailed {
		scope += " It was a second try, and is no evidence for the tables that it left out."
	}
	return scope
}

var endings = map[record.Status]string{
	record.Partial: "failed in part", record.Failed: "failed", record.Cancelled: "was stopped", record.Interrupted: "was interrupted",
}

func (e *Evidence) tally(t Table) {
	for i := range e.Checks {
		switch c := &e.Checks[i]; t.Results[c.Name] {
		case Agrees:
			c.Agrees++
		case Differs:
			c.Differs++
		case Unavailable:
			c.Unavailable++
		}
	}
}

func remarksOn(t Table) (remarks []string) {
	remark := func(format string, args ...any) { remarks = append(remarks, fmt.Sprintf(format, args...)) }
	if t.Results[Counted] == Differs {
		remark("the destination counts %s, but should have %s", counted(*t.Counted, "row"), t.Expected)
	}
	if t.Content == nil {
		return remarks
	}
	handed := counted(t.Content.Rows, "row")
	if t.Results[Accounted] == Differs {
		remark("%s read and %s filtered do not leave the %s handed to the destination", grouped(t.Read), grouped(t.Filtered), handed)
	}
	if t.Results[Accepted] == Differs {
		remark("the destination wrote %s of the %s handed to it", grouped(t.Written), handed)
	}
	if t.Variant == model.Initial && t.Mode == connect.Merge && t.Results[Counted] == Agrees && *t.Counted > t.Content.Rows {
		remark("it also holds %s of earlier runs, which this Initial load did not read", counted(*t.Counted-t.Content.Rows, "row"))
	}
	if t.Content.NoTotals != "" {
		remark("its amounts could not be added up: %s", t.Content.NoTotals)
	}
	return remarks
}

func (e *Evidence) remarkOnWhole() {
	for _, c := range e.Checks {
		if c.Unavailable > 0 {
			e.Remarks = append(e.Remarks, fmt.Sprintf("The destination %s reported no count of its own for %s, so no check is independent of the read there. "+
				"Count the rows where they are loaded, and compare.", e.Run.Destination, counted(int64(c.Unavailable), "table")))
		}
	}
	for _, f := range e.Findings {
		if f.Left > 0 {
			e.Remarks = append(e.Remarks, fmt.Sprintf("%s: table %s still differs from SAP in %s: %s", f.System, f.Table, counted(f.Left, "row"), f.Reason))
		} else if f.Unverified != "" {
			e.Remarks = append(e.Remarks, fmt.Sprintf("%s: table %s was not verified: %s", f.System, f.Table, f.Unverified))
		}
	}
	for _, n := range e.Numbers {
		if len(n.External) > 0 {
			e.Remarks = append(e.Remarks, fmt.Sprintf("%s: real-time object %s finds no documents in external intervals: %s", n.System, n.Name, strings.Join(n.External, ", ")))
		}
		if len(n.Lacking) > 0 {
			e.Remarks = append(e.Remarks, fmt.Sprintf("%s: real-time object %s: some documents are in one table and never came in another", n.System, n.Name))
		}
	}
}
