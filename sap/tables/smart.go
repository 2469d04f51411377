package tables

import (
	"context"
	_ "embed" // the map of data elements
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
)

//go:embed number_objects.txt
var numberObjects string

// maxCuts keeps a system with hundreds of intervals from costing a call for each.
const maxCuts = 32

// smartSplit cuts a table at values of one key column. The parts reach from
// each cut to the next, and both ends are open, so no row falls outside.
type smartSplit struct {
	column data.Column
	cuts   []string // as literals, ascending
}

// part returns the condition of the i-th of len(cuts)+1 parts.
func (s smartSplit) part(i int) clause {
	var from, to clause
	if i > 0 {
		from = clause{s.column.Name, ">=", s.cuts[i-1]}
	}
	if i < len(s.cuts) {
		to = clause{s.column.Name, "<", s.cuts[i]}
	}
	return and(from, to)
}

func (s *Source) numberObject(element string) string {
	if object, ok := s.options.NumberObjects[element]; ok {
		return object
	}
	for line := range strings.Lines(numberObjects) {
		if words := strings.Fields(line); len(words) == 2 && words[0] == element {
			return words[1]
		}
	}
	return ""
}

// smartExtraction returns the split along number ranges, if there is one, and
// says why or why not.
func (s *Source) smartExtraction(ctx context.Context, query connect.Query, r *reader) (smartSplit, string, error) {
	no := func(format string, args ...any) (smartSplit, string, error) {
		return smartSplit{}, "no Smart Extraction: " + fmt.Sprintf(format, args...), nil
	}
	i := slices.IndexFunc(r.keys.columns, func(c data.Column) bool { return s.numberObject(c.DataElement) != "" })
	switch {
	case !s.options.SmartExtraction:
		return no("it is switched off for this system")
	case len(query.Dependencies) > 0 || r.selection.driver.literals() > startBudget:
		return no("a list of values already says what to read")
	case r.keys.nullable:
		return no("the table is a view")
	case i < 0:
		return no("no key field has a data element with a known number range object")
	}
	column := r.keys.columns[i]
	object := s.numberObject(column.DataElement)
	starts, err := s.intervalStarts(ctx, object)
	if lacking(err) {
		return no("%v", err)
	} else if err != nil {
		return smartSplit{}, "", err
	}
	useful := slices.DeleteFunc(slices.Clone(starts), func(start string) bool {
		return slices.ContainsFunc(query.Conditions, func(c data.Condition) bool {
			return c.Column.Name == column.Name && staysOnOneSide(c, data.Value(start))
		})
	})
	if len(useful) == 0 && len(starts) > 0 {
		return no("the values of %s lie within one interval of %s", column.Name, object)
	}
	split := smartSplit{column: column}
	step := 1 + len(useful)/maxCuts
	for i := 0; i < len(useful); i += step {
		if cut, ok := literal(column, data.Value(useful[i])); ok {
			split.cuts = append(split.cuts, cut)
		}
	}
	if len(split.cuts) == 0 {
		return no("NRIV has no interval of %s in use for %s", object, column.Name)
	}
	return split, fmt.Sprintf("Smart Extraction: %s is read in %d parts along the intervals of %s",
		column.Name, len(split.cuts)+1, object), nil
}

// staysOnOneSide reports whether a cut would only add a call without rows. Any
// cut may be left out, so the order of bytes is good enough.
func staysOnOneSide(c data.Condition, cut data.Value) bool {
	below := slices.ContainsFunc(c.Ranges, func(r data.Range) bool { return r.Low.Limit == data.Unlimited || r.Low.Value < cut })
	above := slices.ContainsFunc(c.Ranges, func(r data.Range) bool { return r.High.Limit == data.Unlimited || r.High.Value >= cut })
	return !c.Negated && len(c.Patterns) == 0 && below != above
}

// intervalStarts returns the numbers at which the used intervals start, ascending.
func (s *Source) intervalStarts(ctx context.Context, object string) ([]string, error) {
	return s.cuts.get(object, func() ([]string, error) {
		intervals, err := s.intervals(ctx, object)
		var starts []string
		for _, interval := range intervals {
			if data.AllDigits(interval.From) && (interval.External || strings.Trim(interval.Level, "0") != "") {
				starts = append(starts, interval.From)
			}
		}
		slices.Sort(starts)
		return slices.Compact(starts), err
	})
}
