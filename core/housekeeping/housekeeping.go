// Package housekeeping keeps a Task's past from piling up. Its callers hold the
// Task's lock.
package housekeeping

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/durable"
	"spile/core/record"
	"spile/core/state"
	"spile/core/workdir"
)

// current is the last publish of each of a Task's result tables, on all systems.
type current []state.Table

func loadCurrent(dir workdir.Dir, task string) (current, error) {
	names, err := durable.List(dir.States(task))
	if err != nil {
		return nil, err
	}
	var tables current
	for _, name := range names {
		last, err := state.Load(filepath.Join(dir.States(task), name))
		if err != nil {
			return nil, err
		}
		for _, t := range last.Tables {
			tables = append(tables, t)
		}
	}
	return tables, nil
}

// restsOn reports whether a run read or published a table's present rows, or its Initial load.
func (c current) restsOn(run record.Run) bool {
	ids := []string{run.ID}
	for _, g := range run.Groups() {
		if g.ReadBy != "" {
			ids = append(ids, g.ReadBy)
		}
	}
	return slices.ContainsFunc(c, func(t state.Table) bool {
		return slices.Contains(ids, t.RunID) || t.InitialBegan.Equal(run.Started)
	})
}

// madeFor reports whether a location's database, or else its schema, was made for one run.
func madeFor(id string, at connect.Location) (database, schema bool) {
	suffix := "_" + strings.ReplaceAll(id, "-", "_")
	return strings.HasSuffix(at.Database, suffix), strings.HasSuffix(at.Schema, suffix)
}

// holdsResults reports whether a run may have databases or schemas of its own,
// of which only its record knows.
func holdsResults(run record.Run) bool {
	return run.Expired.IsZero() && slices.ContainsFunc(run.Systems, func(s *record.System) bool {
		database, schema := madeFor(run.ID, s.At)
		return (database || schema) && (len(s.Groups) > 0 || run.Status == record.Interrupted)
	})
}

// forget removes a record after the files that go with it.
func forget(dir workdir.Dir, run record.Run) error {
	if err := errors.Join(durable.RemoveAll(dir.Attachments(run.Task, run.ID)), durable.Remove(dir.Cited(run.Task, run.ID))); err != nil {
		return err
	}
	return durable.Remove(dir.Record(run.Task, run.ID))
}
