package onelake

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"spile/core/connect"
	"spile/core/durable"
)

// Leftovers is the local paths of what killed processes were writing or deleting.
type Leftovers []string

// FindLeftovers looks in folders of a store. OneLake has none, since it shows a
// file only once it is whole.
func FindLeftovers(store Store, dirs ...string) (found Leftovers) {
	for _, dir := range dirs {
		if dir = store.Local(dir); dir == "" {
			break
		}
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed fails the publish itself
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), TempPrefix) {
				found = append(found, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return found
}

// Remove is for after a publish that began when they were found. If one still
// has a writer by then, that writer has lost the table anyway.
func (l Leftovers) Remove() error {
	for _, path := range l {
		// What another user left cannot be removed, and must not stop every publish.
		if err := durable.RemoveAll(path); err != nil && !errors.Is(err, fs.ErrPermission) {
			return fmt.Errorf("%w: %w", connect.ErrUnavailable, err)
		}
	}
	return nil
}
