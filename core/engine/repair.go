package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"spile/core/connect"
	"spile/core/durable"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/state"
	"spile/core/verify"
)

// mend is a verified group that has differences which a repair can end.
type mend struct {
	dir    string
	system string
	at     connect.Location
	// tables has all of the group's result tables, since they must carry one run id.
	tables []mendedTable
}

type mendedTable struct {
	*plan.Comparison
	// read is the verification's record of the table.
	read   record.Table
	found  *verify.Table
	remedy verify.Remedy
}

// token is the file that exists until a run or a verification clears the spool.
func (m *mend) token() string { return filepath.Join(m.dir, "verified") }

// admit tells each table that differs why it cannot be repaired, and reports
// whether one can.
func (m *mend) admit(keysOnly bool) (some bool) {
	// The next run goes on as a delta, so a repair must not vouch for rows that it leaves unexplained.
	doubted := slices.IndexFunc(m.tables, func(t mendedTable) bool {
		return t.Stored.Rows != t.Last.Rows && (!t.found.Compared() || len(t.Columns.Keys()) == 0 || hasStrayRepeats(t.Comparison, t.found))
	})
	for _, t := range m.tables {
		switch {
		case t.found.Verdict != verify.Differs:
		case len(t.Columns.Keys()) == 0:
			t.found.NoRepair = "rows are repaired by their key, and it has none: " + plan.ReloadAdvice
		case hasStrayRepeats(t.Comparison, t.found):
			t.found.NoRepair = "it repeats keys more often than its runs are known to have appended them: " + plan.ReloadAdvice
		case t.Overtakes && t.found.Missing+t.found.Different > 0:
			t.found.NoRepair = "its delta may be yet to append these rows, which would double them: " +
				"run the Task and verify again, or " + plan.ReloadAdvice
		case keysOnly:
			t.found.NoRepair = "only keys were read: verify all values to repair it"
		case doubted >= 0:
			t.found.NoRepair = fmt.Sprintf("it is published together with %s, which something else has written to and "+
				"which cannot be repaired: %s", m.tables[doubted].found.Name, plan.ReloadAdvice)
		default:
			some = true
		}
	}
	return some
}

// Discard removes the rows that were kept for a repair. It leaves those of a
// repair that the next run is to finish.
func (v *Verification) Discard() (err error) {
	for _, m := range v.mends {
		if begun, statErr := durable.Exists(filepath.Join(m.dir, manifestName)); statErr != nil {
			err = errors.Join(err, statErr)
		} else if !begun {
			err = errors.Join(err, durable.RemoveAll(m.dir))
		}
	}
	return err
}

// ErrOutdated means that a verification no longer describes the result tables.
var ErrOutdated = errors.New("the Task or its tables have changed since the verification: verify again")

// Repair is what is to be published of a verification.
type Repair struct {
	run          *run
	findings     []record.Finding
	systems      []*record.System
	publications []*publication
}

// PlanRepair makes sure that the tables are still as they were verified. remove is
// 0, or confirms the number of surplus rows, which then go. The caller holds the
// Task's lock until the repair has run.
func PlanRepair(ctx context.Context, job Job, v *Verification, remove int64) (repair *Repair, err error) {
	found := v.Repairable()
	switch {
	case remove != 0 && remove != found.Surplus:
		return nil, fmt.Errorf("nothing was changed: the number of surplus rows that a repair would remove is %d, not %d", found.Surplus, remove)
	case found.Missing+found.Different+remove == 0:
		return nil, errors.New("there is no row to add or correct")
	case job.Task.Destination != v.Destination || !slices.Equal(job.Files, v.files):
		return nil, ErrOutdated
	}
	repair = &Repair{run: &run{Job: job}, findings: findings(v.Report, remove > 0)}
	if repair.run.destination, err = job.destination(); err != nil {
		return nil, err
	}
	for _, system := range v.systems {
		system.Groups = []*record.Group{}
		repair.systems = append(repair.systems, &system)
	}
	for _, m := range v.mends {
		p := m.publication(job, remove > 0)
		if !slices.ContainsFunc(p.Group.Tables, func(w connect.Write) bool { return w.Mode != connect.Layout }) {
			continue
		}
		if err := m.checkCurrent(ctx, repair.run.destination); err != nil {
			return nil, err
		}
		system := repair.systems[slices.IndexFunc(repair.systems, func(s *record.System) bool { return s.Name == m.system })]
		system.At, system.Groups = m.at, append(system.Groups, p.Record)
		repair.publications = append(repair.publications, p)
	}
	return repair, nil
}

func findings(report verify.Report, remove bool) (all []record.Finding) {
	for _, t := range report.Tables {
		f := record.Finding{System: t.System, Table: t.Name, InSAP: t.SAP.Rows, Missing: t.Missing, Surplus: t.Surplus, Different: t.Different}
		switch {
		case t.Verdict == verify.Skipped:
			continue
		case t.Verdict == verify.Unverified:
			f.Unverified = t.Reason
		case t.NoRepair != "":
			f.Left, f.Reason = t.Total(), t.NoRepair
		case t.Surplus > 0 && !remove:
			f.Left, f.Reason = t.Surplus, "surplus rows were kept, and SAP may have archived them"
		}
		all = append(all, f)
	}
	return all
}

func (m *mend) checkCurrent(ctx context.Context, destination connect.Destination) error {
	if kept, err := durable.Exists(m.token()); err != nil {
		return err
	} else if !kept {
		return ErrOutdated
	}
	var names []string
	for _, t := range m.tables {
		names = append(names, t.found.Name)
	}
	stored, err := destination.Inspect(ctx, m.at, names)
	if err == nil && slices.ContainsFunc(m.tables, func(t mendedTable) bool {
		now := stored[t.found.Name]
		return now.Mark.RunID != t.Stored.Mark.RunID || now.Rows != t.Stored.Rows
	}) {
		return ErrOutdated
	}
	return err
}

// publication changes nothing in mark and state but the run id and the number of
// rows, so the next delta goes on from where the last run read.
func (m *mend) publication(job Job, remove bool) *publication {
	p := &publication{dir: m.dir, manifest: manifest{
		Format: manifestFormat, Destination: job.Task.Destination, State: state.New(),
		Group:  connect.Group{At: m.at, Mark: m.tables[0].Stored.Mark},
		Record: &record.Group{Status: record.Read, Reason: "a repair of what a verification found"},
	}}
	p.Group.Mark.RunID = job.RunID
	for _, t := range m.tables {
		write, last := t.write(remove), t.Last
		last.RunID = job.RunID
		p.Group.Tables, p.State.Tables[state.Key(write.Table)] = append(p.Group.Tables, write), last
		p.Record.Tables = append(p.Record.Tables, t.recordOf(write))
	}
	return p
}

// write corrects a table that keeps history as its runs do, by a further row.
func (t mendedTable) write(remove bool) connect.Write {
	w := connect.Write{
		Table: t.found.Name, Source: t.Stored.Source, Columns: t.Columns, Mode: connect.Layout,
		Expect: t.Stored.Mark.RunID,
	}
	if t.found.Verdict != verify.Differs || t.found.NoRepair != "" {
		return w
	}
	w.Files = t.remedy.Rows.Files
	if remove && t.remedy.Surplus.Count > 0 {
		w.Deletion = &connect.Deletion{Columns: t.Columns.Keys(), Files: t.remedy.Surplus.Files}
	}
	switch {
	case len(w.Files) == 0 && w.Deletion == nil:
	case t.History:
		w.Mode = connect.Append
	default:
		w.Mode = connect.Merge
	}
	return w
}

// recordOf takes from the verification how the table was selected.
func (t mendedTable) recordOf(w connect.Write) *record.Table {
	rec := &record.Table{
		Name: w.Table, Source: t.read.Source, Mode: w.Mode, Status: record.Read, Started: t.read.Started, Ended: t.read.Ended,
		Filters: t.read.Filters, Relations: t.read.Relations, Where: t.read.Where, Before: new(t.Stored.Rows),
	}
	after := t.Stored.Rows
	if rows := t.remedy.Rows; w.Mode != connect.Layout {
		rec.Read, rec.Content = rows.Count, contentOf(t.Columns, rows)
		if after += rows.Count; w.Mode == connect.Merge {
			after = t.found.SAP.Rows + t.found.Surplus
		}
	}
	if w.Deletion != nil {
		after -= t.found.Surplus
	}
	rec.Foreseen = &after
	return rec
}

// Run publishes the repair as a run does its groups, and keeps its record in
// tracker, to the final status.
func (r *Repair) Run(ctx context.Context, tracker *record.Tracker) {
	r.run.tracker = tracker
	tracker.Update(func(rec *record.Run) { rec.Systems, rec.Findings = r.systems, r.findings })
	r.run.publishAll(ctx, r.publications)
	tracker.Update(func(rec *record.Run) { conclude(ctx, rec, checkForeseen(rec)) })
}

// checkForeseen fails a repair that has lost or doubled a row.
func checkForeseen(rec *record.Run) (err error) {
	for s, g := range rec.Groups() {
		for _, t := range g.Tables {
			if t.Counted != nil && *t.Counted != *t.Foreseen {
				err = errors.Join(err, fmt.Errorf("%s: table %s should have %d rows after the repair, and has %d: verify again", s.Name, t.Name, *t.Foreseen, *t.Counted))
			}
		}
	}
	return err
}
