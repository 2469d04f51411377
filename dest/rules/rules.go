// Package rules decides what is the same for every destination: whether a
// table may be written or dropped, and how its columns may change.
package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
)

// CheckGroup refuses a group that contradicts itself.
func CheckGroup(group connect.Group) error {
	if group.Mark.RunID == "" || group.Mark.Owner == (connect.Owner{}) {
		return errors.New("a publish needs a run id and an owner")
	}
	for i, w := range group.Tables {
		same := func(other connect.Write) bool { return strings.EqualFold(other.Table, w.Table) }
		if slices.ContainsFunc(group.Tables[:i], same) {
			return fmt.Errorf("table %s comes twice in one publish", w.Table)
		}
		if err := checkWrite(w); err != nil {
			return fmt.Errorf("table %s: %w", w.Table, err)
		}
	}
	return nil
}

func checkWrite(w connect.Write) error {
	keys := w.Columns.Keys()
	switch w.Mode {
	case connect.Replace, connect.Append, connect.Layout:
	case connect.Merge, connect.AppendNew:
		if len(keys) == 0 {
			return fmt.Errorf("the mode %s needs a key", w.Mode)
		}
	default:
		return fmt.Errorf("there is no mode %q", w.Mode)
	}
	if w.Deletion == nil {
		return nil
	}
	if len(w.Deletion.Columns) == 0 {
		return errors.New("a deletion needs at least one field")
	}
	for _, c := range w.Deletion.Columns {
		key, ok := keys.Find(c.Name)
		switch {
		case !ok:
			return fmt.Errorf("a deletion has the field %s, which is not in the key", c.Name)
		case key.Stored() != c.Stored():
			return fmt.Errorf("a deletion has the field %s as %s, and the key has it as %s", c.Name, c.Stored(), key.Stored())
		}
	}
	return nil
}

// Owned returns an error that wraps ErrForeign unless the mark is the owner's.
func Owned(mark connect.Mark, owner connect.Owner) error {
	switch {
	case mark.RunID == "":
		return fmt.Errorf("%w: Spile did not make it", connect.ErrForeign)
	case mark.Owner != owner:
		return fmt.Errorf("%w: Task %s wrote it for system %s", connect.ErrForeign, mark.Owner.Task, mark.Owner.System)
	}
	return nil
}

// Admit decides whether the run may write a table that carries the mark found,
// which is nil if the table is missing. done means that it already has.
func Admit(found *connect.Mark, run connect.Mark, expect string) (done bool, err error) {
	if found == nil {
		if expect != "" {
			return false, fmt.Errorf("%w: it is gone", connect.ErrMoved)
		}
		return false, nil
	}
	if err := Owned(*found, run.Owner); err != nil {
		return false, err
	}
	if found.RunID != run.RunID && found.RunID != expect {
		return false, fmt.Errorf("%w: run %s wrote it", connect.ErrMoved, found.RunID)
	}
	return found.RunID == run.RunID, nil
}

// Evolve returns the columns of a table that holds both its old rows and new
// ones: the old columns, widened where need be, and then the added ones. If
// there is no such table the error wraps ErrIncompatible.
func Evolve(old, next data.Schema) (data.Schema, error) {
	for _, key := range old.Keys() {
		if c, _ := next.Find(key.Name); !c.Key {
			return nil, fmt.Errorf("%w: %s is no longer in the key", connect.ErrIncompatible, key.Name)
		}
	}
	evolved := slices.Clone(old)
	for _, c := range next {
		i := old.Index(c.Name)
		switch {
		case c.Key && (i < 0 || !old[i].Key):
			return nil, fmt.Errorf("%w: %s is new in the key", connect.ErrIncompatible, c.Name)
		case i < 0:
			evolved = append(evolved, c)
		case old[i].MaskKey != c.MaskKey:
			return nil, fmt.Errorf("%w: %s is not masked as it was", connect.ErrIncompatible, c.Name)
		case !compatible(old[i], c):
			return nil, fmt.Errorf("%w: %s was %s and is now %s", connect.ErrIncompatible, c.Name, spell(old[i]), spell(c))
		default:
			evolved[i] = widen(old[i], c)
		}
	}
	return evolved, nil
}

func compatible(old, next data.Column) bool {
	textual := func(c data.Column) bool { return c.Kind == data.Text || c.Kind == data.Digits }
	padded := func(c data.Column) bool { return c.Kind == data.Digits || c.Kind == data.Binary }
	if old.Key && old.Length != next.Length && (padded(old) || padded(next)) {
		return false // the source now spells 001 as 000001, so old keys would match nothing
	}
	return old.Kind == next.Kind || (textual(old) && textual(next))
}

// widen returns next with room for the values of old, under old's name.
func widen(old, next data.Column) data.Column {
	next.Name = old.Name
	if old.Kind != next.Kind {
		next.Kind = data.Text
	}
	switch {
	case next.Kind == data.Decimal:
		whole := max(old.Length-old.Scale, next.Length-next.Scale)
		next.Scale = max(old.Scale, next.Scale)
		next.Length = whole + next.Scale
	case old.Length == 0 || next.Length == 0:
		next.Length = 0
	default:
		next.Length = max(old.Length, next.Length)
	}
	return next
}

func spell(c data.Column) string {
	if c.Kind == data.Decimal {
		return fmt.Sprintf("%s(%d,%d)", c.Kind, c.Length, c.Scale)
	}
	return fmt.Sprintf("%s(%d)", c.Kind, c.Length)
}
