package schedule_test

import (
	"testing"
	"time"

	"spile/core/schedule"
)

// FuzzRule wants a schedule without faults to have words, and times that only go forward.
func FuzzRule(f *testing.F) {
	for kind, seed := range [][2]string{
		{"2028-03-26", "02:30"}, {"", ":15"}, {"", "2:30 pm"}, {"mon-fri, sun", "06:00"}, {"1, 15, last", "23:59"},
		{"*/5 1-3 29 feb mon", ""}, {"90s", ""},
	} {
		f.Add(uint8(kind), seed[0], seed[1], "Europe/Berlin")
	}
	f.Add(uint8(5), "@daily", "", "")
	f.Fuzz(func(t *testing.T, kind uint8, on, at, zone string) {
		spec := schedule.Spec{Every: schedule.Kinds[int(kind)%len(schedule.Kinds)], At: at, Timezone: zone}
		switch spec.Every {
		case schedule.Cron:
			spec.Cron = on
		case schedule.Loop:
			spec.Pause = on
		default:
			spec.On = on
		}
		rule, faults := spec.Rule(time.UTC)
		if len(faults) > 0 {
			return
		}
		last := time.Date(2026, 3, 28, 23, 0, 0, 0, time.UTC)
		times := rule.Upcoming(last, 3)
		if rule.String() == "" || len(times) < 3 && spec.Every != schedule.Once {
			t.Fatalf("%+v is %q, and due at %v", spec, rule, times)
		}
		for _, next := range times {
			if !next.After(last) {
				t.Fatalf("%+v is due at %s after %s", spec, next, last)
			}
			last = next
		}
	})
}
