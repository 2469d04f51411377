package lakehouse

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake"
	"spile/dest/onelake/staging"
	"spile/dest/rules"
)

// entryProperty is the table property that holds a [rules.Entry]. There it
// changes with the rows, outlasts checkpoints and goes back with a RESTORE.
const entryProperty = "spile.entry"

// session is one call's view of a schema.
type session struct {
	*Destination
	area    *staging.Area
	schema  string
	folders onelake.Listing
}

func (d *Destination) use(ctx context.Context, at connect.Location, work func(*session) error) error {
	if err := onelake.CheckNames(at.Schema); err != nil {
		return err
	}
	s := &session{Destination: d, schema: onelake.SafeName(at.Schema)}
	var err error
	if s.folders, err = onelake.ListFolders(ctx, d.store, onelake.Lakehouse.Dir); err == nil && d.schemas {
		s.folders, err = s.folders.Enter(ctx, d.store, s.schema)
	}
	if err != nil {
		return err
	}
	return staging.Use(ctx, d.stateDir, func(area *staging.Area) error {
		s.area = area
		return work(s)
	})
}

// folderOf returns the path that a table has, or would have.
func (s *session) folderOf(table string) (dir string, exists bool) {
	if s.schemas {
		return s.folders.Find(onelake.SafeName(table))
	}
	return s.folders.Find(s.schema + "_" + onelake.SafeName(table))
}

// table is a table as it was last read.
type table struct {
	*session
	log      delta.Log
	snapshot *delta.Snapshot
	// entry is nil if the table is missing.
	entry *rules.Entry
	// fetched holds the local copies of data files.
	fetched map[string]string
}

func (s *session) tableAt(dir string) *table {
	return &table{session: s, log: delta.Log{Store: s.store, Dir: dir, DB: s.area.DB}, snapshot: delta.Empty(), fetched: map[string]string{}}
}

func (s *session) open(ctx context.Context, name string) (*table, error) {
	dir, exists := s.folderOf(name)
	t := s.tableAt(dir)
	if !exists {
		return t, nil
	}
	return t, t.readAs(ctx, name)
}

func (t *table) readAs(ctx context.Context, name string) error {
	if err := t.read(ctx); err != nil || !t.isSpiles() {
		return err
	}
	return onelake.CheckHolds(t.log.Dir, t.entry.Name, name)
}

func (t *table) read(ctx context.Context) (err error) {
	if t.snapshot, err = t.log.Read(ctx); err != nil {
		return err
	}
	t.entry = &rules.Entry{}
	if encoded, ok := t.snapshot.Metadata.Configuration[entryProperty]; ok {
		*t.entry, err = rules.DecodeEntry(encoded)
		return err
	}
	if t.snapshot.Version >= 0 {
		return nil
	}
	// Without a log the folder is free, if it holds only what a failed first publish left.
	entries, err := t.store.List(ctx, t.log.Dir)
	if !slices.ContainsFunc(entries, func(e onelake.Entry) bool { return e.Name != delta.LogDir && !delta.IsOurs(e.Name) }) {
		t.entry = nil
	}
	return err
}

func (t *table) isSpiles() bool { return t.entry != nil && t.entry.Mark.RunID != "" }

func (t *table) stored(ctx context.Context) (connect.Stored, error) {
	if !t.isSpiles() {
		return connect.Stored{}, nil
	}
	if err := t.snapshot.CheckReadable(); err != nil {
		return connect.Stored{}, err
	}
	files, err := t.files(ctx)
	return t.entry.Stored(countRows(files)), err
}

// checkTypes makes sure that the table has the columns in exactly their types,
// and returns the names of its other columns.
func (t *table) checkTypes(columns data.Schema) (others []string, err error) {
	types, err := t.snapshot.Metadata.Types()
	if err != nil {
		return nil, err
	}
	for _, c := range columns {
		if got, ok := types[c.Name]; !ok {
			return nil, fmt.Errorf("%w: it has no column %s any more", connect.ErrIncompatible, c.Name)
		} else if got != delta.Type(c) {
			return nil, fmt.Errorf("%w: its column %s is %s instead of %s", connect.ErrIncompatible, c.Name, got, delta.Type(c))
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(types)), func(name string) bool { return columns.Index(name) >= 0 }), nil
}
