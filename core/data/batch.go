package data

import (
	"fmt"
	"strings"
)

// Batch holds rows column by column. Vectors has one entry for each column of
// Schema, all of one length.
type Batch struct {
	Schema  Schema
	Vectors [][]Value
}

// NewBatch returns a batch of the given number of rows, all values empty.
func NewBatch(schema Schema, rows int) Batch {
	cells := make([]Value, rows*len(schema))
	vectors := make([][]Value, len(schema))
	for i := range vectors {
		vectors[i] = cells[i*rows : (i+1)*rows : (i+1)*rows]
	}
	return Batch{Schema: schema, Vectors: vectors}
}

// BatchOf returns a batch that holds the given rows.
func BatchOf(schema Schema, rows [][]Value) Batch {
	b := NewBatch(schema, len(rows))
	for r, row := range rows {
		for c, v := range row {
			b.Vectors[c][r] = v
		}
	}
	return b
}

// Len returns the number of rows.
func (b Batch) Len() int {
	if len(b.Vectors) == 0 {
		return 0
	}
	return len(b.Vectors[0])
}

// Row returns a copy of one row.
func (b Batch) Row(i int) []Value {
	row := make([]Value, len(b.Vectors))
	for c, vector := range b.Vectors {
		row[c] = vector[i]
	}
	return row
}

// Vector returns the values of the named column, which the batch must have.
func (b Batch) Vector(name string) []Value {
	return b.Vectors[b.Schema.Index(name)]
}

// Project returns the given columns, which the batch must have, sharing their values.
func (b Batch) Project(schema Schema) Batch {
	vectors := make([][]Value, len(schema))
	for i, c := range schema {
		vectors[i] = b.Vector(c.Name)
	}
	return Batch{Schema: schema, Vectors: vectors}
}

// Head returns the first n rows, sharing their values.
func (b Batch) Head(n int) Batch {
	out := Batch{Schema: b.Schema, Vectors: make([][]Value, len(b.Vectors))}
	for c, vector := range b.Vectors {
		out.Vectors[c] = vector[:n:n]
	}
	return out
}

// Filter returns the rows for which keep is true. It may share values with b.
func (b Batch) Filter(keep func(row int) bool) Batch {
	kept := make([]int, 0, b.Len())
	for i := range b.Len() {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	if len(kept) == b.Len() {
		return b
	}
	out := NewBatch(b.Schema, len(kept))
	for c, vector := range b.Vectors {
		for to, from := range kept {
			out.Vectors[c][to] = vector[from]
		}
	}
	return out
}

// CompareRows orders two rows by the bytes of their values, which need not be the source's order.
func (b Batch) CompareRows(i, j int) int {
	for _, vector := range b.Vectors {
		if vector[i] != vector[j] {
			return strings.Compare(string(vector[i]), string(vector[j]))
		}
	}
	return 0
}

// KeyOf spells the key of one row for a message, as in BUKRS=1000, BELNR=42.
func (b Batch) KeyOf(row int) string {
	var parts []string
	for c, column := range b.Schema {
		if column.Key {
			parts = append(parts, fmt.Sprintf("%s=%s", column.Name, column.Cite(column.Display(b.Vectors[c][row]))))
		}
	}
	return strings.Join(parts, ", ")
}

// Place names one cell for a message, as in field WRBTR in the row BELNR=42.
func (b Batch) Place(column, row int) string {
	place := "field " + b.Schema[column].Name
	if key := b.KeyOf(row); key != "" {
		place += " in the row " + key
	}
	return place
}

// Impossible is a date or time that no calendar or clock has.
type Impossible struct {
	Key   string `json:"key"`
	Field string `json:"field"`
	Raw   string `json:"raw"`
}

// ClearImpossible makes impossible dates and times outside the key Null, and
// returns what they were.
func (b Batch) ClearImpossible() []Impossible {
	var cleared []Impossible
	for c, column := range b.Schema {
		if kind := column.Kind; column.Key || (kind != Date && kind != Time && kind != Timestamp) {
			continue
		}
		possible := Null // neighbours are mostly equal, and need no second look
		for row, v := range b.Vectors[c] {
			if v == possible || column.Possible(v) {
				possible = v
				continue
			}
			cleared = append(cleared, Impossible{Key: b.KeyOf(row), Field: column.Name, Raw: string(v)})
			b.Vectors[c][row] = Null
		}
	}
	return cleared
}

// Joint ends each value in the result of [Join]. It is in no UTF-8 text.
const Joint = "\xfe"

// Join makes one map key of several values. Different lists of one length
// give different keys.
func Join(values []Value) string {
	var key strings.Builder
	for _, v := range values {
		key.WriteString(string(v))
		key.WriteString(Joint)
	}
	return key.String()
}
