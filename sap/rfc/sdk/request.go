package sdk

import (
	"fmt"
	"slices"
	"unsafe"

	"spile/sap/rfc"
)

// fill writes a request into a function's container.
func (c *caller) fill(call handle, m *module, request rfc.Request) error {
	for name, value := range request.Params {
		p, err := m.input(name, func(p parameter) bool { return p.simple() && p.direction&importing != 0 })
		if err == nil {
			err = c.set(call, p.field, value)
		}
		if err != nil {
			return err
		}
	}
	for name, record := range request.Structures {
		if err := c.fillStructure(call, m, name, record); err != nil {
			return err
		}
	}
	for name, table := range request.Tables {
		if err := c.fillTable(call, m, name, table); err != nil {
			return err
		}
	}
	return c.activate(call, m, request)
}

func named(request rfc.Request, name string) bool {
	_, simple := request.Params[name]
	_, structure := request.Structures[name]
	_, table := request.Tables[name]
	return simple || structure || table
}

// active reports whether a parameter travels. SAP gives one that does not its default.
func (p parameter) active(request rfc.Request) bool {
	return named(request, p.name) || !p.optional || (p.direction != importing && p.direction != tables)
}

func (c *caller) activate(call handle, m *module, request rfc.Request) error {
	for _, p := range m.parameters {
		var active uintptr
		if p.active(request) {
			active = 1
		}
		if err := c.call(c.setParameterActive, call, uintptr(unsafe.Pointer(&terminated(p.name)[0])), active); err != nil {
			return err
		}
	}
	return nil
}

func (c *caller) fillStructure(call handle, m *module, name string, record rfc.Record) error {
	p, err := m.input(name, func(p parameter) bool { return p.typ == typeStructure })
	if err != nil {
		return err
	}
	structure, err := c.part(call, p)
	if err != nil {
		return err
	}
	for name, value := range record {
		if err := c.setField(structure, p, name, value); err != nil {
			return err
		}
	}
	return nil
}

func (c *caller) fillTable(call handle, m *module, name string, table rfc.Table) error {
	p, err := m.input(name, func(p parameter) bool { return p.typ == typeTable })
	if err != nil {
		return err
	}
	rows, err := c.part(call, p)
	if err != nil {
		return err
	}
	for i := range table.Len() {
		row, err := c.obtain(c.appendNewRow, rows)
		if err != nil {
			return err
		}
		for name := range table {
			if err := c.setField(row, p, name, table.Get(i, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *caller) setField(container handle, p parameter, name, value string) error {
	i := slices.IndexFunc(p.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		return fmt.Errorf("%s has no field %s", p.name, name)
	}
	return c.set(container, p.fields[i], value)
}

// set refuses a value that is too long, which the library would cut.
func (c *caller) set(container handle, f field, value string) error {
	text, err := fromSOAP(f.typ, value)
	if err != nil {
		return fmt.Errorf("%s cannot be %q: %w", f.name, value, err)
	}
	units := terminated(text)
	length := len(units) - 1
	switch {
	case length == 0 && f.typ != typeChar && f.typ != typeString:
		return nil
	case f.fixedText() && length > f.bytes/2, f.typ == typeByte && length > 2*f.bytes:
		return fmt.Errorf("%q is too long for %s", value, f.name)
	}
	return c.call(c.setString, container,
		uintptr(unsafe.Pointer(&terminated(f.name)[0])), uintptr(unsafe.Pointer(&units[0])), uintptr(length))
}

func (f field) fixedText() bool {
	return f.typ == typeChar || f.typ == typeNum || f.typ == typeDate || f.typ == typeTime
}
