package mask

import (
	"slices"
	"strings"

	"spile/core/data"
)

// Table masks one table's rows. The nil Table changes nothing.
type Table struct {
	key    Key
	fields []string
}

// NewTable masks the fields, of which there may be none: a table can hold
// values that are personal elsewhere, and its messages must not show them.
func NewTable(key Key, fields []string) *Table { return &Table{key: key, fields: fields} }

// Fields returns the names of the masked fields.
func (t *Table) Fields() []string {
	if t == nil {
		return nil
	}
	return t.fields
}

// Masks reports whether a field, named in any letter case, is masked.
func (t *Table) Masks(field string) bool {
	return slices.ContainsFunc(t.Fields(), func(name string) bool { return strings.EqualFold(name, field) })
}

// Columns returns the columns as they are once they are masked.
func (t *Table) Columns(columns data.Schema) data.Schema {
	masked := slices.Clone(columns)
	for i, c := range columns {
		if masked[i].Hidden = false; t.Masks(c.Name) {
			masked[i] = data.Column{
				Name: c.Name, Description: c.Description, Kind: data.Text, Type: c.Type, Length: Length, Key: c.Key,
				Client: c.Client, DataElement: c.DataElement, MaskKey: t.key.ID(),
			}
		}
	}
	return masked
}

// Apply returns the rows with pseudonyms in the masked fields that they have.
// Null stays Null, any other blank value becomes empty, and a pseudonym stays as it is.
func (t *Table) Apply(rows data.Batch) data.Batch {
	if t == nil {
		return rows
	}
	masked, mac := data.Batch{Schema: t.Columns(rows.Schema), Vectors: slices.Clone(rows.Vectors)}, t.key.mac()
	for i, c := range rows.Schema {
		if !t.Masks(c.Name) || c.MaskKey != "" {
			continue
		}
		plain, pseudonyms := rows.Vectors[i], make([]data.Value, rows.Len())
		for row, v := range plain {
			switch {
			case row > 0 && v == plain[row-1]:
				pseudonyms[row] = pseudonyms[row-1]
			case v == data.Null:
				pseudonyms[row] = v
			case !c.IsBlank(v):
				pseudonyms[row] = pseudonym(mac, v)
			}
		}
		masked.Vectors[i] = pseudonyms
	}
	return masked
}
