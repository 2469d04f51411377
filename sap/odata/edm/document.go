// Package edm reads the $metadata of an OData service, and spells values as
// the service's types and version demand.
package edm

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"spile/sap/odata/bounded"
)

// Version is the major version of the protocol.
type Version int

// The versions. V4 stands for 4.01 too.
const (
	V2 Version = 2
	V4 Version = 4
)

// The vocabularies whose terms are read.
const (
	common       = "com.sap.vocabularies.Common.v1"
	integration  = "com.sap.vocabularies.DataIntegration.v1"
	capabilities = "Org.OData.Capabilities.V1"
	measures     = "Org.OData.Measures.V1"
	sapData      = "http://www.sap.com/Protocols/SAPData"
)

// Document is the $metadata of one service. It is safe for concurrent use.
type Document struct {
	Version Version
	// Functions names the function imports.
	Functions []string

	aliases map[string]string
	// named holds types and associations, and annotations those that stand
	// apart from their target, both by full name.
	named       map[string]*element
	annotations map[string][]*element
	sets        []containedSet
}

type containedSet struct {
	*element
	container string
}

const maxBytes = 64 << 20

var errTooLarge = fmt.Errorf("the $metadata is larger than %d MB", maxBytes>>20)

// Parse reads a $metadata document. It loads nothing that the document refers to.
func Parse(r io.Reader) (*Document, error) {
	var root element
	switch err := bounded.NewXML(r, maxBytes, errTooLarge).Decode(&root); {
	case errors.Is(err, errTooLarge):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("the $metadata is not readable XML: %w", err)
	}
	if root.XMLName.Local != "Edmx" {
		return nil, errors.New("the reply is not a $metadata document: check the service's path")
	}
	d := &Document{
		Version: V2, named: map[string]*element{}, annotations: map[string][]*element{},
		aliases: map[string]string{"Common": common, "DataIntegration": integration, "Capabilities": capabilities, "Measures": measures},
	}
	if strings.HasPrefix(root.attr("Version"), "4.") {
		d.Version = V4
	}
	schemas := root.child("DataServices").all("Schema")
	declarations := slices.Clone(schemas)
	for _, reference := range root.all("Reference") {
		declarations = append(declarations, reference.all("Include")...)
	}
	for _, e := range declarations {
		if alias := e.attr("Alias"); alias != "" {
			d.aliases[alias] = e.attr("Namespace")
		}
	}
	for _, schema := range schemas {
		d.index(schema)
	}
	return d, nil
}

func (d *Document) index(schema *element) {
	for _, e := range schema.Children {
		name := schema.attr("Namespace") + "." + e.attr("Name")
		switch e.XMLName.Local {
		case "EntityType", "ComplexType", "EnumType", "TypeDefinition", "Association":
			d.named[name] = e
		case "Annotations":
			if head, _, _ := strings.Cut(e.attr("Target"), "/"); e.attr("Qualifier") == "" {
				target := d.fullName(head) + e.attr("Target")[len(head):]
				d.annotations[target] = append(d.annotations[target], e.all("Annotation")...)
			}
		case "EntityContainer":
			d.annotations[name] = append(d.annotations[name], e.all("Annotation")...)
			for _, set := range e.all("EntitySet") {
				d.sets = append(d.sets, containedSet{set, name})
			}
			for _, function := range e.all("FunctionImport") {
				d.Functions = append(d.Functions, function.attr("Name"))
			}
		}
	}
}

// SetNames lists the entity sets in the document's order.
func (d *Document) SetNames() []string {
	names := make([]string, len(d.sets))
	for i, set := range d.sets {
		names[i] = set.attr("Name")
	}
	return names
}

func (d *Document) fullName(name string) string {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		if namespace, ok := d.aliases[name[:dot]]; ok {
			return namespace + name[dot:]
		}
	}
	return name
}

// terms holds annotations by the full name of their term.
type terms map[string]*element

// terms collects the annotations inside an element and those of the targets.
// Later ones stand over earlier ones.
func (d *Document) terms(inside *element, targets ...string) terms {
	all := inside.all("Annotation")
	for _, target := range targets {
		all = append(all, d.annotations[target]...)
	}
	found := terms{}
	for _, a := range all {
		if a.attr("Qualifier") == "" {
			found[d.fullName(a.attr("Term"))] = a
		}
	}
	return found
}

// tagged reports whether a Boolean term is there and not false.
func (t terms) tagged(term string) bool { return t[term] != nil && t[term].value("Bool") != "false" }
