package edm

import (
	"slices"
	"strings"

	"spile/core/data"
)

const personalData = "com.sap.vocabularies.PersonalData.v1"

// personalSemantics are the values of sap:semantics that describe a person.
var personalSemantics = strings.Fields("name givenname middlename familyname nickname tel email street pobox zip city bday")

// privacyOf goes by annotations, since a service tells no data elements, and by
// the name that SAP's views give to every user who made or changed a row.
func privacyOf(name, semantics string, tagged bool) data.Privacy {
	semantics, _, _ = strings.Cut(semantics, ";")
	if tagged || slices.Contains(personalSemantics, semantics) || strings.HasSuffix(name, "ByUser") {
		return data.Personal
	}
	return ""
}
