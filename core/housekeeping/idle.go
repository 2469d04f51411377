package housekeeping

import (
	"slices"

	"spile/core/connect"
	"spile/core/durable"
	"spile/core/model"
	"spile/core/record"
	"spile/core/workdir"
)

// FoldIdle lets the record of a good round of a loop, which is stored, take the
// place of the one before it, if that round changed nothing and nothing refers to it.
func FoldIdle(dir workdir.Dir, run *record.Run) error {
	if !run.Loop || run.Status != record.Done || run.OnlyFailed {
		return nil
	}
	for before, err := range record.Stored(dir, run.Task) {
		if err != nil {
			return err
		} else if before.ID < run.ID {
			return fold(dir, before, run)
		}
	}
	return nil
}

func fold(dir workdir.Dir, before record.Run, run *record.Run) error {
	warnings := run.Warnings()
	if !idle(before) || slices.ContainsFunc(before.Warnings(), func(w string) bool { return !slices.Contains(warnings, w) }) {
		return nil
	}
	tables, err := loadCurrent(dir, run.Task)
	if err != nil || tables.restsOn(before) {
		return err
	}
	if cited, err := durable.Exists(dir.Cited(before.Task, before.ID)); cited || err != nil {
		return err
	}
	if run.Idle = before.Idle; run.Idle.Runs == 0 {
		run.Idle.Since = before.Started
	}
	run.Idle.Runs++
	if err := run.Save(dir); err != nil {
		return err
	}
	return forget(dir, before)
}

func idle(run record.Run) bool {
	if !run.Loop || run.Status != record.Done || holdsResults(run) {
		return false
	}
	for _, g := range run.Groups() {
		if g.Variant != model.Delta || g.ReadBy != "" || slices.ContainsFunc(g.Tables, eventful) ||
			slices.ContainsFunc(g.RealTime, func(r *record.RealTime) bool { return len(r.Gaps)+len(r.Lacking) > 0 }) {
			return false
		}
	}
	return true
}

// eventful counts a replaced table even without rows, since it may have had some.
func eventful(t *record.Table) bool {
	return t.Written+t.Deleted+t.ImpossibleCount > 0 || t.Mode == connect.Replace && t.Status == record.Done && !t.Virtual
}
