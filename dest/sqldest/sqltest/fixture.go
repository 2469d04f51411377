package sqltest

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/spool"
	"spile/dest/sqldest/standin"
)

// Rows is rows of a table.
type Rows = [][]data.Value

// Amounts is the layout of most cases.
var Amounts = data.Schema{
	{Name: "K", Description: `It's the \ key`, Kind: data.Text, Length: 4, Key: true},
	{Name: "AMOUNT", Description: "Amount", Kind: data.Decimal, Length: 13, Scale: 2},
}

var owner = connect.Owner{Task: "ledger", System: "PRD"}

// Fixture is a destination on a stand-in, and the table T in it.
type Fixture struct {
	connect.Destination
	Server StandIn
	At     connect.Location
	// Spool is the folder for spool files.
	Spool string

	t       *testing.T
	subject Subject
}

// New starts a stand-in. The values replace its settings.
func (s Subject) New(t *testing.T, values ...connect.Values) *Fixture {
	f := &Fixture{Server: s.start(t), At: connect.Location{Database: "audit", Schema: "PRD"}, Spool: t.TempDir(), t: t, subject: s}
	return f.With(values...)
}

// With returns another client of the same stand-in.
func (f *Fixture) With(values ...connect.Values) *Fixture {
	other := *f
	var err error
	other.Destination, err = f.subject.Open(append([]connect.Values{f.Server.Values()}, values...)...)
	Must(f.t, err)
	return &other
}

// Group returns a run's write to T.
func (f *Fixture) Group(run, expect string, mode connect.Mode, columns data.Schema, rows Rows) connect.Group {
	return connect.Group{
		At: f.At, CreateDatabase: true, Mark: connect.Mark{RunID: run, Owner: owner},
		Tables: []connect.Write{{
			Table: "T", Source: data.Table{Description: "Items"}, Columns: columns, Mode: mode, Files: f.files(columns, rows), Expect: expect,
		}},
	}
}

func (f *Fixture) files(columns data.Schema, rows Rows) []string {
	w := spool.NewWriter(f.Spool, columns)
	Must(f.t, w.Write(data.BatchOf(columns, rows)))
	spooled, err := w.Close()
	Must(f.t, err)
	return spooled.Files
}

// Try publishes a group.
func (f *Fixture) Try(group connect.Group) error {
	_, err := f.Publish(f.t.Context(), group)
	return err
}

// Add merges a row whose key is the run's id.
func (f *Fixture) Add(run, expect string) error {
	return f.Try(f.Group(run, expect, connect.Merge, Amounts, Rows{{data.Value(run), "1.50"}}))
}

func (f *Fixture) stored() (connect.Stored, bool) {
	stored, err := f.Inspect(f.t.Context(), f.At, []string{"T"})
	Must(f.t, err)
	table, ok := stored["T"]
	return table, ok
}

func (f *Fixture) scan(columns data.Schema, offset, limit int64) (rows Rows, err error) {
	scan := connect.Scan{At: f.At, Table: "T", Columns: columns, Offset: offset, Limit: limit}
	err = f.Destination.(connect.Scanner).Scan(f.t.Context(), scan, func(b data.Batch) error {
		for i := range b.Len() {
			rows = append(rows, b.Row(i))
		}
		return nil
	})
	return rows, err
}

// Equal ends the test at a difference.
func (f *Fixture) Equal(what string, want, got any) {
	f.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// Holds expects T to carry the run's id, and these rows in this order.
func (f *Fixture) Holds(run string, want Rows) {
	f.t.Helper()
	stored, _ := f.stored()
	f.Equal("run id", run, stored.Mark.RunID)
	rows, err := f.scan(stored.Columns, 0, 0)
	Must(f.t, err)
	f.Equal("rows", want, rows)
}

// Table returns T as the stand-in has it.
func (f *Fixture) Table() standin.Table {
	f.t.Helper()
	table, ok := f.Server.Table(f.subject.Fold(f.At.Database), f.subject.Fold(f.At.Schema), "T")
	f.Equal("the table exists", true, ok)
	return table
}

// comments returns the comment of each of T's columns.
func (f *Fixture) comments() map[string]string {
	comments := map[string]string{}
	for _, c := range f.Table().Columns {
		comments[c.Name] = c.Comment
	}
	return comments
}

// ByHand runs a statement in which the first verb is T, and the others are the names given.
func (f *Fixture) ByHand(format string, names ...string) {
	f.t.Helper()
	args := []any{f.subject.quote(f.At.Schema, "T")}
	for _, name := range names {
		args = append(args, f.subject.quote(name))
	}
	f.run(f.At.Database, fmt.Sprintf(format, args...))
}

func (f *Fixture) run(database, statement string) {
	f.t.Helper()
	Must(f.t, f.subject.ByHand(f.t.Context(), f.Destination, database, statement))
}

// Once has act called before the next statement that begins with prefix.
func (f *Fixture) Once(prefix string, act func()) {
	var done atomic.Bool
	f.Server.Before(func(statement string) {
		if strings.HasPrefix(statement, prefix) && !done.Swap(true) {
			act()
		}
	})
}

// with returns the columns after a change to one of them.
func with(columns data.Schema, i int, change func(*data.Column)) data.Schema {
	columns = slices.Clone(columns)
	change(&columns[i])
	return columns
}
