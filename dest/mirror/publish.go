package mirror

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"strings"

	"spile/core/connect"
	"spile/dest/onelake"
	"spile/dest/onelake/staging"
	"spile/dest/rules"
)

// job is a write on its way to its table.
type job struct {
	*table
	area  *staging.Area
	write connect.Write
	run   connect.Mark

	found *rules.Entry
	// done is set if the table already carries the run's id, and anew if its
	// folder is made from nothing.
	done, anew bool
	next       *receipt
	// files are local, in the order in which Fabric is to apply them.
	files []string
}

// Publish implements [connect.Destination], table by table.
func (d *destination) Publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	if err := onelake.CheckGroup(d, group); err != nil {
		return nil, err
	}
	s, err := d.schema(ctx, group.At)
	if err != nil {
		return nil, err
	}
	var outcomes []connect.Outcome
	err = staging.Use(ctx, d.stateDir, func(area *staging.Area) (err error) {
		outcomes, err = s.publish(ctx, area, group)
		return err
	})
	return outcomes, err
}

func (s *schema) publish(ctx context.Context, area *staging.Area, group connect.Group) ([]connect.Outcome, error) {
	jobs := make([]*job, len(group.Tables))
	var leftovers onelake.Leftovers
	for i, w := range group.Tables {
		t, err := s.open(ctx, w.Table)
		if jobs[i] = (&job{table: t, area: area, write: w, run: group.Mark}); err == nil {
			err = jobs[i].admit(ctx)
		}
		if err != nil {
			return nil, inTable(w.Table, err)
		}
		leftovers = append(leftovers, onelake.FindLeftovers(s.store, t.dir, path.Dir(t.dir))...)
	}
	for _, step := range []func(*job, context.Context) error{(*job).prepare, (*job).stage, (*job).commit} {
		for _, j := range jobs {
			if j.done {
				continue
			}
			if err := step(j, ctx); err != nil {
				return nil, inTable(j.write.Table, err)
			}
		}
	}
	outcomes := make([]connect.Outcome, len(jobs))
	for i, j := range jobs {
		outcomes[i] = j.receipt.entry.Outcome
		if err := j.memory.forget(j.receipt.Keys); err != nil {
			return nil, inTable(j.write.Table, fmt.Errorf("%w: %w", connect.ErrUnavailable, err))
		}
	}
	return outcomes, leftovers.Remove()
}

// admit first finishes a publish that was cut short after its receipt.
func (j *job) admit(ctx context.Context) error {
	if r := j.receipt; r != nil {
		if err := rules.Owned(r.entry.Mark, j.run.Owner); err != nil {
			return err
		}
		if r.Sequence > 0 && !j.isBroken() {
			if err := j.release(ctx); err != nil {
				return err
			}
			if j.done = r.entry.Mark.RunID == j.run.RunID; j.done {
				return nil
			}
		}
	}
	found, standing, err := j.standing(ctx)
	if err != nil {
		return err
	}
	var mark *connect.Mark
	if j.found = found; found != nil {
		mark = &found.Mark
	}
	if _, err := rules.Admit(mark, j.run, j.write.Expect); err != nil {
		return err
	}
	whole := j.write.Mode == connect.Replace || strings.HasSuffix(j.write.Expect, reloadNote)
	if standing == rebuilding && !whole {
		// The rows may be a delta. Once forgotten, the table is missing and is read whole.
		return errors.Join(fmt.Errorf("%w: a run that was to replace it was cut short", connect.ErrMoved), j.memory.forget(nil))
	}
	// Layout removes no row, and needs no keys.
	j.anew = standing == missing || (whole && (j.write.Mode != connect.Layout || standing != keysLost))
	return nil
}

// stage uploads the files of a table that stays. Those of another wait, to keep
// its gap short.
func (j *job) stage(ctx context.Context) error {
	if j.anew {
		return nil
	}
	for _, name := range j.names {
		// Older receipts, and files that no receipt will ever name.
		if n := numberIn(ownName, name); n >= 0 && n <= j.receipt.Sequence && name != receiptName(j.receipt.Sequence) {
			if err := j.store.Remove(ctx, j.path(name)); err != nil {
				return err
			}
		}
	}
	return j.upload(ctx)
}

func (j *job) upload(ctx context.Context) error {
	for _, local := range j.files {
		name := fmt.Sprintf("%s%020d-%s.parquet", ownPrefix, j.next.Sequence, strings.ToLower(rand.Text()[:12]))
		if err := onelake.Upload(ctx, j.store, local, j.path(name)); err != nil {
			return err
		}
		j.next.Staged, j.next.Last = append(j.next.Staged, name), j.next.Last+1
	}
	return nil
}

func (j *job) commit(ctx context.Context) error {
	if j.anew {
		if err := j.create(ctx); err != nil {
			return err
		}
	}
	if err := j.writeReceipt(ctx, j.next); err != nil {
		return err
	}
	j.receipt, j.highest = j.next, j.next.first()-1
	return j.release(ctx)
}
