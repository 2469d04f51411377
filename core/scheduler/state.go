package scheduler

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"time"

	"spile/core/durable"
	"spile/core/schedule"
	"spile/core/workdir"
)

// format is the version of the scheduler's state, refusals and failures.
const format = 1

type state struct {
	Format int `json:"format"`
	// Tasks holds those with a schedule, by key.
	Tasks map[string]entry `json:"tasks"`
}

// entry is what the scheduler knows of one Task.
type entry struct {
	// Schedule is the last one that was not in doubt.
	Schedule schedule.Spec `json:"schedule,omitzero"`
	schedule.Track
	// Broken is set while the Task's files have errors.
	Broken bool `json:"broken,omitempty"`
	// Told is set if there was a notification since the last good run.
	Told bool `json:"told,omitempty"`
}

func key(task string) string { return strings.ToLower(task) }

// rule returns the zero Rule for a Task whose schedule was never readable.
func (e entry) rule() schedule.Rule {
	rule, faults := e.Schedule.Rule(time.Local)
	if len(faults) > 0 {
		return schedule.Rule{}
	}
	return rule
}

// following returns the entry brought in line with a Task's files and the clock.
func (e entry) following(t task, now time.Time) entry {
	e.Broken, e.Schedule = t.err != nil, cmp.Or(t.schedule, e.Schedule)
	e.Follow(e.rule(), now)
	return e
}

// next is when the Task's next run begins, if nothing holds it. For a broken
// Task that is when its next failure is noted.
func (e entry) next() time.Time {
	if e.Broken {
		return e.Due(e.rule())
	}
	return e.Next(e.rule())
}

func loadState(dir workdir.Dir) (state, error) {
	loaded, err := durable.Load[state](dir.SchedulerState(), format)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return loaded, fmt.Errorf("the scheduler's state cannot be used; without the file, schedules count from now on: %w", err)
	}
	current := state{Format: format, Tasks: map[string]entry{}}
	maps.Copy(current.Tasks, loaded.Tasks)
	return current, nil
}

// save writes the state if it has changed.
func (s *Scheduler) save() error {
	if maps.Equal(s.state.Tasks, s.saved.Tasks) {
		return nil
	}
	if err := durable.Save(s.access.Dir.SchedulerState(), s.state); err != nil {
		return fmt.Errorf("no run begins while the scheduler's state cannot be saved: %w", err)
	}
	s.saved.Tasks = maps.Clone(s.state.Tasks)
	return nil
}

// restore loads the state, and ends the runs that an earlier scheduler began
// and did not live to see end.
func (s *Scheduler) restore() (err error) {
	if s.state, err = loadState(s.access.Dir); err != nil {
		return err
	}
	s.saved.Tasks = maps.Clone(s.state.Tasks)
	for name, e := range s.saved.Tasks {
		if !e.Running() {
			continue
		}
		runs, err := s.runner.History(name, 1)
		if err != nil || len(runs) == 0 || !runs[0].Due.Equal(e.Open.Due) {
			// The retry finds out how far the run came, or why its history cannot be read.
			e.End(e.rule(), schedule.Outcome{Postponed: true}, s.now())
			s.state.Tasks[name] = e
		} else if err := s.settle(runs[0], outcomeOf(runs[0])); err != nil {
			return err
		}
	}
	return s.save()
}
