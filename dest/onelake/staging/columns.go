package staging

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/dest/rules"
)

// The columns that [Read] adds, and the one that Open Mirroring does.
const (
	FileIndex = "file_index"
	RowNumber = "file_row_number"
	RowMarker = "__rowMarker__"
)

// Name returns the name of a field's column. Delta allows no blanks and none
// of ,;{}()= in it.
func Name(field string) string {
	if slices.ContainsFunc([]string{FileIndex, RowNumber, RowMarker}, func(taken string) bool { return strings.EqualFold(taken, field) }) {
		return field + "_"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(",;{}()=", r) {
			return '_'
		}
		return r
	}, field)
}

// Columns returns the columns that hold fields in Fabric, which has no type
// for a time of day: that is text, as 23:59:59.
func Columns(fields data.Schema) data.Schema {
	columns := slices.Clone(fields)
	for i, c := range fields {
		if columns[i].Name, columns[i].Kind = Name(c.Name), c.Stored(); c.Stored() == data.Time {
			columns[i].Kind = data.Text
		}
	}
	return columns
}

// Check refuses fields that cannot all become columns.
func Check(fields data.Schema) error {
	if err := duck.CheckColumns(fields); err != nil {
		return err
	}
	seen := map[string]string{}
	for _, c := range fields {
		name := strings.ToUpper(Name(c.Name))
		if other, taken := seen[name]; taken {
			return fmt.Errorf("the fields %q and %q would both be the column %s: leave one out", other, c.Name, Name(c.Name))
		}
		seen[name] = c.Name
	}
	return nil
}

// Evolve is [rules.Evolve], for fields that must pass [Check].
func Evolve(old, next data.Schema) (data.Schema, error) {
	evolved, err := rules.Evolve(old, next)
	if err != nil {
		return nil, err
	}
	if err := Check(evolved); err != nil {
		return nil, fmt.Errorf("%w: with room for old and new values, %w", connect.ErrIncompatible, err)
	}
	return evolved, nil
}

// Retyped returns the position of the first old field whose column has another
// type after [Evolve], or -1.
func Retyped(old, evolved data.Schema) int {
	for i, c := range old {
		if duck.Type(c) != duck.Type(evolved[i]) {
			return i
		}
	}
	return -1
}
