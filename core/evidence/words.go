package evidence

import (
	"strconv"
	"strings"
	"time"
)

func moment(t time.Time) string { return t.Format("2006-01-02 15:04:05 -07:00") }

// groupedText puts commas into the text of a number, which may be too long for any type.
func groupedText(number string) string {
	digits := strings.TrimPrefix(number, "-")
	sign := len(number) - len(digits)
	whole, _, _ := strings.Cut(digits, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		number = number[:sign+i] + "," + number[sign+i:]
	}
	return number
}

func grouped(n int64) string { return groupedText(strconv.FormatInt(n, 10)) }

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

// String spells the bounds for people.
func (b Bounds) String() string {
	switch {
	case b.Most == nil:
		return "at least " + grouped(b.Least)
	case *b.Most == b.Least:
		return grouped(b.Least)
	}
	return grouped(b.Least) + " to " + grouped(*b.Most)
}
