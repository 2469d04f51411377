package world

import "strings"

// Null stands for a database NULL in a Row. It is not valid UTF-8, so no text equals it.
const Null = "\xffNULL"

// Field is a dictionary entry. Length may be left out where the type fixes it.
type Field struct {
	Name        string
	Type        string // the dictionary type, such as CHAR, NUMC or CURR
	Length      int
	Decimals    int
	Key         bool
	Text        string
	DataElement string
	Domain      string
	CheckTable  string
	RefTable    string
	RefField    string
	ConvExit    string
	Lowercase   bool
	FixedValues []FixedValue
}

// FixedValue is one value of a domain, or with High a range of them.
type FixedValue struct {
	Low, High, Text string
}

// Kind groups the dictionary types that hold and compare their values alike.
type Kind int

// The kinds of value.
const (
	Text Kind = iota + 1
	Digits
	Date
	Time
	Packed
	Integer
	Float
	DecFloat
	Raw
	String
	RawString
	Timestamp
)

// dictionaryTypes gives each type's kind, and its length where that is fixed.
var dictionaryTypes = map[string]struct {
	kind   Kind
	length int
}{
	"CHAR": {Text, 0}, "LCHR": {Text, 0}, "CLNT": {Text, 3}, "LANG": {Text, 1}, "CUKY": {Text, 5}, "UNIT": {Text, 3},
	"NUMC": {Digits, 0}, "ACCP": {Digits, 6}, "DATS": {Date, 8}, "TIMS": {Time, 6}, "UTCL": {Timestamp, 27},
	"DEC": {Packed, 0}, "CURR": {Packed, 0}, "QUAN": {Packed, 0}, "FLTP": {Float, 16},
	"INT1": {Integer, 3}, "INT2": {Integer, 5}, "INT4": {Integer, 10}, "INT8": {Integer, 19},
	"D16D": {DecFloat, 15}, "D16N": {DecFloat, 16}, "D16R": {DecFloat, 16}, "D16S": {DecFloat, 16},
	"D34D": {DecFloat, 31}, "D34N": {DecFloat, 34}, "D34R": {DecFloat, 34}, "D34S": {DecFloat, 34},
	"RAW": {Raw, 0}, "LRAW": {Raw, 0}, "STRG": {String, 0}, "SSTR": {String, 0}, "RSTR": {RawString, 0},
}

// Kind returns the kind of the field's type, or zero if there is no such type.
func (f Field) Kind() Kind { return dictionaryTypes[f.Type].kind }

// Initial returns ABAP's initial value for the field, which is also what a NULL is read as.
func (f Field) Initial() string {
	switch f.Kind() {
	case Digits, Date, Time:
		return strings.Repeat("0", f.Length)
	case Packed, Integer, Float, DecFloat:
		if f.Decimals > 0 && f.Kind() != Float {
			return "0." + strings.Repeat("0", f.Decimals)
		}
		return "0"
	case Raw:
		return strings.Repeat("00", f.Length)
	default:
		return ""
	}
}

func (f Field) sized() Field {
	if f.Length == 0 {
		f.Length = dictionaryTypes[f.Type].length
	}
	return f
}

// field starts a built-in field; the methods below refine it.
func field(name, typ string, length int, text string) Field {
	return Field{Name: name, Type: typ, Length: length, Text: text, DataElement: name, Domain: name}.sized()
}

func char(name string, length int, text string) Field { return field(name, "CHAR", length, text) }
func numc(name string, length int, text string) Field { return field(name, "NUMC", length, text) }
func dats(name, text string) Field                    { return field(name, "DATS", 0, text).domain("DATUM") }
func tims(name, text string) Field                    { return field(name, "TIMS", 0, text).domain("UZEIT") }

func cuky(name, text string) Field {
	return field(name, "CUKY", 0, text).domain("WAERS").check("TCURC")
}

func unit(name, text string) Field {
	return field(name, "UNIT", 0, text).domain("MEINS").exit("CUNIT").lower()
}

func lang(name string) Field {
	return field(name, "LANG", 0, "Language Key").domain("SPRAS").exit("ISOLA")
}

func flag(name, text string) Field {
	return char(name, 1, text).domain("XFELD").values("X", "Yes", "", "No")
}

func packed(name, typ string, length, decimals int, text string) Field {
	f := field(name, typ, length, text)
	f.Decimals = decimals
	return f
}

func clientKey(name string) Field {
	return field(name, "CLNT", 0, "Client").element("MANDT").domain("MANDT").check("T000").key()
}

func (f Field) key() Field                   { f.Key = true; return f }
func (f Field) lower() Field                 { f.Lowercase = true; return f }
func (f Field) named(name string) Field      { f.Name = name; return f }
func (f Field) element(name string) Field    { f.DataElement = name; return f }
func (f Field) domain(name string) Field     { f.Domain = name; return f }
func (f Field) check(table string) Field     { f.CheckTable = table; return f }
func (f Field) exit(name string) Field       { f.ConvExit = name; return f }
func (f Field) alpha() Field                 { return f.exit("ALPHA") }
func (f Field) ref(table, name string) Field { f.RefTable, f.RefField = table, name; return f }

// values sets the fixed values from pairs of value and text.
func (f Field) values(pairs ...string) Field {
	f.FixedValues = nil
	for i := 0; i < len(pairs); i += 2 {
		f.FixedValues = append(f.FixedValues, FixedValue{Low: pairs[i], Text: pairs[i+1]})
	}
	return f
}

// Fields that several tables share.
var (
	mandt = clientKey("MANDT")
	bukrs = char("BUKRS", 4, "Company Code").check("T001")
	belnr = char("BELNR", 10, "Accounting Document Number").element("BELNR_D").alpha()
	gjahr = numc("GJAHR", 4, "Fiscal Year").exit("GJAHR")
	blart = char("BLART", 2, "Document Type").check("T003")
	ebeln = char("EBELN", 10, "Purchasing Document Number").alpha()
	ebelp = numc("EBELP", 5, "Item Number of Purchasing Document")
	lifnr = char("LIFNR", 10, "Account Number of Vendor").alpha().check("LFA1")
	kunnr = char("KUNNR", 10, "Customer Number").alpha().check("KNA1")
	matnr = char("MATNR", 18, "Material Number").exit("MATN1").check("MARA")
	saknr = char("SAKNR", 10, "G/L Account Number").alpha().check("SKA1")
	ktopl = char("KTOPL", 4, "Chart of Accounts")
	periv = char("PERIV", 2, "Fiscal Year Variant").check("T009")
	waers = cuky("WAERS", "Currency Key")
	werks = char("WERKS", 4, "Plant").element("WERKS_D")
	meins = unit("MEINS", "Base Unit of Measure")
	ernam = char("ERNAM", 12, "Created By").domain("USNAM")
	tcode = char("TCODE", 20, "Transaction Code").check("TSTC")
	shkzg = char("SHKZG", 1, "Debit/Credit Indicator").values("S", "Debit", "H", "Credit")
)
