package plan

import (
	"fmt"
	"slices"
	"strings"

	"spile/core/data"
)

// FitOutput makes a report's rows such that a table with the held columns can
// take them with every value as it is, and says what people need to know of it.
// A list has no types of its own, so what a column seems to be can change from
// run to run. Values that the held column cannot take go into one beside it.
func FitOutput(rows data.Batch, held data.Schema) (fitted data.Batch, warnings []string) {
	fitted = data.Batch{Schema: slices.Clone(rows.Schema), Vectors: slices.Clone(rows.Vectors)}
	for i, c := range rows.Schema {
		old, exists := held.Find(c.Name)
		switch {
		case !exists || alike(old, c):
		case !slices.ContainsFunc(rows.Vectors[i], func(v data.Value) bool { return v != "" && v != data.Null }):
			fitted.Schema[i], fitted.Vectors[i] = old, slices.Repeat([]data.Value{data.Null}, rows.Len())
		case old.Kind == data.Decimal && c.Kind == data.Integer:
			fitted.Schema[i].Kind, fitted.Schema[i].Type, fitted.Schema[i].Length = old.Kind, old.Type, longest(rows.Vectors[i])
		default:
			fitted.Schema[i].Name = nameBeside(c, held, fitted.Schema)
			warnings = append(warnings, fmt.Sprintf("its column %s holds %s and now comes as %s, so this run's values are in %s",
				old.Name, old.Kind, c.Kind, fitted.Schema[i].Name))
		}
	}
	if lost := held.Select(func(c data.Column) bool { return !stems(c, rows.Schema) }); len(lost) > 0 && rows.Len() > 0 {
		warnings = append(warnings, fmt.Sprintf("its output no longer has %s, which this run's rows leave NULL",
			strings.Join(lost.Names(), ", ")))
	}
	return fitted, warnings
}

// alike reports whether a destination can widen one column to hold the other.
func alike(a, b data.Column) bool {
	textual := func(c data.Column) bool { return c.Kind == data.Text || c.Kind == data.Digits }
	return a.Kind == b.Kind || textual(a) && textual(b)
}

func longest(values []data.Value) int {
	n := 1
	for _, v := range values {
		n = max(n, len(strings.TrimPrefix(string(v), "-")))
	}
	return n
}

const besideMark = "_AS_"

// nameBeside returns the same name in every run in which the column has this kind.
func nameBeside(c data.Column, held, output data.Schema) string {
	for name := c.Name + besideMark + strings.ToUpper(string(c.Kind)); ; name += "_" {
		if old, exists := held.Find(name); output.Index(name) < 0 && (!exists || alike(old, c)) {
			return name
		}
	}
}

// stems reports whether a held column is one of the output's, or lies beside one.
func stems(held data.Column, output data.Schema) bool {
	i := strings.LastIndex(held.Name, besideMark)
	return output.Index(held.Name) >= 0 || i > 0 && output.Index(held.Name[:i]) >= 0
}
