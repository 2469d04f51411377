package scheduler

import (
	"slices"
	"strings"

	"spile/core/record"
	"spile/core/schedule"
)

func outcomeOf(run record.Run) schedule.Outcome {
	reports := abandoned(run)
	switch run.Status {
	case record.Done:
		return schedule.Outcome{}
	case record.Cancelled:
		return schedule.Outcome{Stopped: true}
	case record.Interrupted, record.Running:
		return schedule.Outcome{Passing: true, Lasting: len(reports) > 0}
	}
	var o schedule.Outcome
	note := func(failed bool, cause record.Cause, repeatable bool) {
		passing := cause == record.Passing && repeatable
		o.Passing, o.Lasting = o.Passing || failed && passing, o.Lasting || failed && !passing
		o.Postponed = o.Postponed || cause == record.SystemRefused || cause == record.DestinationRefused
	}
	for _, system := range run.Systems {
		note(system.Error != "", system.Cause, true)
		for _, g := range system.Groups {
			note(g.Status == record.Kept, record.Passing, true)
			note(g.Status == record.Failed, g.Cause, !slices.Contains(reports, g))
		}
	}
	o.Lasting = o.Lasting || !o.Passing
	return o
}

// abandoned returns the reports that were begun and whose output is lost. No
// retry runs them again.
func abandoned(run record.Run) (reports []*record.Group) {
	for _, g := range run.ReportsBegun() {
		if g.Status != record.Done && g.Status != record.Kept {
			reports = append(reports, g)
		}
	}
	return reports
}

// messageOf says what went wrong in a run.
func messageOf(run record.Run) string {
	lines := run.Errors()
	if run.Status == record.Interrupted {
		lines = append(lines, "the run was interrupted, since Spile or the machine stopped")
	}
	for _, g := range abandoned(run) {
		lines = append(lines, "the report "+g.Tables[0].Name+" had begun in SAP, and is not run again before the next due run")
	}
	return strings.Join(lines, "\n")
}
