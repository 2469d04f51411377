package sdk

import (
	"fmt"
	"unsafe"

	"spile/sap/rfc"
)

// reader takes a reply out of a function's container, through buffers that serve all its values.
type reader struct {
	*caller
	units  []uint16
	text   []byte
	length uint32
}

func (c *caller) reply(call handle, m *module, request rfc.Request) (*rfc.Reply, error) {
	r := &reader{caller: c, units: make([]uint16, 1024)}
	reply := &rfc.Reply{Params: rfc.Record{}, Structures: map[string]rfc.Record{}, Tables: map[string]rfc.Table{}}
	for _, p := range m.parameters {
		var err error
		switch {
		case p.direction&exporting == 0, p.direction == tables && !named(request, p.name):
		case p.typ == typeTable:
			reply.Tables[p.name], err = r.table(call, p)
		case p.typ == typeStructure:
			reply.Structures[p.name], err = r.structure(call, p)
		default:
			reply.Params[p.name], err = r.value(call, p.field)
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s of %s: %w", p.name, m.name, err)
		}
	}
	return reply, nil
}

func (r *reader) structure(call handle, p parameter) (rfc.Record, error) {
	structure, err := r.part(call, p)
	if err != nil {
		return nil, err
	}
	record := rfc.Record{}
	for _, f := range p.fields {
		if record[f.name], err = r.value(structure, f); err != nil {
			return nil, fmt.Errorf("field %s: %w", f.name, err)
		}
	}
	return record, nil
}

func (r *reader) table(call handle, p parameter) (rfc.Table, error) {
	rows, err := r.part(call, p)
	if err != nil {
		return nil, err
	}
	var count uint32
	if err := r.call(r.getRowCount, rows, uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	table, columns := rfc.Table{}, make([][]string, len(p.fields))
	for i, f := range p.fields {
		columns[i] = make([]string, count)
		table[f.name] = columns[i]
	}
	for row := range count {
		if err := r.call(r.moveTo, rows, uintptr(row)); err != nil {
			return nil, err
		}
		for i, f := range p.fields {
			if columns[i][row], err = r.value(rows, f); err != nil {
				return nil, fmt.Errorf("row %d, field %s: %w", row+1, f.name, err)
			}
		}
	}
	return table, nil
}

// value reads a field of a function, a structure, or a table's current row.
func (r *reader) value(container handle, f field) (string, error) {
	units, err := r.fetch(container, f)
	if err != nil {
		return "", err
	}
	if r.text, err = appendUTF8(r.text[:0], units); err != nil {
		return "", err
	}
	return toSOAP(f.typ, string(r.text))
}

func (r *reader) fetch(container handle, f field) ([]uint16, error) {
	if f.fixedText() {
		width := f.bytes / 2
		r.grow(width)
		err := r.call(r.getCharsByIndex, container, f.index, uintptr(unsafe.Pointer(&r.units[0])), uintptr(width))
		if f.typ == typeChar {
			return trimBlanks(r.units[:width]), err
		}
		return r.units[:width], err
	}
	err := r.fetchString(container, f)
	if codeOf(err) == codeBufferTooSmall {
		r.grow(int(r.length) + 1)
		err = r.fetchString(container, f)
	}
	if err != nil {
		return nil, err
	}
	return r.units[:r.length], nil
}

func (r *reader) fetchString(container handle, f field) error {
	return r.call(r.getStringByIndex, container, f.index,
		uintptr(unsafe.Pointer(&r.units[0])), uintptr(len(r.units)), uintptr(unsafe.Pointer(&r.length)))
}

func (r *reader) grow(units int) {
	if units > len(r.units) {
		r.units = make([]uint16, max(units, 2*len(r.units)))
	}
}
