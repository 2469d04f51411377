package sqldest

import (
	"context"
	"errors"
	"slices"

	"spile/core/connect"
	"spile/dest/rules"
)

// Drop implements [connect.Destination].
func (d Destination) Drop(ctx context.Context, at connect.Location, owner connect.Owner, names []string) error {
	return d.ifThere(ctx, at, func(s *session) error {
		return s.atomically(ctx, func(ctx context.Context) error {
			tables, err := s.survey(ctx, names)
			if err != nil {
				return err
			}
			for i, t := range tables {
				if mark := t.mark(); mark != nil {
					if err := rules.Owned(*mark, owner); err != nil {
						return inTable(names[i], err)
					}
				}
			}
			return s.drop(ctx, tables)
		})
	})
}

// Retire implements [connect.Destination].
func (d Destination) Retire(ctx context.Context, at connect.Location, owner connect.Owner, database bool) error {
	return d.ifThere(ctx, at, func(s *session) error {
		if err := s.atomically(ctx, func(ctx context.Context) error { return s.retire(ctx, owner) }); err != nil || !database {
			return err
		}
		occupied, err := s.db.Occupied(ctx)
		if err != nil || slices.ContainsFunc(occupied, func(schema string) bool { return schema != BookOf(s.Dialect).Format.Schema }) {
			return err
		}
		return s.db.Dispose(ctx)
	})
}

func (d Destination) ifThere(ctx context.Context, at connect.Location, work func(*session) error) error {
	if err := d.use(ctx, at, false, work); !errors.Is(err, connect.ErrNoDatabase) {
		return err
	}
	return nil
}

// atomically runs work in a transaction where that can hold a DROP.
func (s *session) atomically(ctx context.Context, work func(context.Context) error) error {
	if s.traits.DDLCommits {
		return work(ctx)
	}
	return inOrder(ctx, s.db.Begin, work, s.commit)
}

// drop removes a table before its booking, without which it would look foreign.
func (s *session) drop(ctx context.Context, tables []*table) error {
	for _, t := range tables {
		if t.state != missing {
			if err := s.link.Exec(ctx, "DROP TABLE IF EXISTS "+s.spell(t.Table)); err != nil {
				return inTable(t.Name, err)
			}
		}
		if err := s.forget(ctx, t); err != nil {
			return inTable(t.Name, err)
		}
	}
	return nil
}

func (s *session) retire(ctx context.Context, owner connect.Owner) error {
	if err := s.listRelations(ctx); err != nil {
		return err
	}
	var names []string
	for _, r := range s.relations {
		if r.Sealed {
			names = append(names, r.Name)
		}
	}
	tables, err := s.identify(ctx, names)
	if err != nil {
		return err
	}
	tables = slices.DeleteFunc(tables, func(t *table) bool { return t.mark() != nil && rules.Owned(*t.mark(), owner) != nil })
	if err := s.drop(ctx, tables); err != nil || len(tables) == 0 {
		return err
	}
	occupied, err := s.db.Occupied(ctx)
	if err != nil || slices.Contains(occupied, s.schema) || s.schema == s.traits.DefaultSchema {
		return err
	}
	return s.link.Exec(ctx, "DROP SCHEMA "+s.Dialect.Quote(s.schema))
}
