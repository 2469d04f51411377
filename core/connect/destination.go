package connect

import (
	"context"
	"errors"
	"strings"
	"time"

	"spile/core/data"
)

// Destination is a database that takes result tables. It holds no connection
// or file between calls. Names of schemas, tables and columns match in any
// letter case.
type Destination interface {
	// Test checks that the destination can be reached and written to. It leaves
	// nothing behind.
	Test(ctx context.Context) error
	// Check refuses a table that the destination could not hold. It contacts nothing.
	Check(at Location, table string, columns data.Schema) error
	// Inspect returns those of the tables that exist, under the names asked
	// for. It changes nothing. If the database is missing the error wraps
	// ErrNoDatabase.
	Inspect(ctx context.Context, at Location, tables []string) (map[string]Stored, error)
	// Publish writes a group, whole or not at all. Where there are no
	// transactions it prepares every table and then commits one after the
	// other, so that only a repeat completes a publish that was cut short. A
	// table that already carries the group's run id is left as it is. The
	// outcomes are in the order of the group's tables.
	Publish(ctx context.Context, group Group) ([]Outcome, error)
	// Drop removes those of the tables that exist. It refuses them all, with
	// ErrForeign, if one is not the owner's.
	Drop(ctx context.Context, at Location, owner Owner, tables []string) error
	// Retire drops all of the owner's tables in a schema, and then the schema if
	// it holds nothing else. With database it goes on to the database, if Spile
	// made it and it holds nothing else. What is gone already is no error.
	Retire(ctx context.Context, at Location, owner Owner, database bool) error
}

// Scanner is a destination that can be read back.
type Scanner interface {
	// Scan passes a result table's rows to each, in key order, in batches that
	// each may keep. It stops at the first error, and returns it.
	Scan(ctx context.Context, scan Scan, each func(data.Batch) error) error
}

// Reckoner is a destination that works out [Outcome.Rows] from what it was
// given, where others count the table.
type Reckoner interface {
	// InspectCounts reports whether [Stored.Rows] at least comes from the table itself.
	InspectCounts() bool
}

// Scan asks for rows of a result table.
type Scan struct {
	At    Location
	Table string
	// Columns is all or some of [Stored.Columns].
	Columns data.Schema
	// A Limit of 0 means all rows after Offset.
	Offset, Limit int64
}

// Location is where one system's result tables lie.
type Location struct {
	Database string `json:"database"`
	Schema   string `json:"schema"`
}

// Owner is the Task and system to which a result table belongs.
type Owner struct {
	Task   string `json:"task"`
	System string `json:"system"`
}

// Is reports whether the owner is a Task and system, named in any letter case.
func (o Owner) Is(task, system string) bool {
	return strings.EqualFold(o.Task, task) && strings.EqualFold(o.System, system)
}

// Mark is what a destination keeps with each result table about the run that
// last wrote it.
type Mark struct {
	Owner  Owner    `json:"owner"`
	RunID  string   `json:"run_id"`
	Source Identity `json:"source"`
	// ReadBegan is when that run began to read.
	ReadBegan time.Time `json:"read_began"`
}

// Stored is a table in a destination. One that Spile did not make has the
// zero Mark and no columns.
type Stored struct {
	Mark Mark
	// Source is the table that it was read from, without columns.
	Source data.Table
	// Columns includes those of fields that the Package no longer has.
	Columns data.Schema
	Rows    int64
}

// Group is tables that are published together.
type Group struct {
	At Location `json:"at"`
	// CreateDatabase allows the database to be made. Schemas always may be.
	CreateDatabase bool    `json:"create_database"`
	Mark           Mark    `json:"mark"`
	Tables         []Write `json:"tables"`
}

// Write is what a group does to one table. A missing table is made. Except
// under Replace, an existing one gains the columns that it lacks, widens those
// that have grown and keeps those that Columns lacks, as NULL in new rows.
type Write struct {
	Table string `json:"table"`
	// Source is the table that it was read from, without columns.
	Source  data.Table  `json:"source"`
	Columns data.Schema `json:"columns"`
	Mode    Mode        `json:"mode"`
	// Files are spool files with Columns. Each key comes once in them.
	Files []string `json:"files"`
	// Deletion applies after the rows.
	Deletion *Deletion `json:"deletion,omitempty"`
	// Expect is the run id that the table must carry, or empty if the table
	// must not exist.
	Expect string `json:"expect"`
}

// Deletion removes every row whose Columns equal a row of Files, unless its
// whole key is in Spare.
type Deletion struct {
	// Columns is all or part of the key.
	Columns data.Schema `json:"columns"`
	Files   []string    `json:"files"`
	// Spare is spool files with the key columns.
	Spare []string `json:"spare"`
}

// Mode says what becomes of a table's rows.
type Mode string

// The modes of a write.
const (
	Replace   Mode = "replace"    // the rows take the place of all others
	Merge     Mode = "merge"      // the rows take the place of those with their keys
	Append    Mode = "append"     // the rows are added
	AppendNew Mode = "append-new" // the rows are added whose keys the table lacks
	Layout    Mode = "layout"     // no row is added or removed
)

// Outcome is what a publish did to one table.
type Outcome struct {
	Written int64 `json:"written"`
	Deleted int64 `json:"deleted"`
	// Repeated counts the rows that Append added under a key that was there.
	Repeated int64 `json:"repeated"`
	// Rows is the table's count afterwards.
	Rows int64 `json:"rows"`
}

// Errors of destinations that callers tell apart.
var (
	// ErrUnavailable is passing: the same publish may succeed later.
	ErrUnavailable = errors.New("the destination is not available")
	ErrNoDatabase  = errors.New("the database does not exist")
	// ErrMoved means that a table does not carry the expected run id.
	ErrMoved = errors.New("the table has changed since the run was planned")
	// ErrForeign means that a table belongs to another Task or system, or is not Spile's.
	ErrForeign = errors.New("the table belongs to someone else")
	// ErrIncompatible means that a table's key or column types cannot become
	// those of the write without replacing it.
	ErrIncompatible = errors.New("the table has another layout")
)
