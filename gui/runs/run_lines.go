package runs

import (
	"fmt"
	"time"

	"spile/core/model"
	"spile/core/record"
	"spile/gui/widgets"
)

var runColumns = []column{
	{"Table", 190, false}, {"State", 80, false}, {"", 80, false},
	{"Rows", 86, true}, {"Rows/s", 68, true}, {"Time", 72, true}, {"Variant", 0, false},
}

func runHeading(run record.Run, now time.Time) heading {
	took, written, only := "", "", ""
	if d, known := elapsed(run.Started, run.Ended, now, run.Status == record.Running); known {
		took = lasting(d)
	}
	if run.Status != record.Running && run.Cause != record.NotStarted {
		written = widgets.Count(run.Written(), "row", "rows") + " written to " + run.Destination
	}
	if run.OnlyFailed {
		only = "failed groups only"
	}
	return heading{runMark(run), runTitle(run), joined(when(run.Started), took, written, only, occasion(run))}
}

// runMark returns the status whose icon stands for a run.
func runMark(run record.Run) record.Status {
	if run.Status == record.Done && run.Unrepaired() > 0 {
		return record.Partial
	}
	return run.Status
}

func runTitle(run record.Run) string {
	switch {
	case run.Verifying:
		return "Verifying"
	case run.Repair && run.Status == record.Done && run.Unrepaired() > 0:
		return "Partly repaired"
	case run.Repair && run.Status == record.Done:
		return "Repaired"
	case run.Repair:
		return "Repair " + string(run.Status)
	}
	return title(run.Status)
}

// occasion says why a run was made that nobody asked for.
func occasion(run record.Run) string {
	switch {
	case run.Loop:
		return "in a loop"
	case !run.Due.IsZero():
		return "due " + run.Due.Local().Format("2006-01-02 15:04")
	}
	return ""
}

func housekeepingNotes(run record.Run) []line {
	var lines []line
	if run.Idle.Runs > 0 {
		lines = append(lines, note("", "Before it, "+widgets.Count(run.Idle.Runs, "run", "runs")+" since "+when(run.Idle.Since)+" changed nothing"))
	}
	if !run.Expired.IsZero() {
		lines = append(lines, note("", "Its results expired, and were dropped on "+when(run.Expired)))
	}
	return lines
}

func runLines(run record.Run, now time.Time) []line {
	lines := append(troubles(run.Error, nil), housekeepingNotes(run)...)
	for _, f := range run.Findings {
		if f.Left > 0 {
			left := widgets.Count(f.Left, "row", "rows")
			lines = append(lines, troubles("", []string{f.System + " " + f.Table + " still differs in " + left + ": " + f.Reason})...)
		}
	}
	for _, system := range run.Systems {
		if len(run.Systems) > 1 || system.Error != "" {
			lines = append(lines, systemLine(system.Name, system.Identity, system.At))
		}
		if notice := system.Outage.Notice(system.Name); notice != "" {
			lines = append(lines, troubles("", []string{notice})...)
		}
		lines = append(lines, troubles(system.Error, system.Warnings)...)
		for _, group := range system.Groups {
			for i, table := range group.Tables {
				l := tableLine(table, variantOf(group.Variant, group.Reason, i), now)
				l.opens = i == 0 && len(lines) > 0
				if table.Status == record.Done && !table.Virtual {
					l.system = system.Name
				}
				lines = append(append(lines, l), tableNotes(table)...)
			}
			lines = append(lines, groupNotes(group)...)
		}
	}
	return lines
}

func tableLine(t *record.Table, variant string, now time.Time) line {
	rows, rate, took := "", "", ""
	if d, known := elapsed(t.Started, t.Ended, now, t.Status == record.Reading); known {
		took = lasting(d)
		if t.Read > 0 && d > 0 {
			rate = widgets.Number(int64(float64(t.Read) / d.Seconds()))
		}
	}
	if !t.Started.IsZero() || t.Read > 0 {
		rows = widgets.Number(t.Read - t.Filtered)
	}
	return line{icon: statusIcon(t.Status), share: shareOf(t), cells: []string{t.Name, title(t.Status), "", rows, rate, took, variant}}
}

// shareOf guesses how far a table has come. SAP cannot count, so without an
// earlier read the bar only nears its end.
func shareOf(t *record.Table) float32 {
	const nearly, halfWay = 0.95, 50_000
	switch t.Status {
	case record.Read, record.Comparing, record.Publishing, record.Done, record.Kept:
		return 1
	case record.Reading:
		if t.Expected > 0 {
			return min(nearly, float32(t.Read)/float32(t.Expected))
		}
		return nearly * float32(t.Read) / float32(t.Read+halfWay)
	}
	return 0
}

func tableNotes(t *record.Table) []line {
	var lines []line
	if t.Deleted > 0 {
		lines = append(lines, note("", widgets.Count(t.Deleted, "row", "rows")+" deleted"))
	}
	if t.Repeated > 0 {
		lines = append(lines, note("", widgets.Count(t.Repeated, "row", "rows")+" appended under a key that was there already"))
	}
	if t.ImpossibleCount > 0 {
		text := widgets.Count(t.ImpossibleCount, "impossible date or time", "impossible dates or times") + " stored as NULL"
		lines = append(lines, note("", text+"; see "+t.ImpossibleFile))
	}
	return lines
}

func groupNotes(g *record.Group) []line {
	var lines []line
	if notice := g.Resumed.Notice(); notice != "" {
		lines = append(lines, note("", "This group "+notice))
	}
	if g.ReadBy != "" {
		lines = append(lines, note("", "These rows were read by the earlier run "+g.ReadBy))
	}
	for _, r := range g.RealTime {
		lines = append(lines, numbersNote(r.Name, r.Object, r.New, r.Pending, r.External))
		var gaps []string
		for _, gap := range r.Gaps {
			numbers := gap.From
			if gap.To != gap.From {
				numbers += " to " + gap.To
			}
			gaps = append(gaps, fmt.Sprintf("%s (%s)", numbers, gap.Interval))
		}
		if len(gaps) > 0 {
			lines = append(lines, note("", "Gaps, for which no document came: "+some(gaps)))
		}
	}
	var sizes []string
	for _, r := range g.Repositories {
		sizes = append(sizes, r.Name+": "+widgets.Count(r.Tuples, "entry", "entries"))
	}
	if len(sizes) > 0 {
		lines = append(lines, note(model.RepositoryKind, joined(sizes...)))
	}
	return append(lines, troubles(g.Error, g.Warnings)...)
}
