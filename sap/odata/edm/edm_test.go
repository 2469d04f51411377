package edm_test

import (
	"fmt"
	"strings"
	"testing"

	"spile/core/data"
	"spile/sap/odata/edm"
)

func set(t testing.TB, version, properties, rest string) *edm.Set {
	t.Helper()
	document, err := edm.Parse(strings.NewReader(fmt.Sprintf(`<Edmx Version=%q xmlns:sap="http://www.sap.com/Protocols/SAPData">
<Reference><Include Namespace="Org.OData.Capabilities.V1" Alias="SAP__capabilities"/></Reference>
<DataServices><Schema Namespace="a.b" Alias="self"><EntityType Name="T" BaseType="self.Base">%s</EntityType>%s
<EntityContainer Name="C"><EntitySet Name="S" EntityType="self.T"/></EntityContainer></Schema></DataServices></Edmx>`, version, properties, rest)))
	if err != nil {
		t.Fatal(err)
	}
	s, err := document.Set("S", "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func field(t testing.TB, version, declaration string) *edm.Field {
	t.Helper()
	typ, facets, _ := strings.Cut(declaration, " ")
	return set(t, version, fmt.Sprintf(`<Property Name="F" Type="Edm.%s" %s/>`, typ, facets), "").Fields[0]
}

const day = `DateTime sap:display-format="Date"`

func TestDecode(t *testing.T) {
	const refused = "refused"
	for declaration, cases := range map[string]map[string]data.Value{
		"String": {" a b  ": " a b", "a\t": "a\t", "\xff": refused},
		`String MaxLength="4" sap:display-format="NonNegative"`: {"10": "0010", "0010": "0010", "": "", "A1": "A1"},
		`Decimal Precision="23" Scale="2"`: {
			"123456789012345678901.23": "123456789012345678901.23", "1.5E+3": "1500.00", "-25e-2": "-0.25", "-0": "0.00",
			"1.005": refused, "1e21": refused, "": refused,
		},
		`Decimal Precision="42" Scale="2"`:        {strings.Repeat("9", 40) + ".10": data.Value(strings.Repeat("9", 40) + ".10")},
		`Decimal Precision="16" Scale="variable"`: {"1.2345": "1.2345", "1E+6144": "1E+6144", "1,5": refused},
		"Int64":   {"-9223372036854775808": "-9223372036854775808", "1.5": refused},
		"Double":  {"1.0000000000000001E-01": "0.1", "-INF": "-Inf", "NaN": "NaN", "1e999": refused},
		"Boolean": {"true": "true", "false": "false", "maybe": refused},
		"Binary":  {"+/8=": "FBFF", "-_8": "FBFF", "": "", "!": refused},
		"Guid":    {"a7f3c8e2-9d4b-4a1e-b5c6-2f8e9a1d3c7b": "A7F3C8E2-9D4B-4A1E-B5C6-2F8E9A1D3C7B", "a7": refused},
		"Date":    {"2026-01-31": "20260131", "2026-02-31": "20260231", "0000-00-00": data.Null, "31.01.2026": refused},
		day: {
			"/Date(253402214400000)/": "99991231", "/Date(-86400000)/": "19691231", "/Date(-62135769600000)/": "00010101",
			"/Date(-62135596800000)/": "00010101", "2026-01-31T00:00:00": "20260131", "/Date(3600000)/": refused,
		},
		"DateTimeOffset": {
			"/Date(1704114309123+0000)/": "2024-01-01 13:05:09.1230000", "/Date(-1)/": "1969-12-31 23:59:59.9990000",
			"2026-01-01T00:30:00.1234567+01:00": "2025-12-31 23:30:00.1234567", "2026-01-01T00:30Z": "2026-01-01 00:30:00.0000000",
			"2026-01-01T00:30:00.12345678Z": refused,
		},
		`DateTimeOffset Precision="12"`: {"2026-01-01T00:30:00.123456789012Z": "2026-01-01 00:30:00.123456789012"},
		"Time":                          {"PT13H05M09S": "130509", "PT1H2S": "010002", "PT24H00M00S": "240000", "PT1.5S": refused},
		`TimeOfDay Precision="3"`:       {"13:05:09.12": "13:05:09.120", "13:05": "13:05:00.000"},
		"GeographyPoint":                {`{"a": [1, 2]}`: `{"a":[1,2]}`},
	} {
		f := field(t, "1.0", declaration)
		for text, want := range cases {
			got, err := f.Decode([]byte(text))
			if err != nil {
				got = refused
			}
			if got != want {
				t.Errorf("%s: %q gives %q (%v), want %q", declaration, text, got, err, want)
			}
		}
	}
}

func TestLiteralsAndIDs(t *testing.T) {
	for _, c := range []struct {
		declaration string
		value       data.Value
		v2, v4      string
	}{
		{"String", "O'Neil,(x)=", "'O''Neil,(x)='", "'O''Neil,(x)='"},
		{`String MaxLength="2"`, "abc", "", ""},
		{"Int64", "-7", "-7L", "-7"},
		{"Byte", "256", "", ""},
		{`Decimal Precision="9" Scale="1"`, "4000.5", "4000.5M", "4000.5"},
		{"Date", "00000000", "", ""},
		{day, "20240102", "datetime'2024-01-02T00:00:00'", "2024-01-02T00:00:00"},
		{"DateTimeOffset", "2024-01-02 00:00:10.5000000", "datetimeoffset'2024-01-02T00:00:10.5Z'", "2024-01-02T00:00:10.5Z"},
		{"Time", "130509", "time'PT13H05M09S'", "13:05:09"},
		{"Binary", "FBFF", "X'FBFF'", "binary'-_8='"},
		{"Guid", "A7F3C8E2-9D4B-4A1E-B5C6-2F8E9A1D3C7D", "guid'a7f3c8e2-9d4b-4a1e-b5c6-2f8e9a1d3c7d'", "a7f3c8e2-9d4b-4a1e-b5c6-2f8e9a1d3c7d"},
	} {
		for version, want := range map[string]string{"1.0": c.v2, "4.0": c.v4} {
			f := field(t, version, c.declaration)
			got, ok := f.Literal(c.value)
			if ok != (want != "") || ok && got != want {
				t.Errorf("%s in %s: %q gives %q, %v, want %q", c.declaration, version, c.value, got, ok, want)
			}
			if key, err := edm.ParseID("P(1)/S("+got+")", []*edm.Field{f}); ok && (err != nil || key[0] != c.value) {
				t.Errorf("%s is read back as %q, %v", got, key, err)
			}
		}
	}
}

func TestTypesAndRestrictions(t *testing.T) {
	s := set(t, "4.01", `<Property Name="A" Type="self.Address"/><Property Name="a_city" Type="self.Code"/><Property Name="File" Type="Edm.Stream"/>`, `
<EntityType Name="Base"><Key><PropertyRef Name="ID"/></Key><Property Name="ID" Type="Edm.Int32" Nullable="false"/></EntityType>
<ComplexType Name="Address"><Property Name="City" Type="Edm.String" Nullable="false"/></ComplexType>
<TypeDefinition Name="Code" UnderlyingType="Edm.Decimal" Precision="5" Scale="2"/>
<Annotations Target="self.C/S"><Annotation Term="SAP__capabilities.FilterRestrictions"><Record>
 <PropertyValue Property="NonFilterableProperties"><Collection><PropertyPath>A</PropertyPath></Collection></PropertyValue>
 <PropertyValue Property="RequiredProperties"><Collection><PropertyPath>ID</PropertyPath></Collection></PropertyValue>
</Record></Annotation><Annotation Term="SAP__capabilities.ChangeTracking"><Record>
 <PropertyValue Property="Supported"><Bool>false</Bool></PropertyValue></Record></Annotation></Annotations>`)
	var got []string
	for _, f := range s.Fields {
		got = append(got, fmt.Sprintln(f.Column.Name, f.Column.Kind, f.Column.Key, f.Nullable, f.Filterable, f.Required))
	}
	want := "ID integer true false true true\nA_City text false true false false\na_city_2 decimal false true true false\n"
	if strings.Join(got, "") != want || s.TracksChanges {
		t.Errorf("got %q, tracking %v", got, s.TracksChanges)
	}
}
