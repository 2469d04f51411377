package edm

import (
	"fmt"
	"slices"
	"strings"

	"spile/sap/odata/bounded"
)

// maxProperties limits a set. Complex types within each other multiply, so a
// small document could describe millions.
const maxProperties = 10_000

var (
	errTooWide     = fmt.Errorf("the $metadata gives the set more than %d properties", maxProperties)
	errDeeplyTyped = fmt.Errorf("the $metadata has types that are nested or derived more than %d deep", bounded.MaxDepth)
)

// lineage lists a type's base types and then the type itself.
func (d *Document) lineage(typeName string) ([]string, error) {
	var names []string
	for d.named[typeName] != nil && !slices.Contains(names, typeName) {
		if len(names) == bounded.MaxDepth {
			return nil, errDeeplyTyped
		}
		names = slices.Insert(names, 0, typeName)
		typeName = d.fullName(d.named[typeName].attr("BaseType"))
	}
	return names, nil
}

// flattener makes a field of each simple property, however deep it lies.
type flattener struct {
	*Document
	fields     []*Field
	properties int
	// repeats has each name that is taken, and how often it was wanted again.
	repeats map[string]int
}

// flatten adds the properties of a type. outer lists the complex properties
// that lead to it, and within their types.
func (f *flattener) flatten(typeName string, outer []*element, within []string) error {
	lineage, err := f.lineage(typeName)
	if len(outer) > bounded.MaxDepth {
		return errDeeplyTyped
	}
	for _, owner := range lineage {
		for _, property := range f.named[owner].all("Property") {
			if f.properties++; f.properties > maxProperties {
				return errTooWide
			}
			name, own := property.attr("Name"), f.fullName(property.attr("Type"))
			switch declared := f.named[own]; {
			case own == "Edm.Stream", name == "SAP__Messages":
				// Neither is part of a row's data.
			case declared != nil && declared.XMLName.Local == "ComplexType" && !slices.Contains(within, own):
				if err := f.flatten(own, append(slices.Clip(outer), property), append(slices.Clip(within), own)); err != nil {
					return err
				}
			default:
				f.add(f.field(property, f.terms(property, owner+"/"+name), outer))
			}
		}
	}
	return err
}

// add keeps names apart, which results compare in any letter case.
func (f *flattener) add(field *Field) {
	fold := func(name string) string { return strings.ToLower(strings.ToUpper(name)) }
	for wanted := field.Column.Name; ; {
		if _, taken := f.repeats[fold(field.Column.Name)]; !taken {
			break
		}
		f.repeats[fold(wanted)]++
		field.Column.Name = fmt.Sprintf("%s_%d", wanted, 1+f.repeats[fold(wanted)])
	}
	f.repeats[fold(field.Column.Name)], f.fields = 0, append(f.fields, field)
}
