package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/numbers"
	"spile/core/state"
)

// RealTime is the plan for a real-time object.
type RealTime struct {
	Model  model.RealTime
	Object connect.RangeObject
	// Intervals are the ones that are followed, with their levels.
	Intervals []connect.Interval
	// Filters says in words what each filter came to.
	Filters []string
	// External names those left out because they have no level.
	External []string
	// Before holds the tracks of the last run. The Initial Variant has none.
	Before map[string]numbers.Track
	// Askers names the probes that ask for its numbers.
	Askers []string
	// WaitsFor holds for an asker those of the tables that restrict its own further.
	WaitsFor map[string][]string

	all []connect.Interval
	// accepts holds the filters' tests by field.
	accepts map[string][]func(data.Value) bool
}

// realTimeColumns are the fields of a real-time object, as filters see them.
var realTimeColumns = data.Table{Name: "a real-time object", Columns: data.Schema{
	{Name: model.SubobjectField, Kind: data.Text, Type: "CHAR", Length: 6, UpperCase: true},
	{Name: model.YearField, Kind: data.Digits, Type: "NUMC", Length: 4, ZeroPad: 4},
	{Name: model.RangeField, Kind: data.Text, Type: "CHAR", Length: 2, ZeroPad: 2, UpperCase: true},
}}

func (b *builder) planRealTime(m model.RealTime) error {
	numbered := b.Objects[m.Object]
	if numbered.Err != nil {
		return numbered.Err
	}
	r := &RealTime{Model: m, Object: numbered.Object, all: numbered.Intervals}
	r.WaitsFor, r.accepts = map[string][]string{}, map[string][]func(data.Value) bool{}
	if b.group.Variant == model.Delta {
		r.Before = b.State.RealTime[state.Key(m.Name)]
	}
	for _, relation := range m.Filters {
		if err := b.filterNumbers(r, relation); err != nil {
			return fmt.Errorf("filter %q: %w", relation.Filter, err)
		}
	}
	for _, warning := range r.Object.Warnings {
		b.warn("real-time object %s: %s", m.Name, warning)
	}
	b.group.RealTime = append(b.group.RealTime, r)
	if err := r.selectIntervals(); err != nil {
		return err
	}
	if len(r.Intervals) == 0 {
		b.warn("real-time object %s: no internal interval of %s meets its ranges and filters", m.Name, m.Object)
	}
	for _, step := range r.Steps(b.Now) {
		if step.Warning != "" {
			b.warn("real-time object %s: %s", m.Name, step.Warning)
		}
	}
	return nil
}

// Steps returns for each interval what has changed since the last run.
func (r *RealTime) Steps(at time.Time) []numbers.Step {
	steps := make([]numbers.Step, len(r.Intervals))
	for i, interval := range r.Intervals {
		steps[i] = numbers.Advance(r.Before[numbers.Name(interval)], interval, r.Askers, at)
	}
	return steps
}

// filterNumbers counts relative years from the Initial load on, so that late
// documents of a year that has ended still arrive.
func (b *builder) filterNumbers(r *RealTime, relation model.FilterRelation) error {
	filter, _ := b.Package.Filter(relation.Filter)
	values := b.Task.ValuesFor(filter, b.System, b.group.Variant)
	column, err := findField(realTimeColumns, relation.Field)
	if err != nil || (len(values) == 0 && filter.Condition.TakesValues()) {
		return err
	}
	condition, err := Resolve(filter, values, column, Clock{Anchor: b.group.initialBegan, Now: b.Now, Calendar: b.Calendar})
	r.accepts[column.Name] = append(r.accepts[column.Name], condition.Matcher())
	r.Filters = append(r.Filters, filter.Name+": "+inWords(condition, len(condition.Ranges)))
	return err
}

func (r *RealTime) accept(field, value string) bool {
	return !slices.ContainsFunc(r.accepts[field], func(matches func(data.Value) bool) bool { return !matches(data.Value(value)) })
}

func (r *RealTime) selects(i connect.Interval) bool {
	servesYear := i.LastYear == 0
	for year := i.FirstYear; year <= i.LastYear && !servesYear; year++ {
		servesYear = r.accept(model.YearField, fmt.Sprintf("%04d", year))
	}
	return servesYear && r.accept(model.SubobjectField, i.Subobject) && r.accept(model.RangeField, i.Number) &&
		(r.Model.Ranges == nil || slices.Contains(r.Model.Ranges, i.Number))
}

func (r *RealTime) selectIntervals() error {
	// An interval that was removed may still have numbers pending.
	intervals, removed := slices.Clone(r.all), maps.Clone(r.Before)
	for _, i := range r.all {
		delete(removed, numbers.Name(i))
	}
	for _, name := range slices.Sorted(maps.Keys(removed)) {
		intervals = append(intervals, removed[name].Interval)
	}
	var errs []error
	for _, number := range r.Model.Ranges {
		if !slices.ContainsFunc(intervals, func(i connect.Interval) bool { return i.Number == number }) {
			errs = append(errs, fmt.Errorf("%s has no interval %s", r.Model.Object, number))
		}
	}
	for _, i := range intervals {
		switch {
		case !r.selects(i):
		case i.External && r.Model.Ranges != nil:
			errs = append(errs, fmt.Errorf("interval %s of %s is external and has no level to follow", numbers.Name(i), r.Model.Object))
		case i.External:
			r.External = append(r.External, numbers.Name(i))
		default:
			r.Intervals, errs = append(r.Intervals, i), append(errs, numbers.Check(i))
		}
	}
	return errors.Join(errs...)
}
