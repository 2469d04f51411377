package lakehouse

import (
	"context"
	"slices"

	"spile/dest/onelake/staging"
)

// smallFiles is how many small files a table may have before they are compacted.
const smallFiles = 10

// keepUp keeps a table that is written again and again from growing without bound.
func (j *job) keepUp(ctx context.Context) error {
	if j.entry == nil {
		return nil
	}
	if !j.startsAnew() {
		if err := j.compact(ctx); err != nil || j.done {
			return err
		}
	}
	return j.log.Tidy(ctx, j.snapshot, j.now(), j.retention)
}

// compact joins small files in a commit that changes no row. If another writer
// comes first, it is left to the next publish.
func (j *job) compact(ctx context.Context) error {
	files, err := j.files(ctx)
	small := slices.DeleteFunc(files, func(f file) bool { return f.Size > fileBytes/4 || f.rows > int64(j.fileRows/4) })
	if err != nil || len(small) < smallFiles {
		return err
	}
	columns := staging.Columns(j.entry.Columns)
	rows, err := j.rowsOf(ctx, small, columns)
	if err != nil {
		return err
	}
	compacted, err := j.rewrite(ctx, small, rows, countRows(small), columns, false)
	if err != nil {
		return err
	}
	compacted.operation = "OPTIMIZE"
	if err := j.upload(ctx, compacted); err != nil {
		return err
	}
	if _, err := j.commit(ctx, compacted); err != nil {
		return err
	}
	return j.refresh(ctx)
}
