package lakehouse

import (
	"context"
	"errors"
	"strings"

	"spile/core/connect"
	"spile/dest/lakehouse/delta"
	"spile/dest/rules"
)

// defaultSchema is the one that Fabric makes and needs.
const defaultSchema = "dbo"

// Drop implements [connect.Destination].
func (d *Destination) Drop(ctx context.Context, at connect.Location, owner connect.Owner, tables []string) error {
	return d.use(ctx, at, func(s *session) error {
		var dirs []string
		for _, name := range tables {
			t, err := s.open(ctx, name)
			if err == nil && t.entry != nil {
				dirs, err = append(dirs, t.log.Dir), rules.Owned(t.entry.Mark, owner)
			}
			if err != nil {
				return inTable(name, err)
			}
		}
		for _, dir := range dirs {
			if err := d.store.RemoveAll(ctx, dir); err != nil {
				return err
			}
		}
		return nil
	})
}

// Retire implements [connect.Destination]. The lakehouse itself always stays.
func (d *Destination) Retire(ctx context.Context, at connect.Location, owner connect.Owner, _ bool) error {
	return d.use(ctx, at, func(s *session) error {
		for _, folder := range s.folders.Names {
			if err := s.retire(ctx, s.folders.Dir+"/"+folder, owner); err != nil {
				return inTable(folder, err)
			}
		}
		if !d.schemas || strings.EqualFold(s.schema, defaultSchema) {
			return nil
		}
		return d.store.RemoveEmpty(ctx, s.folders.Dir)
	})
}

// retire leaves a table whose log says nothing, and a copy under another name.
func (s *session) retire(ctx context.Context, dir string, owner connect.Owner) error {
	t := s.tableAt(dir)
	if err := t.read(ctx); errors.Is(err, delta.ErrDamaged) {
		return nil
	} else if err != nil || !t.isSpiles() || t.entry.Mark.Owner != owner {
		return err
	}
	if own, _ := s.folderOf(t.entry.Name); own != dir {
		return nil
	}
	return s.store.RemoveAll(ctx, dir)
}
