package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/state"
)

// Verification asks for a plan that reads what the result tables should hold,
// and touches no subscription and no report.
type Verification struct {
	KeysOnly bool
}

// Comparison says how a result table is set against SAP.
type Comparison struct {
	// Omitted says why it is not. Void is set if no run puts rows into it.
	Omitted string
	Void    bool
	// Stored and Last are what the destination and the delta state say of it.
	Stored connect.Stored
	Last   state.Table
	// Columns is the table's Result in the types that the destination has.
	Columns data.Schema
	// History is set where runs add rows under keys that are there.
	History bool
	// Overtakes is set where the next run may append what a repair has added.
	Overtakes bool
	Notes     []string
}

const (
	omittedReport = "a report is never run to verify it: it may change data in SAP, and its output is of the moment"
	runFirst      = "run the Task first"
)

// buildVerification plans the Initial Variant, as the group's tables were loaded with it.
func (b *builder) buildVerification() error {
	g := b.group
	g.Variant = model.Initial
	if t := g.Tables[0]; t.Report != nil {
		t.Comparison, t.unread = &Comparison{Omitted: omittedReport}, true
		return nil
	}
	if err := b.eachTable(b.describe); err != nil {
		return err
	}
	if err := b.planMasks(); err != nil {
		return err
	}
	g.fingerprint = b.fingerprint()
	deltas := b.elements.Deltas(b.Package, b.Task, b.System)
	modes, last := map[*Table]connect.Mode{}, state.Table{}
	for _, t := range g.Tables {
		realTime, delta := deltas[t.Model.Name]
		if t.Published() {
			modes[t] = b.mode(t.Model, realTime)
			if err := b.planComparison(t, modes[t], delta); err != nil {
				return err
			}
			last = t.Comparison.Last
		} else if !t.Model.Virtual {
			t.Comparison = &Comparison{Omitted: "this system has no " + t.Model.Source, Void: true}
		}
	}
	if err := b.relateAsLoaded(last, modes); err != nil {
		return err
	}
	b.spareNeedless()
	return nil
}

func (b *builder) planComparison(t *Table, mode connect.Mode, delta bool) error {
	name := t.Model.Name
	c := &Comparison{Stored: b.Stored[name], Last: b.State.Tables[state.Key(name)], History: mode == connect.Append}
	if c.Overtakes = c.History && delta && b.initialOvertakesDelta(c.Last.ReadBegan); mode == connect.Layout {
		t.Mode = mode
	}
	if err := b.keepMasks(t); err != nil {
		return t.Blame(err)
	}
	if err := b.checkLoaded(t, c); err != nil {
		return err
	}
	if t.Comparison = c; b.Verify.KeysOnly && len(t.Result.Keys()) > 0 {
		t.Result, t.Query.Columns = t.Result.Keys(), t.Query.Columns.Keys()
	}
	for _, column := range t.Result {
		stored, _ := c.Stored.Columns.Find(column.Name)
		c.Columns = append(c.Columns, stored)
	}
	switch {
	case mode == connect.Layout:
		c.Omitted, c.Void = "under Layout no run reads its rows", true
	case mode == connect.Replace && delta && c.Last.Variant == model.Delta:
		c.Omitted = "it was overwritten with a delta, and what that held cannot be read again"
	}
	return nil
}

// initialOvertakesDelta reports whether the group's Initial Variant, read as of
// the last run, can select rows that a delta is yet to bring. It cannot where both
// variants differ only in ranges that end on the same relative day, and not in the future.
func (b *builder) initialOvertakesDelta(last time.Time) bool {
	last = last.In(b.Now.Location())
	thatDay := time.Date(last.Year(), last.Month(), last.Day(), 0, 0, 0, 0, time.UTC)
	overtakes := func(relation model.FilterRelation) bool {
		f, _ := b.Package.Filter(relation.Filter)
		initial, delta := b.Task.ValuesFor(f, b.System, model.Initial), b.Task.ValuesFor(f, b.System, model.Delta)
		if slices.Equal(initial, delta) {
			return false
		} else if f.Condition != model.Between || len(initial) != 2 || len(delta) != 2 || initial[1] != delta[1] {
			return true
		}
		end, err := model.ParseDay(initial[1])
		return err != nil || !end.Relative() || end.At(last).After(thatDay)
	}
	return slices.ContainsFunc(b.elements.Tables, func(t model.Table) bool {
		return b.Task.Tracks(t) || slices.ContainsFunc(t.Filters, overtakes) ||
			slices.ContainsFunc(t.DependsOn, func(d model.Dependency) bool { return d.DeltaOnly })
	})
}

// checkLoaded refuses a table of which the delta state does not know how it came
// to be. Unlike a run it accepts another number of rows, which is what it is to explain.
func (b *builder) checkLoaded(t *Table, c *Comparison) error {
	name := t.Model.Name
	_, exists := b.Stored[name]
	var why string
	switch first := b.State.Tables[state.Key(b.published()[0].Model.Name)]; {
	case c.Last.RunID == "" && !exists:
		why = name + " has not been loaded"
	case !exists:
		why = name + " is no longer in the destination"
	case c.Stored.Mark.RunID != c.Last.RunID:
		why = "this project has no record of the run that last wrote " + name
	case c.Last.Source.Conflicts(b.Identity):
		return fmt.Errorf("%s was read from another SAP system or client", name)
	case c.Last.Fingerprint != b.group.fingerprint || c.Last.RunID != first.RunID:
		why = changed
	default:
		return b.checkColumns(t, c)
	}
	return errors.New(why + ": " + runFirst)
}

func (b *builder) checkColumns(t *Table, c *Comparison) error {
	for _, column := range t.Result {
		if _, ok := c.Stored.Columns.Find(column.Name); !ok {
			return fmt.Errorf("%s lacks the column %s: %s", t.Model.Name, column.Name, runFirst)
		}
	}
	if former := c.Stored.Columns.Select(func(held data.Column) bool { return t.Result.Index(held.Name) < 0 }); len(former) > 0 {
		c.note("the Package no longer has %s: that is not compared, and NULL in repaired rows", strings.Join(former.Names(), ", "))
	}
	if c.Stored.Rows != c.Last.Rows {
		c.note("it has %d rows and the last run left %d, so something else has written to it", c.Stored.Rows, c.Last.Rows)
	}
	return nil
}

func (c *Comparison) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// relateAsLoaded counts lower bounds as the load did with which a table's rows
// begin. Upper bounds count from now, unless the group appends: the next run
// would add again what a repair had taken from days that are still to be read.
func (b *builder) relateAsLoaded(last state.Table, modes map[*Table]connect.Mode) error {
	since := last.ReadBegan
	for _, mode := range modes {
		if mode != connect.Replace && mode != connect.Layout {
			since = cmp.Or(last.InitialAnchor, last.InitialBegan)
		}
		if mode == connect.Append {
			b.Now = last.ReadBegan.In(b.Now.Location())
		}
	}
	b.group.initialBegan = last.InitialBegan
	return errors.Join(b.planRealTimes(), b.eachTable(func(t *Table) error {
		if b.anchor = since; modes[t] == connect.Replace {
			b.anchor = last.ReadBegan
		}
		err := b.relate(t)
		if t.Comparison != nil {
			t.noteLimits(b.anchor, since)
		}
		t.Query.Track, t.Deletion = false, nil
		return err
	}))
}

// noteLimits says why the table may differ from SAP although every run was right.
func (t *Table) noteLimits(own, group time.Time) {
	c := t.Comparison
	active := slices.DeleteFunc(slices.Clone(t.Dependencies), func(d Dependency) bool { return !d.Active })
	if masked := t.Result.Select(func(c data.Column) bool { return c.MaskKey != "" }); len(masked) > 0 {
		c.note("pseudonyms are compared and shown for %s", strings.Join(masked.Names(), ", "))
	}
	if len(t.Result.Keys()) == 0 {
		c.note("it has no key, so whole rows are compared, and a changed one is both missing and surplus")
	}
	if slices.ContainsFunc(active, func(d Dependency) bool { return len(d.Probes) > 0 }) {
		c.note("only documents that are numbered up to the present levels are read, so after a level has fallen later ones are surplus")
	}
	if len(active) > 0 && !own.Equal(group) {
		c.note("it is overwritten while its group keeps earlier rows, so rows of earlier periods may be missing")
	}
	if t.Deletion != nil && !t.Deletion.Confirm {
		c.note("its deletions are not confirmed, so a row that they removed and SAP still has is missing")
	}
}

// spareNeedless leaves unread what no compared table depends on, such as change
// documents that only serve the Delta Variant.
func (b *builder) spareNeedless() {
	needed, asked := map[string]bool{}, map[*RealTime]bool{}
	for _, t := range slices.Backward(b.group.Tables) {
		compared := t.Comparison != nil && t.Comparison.Omitted == ""
		t.unread = !compared && !slices.ContainsFunc(t.Feeds, func(f Feed) bool { return needed[f.Repository.Name] })
		t.Dependencies = slices.DeleteFunc(t.Dependencies, func(d Dependency) bool { return !d.Active || !t.Reads() })
		for _, d := range t.Dependencies {
			needed[d.Repository.Name] = true
			for _, p := range d.Probes {
				asked[p.RealTime] = true
			}
		}
	}
	for _, t := range b.group.Tables {
		t.Feeds = slices.DeleteFunc(t.Feeds, func(f Feed) bool { return !needed[f.Repository.Name] })
	}
	b.group.RealTime = slices.DeleteFunc(b.group.RealTime, func(r *RealTime) bool { return !asked[r] })
}
