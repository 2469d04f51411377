package verify

import (
	"cmp"
	"slices"

	"spile/core/data"
	"spile/core/spool"
)

// matcher judges rows that come key by key, SAP's first.
type matcher struct {
	Comparison
	table *Table
	// keyAt holds the positions of the columns by which rows are matched.
	keyAt   []int
	keyless bool
	current versions
	listed  map[Kind]int

	rows, surplus *collector
}

// versions is what both sides have for one key.
type versions struct {
	key             []data.Value
	sapRows, held   int64
	sap             []data.Value
	matched         bool
	nearestMismatch []Field
}

func (c Comparison) newMatcher(table *Table) *matcher {
	m := &matcher{
		Comparison: c, table: table, keyless: len(c.Columns.Keys()) == 0, listed: map[Kind]int{},
		rows: newCollector(c.Keep, c.Columns), surplus: newCollector(c.Keep, unlimited(c.Columns.Keys())),
	}
	table.Key = c.matchedBy().Names()
	for _, name := range table.Key {
		m.keyAt = append(m.keyAt, c.Columns.Index(name))
	}
	return m
}

func (m *matcher) add(batch data.Batch) error {
	for i := range batch.Len() {
		row := batch.Row(i)
		row, side := row[:len(m.Columns)], row[len(m.Columns)]
		key := make([]data.Value, len(m.keyAt))
		for k, at := range m.keyAt {
			key[k] = row[at]
		}
		if !slices.Equal(key, m.current.key) {
			if err := m.judge(); err != nil {
				return err
			}
			m.current = versions{key: key}
		}
		if side == sapSide {
			m.current.sap = row
			m.current.sapRows++
		} else {
			m.current.hold(m.Columns, row)
		}
	}
	return cmp.Or(m.rows.flush(), m.surplus.flush())
}

// hold takes in one of the destination's rows.
func (v *versions) hold(columns data.Schema, row []data.Value) {
	if v.held++; v.sap == nil {
		return
	}
	var fields []Field
	for i, c := range columns {
		if row[i] != v.sap[i] {
			fields = append(fields, Field{Name: c.Name, SAP: spell(c, v.sap[i]), Destination: spell(c, row[i])})
		}
	}
	if len(fields) == 0 {
		v.matched = true
	} else if v.nearestMismatch == nil || len(fields) < len(v.nearestMismatch) {
		v.nearestMismatch = fields
	}
}

func spell(c data.Column, v data.Value) *string {
	if v == data.Null {
		return nil
	}
	return new(c.Display(v))
}

// judge ends the current key.
func (m *matcher) judge() error {
	v, t := m.current, m.table
	extra := v.held - v.sapRows
	if m.History && v.sapRows > 0 && extra > 0 {
		t.Repeated, extra = t.Repeated+extra, 0
	}
	switch {
	case extra < 0:
		t.Missing -= extra
		return m.report(Difference{Kind: Missing}, -extra)
	case extra > 0 && (v.sapRows == 0 || m.keyless):
		t.Surplus += extra
		return m.report(Difference{Kind: Surplus}, extra)
	case extra > 0 || v.held > 0 && !v.matched:
		t.Different++
		return m.report(Difference{Kind: Different, Fields: v.nearestMismatch}, v.held)
	}
	return nil
}

func (m *matcher) report(d Difference, rows int64) error {
	if rows > 1 {
		d.Copies = rows
	}
	d.Key = map[string]*string{}
	for k, at := range m.keyAt {
		d.Key[m.Columns[at].Name] = spell(m.Columns[at], m.current.key[k])
	}
	if m.listed[d.Kind]++; m.listed[d.Kind] <= m.Limit {
		m.table.Differences = append(m.table.Differences, d)
	}
	switch {
	case m.keyless:
	case d.Kind == Surplus:
		m.surplus.add(m.current.key)
	default:
		m.rows.add(m.current.sap)
	}
	return m.Log(d)
}

// close ends the files, and also the last key unless the rows ended in an error.
func (m *matcher) close(err error) (Remedy, error) {
	if err == nil {
		err = cmp.Or(m.judge(), m.rows.flush(), m.surplus.flush())
	}
	rows, rowsErr := m.rows.writer.Close()
	surplus, surplusErr := m.surplus.writer.Close()
	return Remedy{Rows: rows, Surplus: surplus}, cmp.Or(err, rowsErr, surplusErr)
}

// collector spools single rows.
type collector struct {
	columns data.Schema
	writer  *spool.Writer
	waiting [][]data.Value
}

func newCollector(dir string, columns data.Schema) *collector {
	return &collector{columns: columns, writer: spool.NewWriter(dir, columns)}
}

func (c *collector) add(row []data.Value) { c.waiting = append(c.waiting, row) }

func (c *collector) flush() error {
	batch := data.BatchOf(c.columns, c.waiting)
	c.waiting = nil
	return c.writer.Write(batch)
}
