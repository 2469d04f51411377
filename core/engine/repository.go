package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/plan"
	"spile/core/spool"
)

// slabTuples is how many of a repository's tuples are in memory at once. It is
// even, so that no pair of a Between dependency is parted.
const slabTuples = 100_000

// fill adds tuples to a repository and records its new size.
func (g *groupRun) fill(ctx context.Context, into map[string][]tuples, r model.Repository, added tuples) error {
	if added.Count == 0 {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	into[r.Name] = append(into[r.Name], added)
	size, err := union(plan.TupleSchema(r), slices.Concat(g.fed[r.Name], g.probed[r.Name])).countDistinct(ctx, g.scratch)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(g.plan.Repositories, func(other model.Repository) bool { return other.Name == r.Name })
	g.update(func() { g.record.Repositories[i].Tuples = size })
	return nil
}

// restriction is a repository's tuples, as they restrict a table.
type restriction struct {
	link plan.Link
	typ  data.DependencyType
	rows tuples
}

// restriction takes the tuples that tables fed, and those given.
func (g *groupRun) restriction(link plan.Link, typ data.DependencyType, probed []tuples) restriction {
	g.mu.Lock()
	defer g.mu.Unlock()
	return restriction{link: link, typ: typ, rows: union(link.Spooled, slices.Concat(g.fed[link.Repository.Name], probed))}
}

// restrictions makes the table's probes, and returns its active dependencies.
func (t tableRun) restrictions(ctx context.Context) ([]restriction, error) {
	var restrictions []restriction
	for _, d := range t.plan.Dependencies {
		var probed []tuples
		for _, p := range d.Probes {
			tuples, err := t.probe(ctx, p, d.Repository)
			if err != nil {
				return nil, err
			}
			probed = append(probed, tuples)
		}
		if d.Active {
			restrictions = append(restrictions, t.restriction(d.Link, d.Type, probed))
		}
	}
	// The largest is read once, and the others once for each of its slabs.
	slices.SortStableFunc(restrictions, func(a, b restriction) int { return cmp.Compare(b.rows.Count, a.rows.Count) })
	return restrictions, nil
}

// eachQuery calls read with the query for each combination of the restrictions'
// slabs. If one has no tuples it is never called.
func (g *groupRun) eachQuery(ctx context.Context, query connect.Query, restrictions []restriction, read func(connect.Query) error) error {
	if len(restrictions) == 0 {
		return read(query)
	}
	r := restrictions[0]
	return g.eachSlab(ctx, r, func(tuples [][]data.Value) error {
		narrowed := query
		narrowed.Dependencies = append(slices.Clone(query.Dependencies), data.Dependency{Type: r.typ, Columns: r.link.Columns, Tuples: tuples})
		return g.eachQuery(ctx, narrowed, restrictions[1:], read)
	})
}

func (g *groupRun) eachSlab(ctx context.Context, r restriction, each func([][]data.Value) error) error {
	var ends extremes
	err := r.rows.distinct(ctx, g.scratch, func(spooled data.Batch) error {
		switch tuples := r.link.Tuples(spooled); {
		case r.typ == data.InBetween:
			ends.add(r.link.Columns, tuples)
		case len(tuples) > 0:
			return each(tuples)
		}
		return nil
	})
	for slab := range slices.Chunk(ends.pairs, slabTuples) {
		if err == nil {
			err = each(slab)
		}
	}
	return err
}

// extremes finds the lowest and the highest value of the last column, for each
// combination of the others.
type extremes struct {
	pairs [][]data.Value
	index map[string]int
}

func (e *extremes) add(columns data.Schema, tuples [][]data.Value) {
	if e.index == nil {
		e.index = map[string]int{}
	}
	last := len(columns) - 1
	for _, tuple := range tuples {
		switch i, known := e.index[data.Join(tuple[:last])]; {
		case !known:
			e.index[data.Join(tuple[:last])], e.pairs = len(e.pairs), append(e.pairs, tuple, tuple)
		case columns[last].Compare(tuple[last], e.pairs[i][last]) < 0:
			e.pairs[i] = tuple
		case columns[last].Compare(tuple[last], e.pairs[i+1][last]) > 0:
			e.pairs[i+1] = tuple
		}
	}
}

// readDeletion spools the keys to delete and, if they are to be confirmed, the
// keys among them that SAP still has.
func (t tableRun) readDeletion(ctx context.Context) (*connect.Deletion, error) {
	d := t.plan.Deletion
	if d == nil {
		return nil, nil
	}
	query := connect.Query{Table: t.plan.Query.Table, Columns: t.plan.Query.Columns.Keys()}
	masking := t.plan.Mask
	columns := masking.Columns(d.Columns)
	doomed, spared := spool.NewWriter(t.dir, columns), spool.NewWriter(t.dir, masking.Columns(query.Columns))
	err := t.eachQuery(ctx, query, []restriction{t.restriction(d.Link, data.In, nil)}, func(query connect.Query) error {
		if err := doomed.Write(masking.Apply(data.BatchOf(d.Columns, query.Dependencies[0].Tuples))); err != nil || !d.Confirm {
			return err
		}
		return t.ask(ctx, query, func(rows data.Batch) error { return spared.Write(masking.Apply(rows)) })
	})
	keys, keysErr := doomed.Close()
	spare, spareErr := spared.Close()
	if err = cmp.Or(err, errors.Join(keysErr, spareErr)); err != nil || keys.Count == 0 {
		return nil, err
	}
	return &connect.Deletion{Columns: columns, Files: keys.Files, Spare: spare.Files}, nil
}
