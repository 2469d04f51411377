package snowflake

import (
	"fmt"

	"spile/core/data"
	"spile/core/duck"
	"spile/dest/sqldest"
)

const (
	// maxText is the length of a VARCHAR that names none.
	maxText      = 16 << 20
	timeDecimals = 6
)

// Type leaves integers and binaries as wide as can be, which costs no room.
func (dialect) Type(t sqldest.Type) sqldest.Type {
	switch t.Kind {
	case data.Text:
		if t.Exact = true; t.Length >= maxText {
			t.Length = 0
		}
	case data.Integer:
		t.Kind, t.Length = data.Decimal, duck.MaxDigits
	case data.Binary:
		t.Length = 0
	}
	return t
}

func (d dialect) ReadType(listed sqldest.Listed) sqldest.Type {
	switch listed.Name {
	case "TEXT":
		t := d.Type(sqldest.Type{Kind: data.Text, Length: listed.Length})
		t.Exact = listed.Collation == ""
		return t
	case "NUMBER":
		return sqldest.Type{Kind: data.Decimal, Length: listed.Precision, Scale: listed.Scale}
	case "BINARY":
		return sqldest.Type{Kind: data.Binary}
	case "FLOAT":
		return sqldest.Type{Kind: data.Float}
	case "BOOLEAN":
		return sqldest.Type{Kind: data.Boolean}
	case "DATE":
		return sqldest.Type{Kind: data.Date}
	case "TIME": // Snowflake does not promise to list its decimals
		return sqldest.Type{Kind: data.Time}
	}
	return sqldest.Type{}
}

func (dialect) Widens(from, to sqldest.Type) bool {
	return from.Scale == to.Scale && from.Exact == to.Exact
}

func spellType(t sqldest.Type) string {
	switch t.Kind {
	case data.Decimal:
		return fmt.Sprintf("NUMBER(%d,%d)", t.Length, t.Scale)
	case data.Binary:
		return "BINARY"
	case data.Float:
		return "FLOAT"
	case data.Boolean:
		return "BOOLEAN"
	case data.Date:
		return "DATE"
	case data.Time:
		return fmt.Sprintf("TIME(%d)", timeDecimals)
	}
	if t.Length == 0 {
		return "VARCHAR"
	}
	return fmt.Sprintf("VARCHAR(%d)", t.Length)
}
