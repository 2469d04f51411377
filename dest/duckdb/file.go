package duckdb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"spile/core/connect"
	"spile/core/duck"
	"spile/core/durable"
	"spile/core/tempdir"
)

// access is what a call may do to the file.
type access int

const (
	reading access = iota
	writing
	creating // writing, to a file that is made if it is missing
)

// use runs work on the database at a location.
func (d *destination) use(ctx context.Context, at connect.Location, mode access, work func(*session) error) error {
	return explainFull(d.withEngine(at, mode, func(db *duck.DB) error { return d.withFile(ctx, db, at, mode, work) }))
}

func (d *destination) path(at connect.Location) string {
	return filepath.Join(d.folder, at.Database+".duckdb")
}

// withEngine runs work on a DuckDB of its own.
func (d *destination) withEngine(at connect.Location, mode access, work func(*duck.DB) error) error {
	if err := checkLocation(at); err != nil {
		return err
	}
	if _, err := os.Stat(d.path(at)); errors.Is(err, fs.ErrNotExist) && mode != creating {
		return fmt.Errorf("%s: %w", d.path(at), connect.ErrNoDatabase)
	}
	inFolder := func(dir string) error {
		db, err := duck.Open(dir)
		if err != nil {
			return err
		}
		err = work(db)
		if closing := db.Close(); closing != nil {
			return errors.Join(err, closing)
		}
		return err
	}
	if mode == reading { // which may have no right to write beside the database
		return tempdir.Use(d.workDir, inFolder)
	}
	return d.withWorkFolder(inFolder)
}

func explainFull(err error) error {
	if duck.DiskFull(err) {
		return fmt.Errorf("%w: the disk is full: free some space and try again: %w", connect.ErrUnavailable, err)
	}
	return err
}

// withFile attaches the database for as long as work runs.
func (d *destination) withFile(ctx context.Context, db *duck.DB, at connect.Location, mode access, work func(*session) error) error {
	path := d.path(at)
	release, err := guard(ctx, path)
	if err != nil {
		return err
	}
	defer release()
	if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if mode != creating {
			return fmt.Errorf("%s: %w", path, connect.ErrNoDatabase)
		}
		if err = d.create(ctx, db, at, work); !errors.Is(err, fs.ErrExist) {
			return err
		}
		// Another process has made the file in the meantime.
	}
	return d.attached(ctx, db, path, at.Schema, mode, work)
}

// create runs work on a new file, which gets the database's name only once it
// is whole. If that name is taken by then, the error wraps fs.ErrExist.
func (d *destination) create(ctx context.Context, db *duck.DB, at connect.Location, work func(*session) error) error {
	draft, path := filepath.Join(db.Temp(), "new.duckdb"), d.path(at)
	err := d.attached(ctx, db, draft, at.Schema, creating, func(s *session) error {
		s.isNew = true
		if err := work(s); err != nil {
			return err
		}
		return db.Exec(ctx, "CHECKPOINT "+duck.Name(alias)) // the log will not move along
	})
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil {
		return fs.ErrExist
	}
	// What a deleted database left must not be played into this one.
	if err := errors.Join(durable.Remove(path+".wal"), durable.Remove(path+undoEnding)); err != nil {
		return err
	}
	// Unlike renaming, linking never replaces a file. Not every disk can do it.
	if err = os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return err
	}
	return durable.SyncDir(d.folder)
}

// guards holds a turn for each file. POSIX locks belong to the process, so they
// would let two of its DuckDBs write one file, and closing either unlocks it.
var guards sync.Map

// guard waits until nothing else in this process uses the file. It needs no
// time limit, since no caller's code runs while a file is held.
func guard(ctx context.Context, path string) (release func(), err error) {
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = filepath.EvalSymlinks(filepath.Dir(path))
		resolved = filepath.Join(resolved, filepath.Base(path))
	}
	if err != nil {
		return nil, err
	}
	entry, _ := guards.LoadOrStore(strings.ToLower(resolved), make(chan struct{}, 1))
	turn := entry.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
