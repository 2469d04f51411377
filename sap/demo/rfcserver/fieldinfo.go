package rfcserver

import (
	"cmp"
	"slices"

	"spile/sap/demo/world"
)

var fieldInfoModule = module{
	name: "DDIF_FIELDINFO_GET",
	parameters: []parameter{
		textIn("TABNAME", "DDOBJNAME", 30).mandatory(), textIn("FIELDNAME", "FIELDNAME", 30), textIn("LANGU", "SYLANGU", 1),
		textIn("LFIELDNAME", "FNAM_____4", 132), textIn("ALL_TYPES", "DDBOOL_D", 1), textIn("GROUP_NAMES", "DDBOOL_D", 1),
		textIn("UCLEN", "UNICODELG", 4), textOut("DDOBJTYPE", "TABCLASS", 8), structureOut("DFIES_WA", "DFIES", dfies...),
		table("DFIES_TAB", "DFIES", dfies...),
		table("FIXED_VALUES", "DDFIXVALUE",
			charField("LOW", 10), charField("HIGH", 10), charField("OPTION", 2), charField("DDLANGUAGE", 1), charField("DDTEXT", 60)),
		raises("NOT_FOUND"), raises("INTERNAL_ERROR"),
	},
	run: (*Server).fieldInfo,
}

var dfies = []field{
	charField("TABNAME", 30), charField("FIELDNAME", 30), charField("LANGU", 1), numcField("POSITION", 4), numcField("OFFSET", 6),
	charField("DOMNAME", 30), charField("ROLLNAME", 30), charField("CHECKTABLE", 30), numcField("LENG", 6),
	numcField("INTLEN", 6), numcField("OUTPUTLEN", 6), numcField("DECIMALS", 6),
	charField("DATATYPE", 4), charField("INTTYPE", 1), charField("REFTABLE", 30), charField("REFFIELD", 30), charField("CONVEXIT", 5),
	charField("FIELDTEXT", 60), charField("REPTEXT", 55), charField("SCRTEXT_S", 10), charField("SCRTEXT_M", 20),
	charField("SCRTEXT_L", 40), charField("KEYFLAG", 1), charField("LOWERCASE", 1), charField("SIGN", 1),
	charField("VALEXI", 1), charField("LFIELDNAME", 132),
}

func (s *Server) fieldInfo(in request, out *reply) error {
	t, err := s.world.Describe(in.text("TABNAME"))
	name := cmp.Or(in.text("LFIELDNAME"), in.text("FIELDNAME"))
	chosen := slices.IndexFunc(t.Fields, func(f world.Field) bool { return f.Name == name })
	if err != nil || (name != "" && chosen < 0) {
		return &exception{"NOT_FOUND", "DA", "300", "No active nametab exists for " + in.text("TABNAME")}
	}
	offsets := make([]int, len(t.Fields)+1)
	for i, f := range t.Fields {
		offsets[i+1] = offsets[i] + byteLength(f)
	}
	out.values("DDOBJTYPE", t.Class)
	if chosen >= 0 {
		out.structure("DFIES_WA", describe(t, chosen, offsets[chosen])...)
	}
	out.table(in, "DFIES_TAB", func() {
		for i := range t.Fields {
			if chosen < 0 || chosen == i {
				out.structure("item", describe(t, i, offsets[i])...)
			}
		}
	})
	out.table(in, "FIXED_VALUES", func() {
		if chosen >= 0 {
			writeFixedValues(out, t.Fields[chosen].FixedValues)
		}
	})
	return nil
}

func writeFixedValues(out *reply, values []world.FixedValue) {
	for _, v := range values {
		option := "EQ"
		if v.High != "" {
			option = "BT"
		}
		out.structure("item", "LOW", v.Low, "HIGH", v.High, "OPTION", option, "DDLANGUAGE", "E", "DDTEXT", v.Text)
	}
}

// describe returns a row of DFIES as pairs of name and value.
func describe(t world.Table, i, offset int) []string {
	f := t.Fields[i]
	internal := abapType(f)
	if f.Kind() == world.Integer {
		internal = "X" // as some dictionaries label integers
	}
	signed := slices.Contains([]world.Kind{world.Packed, world.Integer, world.Float, world.DecFloat}, f.Kind()) && f.Type != "INT1"
	return []string{
		"TABNAME", t.Name, "FIELDNAME", f.Name, "LANGU", "E", "POSITION", numeric(i+1, 4), "OFFSET", numeric(offset, 6),
		"DOMNAME", f.Domain, "ROLLNAME", f.DataElement, "CHECKTABLE", f.CheckTable, "LENG", numeric(f.Length, 6),
		"INTLEN", numeric(byteLength(f), 6), "OUTPUTLEN", numeric(outputLength(f), 6), "DECIMALS", numeric(f.Decimals, 6),
		"DATATYPE", f.Type, "INTTYPE", internal, "REFTABLE", f.RefTable, "REFFIELD", f.RefField, "CONVEXIT", f.ConvExit,
		"FIELDTEXT", cut(f.Text, 60), "REPTEXT", cut(f.Text, 55), "SCRTEXT_S", cut(f.Text, 10), "SCRTEXT_M", cut(f.Text, 20),
		"SCRTEXT_L", cut(f.Text, 40), "KEYFLAG", mark(f.Key), "LOWERCASE", mark(f.Lowercase), "SIGN", mark(signed),
		"VALEXI", mark(len(f.FixedValues) > 0), "LFIELDNAME", f.Name,
	}
}

var abapTypes = map[world.Kind]string{
	world.Text: "C", world.Digits: "N", world.Date: "D", world.Time: "T", world.Packed: "P", world.Float: "F",
	world.Raw: "X", world.String: "g", world.RawString: "y", world.Timestamp: "p",
}

// sizedTypes holds the types whose ABAP type and bytes the first characters of their name fix.
var sizedTypes = map[string]struct {
	abap  string
	bytes int
}{"INT1": {"b", 1}, "INT2": {"s", 2}, "INT4": {"I", 4}, "INT8": {"8", 8}, "D16": {"a", 8}, "D34": {"e", 16}}

func abapType(f world.Field) string {
	switch f.Kind() {
	case world.Integer:
		return sizedTypes[f.Type].abap
	case world.DecFloat:
		return sizedTypes[f.Type[:3]].abap
	default:
		return abapTypes[f.Kind()]
	}
}

func byteLength(f world.Field) int {
	switch f.Kind() {
	case world.Integer:
		return sizedTypes[f.Type].bytes
	case world.DecFloat:
		return sizedTypes[f.Type[:3]].bytes
	case world.Packed:
		return f.Length/2 + 1
	case world.Raw:
		return f.Length
	case world.Float, world.String, world.RawString, world.Timestamp:
		return 8
	default:
		return 2 * f.Length
	}
}

// outputLength is the width on a screen, with room for separators and a sign.
func outputLength(f world.Field) int {
	switch f.Kind() {
	case world.Date, world.Time:
		return f.Length + 2
	case world.Packed, world.Integer, world.DecFloat:
		return f.Length + (f.Length-f.Decimals-1)/3 + min(f.Decimals, 1) + 1
	case world.Raw:
		return 2 * f.Length
	default:
		return f.Length
	}
}
