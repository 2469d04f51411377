package scheduler

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"spile/core/access"
	"spile/core/model"
	"spile/core/project"
	"spile/core/schedule"
)

// reloadInterval is how soon an edit is seen that changes neither a file's size nor its time.
const reloadInterval = time.Minute

// files is a project that is loaded again when its files have changed. It polls,
// since network folders tell nobody of changes.
type files struct {
	access access.Access

	mu      sync.Mutex
	project *project.Project
	stamp   string
	loaded  time.Time
}

func (f *files) load() (*project.Project, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	dir := string(f.access.Dir)
	paths, err := project.List(dir)
	if err != nil {
		return nil, err
	}
	var stamp strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(filepath.Join(dir, path)); err == nil { // else loading says what is wrong
			fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	if elapsed(&f.loaded, time.Now(), reloadInterval) || f.project == nil || stamp.String() != f.stamp {
		f.stamp = stamp.String()
		f.project, err = project.Load(dir, f.access.Connectors)
	}
	return f.project, err
}

// forget makes the next load read the files.
func (f *files) forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.project = nil
}

// task is a Task as its files stand.
type task struct {
	name string
	// model is nil if err says why the Task cannot run.
	model *model.Task
	err   error
	// scheduled is set if the Task has a schedule, or its broken file seems to.
	scheduled bool
	// schedule is zero if the Task has none, or if it is in doubt.
	schedule schedule.Spec
}

var scheduleHeader = regexp.MustCompile(`(?im)^\s*\[+\s*schedule\b`)

// tasksOf returns all Tasks of a project. One that is broken counts as
// scheduled if it was before, or if its text has a schedule.
func tasksOf(p *project.Project, before state) []task {
	var tasks []task
	for _, f := range p.Files {
		if f.Dir() != project.TasksDir {
			continue
		}
		t := task{name: f.Name()}
		t.model, _, t.err = p.Job(t.name)
		if f.Task != nil {
			t.scheduled = f.Task.Scheduled()
			if _, faults := f.Task.Schedule.Rule(time.Local); len(faults)+len(f.Faults) == 0 {
				t.schedule = f.Task.Schedule
			}
		}
		if _, known := before.Tasks[key(t.name)]; len(f.Faults) > 0 {
			t.scheduled = t.scheduled || known || scheduleHeader.Match(f.Content)
		}
		tasks = append(tasks, t)
	}
	return tasks
}
