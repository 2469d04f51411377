package mirror

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"time"

	"spile/core/connect"
	"spile/dest/onelake"
	"spile/dest/onelake/staging"
)

// create gives the table a new folder with its metadata and staged files. Fabric
// has no other way to empty a table.
func (j *job) create(ctx context.Context) error {
	if j.found != nil {
		if err := j.memory.beginRebuild(j.store.String(), *j.found); err != nil {
			return err
		}
	}
	if len(j.names) > 0 {
		if err := j.remove(ctx); err != nil {
			return err
		}
	}
	if err := j.awaitDrop(ctx); err != nil {
		return err
	}
	if err := j.writeReceipt(ctx, &receipt{entry: j.next.entry}); err != nil {
		return err
	}
	metadata, err := json.Marshal(struct {
		KeyColumns []string `json:"keyColumns"`
	}{staging.Columns(j.next.entry.Columns.Keys()).Names()})
	if err != nil {
		return err
	}
	if err := j.store.Replace(ctx, j.path("_metadata.json"), metadata); err != nil {
		return err
	}
	return j.upload(ctx)
}

// remove deletes the folder, unless it has changed while the files were prepared.
func (j *job) remove(ctx context.Context) error {
	was := j.receipt
	if err := j.look(ctx); err != nil {
		return err
	}
	if j.isForeign() || (j.receipt != nil && (was == nil || j.receipt.entry.Mark.RunID != was.entry.Mark.RunID)) {
		return fmt.Errorf("%w: another run or program is writing it", connect.ErrMoved)
	}
	return j.store.RemoveAll(ctx, j.dir)
}

// awaitDrop waits until the mirrored database no longer has the table.
func (t *table) awaitDrop(ctx context.Context) error {
	if t.dropWait == 0 {
		return nil
	}
	deadline := time.Now().Add(t.dropWait)
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
		tables, err := onelake.ListFolders(ctx, t.store, onelake.Lakehouse.Dir)
		if err == nil {
			tables, err = tables.Enter(ctx, t.store, t.name)
		}
		if _, exists := tables.Find(path.Base(t.dir)); err != nil || !exists {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%w: Fabric has not dropped the old table within %s: check that replication is running, or change drop_wait",
				connect.ErrUnavailable, t.dropWait)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
