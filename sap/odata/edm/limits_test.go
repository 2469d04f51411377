package edm_test

import (
	"fmt"
	"strings"
	"testing"

	"spile/sap/odata/edm"
)

func TestMetadataPastALimitIsRefused(t *testing.T) {
	// chain spells 100 types, each of which refers to the next.
	chain := func(format string) (types string) {
		for n := range 100 {
			types += fmt.Sprintf(format, n, n+1)
		}
		return types
	}
	const root = `<EntityType Name="T"><Property Name="P" Type="N.T%d"/></EntityType>`
	doubling := chain(`<ComplexType Name="T%d"><Property Name="A" Type="N.T%d"/><Property Name="B" Type="N.T%[2]d"/></ComplexType>`)
	for _, c := range [][2]string{
		{"larger than 64 MB", strings.Repeat(" ", 64<<20)},
		{"nested more than 64 deep", strings.Repeat("<a>", 100)},
		{"more than 10000 properties", fmt.Sprintf(root, 50) + doubling},
		{"more than 10000 properties", `<EntityType Name="T">` + strings.Repeat(`<Property Name="P"/>`, 10_001) + `</EntityType>`},
		{"nested or derived more than 64 deep", fmt.Sprintf(root, 0) + doubling},
		{"nested or derived more than 64 deep", `<EntityType Name="T" BaseType="N.T0"/>` + chain(`<EntityType Name="T%d" BaseType="N.T%d"/>`)},
	} {
		document, err := edm.Parse(strings.NewReader(`<Edmx><DataServices><Schema Namespace="N">` + c[1] +
			`<EntityContainer><EntitySet Name="S" EntityType="N.T"/></EntityContainer></Schema></DataServices></Edmx>`))
		if err == nil {
			_, err = document.Set("S", "")
		}
		if err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("got %v, want %q", err, c[0])
		}
	}
}

func TestAnAbsurdFacetInflatesNoValue(t *testing.T) {
	for declaration, sent := range map[string]string{
		`String MaxLength="2000000000" sap:display-format="NonNegative"`: "1",
		`TimeOfDay Precision="2000000000"`:                               "10:00:00",
		`DateTimeOffset Precision="2000000000"`:                          "2026-01-31T10:00:00Z",
		`Decimal Precision="-5"`:                                         "1",
	} {
		f := field(t, "4.0", declaration)
		if v, err := f.Decode([]byte(sent)); err != nil || len(v) > 300 || f.Column.Length < 0 {
			t.Errorf("%s gives %d bytes and the length %d, %v", declaration, len(v), f.Column.Length, err)
		}
	}
}
