package edm

import (
	"cmp"
	"strconv"
	"strings"

	"spile/core/data"
)

// Restriction limits the form of a filter on a field.
type Restriction string

// The restrictions, as V2 names them. The empty one allows every form.
const (
	SingleValue Restriction = "single-value"
	MultiValue  Restriction = "multi-value"
	Interval    Restriction = "interval"
)

// Field is a simple property, perhaps inside complex ones, and its column.
type Field struct {
	Column  data.Column
	Version Version
	// Path leads through complex properties to the field.
	Path []string
	// Type is the primitive type without "Edm.". It is empty for an enumeration.
	Type string
	// MaxLength and Precision are 0 where they are not declared.
	MaxLength, Precision int

	Nullable, Filterable, Sortable bool
	// Required fields must be in the filter.
	Required    bool
	Restriction Restriction
	Parameter   bool
	Measure     bool
	// HasUnit is set for amounts and quantities.
	HasUnit bool
	// Structured values, such as collections, are kept as JSON text.
	Structured bool
}

// Property returns the field's name in a filter.
func (f *Field) Property() string { return strings.Join(f.Path, "/") }

func (d *Document) field(property *element, t terms, outer []*element) *Field {
	f := &Field{Version: d.Version, Filterable: true, Sortable: true}
	for _, p := range append(outer[:len(outer):len(outer)], property) {
		f.Path = append(f.Path, p.attr("Name"))
		f.Nullable = f.Nullable || p.attr("Nullable") != "false"
		f.Filterable = f.Filterable && p.sap("filterable") != "false"
		f.Sortable = f.Sortable && p.sap("sortable") != "false"
	}
	f.Required, f.Restriction = property.sap("required-in-filter") == "true", Restriction(property.sap("filter-restriction"))
	f.Measure = property.sap("aggregation-role") == "measure"
	f.HasUnit = property.sap("unit") != "" || t[measures+".ISOCurrency"] != nil || t[measures+".Unit"] != nil

	typeName := d.fullName(property.attr("Type"))
	declared := d.named[typeName]
	typeName = cmp.Or(declared.attr("UnderlyingType"), typeName)
	facet := func(name string) string { return cmp.Or(property.attr(name), declared.attr(name)) }
	f.MaxLength, f.Precision = max(0, number(facet("MaxLength"))), min(max(0, number(facet("Precision"))), maxPadding)
	f.Column = data.Column{
		Name: strings.Join(f.Path, "_"), Kind: data.Text, Type: typeName,
		Description: cmp.Or(property.sap("label"), t[common+".Label"].value("String")),
	}
	f.Column.Privacy = privacyOf(f.Column.Name, property.sap("semantics"), t.tagged(personalData+".IsPotentiallyPersonal"))
	if declared != nil && declared.XMLName.Local == "EnumType" {
		f.Column.Type = declared.attr("Name")
		return f
	}
	f.Type = strings.TrimPrefix(typeName, "Edm.")
	switch format := property.sap("display-format"); f.Type {
	case "String":
		f.textColumn(format == "NonNegative" || t.tagged(common+".IsDigitSequence"), format == "UpperCase" || t.tagged(common+".IsUpperCase"))
	case "Decimal":
		f.decimalColumn(facet("Scale"), property.sap("variable-scale") == "true")
	default:
		f.otherColumn(format == "Date")
	}
	return f
}

// number returns 0 for a facet that is absent or a word, such as max.
func number(facet string) int {
	if n, err := strconv.Atoi(facet); err == nil {
		return n
	}
	return 0
}

// textColumn leaves most text without a length, since conversion exits and
// characters of two UTF-16 units can exceed MaxLength. Years and days that are
// held as text keep theirs, by which filters know them.
func (f *Field) textColumn(digits, upperCase bool) {
	switch c := &f.Column; {
	case digits && f.MaxLength > 0 && f.MaxLength <= maxPadding:
		c.Kind, c.Length, c.ZeroPad = data.Digits, f.MaxLength, f.MaxLength
	case f.MaxLength == len("2006"), f.MaxLength == len(data.DateLayout):
		c.Length, c.UpperCase = f.MaxLength, upperCase
	default:
		c.UpperCase = upperCase
	}
}

const (
	// maxPadding is the most zeros that a facet can add to a value: the length of ABAP's longest NUMC.
	maxPadding = 255
	// maxDigits is the most that destinations hold in a decimal.
	maxDigits = 38
	// floatingDigits is the precision of ABAP's widest floating decimal.
	floatingDigits = 34
	// secondDigits is the number of decimals in a data.Timestamp.
	secondDigits = 7
)

func (f *Field) decimalColumn(scale string, variable bool) {
	c := &f.Column
	if variable || scale != "" && !data.AllDigits(scale) || f.Precision == 0 || f.Precision > maxDigits || number(scale) > f.Precision {
		c.Kind, c.Length = data.DecFloat, cmp.Or(f.Precision, floatingDigits)
		return
	}
	c.Kind, c.Length, c.Scale = data.Decimal, f.Precision, number(scale)
}

var integers = map[string]struct {
	digits   int
	min, max int64
}{
	"Byte": {3, 0, 255}, "SByte": {3, -128, 127}, "Int16": {5, -1 << 15, 1<<15 - 1},
	"Int32": {10, -1 << 31, 1<<31 - 1}, "Int64": {19, -1 << 63, 1<<63 - 1},
}

// otherColumn leaves as text the times that have more decimals than their kind holds.
func (f *Field) otherColumn(shownAsDate bool) {
	switch c := &f.Column; f.Type {
	case "Byte", "SByte", "Int16", "Int32", "Int64":
		c.Kind, c.Length = data.Integer, integers[f.Type].digits
	case "Boolean":
		c.Kind = data.Boolean
	case "Double", "Single", "Float":
		c.Kind, c.Length = data.Float, 16
	case "Binary":
		c.Kind = data.Binary
	case "Guid":
		c.Length, c.UpperCase = guidLength, true
	case "Date":
		c.Kind, c.Length = data.Date, len(data.DateLayout)
	case "DateTime", "DateTimeOffset":
		if shownAsDate && f.Type == "DateTime" && f.Precision == 0 {
			c.Kind, c.Length = data.Date, len(data.DateLayout)
		} else if f.Precision <= secondDigits {
			c.Kind = data.Timestamp
		}
	case "Time", "TimeOfDay":
		if f.Precision == 0 {
			c.Kind, c.Length = data.Time, len(data.TimeLayout)
		}
	case "Duration":
	default:
		f.Structured = true
	}
}
