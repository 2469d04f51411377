package engine

import (
	"context"
	"fmt"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/record"
	"spile/core/spool"
	"spile/core/totals"
)

// keep makes rows those of the write, and records what they are.
func (t tableRun) keep(write *connect.Write, rows spool.Rows) {
	if write.Files = rows.Files; t.plan.Published() {
		t.update(func() { t.record.Content = contentOf(write.Columns, rows) })
	}
}

func contentOf(columns data.Schema, rows spool.Rows) record.Content {
	content := record.Content{Rows: rows.Count, Hash: rows.Sum, Fields: columns.Names()}
	if masked := columns.Select(func(c data.Column) bool { return c.MaskKey != "" }); len(masked) > 0 {
		content.Masked = &record.Masked{Fields: masked.Names(), Key: masked[0].MaskKey}
	}
	return content
}

func (p *publication) recordOf(write connect.Write) *record.Table {
	return p.Record.Tables[slices.IndexFunc(p.Record.Tables, func(t *record.Table) bool { return t.Name == write.Table })]
}

// addUp records the totals of a system's tables. It comes after all are read,
// since an amount may have its currency in another group's table. Rows are
// published without totals too, and their evidence then says why it has none.
func (r *run) addUp(ctx context.Context, system *System, publications []*publication) error {
	var read []connect.Write
	for _, p := range publications {
		read = append(read, p.Group.Tables...)
	}
	adder := totals.New(ctx, system.source, read, r.spoolDir(fmt.Sprintf("%d-totals", slices.Index(r.Task.Systems, system.Name))))
	for _, p := range publications {
		for _, write := range p.Group.Tables {
			amounts, err := adder.Add(ctx, write)
			r.tracker.Update(func(*record.Run) {
				content := &p.recordOf(write).Content
				if content.Amounts = amounts; err != nil {
					content.NoTotals = err.Error()
				}
			})
		}
	}
	return adder.Close()
}

// counts returns by name the rows that the destination itself finds in the
// tables that were just published. It lacks those that it cannot count.
func (r *run) counts(ctx context.Context, group connect.Group, outcomes []connect.Outcome) (map[string]*int64, error) {
	counts := map[string]*int64{}
	var names []string
	for i, write := range group.Tables {
		names, counts[write.Table] = append(names, write.Table), &outcomes[i].Rows
	}
	reckoner, reckons := r.destination.(connect.Reckoner)
	if !reckons || len(names) == 0 {
		return counts, nil
	}
	if clear(counts); !reckoner.InspectCounts() {
		return counts, nil
	}
	stored, err := r.destination.Inspect(ctx, group.At, names)
	for name, table := range stored {
		counts[name] = &table.Rows
	}
	return counts, err
}
