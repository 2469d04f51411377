package sqlserver

import (
	"fmt"
	"strings"

	"spile/core/data"
	"spile/dest/sqldest"
)

// The server's limits.
const (
	maxColumns    = 1024
	maxRow        = 8060
	maxInRow      = 8000 // bytes of one value, beyond which its type is (max)
	maxKeyBytes   = 900
	maxKeyColumns = 32
)

const (
	exactCollation = "Latin1_General_100_BIN2"
	timeDecimals   = 7
	intDigits      = 9
	bigintDigits   = 19
)

func (dialect) Type(t sqldest.Type) sqldest.Type {
	switch {
	case t.Kind == data.Text && t.Length > maxInRow/2, t.Kind == data.Binary && t.Length > maxInRow:
		t.Length = 0
	case t.Kind == data.Integer && t.Length > 0 && t.Length <= intDigits:
		t.Length = intDigits
	case t.Kind == data.Integer:
		t.Length = bigintDigits
	}
	return t
}

func (dialect) ReadType(listed sqldest.Listed) sqldest.Type {
	switch listed.Name {
	case "nvarchar":
		return sqldest.Type{Kind: data.Text, Length: max(listed.Length, 0), Exact: strings.EqualFold(listed.Collation, exactCollation)}
	case "varbinary":
		return sqldest.Type{Kind: data.Binary, Length: max(listed.Length, 0)}
	case "decimal", "numeric":
		return sqldest.Type{Kind: data.Decimal, Length: listed.Precision, Scale: listed.Scale}
	case "int":
		return sqldest.Type{Kind: data.Integer, Length: intDigits}
	case "bigint":
		return sqldest.Type{Kind: data.Integer, Length: bigintDigits}
	case "float":
		return sqldest.Type{Kind: data.Float}
	case "bit":
		return sqldest.Type{Kind: data.Boolean}
	case "date":
		return sqldest.Type{Kind: data.Date}
	case "time":
		if listed.Fractions == timeDecimals {
			return sqldest.Type{Kind: data.Time}
		}
	}
	return sqldest.Type{}
}

func (dialect) Widens(_, _ sqldest.Type) bool { return true }

func spellType(t sqldest.Type) string {
	length := "max"
	if t.Length > 0 {
		length = fmt.Sprint(t.Length)
	}
	switch t.Kind {
	case data.Binary:
		return "varbinary(" + length + ")"
	case data.Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Length, t.Scale)
	case data.Integer:
		if t.Length == intDigits {
			return "int"
		}
		return "bigint"
	case data.Float:
		return "float"
	case data.Boolean:
		return "bit"
	case data.Date:
		return "date"
	case data.Time:
		return fmt.Sprintf("time(%d)", timeDecimals)
	}
	if t.Exact {
		return "nvarchar(" + length + ") COLLATE " + exactCollation
	}
	return "nvarchar(" + length + ")"
}

// size returns the most bytes that a value takes, or 0 if there is no limit.
func size(t sqldest.Type) int {
	switch t.Kind {
	case data.Text:
		return 2 * t.Length
	case data.Binary:
		return t.Length
	case data.Decimal:
		return 1 + 4*(1+min(t.Length/10, 1)+min(t.Length/20, 1)+min(t.Length/29, 1))
	case data.Integer:
		return 4 * (1 + t.Length/bigintDigits)
	case data.Float:
		return 8
	case data.Date:
		return 3
	case data.Time:
		return 5
	}
	return 1
}

// CheckColumns refuses a table whose shortest row is too long. Whether longer
// ones fit depends on their text, of which the server moves much out of the row.
func (d dialect) CheckColumns(columns data.Schema) error {
	if len(columns) > maxColumns {
		return fmt.Errorf("it has %d fields, and SQL Server allows %d: select fewer", len(columns), maxColumns)
	}
	const header = 8
	bits := 8*header + len(columns) + 7 // each column has a bit for NULL
	for _, c := range columns {
		switch t := d.Type(sqldest.Needed(c)); t.Kind {
		case data.Text, data.Binary:
			bits += 8 * 2
		case data.Boolean:
			bits++
		default:
			bits += 8 * size(t)
		}
	}
	if bits/8 > maxRow {
		return fmt.Errorf("its rows take at least %d bytes, and SQL Server allows %d: select fewer fields", bits/8, maxRow)
	}
	return nil
}

// indexable returns as much of the key's beginning as an index can hold.
func indexable(key []sqldest.Column) []sqldest.Column {
	bytes := 0
	for i, c := range key {
		if bytes += size(c.Type); size(c.Type) == 0 || bytes > maxKeyBytes || i == maxKeyColumns {
			return key[:i]
		}
	}
	return key
}
