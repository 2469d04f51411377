package record

import (
	"iter"
	"slices"
	"strings"
)

// Groups yields every group with its system.
func (r Run) Groups() iter.Seq2[*System, *Group] {
	return func(yield func(*System, *Group) bool) {
		for _, s := range r.Systems {
			for _, g := range s.Groups {
				if !yield(s, g) {
					return
				}
			}
		}
	}
}

// Written returns the number of rows that the run published.
func (r Run) Written() int64 {
	var rows int64
	for _, g := range r.Groups() {
		for _, t := range g.Tables {
			rows += t.Written
		}
	}
	return rows
}

// Deleted returns the number of rows that the run removed.
func (r Run) Deleted() int64 {
	var rows int64
	for _, g := range r.Groups() {
		for _, t := range g.Tables {
			rows += t.Deleted
		}
	}
	return rows
}

// Errors returns each line of what went wrong once, after its system's name.
func (r Run) Errors() []string {
	errs := lines(nil, "", r.Error)
	for _, s := range r.Systems {
		errs = lines(errs, s.Name+": ", s.Error)
		for _, g := range s.Groups {
			errs = lines(errs, s.Name+": ", g.Error)
		}
	}
	return errs
}

// Warnings returns each warning once, after its system's name.
func (r Run) Warnings() []string {
	var warnings []string
	for _, s := range r.Systems {
		warnings = lines(warnings, s.Name+": ", s.Warnings...)
		for _, g := range s.Groups {
			warnings = lines(warnings, s.Name+": ", g.Warnings...)
		}
	}
	return warnings
}

func lines(list []string, prefix string, texts ...string) []string {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); line != "" && !slices.Contains(list, prefix+line) {
			list = append(list, prefix+line)
		}
	}
	return list
}

// Close ends a record whose run stopped short: all that was under way gets the status.
func (r *Run) Close(status Status) {
	r.Status = status
	for _, s := range r.Systems {
		s.Outage = Outage{}
	}
	open := []Status{Waiting, Running, Reading, Read, Publishing}
	for _, g := range r.Groups() {
		if slices.Contains(open, g.Status) {
			g.Status = status
		}
		for _, t := range g.Tables {
			if slices.Contains(open, t.Status) {
				t.Status = status
			}
		}
	}
}

// Published reports whether the run published a table of a system.
func (r Run) Published(system, table string) bool {
	for s, g := range r.Groups() {
		if strings.EqualFold(s.Name, system) && g.Status == Done && g.ReadBy == "" &&
			slices.ContainsFunc(g.Tables, func(t *Table) bool { return strings.EqualFold(t.Name, table) }) {
			return true
		}
	}
	return false
}

// ReportsBegun yields the reports that SAP was asked to run, by their system and group.
// They may have changed data there, whatever became of them.
func (r Run) ReportsBegun() iter.Seq2[*System, *Group] {
	return func(yield func(*System, *Group) bool) {
		for s, g := range r.Groups() {
			if slices.ContainsFunc(g.Tables, func(t *Table) bool { return t.Program != "" && !t.Started.IsZero() }) && !yield(s, g) {
				return
			}
		}
	}
}
