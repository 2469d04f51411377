package mirror

import (
	"context"

	"spile/dest/rules"
)

// standing is what can be done with a table.
type standing int

const (
	missing standing = iota
	foreign
	// sound is a table whose files and keys agree with its receipt.
	sound
	// keysLost is one whose keys are in another project, or nowhere.
	keysLost
	// broken is one whose files do not agree with its receipt.
	broken
	// rebuilding is one whose folder this project has deleted and not yet filled again.
	rebuilding
)

// reloadNote is added to the run id of a table that must be loaded whole. The
// plan shows it as its reason, and a write that expects it holds all the rows.
const reloadNote = " (this project cannot continue it, and replaces the table)"

// standing also returns the entry to show for the table, which is nil for a missing one.
func (t *table) standing(ctx context.Context) (*rules.Entry, standing, error) {
	r := t.receipt
	switch {
	case t.isForeign():
		return &rules.Entry{}, foreign, nil
	case r == nil || r.Sequence == 0:
		return t.absent()
	case t.isBroken():
		return toReload(r.entry), broken, nil
	case len(r.Staged) > 0 && t.highest < r.first():
		// Fabric has seen nothing of this publish yet.
		if r.Sequence == 1 {
			return t.absent()
		}
		var err error
		if r, err = t.readReceipt(ctx, r.Sequence-1); err != nil {
			return nil, missing, err
		}
	}
	if !t.memory.holds(r) {
		return toReload(r.entry), keysLost, nil
	}
	return &r.entry, sound, nil
}

func (t *table) absent() (*rules.Entry, standing, error) {
	entry, err := t.memory.rebuilt(t.store.String())
	if entry == nil {
		return nil, missing, err
	}
	return entry, rebuilding, nil
}

func toReload(entry rules.Entry) *rules.Entry {
	entry.Mark.RunID += reloadNote
	entry.Outcome.Rows = 0
	return &entry
}
