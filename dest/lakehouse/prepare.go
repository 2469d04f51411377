package lakehouse

import (
	"context"
	"maps"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake/staging"
	"spile/dest/rules"
)

// prepare drafts the write's commit. Only the files that lose a row are rewritten.
func (j *job) prepare(ctx context.Context) (err error) {
	next := rules.Entry{Name: j.write.Table, Mark: j.run, Source: j.write.Source, Columns: j.write.Columns}
	if j.entry != nil {
		next.Name = j.entry.Name
	}
	if !j.startsAnew() {
		if next.Columns, err = staging.Evolve(j.entry.Columns, next.Columns); err != nil {
			return err
		}
	}
	change, err := staging.NewChange(j.write, next.Columns)
	if err != nil {
		return err
	}
	files, err := j.files(ctx)
	if err != nil {
		return err
	}
	if j.startsAnew() {
		err = j.draftAnew(ctx, change, files)
	} else {
		// At this protocol, every file must have the schema's types.
		err = j.draftChange(ctx, change, files, staging.Retyped(j.entry.Columns, next.Columns) >= 0)
	}
	if err != nil {
		return err
	}
	next.Outcome = j.outcome
	return j.describe(next, change.Columns)
}

func (j *job) draftAnew(ctx context.Context, c staging.Change, files []file) error {
	effect, err := j.area.Weigh(ctx, c, "", 0)
	if err != nil {
		return err
	}
	j.outcome = effect.Outcome
	j.draft, err = j.rewrite(ctx, files, effect.Added, effect.Gained, c.Columns, true)
	return err
}

func (j *job) draftChange(ctx context.Context, c staging.Change, files []file, rewriteAll bool) error {
	candidates, err := j.candidates(ctx, files, c)
	if err != nil {
		return err
	}
	old, err := j.rowsOf(ctx, candidates, c.Columns)
	if err != nil {
		return err
	}
	effect, err := j.area.Weigh(ctx, c, old, countRows(files))
	if err != nil {
		return err
	}
	var touched []file
	if rewriteAll {
		touched = files
	} else if effect.Lost > 0 {
		if touched, err = j.among(ctx, candidates, staging.Union(c.Replaced(old), c.Doomed(old))); err != nil {
			return err
		}
	}
	if old, err = j.rowsOf(ctx, touched, c.Columns); err != nil {
		return err
	}
	j.outcome = effect.Outcome
	j.draft, err = j.rewrite(ctx, touched, staging.Union(c.Kept(old), effect.Added), countRows(touched)-effect.Lost+effect.Gained, c.Columns, true)
	return err
}

func (t *table) rowsOf(ctx context.Context, files []file, columns data.Schema) (staging.Rows, error) {
	local, err := t.fetch(ctx, files)
	return staging.Read(local, columns), err
}

// describe adds to the draft what the table is to be, and who wrote it.
func (j *job) describe(next rules.Entry, columns data.Schema) (err error) {
	now, metadata := j.now().UnixMilli(), j.snapshot.Metadata
	var actions []delta.Action
	if j.entry == nil {
		metadata, actions = delta.NewMetadata(now), []delta.Action{{Protocol: new(delta.NewProtocol)}}
	}
	// An unchanged schema keeps the comments that users have given it.
	if j.startsAnew() || len(columns) != len(j.entry.Columns) || staging.Retyped(j.entry.Columns, next.Columns) >= 0 {
		metadata.Description = next.Source.Description
		if metadata.SchemaString, err = delta.SchemaString(columns); err != nil {
			return err
		}
	}
	metadata.Configuration = maps.Clone(metadata.Configuration)
	metadata.DeclareStats(columns.Keys().Select(delta.HasBounds))
	if metadata.Configuration[entryProperty], err = next.Encode(); err != nil {
		return err
	}
	app := "spile/" + j.run.Owner.Task + "/" + j.run.Owner.System
	txn := delta.Txn{AppID: app, Version: j.snapshot.Txn(app) + 1, LastUpdated: now}
	j.draft.actions = append(append(actions, delta.Action{Metadata: &metadata}, delta.Action{Txn: &txn}), j.draft.actions...)
	if j.draft.operation = "WRITE"; j.write.Mode == connect.Merge {
		j.draft.operation = "MERGE"
	}
	return nil
}
