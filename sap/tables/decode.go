package tables

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"spile/core/data"
)

// decode cuts an answer's lines into the group's columns and gives each value
// its proper spelling.
func (g group) decode(a answer, delimiter string) (data.Batch, error) {
	batch := data.NewBatch(g.columns, len(a.lines))
	readings := make([]reading, len(g.columns))
	for c, column := range g.columns {
		if readings[c] = (reading{cell: slices.Index(a.fields, column.Name), raw: string(data.Null), value: data.Null}); readings[c].cell < 0 {
			return batch, fmt.Errorf("SAP did not deliver the field %s", column.Name)
		}
	}
	cut := cutAtOffsets
	if g.long {
		cut = cutAtDelimiters
	}
	cells := make([]string, len(a.fields)) // in SAP's order
	for row, line := range a.lines {
		if !cut(line, a, delimiter, cells) || g.long && g.ambiguous(a, cells, delimiter) {
			return batch, fmt.Errorf("the columns of a row are not where SAP says they are: %.60q", line)
		}
		for c := range readings {
			r := &readings[c]
			if raw := cells[r.cell]; raw != r.raw {
				value, err := g.value(&g.columns[c], raw)
				if err != nil {
					return batch, fmt.Errorf("field %s of the row with %s: %w", g.columns[c].Name, g.rawKey(readings, cells), err)
				}
				r.raw, r.value = raw, value
			}
			batch.Vectors[c][row] = r.value
		}
	}
	return batch, nil
}

// reading is a column's place in a line, and its last value: neighbours are mostly equal.
type reading struct {
	cell  int
	raw   string
	value data.Value
}

// rawKey spells the key of a line for a message.
func (g group) rawKey(readings []reading, cells []string) string {
	row := data.NewBatch(g.columns, 1)
	for c, r := range readings {
		value, err := g.value(&g.columns[c], cells[r.cell])
		if err != nil {
			value = data.Value(strings.TrimRight(cells[r.cell], " "))
		}
		row.Vectors[c][0] = value
	}
	return row.KeyOf(0)
}

// cutAtOffsets cuts from each offset up to the next, and not by the length that
// SAP gives, which on some systems leaves out a number's sign. Offsets count
// UTF-16 units, and trailing blanks may be missing.
func cutAtOffsets(line string, a answer, delimiter string, cells []string) bool {
	position := 0 // in units, of the start of line
	ascii := asciiPrefix(line)
	take := func(end int) (taken string) {
		i := max(0, min(end-position, ascii))
		if position += i; position == end {
			taken, line, ascii = line[:i], line[i:], ascii-i
			return taken
		}
		for ; position < end && i < len(line); position++ {
			if line[i] < utf8.RuneSelf {
				i++
				continue
			}
			r, size := utf8.DecodeRuneInString(line[i:])
			i, position = i+size, position+utf16.RuneLen(r)-1
		}
		taken, line, ascii = line[:i], line[i:], asciiPrefix(line[i:])
		return taken
	}
	if take(a.offsets[0]); position > a.offsets[0] {
		return false
	}
	for i, next := range a.offsets[1:] {
		if next <= a.offsets[i] {
			return false
		}
		if cells[i] = take(next - len(delimiter)); take(next) != delimiter || position > next {
			return false
		}
	}
	cells[len(cells)-1] = line
	return true
}

// asciiPrefix returns how many of the first bytes are a unit each. It looks at eight at a time.
func asciiPrefix(s string) int {
	n := 0
	for n+8 <= len(s) && binary.LittleEndian.Uint64([]byte(s[n:n+8]))&0x8080808080808080 == 0 {
		n += 8
	}
	for n < len(s) && s[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// cutAtDelimiters cuts a line of ET_DATA. Its last cell may hold the delimiter.
func cutAtDelimiters(line string, _ answer, delimiter string, cells []string) bool {
	for i := range cells[1:] {
		var found bool
		if cells[i], line, found = strings.Cut(line, delimiter); !found {
			return false
		}
	}
	cells[len(cells)-1] = line
	return true
}

// ambiguous reports whether a line has more delimiters than its free text explains.
func (g group) ambiguous(a answer, cells []string, delimiter string) bool {
	last, free := len(cells)-1, g.columns[len(g.columns)-1]
	return last > 0 && strings.Contains(cells[last], delimiter) && (free.Key || a.fields[last] != free.Name)
}

func (g group) value(c *data.Column, raw string) (data.Value, error) {
	s := strings.TrimRight(raw, " ")
	switch {
	case c.Kind.Numeric():
		return g.number(c, strings.TrimLeft(s, " "))
	case c.Kind == data.Timestamp:
		return timestamp(c, s)
	case c.Kind == data.Binary:
		return g.binary(c, s)
	case c.Length > 0 && len(s) > c.Length && data.Width(s) > c.Length:
		return "", fmt.Errorf("%q is longer than the field's %d characters", s, c.Length)
	case c.Key:
	case c.Kind == data.Date && (s == "" || s == "00000000"), c.Kind == data.Time && s == "":
		return data.Null, nil
	}
	return data.Value(s), nil
}

var errOverflow = errors.New("SAP's read module has too little room for this number and cut it; " +
	"a module with more room, such as /SAPDS/RFC_READ_TABLE2, can be set as read_module")

func (g group) number(c *data.Column, s string) (data.Value, error) {
	if strings.Contains(s, "*") {
		return "", fmt.Errorf("the value overflowed to %q: %w", s, errOverflow)
	}
	if s == "" && !c.Key {
		return data.Null, nil
	}
	if digits, negative := strings.CutSuffix(s, "-"); negative {
		s = "-" + digits
	}
	switch {
	case c.Kind == data.Float:
		f, err := strconv.ParseFloat(s, 64)
		if err != nil {
			return "", fmt.Errorf("%q is not a number", s)
		}
		return data.Value(strconv.FormatFloat(f, 'g', -1, 64)), nil
	case c.Kind == data.DecFloat:
		if _, _, err := big.ParseFloat(s, 10, 0, big.ToZero); err != nil {
			return "", fmt.Errorf("%q is not a number", s)
		}
		if len(s) >= c.Length {
			return "", fmt.Errorf("%s fills all the room that SAP's read module has for it, so it may have been rounded", s)
		}
		return data.Value(s), nil
	case g.long:
		// ET_DATA has numbers in the user's format. Here they only serve to find
		// the row, so a wrong reading shows as a key that is missing.
		digits := data.PadZeros(onlyDigits(s), c.Scale+1)
		point := len(digits) - c.Scale
		s = s[:strings.LastIndex(s, "-")+1] + digits[:point] + "." + digits[point:]
	}
	return c.Number(s)
}

func onlyDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s)
}

// timestamp takes the ISO spelling and the compact one with a comma.
func timestamp(c *data.Column, s string) (data.Value, error) {
	d := onlyDigits(s)
	switch {
	case strings.Trim(d, "0") == "" && c.Key:
		return "", nil
	case strings.Trim(d, "0") == "":
		return data.Null, nil
	case len(d) != len(onlyDigits(data.TimestampLayout)):
		return "", fmt.Errorf("%q is not a whole time stamp", s)
	}
	return data.Value(d[:4] + "-" + d[4:6] + "-" + d[6:8] + " " + d[8:10] + ":" + d[10:12] + ":" + d[12:14] + "." + d[14:]), nil
}

func (g group) binary(c *data.Column, s string) (data.Value, error) {
	switch {
	case strings.Trim(s, "0123456789ABCDEF") != "":
		return "", fmt.Errorf("%.40q is not hexadecimal", s)
	case g.blurred:
	case len(s)%2 != 0, c.Type == "RAW" && len(s) != 2*c.Length:
		return "", fmt.Errorf("only a part of the value arrived: %.40q", s)
	}
	return data.Value(s), nil
}
