package onelake

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"spile/core/connect"
	"spile/core/durable"
)

// Folder is a store in a local or network folder, given by its absolute path.
type Folder string

func (f Folder) String() string { return string(f) }

// Local implements [Store].
func (f Folder) Local(path string) string { return filepath.Join(string(f), filepath.FromSlash(path)) }

// do runs a file operation. A full disk, a locked file or a lost share may pass.
func (f Folder) do(ctx context.Context, operation func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := operation()
	for _, lasting := range []error{nil, fs.ErrExist, fs.ErrNotExist, fs.ErrPermission, syscall.ENOTDIR, errors.ErrUnsupported} {
		if errors.Is(err, lasting) {
			return err
		}
	}
	return fmt.Errorf("%w: %w", connect.ErrUnavailable, err)
}

func tempName(dir string) string { return filepath.Join(dir, TempPrefix+rand.Text()[:12]) }

// Probe implements [Store]. If the folder is yet to be made, it tries the
// nearest one above it.
func (f Folder) Probe(ctx context.Context, dir string) error {
	dir = f.Local(dir)
	for _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir; _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	probe := tempName(dir)
	if err := f.do(ctx, func() error { return create(probe, strings.NewReader(""), rename) }); err != nil {
		return fmt.Errorf("the folder %s cannot be written to: %w", f, err)
	}
	return os.Remove(probe)
}

// List implements [Store].
func (f Folder) List(ctx context.Context, dir string) (entries []Entry, err error) {
	err = f.do(ctx, func() error {
		found, err := os.ReadDir(f.Local(dir))
		for _, entry := range found {
			// Stat follows links, as reading and writing do.
			if info, err := os.Stat(filepath.Join(f.Local(dir), entry.Name())); err == nil {
				entries = append(entries, Entry{Name: entry.Name(), IsDir: info.IsDir(), Modified: info.ModTime()})
			} else if !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return unlessMissing(err)
	})
	return entries, err
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Read implements [Store].
func (f Folder) Read(ctx context.Context, path string, out io.Writer) error {
	return f.do(ctx, func() error {
		in, err := os.Open(f.Local(path))
		if err != nil {
			return err
		}
		_, err = io.Copy(out, in)
		return errors.Join(err, in.Close())
	})
}

// Create implements [Store].
func (f Folder) Create(ctx context.Context, path string, content io.Reader) error {
	return f.do(ctx, func() error { return create(f.Local(path), content, rename) })
}

// create writes a draft, to which move gives its name.
func create(path string, content io.Reader, move func(from, to string) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		// Not %w: a file in the way of the folder does not mean that path exists.
		return fmt.Errorf("make the folder %s: %s", dir, err.Error())
	}
	draft, err := os.OpenFile(tempName(dir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = io.Copy(draft, content); err == nil {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err == nil {
		err = move(draft.Name(), path)
	}
	if errors.Is(err, fs.ErrNotExist) { // not %w, since this may pass
		return fmt.Errorf("another writer has cleared away the draft of %s", path)
	}
	if err != nil {
		return errors.Join(err, unlessMissing(os.Remove(draft.Name())))
	}
	return nil
}

func rename(from, to string) error {
	if err := renameNew(from, to); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return durable.SyncDir(filepath.Dir(to))
}

// Replace implements [Store].
func (f Folder) Replace(ctx context.Context, path string, content []byte) error {
	return f.do(ctx, func() error { return create(f.Local(path), bytes.NewReader(content), durable.Rename) })
}

// Rename implements [Store].
func (f Folder) Rename(ctx context.Context, from, to string) error {
	return f.do(ctx, func() error { return rename(f.Local(from), f.Local(to)) })
}

// Remove implements [Store].
func (f Folder) Remove(ctx context.Context, path string) error {
	return f.do(ctx, func() error { return unlessMissing(os.Remove(f.Local(path))) })
}

const trashPrefix = TempPrefix + "trash-"

// RemoveAll implements [Store]. It renames the folder first, and also removes
// those beside it that a killed process had only renamed.
func (f Folder) RemoveAll(ctx context.Context, dir string) error {
	return f.do(ctx, func() error {
		parent := filepath.Dir(f.Local(dir))
		if err := os.Rename(f.Local(dir), filepath.Join(parent, trashPrefix+rand.Text()[:12])); err != nil {
			return unlessMissing(err)
		}
		entries, err := os.ReadDir(parent)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), trashPrefix) {
				err = errors.Join(err, durable.RemoveAll(filepath.Join(parent, entry.Name())))
			}
		}
		return err
	})
}

// RemoveEmpty implements [Store].
func (f Folder) RemoveEmpty(ctx context.Context, dir string) error {
	// A folder that is not empty is reported as one that exists.
	if err := f.Remove(ctx, dir); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
