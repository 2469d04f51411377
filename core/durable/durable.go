// Package durable writes files so that a crash leaves the old content or the
// new, never a mixture.
package durable

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Write replaces the file at path with what fill writes, making its folder if
// need be. If fill fails, the file stays as it was.
func Write(path string, fill func(io.Writer) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(dir, draftName(filepath.Base(path), rand.Text()[:8]))
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = fill(f); err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = Rename(temporary, path)
	}
	if err != nil {
		return errors.Join(err, Remove(temporary))
	}
	return nil
}

func draftName(name, random string) string { return "." + name + "." + random + ".tmp" }

// Rename replaces a file with another of its folder.
func Rename(from, to string) error {
	if err := patiently(func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(to))
}

// WriteFile replaces the file at path with content.
func WriteFile(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, bytes.NewReader(content))
		return err
	})
}

// patiently tries for a moment on Windows, where a reader's open handle blocks
// the renaming or removal of a file.
func patiently(change func() error) error {
	err := change()
	for try := 0; err != nil && runtime.GOOS == "windows" && try < 40; try++ {
		time.Sleep(25 * time.Millisecond)
		err = change()
	}
	return err
}

// SyncDir makes the names of the files in a folder outlast a crash.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" { // which cannot sync a folder
		return nil
	}
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// Save replaces the file at path with value as JSON. The value must have a
// top-level "format" key for [Load].
func Save[T any](path string, value T) error {
	return Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	})
}

// Load reads what [Save] wrote, and refuses a format newer than the given one.
// The error for a missing file wraps fs.ErrNotExist.
func Load[T any](path string, format int) (T, error) {
	var value T
	content, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	var header struct {
		Format int `json:"format"`
	}
	if err = json.Unmarshal(content, &header); err == nil && header.Format > format {
		return value, fmt.Errorf("%s has format %d and this Spile reads up to %d: upgrade Spile", path, header.Format, format)
	}
	if err = json.Unmarshal(content, &value); err != nil {
		return value, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return value, nil
}
