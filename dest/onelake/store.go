// Package onelake is the file store behind the Lakehouse and Mirror
// destinations: an item in OneLake, or a folder that stands for one.
package onelake

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"spile/core/connect"
)

// Store holds files under paths with forward slashes, relative to its root.
// Failures that may pass wrap connect.ErrUnavailable, and may have taken effect.
type Store interface {
	// String is the root, as users know it.
	String() string
	// Local returns where a path lies on this machine, or "" in OneLake.
	Local(path string) string
	// Probe checks that files can be written in a folder, and leaves nothing behind.
	Probe(ctx context.Context, dir string) error
	// List returns what a folder holds, and nothing for a missing one.
	List(ctx context.Context, dir string) ([]Entry, error)
	// Read copies a file to out. The error for a missing one wraps fs.ErrNotExist.
	Read(ctx context.Context, path string, out io.Writer) error
	// Create makes a file appear whole, with the folders above it. If the name
	// is taken the error wraps fs.ErrExist: of several writers, one wins.
	Create(ctx context.Context, path string, content io.Reader) error
	// Replace writes a small file whole, whether it exists or not.
	Replace(ctx context.Context, path string, content []byte) error
	// Rename moves a file within its folder, and like Create never replaces one.
	Rename(ctx context.Context, from, to string) error
	// Remove deletes a file. Like the next two, it accepts a missing path.
	Remove(ctx context.Context, path string) error
	// RemoveAll makes a folder vanish at once, with all that it holds.
	RemoveAll(ctx context.Context, dir string) error
	// RemoveEmpty deletes a folder if it holds nothing.
	RemoveEmpty(ctx context.Context, dir string) error
}

// Entry is a file or folder in a listing.
type Entry struct {
	Name     string
	IsDir    bool
	Modified time.Time
}

// TempPrefix begins the names of what a store leaves behind if it is killed.
// Fabric ignores names that begin with an underscore.
const TempPrefix = "_spile-temp-"

// ReadAll returns the content of a small file.
func ReadAll(ctx context.Context, store Store, path string) ([]byte, error) {
	var content bytes.Buffer
	err := store.Read(ctx, path, &content)
	return content.Bytes(), err
}

// Claim creates a file, and reports whether it now has the given content. Reading
// it back tells a lost reply from another writer's file.
func Claim(ctx context.Context, store Store, path string, content []byte) (won bool, err error) {
	err = store.Create(ctx, path, bytes.NewReader(content))
	if !errors.Is(err, fs.ErrExist) && !errors.Is(err, connect.ErrUnavailable) {
		return err == nil, err
	}
	found, reading := ReadAll(ctx, store, path)
	if reading != nil && errors.Is(err, fs.ErrExist) {
		return false, reading
	} else if reading != nil {
		return false, err
	}
	return bytes.Equal(found, content), nil
}

// Upload copies a local file to a path whose content cannot differ between
// writers. A file that is there already, as after a lost reply, is no error.
func Upload(ctx context.Context, store Store, local, path string) error {
	f, err := os.Open(local)
	if err != nil {
		return err
	}
	if err = store.Create(ctx, path, f); errors.Is(err, fs.ErrExist) {
		err = nil
	}
	return errors.Join(err, f.Close())
}

// Download copies a file to a new local one.
func Download(ctx context.Context, store Store, path, local string) error {
	f, err := os.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(store.Read(ctx, path, f), f.Close())
}
