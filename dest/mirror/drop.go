package mirror

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"spile/core/connect"
	"spile/dest/onelake"
	"spile/dest/rules"
)

// Drop implements [connect.Destination].
func (d *destination) Drop(ctx context.Context, at connect.Location, owner connect.Owner, tables []string) error {
	s, err := d.schema(ctx, at)
	if err != nil {
		return err
	}
	var doomed []*table
	for _, name := range tables {
		t, err := s.open(ctx, name)
		if err == nil {
			err = t.owned(owner)
		}
		if err != nil {
			return inTable(name, err)
		}
		doomed = append(doomed, t)
	}
	for _, t := range doomed {
		if err := t.drop(ctx); err != nil {
			return err
		}
	}
	return nil
}

// owned returns an error that wraps ErrForeign if the folder is not free or the owner's.
func (t *table) owned(owner connect.Owner) error {
	switch {
	case t.receipt != nil:
		return rules.Owned(t.receipt.entry.Mark, owner)
	case t.isForeign():
		return fmt.Errorf("%w: Spile did not make it", connect.ErrForeign)
	}
	return nil
}

func (t *table) drop(ctx context.Context) error {
	if t.receipt != nil {
		if err := t.store.RemoveAll(ctx, t.dir); err != nil {
			return err
		}
	}
	return t.memory.forget(nil)
}

// Retire implements [connect.Destination]. The mirrored database itself always stays.
func (d *destination) Retire(ctx context.Context, at connect.Location, owner connect.Owner, _ bool) error {
	s, err := d.schema(ctx, at)
	if err != nil {
		return err
	}
	for _, folder := range s.folders.Names {
		if err := s.retire(ctx, folder, owner); err != nil && !errors.Is(err, connect.ErrForeign) {
			return inTable(folder, err)
		}
	}
	return d.store.RemoveEmpty(ctx, s.folders.Dir)
}

// retire leaves a copy of a table under another name.
func (s *schema) retire(ctx context.Context, folder string, owner connect.Owner) error {
	t, _ := s.tableIn(folder)
	if err := t.look(ctx); err != nil || t.receipt == nil || !strings.EqualFold(onelake.SafeName(t.receipt.entry.Name), folder) {
		return err
	}
	if err := t.owned(owner); err != nil {
		return err
	}
	return t.drop(ctx)
}
