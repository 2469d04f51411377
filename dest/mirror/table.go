package mirror

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/dest/onelake"
)

const schemaSuffix = ".schema"

// processedDirs are where Fabric moves the files that it has applied.
var processedDirs = []string{"_ProcessedFiles", "_FilesReadyToDelete"}

// schema is one call's view of a schema's folder.
type schema struct {
	*destination
	name    string
	folders onelake.Listing
}

func (d *destination) schema(ctx context.Context, at connect.Location) (s *schema, err error) {
	if err := onelake.CheckNames(at.Schema); err != nil {
		return nil, err
	}
	s = &schema{destination: d, name: onelake.SafeName(at.Schema)}
	if s.folders, err = onelake.ListFolders(ctx, d.store, d.zone); err == nil {
		s.folders, err = s.folders.Enter(ctx, d.store, s.name+schemaSuffix)
	}
	return s, err
}

// table is a table's folder as it was last seen.
type table struct {
	*schema
	dir    string
	memory memory
	names  []string
	// receipt is the newest, or nil.
	receipt *receipt
	// highest is the number of the last file that was published.
	highest int64
}

func (s *schema) tableIn(folder string) (t *table, exists bool) {
	t = &table{schema: s, memory: memory(filepath.Join(s.stateDir, "tables", strings.ToLower(s.name), strings.ToLower(folder)))}
	t.dir, exists = s.folders.Find(folder)
	return t, exists
}

func (s *schema) open(ctx context.Context, name string) (*table, error) {
	t, exists := s.tableIn(onelake.SafeName(name))
	if !exists {
		return t, nil
	}
	if err := t.look(ctx); err != nil || t.receipt == nil {
		return t, err
	}
	return t, onelake.CheckHolds(t.dir, t.receipt.entry.Name, name)
}

func (t *table) path(name string) string { return t.dir + "/" + name }

func (t *table) look(ctx context.Context) error {
	entries, err := t.store.List(ctx, t.dir)
	if err != nil {
		return err
	}
	sequence := int64(-1)
	t.names, t.receipt, t.highest = nil, nil, 0
	for _, entry := range entries {
		t.names, t.highest = append(t.names, entry.Name), max(t.highest, numberIn(dataName, entry.Name))
		if n := numberIn(ownName, entry.Name); entry.Name == receiptName(n) {
			sequence = max(sequence, n)
		}
	}
	if sequence < 0 {
		return nil
	}
	if t.receipt, err = t.readReceipt(ctx, sequence); err != nil {
		return err
	}
	// Files only move this way, so one that moves meanwhile is still seen.
	for _, dir := range processedDirs {
		if t.highest >= t.receipt.Last {
			break
		}
		if entries, err = t.store.List(ctx, t.path(dir)); err != nil {
			return err
		}
		for _, entry := range entries {
			t.highest = max(t.highest, numberIn(dataName, entry.Name))
		}
	}
	return nil
}

// isForeign reports whether the folder holds another program's files and no receipt.
func (t *table) isForeign() bool {
	return t.receipt == nil && slices.ContainsFunc(t.names, func(name string) bool { return !strings.HasPrefix(name, ownPrefix) })
}

// isBroken reports whether files have come or gone that the receipt does not explain.
func (t *table) isBroken() bool {
	r := t.receipt
	for i, name := range r.Staged {
		if published := r.first()+int64(i) <= t.highest; published == slices.Contains(t.names, name) {
			return true
		}
	}
	return t.highest > r.Last || t.highest < r.first()-1
}

// release renames those of the receipt's files that are still staged, in order.
func (t *table) release(ctx context.Context) error {
	for r := t.receipt; t.highest < r.Last; {
		number := t.highest + 1
		staged := r.Staged[number-r.first()]
		err := t.store.Rename(ctx, t.path(staged), t.path(fileName(number)))
		if err == nil {
			t.highest, t.names = number, slices.DeleteFunc(t.names, func(name string) bool { return name == staged })
			continue
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			return err
		}
		// The request may have been repeated after it had succeeded.
		if err := t.look(ctx); err != nil {
			return err
		}
		if t.receipt == nil || t.receipt.Sequence != r.Sequence || t.isBroken() || t.highest < number {
			return fmt.Errorf("%w: another program has changed its folder", connect.ErrMoved)
		}
	}
	return nil
}
