package edm_test

import (
	"testing"

	"spile/core/data"
)

func TestPersonalFieldsAreSuggested(t *testing.T) {
	const term = `Term="com.sap.vocabularies.PersonalData.v1.IsPotentiallyPersonal"`
	s := set(t, "4.0", `<Property Name="CreatedByUser" Type="Edm.String"/>
<Property Name="Phone" Type="Edm.String" sap:semantics="tel;type=cell"/>
<Property Name="Inline" Type="Edm.String"><Annotation `+term+`/></Property>
<Property Name="Apart" Type="Edm.String"/>
<Property Name="Denied" Type="Edm.String"><Annotation `+term+` Bool="false"/></Property>
<Property Name="Currency" Type="Edm.String" sap:semantics="currency-code"/>
<Property Name="UserStatus" Type="Edm.String"/>`, `<Annotations Target="self.T/Apart"><Annotation `+term+` Bool="true"/></Annotations>`)
	want := map[string]data.Privacy{
		"CreatedByUser": data.Personal, "Phone": data.Personal, "Inline": data.Personal, "Apart": data.Personal,
		"Denied": "", "Currency": "", "UserStatus": "",
	}
	for _, f := range s.Fields {
		if f.Column.Privacy != want[f.Column.Name] {
			t.Errorf("%s is suggested as %q", f.Column.Name, f.Column.Privacy)
		}
	}
	if len(s.Fields) != len(want) {
		t.Errorf("there are %d fields", len(s.Fields))
	}
}
