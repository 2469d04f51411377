package duckdb_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/core/spool"
	"spile/dest/desttest"
	"spile/dest/duckdb"
)

// The database is named like its schema, which DuckDB finds ambiguous.
var at = connect.Location{Database: "demo", Schema: "DEMO"}

var columns = data.Schema{
	{Name: "K", Description: "It's the key", Kind: data.Text, Key: true},
	{Name: "AMOUNT", Description: "Amount", Kind: data.Decimal, Length: 23, Scale: 2},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error, text string) {
	t.Helper()
	if err == nil || (want != nil && !errors.Is(err, want)) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want %v with %q", err, want, text)
	}
}

type fixture struct {
	connect.Destination
	t      *testing.T
	folder string
}

func open(t *testing.T, folder, lockWait string) fixture {
	d, err := duckdb.Connector.Open(connect.Config{Values: connect.Values{"folder": folder, "lock_wait": lockWait}})
	must(t, err)
	return fixture{d, t, folder}
}

// published returns a destination whose table T was written by the run "1".
func published(t *testing.T) fixture {
	f := open(t, t.TempDir(), "0s")
	must(t, f.publish(f.group("1", "")))
	return f
}

func (f fixture) path() string { return filepath.Join(f.folder, "demo.duckdb") }

func (f fixture) group(run, expect string) connect.Group {
	w := spool.NewWriter(f.t.TempDir(), columns)
	must(f.t, w.Write(data.BatchOf(columns, [][]data.Value{{data.Value(run), "1.50"}})))
	rows, err := w.Close()
	must(f.t, err)
	return connect.Group{
		At: at, CreateDatabase: true, Mark: connect.Mark{RunID: run, Owner: connect.Owner{Task: "t", System: "s"}},
		Tables: []connect.Write{{
			Table: "T", Source: data.Table{Description: "Items"}, Columns: slices.Clone(columns),
			Mode: connect.Merge, Files: rows.Files, Expect: expect,
		}},
	}
}

func (f fixture) publish(group connect.Group) error {
	_, err := f.Publish(f.t.Context(), group)
	return err
}

func (f fixture) stored() (connect.Stored, bool) {
	stored, err := f.Inspect(f.t.Context(), at, []string{"T"})
	must(f.t, err)
	table, ok := stored["T"]
	return table, ok
}

func (f fixture) scan(each func(data.Batch) error) error {
	return f.Destination.(connect.Scanner).Scan(f.t.Context(), connect.Scan{At: at, Table: "T", Columns: columns}, each)
}

// byHand runs SQL on the file, as a user would.
func (f fixture) byHand(statements string) [][]string {
	db, err := duck.Open(f.t.TempDir())
	must(f.t, err)
	must(f.t, db.Exec(f.t.Context(), "ATTACH "+duck.Literal(f.path())+" AS db; USE db.DEMO"))
	rows, err := db.Strings(f.t.Context(), statements)
	must(f.t, errors.Join(err, db.Close()))
	return rows
}

func (f fixture) wantFiles(want ...string) {
	f.t.Helper()
	entries, err := os.ReadDir(f.folder)
	must(f.t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("the folder holds %q, want %q", got, want)
	}
}

func TestConformance(t *testing.T) {
	desttest.Run(t, desttest.Subject{New: func(t *testing.T) desttest.Instance {
		f := open(t, t.TempDir(), "0s")
		faulty := &interrupted{Destination: f.Destination}
		return desttest.Instance{
			Destination: faulty, Scanner: f.Destination.(connect.Scanner), At: at, Fail: faulty.fail,
			MakeForeign: func(table string) error {
				f.byHand("CREATE TABLE " + duck.Name(table) + " AS SELECT 1 AS one")
				return nil
			},
		}
	}})
}

func TestCheck(t *testing.T) {
	f := open(t, t.TempDir(), "0s")
	for _, name := range []string{"", "..", "../x", `a\b`, "c:x", "a?", "NUL", "com1.x", "x.", " x", "a\n", strings.Repeat("x", 201)} {
		wantError(t, f.Check(connect.Location{Database: name, Schema: "S"}, "T", columns), nil, "name of a DuckDB database")
	}
	for _, name := range []string{"_SPILE", "information_schema", "pg_catalog"} {
		wantError(t, f.Check(connect.Location{Database: "d", Schema: name}, "T", columns), nil, "reserved")
	}
	wantError(t, f.Check(at, "T", data.Schema{{Name: "ROWID", Kind: data.Text}}), nil, "ROWID")
	wantError(t, f.Check(at, "T", data.Schema{{Name: "BIG", Kind: data.Decimal, Length: 39}}), nil, "BIG")
	wantError(t, open(t, "what?", "0s").Check(at, "T", columns), nil, "question mark")
}

func TestAwkwardLocations(t *testing.T) {
	folder := "O'Neil [1] a=b Müller %41 #"
	if runtime.GOOS != "windows" {
		folder += " *"
	}
	f := open(t, filepath.Join(t.TempDir(), folder, "results"), "0s")
	for _, name := range []string{"main", "temp", "system", "memory", "O'Neil [ü]", "spile destination"} {
		for _, group := range []connect.Group{f.group("1", ""), f.group("2", "1")} {
			group.At = connect.Location{Database: name, Schema: name}
			must(t, f.publish(group))
		}
		stored, err := f.Inspect(t.Context(), connect.Location{Database: name, Schema: name}, []string{"T"})
		if err != nil || stored["T"].Rows != 2 {
			t.Errorf("%s has %d rows, error %v", name, stored["T"].Rows, err)
		}
	}
}

func TestTypesAndComments(t *testing.T) {
	f := published(t)
	group := f.group("2", "1")
	group.Tables[0].Columns[1].Description = "Amount in €"
	must(t, f.publish(group))
	got := f.byHand(`SELECT table_name, '', comment FROM duckdb_tables() WHERE table_name = 'T'
		UNION ALL SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = 'T'`)
	want := [][]string{{"T", "", "Items"}, {"K", "VARCHAR", "It's the key"}, {"AMOUNT", "DECIMAL(23,2)", "Amount in €"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDroppedByHandIsMissing(t *testing.T) {
	f := published(t)
	f.byHand("DROP TABLE T")
	if _, ok := f.stored(); ok {
		t.Fatal("the table is still reported")
	}
	wantError(t, f.publish(f.group("2", "1")), connect.ErrMoved, "table T")
	must(t, f.publish(f.group("2", "")))
}

func TestReplacedByHandIsForeign(t *testing.T) {
	for _, statements := range []string{
		"CREATE OR REPLACE TABLE T AS SELECT * FROM T",
		"ALTER TABLE T RENAME TO U; CREATE VIEW T AS SELECT * FROM U",
	} {
		f := published(t)
		f.byHand(statements)
		if stored, ok := f.stored(); !ok || stored.Mark.RunID != "" {
			t.Errorf("after %s: got %+v, %t", statements, stored, ok)
		}
		wantError(t, f.publish(f.group("2", "1")), connect.ErrForeign, "table T")
	}
}

func TestAlteredByHand(t *testing.T) {
	f := published(t)
	f.byHand("ALTER TABLE T ADD COLUMN REMARK VARCHAR; COMMENT ON TABLE T IS 'mine'")
	must(t, f.publish(f.group("2", "1")))
	f.byHand("ALTER TABLE T ALTER AMOUNT TYPE DOUBLE")
	wantError(t, f.publish(f.group("3", "2")), connect.ErrIncompatible, "AMOUNT")
	wantError(t, f.scan(func(data.Batch) error { return nil }), connect.ErrIncompatible, "AMOUNT")
}

func TestNewerBookkeeping(t *testing.T) {
	f := published(t)
	f.byHand("UPDATE db._spile.format SET version = 2")
	wantError(t, f.publish(f.group("2", "1")), nil, "upgrade Spile")
	_, err := f.Inspect(t.Context(), at, []string{"T"})
	wantError(t, err, nil, "upgrade Spile")
}

func TestNotADatabase(t *testing.T) {
	f := open(t, t.TempDir(), "0s")
	must(t, os.WriteFile(f.path(), []byte("my notes"), 0o666))
	wantError(t, f.publish(f.group("1", "")), nil, f.path())
	if content, err := os.ReadFile(f.path()); string(content) != "my notes" {
		t.Errorf("the file now holds %q, error %v", content, err)
	}
}

func TestFailedFirstPublishLeavesNothing(t *testing.T) {
	f := open(t, t.TempDir(), "0s")
	group := f.group("1", "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Publish(ctx, group)
	wantError(t, err, context.Canceled, "")
	must(t, os.Remove(group.Tables[0].Files[0]))
	wantError(t, f.publish(group), nil, "spool")
	f.wantFiles()
}

func TestLeftoversAreCleared(t *testing.T) {
	f := open(t, t.TempDir(), "0s")
	must(t, os.WriteFile(f.path()+".wal", []byte("of a database that was deleted"), 0o666))
	for name, age := range map[string]time.Duration{".spile-work-dead": 48 * time.Hour, ".spile-work-live": 0, "mine": 48 * time.Hour} {
		must(t, os.Mkdir(filepath.Join(f.folder, name), 0o777))
		must(t, os.Chtimes(filepath.Join(f.folder, name), time.Time{}, time.Now().Add(-age)))
	}
	must(t, f.publish(f.group("1", "")))
	f.wantFiles(".spile-work-live", "demo.duckdb", "mine")
}

func TestWorkFolderGoesOnceItsLockIsFree(t *testing.T) {
	f := open(t, t.TempDir(), "0s")
	must(t, os.MkdirAll(filepath.Join(f.folder, ".spile-work-other", "spill"), 0o777))
	held := flock.New(filepath.Join(f.folder, ".spile-work-other.lock"))
	must(t, held.Lock())
	must(t, f.publish(f.group("1", "")))
	f.wantFiles(".spile-work-other", ".spile-work-other.lock", "demo.duckdb")

	must(t, held.Unlock())
	must(t, f.publish(f.group("2", "1")))
	f.wantFiles("demo.duckdb")
}

func TestScanLeavesTheFileFree(t *testing.T) {
	f := published(t)
	must(t, f.scan(func(data.Batch) error { return f.publish(f.group("2", "1")) }))
	if stored, _ := f.stored(); stored.Rows != 2 {
		t.Errorf("got %d rows, want 2", stored.Rows)
	}
	f.wantFiles("demo.duckdb")
}
