package mirror

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"spile/core/durable"
	"spile/core/spool"
	"spile/dest/rules"
)

// memory is the folder in the project for one table. Its key files have random
// names, which only the right receipt knows: those of another landing zone, or
// from before another machine wrote, are never taken for the table's.
type memory string

func (m memory) paths(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(string(m), filepath.Base(name))
	}
	return paths
}

// holds reports whether a key is kept for each row of the receipt's table.
func (m memory) holds(r *receipt) bool {
	count, err := spool.Count(m.paths(r.Keys), nil)
	return len(r.entry.Columns.Keys()) == 0 || (err == nil && count == r.entry.Outcome.Rows)
}

// keep puts key files safely on disk, and returns their names.
func (m memory) keep(files []string) (names []string, err error) {
	for _, file := range files {
		in, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		name := rand.Text() + ".parquet"
		err = durable.Write(filepath.Join(string(m), name), func(out io.Writer) error {
			_, err := io.Copy(out, in)
			return err
		})
		if err = errors.Join(err, in.Close()); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// forget removes all but the named key files.
func (m memory) forget(except []string) error {
	entries, err := os.ReadDir(string(m))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !slices.Contains(except, entry.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(string(m), entry.Name())))
		}
	}
	if err == nil && len(except) == 0 {
		return os.Remove(string(m))
	}
	return err
}

const rebuildFormat = 1

// rebuild stands for a table between the deletion of its folder and its first
// new file, so that the publish can be repeated.
type rebuild struct {
	Format int         `json:"format"`
	Store  string      `json:"store"`
	Entry  rules.Entry `json:"entry"`
}

func (m memory) rebuildPath() string { return filepath.Join(string(m), "rebuild.json") }

func (m memory) beginRebuild(store string, entry rules.Entry) error {
	entry.Outcome.Rows = 0
	return durable.Save(m.rebuildPath(), rebuild{rebuildFormat, store, entry})
}

// rebuilt returns the entry of the table that is being rebuilt in a store, or nil.
func (m memory) rebuilt(store string) (*rules.Entry, error) {
	r, err := durable.Load[rebuild](m.rebuildPath(), rebuildFormat)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && r.Store != store) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &r.Entry, nil
}
