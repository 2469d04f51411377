package delta

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"spile/core/data"
)

// Stats is what the log says about a file's rows. All of it is optional.
type Stats struct {
	NumRecords *int64                     `json:"numRecords"`
	MinValues  map[string]json.RawMessage `json:"minValues"`
	MaxValues  map[string]json.RawMessage `json:"maxValues"`
	NullCount  map[string]json.RawMessage `json:"nullCount"`
}

// NewStats returns those of a file with so many rows.
func NewStats(rows int64) Stats {
	return Stats{&rows, map[string]json.RawMessage{}, map[string]json.RawMessage{}, map[string]json.RawMessage{}}
}

// ParseStats returns a file's statistics, and none if they cannot be read.
func (a Add) ParseStats() Stats {
	var stats Stats
	if json.Unmarshal([]byte(a.Stats), &stats) != nil {
		return Stats{}
	}
	return stats
}

// HasBounds reports whether statistics are kept for a column.
func HasBounds(c data.Column) bool {
	return c.Kind == data.Text || c.Kind == data.Integer || c.Kind == data.Decimal
}

// DeclareStats says in the table's properties which columns have statistics.
// Without that, delta-rs takes a missing bound for one that no value meets, and
// a filter on any other column finds nothing.
func (m Metadata) DeclareStats(columns data.Schema) {
	const named, leading = "delta.dataSkippingStatsColumns", "delta.dataSkippingNumIndexedCols"
	quoted := make([]string, len(columns))
	for i, c := range columns {
		quoted[i] = "`" + strings.ReplaceAll(c.Name, "`", "``") + "`"
	}
	m.Configuration[named], m.Configuration[leading] = strings.Join(quoted, ","), "0"
	if len(columns) == 0 {
		delete(m.Configuration, named)
	}
}

// Set notes a column's exact least and greatest value, and its number of NULLs.
func (s Stats) Set(c data.Column, least, greatest, nulls data.Value) (err error) {
	s.NullCount[c.Name] = json.RawMessage(nulls)
	switch {
	case least == data.Null:
	case c.Kind != data.Text:
		s.MinValues[c.Name], s.MaxValues[c.Name] = json.RawMessage(least), json.RawMessage(greatest)
	default:
		if s.MinValues[c.Name], err = json.Marshal(least); err == nil {
			s.MaxValues[c.Name], err = json.Marshal(greatest)
		}
	}
	return err
}

// NoNulls reports whether a column is known to have no NULL.
func (s Stats) NoNulls(c data.Column) bool { return string(s.NullCount[c.Name]) == "0" }

// Bounds returns values between which all of a column's lie, or Null for an end
// that is unknown. They allow for other writers, which cut long text short and
// round decimals; those of a decimal are spelt as floats.
func (s Stats) Bounds(c data.Column) (low, high data.Value) {
	least, greatest := s.MinValues[c.Name], s.MaxValues[c.Name]
	switch c.Kind {
	case data.Text:
		return text(least), uncut(text(greatest))
	case data.Integer:
		return integer(least), integer(greatest)
	case data.Decimal:
		return beyond(least, -1), beyond(greatest, 1)
	}
	return data.Null, data.Null
}

func text(raw json.RawMessage) data.Value {
	var s *string
	// The replacement character marks a cut, or stands for half a surrogate pair.
	if json.Unmarshal(raw, &s) != nil || s == nil || strings.ContainsRune(*s, unicode.ReplacementChar) {
		return data.Null
	}
	return data.Value(*s)
}

// cutAt is the length in bytes from which text may have been cut short.
const cutAt = 32

// uncut returns text above all that a greatest value may have been cut from.
// Writers mark the cut with a last character that is not always the highest.
func uncut(greatest data.Value) data.Value {
	last, size := utf8.DecodeLastRuneInString(string(greatest))
	if greatest == data.Null || (len(greatest) < cutAt && last != unicode.MaxASCII && last != unicode.MaxRune) {
		return greatest
	}
	for prefix := string(greatest[:len(greatest)-size]); prefix != ""; prefix = prefix[:len(prefix)-size] {
		if last, size = utf8.DecodeLastRuneInString(prefix); utf8.ValidRune(last + 1) {
			return data.Value(prefix[:len(prefix)-size] + string(last+1))
		}
	}
	return data.Null
}

func integer(raw json.RawMessage) data.Value {
	if _, err := strconv.ParseInt(string(raw), 10, 64); err != nil {
		return data.Null
	}
	return data.Value(raw)
}

func beyond(raw json.RawMessage, direction float64) data.Value {
	f, err := strconv.ParseFloat(string(raw), 64)
	if err != nil {
		return data.Null
	}
	return data.Value(strconv.FormatFloat(f+direction*math.Abs(f)*1e-12, 'g', -1, 64))
}
