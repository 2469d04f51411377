package edm_test

import (
	"net/url"
	"strings"
	"testing"

	"spile/core/data"
	"spile/sap/odata/edm"
)

const fuzzedMetadata = `<Edmx Version="4.0" xmlns:sap="http://www.sap.com/Protocols/SAPData"><DataServices><Schema Namespace="N" Alias="n">
<ComplexType Name="C"><Property Name="A" Type="n.C"/><Property Name="B" Type="Edm.Decimal" Precision="13" Scale="2"/></ComplexType>
<EntityType Name="Base"><Key><PropertyRef Name="K"/></Key><Property Name="K" Type="Edm.String" MaxLength="4" sap:display-format="NonNegative"/></EntityType>
<EntityType Name="T" BaseType="n.Base" sap:semantics="parameters"><Property Name="C" Type="N.C"/><Property Name="c_b" Type="Edm.TimeOfDay" Precision="3"/>
<Property Name="W" Type="Edm.DateTimeOffset" Precision="9"/><NavigationProperty Name="Set" Type="Collection(n.Base)"/></EntityType>
<EntityContainer Name="E"><EntitySet Name="S" EntityType="n.T"/><EntitySet Name="B" EntityType="n.Base"/></EntityContainer>
<Annotations Target="n.E/S"><Annotation Term="Capabilities.FilterRestrictions"><Record><PropertyValue Property="RequiredProperties">
<Collection><PropertyPath>K</PropertyPath></Collection></PropertyValue></Record></Annotation></Annotations></Schema></DataServices></Edmx>`

// FuzzMetadata wants every set to be refused, or to have distinct names and values of a sane size.
func FuzzMetadata(f *testing.F) {
	f.Add(fuzzedMetadata)
	f.Add(strings.NewReplacer(`"4.0"`, `"1.0"`, `sap:semantics="parameters"`, "").Replace(fuzzedMetadata))
	f.Fuzz(func(t *testing.T, text string) {
		document, err := edm.Parse(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, name := range document.SetNames() {
			set, err := document.Set(name, "")
			if err != nil {
				continue
			}
			for _, field := range set.Fields {
				if c := field.Column; set.Field(c.Name) != field || c.Scale < 0 || c.Length < c.Scale {
					t.Fatalf("%s has the column %+v", name, c)
				}
				for _, sent := range []string{"1", "10:00:00", "2026-01-31T10:00:00Z"} {
					if v, _ := field.Decode([]byte(sent)); len(v) > 1000 {
						t.Fatalf("%s becomes %d bytes", sent, len(v))
					}
				}
			}
		}
	})
}

// FuzzValue wants every value that is read, and can be put in an address, to come back from there.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{
		"O'Neil (a=b,%41) ", "0042", "-1.5E+3", "true", "+/8=", "/Date(1769817600000+0060)/", "2026-01-31T23:59:59.1234567+01:00", "PT23H59M59S",
		"23:59:59", "2026-01-31", "0050568d-393c-1ed4-9d97-e65f0f3fcc23", "S(F='a',G=1)", "/Date(864000000000000)/",
	} {
		f.Add(seed)
	}
	var fields []*edm.Field
	for _, version := range []string{"1.0", "4.0"} {
		for _, declaration := range []string{
			"String", `String MaxLength="4" sap:display-format="NonNegative"`, `Decimal Precision="13" Scale="2"`, "Decimal", "Int64", "Double",
			"Boolean", "Binary", "Guid", "DateTimeOffset", map[string]string{"1.0": day, "4.0": "Date"}[version],
			map[string]string{"1.0": "Time", "4.0": "TimeOfDay"}[version],
		} {
			fields = append(fields, field(f, version, declaration))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, field := range fields {
			key := []*edm.Field{field}
			if values, err := edm.ParseID(text, key); err == nil && len(values) != 1 {
				t.Fatalf("the id %q gives %q", text, values)
			}
			v, err := field.Decode([]byte(text))
			if err != nil {
				continue
			}
			if field.Column.Kind == data.Date && v != data.Null && len(v) != len(data.DateLayout) {
				t.Fatalf("%q gives the date %q", text, v)
			}
			if predicate, err := edm.Predicate(key, []data.Value{v}); err == nil {
				if back, err := edm.ParseID("S("+url.PathEscape(predicate)+")", key); err != nil || back[0] != v {
					t.Fatalf("as %s, %q gives %q, then %s, then %q, %v", field.Type, text, v, predicate, back, err)
				}
			}
		}
	})
}
