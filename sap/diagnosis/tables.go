package diagnosis

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spile/sap/rfc"
	"spile/sap/tables"
)

// longestName is the length of a table's name.
const longestName = 30

func (v *visit) tables(ctx context.Context) error {
	var all []need
	for _, table := range v.needs.Tables {
		all = append(all, need{table: table, loss: loss{"a Package cannot read " + table, true}})
	}
	for _, n := range append(all, supportingTables(v.needs)...) {
		if err := v.table(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) table(ctx context.Context, n need) error {
	if len(n.table) > longestName {
		v.note("The system has no table %s.", n.table)
		return nil
	}
	fields, err := v.Tables.Try(ctx, n.table)
	if rfc.Raised(err, "NOT_AUTHORIZED") || rfc.Raised(err, "TABLE_NOT_AVAILABLE") {
		if served, err := v.allReadable(ctx, n.instead); served || err != nil {
			return err
		}
	}
	fault, refused := errors.AsType[*rfc.Fault](err)
	switch {
	case !refused:
		if v.sample.table == "" && len(fields) > 1 {
			v.sample.table, v.sample.fields = n.table, fields
		}
		return err
	case fault.Kind == rfc.Unauthorized:
		v.lacks(moduleAccess(fault.Module, groups[fault.Module], loss{"no table can be read", true}))
		return errBlocked
	case fault.Name == "NOT_AUTHORIZED":
		v.lacks(tableAccess(n.table, n.loss))
	case fault.Name == "TABLE_NOT_AVAILABLE":
		v.note("The system has no table %s.", n.table)
	default:
		v.note("%s could not be checked: %v", n.table, fault)
	}
	return nil
}

// allReadable is false for no tables.
func (v *visit) allReadable(ctx context.Context, names []string) (bool, error) {
	for _, name := range names {
		if _, err := v.Tables.Try(ctx, name); rfc.IsFault(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	return len(names) > 0, nil
}

func (v *visit) readModule(ctx context.Context) error {
	m, err := v.Tables.ReadModule(ctx)
	if err != nil {
		return err
	}
	v.fact("Read module", m.Name)
	v.result.Notes = append(v.result.Notes, m.Warnings...)
	generation, err := v.generation(ctx, m)
	v.fact("Generation", generation)
	return err
}

func (v *visit) generation(ctx context.Context, m tables.ReadModule) (string, error) {
	const rewritten = "which sorts, and reads string and RAW fields"
	switch {
	case m.Name != tables.StandardModule:
		return fmt.Sprintf("rows of up to %d characters, %s", m.Width, map[bool]string{true: "sorted", false: "not sorted"}[m.Sorts]), nil
	case !m.Sorts && len(m.Warnings) > 0:
		return "used as 1, the oldest", nil
	case !m.Sorts && !m.Long:
		return "1, which neither sorts nor reads string and RAW fields", nil
	case v.sample.table == "":
		return "2 or 3, " + rewritten, nil
	}
	// The second generation gives fields in the dictionary's order, whatever order is asked for.
	asked := []string{v.sample.fields[1], v.sample.fields[0]}
	got, err := v.Tables.Try(ctx, v.sample.table, asked...)
	if slices.Equal(got, asked) {
		return "3, " + rewritten, err
	}
	return "2, " + rewritten, err
}
