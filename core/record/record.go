// Package record describes a run: while it goes on as its progress, and
// afterwards as its entry in the history.
package record

import (
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
)

// Format is the version of stored run records.
const Format = 1

// Run is one run of a Task.
type Run struct {
	Format int `json:"format"`
	// ID sorts by the time at which the run started.
	ID          string    `json:"id"`
	Task        string    `json:"task"`
	Package     string    `json:"package"`
	Destination string    `json:"destination"`
	Status      Status    `json:"status"`
	Started     time.Time `json:"started"`
	Ended       time.Time `json:"ended,omitzero"`
	// Version is Spile's, and Files are those of the Package and the Task.
	Version string `json:"version,omitempty"`
	Files   []File `json:"files,omitempty"`
	// Initial marks a run that was asked to reload.
	Initial bool `json:"initial,omitempty"`
	// OnlyFailed marks a run that left out the groups published before it.
	OnlyFailed bool `json:"only_failed,omitempty"`
	// Verifying marks the progress of a verification, which never enters the history.
	Verifying bool `json:"verifying,omitempty"`
	// Repair marks a run that only published what a verification had found to differ.
	Repair bool `json:"repair,omitempty"`
	// Findings is what that verification found in each of the Task's tables.
	Findings []Finding `json:"findings,omitempty"`
	// Due is when a scheduled run was to start. Its retries have the same.
	Due time.Time `json:"due,omitzero"`
	// Loop marks a round of a loop.
	Loop bool `json:"loop,omitempty"`
	// Idle stands for the rounds just before this one that changed nothing.
	Idle Idle `json:"idle_before,omitzero"`
	// Expired is when the run's own databases or schemas were dropped.
	Expired time.Time `json:"results_expired,omitzero"`
	// Error is what stopped the run as a whole.
	Error   string    `json:"error,omitempty"`
	Cause   Cause     `json:"cause,omitempty"`
	Systems []*System `json:"systems"`
}

// Idle is rounds of a loop that have no records of their own.
type Idle struct {
	Runs  int64     `json:"runs"`
	Since time.Time `json:"since"`
}

// System is what a run did on one system.
type System struct {
	Name     string           `json:"name"`
	Identity connect.Identity `json:"identity,omitzero"`
	At       connect.Location `json:"location"`
	// Error is what stopped the system before any of its groups began.
	Error    string   `json:"error,omitempty"`
	Cause    Cause    `json:"cause,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Outage   Outage   `json:"outage,omitzero"`
	Groups   []*Group `json:"groups"`
}

// Outage is set while a run waits for a system that is away.
type Outage struct {
	Since time.Time `json:"since"`
	Error string    `json:"error"`
}

// Notice returns words for people, or nothing if the run does not wait.
func (o Outage) Notice(system string) string {
	if o.Since.IsZero() {
		return ""
	}
	return "waiting for " + system + ", which has been away since " + o.Since.Local().Format(time.TimeOnly) + ": " + o.Error
}

// Group is tables that are published together.
type Group struct {
	Status  Status        `json:"status"`
	Variant model.Variant `json:"variant,omitempty"`
	// Reason says why the group has its variant.
	Reason string `json:"reason,omitempty"`
	// ReadBy is the id of the earlier run whose rows this run only published.
	ReadBy   string   `json:"read_by,omitempty"`
	Resumed  Resumed  `json:"resumed,omitzero"`
	Error    string   `json:"error,omitempty"`
	Cause    Cause    `json:"cause,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Tables is in the order of their dependencies.
	Tables       []*Table      `json:"tables"`
	Repositories []*Repository `json:"repositories,omitempty"`
	RealTime     []*RealTime   `json:"realtime,omitempty"`
}

// Resumed is set for a group that went on from the pages of a run that was cut short.
type Resumed struct {
	// Run began to read the group at Began, from when its dates and levels are.
	Run   string    `json:"run"`
	Began time.Time `json:"began"`
	Pages int       `json:"pages"`
}

// Notice returns words for people, or nothing if the group was not resumed.
func (r Resumed) Notice() string {
	if r.Run == "" {
		return ""
	}
	return "went on from run " + r.Run + ", with its pages and with its dates and levels of " + r.Began.Format("2006-01-02 15:04")
}

// Table is what a run did with one table.
type Table struct {
	Name    string       `json:"name"`
	Source  string       `json:"source"`
	Program string       `json:"program,omitempty"` // that of a report
	Virtual bool         `json:"virtual,omitempty"`
	Mode    connect.Mode `json:"mode,omitempty"`
	Status  Status       `json:"status"`
	Started time.Time    `json:"started,omitzero"`
	// Ended is when the reading ended.
	Ended time.Time `json:"ended,omitzero"`
	// Filters says in words what each filter came to, and Relations how the table
	// is tied to repositories.
	Filters   []string `json:"filters,omitempty"`
	Relations []string `json:"relations,omitempty"`
	// Changes marks a read of what has changed since a delta token.
	Changes bool `json:"changes,omitempty"`
	// Where is the condition sent to SAP, or the first of several.
	Where string `json:"where,omitempty"`
	// Read counts the rows that SAP delivered, and Filtered those of them that
	// Spile left out because they were not asked for or came twice.
	Read     int64 `json:"read"`
	Filtered int64 `json:"filtered"`
	// Expected is how many rows the last such read had, or 0 if that is unknown.
	Expected int64 `json:"expected,omitempty"`
	connect.Outcome
	// Before and Counted are the rows that the destination itself found in the
	// table before and after the run. They are nil where it could not tell.
	Before  *int64 `json:"rows_before,omitempty"`
	Counted *int64 `json:"counted,omitempty"`
	// Foreseen is set in a repair: the rows that the table must have afterwards.
	Foreseen *int64  `json:"foreseen,omitempty"`
	Content  Content `json:"content,omitzero"`
	// Impossible holds the first dates and times that were made NULL, of
	// ImpossibleCount. ImpossibleFile lists them all, as lines of JSON; its
	// path is relative to the project.
	Impossible      []data.Impossible `json:"impossible,omitempty"`
	ImpossibleCount int64             `json:"impossible_count,omitempty"`
	ImpossibleFile  string            `json:"impossible_file,omitempty"`
}

// Repository is the size that a repository reached.
type Repository struct {
	Name   string `json:"name"`
	Tuples int64  `json:"tuples"`
}

// RealTime is what a real-time object found. Counts are text since they can
// have 20 digits.
type RealTime struct {
	Name   string `json:"name"`
	Object string `json:"object"`
	// Filters says in words what each filter came to.
	Filters []string `json:"filters,omitempty"`
	// New counts the numbers handed out since the last run.
	New string `json:"new"`
	// Pending counts the numbers that will be asked for again.
	Pending string `json:"pending"`
	// Gaps holds the numbers that were given up without a document.
	Gaps []Gap `json:"gaps,omitempty"`
	// Lacking holds those that one table gave up although another has them.
	Lacking []Gap `json:"lacking,omitempty"`
	// External names the intervals left out because they have no level.
	External []string `json:"external,omitempty"`
}

// Gap is consecutive numbers of one interval that no table ever had, or that
// Table never had.
type Gap struct {
	Table    string `json:"table,omitempty"`
	Interval string `json:"interval"`
	From     string `json:"from"`
	To       string `json:"to"`
}

// Status is the state of a run, a group or a table.
type Status string

// The states.
const (
	Waiting    Status = "waiting"
	Running    Status = "running" // of a run or group
	Reading    Status = "reading" // of a table
	Read       Status = "read"    // whole, and waiting to be published
	Publishing Status = "publishing"
	Comparing  Status = "comparing" // of a table in a verification
	Done       Status = "done"
	Partial    Status = "partial" // of a run in which some groups are done and others not
	Failed     Status = "failed"
	Kept       Status = "kept"    // read whole but not published; the next run publishes it
	Skipped    Status = "skipped" // a table that is optional and missing, or whose group failed
	Cancelled  Status = "cancelled"
	// Interrupted is a run whose process ended without finishing it.
	Interrupted Status = "interrupted"
)
