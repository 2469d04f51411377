// Package sqldest is what destinations on an SQL server share: rows go to
// temporary tables first, and from there into the results in one transaction.
// A server takes part through a [Dialect] and a [Database].
package sqldest

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
)

// Destination implements all of [connect.Destination] except Test.
type Destination struct {
	Dialect Dialect
	Enter   Enter
}

// Database is one connection to a database.
type Database interface {
	Link() Link
	// Relations lists at least what lies in the schemas, named in any letter case.
	Relations(ctx context.Context, schemas ...string) ([]Relation, error)
	// Occupied lists the schemas that must stay because of what they are or hold.
	Occupied(ctx context.Context) ([]string, error)
	// Stage puts rows into a new table that ends with the connection.
	Stage(ctx context.Context, load Load) (Table, error)
	// Begin starts a transaction, once no other Spile has one in the database.
	Begin(ctx context.Context) error
	// Dispose drops the database if Spile made it. Only Close may follow.
	Dispose(ctx context.Context) error
	// Close rolls back an open transaction and removes what was staged.
	Close()
}

// Relation is something that takes a name in a schema. An empty schema has one
// without a name.
type Relation struct {
	Table
	// Sealed tells a table that Spile made from one that was put in its place.
	Sealed bool
}

// reserved begins the names that Spile gives to things of its own.
const reserved = "_spile"

func isReserved(name string) bool { return strings.HasPrefix(strings.ToLower(name), reserved) }

// Check implements [connect.Destination].
func (d Destination) Check(at connect.Location, table string, columns data.Schema) error {
	if err := d.checkLocation(at); err != nil {
		return err
	}
	if err := d.checkName("table", table); err != nil {
		return err
	}
	return inTable(table, d.checkColumns(columns))
}

func (d Destination) checkLocation(at connect.Location) error {
	if err := d.checkName("database", at.Database); err != nil {
		return err
	}
	return d.checkName("schema", at.Schema)
}

func (d Destination) checkColumns(columns data.Schema) error {
	if err := duck.CheckColumns(columns); err != nil {
		return err
	}
	for _, c := range columns {
		if err := d.checkName("field", c.Name); err != nil {
			return err
		}
	}
	return d.Dialect.CheckColumns(columns)
}

func (d Destination) checkName(what, name string) error {
	traits := d.Dialect.Traits()
	unfit := func(r rune) bool { return unicode.IsControl(r) || r >= unicode.ReplacementChar }
	switch {
	case name == "" || strings.HasSuffix(name, " ") || strings.ContainsFunc(name, unfit):
		return fmt.Errorf("%q cannot be the name of a %s in %s", name, what, traits.Product)
	case data.Width(name) > traits.MaxName:
		return fmt.Errorf("the %s name %s is longer than the %d characters that %s allows", what, name, traits.MaxName, traits.Product)
	case what != "database" && isReserved(name):
		return fmt.Errorf("the %s name %s is reserved, as are all that begin with %s: choose another", what, name, reserved)
	}
	return d.Dialect.CheckName(what, name)
}

func inTable(table string, err error) error {
	if err != nil {
		return fmt.Errorf("table %s: %w", table, err)
	}
	return nil
}

// use runs work on a connection of its own.
func (d Destination) use(ctx context.Context, at connect.Location, create bool, work func(*session) error) error {
	if err := d.checkLocation(at); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	db, err := d.Enter(ctx, at.Database, create)
	if err != nil {
		return err
	}
	defer db.Close()
	return work(&session{Destination: d, db: db, link: db.Link(), traits: d.Dialect.Traits(), schema: d.Dialect.Fold(at.Schema)})
}

// Inspect implements [connect.Destination].
func (d Destination) Inspect(ctx context.Context, at connect.Location, names []string) (map[string]connect.Stored, error) {
	stored := map[string]connect.Stored{}
	err := d.use(ctx, at, false, func(s *session) error {
		tables, err := s.survey(ctx, names)
		if err != nil {
			return err
		}
		for i, t := range tables {
			switch t.state {
			case foreign:
				stored[names[i]] = connect.Stored{}
			case published:
				rows, err := s.count(ctx, s.spell(t.Table))
				if err != nil {
					return inTable(names[i], err)
				}
				stored[names[i]] = t.entry.Stored(rows)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stored, nil
}
