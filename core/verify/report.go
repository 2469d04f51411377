// Package verify compares the rows that SAP has with those of a result table,
// and describes what it finds.
package verify

import (
	"fmt"
	"strings"
	"time"

	"spile/core/digest"
)

// Format is the version of a report, and of the lines of its file.
const Format = 1

// Report is one verification of a Task.
type Report struct {
	Format      int    `json:"format"`
	Task        string `json:"task"`
	Destination string `json:"destination"`
	// KeysOnly is set if no other fields were compared.
	KeysOnly bool      `json:"keys_only"`
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended"`
	Verdict  Verdict   `json:"verdict"`
	Tables   []*Table  `json:"tables"`
	// File lists every difference as a line of JSON. Its path is relative to
	// the project, and empty if nothing differs.
	File     string   `json:"file,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Verdict is what a comparison came to, for a table or a whole Task.
type Verdict string

// The verdicts.
const (
	Equal      Verdict = "equal"
	Differs    Verdict = "differs"
	Unverified Verdict = "unverified" // it has rows that could not be compared
	Skipped    Verdict = "skipped"    // of a table into which no run puts rows
	Partial    Verdict = "partial"    // of a Task in which some tables are equal and the others unverified
)

// Table is the comparison of one result table.
type Table struct {
	System  string  `json:"system"`
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Reason says why the table was not compared.
	Reason string `json:"reason,omitempty"`
	// Filters says in words what each filter came to.
	Filters []string `json:"filters,omitempty"`
	// Notes says what to keep in mind about the result.
	Notes []string `json:"notes,omitempty"`
	// Key names the fields by which rows were matched.
	Key         []string `json:"key,omitempty"`
	SAP         Side     `json:"sap,omitzero"`
	Destination Side     `json:"destination,omitzero"`
	Counts
	// Repeated counts the further rows that a table under Append has for its keys.
	Repeated int64 `json:"repeated"`
	// Differences holds the first of each kind, in the order of their keys.
	Differences []Difference `json:"differences,omitempty"`
	// NoRepair says why a repair leaves the table's differences as they are.
	NoRepair string `json:"no_repair,omitempty"`
}

// Side is the compared fields of a table, as one side has them.
type Side struct {
	Rows int64      `json:"rows"`
	Hash digest.Sum `json:"hash"`
}

// Counts holds the number of rows for each kind of difference.
type Counts struct {
	Missing   int64 `json:"missing"`
	Surplus   int64 `json:"surplus"`
	Different int64 `json:"different"`
}

// Total returns the number of rows that differ in any way.
func (c Counts) Total() int64 { return c.Missing + c.Surplus + c.Different }

func (c Counts) plus(other Counts) Counts {
	return Counts{c.Missing + other.Missing, c.Surplus + other.Surplus, c.Different + other.Different}
}

// Kind says how a row differs.
type Kind string

// The kinds of difference.
const (
	Missing   Kind = "missing"   // only SAP has the key
	Surplus   Kind = "surplus"   // only the destination has it
	Different Kind = "different" // both have it, with other values or not equally often
)

// Difference is a key on which SAP and the destination disagree. Its values are
// spelt for people, and nil is NULL.
type Difference struct {
	Kind   Kind               `json:"kind"`
	Key    map[string]*string `json:"key"`
	Fields []Field            `json:"fields,omitempty"`
	// Copies is the number of rows that the difference concerns, if it is more than one.
	Copies int64 `json:"copies,omitempty"`
}

// Field is a field in which a row differs.
type Field struct {
	Name        string  `json:"name"`
	SAP         *string `json:"sap"`
	Destination *string `json:"destination"`
}

// Compared reports whether the table's rows were compared.
func (t *Table) Compared() bool { return t.Verdict == Equal || t.Verdict == Differs }

// KeyOf spells the key of one of the table's differences, as in BUKRS=1000, BELNR=42.
func (t *Table) KeyOf(d Difference) string {
	parts := make([]string, len(t.Key))
	for i, name := range t.Key {
		if parts[i] = name + "=NULL"; d.Key[name] != nil {
			parts[i] = name + "=" + *d.Key[name]
		}
	}
	return strings.Join(parts, ", ")
}

// Unlisted returns the number of differing rows that only the report's file has.
func (t *Table) Unlisted() int64 {
	rest := t.Total()
	for _, d := range t.Differences {
		if rest--; d.Kind != Different {
			rest -= max(d.Copies-1, 0)
		}
	}
	return rest
}

// String says how the field differs.
func (f Field) String() string {
	quoted := func(v *string) string {
		if v == nil {
			return "NULL"
		}
		return fmt.Sprintf("%q", *v)
	}
	return fmt.Sprintf("%s is %s in SAP and %s in the destination", f.Name, quoted(f.SAP), quoted(f.Destination))
}

// Found sums up the differences of all tables.
func (r Report) Found() (all Counts) {
	for _, t := range r.Tables {
		all = all.plus(t.Counts)
	}
	return all
}

// Repairable sums up the differences that a repair can end.
func (r Report) Repairable() (all Counts) {
	for _, t := range r.Tables {
		if t.NoRepair == "" {
			all = all.plus(t.Counts)
		}
	}
	return all
}

// Count returns the number of tables with a verdict.
func (r Report) Count(verdict Verdict) (n int) {
	for _, t := range r.Tables {
		if t.Verdict == verdict {
			n++
		}
	}
	return n
}

// Judge returns the verdict on a Task. One of which nothing was compared is unverified.
func (r Report) Judge() Verdict {
	switch {
	case r.Count(Differs) > 0:
		return Differs
	case r.Count(Equal) == 0:
		return Unverified
	case r.Count(Unverified) > 0:
		return Partial
	}
	return Equal
}

// WhySurplus is for those who are about to remove surplus rows.
const WhySurplus = "A surplus row need not be wrong: SAP may have archived it, or the Initial values may leave it out. " +
	"The destination may then hold the only copy."
