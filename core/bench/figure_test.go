//go:build linux

package bench

import (
	"fmt"
	"time"
)

// target is the limit of a figure. Missing it fails no benchmark, since that
// may be due to the machine.
type target struct {
	words string
	limit float64
	met   func(figure, limit float64) bool
}

func atLeast(limit float64) target {
	return target{"at least", limit, func(f, l float64) bool { return f >= l }}
}

func atMost(limit float64) target {
	return target{"at most", limit, func(f, l float64) bool { return f <= l }}
}

func under(limit float64) target {
	return target{"under", limit, func(f, l float64) bool { return f < l }}
}

// report prints a figure, how it came about, and its target.
func report(name string, figure float64, from string, t target) {
	verdict := "met"
	if !t.met(figure, t.limit) {
		verdict = "MISSED"
	}
	fmt.Printf("  %-52s %7.3f  %-46s %s %.3g: %s\n", name, figure, from, t.words, t.limit, verdict)
}

func reportTimes(name string, dividend, divisor time.Duration, t target) {
	report(name, dividend.Seconds()/divisor.Seconds(), fmt.Sprintf("= %.2f s / %.2f s", dividend.Seconds(), divisor.Seconds()), t)
}

func reportMemory(name string, r result) {
	report(name+": peak MB", r.megabytes, fmt.Sprintf("%d rows in %.1f s, %.1f s of CPU", r.rows, r.wall.Seconds(), r.cpu.Seconds()), under(600))
}
