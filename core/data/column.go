// Package data is the vocabulary that sources, the engine and destinations
// share: columns, values, batches, conditions and dependencies.
package data

import (
	"slices"
	"strings"
)

// Kind says how a column's values are spelt and compared. See [Value].
type Kind string

// The kinds of column.
const (
	Text      Kind = "text"
	Digits    Kind = "digits" // text of digits with leading zeros, such as NUMC
	Date      Kind = "date"
	Time      Kind = "time"
	Timestamp Kind = "timestamp"
	Integer   Kind = "integer"
	Decimal   Kind = "decimal"
	DecFloat  Kind = "decfloat" // a decimal with a floating point
	Float     Kind = "float"
	Binary    Kind = "binary"
	Boolean   Kind = "boolean"
)

// Numeric reports whether values of the kind compare as numbers.
func (k Kind) Numeric() bool {
	return k == Integer || k == Decimal || k == DecFloat || k == Float
}

// Column describes a field of a source table, and the result column made of it.
type Column struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Kind        Kind   `json:"kind"`
	// Type is the source's own name for the type, such as CURR.
	Type string `json:"type"`
	// Length counts UTF-16 units of text, digits of a number or bytes of
	// Binary. It is 0 where there is no limit.
	Length int `json:"length"`
	// Scale is the number of decimals of a Decimal.
	Scale int  `json:"decimals"`
	Key   bool `json:"key"`

	// UpperCase is set where the source normally holds text in upper case.
	UpperCase bool `json:"upper_case,omitempty"`
	// ZeroPad is the length to which the source pads a number that people
	// type without its leading zeros.
	ZeroPad int `json:"zero_pad,omitempty"`
	// PadVaries is set where systems differ in whether they apply ZeroPad.
	PadVaries bool `json:"pad_varies,omitempty"`
	// Client marks the column that holds the logon client.
	Client bool `json:"client,omitempty"`
	// Currency is the field that holds an amount's currency.
	Currency    FieldRef `json:"currency,omitzero"`
	DataElement string   `json:"data_element,omitempty"`
	CheckTable  string   `json:"check_table,omitempty"`
	// Privacy is what the source's dictionary suggests. Only a Package decides what is masked.
	Privacy Privacy `json:"privacy,omitempty"`
	// MaskKey is the id of the key with which a result column's pseudonyms are made.
	MaskKey string `json:"mask_key,omitempty"`
	// Hidden marks a column whose values no message may show.
	Hidden bool `json:"-"`
}

// Privacy says how a column may concern people.
type Privacy string

// The kinds of Privacy.
const (
	Personal Privacy = "personal" // it names or describes a person
	Carrier  Privacy = "carrier"  // it holds values of any other field
)

// Withheld stands in a message for a value that it must not show.
const Withheld = "[masked]"

// Cite returns a value's text as a message may show it.
func (c Column) Cite(text string) string {
	if c.Hidden {
		return Withheld
	}
	return text
}

// FieldRef names a field of a source table.
type FieldRef struct {
	Table string `json:"table"`
	Field string `json:"field"`
}

// Stored is the kind that spool and destinations give the column. It is never
// Digits, DecFloat or Timestamp, which are kept as text: few databases have a
// type for seven decimals of a second in the years 1 to 9999. Dates and times
// in the key are text too, so that an impossible one cannot make two keys collide.
func (c Column) Stored() Kind {
	switch {
	case c.Kind == Digits, c.Kind == DecFloat, c.Kind == Timestamp:
		return Text
	case c.Key && (c.Kind == Date || c.Kind == Time):
		return Text
	}
	return c.Kind
}

// Schema lists columns in the source's order.
type Schema []Column

// Index returns the position of the named column, in any letter case, or -1.
func (s Schema) Index(name string) int {
	return slices.IndexFunc(s, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Find returns the named column, in any letter case.
func (s Schema) Find(name string) (Column, bool) {
	if i := s.Index(name); i >= 0 {
		return s[i], true
	}
	return Column{}, false
}

// Select returns the columns for which keep is true.
func (s Schema) Select(keep func(Column) bool) Schema {
	var kept Schema
	for _, c := range s {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// Keys returns the columns of the primary key.
func (s Schema) Keys() Schema {
	return s.Select(func(c Column) bool { return c.Key })
}

// Names returns the names of the columns.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, c := range s {
		names[i] = c.Name
	}
	return names
}

// Table describes a table of a source.
type Table struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Class is the source's word for the kind of table, such as TRANSP.
	Class string `json:"class"`
	// TracksChanges is set where a query can ask for the changes since an earlier one.
	TracksChanges bool   `json:"tracks_changes,omitempty"`
	Columns       Schema `json:"fields,omitempty"`
}
