package scheduler

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"spile/core/access"
	"spile/core/durable"
	"spile/core/runner"
)

// Board is the files through which any process sees and steers a project's
// scheduler, whether that is running or not. It is safe for concurrent use.
type Board struct {
	access access.Access
	runner *runner.Runner
	files  *files
}

// NewBoard returns the board of a project.
func NewBoard(a access.Access) *Board {
	return &Board{access: a, runner: runner.New(a), files: &files{access: a}}
}

// now has no monotonic reading, which would leave out the time that the machine slept.
func (b *Board) now() time.Time { return b.access.Now().Round(0) }

// Signals is what is to be said of the scheduler as a whole.
type Signals struct {
	Running  bool      `json:"running"`
	Paused   bool      `json:"paused"`
	Refusals []Refusal `json:"refusals"`
	Failures []Failure `json:"failures"`
}

// Signals reads only .spile, and so is cheap.
func (b *Board) Signals() (Signals, error) {
	s := Signals{Failures: []Failure{}}
	var errs [3]error
	s.Running, errs[0] = b.Running()
	s.Paused, errs[1] = durable.Exists(b.access.Dir.Paused())
	s.Refusals, errs[2] = b.refusals()
	failures, err := loadAll[storedFailure](b.access.Dir.Failures())
	for _, f := range failures {
		s.Failures = append(s.Failures, f.Failure)
	}
	return s, errors.Join(err, errors.Join(errs[:]...))
}

// Running reports whether the project has a scheduler.
func (b *Board) Running() (bool, error) {
	path := b.access.Dir.SchedulerLock()
	if exists, err := durable.Exists(path); !exists {
		return false, err
	}
	lock := flock.New(path)
	if free, err := lock.TryRLock(); !free {
		return err == nil, err
	}
	return false, lock.Unlock()
}

func (b *Board) refusals() ([]Refusal, error) {
	stored, err := loadAll[storedRefusal](b.access.Dir.Refusals())
	refusals := []Refusal{}
	for _, r := range stored {
		refusals = append(refusals, r.Refusal)
	}
	return refusals, err
}

// Pause holds or releases all schedules, also across restarts. Runs under way go
// on, and a run that is missed meanwhile is made up once.
func (b *Board) Pause(paused bool) error {
	if paused {
		return durable.WriteFile(b.access.Dir.Paused(), nil)
	}
	return durable.Remove(b.access.Dir.Paused())
}

// Lift allows one more logon with the same secret, as after a user was unlocked.
func (b *Board) Lift(r Refusal) error {
	return durable.Remove(b.access.Dir.Refusal(string(r.Kind), r.Name))
}

// Seen notes that someone has seen a Task's failure, or for "" the scheduler's own.
func (b *Board) Seen(task string) error { return durable.Remove(b.access.Dir.Failure(task)) }

// Stop asks a Task's run to stop, in whichever process it runs.
func (b *Board) Stop(task string) error { return b.runner.Stop(task) }

// loadAll reads the JSON files of a folder, which other processes may be
// removing. File managers leave others there, such as desktop.ini.
func loadAll[T any](dir string) ([]T, error) {
	names, err := durable.List(dir)
	var all []T
	for _, name := range names {
		if filepath.Ext(name) != ".json" {
			continue
		}
		if value, loadErr := durable.Load[T](filepath.Join(dir, name), format); loadErr == nil {
			all = append(all, value)
		} else if !errors.Is(loadErr, fs.ErrNotExist) {
			err = errors.Join(err, loadErr)
		}
	}
	return all, err
}
