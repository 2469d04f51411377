package duckdb

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"spile/core/durable"
)

// A work folder is in use while the file of its name with lockEnding is locked.
const (
	workPrefix = ".spile-work-"
	lockEnding = ".lock"
)

// withWorkFolder gives work the path for a temporary folder beside the databases,
// where a new one can be built and then renamed. Unlike package tempdir it leaves
// nothing there, since the folder is the user's.
func (d *destination) withWorkFolder(work func(dir string) error) error {
	if err := os.MkdirAll(d.folder, 0o777); err != nil {
		return err
	}
	if err := sweep(d.folder); err != nil {
		return err
	}
	dir := filepath.Join(d.folder, workPrefix+rand.Text()[:12])
	held := flock.New(dir + lockEnding)
	if err := held.Lock(); err != nil {
		return err
	}
	err := work(dir)
	if cleanup := release(dir, held); cleanup != nil {
		return errors.Join(err, cleanup)
	}
	return err
}

func release(dir string, held *flock.Flock) error {
	return errors.Join(durable.RemoveAll(dir), held.Unlock(), durable.Remove(held.Path()))
}

// sweep removes the work folders of killed processes. One that has lost its lock
// file, to a sweep just before it was locked, goes by its age: no publish takes a day.
func sweep(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), workPrefix) {
			continue
		}
		var removing error
		if dir, isLock := strings.CutSuffix(filepath.Join(folder, entry.Name()), lockEnding); isLock {
			removing = removeIfFree(dir)
		} else if info, gone := entry.Info(); gone == nil && time.Since(info.ModTime()) > 24*time.Hour {
			removing = durable.RemoveAll(dir)
		}
		// One that another user left cannot be removed, and must not stop every publish.
		if !errors.Is(removing, fs.ErrPermission) && !errors.Is(removing, fs.ErrNotExist) {
			err = errors.Join(err, removing)
		}
	}
	return err
}

func removeIfFree(dir string) error {
	lock := flock.New(dir+lockEnding, flock.SetFlag(os.O_RDWR)) // a file made anew would always be free
	if free, err := lock.TryLock(); !free {
		return err
	}
	return release(dir, lock)
}
