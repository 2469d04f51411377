package rfcserver

import (
	"fmt"
	"slices"
	"strings"
)

// module is a remote-enabled function module.
type module struct {
	name       string
	parameters []parameter
	run        func(*Server, request, *reply) error
}

// The values of PARAMCLASS.
const (
	importing = "I"
	exporting = "E"
	tables    = "T"
	raising   = "X"
)

// The ABAP types of parameters that have fields.
const (
	structureType = "u"
	tableType     = "h"
)

type parameter struct {
	field
	class string
	// dictionary names the structure or the data element of the parameter.
	dictionary string
	required   bool
	// fields are those of a structure or of a table's rows.
	fields []field
}

func valueIn(f field) parameter  { return parameter{class: importing, field: f} }
func valueOut(f field) parameter { return parameter{class: exporting, field: f} }

func textIn(name, dictionary string, length int) parameter {
	return parameter{class: importing, field: charField(name, length), dictionary: dictionary}
}

func textOut(name, dictionary string, length int) parameter {
	return parameter{class: exporting, field: charField(name, length), dictionary: dictionary}
}

func countIn(name string) parameter {
	return parameter{class: importing, field: field{name: name, exid: "I", unsigned: true}, dictionary: "SOID"}
}

func structureIn(name, dictionary string, fields ...field) parameter {
	return parameter{class: importing, field: field{name: name, exid: structureType}, dictionary: dictionary, fields: fields}
}

func structureOut(name, dictionary string, fields ...field) parameter {
	return parameter{class: exporting, field: field{name: name, exid: structureType}, dictionary: dictionary, fields: fields}
}

// tableIn and tableOut have a table type, whereas table is a TABLES parameter.
func tableIn(name, dictionary string, fields ...field) parameter {
	return parameter{class: importing, field: field{name: name, exid: tableType}, dictionary: dictionary, fields: fields}
}

func tableOut(name, dictionary string, fields ...field) parameter {
	return parameter{class: exporting, field: field{name: name, exid: tableType}, dictionary: dictionary, fields: fields}
}

func table(name, dictionary string, fields ...field) parameter {
	return parameter{class: tables, field: field{name: name, exid: structureType}, dictionary: dictionary, fields: fields}
}

func raises(name string) parameter { return parameter{class: raising, field: field{name: name}} }

func (p parameter) mandatory() parameter {
	p.required = true
	return p
}

func (p parameter) hasRows() bool { return p.class == tables || p.exid == tableType }

// check refuses a request that does not fit the module's interface.
func (m module) check(in request) error {
	for _, given := range in.Children {
		i := slices.IndexFunc(m.parameters, func(p parameter) bool { return p.name == given.XMLName.Local && p.class != raising })
		if i < 0 || given.XMLName.Space != "" {
			return malformed(fmt.Sprintf("%s has no parameter %s.", m.name, strings.TrimSpace(given.XMLName.Space+" "+given.XMLName.Local)))
		}
		if err := m.parameters[i].checkGiven(given); err != nil {
			return err
		}
	}
	for _, p := range m.parameters {
		if p.required && !in.has(p.name) {
			return malformed(fmt.Sprintf("%s needs the parameter %s.", m.name, p.name))
		}
	}
	return nil
}

func (p parameter) checkGiven(given element) error {
	switch {
	case p.class == exporting:
		return nil
	case p.hasRows():
		return p.checkRows(given)
	case p.exid == structureType:
		return p.checkFields(given)
	case len(given.Children) > 0:
		return malformed(p.name + " has no fields.")
	default:
		return p.check(p.name, given.Text)
	}
}

func (p parameter) checkRows(given element) error {
	for _, row := range given.Children {
		if row.XMLName.Local != "item" {
			return malformed(fmt.Sprintf("The rows of %s are named item, not %s.", p.name, row.XMLName.Local))
		}
		if err := p.checkFields(row); err != nil {
			return err
		}
	}
	return nil
}

func (p parameter) checkFields(given element) error {
	for _, value := range given.Children {
		name := value.XMLName.Local
		i := slices.IndexFunc(p.fields, func(f field) bool { return f.name == name })
		if i < 0 {
			return malformed(fmt.Sprintf("%s takes no field %s.", p.name, name))
		}
		if err := p.fields[i].check(p.name+"-"+name, value.Text); err != nil {
			return err
		}
	}
	return nil
}
