// Package workdir names the files under a project's .spile folder, which is
// the only place where the window, the commands and other processes meet.
package workdir

import (
	"path/filepath"
	"strconv"
	"strings"
)

// Dir is a project's folder.
type Dir string

// Names become file names in lower case, so that they match as they do in project files.
func (d Dir) path(parts ...string) string {
	return filepath.Join(string(d), ".spile", strings.ToLower(filepath.Join(parts...)))
}

// Tasks returns the folder with a folder for each Task that has ever run.
func (d Dir) Tasks() string { return d.path("tasks") }

// Lock returns the file that is locked while a Task runs.
func (d Dir) Lock(task string) string { return d.path("tasks", task, "lock") }

// Progress returns the file that holds the record of a Task's current run.
func (d Dir) Progress(task string) string { return d.path("tasks", task, "progress.json") }

// Stop returns the file that asks a Task's current run to stop.
func (d Dir) Stop(task string) string { return d.path("tasks", task, "stop.json") }

// State returns the file of a Task's delta state on a system.
func (d Dir) State(task, system string) string {
	return d.path("tasks", task, "state", system+".json")
}

// States returns the folder of a Task's delta states.
func (d Dir) States(task string) string { return d.path("tasks", task, "state") }

// Spools returns the folder with a folder for each of a Task's unpublished groups.
func (d Dir) Spools(task string) string { return d.path("tasks", task, "spool") }

// Manifest is the file that a group's spool folder has once it waits to be published.
const Manifest = "manifest.json"

// Differences returns the file that lists what a Task's last verification found.
func (d Dir) Differences(task string) string { return d.path("tasks", task, "differences.jsonl") }

// Runs returns the folder of a Task's run records.
func (d Dir) Runs(task string) string { return d.path("runs", task) }

// Record returns the file of a run's record.
func (d Dir) Record(task, id string) string { return d.path("runs", task, id+".json") }

// Cited returns the empty file that says that an export names a run, whose
// record must then stay even if the run was idle.
func (d Dir) Cited(task, id string) string { return d.path("runs", task, id+".cited") }

// Attachments returns the folder of the files that go with a run's record.
func (d Dir) Attachments(task, id string) string { return d.path("runs", task, id) }

// Evidence returns the file in which the window shows a run's evidence.
func (d Dir) Evidence(task, id string) string { return d.path("runs", task, id, "evidence.html") }

// Impossible returns the file that lists a table's impossible dates in a run.
func (d Dir) Impossible(task, id, system string, group, table int) string {
	return d.path("runs", task, id, system+"-"+strconv.Itoa(group)+"-"+strconv.Itoa(table)+".jsonl")
}

// Slot returns the file that is locked while a call holds a system's n-th slot.
func (d Dir) Slot(system string, n int) string { return d.path("slots", system, strconv.Itoa(n)) }

// Destination returns the folder in which a destination keeps what it must remember.
func (d Dir) Destination(name string) string { return d.path("destinations", name) }

// Work returns the folder of the work files of exports and scans, for package tempdir.
func (d Dir) Work() string { return d.path("work") }

// Cache returns the file that keeps an answer of a system's dictionary.
func (d Dir) Cache(system, key string) string { return d.path("cache", system, key+".json") }

// SchedulerLock returns the file that is locked while a scheduler runs.
func (d Dir) SchedulerLock() string { return d.path("scheduler", "lock") }

// SchedulerState returns the file that says how far each schedule has come.
func (d Dir) SchedulerState() string { return d.path("scheduler", "state.json") }

// Paused returns the empty file that exists while the schedules are paused.
func (d Dir) Paused() string { return d.path("scheduler", "paused") }

// Refusals returns the folder with a file for each endpoint that refused a logon.
func (d Dir) Refusals() string { return d.path("scheduler", "refused") }

// Refusal returns the file of a system's or destination's refused logon.
func (d Dir) Refusal(kind, name string) string {
	return d.path("scheduler", "refused", kind+"-"+name+".json")
}

// Failures returns the folder with a file for each Task whose failure nobody has seen.
func (d Dir) Failures() string { return d.path("scheduler", "unseen") }

// Failure returns the file of a Task's unseen failure, or for "" the scheduler's own.
func (d Dir) Failure(task string) string {
	return d.path("scheduler", "unseen", "task-"+task+".json")
}

// Log returns a log file.
func (d Dir) Log(name string) string { return d.path("logs", name+".log") }
