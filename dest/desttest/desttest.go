// Package desttest is the conformance suite of destinations. One joins it with
//
//	desttest.Run(t, desttest.Subject{New: ...})
package desttest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/spool"
)

// Subject is a type of destination under test.
type Subject struct {
	// New returns a destination and a location whose database does not exist yet.
	New func(t *testing.T) Instance
	// OneDatabase is that of the connector.
	OneDatabase bool
	// TableByTable is set where no transaction spans the tables of a group.
	TableByTable bool
	// ReplaceLeavesGap is set where a table must go before its new rows can come.
	ReplaceLeavesGap bool
	// Skip names the cases that the destination cannot pass, and says why.
	Skip map[string]string
}

// Instance is one destination under test.
type Instance struct {
	Destination connect.Destination
	At          connect.Location
	// Scanner reads the tables back. It is the destination itself, or else an
	// independent reader.
	Scanner connect.Scanner
	// MakeForeign makes a table as another program would, in a schema that exists.
	MakeForeign func(table string) error
	// Fail makes the n-th step from now fail, counted from 1: a statement, request
	// or file operation. mend ends that, and reports whether the step was reached.
	// Fail is nil for a real service.
	Fail func(n int, fault Fault) (mend func() (reached bool))
}

type testCase struct {
	name string
	run  func(*testing.T, *harness)
}

var cases = []testCase{
	{"replace", testReplace},
	{"merge", testMerge},
	{"append", testAppend},
	{"append new", testAppendNew},
	{"layout", testLayout},
	{"no files", testNoFiles},
	{"no key", testNoKey},
	{"several files", testSeveralFiles},
	{"extreme values", testExtremeValues},
	{"every kind as key", testEveryKindAsKey},
	{"awkward names", testAwkwardNames},
	{"names in any case", testNamesInAnyCase},
	{"keys are exact", testKeysAreExact},
	{"added and removed columns", testAddedAndRemovedColumns},
	{"widened columns", testWidenedColumns},
	{"incompatible layouts", testIncompatible},
	{"deletions", testDeletions},
	{"deletion after the rows", testDeletionAfterRows},
	{"inspect", testInspect},
	{"schemas are apart", testSchemasAreApart},
	{"no database", testNoDatabase},
	{"moved", testMoved},
	{"another owner", testAnotherOwner},
	{"foreign table", testForeignTable},
	{"repeated publish", testRepeatedPublish},
	{"atomic group", testAtomicGroup},
	{"failure at each step", testFailureAtEachStep},
	{"damaged spool", testDamagedSpool},
	{"cancelled", testCancelled},
	{"side by side", testSideBySide},
	{"drop", testDrop},
	{"retire", testRetire},
	{"retire the database", testRetireDatabase},
	{"scan pages", testScanPages},
	{"scan stops", testScanStops},
	{"random writes", testRandomWrites},
}

// Run runs every case on a new instance.
func Run(t *testing.T, subject Subject) {
	for name := range subject.Skip {
		if !slices.ContainsFunc(cases, func(c testCase) bool { return c.name == name }) {
			t.Errorf("there is no case %q to skip", name)
		}
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if reason, ok := subject.Skip[c.name]; ok {
				t.Skip(reason)
			}
			c.run(t, newHarness(t, subject))
		})
	}
}

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
	Context() context.Context
}

type rows = [][]data.Value

const null = data.Null

var owner = connect.Owner{Task: "ledger", System: "PRD"}

// items is the layout of most cases.
var items = data.Schema{
	{Name: "DOC", Description: "Document", Kind: data.Text, Length: 10, Key: true},
	{Name: "ITEM", Description: "Item", Kind: data.Digits, Length: 1, Key: true},
	{Name: "NOTE", Description: "Note", Kind: data.Text, Length: 20},
}

// harness plays the engine's part: it spools rows and keeps track of run ids.
type harness struct {
	Instance
	subject Subject
	t       tester
	spool   string
	runs    int
	last    map[string]string // the run id that each table carries
}

func newHarness(t *testing.T, subject Subject) *harness {
	return &harness{Instance: subject.New(t), subject: subject, t: t, spool: t.TempDir(), last: map[string]string{}}
}

// inSchema returns a harness for an empty schema of the same database.
func (h *harness) inSchema(schema string) *harness {
	other := *h
	other.At.Schema, other.last = schema, map[string]string{}
	return &other
}

func (h *harness) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatalf("unexpected error: %v", err)
	}
}

func (h *harness) equal(what string, want, got any) {
	h.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		h.t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// wantError expects an error that wraps want, or any error if want is nil.
func (h *harness) wantError(err, want error) {
	h.t.Helper()
	if err == nil || (want != nil && !errors.Is(err, want)) {
		h.t.Fatalf("got the error %v, want one (%v)", err, want)
	}
}

func (h *harness) files(columns data.Schema, content rows) []string {
	h.t.Helper()
	writer := spool.NewWriter(h.spool, columns)
	err := writer.Write(data.BatchOf(columns, content))
	spooled, closing := writer.Close()
	h.must(errors.Join(err, closing))
	return spooled.Files
}

func (h *harness) write(table string, mode connect.Mode, columns data.Schema, content rows) connect.Write {
	h.t.Helper()
	return connect.Write{
		Table: table, Source: data.Table{Name: "SOURCE", Description: "The source's table", Class: "TRANSP"},
		Columns: columns, Mode: mode, Files: h.files(columns, content), Expect: h.last[table],
	}
}

// group returns the writes as the group of a new run.
func (h *harness) group(writes ...connect.Write) connect.Group {
	h.runs++
	return connect.Group{At: h.At, CreateDatabase: true, Tables: writes, Mark: connect.Mark{
		Owner: owner, RunID: fmt.Sprint("run-", h.runs),
		Source:    connect.Identity{SystemID: "PRD", Client: "100", User: "O'NEIL", Release: "758"},
		ReadBegan: time.Date(2026, 1, 31, 23, 59, h.runs, 123456789, time.FixedZone("", 3600)),
	}}
}

func (h *harness) try(group connect.Group) ([]connect.Outcome, error) {
	outcomes, err := h.Destination.Publish(h.t.Context(), group)
	if err == nil {
		for _, w := range group.Tables {
			h.last[w.Table] = group.Mark.RunID
		}
	}
	return outcomes, err
}

// publish returns the outcome of the first write.
func (h *harness) publish(writes ...connect.Write) connect.Outcome {
	h.t.Helper()
	outcomes, err := h.try(h.group(writes...))
	h.must(err)
	h.equal("number of outcomes", len(writes), len(outcomes))
	return outcomes[0]
}

func (h *harness) refuses(writes ...connect.Write) {
	h.t.Helper()
	h.refusesWith(nil, writes...)
}

func (h *harness) refusesWith(want error, writes ...connect.Write) {
	h.t.Helper()
	_, err := h.try(h.group(writes...))
	h.wantError(err, want)
}

func (h *harness) inspect(tables ...string) map[string]connect.Stored {
	h.t.Helper()
	stored, err := h.Destination.Inspect(h.t.Context(), h.At, tables)
	h.must(err)
	return stored
}

func (h *harness) scan(table string, columns data.Schema, offset, limit int64) rows {
	h.t.Helper()
	var batches []data.Batch
	scan := connect.Scan{At: h.At, Table: table, Columns: columns, Offset: offset, Limit: limit}
	h.must(h.Scanner.Scan(h.t.Context(), scan, func(b data.Batch) error {
		batches = append(batches, b)
		return nil
	}))
	var all rows
	for _, b := range batches {
		for i := range b.Len() {
			all = append(all, b.Row(i))
		}
	}
	return all
}

// holds expects the table to carry the last run's id and these rows, in any order.
func (h *harness) holds(table string, want rows) {
	h.t.Helper()
	stored := h.inspect(table)[table]
	h.equal("run id of "+table, h.last[table], stored.Mark.RunID)
	h.equal("row count of "+table, int64(len(want)), stored.Rows)
	h.equal("rows of "+table, sorted(want), sorted(h.scan(table, stored.Columns, 0, 0)))
}

func sorted(all rows) rows {
	return slices.SortedFunc(slices.Values(all), slices.Compare)
}
