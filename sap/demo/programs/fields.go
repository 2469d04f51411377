package programs

import (
	"math/big"
	"strings"

	"spile/sap/demo/world"
)

func text(name string, length int, description string) world.Field {
	return world.Field{Name: name, Type: "CHAR", Length: length, Text: description}
}

func typed(name, typ string, length int, description string) world.Field {
	return world.Field{Name: name, Type: typ, Length: length, Text: description}
}

func amount(name string, length int, description string) world.Field {
	return world.Field{Name: name, Type: "CURR", Length: length, Decimals: 2, Text: description, RefField: "WAERS"}
}

func alpha(f world.Field) world.Field { f.ConvExit = "ALPHA"; return f }
func lower(f world.Field) world.Field { f.Lowercase = true; return f }

var (
	companyColumn  = Column{Field: text("BUKRS", 4, "Company Code"), Heading: "CoCd"}
	currencyColumn = Column{Field: typed("WAERS", "CUKY", 5, "Currency"), Heading: "Crcy"}
)

// units returns a packed value in its smallest unit.
func units(value string) *big.Int {
	n, ok := new(big.Int).SetString(strings.Replace(value, ".", "", 1), 10)
	if !ok {
		return new(big.Int)
	}
	return n
}

// packed is the reverse of units.
func packed(n *big.Int, decimals int) string {
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil)
	return new(big.Rat).SetFrac(n, scale).FloatString(decimals)
}
