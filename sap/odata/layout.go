package odata

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"spile/core/data"
	"spile/sap/odata/edm"
	"spile/sap/odata/feed"
)

// layout says which fields are read: a query's columns, and after them those
// that only the reader needs.
type layout struct {
	columns data.Schema
	fields  []*edm.Field
	shape   *feed.Shape
	// keys holds the places of the declared key, where that is read.
	keys []int
	// mode and sign are the places of ODP's fields, or -1.
	mode, sign int
}

func newLayout(set entitySet, columns data.Schema, withKeys bool) (*layout, error) {
	l := &layout{columns: columns}
	for _, c := range columns {
		f := set.Field(c.Name)
		if f == nil {
			return nil, fmt.Errorf("%s has no field %s", set.Name, c.Name)
		}
		l.fields = append(l.fields, f)
	}
	if withKeys {
		for _, f := range set.Keys {
			l.keys = append(l.keys, l.include(f))
		}
	}
	l.mode, l.sign = l.include(set.Field(modeField)), l.include(set.Field(signField))
	paths := make([][]string, len(l.fields))
	for i, f := range l.fields {
		if !f.Parameter {
			paths[i] = f.Path
		}
	}
	l.shape = feed.NewShape(paths)
	return l, nil
}

// include returns the place of a field, or -1 for nil.
func (l *layout) include(f *edm.Field) int {
	if f != nil && !slices.Contains(l.fields, f) {
		l.fields = append(l.fields, f)
	}
	return slices.Index(l.fields, f)
}

func (l *layout) isKey(i int) bool { return i < len(l.columns) && l.columns[i].Key }

var errAbsent = errors.New("SAP's reply lacks it")

// decoder turns the entries of one target into rows.
type decoder struct {
	*layout
	// row is reused. Where known is set, texts holds what its value was made
	// of: neighbours are mostly equal, and then cost nothing.
	row   []data.Value
	texts [][]byte
	known []bool
}

func newDecoder(l *layout, set entitySet, parameters []data.Value) *decoder {
	n := len(l.fields)
	d := &decoder{layout: l, row: make([]data.Value, n), texts: make([][]byte, n), known: make([]bool, n)}
	for i, f := range l.fields {
		if f.Parameter {
			d.row[i] = parameters[slices.Index(set.Parameters, f)]
		}
	}
	return d
}

// decode fills the places of the row for which wanted is true, or all if it is nil.
func (d *decoder) decode(entry *feed.Entry, wanted func(int) bool) error {
	for i, cell := range entry.Cells {
		if wanted != nil && !wanted(i) {
			continue
		}
		if err := d.decodeCell(i, cell); err != nil {
			return fmt.Errorf("%s: %w", d.place(entry, i), err)
		}
	}
	return nil
}

func (d *decoder) decodeCell(i int, cell feed.Cell) error {
	switch f := d.fields[i]; {
	case f.Parameter, cell.State == feed.Simple && d.known[i] && bytes.Equal(cell.Text, d.texts[i]):
	case cell.State == feed.Absent:
		return errAbsent
	case cell.State == feed.Null:
		d.set(i, data.Null)
	case cell.State == feed.Structured && !f.Structured:
		return fmt.Errorf("SAP sent %.80q instead of a value", cell.Text)
	default:
		v, err := f.Decode(cell.Text)
		if err != nil {
			return err
		}
		d.set(i, v)
		d.texts[i], d.known[i] = append(d.texts[i][:0], cell.Text...), true
	}
	return nil
}

func (d *decoder) set(i int, v data.Value) {
	if d.isKey(i) {
		v = d.columns[i].OrBlank(v)
	}
	d.row[i], d.known[i] = v, false
}

// place names a cell for a message, by its row's key as SAP sent it.
func (d *decoder) place(entry *feed.Entry, at int) string {
	place, before := "field "+d.fields[at].Column.Name, " in the row "
	for i, cell := range entry.Cells {
		if d.isKey(i) && cell.State == feed.Simple {
			place, before = fmt.Sprintf("%s%s%s=%s", place, before, d.columns[i].Name, d.columns[i].Cite(string(cell.Text))), ", "
		}
	}
	return place
}

// whole reports whether an entry has every field.
func (d *decoder) whole(entry *feed.Entry) bool {
	for i, cell := range entry.Cells {
		if cell.State == feed.Absent && !d.fields[i].Parameter {
			return false
		}
	}
	return true
}

// identify fills the declared key, from the entry's properties or else its id.
func (d *decoder) identify(entry *feed.Entry) error {
	err := d.decode(entry, func(i int) bool { return slices.Contains(d.keys, i) })
	if !errors.Is(err, errAbsent) || entry.ID == nil {
		return err
	}
	key, err := edm.ParseID(string(entry.ID), pick(d.fields, d.keys))
	d.setKey(key)
	return err
}

// key spells the query's key in the row.
func (d *decoder) key() string {
	var key []data.Value
	for i, v := range d.row {
		if d.isKey(i) {
			key = append(key, v)
		}
	}
	return data.Join(key)
}

func (d *decoder) setKey(key []data.Value) {
	for k, v := range key {
		d.set(d.keys[k], v)
	}
}

func pick[T any](all []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}
