package housekeeping

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"spile/core/access"
	"spile/core/connect"
	"spile/core/durable"
	"spile/core/model"
	"spile/core/record"
	"spile/core/workdir"
)

// Expire drops the results and then the records of a Task that are older than it
// allows. It spares the latest full run with its retries, the latest good one,
// and those on which present results rest. A record stays as long as
// its own database or schema does.
func Expire(ctx context.Context, a access.Access, config *model.Config, task *model.Task) error {
	e := expiry{access: a, config: config, Expiry: task.Expiry, now: a.Now()}
	if e.Expiry == (model.Expiry{}) {
		return nil
	}
	// Rows that wait to be published may be bound for an old run's database.
	if waiting, err := rowsWait(a.Dir.Spools(task.Name)); err != nil || waiting {
		return err
	}
	ids, err := record.IDs(a.Dir, task.Name)
	if err != nil {
		return err
	}
	if e.current, err = loadCurrent(a.Dir, task.Name); err != nil {
		return err
	}
	metFull, metGood := false, false
	for _, id := range ids {
		if began := record.TimeOf(id); metGood && !e.past(began, e.Runs) && !e.past(began, e.Results) {
			continue
		}
		run, err := durable.Load[record.Run](a.Dir.Record(task.Name, id), record.Format)
		if err != nil {
			return err
		}
		full := !run.OnlyFailed && !run.Repair && run.Cause != record.NotStarted
		good := full && run.Status == record.Done
		if metFull && (metGood || !good) && !e.current.restsOn(run) {
			if err := e.expire(ctx, run); err != nil {
				return err
			}
		}
		metFull, metGood = metFull || full, metGood || good
	}
	return nil
}

// rowsWait reports whether a spool holds a group that was read whole.
func rowsWait(spools string) (bool, error) {
	names, err := durable.List(spools)
	for _, name := range names {
		if whole, err := durable.Exists(filepath.Join(spools, name, workdir.Manifest)); err != nil || whole {
			return whole, err
		}
	}
	return false, err
}

type expiry struct {
	model.Expiry
	access  access.Access
	config  *model.Config
	current current
	now     time.Time
}

func (e expiry) past(t time.Time, days int) bool {
	return days > 0 && t.Before(e.now.AddDate(0, 0, -days))
}

func (e expiry) expire(ctx context.Context, run record.Run) error {
	if holdsResults(run) && e.past(run.Started, e.Results) {
		// Results in a destination that has left the project are out of reach, and keep their record.
		if endpoint, ok := e.config.Destination(run.Destination); ok {
			if err := e.retire(ctx, endpoint, run); err != nil {
				return fmt.Errorf("the results of run %s could not be dropped: %w", run.ID, record.AtDestination(err))
			}
			run.Expired = e.now
			if err := run.Save(e.access.Dir); err != nil {
				return err
			}
		}
	}
	if holdsResults(run) || !e.past(run.Started, e.Runs) {
		return nil
	}
	return forget(e.access.Dir, run)
}

func (e expiry) retire(ctx context.Context, endpoint model.Endpoint, run record.Run) error {
	destination, err := e.access.Destination(endpoint, nil)
	if err != nil {
		return err
	}
	for _, system := range run.Systems {
		if database, schema := madeFor(run.ID, system.At); database || schema {
			if err := destination.Retire(ctx, system.At, connect.Owner{Task: run.Task, System: system.Name}, database); err != nil {
				return err
			}
		}
	}
	return nil
}
