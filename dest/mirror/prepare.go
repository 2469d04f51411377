package mirror

import (
	"context"
	"fmt"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/dest/onelake/staging"
	"spile/dest/rules"
)

// What Fabric does with a row. An insert does not look for its key.
const (
	insert = 0
	remove = 2
	upsert = 4
)

var markerColumn = data.Column{Name: staging.RowMarker, Kind: data.Integer, Length: 1}

const (
	fileBytes = 256 << 20
	// keyFiles is how many files of keys are added before all are written as one.
	keyFiles = 32
)

// prepare writes the files to send and the keys to keep, and drafts the receipt.
func (j *job) prepare(ctx context.Context) error {
	last := &receipt{entry: rules.Entry{Name: j.write.Table, Columns: j.write.Columns}}
	if !j.anew {
		last = j.receipt
	}
	fields, err := evolve(last.entry.Columns, j.write.Columns)
	if err != nil {
		return err
	}
	change, err := staging.NewChange(j.write, fields)
	if err != nil {
		return err
	}
	old := staging.Read(j.memory.paths(last.Keys), change.Keys)
	effect, err := j.area.Weigh(ctx, change, old, last.entry.Outcome.Rows)
	if err != nil {
		return err
	}
	j.next = &receipt{Sequence: last.Sequence + 1, Last: last.Last, Keys: last.Keys, entry: rules.Entry{
		Name: last.entry.Name, Mark: j.run, Source: j.write.Source, Columns: fields, Outcome: effect.Outcome,
	}}
	var deletes staging.Rows
	if effect.Lost > 0 {
		deletes = staging.Union(change.Doomed(old), change.Survivors(repeated(change.Replaced(old), change.Keys)))
	}
	counts, err := j.area.CountEach(ctx, deletes)
	if err != nil {
		return err
	}
	// Fabric learns of a table and its columns from a file, if need be one without rows.
	if j.anew || effect.Gained+counts[0] > 0 || len(fields) > len(last.entry.Columns) {
		if j.files, err = j.area.Write(ctx, j.output(change, effect, deletes, counts[0])); err != nil {
			return err
		}
	}
	return j.keepKeys(ctx, change, effect, old, counts[0])
}

func evolve(old, next data.Schema) (data.Schema, error) {
	evolved, err := staging.Evolve(old, next)
	if err != nil {
		return nil, err
	}
	if i := staging.Retyped(old, evolved); i >= 0 {
		return nil, fmt.Errorf("%w: %s would have to grow from %s to %s, and Fabric cannot change the type of a mirrored column",
			connect.ErrIncompatible, old[i].Name, duck.Type(old[i]), duck.Type(evolved[i]))
	}
	return evolved, nil
}

// repeated returns the rows whose key comes more than once, as Append can make
// it. Fabric does not say which of them an upsert replaces, so each is deleted.
func repeated(rows staging.Rows, keys data.Schema) staging.Rows {
	if rows == "" {
		return ""
	}
	return staging.Rows(fmt.Sprintf("(SELECT * FROM %s QUALIFY count(*) OVER (PARTITION BY %s) > 1)", rows, duck.Names(keys)))
}

func (j *job) output(c staging.Change, effect staging.Effect, deletes staging.Rows, deleted int64) staging.Output {
	out := staging.Output{Rows: effect.Added, Count: effect.Gained + deleted, Columns: c.Columns, FileRows: j.fileRows, FileBytes: fileBytes}
	if j.anew || len(c.Keys) == 0 {
		return out // without a marker all rows are inserts, by a faster path
	}
	marker := insert
	if c.Mode == connect.Merge {
		marker = upsert
	}
	out.Rows, out.Columns = marked(effect.Added, marker), slices.Concat(c.Columns, data.Schema{markerColumn})
	if deleted > 0 {
		out.Rows, out.Order = staging.Union(marked(deletes, remove), out.Rows), data.Schema{markerColumn}
	}
	return out
}

func marked(rows staging.Rows, marker int) staging.Rows {
	return rows.Select(fmt.Sprintf("*, %d AS %s", marker, staging.RowMarker))
}

// keepKeys adds the new keys to those that are kept, or after deletes writes them all.
func (j *job) keepKeys(ctx context.Context, c staging.Change, effect staging.Effect, old staging.Rows, deleted int64) error {
	out := staging.Output{Rows: effect.Added, Count: effect.Gained - effect.Lost, Columns: c.Keys, FileRows: 1 << 30, FileBytes: 1 << 30}
	switch {
	case len(c.Keys) == 0, deleted == 0 && out.Count == 0:
		return nil
	case deleted > 0, len(j.next.Keys) >= keyFiles:
		out.Rows, out.Count, j.next.Keys = staging.Union(c.Kept(old), effect.Added), effect.Rows, nil
	case c.Mode == connect.Merge:
		out.Rows = effect.Added.NotIn(old, c.Keys)
	}
	files, err := j.area.Write(ctx, out)
	if err != nil {
		return err
	}
	names, err := j.memory.keep(files)
	j.next.Keys = slices.Concat(j.next.Keys, names)
	return err
}
