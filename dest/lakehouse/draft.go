package lakehouse

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"spile/core/data"
	"spile/core/duck"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake"
	"spile/dest/onelake/staging"
)

// fileBytes bounds what a merge must download and upload for one changed row.
const fileBytes = 64 << 20

// draft is a commit whose new files are still local.
type draft struct {
	operation string
	actions   []delta.Action
	// uploads holds the local file for each path in the store.
	uploads map[string]string
}

// rewrite drafts a commit that puts so many rows, sorted by key, in the place of old files.
func (t *table) rewrite(ctx context.Context, old []file, rows staging.Rows, count int64, columns data.Schema, dataChange bool) (draft, error) {
	d, now := draft{uploads: map[string]string{}}, t.now().UnixMilli()
	for _, f := range old {
		d.actions = append(d.actions, delta.Action{Remove: &delta.Remove{Path: f.Path, DeletionTimestamp: now, DataChange: dataChange}})
	}
	if rows == "" && count == 0 {
		return d, nil
	}
	written, err := t.area.Write(ctx, staging.Output{
		Rows: rows, Count: count, Columns: columns, Order: columns.Keys(), FileRows: t.fileRows, FileBytes: fileBytes,
	})
	if err != nil || count == 0 {
		return d, err
	}
	for i, local := range written {
		// Names sort in the order of writing, which is that of a table without a key.
		name := fmt.Sprintf("%s%010d-%05d-%s.parquet", delta.FilePrefix, t.snapshot.Version+1, i, strings.ToLower(rand.Text()[:12]))
		info, err := os.Stat(local)
		if err != nil {
			return d, err
		}
		stats, err := t.measure(ctx, local, columns.Keys().Select(delta.HasBounds))
		if err != nil {
			return d, err
		}
		d.uploads[t.log.Dir+"/"+name] = local
		d.actions = append(d.actions, delta.Action{Add: &delta.Add{
			Path: name, PartitionValues: map[string]string{}, Size: info.Size(), ModificationTime: now, DataChange: dataChange, Stats: stats,
		}})
	}
	return d, nil
}

// measure returns the statistics of a file. Parquet's own may be cut short.
func (t *table) measure(ctx context.Context, local string, keys data.Schema) (string, error) {
	columns, terms := data.Schema{{Name: "rows", Kind: data.Integer}}, []string{`count(*) AS "rows"`}
	for i, key := range keys {
		low, high := key, key
		low.Name, high.Name = fmt.Sprint("low", i), fmt.Sprint("high", i)
		columns = append(columns, low, high, data.Column{Name: fmt.Sprint("nulls", i), Kind: data.Integer})
		terms = append(terms, fmt.Sprintf("min(%[1]s) AS low%[2]d, max(%[1]s) AS high%[2]d, count(*) - count(%[1]s) AS nulls%[2]d",
			duck.Name("file", key.Name), i))
	}
	result, err := t.area.Select(ctx, columns, fmt.Sprintf("(SELECT %s FROM %s AS file)", strings.Join(terms, ", "), duck.Parquet([]string{local})))
	if err != nil {
		return "", err
	}
	var encoded []byte
	err = result.Drain(ctx, 1, func(batch data.Batch) error {
		row := batch.Row(0)
		rows, err := strconv.ParseInt(string(row[0]), 10, 64)
		stats := delta.NewStats(rows)
		for i, key := range keys {
			err = errors.Join(err, stats.Set(key, row[3*i+1], row[3*i+2], row[3*i+3]))
		}
		if err == nil {
			encoded, err = json.Marshal(stats)
		}
		return err
	})
	return string(encoded), err
}

// upload stores a draft's files, where no reader sees them yet.
func (t *table) upload(ctx context.Context, d draft) error {
	var uploads errgroup.Group
	uploads.SetLimit(transfers)
	for path, local := range d.uploads {
		uploads.Go(func() error { return onelake.Upload(ctx, t.store, local, path) })
	}
	return uploads.Wait()
}

// commit publishes an uploaded draft. If another writer came first it removes
// the draft's files, and reports that.
func (t *table) commit(ctx context.Context, d draft) (conflict bool, err error) {
	if err := t.log.Commit(ctx, t.snapshot, d.operation, t.now(), d.actions); !errors.Is(err, delta.ErrConflict) {
		return false, err
	}
	for path := range d.uploads {
		err = errors.Join(err, t.store.Remove(ctx, path))
	}
	return true, err
}
