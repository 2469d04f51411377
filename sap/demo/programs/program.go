// Package programs holds the demo system's reports: their selection screens, the rows
// that they compute from a world, and the lists that they print.
package programs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"spile/sap/demo/world"
)

// Program is an executable program.
type Program struct {
	Name, Title string
	// Transaction, if set, starts the program.
	Transaction string
	Parameters  []Parameter
	Variants    []Variant
	run         func(*world.World, Selection) (Output, error)
}

// Parameter is a field of a selection screen.
type Parameter struct {
	world.Field
	// Like names a dictionary field, as in BKPF-BUKRS.
	Like      string
	Range     bool
	Mandatory bool
	Default   []Option
}

// Variant is a saved selection.
type Variant struct {
	Name, Text string
	// Transaction, if set, is a parameter transaction that starts with the variant.
	Transaction string
	Values      func(now time.Time) Selection
}

// Output is what a run shows: an ALV table, or plain lines, or nothing.
type Output struct {
	Table *Table
	Lines []string
	// Messages are shown in the status bar, or in a job's log.
	Messages []string
	// Takes is how long a job needs for the run.
	Takes time.Duration
}

// Table is what a program hands to ALV.
type Table struct {
	Columns []Column
	Rows    []world.Row
	// Subtotals asks for totals for each value of the first column.
	Subtotals bool
}

// Column is a field of a Table. The RefField of an amount names its currency's column.
type Column struct {
	world.Field
	Heading string
	Summed  bool
}

// Abort is an error message with which a program ends.
type Abort string

func (a Abort) Error() string { return string(a) }

// All holds every program.
var All = []Program{balances, purchaseOrders, letter, aborting, waiting}

// Find returns the named program.
func Find(name string) (Program, bool) {
	i := slices.IndexFunc(All, func(p Program) bool { return p.Name == name })
	if i < 0 {
		return Program{}, false
	}
	return All[i], true
}

// Defaults returns the values that the selection screen starts with.
func (p Program) Defaults() Selection {
	s := Selection{}
	for _, parameter := range p.Parameters {
		s[parameter.Name] = parameter.Default
	}
	return s
}

// Variant returns the values of the named variant.
func (p Program) Variant(name string, now time.Time) (Selection, bool) {
	i := slices.IndexFunc(p.Variants, func(v Variant) bool { return v.Name == name })
	if i < 0 {
		return nil, false
	}
	return p.Variants[i].Values(now), true
}

// Run runs the program with exactly the given values. It ignores unknown names, as SUBMIT does.
func (p Program) Run(w *world.World, given Selection) (Output, error) {
	s := Selection{}
	for _, parameter := range p.Parameters {
		options, err := parameter.accept(given[parameter.Name])
		if err != nil {
			return Output{}, err
		}
		s[parameter.Name] = options
	}
	return p.run(w, s)
}

// Register lists the programs, their transactions and their variants in a world's tables.
func Register(w *world.World) {
	rows := map[string][]world.Row{}
	add := func(table string, row ...string) { rows[table] = append(rows[table], row) }
	for _, p := range All {
		add("TRDIR", p.Name, "1", "")
		add("TRDIRT", p.Name, "E", p.Title)
		if p.Transaction != "" {
			add("TSTC", p.Transaction, p.Name, "1000", "", "80", "")
			add("TSTCT", "E", p.Transaction, p.Title)
		}
		for _, v := range p.Variants {
			add("VARID", world.Client, p.Name, v.Name)
			add("VARIT", world.Client, "E", p.Name, v.Name, v.Text)
			if v.Transaction != "" {
				add("TSTC", v.Transaction, "", "0000", "", "02", "")
				add("TSTCT", "E", v.Transaction, p.Title+": "+v.Text)
				add("TSTCP", v.Transaction, fmt.Sprintf("/*START_REPORT D_SREPOVARI-REPORT=%s;D_SREPOVARI-VARIANT=%s;", p.Name, v.Name))
			}
		}
	}
	for table, added := range rows {
		w.Extend(table, func() []world.Row { return added })
	}
}

// read passes the named fields of each row of a table to yield, which must not keep them.
func read(w *world.World, table, fields string, yield func(world.Row)) error {
	all, err := w.Fields(table)
	if err != nil {
		return err
	}
	var positions []int
	for name := range strings.FieldsSeq(fields) {
		i := slices.IndexFunc(all, func(f world.Field) bool { return f.Name == name })
		if i < 0 {
			return fmt.Errorf("%s has no field %s", table, name)
		}
		positions = append(positions, i)
	}
	row := make(world.Row, len(positions))
	return w.Scan(world.Query{Table: table}, func(r world.Record) bool {
		for i, position := range positions {
			if row[i] = r.Value(position); row[i] == world.Null {
				row[i] = all[position].Initial()
			}
		}
		yield(row)
		return true
	})
}
