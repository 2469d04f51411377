package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"spile/core/durable"
	"spile/core/engine"
	"spile/core/evidence"
	"spile/core/project"
	"spile/core/record"
)

// ErrNoRun means that a Task's history lacks the run that was asked for.
var ErrNoRun = errors.New("no such run")

// filesOf returns the files of a job's Package and Task.
func filesOf(p *project.Project, job engine.Job) []record.File {
	var files []record.File
	for _, f := range p.Files {
		if f.Package == job.Package || f.Task != nil && strings.EqualFold(f.Name(), job.Task.Name) {
			files = append(files, record.File{Path: f.Path, SHA256: fmt.Sprintf("%x", sha256.Sum256(f.Content))})
		}
	}
	return files
}

// Ended returns a run that has ended, or the latest such if id is empty.
func (r *Runner) Ended(task, id string) (record.Run, error) {
	limit := 0
	if id == "" {
		limit = 2 // of which one may be going on
	}
	runs, err := r.History(task, limit)
	if err != nil {
		return record.Run{}, err
	}
	for _, run := range runs {
		switch named := strings.EqualFold(run.ID, id); {
		case run.Status != record.Running && (named || id == ""):
			return run, nil
		case named:
			return record.Run{}, fmt.Errorf("run %s has no evidence until it ends: %w", run.ID, ErrRunning)
		}
	}
	if id == "" {
		return record.Run{}, fmt.Errorf("%w: no run of the Task %s has ended yet", ErrNoRun, task)
	}
	return record.Run{}, fmt.Errorf("%w: the Task %s has no run %q; `spile runs %[2]s` lists them", ErrNoRun, task, id)
}

// WriteEvidence writes the evidence of a run that has ended, as .html or .json.
// The run's record then stays even if the run was idle.
func (r *Runner) WriteEvidence(run record.Run, path string) (evidence.Evidence, error) {
	e := evidence.Of(run)
	if err := e.Write(path); err != nil {
		return e, err
	}
	return e, durable.WriteFile(r.access.Dir.Cited(run.Task, run.ID), nil)
}

// EvidencePage writes a run's page beside its record, with which it expires, and returns the path.
func (r *Runner) EvidencePage(run record.Run) (string, error) {
	path := r.access.Dir.Evidence(run.Task, run.ID)
	_, err := r.WriteEvidence(run, path)
	return path, err
}
