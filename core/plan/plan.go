// Package plan turns a Task, its Package and what is known of one system and
// of the destination into the steps of a run. It is pure.
package plan

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/mask"
	"spile/core/model"
	"spile/core/state"
)

// Input is all that a plan depends on. Task and Package have passed their checks.
type Input struct {
	Task    *model.Task
	Package *model.Package
	System  string
	// Now is when the run begins to read, in the time zone of its dates.
	Now time.Time
	// Reload asks for the Initial Variant, and for the tables to be replaced.
	Reload bool
	// WithoutValues is set where a Package is tried before a Task gives its filters values.
	WithoutValues bool
	// Verify is nil unless the plan is to compare the result tables with SAP.
	Verify *Verification
	// Endpoint says which reports the system allows.
	Endpoint model.Endpoint
	// Key is that of a Task that masks.
	Key mask.Key

	Identity connect.Identity
	// Tables holds the dictionary's entries by SAP's name.
	Tables map[string]Described
	// Objects holds the number range objects by SAP's name.
	Objects map[string]Numbered
	// Reports holds the reports by the name of their transaction or program.
	Reports map[string]DescribedReport
	// Calendar is nil for the calendar year.
	Calendar connect.FiscalCalendar

	// Stored holds the result tables that exist, by name. It is nil if the
	// destination could not be asked.
	Stored map[string]connect.Stored
	State  state.State
}

// Described is a table, or why it could not be had.
type Described struct {
	Table data.Table
	Err   error
}

// Numbered is a number range object with its intervals, or why it could not be had.
type Numbered struct {
	Object    connect.RangeObject
	Intervals []connect.Interval
	Err       error
}

// Group is the plan for elements that are published together.
type Group struct {
	// Err says why the group cannot run. Then only its names are certain.
	Err      error
	Variant  model.Variant
	Reason   string
	Warnings []string
	// Tables has each table after those that it waits for.
	Tables       []*Table
	Repositories []model.Repository
	RealTime     []*RealTime
	// InMemory is set where the group's tuples or cursors can hold clear values of
	// masked fields. They must not reach the disk, so its reading cannot be resumed.
	InMemory bool

	fingerprint  string
	initialBegan time.Time
	// initialAnchor is what the lower bounds of the Initial load counted from.
	initialAnchor time.Time
}

// Table is the plan for one table.
type Table struct {
	Model model.Table
	// Report is nil unless the rows are the output of a report.
	Report *Report
	// Missing is set for an optional table that the system lacks.
	Missing bool
	// Query lacks the dependencies, whose tuples come during the run.
	Query   connect.Query
	Offline []data.Condition
	// Filters says in words what each filter came to.
	Filters []string
	// Resolved is Filters without a limit on the number of values.
	Resolved     []string
	Dependencies []Dependency
	Feeds        []Feed
	Deletion     *Deletion
	// Mask turns the rows of Query into those of Result. It is nil if the table
	// has nothing to mask or to keep out of messages.
	Mask *mask.Table

	// Result, Mode and Expect are as in [connect.Write]. A virtual table has none.
	Result data.Schema
	Mode   connect.Mode
	Expect string

	// Comparison is set for the result tables of a verification, and unread for
	// the tables whose rows it does not need.
	Comparison *Comparison
	unread     bool
}

// Ref returns what messages call the table. To them a virtual one is a table.
func (t *Table) Ref() model.Ref {
	if t.Report != nil {
		return t.Report.Model.Ref()
	}
	return model.Ref{Kind: model.TableKind, Name: t.Model.Name}
}

// Published reports whether the table has a result table.
func (t *Table) Published() bool { return !t.Model.Virtual && !t.Missing }

// Reads reports whether rows are read for the table.
func (t *Table) Reads() bool { return !t.Missing && t.Mode != connect.Layout && !t.unread }

// Relations says in words how the table is tied to repositories, or to a program.
func (t *Table) Relations() []string {
	if t.Report != nil && t.Report.Described.Program != "" {
		return t.Report.relations()
	}
	var words []string
	for _, d := range t.Dependencies {
		text := fmt.Sprintf("depends on %s (%s: %s)", d.Repository.Name, d.Type, d.Link)
		if !d.Active {
			text += ", but not in the Initial Variant"
		}
		words = append(words, text)
	}
	for _, f := range t.Feeds {
		words = append(words, "feeds "+f.Repository.Name)
	}
	if d := t.Deletion; d != nil {
		text := fmt.Sprintf("loses the rows in %s (%s)", d.Repository.Name, d.Link)
		if d.Confirm {
			text += ", unless SAP still has them"
		}
		words = append(words, text)
	}
	return words
}

// Build plans every group of the Package. One group's fault does not touch another.
func Build(in Input) []*Group {
	var groups []*Group
	for _, elements := range in.Package.Groups() {
		b := builder{Input: in, elements: elements, group: &Group{Repositories: elements.Repositories}}
		b.group.Err = b.build()
		groups = append(groups, b.group)
	}
	return groups
}

// builder plans one group.
type builder struct {
	Input
	elements model.Group
	group    *Group
	// anchor is the day from which relative lower bounds count.
	anchor time.Time
}

func (b *builder) build() error {
	for _, t := range b.elements.Tables {
		b.group.Tables = append(b.group.Tables, &Table{Model: t})
	}
	describe, relate := b.describe, b.relate
	if r := b.elements.Report; r != nil {
		b.group.Tables[0].Report = &Report{Model: *r, Refusal: model.ErrNotAllowed}
		describe, relate = b.describeReport, b.relateReport
	}
	if b.Verify != nil {
		return b.buildVerification()
	}
	if err := b.eachTable(describe); err != nil {
		return err
	}
	if err := b.planMasks(); err != nil {
		return err
	}
	b.group.fingerprint = b.fingerprint()
	if err := b.chooseVariant(); err != nil {
		return err
	}
	return errors.Join(b.planRealTimes(), b.eachTable(relate))
}

func (b *builder) planRealTimes() error {
	var errs []error
	for _, r := range b.elements.RealTime {
		if err := b.planRealTime(r); err != nil {
			errs = append(errs, fmt.Errorf("real-time object %s: %w", r.Name, err))
		}
	}
	return errors.Join(errs...)
}

// eachTable calls step for the tables that the system has, and names them in its errors.
func (b *builder) eachTable(step func(*Table) error) error {
	var errs []error
	for _, t := range b.group.Tables {
		if t.Missing {
			continue
		}
		if err := step(t); err != nil {
			errs = append(errs, t.Blame(err))
		}
	}
	return errors.Join(errs...)
}

func (b *builder) warn(format string, args ...any) {
	b.group.Warnings = append(b.group.Warnings, fmt.Sprintf(format, args...))
}

// TableState returns what the state is to hold for a table once it is published.
func (g *Group) TableState(mark connect.Mark, at connect.Location, read int64) state.Table {
	return state.Table{
		RunID: mark.RunID, At: at, Source: mark.Source, Variant: g.Variant, Fingerprint: g.fingerprint,
		ReadBegan: mark.ReadBegan, InitialBegan: g.initialBegan, InitialAnchor: g.initialAnchor, Read: read,
	}
}

// Location returns where a run of a Task puts one system's tables.
func Location(task *model.Task, system, runID string) connect.Location {
	at := connect.Location{Database: task.Database, Schema: task.SchemaFor(system)}
	switch suffix := "_" + strings.ReplaceAll(runID, "-", "_"); task.DataStrategy {
	case model.NewDatabase:
		at.Database += suffix
	case model.ExistingNewSchema:
		at.Schema += suffix
	}
	return at
}
