package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
)

// Clock says what relative dates and fiscal years count from.
type Clock struct {
	// Lower bounds count from Anchor and upper bounds from Now, so a single
	// relative value covers all that lies between. A zero Anchor is Now.
	Anchor, Now time.Time
	// Calendar is nil for the calendar year.
	Calendar connect.FiscalCalendar
}

// Resolve turns a filter's values, as people typed them, into a condition on a column.
func Resolve(filter model.Filter, values model.Values, column data.Column, clock Clock) (data.Condition, error) {
	return valueReader{filter: filter, column: column, clock: clock}.condition(values)
}

func (r valueReader) condition(values model.Values) (data.Condition, error) {
	filter, column := r.filter, r.column
	negations := []model.Condition{model.NotIn, model.NotEqual, model.NotLike, model.NotEmpty}
	c := data.Condition{Column: column, Negated: slices.Contains(negations, filter.Condition)}
	if r.clock.Anchor.IsZero() || c.Negated || r.clock.Anchor.After(r.clock.Now) {
		r.clock.Anchor = r.clock.Now
	}
	var err error
	switch filter.Condition {
	case model.Empty, model.NotEmpty:
		c.Ranges = []data.Range{data.Between(column.Blank(), column.Blank())}
	case model.Like, model.NotLike:
		c.Patterns, err = r.patterns(values)
	case model.In, model.NotIn, model.Equal, model.NotEqual:
		c.Ranges, err = r.members(values)
	default:
		c.Ranges, err = r.comparison(values)
	}
	return c, err
}

// valueReader reads one filter's values for one column.
type valueReader struct {
	filter model.Filter
	column data.Column
	clock  Clock
	// parameter is set for a report, which takes each value in one spelling, as from its selection screen.
	parameter bool
}

func (r valueReader) members(values model.Values) ([]data.Range, error) {
	var ranges []data.Range
	seen := map[data.Range]bool{}
	for _, text := range values {
		covered, err := r.between(text, text)
		if err != nil {
			return nil, err
		}
		spellings := []data.Range{covered}
		// The dictionary's word on letter case and padding does not bind every program that writes rows.
		if typed := data.Value(text); !r.parameter && r.column.Kind == data.Text && covered.Single() && r.filter.Type != model.FiscalYear &&
			r.filter.DataType == model.String && (r.column.PadVaries || strings.EqualFold(text, string(covered.Low.Value))) {
			spellings = append(spellings, data.Between(typed, typed))
		}
		for _, s := range spellings {
			if !seen[s] {
				seen[s], ranges = true, append(ranges, s)
			}
		}
	}
	return ranges, nil
}

func (r valueReader) between(from, to string) (data.Range, error) {
	low, err := r.period(from, r.clock.Anchor.In(r.clock.Now.Location()))
	if err != nil {
		return data.Range{}, err
	}
	high, err := r.period(to, r.clock.Now)
	return data.Between(low.first, high.last), err
}

func (r valueReader) comparison(values model.Values) ([]data.Range, error) {
	if r.filter.DataType == model.Numeric && r.column.Kind == data.Text && r.column.ZeroPad == 0 && r.filter.Type != model.FiscalYear {
		return nil, fmt.Errorf("%s is text, in which 10 comes before 9: give the filter the data type string to compare it as text", r.column.Name)
	}
	if r.filter.Condition == model.Between {
		return r.pairs(values)
	}
	if len(values) != 1 {
		return nil, fmt.Errorf("the condition %s takes one value", r.filter.Condition)
	}
	at := r.clock.Now
	if r.filter.Condition == model.Greater || r.filter.Condition == model.GreaterEqual {
		at = r.clock.Anchor.In(at.Location())
	}
	p, err := r.period(values[0], at)
	return []data.Range{map[model.Condition]data.Range{
		model.Greater:      {Low: data.Bound{Value: p.last, Limit: data.Exclusive}},
		model.GreaterEqual: {Low: data.Bound{Value: p.first, Limit: data.Inclusive}},
		model.Less:         {High: data.Bound{Value: p.first, Limit: data.Exclusive}},
		model.LessEqual:    {High: data.Bound{Value: p.last, Limit: data.Inclusive}},
	}[r.filter.Condition]}, err
}

func (r valueReader) pairs(values model.Values) ([]data.Range, error) {
	if len(values)%2 != 0 {
		return nil, errors.New("the condition between takes pairs of values")
	}
	var ranges []data.Range
	for pair := range slices.Chunk(values, 2) {
		covered, err := r.between(pair[0], pair[1])
		switch {
		case err != nil:
			return nil, err
		case r.column.Compare(covered.Low.Value, covered.High.Value) <= 0:
			ranges = append(ranges, covered)
		case !r.relative(pair[0]) && !r.relative(pair[1]): // month-start to today-1d is rightly empty on the 1st
			return nil, fmt.Errorf("%s comes after %s: put the lower value first", pair[0], pair[1])
		}
	}
	return ranges, nil
}

func (r valueReader) patterns(values model.Values) ([]string, error) {
	c := r.column
	if c.Kind != data.Text && c.Kind != data.Digits && c.Kind != data.Date && c.Kind != data.Time {
		return nil, fmt.Errorf("like compares text, and %s is of type %s", c.Name, c.Type)
	}
	var patterns []string
	for _, text := range values {
		if err := fits(c, strings.ReplaceAll(text, "%", "")); err != nil {
			return nil, err
		}
		if c.Kind == data.Date || c.Kind == data.Time {
			text = strings.NewReplacer("-", "", ":", "").Replace(text)
		}
		if patterns = append(patterns, text); c.UpperCase {
			patterns = append(patterns, strings.ToUpper(text))
		}
		// 1131% is to find 0000113100, as it is shown without its zeros.
		if digits := strings.NewReplacer("%", "", "_", "0").Replace(text); data.AllDigits(digits) && text[0] != '%' && text[0] != '0' {
			for zeros := 1; zeros <= c.ZeroPad-len(digits); zeros++ {
				patterns = append(patterns, strings.Repeat("0", zeros)+text)
			}
		}
	}
	return slices.Compact(patterns), nil
}
