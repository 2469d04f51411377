package sqlservertest

import (
	"bytes"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"spile/dest/sqldest/standin"
)

const (
	// unlimited is the size of a (max) type, and the length of NULL in others.
	unlimited = 0xffff
	// daysTo1970 counts from the year 1.
	daysTo1970 = 719162
	day        = 24 * time.Hour
)

// typeInfo spells a type as TDS does.
func typeInfo(t standin.Type) []byte {
	sized := func(id byte, size int) []byte {
		if size == 0 {
			size = unlimited
		}
		return little.AppendUint16([]byte{id}, uint16(size))
	}
	switch t.Base {
	case standin.Text:
		return append(sized(0xE7, 2*t.Length), 0x09, 0x04, 0xD0, 0, 0x34)
	case standin.Binary:
		return sized(0xA5, t.Length)
	case standin.Decimal:
		return []byte{0x6A, byte(1 + magnitudeSize(t)), byte(t.Length), byte(t.Scale)}
	case standin.Int:
		return []byte{0x26, 4}
	case standin.Bigint:
		return []byte{0x26, 8}
	case standin.Float:
		return []byte{0x6D, 8}
	case standin.Boolean:
		return []byte{0x68, 1}
	case standin.Date:
		return []byte{0x28}
	}
	return []byte{0x29, byte(t.Scale)}
}

func magnitudeSize(t standin.Type) int {
	return 4 * (1 + slices.IndexFunc([]int{9, 19, 28, 38}, func(most int) bool { return t.Length <= most }))
}

func encodeColumns(columns []standin.Column) []byte {
	out := little.AppendUint16([]byte{columnsToken}, uint16(len(columns)))
	for _, c := range columns {
		out = append(out, 0, 0, 0, 0, 9, 0) // no user type; may be NULL and be written
		out = appendShortText(append(out, typeInfo(c.Type)...), c.Name)
	}
	return out
}

func encodeRows(result standin.Result) []byte {
	out := encodeColumns(result.Columns)
	for _, row := range result.Rows {
		out = append(out, rowToken)
		for i, cell := range row {
			out = appendCell(out, result.Columns[i].Type, cell)
		}
	}
	return out
}

func isLong(t standin.Type) bool { return t.Base == standin.Text || t.Base == standin.Binary }

func appendCell(out []byte, t standin.Type, cell any) []byte {
	content := encode(t, cell)
	switch {
	case !isLong(t):
		return append(append(out, byte(len(content))), content...)
	case t.Length > 0 && cell == nil:
		return little.AppendUint16(out, unlimited)
	case t.Length > 0:
		return append(little.AppendUint16(out, uint16(len(content))), content...)
	case cell == nil:
		return little.AppendUint64(out, math.MaxUint64)
	}
	if out = little.AppendUint64(out, uint64(len(content))); len(content) > 0 {
		out = append(little.AppendUint32(out, uint32(len(content))), content...)
	}
	return little.AppendUint32(out, 0)
}

func encode(t standin.Type, cell any) []byte {
	switch cell := cell.(type) {
	case string:
		return encodeText(cell)
	case []byte:
		return cell
	case int32:
		return little.AppendUint32(nil, uint32(cell))
	case int64:
		if t.Base == standin.Time {
			return little.AppendUint64(nil, uint64(cell/100))[:5]
		}
		return little.AppendUint64(nil, uint64(cell))
	case float64:
		return little.AppendUint64(nil, math.Float64bits(cell))
	case bool:
		return map[bool][]byte{false: {0}, true: {1}}[cell]
	case time.Time:
		return little.AppendUint32(nil, uint32(cell.Unix()/int64(day.Seconds())+daysTo1970))[:3]
	case duckdb.Decimal:
		content := append(cell.Value.FillBytes(make([]byte, magnitudeSize(t))), byte(min(cell.Value.Sign()+1, 1)))
		slices.Reverse(content)
		return content
	}
	return nil
}

// decodeRows reads bulk data, which must have all the table's columns in their types.
func decodeRows(table *standin.Table, message []byte) (rows [][]driver.Value, err error) {
	rest, ok := bytes.CutPrefix(message, encodeColumns(table.Columns))
	if !ok {
		return nil, errors.New("the bulk data has other columns than the table")
	}
	in := &cursor{rest: rest}
	for in.number(1) == rowToken {
		row := make([]driver.Value, len(table.Columns))
		for i, c := range table.Columns {
			if content := readCell(in, c.Type); content != nil {
				if row[i], err = decode(c.Type, content); err != nil {
					return nil, fmt.Errorf("column %s: %w", c.Name, err)
				}
			}
		}
		rows = append(rows, row)
	}
	if in.bytes(12); in.short || len(in.rest) > 0 {
		return nil, errors.New("the bulk data does not end after its last row")
	}
	return rows, nil
}

// readCell returns nil for NULL.
func readCell(in *cursor, t standin.Type) []byte {
	switch {
	case !isLong(t):
		if size := in.number(1); size > 0 {
			return in.bytes(int(size))
		}
	case t.Length > 0:
		if size := in.number(2); size != unlimited {
			return in.bytes(int(size))
		}
	case in.number(8) != math.MaxUint64:
		content := []byte{}
		for size := in.number(4); size > 0; size = in.number(4) {
			content = append(content, in.bytes(int(size))...)
		}
		return content
	}
	return nil
}

var errInvalid = errors.New("the value is not valid for its type")

func valid(value driver.Value, ok bool) (driver.Value, error) {
	if !ok {
		return nil, errInvalid
	}
	return value, nil
}

func decode(t standin.Type, content []byte) (driver.Value, error) {
	n := unsigned(content)
	switch t.Base {
	case standin.Text:
		return valid(decodeText(content), len(content)%2 == 0 && (t.Length == 0 || len(content) <= 2*t.Length))
	case standin.Binary:
		return valid(content, t.Length == 0 || len(content) <= t.Length)
	case standin.Decimal:
		magnitude := slices.Clone(content[1:])
		slices.Reverse(magnitude)
		value := new(big.Int).SetBytes(magnitude)
		fits := len(value.String()) <= t.Length
		if content[0] == 0 {
			value.Neg(value)
		}
		return valid(duckdb.Decimal{Width: uint8(t.Length), Scale: uint8(t.Scale), Value: value}, fits)
	case standin.Int:
		return valid(int32(n), len(content) == 4)
	case standin.Bigint:
		return valid(int64(n), len(content) == 8)
	case standin.Float:
		f := math.Float64frombits(n)
		return valid(f, !math.IsNaN(f) && !math.IsInf(f, 0))
	case standin.Boolean:
		return n != 0, nil
	case standin.Date:
		date := time.Date(1, 1, 1+int(n), 0, 0, 0, 0, time.UTC)
		return valid(date, date.Year() <= 9999)
	}
	return valid(int64(n*100), time.Duration(n*100) < day)
}
