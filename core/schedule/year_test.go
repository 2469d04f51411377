package schedule_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"spile/core/schedule"
)

// wall is what a clock on the wall shows.
type wall struct {
	month             time.Month
	day, hour, minute int
	weekday           time.Weekday
	last              bool
}

func wallOf(t time.Time) wall {
	_, month, day := t.Date()
	return wall{month, day, t.Hour(), t.Minute(), t.Weekday(), t.Add(24*time.Hour).Day() == 1}
}

func (w wall) at(hour, minute int) bool { return w.hour == hour && w.minute == minute }

var yearly = []struct {
	spec schedule.Spec
	due  func(wall) bool
	// realTime is set for a schedule of all hours, which does not mind what the clock left out.
	realTime bool
}{
	{schedule.Spec{Every: schedule.Once, At: "2028-03-26 02:30"}, func(w wall) bool { return w.month == 3 && w.day == 26 && w.at(2, 30) }, false},
	{schedule.Spec{Every: schedule.Hour, At: ":15"}, func(w wall) bool { return w.minute == 15 }, true},
	{schedule.Spec{Every: schedule.Day, At: "02:15"}, func(w wall) bool { return w.at(2, 15) }, false},
	{schedule.Spec{Every: schedule.Day, At: "01:45"}, func(w wall) bool { return w.at(1, 45) }, false},
	{schedule.Spec{Every: schedule.Day}, func(w wall) bool { return w.at(0, 0) }, false},
	{schedule.Spec{Every: schedule.Week, On: "Sat, Sun", At: "2am"}, func(w wall) bool { return w.weekday%6 == 0 && w.at(2, 0) }, false},
	{schedule.Spec{Every: schedule.Month, On: "31", At: "23:30"}, func(w wall) bool { return w.last && w.at(23, 30) }, false},
	{schedule.Spec{Every: schedule.Month, On: "1, 30"}, func(w wall) bool { return (w.day == 1 || w.day == 30 || w.last && w.day < 30) && w.at(0, 0) }, false},
	{schedule.Spec{Cron: "*/30 1-3 * * 5-7"}, func(w wall) bool { return (w.weekday+6)%7 >= 4 && w.hour >= 1 && w.hour <= 3 && w.minute%30 == 0 }, false},
	{schedule.Spec{Cron: "0 2 29 feb,oct wed"}, func(w wall) bool { return w.month%8 == 2 && (w.day == 29 || w.weekday == 3) && w.at(2, 0) }, false},
	{schedule.Spec{Cron: "*/30 * * * sun"}, func(w wall) bool { return w.weekday == 0 && w.minute%30 == 0 }, true},
}

const quarter = 15 * time.Minute

var (
	newYear = time.Date(2028, 1, 1, 0, 0, 0, 0, time.UTC)
	yearEnd = newYear.AddDate(1, 0, 0)
)

// reference watches a wall clock for a year. A time is due when the clock first reaches or passes it.
func reference(zone *time.Location, due func(wall) bool, realTime bool) (times []time.Time) {
	shown := func(t time.Time) time.Time {
		_, offset := t.In(zone).Zone()
		return t.Add(time.Duration(offset) * time.Second)
	}
	highest := shown(newYear)
	for t := newYear.Add(quarter); !t.After(yearEnd); t = t.Add(quarter) {
		hit := realTime && due(wallOf(shown(t)))
		for ; !realTime && highest.Before(shown(t)); highest = highest.Add(quarter) {
			hit = hit || due(wallOf(highest.Add(quarter)))
		}
		if hit {
			times = append(times, t)
		}
	}
	return times
}

// machine follows a Rule whenever it is awake, and begins anew from what it stored.
type machine struct {
	rule  schedule.Rule
	track schedule.Track
	runs  []time.Time
}

func (m *machine) look(now time.Time) {
	m.track.Follow(m.rule, now)
	if next := m.track.Next(m.rule); !next.IsZero() && !next.After(now) {
		m.track.Begin(m.rule, now)
		m.runs = append(m.runs, now)
		m.track.End(m.rule, schedule.Outcome{}, now)
	}
}

func (m *machine) restart(t *testing.T) {
	stored, err := json.Marshal(m.track)
	if m.track = (schedule.Track{}); err != nil || json.Unmarshal(stored, &m.track) != nil {
		t.Fatalf("the track cannot be stored: %v", err)
	}
}

// Santiago changes its clocks at midnight, and Lord Howe by half an hour.
func TestAYearOfEachSchedule(t *testing.T) {
	for z, zone := range []string{"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe"} {
		for i, c := range yearly {
			c.spec.Timezone = zone
			rule := ruleOf(t, c.spec)
			t.Run(rule.String(), func(t *testing.T) {
				due := reference(rule.Zone(), c.due, c.realTime)
				got := rule.Upcoming(newYear, len(due)+1)
				if got = slices.DeleteFunc(got, yearEnd.Before); len(due) == 0 || !slices.EqualFunc(got, due, time.Time.Equal) {
					t.Fatalf("due %d times, want %d: %s", len(got), len(due), firstDifference(got, due))
				}
				liveAYear(t, rule, due, rand.New(rand.NewPCG(uint64(z), uint64(i))))
			})
		}
	}
}

// liveAYear has a machine sleep, restart and have its clock set back. It must run
// at the first look at or after each due time, once for all that it missed.
func liveAYear(t *testing.T, rule schedule.Rule, due []time.Time, random *rand.Rand) {
	m := machine{rule: rule}
	var want []time.Time
	for now := newYear; !now.After(yearEnd); {
		if missed, _ := slices.BinarySearchFunc(due, now.Add(1), time.Time.Compare); missed > 0 {
			want, due = append(want, now), due[missed:]
		}
		m.look(now)
		switch chance := random.IntN(400); {
		case chance == 0:
			now = now.Add(time.Duration(random.IntN(5*96)) * quarter)
		case chance == 1 && now.Sub(newYear) > 24*time.Hour:
			now = now.Add(-time.Duration(random.IntN(12)) * quarter)
		case chance < 20:
			m.restart(t)
		default:
			now = now.Add(time.Duration(1+random.IntN(4)) * quarter)
		}
	}
	if !slices.EqualFunc(m.runs, want, time.Time.Equal) {
		t.Errorf("%d runs, want %d: %s", len(m.runs), len(want), firstDifference(m.runs, want))
	}
}

func firstDifference(got, want []time.Time) string {
	for i := range min(len(got), len(want)) {
		if !got[i].Equal(want[i]) {
			return fmt.Sprintf("%v in place of %v", got[i], want[i].In(got[i].Location()))
		}
	}
	return "at the end"
}

func TestAYearOfALoop(t *testing.T) {
	m := machine{rule: ruleOf(t, schedule.Spec{Every: schedule.Loop, Pause: "1h", Timezone: "Europe/Berlin"})}
	var want []time.Time
	for now := newYear; now.Before(yearEnd); now = now.Add(quarter) {
		if now.Day() == 15 {
			m.restart(t)
			continue
		}
		if m.look(now); now.Minute() == 0 {
			want = append(want, now)
		}
	}
	if !slices.Equal(m.runs, want) {
		t.Errorf("%d runs, want %d: %s", len(m.runs), len(want), firstDifference(m.runs, want))
	}
}
