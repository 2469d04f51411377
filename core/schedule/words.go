package schedule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// String says in words when the Rule is due. Rules that differ have different words.
func (r Rule) String() string {
	switch r.every {
	case "":
		return ""
	case Loop:
		return "in a loop, with a pause of " + brief(r.pause)
	}
	if r.zone == time.Local {
		return r.times()
	}
	return r.times() + " (" + r.zone.String() + ")"
}

func (r Rule) times() string {
	if r.every == Cron {
		return "by cron " + r.expression
	}
	minute := slices.Collect(r.minutes.all())[0]
	clock := fmt.Sprintf(" at %02d:%02d", slices.Collect(r.hours.all())[0], minute)
	switch r.every {
	case Once:
		return "once on " + r.date.Format(time.DateOnly) + clock
	case Hour:
		return fmt.Sprintf("every hour at :%02d", minute)
	case Week:
		fromMonday := r.weekdays&^1 | r.weekdays&1<<7
		return "every " + listed(fromMonday, func(n int) string { return time.Weekday(n % 7).String()[:3] }) + clock
	case Month:
		return "every month on the " + listed(r.days&^1, dayName) + clock
	}
	return "every day" + clock
}

func listed(s set, name func(int) string) string {
	var names []string
	for n := range s.all() {
		names = append(names, name(n))
	}
	return strings.Join(names, ", ")
}

func dayName(n int) string {
	switch {
	case n == lastDay:
		return "last day"
	case n/10 != 1 && n%10 >= 1 && n%10 <= 3:
		return strconv.Itoa(n) + []string{"st", "nd", "rd"}[n%10-1]
	}
	return strconv.Itoa(n) + "th"
}

// brief spells 5m0s as 5m.
func brief(d time.Duration) string {
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}
