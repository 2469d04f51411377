package scheduler

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// longestAbsence is how long a Task whose file is gone keeps the runs that it is
// owed. Editors, Git and folder syncs take a file away to replace it.
const longestAbsence = 10 * time.Minute

// follow brings the state in line with the files, and tells of Tasks that cannot run.
func (s *Scheduler) follow(tasks []task, now time.Time) (err error) {
	for _, t := range tasks {
		if t.scheduled {
			err = errors.Join(err, s.followTask(t, now))
		}
	}
	absent := map[string]time.Time{}
	maps.DeleteFunc(s.state.Tasks, func(name string, _ entry) bool {
		if i := slices.IndexFunc(tasks, func(t task) bool { return key(t.name) == name }); i >= 0 {
			return !tasks[i].scheduled && s.jobs[name] == nil
		}
		since, known := s.absent[name]
		if !known {
			since = now
		}
		absent[name] = since
		return now.Sub(since).Abs() > longestAbsence && s.jobs[name] == nil
	})
	s.absent = absent
	return err
}

func (s *Scheduler) followTask(t task, now time.Time) (err error) {
	before := s.state.Tasks[key(t.name)]
	e := before.following(t, now)
	s.state.Tasks[key(t.name)] = e
	if e.Rule != before.Rule {
		s.log.Info("scheduled", "task", t.name, "when", e.Rule, "next", e.next())
	}
	switch {
	case e.Broken && !before.Broken:
		return s.fail(t.name, "", t.err.Error(), true)
	case e.Broken:
		return nil
	case before.Broken:
		err = s.mended(t.name)
	}
	if (before.Broken || e.Rule != before.Rule) && !e.Running() && e.next().IsZero() {
		err = errors.Join(err, s.tellIfTooLate(t.name, e))
	}
	return err
}

// tellIfTooLate is for a single run whose time has passed. It says nothing if the Task has run since.
func (s *Scheduler) tellIfTooLate(task string, e entry) error {
	runs, err := s.runner.History(task, 1)
	if err != nil || len(runs) > 0 && !runs[0].Started.Before(e.rule().Next(time.Time{})) {
		return err
	}
	return s.fail(task, "", fmt.Sprintf("it was to run %s, but no scheduler saw that in time: run it by hand, or give it a new date", e.Rule), true)
}
