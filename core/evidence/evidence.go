// Package evidence turns the record of a run into what an auditor files: what
// was asked for, what came, which checks it passed, and a verdict. It knows
// nothing but the record, so evidence lasts and expires with that.
package evidence

import (
	"time"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/record"
)

// Format is the version of evidence as JSON.
const Format = 1

// Evidence is that of one run which has ended.
type Evidence struct {
	Format  int     `json:"format"`
	Verdict Verdict `json:"verdict"`
	// Summary is the verdict in words.
	Summary string `json:"summary"`
	// Remarks are what the checks found, and Warnings and Errors what the run said.
	Remarks  []string `json:"remarks"`
	Warnings []string `json:"warnings"`
	Errors   []string `json:"errors"`

	Run     Run       `json:"run"`
	Systems []System  `json:"systems"`
	Tables  []Table   `json:"tables"`
	Numbers []Numbers `json:"number_ranges"`
	Checks  []Check   `json:"checks"`
	// Findings is set for a repair: what its verification found.
	Findings []record.Finding `json:"findings,omitempty"`
	// Limits says what the evidence does not show.
	Limits []string `json:"limits"`
}

// Run says which run it was.
type Run struct {
	ID          string        `json:"id"`
	Task        string        `json:"task"`
	Package     string        `json:"package"`
	Destination string        `json:"destination"`
	Status      record.Status `json:"status"`
	Started     time.Time     `json:"started"`
	Ended       time.Time     `json:"ended,omitzero"`
	Version     string        `json:"spile_version"`
	Files       []record.File `json:"files"`
	// Notes say what sets the run apart from a plain one.
	Notes []string `json:"notes,omitempty"`
}

// System is a system that was read, and where its tables lie.
type System struct {
	Name string `json:"name"`
	connect.Identity
	connect.Location
}

// Table is what the run did with one table.
type Table struct {
	System  string        `json:"system"`
	Name    string        `json:"name"`
	Source  string        `json:"source"`
	Virtual bool          `json:"virtual,omitempty"`
	Status  record.Status `json:"status"`
	Mode    connect.Mode  `json:"mode,omitempty"`
	Variant model.Variant `json:"variant,omitempty"`
	Reason  string        `json:"reason,omitempty"`
	// ReadBy is the earlier run whose rows this one only published.
	ReadBy    string         `json:"read_by,omitempty"`
	Resumed   record.Resumed `json:"resumed,omitzero"`
	Started   time.Time      `json:"started,omitzero"`
	Ended     time.Time      `json:"ended,omitzero"`
	Filters   []string       `json:"filters,omitempty"`
	Relations []string       `json:"relations,omitempty"`
	Where     string         `json:"where,omitempty"`

	Read     int64 `json:"read"`
	Filtered int64 `json:"filtered"`
	Written  int64 `json:"written"`
	Deleted  int64 `json:"deleted"`
	// Before and Counted come from the destination, and are nil where it could not tell.
	Before  *int64 `json:"rows_before"`
	Counted *int64 `json:"counted"`
	// Expected is what Counted must be. It is nil unless the table was published.
	Expected *Bounds `json:"expected,omitempty"`
	// Results lacks the checks that do not apply to the table.
	Results map[CheckName]Result `json:"results,omitempty"`
	// Content is nil unless rows were read for the table and published.
	Content *Content `json:"content,omitempty"`
}

// Content is the hash and the totals of the rows that the run delivered.
type Content struct {
	// WholeTable is set if those are known to be all the rows of the result table.
	WholeTable bool `json:"whole_table"`
	record.Content
}

// Numbers is what a real-time object found in its number ranges.
type Numbers struct {
	System string `json:"system"`
	record.RealTime
}

// Of returns the evidence of a run that has ended.
func Of(run record.Run) Evidence {
	e := Evidence{
		Format: Format, Warnings: append([]string{}, run.Warnings()...), Errors: append([]string{}, run.Errors()...),
		Remarks: []string{}, Systems: []System{}, Tables: []Table{}, Numbers: []Numbers{}, Limits: limits, Findings: run.Findings,
		Run: Run{
			ID: run.ID, Task: run.Task, Package: run.Package, Destination: run.Destination, Status: run.Status,
			Started: run.Started, Ended: run.Ended, Version: run.Version, Files: append([]record.File{}, run.Files...), Notes: notesOn(run),
		},
	}
	for _, s := range run.Systems {
		e.Systems = append(e.Systems, System{Name: s.Name, Identity: s.Identity, Location: s.At})
	}
	for s, g := range run.Groups() {
		for _, t := range g.Tables {
			e.add(tableOf(s, g, t))
		}
		for _, r := range g.RealTime {
			if g.Status == record.Done { // or else the next run asks for its numbers again
				e.Numbers = append(e.Numbers, Numbers{System: s.Name, RealTime: *r})
			}
		}
	}
	e.judge(run)
	return e
}

// add appends a table. One comes twice where the run first published an earlier
// run's rows, which then need not be the whole table any more.
func (e *Evidence) add(t Table) {
	for _, earlier := range e.Tables {
		if earlier.Content != nil && t.Expected != nil && earlier.id() == t.id() {
			earlier.Content.WholeTable = false
		}
	}
	e.Tables = append(e.Tables, t)
}

func (t Table) id() [2]string { return [2]string{t.System, t.Name} }

func tableOf(s *record.System, g *record.Group, t *record.Table) Table {
	table := Table{
		System: s.Name, Name: t.Name, Source: t.Source, Virtual: t.Virtual, Status: t.Status, Mode: t.Mode,
		Variant: g.Variant, Reason: g.Reason, ReadBy: g.ReadBy, Resumed: g.Resumed, Started: t.Started, Ended: t.Ended,
		Filters: t.Filters, Relations: t.Relations, Where: t.Where,
		Read: t.Read, Filtered: t.Filtered, Written: t.Written, Deleted: t.Deleted, Before: t.Before, Counted: t.Counted,
	}
	delivered := len(t.Content.Fields) > 0
	tableless := t.Virtual || t.Program != "" && !delivered // a report that has never found a row
	if t.Status != record.Done || tableless {
		return table
	}
	table.Expected = new(expected(t))
	table.Results = check(t, *table.Expected)
	if rows := t.Content.Rows; delivered {
		whole := t.Deleted == 0 && t.Written == rows && t.Rows == rows && (t.Counted == nil || *t.Counted == rows)
		table.Content = &Content{WholeTable: whole, Content: t.Content}
	}
	return table
}
