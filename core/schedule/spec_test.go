package schedule_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "spile/core/schedule" //nolint:revive // the tables read better
)

func ruleOf(t testing.TB, spec Spec) Rule {
	t.Helper()
	rule, faults := spec.Rule(time.Local)
	if len(faults) > 0 {
		t.Fatalf("%+v: %v", spec, faults)
	}
	return rule
}

func TestSchedulesAreTakenAsPeopleTypeThem(t *testing.T) {
	each := func(base Spec, field func(*Spec) *string, texts ...string) (specs []Spec) {
		for _, text := range texts {
			*field(&base) = text
			specs = append(specs, base)
		}
		return specs
	}
	at, on := func(s *Spec) *string { return &s.At }, func(s *Spec) *string { return &s.On }
	zone, pause := func(s *Spec) *string { return &s.Timezone }, func(s *Spec) *string { return &s.Pause }
	for want, specs := range map[string][]Spec{
		"every day at 02:00":                         each(Spec{Every: Day}, at, "2:00", "02:00", " 02:00:00", "2", "2am", "2 AM", "2:00 a.m.", "2.00", "0200", "2h00", "2 Uhr"),
		"every day at 14:30":                         each(Spec{Every: Day}, at, "14:30", "2:30pm", "2:30\u202fPM", "1430"),
		"every day at 00:00":                         each(Spec{Every: Day}, at, "", "12am", "midnight", "0:00"),
		"every day at 12:00":                         each(Spec{Every: Day}, at, "12pm", "Noon", "12"),
		"every hour at :15":                          each(Spec{Every: Hour}, at, "15", ":15", "00:15", "*:15"),
		"every Mon at 00:00":                         each(Spec{Every: Week}, on, "", "Mon", "monday", "MO", "Mondays", "Mon."),
		"every Mon, Tue, Wed at 00:00":               each(Spec{Every: Week}, on, "mon-wed", "Mon – Wed", "monday to wednesday", "wed, tues and mon"),
		"every Mon, Sat, Sun at 00:00":               each(Spec{Every: Week}, on, "sat-mon", "weekend; mon"),
		"every Sat at 02:00":                         each(Spec{Every: Week}, at, "Sat 02:00", "SAT 2am", "Saturday at 2:00", "Sat, 2 am"),
		"every month on the 1st at 00:00":            each(Spec{Every: Month}, on, "", "1", "01", "1st", "1.", "first"),
		"every month on the 15th, last day at 00:00": each(Spec{Every: Month}, on, "15, last", "31 15", "15th and Last day"),
		"once on 2026-03-01 at 00:00":                each(Spec{Every: Once}, on, "2026-03-01", "01.03.2026", "20260301"),
		"once on 2026-03-01 at 02:00":                each(Spec{Every: Once}, at, "2026-03-01 02:00", "2026-03-01T02:00:00", "1.3.2026 2am"),
		"every day at 00:00 (America/New_York)":      each(Spec{Every: Day}, zone, "america/new_york", "AMERICA/NEW YORK", "new york"),
		"every day at 00:00 (UTC)":                   each(Spec{Every: Day}, zone, "utc"),
		"in a loop, with a pause of 1m30s":           each(Spec{Every: Loop}, pause, "90", "90s", "90 Seconds", "1.5m", "1 min 30 sec"),
		"by cron 0 0 * * *":                          {{Cron: "@Daily"}, {Every: Cron, Cron: " 0  0 * * * "}},
	} {
		for _, spec := range specs {
			if rule, faults := spec.Rule(time.Local); len(faults) > 0 || rule.String() != want {
				t.Errorf("%+v is %v, want %q", spec, faults, want)
			}
		}
	}
}

func TestRefusalsNameKeyAndCause(t *testing.T) {
	for spec, want := range map[Spec]string{
		{At: "2"}:                                 "every say how often",
		{Every: Day, At: "25:00"}:                 `at "25:00" is not a time of day`,
		{Every: Day, At: "13pm"}:                  "is not a time of day",
		{Every: Day, At: "24:00"}:                 "write 00:00",
		{Every: Day, At: "2:00:30"}:               "leave the seconds out",
		{Every: Day, At: "Mon 2:00"}:              "is not a time of day",
		{Every: Day, On: "Mon"}:                   `on on has no meaning beside every = "day": for some days of the week`,
		{Every: Day, Cron: "* * * * *"}:           "cron has no meaning",
		{Every: Hour, At: "02:15"}:                "takes the minute of the hour",
		{Every: Week, On: "Mondy"}:                `on "mondy" is not a weekday`,
		{Every: Week, On: "s"}:                    "is not a weekday",
		{Every: Week, On: ","}:                    "names no day",
		{Every: Month, On: "32"}:                  "1 to 31, or last",
		{Every: Once, At: "2:00"}:                 "on give the date",
		{Every: Once, On: "01/02/2026"}:           "ambiguous",
		{Every: Loop}:                             "pause a loop needs a pause",
		{Every: Loop, Pause: "0"}:                 "no rest",
		{Every: Loop, Pause: "25h"}:               "longer than a day",
		{Every: Loop, Pause: "soon"}:              "is not a pause",
		{Cron: "0 0 30 2 *"}:                      "would never run",
		{Cron: "* * 31 4,6 *"}:                    "would never run",
		{Cron: "0 0 2 * * *"}:                     "five fields",
		{Cron: "@every 5m"}:                       "five fields",
		{Cron: "TZ=UTC"}:                          "takes no zone",
		{Cron: "61 * * * *"}:                      `minute cannot be "61": write 0 to 59`,
		{Cron: "0 2 L * *"}:                       `day cannot be "l"`,
		{Cron: "0 2 * * fri-mon"}:                 `weekday cannot be "fri-mon"`,
		{Every: Day, Timezone: "Europe/Berln"}:    `did you mean "Europe/Berlin"`,
		{Every: Day, Timezone: "GMT+1"}:           "timezone there is no time zone",
		{Every: Day, Timezone: "../../somewhere"}: "there is no time zone",
	} {
		if _, faults := spec.Rule(time.UTC); len(faults) != 1 || !strings.Contains(fmt.Sprint(faults), want) {
			t.Errorf("%+v is refused with %v, want %q", spec, faults, want)
		}
	}
}

func TestEveryListedZoneLoads(t *testing.T) {
	for _, zone := range Zones() {
		if got := ruleOf(t, Spec{Every: Day, Timezone: strings.ToUpper(zone)}).Zone().String(); got != zone {
			t.Errorf("%s is taken for %s", zone, got)
		}
	}
}

func TestWhateverIsAcceptedMovesForward(t *testing.T) {
	now := time.Date(2026, 3, 29, 0, 0, 0, 0, time.UTC)
	word := rapid.SampledFrom([]string{"", "", "*", "0", "7", "31", "-", ",", "/", ":", " ", "mon", "last", "pm", "2026-04-01"})
	text := rapid.Map(rapid.SliceOfN(word, 0, 9), func(words []string) string { return strings.Join(words, "") })
	rapid.Check(t, func(t *rapid.T) {
		spec := Spec{Every: rapid.SampledFrom(Kinds).Draw(t, "every")}
		for _, part := range []struct {
			key  Key
			text *string
		}{{OnKey, &spec.On}, {AtKey, &spec.At}, {CronKey, &spec.Cron}, {PauseKey, &spec.Pause}} {
			if spec.Every.Takes(part.key) {
				*part.text = text.Draw(t, string(part.key))
			}
		}
		if rule, faults := spec.Rule(time.UTC); len(faults) == 0 && (rule.String() == "" || spec.Every != Once && !rule.Next(now).After(now)) {
			t.Fatalf("%+v is next due at %v", spec, rule.Next(now))
		}
	})
}
