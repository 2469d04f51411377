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

// Spools returns the folder with a folder for each of a Task's unpublished groups.
func (d Dir) Spools(task string) string { return d.path("tasks", task, "spool") }

// Runs returns the folder of a Task's run records.
func (d Dir) Runs(task string) string { return d.path("runs", task) }

// Record returns the file of a run's record.
func (d Dir) Record(task, id string) string { return d.path("runs", task, id+".json") }

// Impossible returns the file that lists a table's impossible dates in a run.
func (d Dir) Impossible(task, id, system string, group, table int) string {
	return d.path("runs", task, id, system+"-"+strconv.Itoa(group)+"-"+strconv.Itoa(table)+".jsonl")
}

// Slot returns the file that is locked while a call holds a system's n-th slot.
func (d Dir) Slot(system string, n int) string { return d.path("slots", system, strconv.Itoa(n)) }

// Destination returns the folder in which a destination keeps what it must remember.
func (d Dir) Destination(name string) string { return d.path("destinations", name) }

// Cache returns the file that keeps an answer of a system's dictionary.
func (d Dir) Cache(system, key string) string { return d.path("cache", system, key+".json") }
