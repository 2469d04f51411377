package engine

import (
	"context"
	"slices"

	"spile/core/data"
	"spile/core/model"
	"spile/core/plan"
	"spile/core/spool"
)

// maxHeld is the most distinct tuples that one table may feed to a repository in memory.
const maxHeld = 5_000_000

// tuples is some of a repository's tuples: in spool files, or held in memory
// where the group's plan says so.
type tuples struct {
	spool.Rows
	held []*spool.Held
}

func union(schema data.Schema, parts []tuples) tuples {
	all := tuples{Rows: spool.Rows{Schema: schema}}
	for _, part := range parts {
		all.Files, all.held, all.Count = append(all.Files, part.Files...), append(all.held, part.held...), all.Count+part.Count
	}
	return all
}

func (t tuples) countDistinct(ctx context.Context, scratch *spool.Scratch) (int64, error) {
	if len(t.held) > 0 {
		return int64(len(spool.DistinctHeld(t.held, t.Schema))), nil
	}
	return scratch.CountDistinct(ctx, t.Rows)
}

// distinct is [spool.Scratch.Distinct] in slabs.
func (t tuples) distinct(ctx context.Context, scratch *spool.Scratch, each func(data.Batch) error) error {
	for slab := range slices.Chunk(spool.DistinctHeld(t.held, t.Schema), slabTuples) {
		if err := each(data.BatchOf(t.Schema, slab)); err != nil {
			return err
		}
	}
	return scratch.Distinct(ctx, t.Rows, slabTuples, each)
}

// tupleWriter takes tuples from several goroutines.
type tupleWriter interface {
	Write(data.Batch) error
	// finish must be called after an error too.
	finish() (tuples, error)
}

func (g *groupRun) newTupleWriter(r model.Repository) tupleWriter {
	if g.plan.InMemory {
		return heldTuples{spool.NewHeld(plan.TupleSchema(r), maxHeld)}
	}
	return spooledTuples{spool.NewWriter(g.dir, plan.TupleSchema(r))}
}

type heldTuples struct{ *spool.Held }

func (w heldTuples) finish() (tuples, error) {
	return tuples{Rows: spool.Rows{Count: w.Len()}, held: []*spool.Held{w.Held}}, nil
}

type spooledTuples struct{ *spool.Writer }

func (w spooledTuples) finish() (tuples, error) {
	rows, err := w.Close()
	return tuples{Rows: rows}, err
}
