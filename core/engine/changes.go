package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/model"
	"spile/core/plan"
	"spile/core/spool"
	"spile/core/state"
)

// readTracked reads a table under Delta Load: its changes if there is a token
// that SAP still accepts, and otherwise all its rows under a new subscription.
func (t tableRun) readTracked(ctx context.Context, write *connect.Write) error {
	query := t.plan.Query
	if query.Token != "" {
		err := t.readChanges(ctx, write)
		if !errors.Is(err, connect.ErrTokenExpired) {
			return err
		} else if write.Mode == connect.Append {
			return fmt.Errorf("%w, and appending all rows again would double them: %s", err, plan.ReloadAdvice)
		}
		t.warn("table %s is reloaded in full, which also drops the rows deleted meanwhile: %v", write.Table, err)
		query.Token, write.Mode = "", connect.Replace
		t.update(func() { t.record.Mode, t.record.Read, t.record.Filtered = write.Mode, 0, 0 })
	}
	if t.journal == nil || !t.journal.Begun(t.queryID(query)) { // whose subscription still holds
		if err := t.resubscribe(ctx); err != nil {
			return err
		}
	}
	rows, err := t.readRows(ctx, query)
	t.keep(write, rows)
	return err
}

// resubscribe forgets the old token before a new subscription makes it void,
// and notes that there will be one to end, whether or not this run succeeds.
func (t tableRun) resubscribe(ctx context.Context) error {
	name, update := t.plan.Model.Name, state.New()
	for key, other := range t.system.State.Subscriptions {
		// Such as that of the table's former name: SAP is about to end it.
		if shared := model.Subscription(other.Source); shared != "" && shared == model.Subscription(t.plan.Model.Source) {
			update.Subscriptions[key] = state.Subscription{}
		}
	}
	update.Subscriptions[state.Key(name)] = state.Subscription{Table: name, Source: t.plan.Model.Source, Holder: t.system.Identity}
	if err := t.saveState(t.system.Name, update); err != nil {
		return err
	}
	old, had := t.system.State.Subscriptions[state.Key(name)]
	source, ok := t.pool.source.(connect.Subscriptions)
	if !ok || !had {
		return nil
	}
	err := fmt.Errorf("it belongs to user %s on %s", old.Holder.User, old.Holder.SystemID)
	if old.HeldBy(t.system.Identity) {
		err = source.Unsubscribe(ctx, old.Source, old.Token)
	}
	if err != nil { // which costs SAP some room, and the result nothing
		t.warn("table %s: its old subscription may remain in SAP: %v", name, err)
	}
	return ctx.Err()
}

// The columns that a change has besides those of its table. Their names are no source's.
var (
	pageColumn = data.Column{Name: "spile page", Kind: data.Text}
	goneColumn = data.Column{Name: "spile gone", Kind: data.Text}
)

// readChanges spools every change, and then keeps the last one of each key.
func (t tableRun) readChanges(ctx context.Context, write *connect.Write) error {
	keys := t.plan.Result.Keys()
	log := changeLog{schema: slices.Concat(keys, data.Schema{pageColumn, goneColumn},
		t.plan.Result.Select(func(c data.Column) bool { return !c.Key }))}
	log.writer = spool.NewWriter(t.dir, log.schema)
	s, gone := t.newSink(), spool.NewWriter(t.dir, keys)
	err := t.followPages(ctx, s, &log)
	changes, logErr := log.writer.Close()
	if err = cmp.Or(err, logErr); err == nil {
		err = lastOfEachKey(ctx, t.scratch, changes, func(last data.Batch) error {
			isGone := last.Vector(goneColumn.Name)
			return errors.Join(
				s.result.Write(last.Filter(func(row int) bool { return isGone[row] == "" }).Project(t.plan.Result)),
				gone.Write(last.Filter(func(row int) bool { return isGone[row] != "" }).Project(keys)))
		})
	}
	rows, rowsErr := s.close(ctx, err == nil)
	deleted, goneErr := gone.Close()
	if err = cmp.Or(err, rowsErr, goneErr); err != nil {
		return err
	}
	t.update(func() { t.record.Changes = true })
	if t.keep(write, rows); deleted.Count > 0 {
		write.Deletion = &connect.Deletion{Columns: keys, Files: deleted.Files}
	}
	return nil
}

// followPages reads the pages one after the other, since their order counts.
func (t tableRun) followPages(ctx context.Context, s *sink, log *changeLog) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reader, err := t.prepare(ctx, t.plan.Query)
	if err != nil {
		return err
	}
	sieve := data.NewSieve(slices.Concat(t.plan.Query.Conditions, t.plan.Offline), nil)
	for parts := reader.Parts(); len(parts) > 0; log.page++ {
		page, err := reader.Read(ctx, parts[0], 0)
		if err != nil {
			return err
		}
		parts = append(page.Rest, parts[1:]...)
		var kept, left data.Batch // a row that no longer meets the filters is as good as deleted
		if page.Rows.Len() > 0 {
			kept, left = sieve.Part(page.Rows)
			if kept, err = s.clean(kept); err != nil {
				return err
			}
		}
		t.count(page, kept.Len())
		if err := cmp.Or(log.add(kept, false), log.add(t.plan.Mask.Apply(left), true), log.add(t.plan.Mask.Apply(page.Deleted), true)); err != nil {
			return err
		}
	}
	return nil
}

// changeLog spools changes in columns that sort them by key, and then by page.
type changeLog struct {
	schema data.Schema
	writer *spool.Writer
	page   int
}

func (l *changeLog) add(rows data.Batch, gone bool) error {
	if rows.Len() == 0 {
		return nil
	}
	changes := data.Batch{Schema: l.schema}
	for _, c := range l.schema {
		var v data.Value
		switch {
		case c == pageColumn:
			v = data.Value(fmt.Sprintf("%012d", l.page))
		case c == goneColumn:
			v = map[bool]data.Value{true: "X"}[gone]
		case gone && !c.Key:
			v = data.Null
		default:
			changes.Vectors = append(changes.Vectors, rows.Vector(c.Name))
			continue
		}
		changes.Vectors = append(changes.Vectors, slices.Repeat([]data.Value{v}, rows.Len()))
	}
	return l.writer.Write(changes)
}

// lastOfEachKey passes on, of the changes that have one key, the last.
func lastOfEachKey(ctx context.Context, scratch *spool.Scratch, changes spool.Rows, each func(data.Batch) error) error {
	const batchCells = 500_000
	keys := len(changes.Schema.Keys())
	var held [][]data.Value // whose last may yet be followed by another of its key
	err := scratch.Distinct(ctx, changes, 1+batchCells/len(changes.Schema), func(sorted data.Batch) error {
		for i := range sorted.Len() {
			row := sorted.Row(i)
			if n := len(held) - 1; n >= 0 && slices.Equal(held[n][:keys], row[:keys]) {
				held = held[:n]
			}
			held = append(held, row)
		}
		done := held[:len(held)-1]
		held = [][]data.Value{held[len(done)]}
		return each(data.BatchOf(changes.Schema, done))
	})
	if err != nil {
		return err
	}
	return each(data.BatchOf(changes.Schema, held))
}
