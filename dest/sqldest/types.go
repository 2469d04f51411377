package sqldest

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"spile/core/data"
)

// Type is what a column on the server can hold.
type Type struct {
	// Kind is one that [data.Column.Stored] gives.
	Kind data.Kind
	// Length is 0 where there is no limit.
	Length, Scale int
	// Exact is set for text that compares by its code units.
	Exact bool
}

// Listed is a column's type in INFORMATION_SCHEMA.COLUMNS, with 0 for NULL.
type Listed struct {
	Name, Collation                     string
	Length, Precision, Scale, Fractions int
}

// decFloatLength has room for 34 digits in any spelling that SAP uses.
const decFloatLength = 100

// Needed returns the least type that holds a column's values.
func Needed(c data.Column) Type {
	t := Type{Kind: c.Stored()}
	switch t.Kind {
	case data.Text:
		t.Length, t.Exact = textLength(c), c.Key
	case data.Decimal:
		t.Length, t.Scale = c.Length, c.Scale
	case data.Integer, data.Binary:
		t.Length = c.Length
	}
	return t
}

func textLength(c data.Column) int {
	switch {
	case c.Kind == data.Date:
		return len(data.DateLayout)
	case c.Kind == data.Time:
		return len(data.TimeLayout)
	case c.Kind == data.Timestamp:
		return len(data.TimestampLayout)
	case c.Kind == data.DecFloat && c.Length > 0:
		return decFloatLength
	}
	return c.Length
}

// fits reports whether t has room for every value of other.
func (t Type) fits(other Type) bool {
	return t.Kind == other.Kind && t.Scale >= other.Scale &&
		(t.Length == 0 || (other.Length > 0 && t.Length-t.Scale >= other.Length-other.Scale))
}

// serves reports whether a column of type t can stand for one of type other.
func (t Type) serves(other Type) bool { return t.fits(other) && (t.Exact || !other.Exact) }

// Clock spells a Time for a column with so many decimals. No server has
// 24:00:00, so that becomes the last instant of the day, which no whole second is.
func Clock(v data.Value, decimals int) string {
	if v == data.EndOfDay {
		return "23:59:59." + strings.Repeat("9", decimals)
	}
	return data.Column{Kind: data.Time}.Display(v)
}

// value spells what a driver returned for a column.
func value(c *data.Column, cell any) (data.Value, error) {
	switch cell := cell.(type) {
	case nil:
		return data.Null, nil
	case string:
		return fromText(c, cell)
	case []byte:
		if c.Kind == data.Binary {
			return data.Value(strings.ToUpper(hex.EncodeToString(cell))), nil
		}
		return fromText(c, string(cell))
	case int64:
		return data.Value(strconv.FormatInt(cell, 10)), nil
	case float64:
		return data.Value(strconv.FormatFloat(cell, 'g', -1, 64)), nil
	case bool:
		return data.Value(strconv.FormatBool(cell)), nil
	case time.Time:
		return fromTime(c, cell)
	}
	return "", fmt.Errorf("the driver returned a %T", cell)
}

func fromText(c *data.Column, text string) (data.Value, error) {
	switch c.Kind {
	case data.Decimal:
		return c.Number(text)
	case data.Float:
		f, err := strconv.ParseFloat(text, 64)
		return data.Value(strconv.FormatFloat(f, 'g', -1, 64)), err
	case data.Boolean:
		b, err := strconv.ParseBool(text)
		return data.Value(strconv.FormatBool(b)), err
	}
	return data.Value(text), nil
}

func fromTime(c *data.Column, t time.Time) (data.Value, error) {
	switch clock := t.Format(data.TimeLayout); {
	case c.Kind == data.Date:
		return data.Value(t.Format(data.DateLayout)), nil
	case t.Nanosecond() == 0:
		return data.Value(clock), nil
	case clock == "235959" && t.Nanosecond() >= 999_999_000:
		return data.EndOfDay, nil
	}
	return "", fmt.Errorf("%s is not a whole second", t.Format("15:04:05.999999999"))
}
