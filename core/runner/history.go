package runner

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"spile/core/durable"
	"spile/core/record"
)

// Current returns the progress of a Task's run, and whether there is one.
func (r *Runner) Current(task string) (record.Run, bool, error) {
	run, found, err := r.unfinished(task)
	return run, found && run.Status == record.Running, err
}

// unfinished returns the run in the progress file. If nobody holds the Task's
// lock, its process has died.
func (r *Runner) unfinished(task string) (run record.Run, found bool, err error) {
	if _, found, err = r.progress(task); !found {
		return run, false, err
	}
	lock := flock.New(r.access.Dir.Lock(task))
	free, err := lock.TryRLock()
	if err != nil {
		return run, false, err
	}
	// It is read again, since the run may have ended meanwhile.
	if run, found, err = r.progress(task); free {
		run.Close(record.Interrupted)
		err = errors.Join(err, lock.Unlock())
	}
	return run, found, err
}

func (r *Runner) progress(task string) (record.Run, bool, error) {
	run, err := durable.Load[record.Run](r.access.Dir.Progress(task), record.Format)
	if errors.Is(err, fs.ErrNotExist) {
		return run, false, nil
	}
	return run, err == nil, err
}

// archiveInterrupted moves the progress of a run that died into the history.
// The caller holds the Task's lock.
func (r *Runner) archiveInterrupted(task string) error {
	run, found, err := r.progress(task)
	if !found {
		return err
	}
	if stored, err := durable.Exists(r.access.Dir.Record(task, run.ID)); err != nil {
		return err
	} else if !stored && !run.Verifying {
		run.Close(record.Interrupted)
		if err := run.Save(r.access.Dir); err != nil {
			return err
		}
	}
	return durable.Remove(r.access.Dir.Progress(task))
}

// sweep removes the files that a run was writing when it died. The caller holds the Task's lock.
func (r *Runner) sweep(task string) error {
	dir := r.access.Dir
	return errors.Join(durable.Sweep(filepath.Split(dir.Progress(task))),
		durable.Sweep(dir.States(task), "*.json"), durable.Sweep(dir.Runs(task), "*.json"))
}

// nextID completes the history, and returns an id that sorts after all in it,
// even if the clock was set back. The caller holds the Task's lock.
func (r *Runner) nextID(task string, began time.Time) (string, error) {
	if err := errors.Join(r.sweep(task), r.archiveInterrupted(task)); err != nil {
		return "", err
	}
	ids, err := record.IDs(r.access.Dir, task)
	if len(ids) > 0 {
		if least := record.TimeOf(ids[0]).Add(time.Millisecond); began.Before(least) {
			began = least
		}
	}
	return record.NewID(began), err
}

// History returns the runs of a Task, or of all Tasks if task is empty, the
// latest first and the current ones included. A limit of 0 means all.
func (r *Runner) History(task string, limit int) ([]record.Run, error) {
	tasks := []string{task}
	if task == "" {
		var err error
		if tasks, err = durable.List(r.access.Dir.Tasks()); err != nil {
			return nil, err
		}
	}
	runs := []record.Run{}
	for _, task := range tasks {
		own, err := r.historyOf(task, limit)
		if err != nil {
			return nil, err
		}
		runs = append(runs, own...)
	}
	slices.SortFunc(runs, func(a, b record.Run) int { return strings.Compare(b.ID, a.ID) })
	if limit > 0 {
		runs = runs[:min(limit, len(runs))]
	}
	return runs, nil
}

func (r *Runner) historyOf(task string, limit int) ([]record.Run, error) {
	current, found, err := r.unfinished(task)
	if err != nil {
		return nil, err
	}
	found = found && !current.Verifying
	var runs []record.Run
	for run, err := range record.Stored(r.access.Dir, task) {
		if err != nil {
			return nil, err
		}
		if runs, found = append(runs, run), found && run.ID != current.ID; len(runs) == limit {
			break
		}
	}
	if found {
		runs = append(runs, current)
	}
	return runs, nil
}

// Going returns the names of the Tasks that are running, in whichever process.
func (r *Runner) Going() ([]string, error) {
	tasks, err := durable.List(r.access.Dir.Tasks())
	if err != nil {
		return nil, err
	}
	var going []string
	for _, task := range tasks {
		if run, running, err := r.Current(task); err != nil {
			return nil, err
		} else if running {
			going = append(going, run.Task)
		}
	}
	return going, nil
}
