package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"spile/core/data"
)

// lastDay stands for the last of every month, since no month is longer.
const lastDay = 31

var (
	dash      = regexp.MustCompile(` ?(?:-|–| to ) ?`)
	ordinal   = regexp.MustCompile(`^(\d{1,2})(?:st|nd|rd|th|\.)?$`)
	dayGroups = strings.NewReplacer("weekdays", "mon-fri", "weekends", "sat-sun", "weekend", "sat-sun", "last day", "last", " and ", ",")
)

// parseDays takes the date, weekdays or days of the month that the kind of schedule needs.
func (r *Rule) parseDays(text string) (err error) {
	switch r.every {
	case Once:
		if text == "" {
			return errors.New("give the date on which the Task runs, such as 2026-01-31")
		}
		r.date, err = data.ParseDate(text)
	case Week:
		r.weekdays, err = parseList(cmp.Or(text, "mon"), parseWeekday, 7)
	case Month:
		r.days, err = parseList(cmp.Or(text, "1"), parseDayOfMonth, lastDay+1)
	}
	return err
}

// parseList takes values and ranges of values, which wrap around at size.
func parseList(text string, parse func(string) (int, error), size int) (set, error) {
	var all set
	list := dash.ReplaceAllString(dayGroups.Replace(strings.ToLower(text)), "-")
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(",; ", r) }) {
		first, last, isRange := strings.Cut(entry, "-")
		if !isRange {
			last = first
		}
		from, err := parse(first)
		if err != nil {
			return 0, err
		}
		to, err := parse(last)
		if err != nil {
			return 0, err
		}
		for all |= only(to); from != to; from = (from + 1) % size {
			all |= only(from)
		}
	}
	if all == 0 {
		return 0, fmt.Errorf("%q names no day", text)
	}
	return all, nil
}

func parseWeekday(text string) (int, error) {
	bare := strings.TrimSuffix(text, ".")
	for day := range 7 {
		if len(bare) >= 2 && strings.HasPrefix(strings.ToLower(time.Weekday(day).String())+"s", bare) {
			return day, nil
		}
	}
	return 0, fmt.Errorf("%q is not a weekday such as Mon or Monday", text)
}

func parseDayOfMonth(text string) (int, error) {
	if day := map[string]int{"first": 1, "last": lastDay}[text]; day != 0 {
		return day, nil
	}
	if m := ordinal.FindStringSubmatch(text); m != nil && number(m[1]) >= 1 && number(m[1]) <= lastDay {
		return number(m[1]), nil
	}
	return 0, fmt.Errorf("%q is not a day of the month: write 1 to 31, or last", text)
}
