package sqldest

import (
	"strings"
	"unicode"

	"spile/core/data"
)

// Dialect spells a server's SQL and knows its limits. It contacts nothing.
type Dialect interface {
	Traits() Traits
	// Fold returns the spelling that a new schema, table or column gets.
	Fold(name string) string
	Quote(name string) string
	// Literal quotes text without control characters.
	Literal(text string) string

	// CheckName refuses what the server reserves as the name of a database, schema, table or field.
	CheckName(what, name string) error
	CheckColumns(columns data.Schema) error

	// Type returns the type that a column gets, given the one that it needs.
	Type(needed Type) Type
	// ReadType returns the zero Type for one that Type never gives.
	ReadType(listed Listed) Type
	// Widens reports whether a column can be given a wider type in place.
	Widens(from, to Type) bool

	CreateSchema(name string) string
	// CreateBook makes the bookkeeping tables in their schema, the one with the
	// version last.
	CreateBook(book Book) []string
	// Create makes a table with Spile's seal.
	Create(table Table, description string, columns []Column) []string
	Alter(table Table, change Change) []string
	Rename(table Table, from, to string) string
	// Index follows Create, and an Alter with NewKey, once the rows are in.
	Index(table Table, key []Column) []string
	// Select reads columns as of one moment, sorted by binary comparison. A limit
	// of 0 means none.
	Select(table Table, columns, order []Column, offset, limit int64) string
}

// Traits is the differences between servers that fit in a word.
type Traits struct {
	Product string
	MaxName int
	// DefaultSchema is in every database, and is never dropped.
	DefaultSchema string
	// DDLCommits is set where a change of layout cannot be part of a transaction.
	DDLCommits bool
	// Count is the function that counts in 64 bits.
	Count string
	// Clear, before a table's name, removes all rows within a transaction.
	Clear string
	// SameOrNull is the format of the condition that two values are equal or both NULL.
	SameOrNull string
	Commit     string
}

// Table names a table exactly. A temporary one may have no schema.
type Table struct{ Schema, Name string }

// Spell returns the table's quoted name.
func (t Table) Spell(d Dialect) string {
	if t.Schema == "" {
		return d.Quote(t.Name)
	}
	return d.Quote(t.Schema) + "." + d.Quote(t.Name)
}

// Column is a column on the server.
type Column struct {
	Name        string
	Type        Type
	Description string
}

// Change is what a table needs before it can take a write.
type Change struct {
	Add, Widen []Column
	// Describe lists the columns that were there and have a new description.
	Describe []Column
	// Description is the table's, if it is new.
	Description *string
	// NewKey is set if the key has other columns or types from now on.
	NewKey bool
}

// List joins what spell makes of each item with commas.
func List[T any](items []T, spell func(T) string) string {
	spelt := make([]string, len(items))
	for i, item := range items {
		spelt[i] = spell(item)
	}
	return strings.Join(spelt, ", ")
}

// maxComment is the characters that any server takes in a comment.
const maxComment = 1000

// comment makes a description fit for [Dialect.Literal].
func comment(description string) string {
	runes := []rune(description)
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	return string(runes[:min(len(runes), maxComment)])
}
