package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// RemoveAll removes a file or a folder with all in it, and follows no link. A
// missing one is no error. It stands in for [os.RemoveAll], which on Windows
// uses a way of deleting that Wine and some drivers of file systems lack.
func RemoveAll(path string) error {
	info, err := os.Lstat(path)
	if err == nil && info.IsDir() {
		var entries []fs.DirEntry
		entries, err = os.ReadDir(path)
		for _, entry := range entries {
			if removing := RemoveAll(filepath.Join(path, entry.Name())); removing != nil {
				return removing
			}
		}
	}
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
