package lakehouse

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"spile/core/durable"
	"spile/core/spool"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake"
	"spile/dest/onelake/staging"
)

// transfers is how many files travel at once.
const transfers = 4

// file is a data file of a table.
type file struct {
	delta.Add
	// path is the file's in the store.
	path  string
	stats delta.Stats
	rows  int64
}

// files returns the table's files in the order of their names. One whose rows
// the log does not count is fetched.
func (t *table) files(ctx context.Context) ([]file, error) {
	var files []file
	for _, add := range t.snapshot.Files() {
		name, err := add.Name()
		if err != nil {
			return nil, err
		}
		f := file{Add: add, path: t.log.Dir + "/" + name, stats: add.ParseStats()}
		if f.stats.NumRecords != nil {
			f.rows = *f.stats.NumRecords
		} else if local, err := t.fetch(ctx, []file{f}); err != nil {
			return nil, err
		} else if f.rows, err = spool.Count(local, nil); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

func countRows(files []file) (rows int64) {
	for _, f := range files {
		rows += f.rows
	}
	return rows
}

// fetch returns local paths of the files, which last as long as the session.
func (t *table) fetch(ctx context.Context, files []file) ([]string, error) {
	paths := make([]string, len(files))
	var downloads errgroup.Group
	downloads.SetLimit(transfers)
	for i, f := range files {
		if paths[i] = t.store.Local(f.path); paths[i] != "" {
			continue
		}
		if t.fetched[f.path] == "" {
			local := t.area.NewPath()
			t.fetched[f.path] = local
			downloads.Go(func() error { return onelake.Download(ctx, t.store, f.path, local) })
		}
		paths[i] = t.fetched[f.path]
	}
	return paths, downloads.Wait()
}

// cacheAge is how long a file is kept for the next page after its last use.
const cacheAge = time.Hour

func (d *Destination) cacheDir() string { return filepath.Join(d.stateDir, "cache") }

// cache makes fetch use copies that outlast the session. A data file never changes.
func (t *table) cache(ctx context.Context, files []file) error {
	if err := staging.Sweep(t.cacheDir(), cacheAge); err != nil {
		return err
	}
	for _, f := range files {
		if t.store.Local(f.path) != "" {
			continue
		}
		local := filepath.Join(t.cacheDir(), fmt.Sprintf("%x", sha256.Sum256([]byte(t.snapshot.Metadata.ID+f.path))))
		if os.Chtimes(local, time.Time{}, time.Now()) != nil {
			if err := durable.Write(local, func(out io.Writer) error { return t.store.Read(ctx, f.path, out) }); err != nil {
				return err
			}
		}
		t.fetched[f.path] = local
	}
	return nil
}
