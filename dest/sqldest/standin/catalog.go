package standin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Base is a type without its sizes, spelt as DuckDB stores it.
type Base string

// The bases.
const (
	Text    Base = "VARCHAR"
	Binary  Base = "BLOB"
	Decimal Base = "DECIMAL"
	Int     Base = "INTEGER"
	Bigint  Base = "BIGINT"
	Float   Base = "DOUBLE"
	Boolean Base = "BOOLEAN"
	Date    Base = "DATE"
	Time    Base = "INT8" // nanoseconds, which DuckDB's TIME lacks
)

// Type is a column's.
type Type struct {
	Base Base
	// Length is 0 where there is no limit.
	Length, Scale int
	Collation     string
	IgnoresCase   bool
}

func (t Type) stored() string {
	switch {
	case t.Base == Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Length, t.Scale)
	case t.IgnoresCase:
		return "VARCHAR COLLATE NOCASE"
	}
	return string(t.Base)
}

// Column is one of a table or result.
type Column struct {
	// ID is its name in DuckDB, which no other column has.
	ID, Name, Comment string
	Type              Type
}

// Index is one of a table.
type Index struct {
	Name      string
	Clustered bool
	// Columns holds IDs.
	Columns []string
}

// Place is the name of a table.
type Place struct{ Schema, Name string }

// Table is never changed once it is in a catalog.
type Table struct {
	// ID is its name in DuckDB. A table that is made anew, and so has lost its
	// grants, has another.
	ID string
	Place
	Comment, Seal string
	Columns       []Column
	Indexes       []Index
}

// Schema is one of a database.
type Schema struct{ Name, Comment string }

// Catalog is a database's contents.
type Catalog struct {
	Comment string
	Schemas map[string]Schema
	Tables  map[Place]*Table
}

// Database is one of a server.
type Database struct {
	Name    string
	catalog *Catalog
	holder  *Session
}

// Comment returns the one last committed.
func (d *Database) Comment() string { return d.catalog.Comment }

// Databases lists the server's.
func (s *Session) Databases() []*Database { return slices.Collect(maps.Values(s.engine.databases)) }

// CreateDatabase makes one with a first schema.
func (s *Session) CreateDatabase(name, comment, schema string) error {
	e := s.engine
	if e.databases[e.fold(name)] != nil {
		return Refuse(DatabaseExists, "the database %s already exists", name)
	}
	e.databases[e.fold(name)] = &Database{Name: name, catalog: &Catalog{comment, map[string]Schema{e.fold(schema): {Name: schema}}, map[Place]*Table{}}}
	return nil
}

// DropDatabase removes one, if it exists. With alone, no session may be in it.
func (s *Session) DropDatabase(name string, alone bool) error {
	d := s.engine.databases[s.engine.fold(name)]
	for other := range s.engine.sessions {
		if alone && d != nil && other.Database == d {
			return Refuse(InUse, "the database %s is in use", name)
		}
	}
	delete(s.engine.databases, s.engine.fold(name))
	return nil
}

// Use changes to a database.
func (s *Session) Use(name string) error {
	d := s.engine.databases[s.engine.fold(name)]
	if d == nil {
		return Refuse(Missing, "the database %s does not exist", name)
	}
	s.Database = d
	return nil
}

// Catalog returns what the session sees. It may be changed only after Lock.
func (s *Session) Catalog() *Catalog {
	switch {
	case s.draft != nil:
		return s.draft
	case s.Database == nil:
		return &Catalog{}
	}
	return s.Database.catalog
}

// Schema finds one.
func (s *Session) Schema(name string) (Schema, error) {
	schema, ok := s.Catalog().Schemas[s.engine.fold(name)]
	if !ok {
		return schema, Refuse(Missing, "the schema %s does not exist", name)
	}
	return schema, nil
}

// PutSchema makes one, or with replace changes it.
func (s *Session) PutSchema(schema Schema, replace bool) error {
	if err := s.Lock(); err != nil {
		return err
	}
	if _, err := s.Schema(schema.Name); err == nil && !replace {
		return Refuse(Exists, "the schema %s already exists", schema.Name)
	}
	s.draft.Schemas[s.engine.fold(schema.Name)] = schema
	return nil
}

// DropSchema removes one, which must be empty unless cascade is set.
func (s *Session) DropSchema(name string, cascade bool) error {
	if err := s.Lock(); err != nil {
		return err
	}
	schema, err := s.Schema(name)
	if err != nil {
		return err
	}
	for _, t := range s.Tables(schema) {
		if !cascade {
			return Refuse(Depended, "the schema %s still holds %s", name, t.Name)
		}
		if err := s.DropTable(t.Place); err != nil {
			return err
		}
	}
	delete(s.draft.Schemas, s.engine.fold(name))
	return nil
}

// Tables lists those in a schema.
func (s *Session) Tables(schema Schema) (tables []*Table) {
	for _, t := range s.Catalog().Tables {
		if t.Schema == schema.Name {
			tables = append(tables, t)
		}
	}
	return tables
}

// Relations calls row for each table in the schemas, named in any letter case,
// and with nil for an empty schema.
func (s *Session) Relations(names []string, row func(Schema, *Table) []any) (rows [][]any) {
	for _, schema := range s.Catalog().Schemas {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, schema.Name) }) {
			continue
		}
		tables := s.Tables(schema)
		if len(tables) == 0 {
			tables = []*Table{nil}
		}
		for _, t := range tables {
			rows = append(rows, row(schema, t))
		}
	}
	return rows
}
