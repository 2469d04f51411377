package schedule_test

import (
	"fmt"
	"testing"
	"time"

	"spile/core/schedule"
)

// failing returns the waits between runs that keep failing, with ! where that is told.
func failing(t *testing.T, spec schedule.Spec, outcome schedule.Outcome, runs int) (story string) {
	rule, now := ruleOf(t, spec), newYear
	var track schedule.Track
	track.Follow(rule, now)
	for now = track.Next(rule); runs > 0; runs-- {
		story += map[bool]string{true: " retry", false: " run"}[track.Begin(rule, now)]
		if track.End(rule, outcome, now) {
			story += "!"
		}
		story += fmt.Sprint(" ", track.Next(rule).Sub(now).Minutes())
		now = track.Next(rule)
	}
	return story
}

func TestFailuresBackOff(t *testing.T) {
	daily, passing := schedule.Spec{Every: schedule.Day, Timezone: "UTC"}, schedule.Outcome{Passing: true}
	for _, c := range []struct{ got, want string }{
		{failing(t, daily, passing, 10), " run 1 retry 2 retry! 4 retry! 8 retry! 16 retry! 32 retry! 60 retry! 60 retry! 1257 run! 1"},
		{failing(t, schedule.Spec{Cron: "*/5 * * * *"}, passing, 4), " run 1 retry 2 retry! 2 run! 1"},
		{failing(t, daily, schedule.Outcome{Lasting: true}, 2), " run! 1440 run! 1440"},
		{failing(t, daily, schedule.Outcome{Stopped: true}, 2), " run 1440 run 1440"},
		{failing(t, daily, schedule.Outcome{Postponed: true}, 2), " run 0 retry 0"},
		{failing(t, schedule.Spec{Every: schedule.Loop, Pause: "90s"}, passing, 6), " run 1.5 run 2 run! 4 run! 8 run! 15 run! 15"},
	} {
		if c.got != c.want {
			t.Errorf("got %s\nwant%s", c.got, c.want)
		}
	}
}

func TestAChangedScheduleDoesNotFireForThePast(t *testing.T) {
	m := machine{rule: ruleOf(t, schedule.Spec{Every: schedule.Day, At: "20:00", Timezone: "UTC"})}
	m.look(newYear)
	m.rule = ruleOf(t, schedule.Spec{Every: schedule.Day, At: "02:00", Timezone: "UTC"})
	m.look(newYear.Add(21 * time.Hour))
	m.rule = ruleOf(t, schedule.Spec{Every: schedule.Day, At: "2am", Timezone: "utc"}) // which is no change
	m.look(newYear.Add(30 * time.Hour))
	if len(m.runs) != 1 || m.runs[0] != newYear.Add(30*time.Hour) {
		t.Errorf("it ran at %v", m.runs)
	}
}

func TestAClockThatWasYearsAheadDoesNotHoldASchedule(t *testing.T) {
	m := machine{rule: ruleOf(t, schedule.Spec{Every: schedule.Hour})}
	for _, now := range []time.Time{newYear, newYear.AddDate(5, 0, 0), newYear, newYear.Add(time.Hour)} {
		m.look(now)
	}
	if len(m.runs) != 2 || m.runs[1] != newYear.Add(time.Hour) {
		t.Errorf("it ran at %v", m.runs)
	}
}
