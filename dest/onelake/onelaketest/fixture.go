package onelaketest

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/durable"
	"spile/core/spool"
	"spile/dest/onelake"
)

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError expects an error that has a text and, unless want is nil, wraps want.
func WantError(t testing.TB, err, want error, text string) {
	t.Helper()
	if err == nil || (want != nil && !errors.Is(err, want)) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want %v with %q", err, want, text)
	}
}

// Config returns a connector's defaults, changed by values, with a new state folder.
func Config(t testing.TB, connector connect.Connector[connect.Destination], values connect.Values) connect.Config {
	return connect.Config{Name: "test", Values: connector.Settings.Resolve(values), StateDir: t.TempDir(), Now: time.Now}
}

// Real returns the settings in an environment variable, as an inline table of TOML,
// and their store. Without the variable it skips the test.
func Real(t *testing.T, variable string, connector connect.Connector[connect.Destination], kind onelake.Kind) (connect.Values, onelake.Store) {
	if os.Getenv(variable) == "" {
		t.Skip(variable + " is not set")
	}
	var file struct{ Settings map[string]any }
	if _, err := toml.Decode("settings = "+os.Getenv(variable), &file); err != nil { // the error might repeat a secret
		t.Fatalf(`%s must be of the form {key = "value", key = "value"}`, variable)
	}
	values := connect.Values{}
	for _, s := range connector.Settings {
		if value, ok := file.Settings[s.Key]; ok {
			var err error
			values[s.Key], err = s.Parse(fmt.Sprint(value))
			Must(t, err)
		}
	}
	store, err := onelake.Open(Config(t, connector, values), kind)
	Must(t, err)
	return values, store
}

// NewSchema returns a location that no other test has.
func NewSchema() connect.Location { return connect.Location{Schema: "SPILE_" + rand.Text()[:8]} }

// Spool writes rows to spool files.
func Spool(t testing.TB, columns data.Schema, rows [][]data.Value) []string {
	writer := spool.NewWriter(t.TempDir(), columns)
	err := writer.Write(data.BatchOf(columns, rows))
	spooled, closing := writer.Close()
	Must(t, errors.Join(err, closing))
	return spooled.Files
}

// Table plays the engine's part for the table PRD.T.
type Table struct {
	T           testing.TB
	Destination connect.Destination
	Columns     data.Schema
	// Expect is the run id that the next write expects.
	Expect string
}

// At and Owner are those of a [Table].
var (
	At    = connect.Location{Schema: "PRD"}
	Owner = connect.Owner{Task: "ledger", System: "PRD"}
)

// Group returns the write of a new run.
func (t *Table) Group(mode connect.Mode, rows ...[]data.Value) connect.Group {
	return connect.Group{
		At: At, Mark: connect.Mark{Owner: Owner, RunID: fmt.Sprint("run-", rand.Text()[:6])},
		Tables: []connect.Write{{Table: "T", Columns: t.Columns, Mode: mode, Files: Spool(t.T, t.Columns, rows), Expect: t.Expect}},
	}
}

// Try publishes a group.
func (t *Table) Try(group connect.Group) (connect.Outcome, error) {
	outcomes, err := t.Destination.Publish(t.T.Context(), group)
	if err != nil {
		return connect.Outcome{}, err
	}
	t.Expect = group.Mark.RunID
	return outcomes[0], nil
}

// Publish writes rows, and must succeed.
func (t *Table) Publish(mode connect.Mode, rows ...[]data.Value) connect.Outcome {
	t.T.Helper()
	outcome, err := t.Try(t.Group(mode, rows...))
	Must(t.T, err)
	return outcome
}

// Inspect returns the table as the destination shows it.
func (t *Table) Inspect() connect.Stored {
	t.T.Helper()
	stored, err := t.Destination.Inspect(t.T.Context(), At, []string{"T"})
	Must(t.T, err)
	return stored["T"]
}

// Read returns some of the table's rows. A limit of 0 is none.
func (t *Table) Read(from connect.Scanner, offset, limit int64) (rows [][]data.Value) {
	t.T.Helper()
	scan := connect.Scan{At: At, Table: "T", Columns: t.Columns, Offset: offset, Limit: limit}
	Must(t.T, from.Scan(t.T.Context(), scan, func(batch data.Batch) error {
		for i := range batch.Len() {
			rows = append(rows, batch.Row(i))
		}
		return nil
	}))
	return rows
}

// Holds expects the table to have these rows, in this order.
func (t *Table) Holds(from connect.Scanner, want ...[]data.Value) {
	t.T.Helper()
	if got := t.Read(from, 0, 0); fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.T.Fatalf("the table holds %d rows %.500s, want %d rows %.500s", len(got), fmt.Sprintf("%q", got), len(want), fmt.Sprintf("%q", want))
	}
}

// ClearsLeftovers makes local files, and expects a publish to remove them.
func (t *Table) ClearsLeftovers(paths ...string) {
	for _, path := range paths {
		Must(t.T, durable.WriteFile(path, nil))
	}
	t.Publish(connect.Merge)
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			t.T.Errorf("%s is still there", path)
		}
	}
}

// RemoveSchemas deletes from a folder all that a case of the suite made at a location.
func RemoveSchemas(ctx context.Context, t testing.TB, store onelake.Store, dir string, at connect.Location) {
	folders, err := onelake.ListFolders(ctx, store, dir)
	Must(t, err)
	for _, name := range folders.Names {
		if path, _ := folders.Find(name); strings.HasPrefix(strings.ToUpper(name), at.Schema) {
			Must(t, store.RemoveAll(ctx, path))
		}
	}
}

// Main runs a package's tests with fewer random histories than rapid's 100,
// since the suite runs several times. The flag -rapid.checks still counts.
func Main(m *testing.M) {
	if err := flag.Set("rapid.checks", "15"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
