package plan

import (
	"errors"
	"fmt"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/state"
)

func (b *builder) published() []*Table {
	var tables []*Table
	for _, t := range b.group.Tables {
		if t.Published() {
			tables = append(tables, t)
		}
	}
	return tables
}

// chooseVariant sets the group's variant, the day from which its dates count,
// and how each table is written.
func (b *builder) chooseVariant() error {
	g := b.group
	g.Variant, g.initialBegan = model.Initial, b.Now
	if g.Reason = b.whyInitial(); g.Reason == "" {
		last := b.State.Tables[state.Key(b.published()[0].Model.Name)]
		g.Variant, g.initialBegan, g.initialAnchor = model.Delta, last.InitialBegan, last.InitialAnchor
		g.Reason = "last read on " + last.ReadBegan.In(b.Now.Location()).Format("2006-01-02 15:04")
	}
	deltas := b.elements.Deltas(b.Package, b.Task, b.System)
	err := b.eachTable(func(t *Table) error {
		if t.Model.Virtual {
			return nil
		}
		realTime, delta := deltas[t.Model.Name]
		if t.Mode = b.mode(t.Model, realTime); t.Query.Track {
			b.track(t)
		}
		return b.claim(t, delta)
	})
	if b.anchor = b.lastRead(); g.Variant == model.Initial {
		g.initialAnchor = b.anchor
	}
	return err
}

const changed = "tables, fields, relations or filter values have changed since the last run"

// whyInitial returns the reason for the Initial Variant, or "" if there is none.
func (b *builder) whyInitial() string {
	switch {
	case b.Reload:
		return "a reload was asked for"
	case b.Task.DataStrategy.Fresh():
		return "every run writes new tables"
	case len(b.published()) == 0:
		return "there is no result table"
	}
	runs := map[string]bool{}
	for _, t := range b.published() {
		name := t.Model.Name
		last, known := b.State.Tables[state.Key(name)]
		stored, exists := b.Stored[name]
		switch runs[last.RunID] = true; {
		case !known && exists:
			return fmt.Sprintf("this project has no record of the run that wrote %s", name)
		case !known:
			return fmt.Sprintf("%s has not been loaded before", name)
		case b.Stored != nil && !exists:
			return fmt.Sprintf("%s is no longer in the destination", name)
		case b.Stored != nil && stored.Mark.RunID != last.RunID:
			return fmt.Sprintf("%s was last written by another run, %s", name, stored.Mark.RunID)
		case b.Stored != nil && stored.Rows != last.Rows:
			return fmt.Sprintf("%s has %d rows, and the last run left %d", name, stored.Rows, last.Rows)
		case last.Source.Conflicts(b.Identity):
			return fmt.Sprintf("%s was last read from another SAP system or client", name)
		case last.Fingerprint != b.group.fingerprint || len(runs) > 1:
			return changed
		case t.Query.Track && b.State.Subscriptions[state.Key(name)].Token == "":
			return fmt.Sprintf("there is no delta token for %s", name)
		case t.Query.Track && last.Source.User != b.Identity.User:
			return fmt.Sprintf("the delta token for %s belongs to another user", name)
		}
	}
	return ""
}

func (b *builder) mode(t model.Table, realTime bool) connect.Mode {
	switch strategy := b.Task.DataStrategy.Effective(t.Strategy); {
	case strategy == model.Layout:
		return connect.Layout
	case strategy == model.Overwrite, b.Reload:
		return connect.Replace
	case strategy == model.Merge:
		return connect.Merge
	case realTime:
		return connect.AppendNew
	}
	return connect.Append
}

// track continues a Delta Load. One that starts anew replaces the table, since
// nothing will tell which rows were deleted meanwhile.
func (b *builder) track(t *Table) {
	name := t.Model.Name
	if b.group.Variant == model.Delta {
		t.Query.Token = b.State.Subscriptions[state.Key(name)].Token
	} else if t.Mode == connect.Merge {
		if t.Mode = connect.Replace; b.Stored[name].Rows > 0 || b.Stored == nil {
			b.warn("table %s is reloaded in full, which also drops the rows deleted meanwhile: %s", name, b.group.Reason)
		}
	}
}

// ReloadAdvice is the remedy where a table cannot take what would be added to it.
const ReloadAdvice = "reload the Task from Initial (--initial), which replaces its tables"

// claim notes which run the result table must carry, and refuses to write where
// that would double or mix rows.
func (b *builder) claim(t *Table, delta bool) error {
	if (t.Mode == connect.Merge || t.Mode == connect.AppendNew || t.Query.Track) && len(t.Result.Keys()) == 0 {
		remedy := map[bool]string{true: "name the fields of a key, or "}[b.Package.Connection == model.OData]
		return fmt.Errorf("%s has no key to match rows by: %schoose the strategy overwrite", t.Model.Source, remedy)
	}
	stored, exists := b.Stored[t.Model.Name]
	if last, known := b.State.Tables[state.Key(t.Model.Name)]; b.Stored == nil && known && !b.Task.DataStrategy.Fresh() {
		// The publish fails if this belief is wrong.
		stored, exists = connect.Stored{Mark: connect.Mark{RunID: last.RunID, Source: last.Source}, Rows: 1}, true
	} else if owner := stored.Mark.Owner; exists && owner.Task == "" {
		return fmt.Errorf("%w: Spile did not make it; remove it, or choose another alias or schema", connect.ErrForeign)
	} else if exists && !owner.Is(b.Task.Name, b.System) {
		return fmt.Errorf("%w: Task %s wrote it for system %s; remove it, or choose another database or schema",
			connect.ErrForeign, owner.Task, owner.System)
	}
	t.Expect = stored.Mark.RunID
	if err := b.keepMasks(t); err != nil {
		return err
	}
	source := t.Model.Source
	if t.Report != nil {
		source = t.Report.Described.Program
	}
	switch was := stored.Mark.Source; {
	case !exists || stored.Rows == 0 || t.Mode == connect.Replace || t.Mode == connect.Layout:
	case was.Conflicts(b.Identity):
		return fmt.Errorf("it holds rows of SAP system %s client %s, and this is %s client %s: %s",
			was.SystemID, was.Client, b.Identity.SystemID, b.Identity.Client, ReloadAdvice)
	case stored.Source.Name != "" && stored.Source.Name != source:
		return fmt.Errorf("it holds rows of %s, and now reads %s: %s", stored.Source.Name, source, ReloadAdvice)
	case delta && b.group.Variant == model.Initial && t.Mode != connect.Merge:
		return errors.New("appending the Initial Variant again would mix its rows with those that are there (" +
			b.group.Reason + "): " + ReloadAdvice)
	case t.Mode == connect.Merge && b.group.Reason == changed:
		b.warn("table %s: its settings have changed. Rows that they no longer select stay as they were, "+
			"and a removed field becomes NULL in the others; for a clean result, %s", t.Model.Name, ReloadAdvice)
	}
	return nil
}
