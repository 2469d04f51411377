package sdk

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"spile/sap/rfc"
)

// module is a function module's interface. The library owns and keeps its description.
type module struct {
	name        string
	description handle
	parameters  []parameter
}

// field is a parameter, or a part of a structure or row, at its index there.
type field struct {
	name  string
	index uintptr
	typ   abapType
	// bytes is its size, two for each character of a fixed text.
	bytes int
}

func (f field) simple() bool { return f.typ != typeStructure && f.typ != typeTable }

type parameter struct {
	field
	direction direction
	optional  bool
	// fields leaves out nested structures and tables, as SOAP's replies do.
	fields []field
}

// input returns a parameter that can be sent, and has the given form.
func (m *module) input(name string, fits func(parameter) bool) (parameter, error) {
	i := slices.IndexFunc(m.parameters, func(p parameter) bool { return p.name == name && fits(p) })
	if i < 0 {
		return parameter{}, fmt.Errorf("%w %s of this kind", rfc.ErrNoParameter, name)
	}
	return m.parameters[i], nil
}

func (c *connection) describe(name string) (*module, error) {
	description, err := c.obtain(c.getFunctionDesc, c.handle, uintptr(unsafe.Pointer(&terminated(name)[0])))
	if f, ok := errors.AsType[*failure](err); ok && f.key == "FU_NOT_FOUND" {
		c.gone = f.code.closes()
		return nil, &rfc.Fault{Module: name, Kind: rfc.Dump, Detail: "CALL_FUNCTION_NOT_FOUND " + f.message}
	} else if err != nil {
		return nil, err
	}
	var count uint32
	if err := c.call(c.getParameterCount, description, uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	m := &module{name: name, description: description}
	for i := range uintptr(count) {
		var d parameterDesc
		if err := c.call(c.getParameterDescByIndex, description, i, uintptr(unsafe.Pointer(&d))); err != nil {
			return nil, err
		}
		p := parameter{field: field{untilNUL(d.name[:]), i, d.typ, int(d.ucLength)}, direction: d.direction, optional: d.optional != 0}
		if !p.simple() {
			if p.fields, err = c.fieldsOf(d.typeDesc); err != nil {
				return nil, err
			}
		}
		m.parameters = append(m.parameters, p)
	}
	return m, nil
}

func (c *caller) fieldsOf(typ handle) ([]field, error) {
	var count uint32
	if err := c.call(c.getFieldCount, typ, uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	var fields []field
	for i := range uintptr(count) {
		var d fieldDesc
		if err := c.call(c.getFieldDescByIndex, typ, i, uintptr(unsafe.Pointer(&d))); err != nil {
			return nil, err
		}
		if f := (field{untilNUL(d.name[:]), i, d.typ, int(d.ucLength)}); f.simple() {
			fields = append(fields, f)
		}
	}
	return fields, nil
}

// part returns a function's structure or table, which the function owns.
func (c *caller) part(call handle, p parameter) (handle, error) {
	get := c.getStructure
	if p.typ == typeTable {
		get = c.getTable
	}
	var part handle
	err := c.call(get, call, uintptr(unsafe.Pointer(&terminated(p.name)[0])), uintptr(unsafe.Pointer(&part)))
	return part, err
}
