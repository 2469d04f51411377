package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/durable"
	"spile/core/plan"
	"spile/core/record"
	"spile/core/state"
	"spile/core/workdir"
)

const (
	manifestFormat = 1
	manifestName   = workdir.Manifest
)

// manifest is all that it takes to publish a group. Once it is in a spool
// folder, the folder is complete, and any later run can publish it.
type manifest struct {
	Format      int           `json:"format"`
	Destination string        `json:"destination"`
	Group       connect.Group `json:"group"`
	// State holds the entries to replace once the rows are published.
	State  state.State   `json:"state"`
	Record *record.Group `json:"record"`
}

// publication is a group that was read whole.
type publication struct {
	manifest
	dir string
}

// errStateUnsaved is passing: publishing again changes no row and saves the state.
var errStateUnsaved = errors.New("the rows are published, but the delta state could not be saved")

func (r *run) publishAll(ctx context.Context, publications []*publication) {
	var saved []*publication
	for _, p := range publications {
		err := durable.Save(filepath.Join(p.dir, manifestName), p.manifest)
		if err == nil {
			err = durable.Remove(filepath.Join(p.dir, journalName))
		}
		if err != nil {
			r.tracker.Update(func(*record.Run) { fail(p.Record, errors.Join(err, shelve(p.dir))) })
		} else {
			saved = append(saved, p)
		}
	}
	for _, p := range saved {
		if err := r.publish(ctx, p); err != nil && !keeps(ctx, err) {
			if errors.Is(err, connect.ErrMoved) {
				err = fmt.Errorf("%w; run the Task again", err)
			}
			r.tracker.Update(func(*record.Run) { fail(p.Record, errors.Join(err, durable.RemoveAll(p.dir))) })
		}
	}
}

// keeps reports whether a publish that failed may succeed later.
func keeps(ctx context.Context, err error) bool {
	return ctx.Err() != nil || errors.Is(err, connect.ErrUnavailable) || errors.Is(err, errStateUnsaved)
}

// publish writes the rows, then the delta state, and then removes the spool.
// If it may succeed later, it leaves the spool and records that.
func (r *run) publish(ctx context.Context, p *publication) error {
	r.tracker.Update(func(*record.Run) { setStatus(p.Record, record.Publishing) })
	outcomes, err := r.write(ctx, p.Group)
	if err == nil {
		for i, write := range p.Group.Tables {
			table := p.State.Tables[state.Key(write.Table)]
			table.Rows, table.Repeated = outcomes[i].Rows, table.Repeated+outcomes[i].Repeated
			p.State.Tables[state.Key(write.Table)] = table
		}
		if err = r.saveState(p.Group.Mark.Owner.System, p.State); err != nil {
			err = fmt.Errorf("%w: %w", errStateUnsaved, err)
		}
	}
	if err != nil {
		if keeps(ctx, err) {
			r.tracker.Update(func(*record.Run) {
				setStatus(p.Record, record.Kept)
				p.Record.Error = fmt.Sprintf("%v\nwhat was read is kept, and the next run publishes it", err)
				p.Record.Cause = record.CauseOf(err)
			})
		}
		return err
	}
	err = durable.RemoveAll(p.dir)
	counts, uncounted := r.counts(ctx, p.Group, outcomes)
	r.tracker.Update(func(rec *record.Run) {
		if uncounted != nil {
			p.Record.Warnings = append(p.Record.Warnings, fmt.Sprintf("the rows are published, but could not be counted afterwards: %v", uncounted))
		}
		if recordOutcomes(p, outcomes, counts); err != nil {
			rec.Error = fmt.Sprintf("the rows are published, but their spool could not be removed: %v", err)
		}
	})
	return nil
}

// write waits for an unavailable destination only once in a run.
func (r *run) write(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	if r.unavailable != nil || len(group.Tables) == 0 {
		return nil, r.unavailable
	}
	outcomes, err := r.destination.Publish(ctx, group)
	if errors.Is(err, connect.ErrUnavailable) {
		r.unavailable = err
	} else if errors.Is(err, connect.ErrIncompatible) {
		err = fmt.Errorf("%w; %s", err, plan.ReloadAdvice)
	}
	return outcomes, record.AtDestination(err)
}

func setStatus(group *record.Group, status record.Status) {
	group.Status = status
	for _, t := range group.Tables {
		if t.Status != record.Skipped {
			t.Status = status
		}
	}
}

func recordOutcomes(p *publication, outcomes []connect.Outcome, counts map[string]*int64) {
	setStatus(p.Record, record.Done)
	for i, write := range p.Group.Tables {
		t := p.recordOf(write)
		if t.Outcome, t.Counted = outcomes[i], counts[write.Table]; t.Repeated > 0 {
			p.Record.Warnings = append(p.Record.Warnings,
				fmt.Sprintf("table %s: %d of the appended rows repeat a key that it already had", t.Name, t.Repeated))
		}
	}
}

// finishEarlier publishes what earlier runs had begun to publish, and looks
// through the rest of their spools. If it still cannot be published, nothing new
// may be read: that would be planned on tables that are about to change.
func (r *run) finishEarlier(ctx context.Context, systems []*record.System) error {
	root := r.Access.Dir.Spools(r.Task.Name)
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		p := &publication{dir: filepath.Join(root, entry.Name())}
		if p.manifest, err = durable.Load[manifest](filepath.Join(p.dir, manifestName), manifestFormat); errors.Is(err, fs.ErrNotExist) {
			err = r.findHalfRead(p.dir, systems)
		} else if err == nil {
			if err = r.finish(ctx, p, systems); err == nil {
				err = durable.RemoveAll(p.dir)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) finish(ctx context.Context, p *publication, systems []*record.System) error {
	mark := p.Group.Mark
	i := slices.IndexFunc(systems, func(s *record.System) bool { return strings.EqualFold(s.Name, mark.Owner.System) })
	system := systems[max(i, 0)]
	err := plan.CheckMasked(r.Task, r.Package, p.Group.Tables)
	if i < 0 || !strings.EqualFold(p.Destination, r.Task.Destination) || p.Group.At != system.At && !r.Task.DataStrategy.Fresh() {
		err = errors.New("the Task now has other systems or another destination")
	}
	if err == nil {
		p.relocate()
		p.Record.ReadBy = mark.RunID
		r.tracker.Update(func(*record.Run) { system.Groups = append(system.Groups, p.Record) })
		if err = r.publish(ctx, p); err == nil {
			return nil
		} else if keeps(ctx, err) {
			return fmt.Errorf("nothing new was read, since the rows of run %s still wait to be published", mark.RunID)
		}
	}
	r.tracker.Update(func(*record.Run) {
		system.Groups = slices.DeleteFunc(system.Groups, func(g *record.Group) bool { return g == p.Record })
		system.Warnings = append(system.Warnings, fmt.Sprintf("the unpublished rows of run %s were dropped: %v", mark.RunID, err))
	})
	return nil
}

// relocate points the files into the spool folder, wherever the project lies now.
func (p *publication) relocate() {
	move := func(files []string) {
		for i, file := range files {
			files[i] = filepath.Join(p.dir, filepath.Base(file))
		}
	}
	for _, write := range p.Group.Tables {
		if move(write.Files); write.Deletion != nil {
			move(write.Deletion.Files)
			move(write.Deletion.Spare)
		}
	}
}
