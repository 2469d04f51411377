package edm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spile/core/data"
)

// ErrNoSet means that a service has no entity set or navigation of that name.
var ErrNoSet = errors.New("the service has no entity set")

// Set is a list of rows that a service offers.
type Set struct {
	Version Version
	Name    string
	// Navigation leads from one entity of the named set to the rows, if set.
	Navigation string
	Label      string
	// Fields has complex properties flattened, and parameters first.
	Fields []*Field
	// Parameters are the fields whose values belong in the address.
	Parameters []*Field
	// Keys is the key as the service declares it.
	Keys []*Field

	Addressable, Pageable, Countable bool
	RequiresFilter                   bool
	TracksChanges                    bool
	// Untracked names the rows that its changes leave out: new, changed or deleted.
	Untracked []string
	// Aggregate is set where SAP sums measures over the fields not selected.
	Aggregate bool
}

// Field returns the field of that name, in any letter case, or nil.
func (s *Set) Field(name string) *Field {
	for _, f := range s.Fields {
		if strings.EqualFold(f.Column.Name, name) {
			return f
		}
	}
	return nil
}

// Set describes an entity set. With a navigation it describes the rows that
// hang on one entity of the set. Without one, a set of parameters stands for
// its result, with the parameters as further key fields.
func (d *Document) Set(name, navigation string) (*Set, error) {
	names := d.SetNames()
	i := slices.Index(names, name)
	if i < 0 {
		i = slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	}
	if i < 0 {
		return nil, fmt.Errorf("%w %s", ErrNoSet, name)
	}
	declared, typeName := d.sets[i], d.fullName(d.sets[i].attr("EntityType"))
	set, err := d.describe(declared, typeName, "")
	if err != nil {
		return nil, err
	}
	parameters := d.named[typeName].sap("semantics") == "parameters" ||
		d.terms(d.named[typeName], typeName).tagged(common+".ResultContext")
	if navigation == "" && !parameters {
		return set, nil
	}
	found, target := d.navigate(typeName, navigation)
	switch {
	case found == "" && navigation == "":
		return set, nil
	case found == "":
		return nil, fmt.Errorf("%w %s(…)/%s", ErrNoSet, name, navigation)
	}
	result, err := d.describe(declared, target, found)
	if err == nil && navigation == "" {
		result.addParameters(set.Keys)
	}
	return result, err
}

// navigate finds a navigation to many rows and their type: the named one, or the first.
func (d *Document) navigate(typeName, name string) (found, target string) {
	for _, n := range d.named[typeName].all("NavigationProperty") {
		if name != "" && !strings.EqualFold(n.attr("Name"), name) {
			continue
		}
		if item, ok := strings.CutPrefix(n.attr("Type"), "Collection("); ok {
			return n.attr("Name"), d.fullName(strings.TrimSuffix(item, ")"))
		}
		for _, end := range d.named[d.fullName(n.attr("Relationship"))].all("End") {
			if end.attr("Role") == n.attr("ToRole") && end.attr("Multiplicity") == "*" {
				return n.attr("Name"), d.fullName(end.attr("Type"))
			}
		}
	}
	return "", ""
}

func (s *Set) addParameters(parameters []*Field) {
	for _, p := range parameters {
		if own := s.Field(p.Column.Name); own != nil {
			s.Fields = slices.DeleteFunc(s.Fields, func(f *Field) bool { return f == own })
			if i := slices.Index(s.Keys, own); i >= 0 {
				s.Keys[i] = p
			}
		}
		p.Parameter, p.Required = true, false
	}
	s.Parameters, s.Fields = parameters, slices.Concat(parameters, s.Fields)
}

func (d *Document) describe(declared containedSet, typeName, navigation string) (*Set, error) {
	entity := d.named[typeName]
	if entity == nil {
		return nil, fmt.Errorf("the $metadata does not describe %s, the type of %s", typeName, declared.attr("Name"))
	}
	s := &Set{Version: d.Version, Name: declared.attr("Name"), Navigation: navigation, Aggregate: entity.sap("semantics") == "aggregate"}
	lineage, err := d.lineage(typeName)
	flat := flattener{Document: d, repeats: map[string]int{}}
	if err := cmp.Or(err, flat.flatten(typeName, nil, nil)); err != nil {
		return nil, err
	}
	s.Fields = flat.fields
	for _, name := range lineage {
		for _, ref := range d.named[name].child("Key").all("PropertyRef") {
			key := s.at(ref.attr("Name"))
			if key == nil {
				return nil, fmt.Errorf("the $metadata does not describe %s, a key of %s", ref.attr("Name"), s.Name)
			}
			key.Column.Key = true
			s.Keys = append(s.Keys, key)
		}
	}
	d.restrict(s, declared, typeName)
	return s, nil
}

// at returns the field with a path such as Address/City, or nil.
func (s *Set) at(path string) *Field {
	for _, f := range s.Fields {
		if f.Property() == path {
			return f
		}
	}
	return nil
}

// Columns returns the columns of the fields.
func Columns(fields []*Field) data.Schema {
	columns := make(data.Schema, len(fields))
	for i, f := range fields {
		columns[i] = f.Column
	}
	return columns
}
