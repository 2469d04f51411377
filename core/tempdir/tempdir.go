// Package tempdir hands out folders for work files. Since those hold rows, the
// next use removes what a killed process left.
package tempdir

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"spile/core/durable"
)

// A folder is in use while the file of its name with this ending is locked.
const ending = ".lock"

// Use runs work with a new folder below parent, and then removes that folder.
// Nothing else may lie in parent. If it is "", the system's temporary folder serves.
func Use(parent string, work func(dir string) error) error {
	if parent == "" {
		parent = filepath.Join(os.TempDir(), "spile-work-"+strconv.Itoa(os.Getuid()))
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	dir := filepath.Join(parent, rand.Text()[:12])
	held := flock.New(dir + ending)
	err := inTurn(parent, func() error {
		if err := errors.Join(sweep(parent), held.Lock()); err != nil {
			return err
		}
		return os.Mkdir(dir, 0o700)
	})
	if err == nil {
		err = work(dir)
	}
	if cleanup := errors.Join(durable.RemoveAll(dir), inTurn(parent, func() error { return release(held) })); cleanup != nil {
		return errors.Join(err, cleanup, held.Unlock())
	}
	return err
}

// inTurn keeps a sweep from meeting a lock file that is being made or removed.
func inTurn(parent string, step func() error) error {
	turn := flock.New(filepath.Join(parent, "turn"))
	if err := turn.Lock(); err != nil {
		return err
	}
	return errors.Join(step(), turn.Unlock())
}

func release(lock *flock.Flock) error {
	return errors.Join(lock.Unlock(), durable.RemoveAll(lock.Path()))
}

func sweep(parent string) error {
	entries, err := os.ReadDir(parent)
	for _, entry := range entries {
		dir, isLock := strings.CutSuffix(filepath.Join(parent, entry.Name()), ending)
		if !isLock {
			continue
		}
		lock := flock.New(dir + ending)
		switch free, lockErr := lock.TryLock(); {
		case errors.Is(lockErr, os.ErrPermission): // another user's, who alone can remove it
		case free:
			err = errors.Join(err, durable.RemoveAll(dir), release(lock))
		default:
			err = errors.Join(err, lockErr)
		}
	}
	return err
}
