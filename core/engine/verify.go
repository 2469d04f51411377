package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/durable"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/spool"
	"spile/core/state"
	"spile/core/verify"
)

// Verification is a report with the spooled rows that a repair needs. The next
// run or verification of the Task removes those, as Discard does.
type Verification struct {
	verify.Report
	mends []*mend
	// systems says who read each system that was reached, and with which warnings.
	systems []record.System
	// files is those of the Package and the Task that SAP was read with.
	files []record.File
}

// verifiedMark is in the names of the spool folders of a verification.
const verifiedMark = "verified-"

// verifier is a verification under way.
type verifier struct {
	*run
	scanner connect.Scanner
	limit   int
	log     *verify.Log
	result  *Verification
}

// Verify reads SAP again and compares it with the Task's result tables, of whose
// differences it lists limit of each kind. It changes neither the destination nor
// the delta state, and keeps its progress in tracker. The caller holds the Task's lock.
func Verify(ctx context.Context, job Job, how plan.Verification, limit int, tracker *record.Tracker) (*Verification, error) {
	job.verifying = &how
	v := verifier{run: &run{Job: job, tracker: tracker}, limit: limit, result: &Verification{files: job.Files, Report: verify.Report{
		Format: verify.Format, Task: job.Task.Name, Destination: job.Task.Destination, KeysOnly: how.KeysOnly,
		Started: job.Began, Tables: []*verify.Table{},
	}}}
	if err := v.prepare(); err != nil {
		return nil, err
	}
	differences := job.Access.Dir.Differences(job.Task.Name)
	v.log = verify.NewLog(differences)
	err := errors.Join(v.carryOut(ctx), v.log.Close(), durable.RemoveAll(job.Access.Dir.Attachments(job.Task.Name, job.RunID)))
	if err = errors.Join(context.Cause(ctx), err); err != nil {
		return nil, errors.Join(err, v.result.Discard(), durable.Remove(differences))
	}
	report := &v.result.Report
	report.Verdict, report.Ended, report.Warnings = report.Judge(), job.Access.Now(), tracker.Snapshot().Warnings()
	if report.Verdict == verify.Differs {
		differences, err = filepath.Rel(string(job.Access.Dir), differences)
		report.File = filepath.ToSlash(differences)
	}
	return v.result, err
}

// prepare opens the destination, and clears away the last verification.
func (v *verifier) prepare() (err error) {
	if v.destination, err = v.Job.destination(); err != nil {
		return err
	}
	var ok bool
	if v.scanner, ok = v.destination.(connect.Scanner); !ok {
		return fmt.Errorf("the destination %s cannot be verified: it only hands files on, and cannot be read back", v.Task.Destination)
	}
	root := v.Access.Dir.Spools(v.Task.Name)
	names, err := durable.List(root)
	for _, name := range names {
		whole, statErr := durable.Exists(filepath.Join(root, name, manifestName))
		if err = errors.Join(err, statErr); whole {
			return errors.New("the rows of an earlier run still wait to be published: run the Task first")
		} else if err == nil && strings.Contains(name, verifiedMark) {
			err = durable.RemoveAll(filepath.Join(root, name))
		}
	}
	return errors.Join(err, durable.Remove(v.Access.Dir.Differences(v.Task.Name)))
}

// reread is what was read again from one system.
type reread struct {
	record *record.System
	// planned is nil if the system could not be planned.
	planned *System
	groups  []*publication
}

func (v *verifier) carryOut(ctx context.Context) error {
	systems := make([]reread, len(v.Task.Systems))
	v.tracker.Update(func(rec *record.Run) {
		for i, name := range v.Task.Systems {
			systems[i].record = &record.System{Name: name, Groups: []*record.Group{}}
			rec.Systems = append(rec.Systems, systems[i].record)
		}
	})
	scratchDir := v.spoolDir("scratch")
	v.scratch = spool.OpenScratch(scratchDir)
	var wg sync.WaitGroup
	for i := range systems {
		wg.Go(func() { v.readAgain(ctx, &systems[i]) })
	}
	wg.Wait()
	err := errors.Join(v.scratch.Close(), durable.RemoveAll(scratchDir))
	for _, s := range systems {
		err = errors.Join(err, v.compareSystem(ctx, s))
		for _, p := range s.groups {
			err = errors.Join(err, durable.RemoveAll(p.dir))
		}
	}
	return err
}

func (v *verifier) readAgain(ctx context.Context, s *reread) {
	planned, err := v.planSystem(ctx, v.destination, s.record.Name)
	if err == nil {
		s.groups = v.readGroups(ctx, planned, s.record)
		err = planned.source.Close()
	}
	if err == nil {
		s.planned = planned
	} else {
		v.tracker.Update(func(*record.Run) { s.record.Error = err.Error() })
	}
}

// inspectResults finds the tables where the last run left them. Unlike a run, a
// verification has nothing to do without the destination.
func (j Job) inspectResults(ctx context.Context, destination connect.Destination, s *System) (map[string]connect.Stored, error) {
	names := map[connect.Location][]string{}
	for _, name := range j.Package.ResultTables() {
		if at := j.resultsAt(s, name); at != (connect.Location{}) {
			names[at] = append(names[at], name)
		}
	}
	all := map[string]connect.Stored{}
	for at, tables := range names {
		stored, err := destination.Inspect(ctx, at, tables)
		if err != nil && !errors.Is(err, connect.ErrNoDatabase) {
			return nil, err
		}
		maps.Copy(all, stored)
	}
	return all, nil
}

func (j Job) resultsAt(s *System, table string) connect.Location {
	if j.Task.DataStrategy.Fresh() {
		return s.State.Tables[state.Key(table)].At
	}
	return s.At
}

func (v *verifier) compareSystem(ctx context.Context, s reread) error {
	if s.planned == nil {
		for _, name := range v.Package.ResultTables() {
			v.result.Tables = append(v.result.Tables, &verify.Table{System: s.record.Name, Name: name, Verdict: verify.Unverified, Reason: s.record.Error})
		}
		return nil
	}
	v.result.systems = append(v.result.systems, v.recordOf(s))
	for i, g := range s.planned.Groups {
		var read *publication
		if found := slices.IndexFunc(s.groups, func(p *publication) bool { return p.Record == s.record.Groups[i] }); found >= 0 {
			read = s.groups[found]
		}
		if err := v.compareGroup(ctx, s.planned, g.Group, s.record.Groups[i], read); err != nil {
			return err
		}
	}
	return nil
}

// recordOf returns what a repair is to say of a system, whichever of its groups it mends.
func (v *verifier) recordOf(s reread) record.System {
	rec := record.System{Name: s.record.Name, Identity: s.planned.Identity, Warnings: slices.Clone(s.record.Warnings)}
	for _, name := range v.Package.ResultTables() {
		rec.At = cmp.Or(rec.At, v.resultsAt(s.planned, name))
	}
	for _, g := range s.record.Groups {
		rec.Warnings = append(rec.Warnings, g.Warnings...)
	}
	return rec
}

// compareGroup gets no rows for a group that could not be read.
func (v *verifier) compareGroup(ctx context.Context, s *System, g *plan.Group, rec *record.Group, read *publication) error {
	m := &mend{dir: v.spoolDir(fmt.Sprint(verifiedMark, len(v.result.Tables))), system: s.Name}
	for i, t := range g.Tables {
		if t.Model.Virtual {
			continue
		}
		table := &verify.Table{System: s.Name, Name: t.Model.Name, Verdict: verify.Unverified}
		v.result.Tables = append(v.result.Tables, table)
		var remedy verify.Remedy
		switch c := t.Comparison; {
		case read == nil:
			table.Reason = rec.Error
			continue
		case c.Void:
			table.Verdict, table.Reason = verify.Skipped, c.Omitted
		case c.Omitted != "":
			table.Reason = c.Omitted
		default:
			v.tracker.Update(func(*record.Run) { rec.Tables[i].Status = record.Comparing })
			var err error
			if remedy, err = v.compareTable(ctx, v.resultsAt(s, table.Name), t, read, m.dir, table); err != nil {
				*table = verify.Table{System: s.Name, Name: table.Name, Verdict: verify.Unverified, Reason: err.Error()}
			}
		}
		v.tracker.Update(func(*record.Run) {
			if rec.Tables[i].Status = record.Skipped; table.Compared() {
				rec.Tables[i].Status = record.Done
			}
		})
		if !t.Missing {
			m.at, m.tables = v.resultsAt(s, table.Name), append(m.tables, mendedTable{t.Comparison, *rec.Tables[i], table, remedy})
		}
	}
	if !m.admit(v.verifying.KeysOnly) {
		return durable.RemoveAll(m.dir)
	}
	v.result.mends = append(v.result.mends, m)
	return durable.WriteFile(m.token(), nil)
}

func (v *verifier) compareTable(ctx context.Context, at connect.Location, t *plan.Table, read *publication, keep string, table *verify.Table) (verify.Remedy, error) {
	c := t.Comparison
	write := read.Group.Tables[slices.IndexFunc(read.Group.Tables, func(w connect.Write) bool { return w.Table == table.Name })]
	content := read.recordOf(write).Content
	table.Filters, table.Notes = t.Filters, c.Notes
	keyed := len(c.Columns.Keys()) > 0
	history := c.History && (c.Last.Repeated > 0 || !keyed) // or else a key that comes twice is named
	remedy, err := verify.Comparison{
		Columns: c.Columns, History: history, SAP: spool.Rows{Schema: write.Columns, Files: write.Files, Count: content.Rows, Sum: content.Hash},
		Scan: func(each func(data.Batch) error) error {
			return v.scanner.Scan(ctx, connect.Scan{At: at, Table: table.Name, Columns: c.Columns}, each)
		},
		Scratch: v.spoolDir("scratch"), Keep: keep, Limit: v.limit,
		Log: func(d verify.Difference) error { return v.log.Add(table, d) },
	}.Run(ctx, table)
	if err == nil && table.Destination.Rows != c.Stored.Rows {
		err = fmt.Errorf("it had %d rows when the verification began, and %d were read from it: verify again", c.Stored.Rows, table.Destination.Rows)
	}
	if err == nil && table.Verdict == verify.Equal && hasStrayRepeats(c, table) {
		err = fmt.Errorf("%d of its rows repeat a key, and its runs are known to have appended only %d such: %s",
			table.Repeated, c.Last.Repeated, plan.ReloadAdvice)
	}
	if table.Repeated > 0 {
		table.Notes = append(table.Notes, fmt.Sprintf("%d appended rows repeat a key, so the hashes differ; "+
			"a key is equal if one of its rows is as in SAP", table.Repeated))
	}
	return remedy, err
}

// hasStrayRepeats reports whether a table that keeps history repeats SAP's keys
// more often than its runs did. Nothing tells which of a key's rows do not belong.
func hasStrayRepeats(c *plan.Comparison, t *verify.Table) bool {
	shared := t.SAP.Rows - t.Missing
	return c.History && len(c.Columns.Keys()) > 0 && t.Destination.Rows-t.Surplus-shared > c.Last.Repeated
}
