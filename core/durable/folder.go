package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// List returns the sorted names in a folder, which may be missing, without
// those of files that are still being written.
func List(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// Sweep removes what killed processes left of writing the files of a folder
// whose names match a pattern. Nobody may be writing those now.
func Sweep(dir, pattern string) error {
	drafts, err := fs.Glob(os.DirFS(dir), draftName(pattern, "*"))
	for _, name := range drafts {
		err = errors.Join(err, Remove(filepath.Join(dir, name)))
	}
	return err
}

// Remove removes a file, which may be missing.
func Remove(path string) error {
	return patiently(func() error {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Exists reports whether there is a file.
func Exists(path string) (bool, error) {
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
