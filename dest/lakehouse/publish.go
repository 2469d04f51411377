package lakehouse

import (
	"context"
	"fmt"
	"strings"

	"spile/core/connect"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake"
	"spile/dest/onelake/staging"
	"spile/dest/rules"
)

// attempts is how often a table is written anew because another writer came first.
const attempts = 10

// job is a write on its way to its table.
type job struct {
	*table
	write connect.Write
	run   connect.Mark
	// done is set once the table carries the run's id.
	done    bool
	draft   draft
	outcome connect.Outcome
}

// Publish implements [connect.Destination], with one commit for each table.
func (d *Destination) Publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	if err := onelake.CheckGroup(d, group); err != nil {
		return nil, err
	}
	if err := staging.Sweep(d.cacheDir(), cacheAge); err != nil {
		return nil, err
	}
	var outcomes []connect.Outcome
	err := d.use(ctx, group.At, func(s *session) (err error) {
		outcomes, err = s.publish(ctx, group)
		return err
	})
	return outcomes, err
}

func (s *session) publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	jobs := make([]*job, len(group.Tables))
	var leftovers onelake.Leftovers
	for i, w := range group.Tables {
		t, err := s.open(ctx, w.Table)
		if jobs[i] = (&job{table: t, write: w, run: group.Mark}); err == nil {
			err = jobs[i].admit()
		}
		if err != nil {
			return nil, inTable(w.Table, err)
		}
		leftovers = append(leftovers, onelake.FindLeftovers(s.store, t.log.Dir, t.log.Dir+"/"+delta.LogDir)...)
	}
	// Upkeep comes first: after the commit, its failure could not be told from that of the publish.
	for _, step := range []func(*job, context.Context) error{(*job).keepUp, (*job).prepare, (*job).send, (*job).finish} {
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
		outcomes[i] = j.outcome
	}
	return outcomes, leftovers.Remove()
}

func (j *job) admit() (err error) {
	var found *connect.Mark
	if j.entry != nil {
		found, j.outcome = &j.entry.Mark, j.entry.Outcome
	}
	if j.done, err = rules.Admit(found, j.run, j.write.Expect); err != nil || j.done {
		return err
	}
	if err := j.snapshot.CheckWritable(); err != nil || j.startsAnew() {
		return err
	}
	others, err := j.checkTypes(staging.Columns(j.entry.Columns))
	if len(others) > 0 {
		return fmt.Errorf("%w: another program has added the column %s, which a rewritten file would lose",
			connect.ErrIncompatible, strings.Join(others, ", "))
	}
	return err
}

func (j *job) startsAnew() bool { return j.entry == nil || j.write.Mode == connect.Replace }

// refresh admits the write to the table as it is now.
func (j *job) refresh(ctx context.Context) error {
	if err := j.readAs(ctx, j.write.Table); err != nil {
		return err
	}
	return j.admit()
}

func (j *job) send(ctx context.Context) error { return j.upload(ctx, j.draft) }

// finish commits, if need be after drafting anew on another writer's version.
func (j *job) finish(ctx context.Context) error {
	for range attempts {
		if conflict, err := j.commit(ctx, j.draft); err != nil || !conflict {
			return err
		}
		if err := j.refresh(ctx); err != nil || j.done {
			return err
		}
		if err := j.prepare(ctx); err != nil {
			return err
		}
		if err := j.send(ctx); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w: %w %d times while Spile wrote it", connect.ErrUnavailable, delta.ErrConflict, attempts)
}
