package model

import (
	"time"

	"spile/core/schedule"
)

// maxExpiryDays is a hundred years.
const maxExpiryDays = 36500

// Expiry says after how many days a Task's past goes. 0 is never.
type Expiry struct {
	Runs int
	// Results is for the databases and schemas that a Data Strategy makes for each run.
	Results int
}

// Scheduled reports whether the Task has a schedule.
func (t *Task) Scheduled() bool { return t.Schedule != schedule.Spec{} }

func (t *Task) checkSchedule(at place) {
	if !t.Scheduled() {
		return
	}
	_, faults := t.Schedule.Rule(time.UTC)
	for _, fault := range faults {
		at.at(string(fault.Key)).errorf("%s", fault.Message)
	}
	if t.Schedule.Every == schedule.Loop && t.DataStrategy.Fresh() {
		at.at(string(schedule.EveryKey)).warnf("under the Data Strategy %s each run of the loop loads everything into new tables: "+
			"choose one that merges", t.DataStrategy)
	}
}

func (t *Task) checkExpiry(at place) {
	check := func(key string, days int) {
		if days < 0 || days > maxExpiryDays {
			at.at(key).errorf("%d is not a number of days from 1 to %d; 0 is never", days, maxExpiryDays)
		}
	}
	check("runs_after_days", t.Expiry.Runs)
	check("results_after_days", t.Expiry.Results)
}
