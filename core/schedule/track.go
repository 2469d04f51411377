package schedule

import "time"

const (
	// A run is tried again after firstWait, and then after twice as long each time.
	firstWait   = time.Minute
	longestWait = time.Hour
	mostRetries = 8
	// longestLoopWait is shorter, since a loop's data are meant to be fresh.
	longestLoopWait = 15 * time.Minute
	// quietFailures is how many passing failures in a row nobody need hear of.
	quietFailures = 2
	// longestSetBack is how far a clock can be set back without repeating a run.
	// One that goes back further was wrong, and waiting for it would skip runs.
	longestSetBack = 2 * day
)

// Track is how far a schedule has come. It is stored.
type Track struct {
	// Rule is the words of the Rule that is being followed.
	Rule string `json:"rule"`
	// Since is the time up to which every due run has begun, and in a loop the
	// end of the last run.
	Since time.Time `json:"since,omitzero"`
	// Open is the run that has begun, and is running or to be tried again.
	Open Attempt `json:"open,omitzero"`
	// Failures counts the runs that have failed since the last good one.
	Failures int `json:"failures,omitempty"`
}

// Attempt is a due run with its retries.
type Attempt struct {
	Due time.Time `json:"due"`
	// Retries counts those after passing failures.
	Retries int `json:"retries,omitempty"`
	// Again is when it is to go on. It is zero while it runs.
	Again time.Time `json:"again,omitzero"`
}

// Outcome is how a run ended. The zero Outcome is that of a run that was done.
type Outcome struct {
	// Passing and Lasting say what kinds of failure it had.
	Passing, Lasting bool
	// Postponed marks a run that is to go on as soon as it may.
	Postponed bool
	// Stopped marks a run that someone has stopped.
	Stopped bool
}

// Running reports whether a run has begun and not ended.
func (t Track) Running() bool { return !t.Open.Due.IsZero() && t.Open.Again.IsZero() }

// Follow brings the Track in line with a Rule and the clock. A new Rule counts
// from now on, and a new loop begins at once.
func (t *Track) Follow(r Rule, now time.Time) {
	if t.Rule != r.String() {
		t.Rule, t.Since = r.String(), now
		if r.Loops() {
			t.Since, t.Failures = now.Add(-r.pause), 0
		}
	}
	if ahead := t.Since.Sub(now); ahead > longestSetBack || ahead > 0 && r.Loops() {
		t.Since = now
	}
	if t.Open.Again.Sub(now) > longestWait {
		t.Open.Again = now
	}
}

// Next returns when the next run or retry is to begin, or zero if none is.
func (t Track) Next(r Rule) time.Time {
	next := t.Due(r)
	if again := t.Open.Again; !again.IsZero() && (next.IsZero() || again.Before(next)) {
		return again
	}
	return next
}

// Due is [Track.Next] without the retries.
func (t Track) Due(r Rule) time.Time {
	if r.Loops() && t.Failures > 0 {
		return t.Since.Add(max(r.pause, min(backOff(t.Failures-1), longestLoopWait)))
	}
	return r.Next(t.Since)
}

// Begin notes the start of what [Track.Next] gave, and reports whether that is
// a retry. All runs that were missed become one, which also replaces a retry.
func (t *Track) Begin(r Rule, now time.Time) (retry bool) {
	if due := t.Due(r); !due.IsZero() && !due.After(now) {
		t.Since, t.Open = now, Attempt{Due: due}
		return false
	}
	t.Open.Again = time.Time{}
	return true
}

// End notes the end of the run that began last, and reports whether it is a
// failure that someone must hear of.
func (t *Track) End(r Rule, o Outcome, now time.Time) (tell bool) {
	open := t.Open
	if t.Open = (Attempt{}); r.Loops() {
		t.Since = now
	}
	if o.Passing || o.Lasting {
		t.Failures++
	} else if o == (Outcome{}) {
		t.Failures = 0
	}
	switch {
	case o.Postponed:
		t.Open = Attempt{Due: open.Due, Retries: open.Retries, Again: now}
	case o.Passing && !r.Loops() && open.Retries < mostRetries:
		t.Open = Attempt{Due: open.Due, Retries: open.Retries + 1, Again: now.Add(backOff(open.Retries))}
	}
	return o.Lasting || o.Passing && t.Failures > quietFailures
}

func backOff(retries int) time.Duration { return min(firstWait<<min(retries, 10), longestWait) }
