package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// star is the bit by which the library marks a field that was given as *.
const star = 63

var (
	shorthands = map[string]string{
		"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
		"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
	}
	toSunday = regexp.MustCompile(`^([1-6]|mon|tue|wed|thu|fri|sat)-(?:7|sun)$`)

	cronFields = []struct {
		option      cron.ParseOption
		name, takes string
	}{
		{cron.Minute, "minute", "0 to 59"}, {cron.Hour, "hour", "0 to 23"}, {cron.Dom, "day", "1 to 31"},
		{cron.Month, "month", "1 to 12 or jan to dec"}, {cron.Dow, "weekday", "0 to 7 or mon to sun"},
	}
)

// parseCron leaves only the reading of the fields to the library, whose own
// arithmetic skips and doubles runs at a clock change.
func (r *Rule) parseCron(text string) error {
	const example = "such as 30 2 * * mon-fri"
	lower := strings.ToLower(text)
	fields := strings.Fields(cmp.Or(shorthands[lower], lower))
	switch {
	case text == "":
		return errors.New("give a cron expression, " + example)
	case strings.Contains(lower, "tz="):
		return errors.New("a cron expression takes no zone here: give it as the schedule's time zone")
	case len(fields) != 5:
		return fmt.Errorf("%q does not have cron's five fields: minute, hour, day, month and weekday, %s", text, example)
	}
	r.expression = strings.Join(fields, " ")
	fields[4] = sundayAsZero(fields[4])
	for i, field := range cronFields {
		if _, err := cron.NewParser(field.option).Parse(fields[i]); err != nil {
			return fmt.Errorf("cron's %s cannot be %q: write %s, lists and rising ranges of these, or *", field.name, fields[i], field.takes)
		}
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	spec, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return fmt.Errorf("%q is not a cron expression %s: %w", text, example, err)
	}
	r.minutes, r.hours = set(spec.Minute)&^only(star), set(spec.Hour)&^only(star)
	r.days, r.months, r.weekdays = set(spec.Dom), set(spec.Month), set(spec.Dow)
	probe := *r
	if probe.zone = time.UTC; probe.Next(time.Unix(0, 0)).IsZero() {
		return fmt.Errorf("%q names no time that exists, so the Task would never run: check its day and month", text)
	}
	return nil
}

// sundayAsZero respells the 7 that most crons take for Sunday, and the library does not.
func sundayAsZero(field string) string {
	entries := strings.Split(field, ",")
	for i, entry := range entries {
		entries[i] = cmp.Or(map[string]string{"7": "0", "0-7": "0-6"}[entry], toSunday.ReplaceAllString(entry, "$1-6,0"))
	}
	return strings.Join(entries, ",")
}
