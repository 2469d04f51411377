package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The limits of a loop's pause.
const (
	shortestPause = time.Second
	longestPause  = 24 * time.Hour
)

var (
	clockText   = regexp.MustCompile(`^(\d{1,2})(?:[:.h]?(\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m\.?|h|uhr)?$`)
	minuteText  = regexp.MustCompile(`^(?:(?:0?0|\*|xx|hh)?:)?([0-5]?\d)$`)
	dayAndClock = regexp.MustCompile(`(?i)^(.*?\w\.?),?(?: at | |T)(\d{1,2}(?:[:.]\d\d)*(?: ?[ap]\.?m\.?| ?uhr)?|noon|midnight)$`)
	pauseUnits  = strings.NewReplacer(" ", "", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
		"minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h")
)

// cutClock parts a text such as "Mon 02:00". The day is "" if there is none.
func cutClock(text string) (day, clock string) {
	if m := dayAndClock.FindStringSubmatch(text); m != nil {
		return m[1], m[2]
	}
	return "", text
}

// parseClock takes a time of day. None is midnight.
func (r *Rule) parseClock(text string) error {
	lower := strings.ToLower(text)
	m := clockText.FindStringSubmatch(cmp.Or(map[string]string{"": "0", "midnight": "0", "noon": "12"}[lower], lower))
	unreadable := fmt.Errorf("%q is not a time of day such as 02:00, 14:30 or 2pm", text)
	if m == nil {
		return unreadable
	}
	hour, minute, half := number(m[1]), number(m[2]), m[4]
	switch {
	case hour == 24 && minute == 0 && half == "":
		return errors.New("24:00 belongs to the next day: write 00:00, or 23:59")
	case hour > 23, minute > 59, half != "" && (hour == 0 || hour > 12):
		return unreadable
	case number(m[3]) != 0:
		return fmt.Errorf("a schedule counts in minutes: leave the seconds out of %s", text)
	case half == "a":
		hour %= 12
	case half == "p":
		hour = hour%12 + 12
	}
	r.hours, r.minutes = only(hour), only(minute)
	return nil
}

// parseMinute takes the minute of an hourly schedule. None is the full hour.
func (r *Rule) parseMinute(text string) error {
	m := minuteText.FindStringSubmatch(cmp.Or(strings.ToLower(text), "0"))
	if m == nil {
		return fmt.Errorf("an hourly schedule takes the minute of the hour, such as :15, and not %q", text)
	}
	r.hours, r.minutes = allHours, only(number(m[1]))
	return nil
}

func parsePause(text string) (time.Duration, error) {
	if text == "" {
		return 0, errors.New("a loop needs a pause between its runs, such as 30s or 5m")
	}
	bare := pauseUnits.Replace(strings.ToLower(text))
	if _, err := strconv.Atoi(bare); err == nil {
		bare += "s"
	}
	pause, err := time.ParseDuration(bare)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%q is not a pause such as 30s or 5m", text)
	case pause < shortestPause:
		return 0, fmt.Errorf("a pause of %s would give SAP no rest: make it 1s or more", text)
	case pause > longestPause:
		return 0, fmt.Errorf("a pause of %s is longer than a day: choose a daily or weekly schedule", text)
	}
	return pause, nil
}

// number returns the value of a few digits, or 0 for anything else.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return max(n, 0)
}
