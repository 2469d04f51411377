package schedule

import (
	"iter"
	"time"
)

// horizon is the longest that a schedule can wait: for a 29 February across 2100.
const horizon = 9 * 366 * day

const day = 24 * time.Hour

// Rule is a schedule that was understood. The zero Rule is never due.
type Rule struct {
	every                                  Every
	zone                                   *time.Location
	minutes, hours, days, months, weekdays set
	// date is that of a single run, in UTC.
	date       time.Time
	pause      time.Duration
	expression string
}

// set holds numbers from 0 to 63.
type set uint64

const allHours set = 1<<24 - 1

func only(n int) set         { return 1 << n }
func (s set) has(n int) bool { return s&only(n) != 0 }

func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for n := range star {
			if s.has(n) && !yield(n) {
				return
			}
		}
	}
}

// Loops reports whether the Rule is a loop.
func (r Rule) Loops() bool { return r.every == Loop }

// Zone returns the zone in which the Rule's times are meant.
func (r Rule) Zone() *time.Location { return r.zone }

// Next returns the first time after the given one at which the Rule is due, or
// zero if there is none. For a loop, after is the end of its last run.
//
// A time of day that a clock change leaves out is due when the gap ends, and
// one that comes twice is due the first time. A Rule for all hours of the day
// follows real time.
func (r Rule) Next(after time.Time) time.Time {
	switch {
	case r.Loops():
		return after.Add(r.pause).In(r.zone)
	case r.minutes == 0 || r.hours == 0:
		return time.Time{}
	case r.every == Once:
		return r.nextOn(r.date, after)
	case r.hours == allHours:
		return r.nextInRealTime(after)
	}
	year, month, dayOfMonth := after.In(r.zone).Date()
	first := time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC)
	for date := first; date.Sub(first) < horizon; date = date.Add(day) {
		if r.holdsOn(date) {
			if next := r.nextOn(date, after); !next.IsZero() {
				return next
			}
		}
	}
	return time.Time{}
}

// Upcoming returns the next n times at which the Rule is due, or as many as there are.
func (r Rule) Upcoming(after time.Time, n int) []time.Time {
	var times []time.Time
	for after = r.Next(after); !after.IsZero() && len(times) < n; after = r.Next(after) {
		times = append(times, after)
	}
	return times
}

func (r Rule) nextOn(date, after time.Time) time.Time {
	for hour := range r.hours.all() {
		for minute := range r.minutes.all() {
			if t := instant(date.Add(time.Duration(60*hour+minute)*time.Minute), r.zone); t.After(after) {
				return t
			}
		}
	}
	return time.Time{}
}

func (r Rule) nextInRealTime(after time.Time) time.Time {
	for t := after.Truncate(time.Minute).Add(time.Minute).In(r.zone); t.Sub(after) < horizon; {
		switch {
		case !r.holdsOn(t):
			t = t.Add(time.Duration(60-t.Minute()) * time.Minute)
		case r.minutes.has(t.Minute()):
			return t
		default:
			t = t.Add(time.Minute)
		}
	}
	return time.Time{}
}

func (r Rule) holdsOn(date time.Time) bool {
	onDay, onWeekday := r.days.has(date.Day()), r.weekdays.has(int(date.Weekday()))
	switch r.every {
	case Week:
		return onWeekday
	case Month: // whose last day stands in for those that it lacks
		return onDay || date.Add(day).Day() == 1 && r.days>>date.Day() != 0
	case Cron: // in which a day and a weekday, if both are given, are alternatives
		either := !r.days.has(star) && !r.weekdays.has(star)
		return r.months.has(int(date.Month())) && (onDay && onWeekday || either && (onDay || onWeekday))
	}
	return true
}

// instant returns the first moment at which a zone's clocks have reached wall,
// which is given as if in UTC. time.Date leaves that choice open.
func instant(wall time.Time, zone *time.Location) time.Time {
	var t time.Time
	for _, near := range []time.Time{wall.Add(-day), wall.Add(day)} {
		_, offset := near.In(zone).Zone()
		t = wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, actual := t.Zone(); actual == offset {
			return t
		}
	}
	_, endOfGap := t.ZoneBounds()
	return endOfGap
}
