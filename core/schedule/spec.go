// Package schedule is the arithmetic of schedules: when one is due, and how far
// it has come. It is pure, and the time is always given.
package schedule

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Every is the kind of a schedule.
type Every string

// The kinds of schedule.
const (
	Once  Every = "once"
	Hour  Every = "hour"
	Day   Every = "day"
	Week  Every = "week"
	Month Every = "month"
	Cron  Every = "cron"
	Loop  Every = "loop"
)

// Kinds lists the kinds of schedule.
var Kinds = []Every{Once, Hour, Day, Week, Month, Cron, Loop}

// Spec is a schedule as it was typed. The zero Spec is no schedule.
type Spec struct {
	Every Every `json:"every"`
	// On is a date, weekdays or days of the month. At is a time, after the same or alone.
	On       string `json:"on,omitempty"`
	At       string `json:"at,omitempty"`
	Cron     string `json:"cron,omitempty"`
	Pause    string `json:"pause,omitempty"`
	Timezone string `json:"timezone,omitempty"`
}

// Key names a part of a Spec as a Task's file does.
type Key string

// The keys.
const (
	EveryKey    Key = "every"
	OnKey       Key = "on"
	AtKey       Key = "at"
	CronKey     Key = "cron"
	PauseKey    Key = "pause"
	TimezoneKey Key = "timezone"
)

// Takes reports whether a key has a meaning in a kind of schedule.
func (e Every) Takes(key Key) bool {
	switch key {
	case OnKey:
		return e == Once || e == Week || e == Month
	case AtKey:
		return e != "" && e != Cron && e != Loop
	case CronKey:
		return e == Cron
	case PauseKey:
		return e == Loop
	}
	return e != ""
}

// Fault is what is wrong with one key.
type Fault struct {
	Key     Key
	Message string
}

// Normalized returns the Spec without stray blanks, and with its kind where cron implies it.
func (s Spec) Normalized() Spec {
	for _, text := range []*string{&s.On, &s.At, &s.Cron, &s.Pause, &s.Timezone} {
		*text = strings.Join(strings.Fields(*text), " ")
	}
	if s.Cron != "" {
		s.Every = cmp.Or(s.Every, Cron)
	}
	return s
}

// Rule returns what the Spec means, which is of use only if there are no faults.
// local is the zone of a Spec that names none.
func (s Spec) Rule(local *time.Location) (Rule, []Fault) {
	if s = s.Normalized(); s.Every == "" {
		return Rule{}, []Fault{{EveryKey, `say how often the Task runs, as in every = "day", or give cron`}}
	}
	r, faults := Rule{every: s.Every}, s.strayKeys()
	note := func(key Key, err error) {
		if err != nil {
			faults = append(faults, Fault{key, err.Error()})
		}
	}
	var err error
	r.zone, err = parseZone(s.Timezone, local)
	note(TimezoneKey, err)
	switch s.Every {
	case Loop:
		r.pause, err = parsePause(s.Pause)
		note(PauseKey, err)
	case Cron:
		note(CronKey, r.parseCron(s.Cron))
	case Hour:
		note(AtKey, r.parseMinute(s.At))
	default:
		on, at, key := s.On, s.At, OnKey
		if day, clock := cutClock(at); on == "" && day != "" && s.Every != Day {
			on, at, key = day, clock, AtKey
		}
		note(key, r.parseDays(on))
		note(AtKey, r.parseClock(at))
	}
	return r, faults
}

func (s Spec) strayKeys() []Fault {
	var faults []Fault
	for _, part := range []struct {
		key  Key
		text string
	}{{OnKey, s.On}, {AtKey, s.At}, {CronKey, s.Cron}, {PauseKey, s.Pause}} {
		if part.text != "" && !s.Every.Takes(part.key) {
			remedy := "remove one of them"
			if part.key == OnKey && s.Every == Day {
				remedy = `for some days of the week, choose "week"`
			}
			faults = append(faults, Fault{part.key, fmt.Sprintf("%s has no meaning beside every = %q: %s", part.key, s.Every, remedy)})
		}
	}
	return faults
}
