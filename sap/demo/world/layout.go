package world

import "slices"

// layout pairs the fields of a computed table with the way each is derived from an R.
type layout[R any] struct {
	fields []Field
	values []func(*R) string
}

func (l *layout[R]) add(f Field, value func(*R) string) {
	l.fields, l.values = append(l.fields, f), append(l.values, value)
}

func (l *layout[R]) constant(f Field, value string) {
	l.add(f, func(*R) string { return value })
}

func (l *layout[R]) initial(fields ...Field) {
	for _, f := range fields {
		l.constant(f, f.Initial())
	}
}

// borrow adds fields as another table has them.
func (l *layout[R]) borrow(from *layout[R], names ...string) {
	for _, name := range names {
		i := from.index(name)
		l.add(from.fields[i], from.values[i])
	}
}

// derived makes a table whose key does not follow the documents that it is derived from.
// All of its rows are computed for each read.
func derived[R any](name, text string, l *layout[R], each func(w *World, at moment, add func(R))) source {
	return listed(name, text, l.fields, func(w *World, at moment) []Row {
		var rows []Row
		each(w, at, func(r R) {
			row := make(Row, len(l.values))
			for i, value := range l.values {
				row[i] = value(&r)
			}
			rows = append(rows, row)
		})
		return rows
	}).changing()
}

func (l *layout[R]) index(name string) int {
	return slices.IndexFunc(l.fields, func(f Field) bool { return f.Name == name })
}

type record[R any] struct {
	layout *layout[R]
	row    R
}

func (r *record[R]) Value(field int) string { return r.layout.values[field](&r.row) }

// appendRows appends n rows in one allocation.
func (l *layout[R]) appendRows(dst []Record, n int, row func(i int) R) []Record {
	records := make([]record[R], n)
	for i := range records {
		records[i] = record[R]{l, row(i)}
		dst = append(dst, &records[i])
	}
	return dst
}

func (l *layout[R]) appendRow(dst []Record, row R) []Record {
	return append(dst, &record[R]{l, row})
}

// shape is the size that filler brings a table up to.
type shape struct {
	fields, width, packed int
	// currency is the table whose field WAERS the amounts refer to.
	currency string
}

// fill appends invented fields, ZZ001 and so on, until the table has the given shape.
// Most stay initial, as in a real table; some hold values, and some NULL.
func (l *layout[R]) fill(s shape, diceOf func(*R) dice) {
	for _, f := range l.fields {
		s.fields--
		s.width -= f.Length
		if f.Kind() == Packed {
			s.packed--
		}
	}
	for i, f := range fillerFields(s) {
		switch values := fillerValues(f, dice(i)); {
		case i%5 == 0:
			l.add(f, func(r *R) string { return pick(diceOf(r), 1000+i, values) })
		case i%23 == 22:
			values = []string{Null, f.Initial(), values[1]}
			l.add(f, func(r *R) string { return pick(diceOf(r), 1000+i, values) })
		default:
			l.initial(f)
		}
	}
}

func fillerFields(s shape) []Field {
	fields := make([]Field, s.fields)
	var texts []*Field
	for i := range fields {
		name, text := "ZZ"+digits(i+1, 3), numbered("Additional Field ", i+1)
		switch isPacked := (i+1)*s.packed/s.fields > i*s.packed/s.fields; {
		case isPacked && i%4 == 0:
			fields[i] = packed(name, "DEC", 9, 3, text)
		case isPacked:
			fields[i] = packed(name, "CURR", 13, 2, text).ref(s.currency, "WAERS")
		case i%11 == 4:
			fields[i] = dats(name, text)
		case i%11 == 8:
			fields[i] = numc(name, 3, text)
		default:
			fields[i] = char(name, 1, text)
			texts = append(texts, &fields[i])
		}
		s.width -= fields[i].Length
	}
	// The text fields share the width that is left, unevenly.
	growth := []int{0, 3, 1, 9, 0, 2, 5}
	for i := 0; s.width > 0; i++ {
		more := min(growth[(i%len(texts))%len(growth)], s.width)
		texts[i%len(texts)].Length += more
		s.width -= more
	}
	return fields
}

// fillerValues returns the values that a filler field chooses from, the initial one first.
func fillerValues(f Field, d dice) []string {
	const letters = "ABCDEFGHKLMNPRSTUVWXYZ0123456789"
	values := []string{f.Initial()}
	for i := range 7 {
		switch f.Kind() {
		case Packed:
			values = append(values, decimal(d.below(i, 2_000_000)-500_000, f.Decimals))
		case Date:
			values = append(values, (date(2020, 1, 1) + day(d.below(i, 1400))).String())
		case Digits:
			values = append(values, digits(d.below(i, 1000), f.Length))
		default:
			text := make([]byte, 1+d.below(i, f.Length))
			for j := range text {
				text[j] = letters[d.roll(i).below(j, len(letters))]
			}
			values = append(values, string(text))
		}
	}
	return values
}
