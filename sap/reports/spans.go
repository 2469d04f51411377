package reports

import (
	"slices"

	"spile/core/data"
)

// spans is a set of a column's values, as ranges in order that neither overlap nor touch.
type spans struct {
	column data.Column
	ranges []data.Range
}

// cut is a place among values: just before or just after one, or at either end.
type cut struct {
	value data.Value
	// side is -1 before the value and 1 after it. end is -1 before all values and 1 after them.
	side, end int
}

// cutAt returns the place of a lower bound for the direction -1, and of an upper one for 1.
func cutAt(b data.Bound, direction int) cut {
	switch b.Limit {
	case data.Unlimited:
		return cut{end: direction}
	case data.Inclusive:
		return cut{value: b.Value, side: direction}
	}
	return cut{value: b.Value, side: -direction}
}

func (s spans) compare(a, b cut) int {
	if a.end != 0 || b.end != 0 {
		return a.end - b.end
	}
	if order := s.column.Compare(a.value, b.value); order != 0 {
		return order
	}
	return a.side - b.side
}

func unionOf(column data.Column, ranges []data.Range) spans {
	s := spans{column: column}
	ranges = slices.SortedFunc(slices.Values(ranges), func(a, b data.Range) int { return s.compare(cutAt(a.Low, -1), cutAt(b.Low, -1)) })
	for _, r := range ranges {
		last := len(s.ranges) - 1
		switch low, high := cutAt(r.Low, -1), cutAt(r.High, 1); {
		case s.compare(low, high) >= 0:
		case last < 0 || s.compare(low, cutAt(s.ranges[last].High, 1)) > 0:
			s.ranges = append(s.ranges, r)
		case s.compare(high, cutAt(s.ranges[last].High, 1)) > 0:
			s.ranges[last].High = r.High
		}
	}
	return s
}

func (s spans) complement() spans {
	flip := func(b data.Bound) data.Bound {
		return data.Bound{Value: b.Value, Limit: data.Inclusive + data.Exclusive - b.Limit}
	}
	gaps := spans{column: s.column}
	var low data.Bound
	for _, r := range s.ranges {
		if r.Low.Limit != data.Unlimited {
			gaps.ranges = append(gaps.ranges, data.Range{Low: low, High: flip(r.Low)})
		}
		if r.High.Limit == data.Unlimited {
			return gaps
		}
		low = flip(r.High)
	}
	gaps.ranges = append(gaps.ranges, data.Range{Low: low})
	return gaps
}

// points returns the values, if the set has no others than those that it names.
func (s spans) points() ([]data.Value, bool) {
	values := make([]data.Value, len(s.ranges))
	for i, r := range s.ranges {
		if values[i] = r.Low.Value; !r.Single() {
			return nil, false
		}
	}
	return values, true
}

// options returns an option for each range, and the ends that those hold although the set does not.
func (s spans) options(sign string) (options []option, surplus []data.Value) {
	for _, r := range s.ranges {
		low, high := string(r.Low.Value), string(r.High.Value)
		switch {
		case r.Low.Limit == data.Unlimited && r.High.Limit == data.Unlimited:
			blank := string(s.column.Blank())
			options = append(options, option{sign, "LE", blank, ""}, option{sign, "GT", blank, ""})
		case r.Single():
			options = append(options, option{sign, "EQ", low, ""})
		case r.Low.Limit == data.Unlimited:
			options = append(options, option{sign, below[r.High.Limit], high, ""})
		case r.High.Limit == data.Unlimited:
			options = append(options, option{sign, above[r.Low.Limit], low, ""})
		default:
			options = append(options, option{sign, "BT", low, high})
			for _, end := range []data.Bound{r.Low, r.High} {
				if end.Limit == data.Exclusive {
					surplus = append(surplus, end.Value)
				}
			}
		}
	}
	return options, surplus
}

var (
	below = map[data.Limit]string{data.Inclusive: "LE", data.Exclusive: "LT"}
	above = map[data.Limit]string{data.Inclusive: "GE", data.Exclusive: "GT"}
)
