package scheduler

import (
	"errors"
	"io/fs"
	"time"

	"spile/core/durable"
)

// mostUnseenRuns bounds the runs that a Failure names.
const mostUnseenRuns = 100

// Failure is the latest failure of a Task, or of the scheduler, that nobody has seen.
type Failure struct {
	// Task is "" for the scheduler's own.
	Task    string    `json:"task"`
	At      time.Time `json:"at"`
	Message string    `json:"message"`
	// Runs holds the ids of the failed runs that nobody has seen, the latest last.
	Runs []string `json:"runs,omitempty"`
}

type storedFailure struct {
	Format int `json:"format"`
	Failure
}

// Title says in a few words what failed.
func (f Failure) Title() string {
	switch {
	case f.Task == "":
		return "The scheduler is in trouble"
	case len(f.Runs) == 0:
		return "The Task " + f.Task + " cannot run"
	}
	return "The Task " + f.Task + " failed"
}

// fail stores a failure until it is seen. It is notified if it is news, or if
// the one before it has been seen. run may be "".
func (s *Scheduler) fail(task, run, message string, news bool) error {
	s.log.Error("failed", "task", task, "error", message)
	path := s.access.Dir.Failure(task)
	before, err := durable.Load[storedFailure](path, format) // one that cannot be read is replaced
	f := Failure{Task: task, At: s.now(), Message: message, Runs: before.Runs}
	if run != "" {
		f.Runs = append(f.Runs[max(0, len(f.Runs)+1-mostUnseenRuns):], run)
	}
	if s.notify != nil && (news || err != nil) {
		defer s.notify(f)
	}
	return durable.Save(path, storedFailure{format, f})
}

// mended withdraws the failure of a broken file, unless it has cost a run.
func (s *Scheduler) mended(task string) error {
	f, err := durable.Load[storedFailure](s.access.Dir.Failure(task), format)
	switch {
	case errors.Is(err, fs.ErrNotExist), len(f.Runs) > 0:
		return nil
	case err != nil:
		return err
	}
	return s.Seen(task)
}

// troubled tells once of what keeps the scheduler itself from working. Beyond
// the log and the notification there is nowhere left to report to.
func (s *Scheduler) troubled(err error) {
	if s.trouble != "" {
		return
	}
	s.trouble = err.Error()
	if err := s.fail("", "", s.trouble, true); err != nil {
		s.log.Error("the failure could not be stored", "error", err)
	}
}
