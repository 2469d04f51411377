package mirror_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/desttest"
	"spile/dest/mirror"
	"spile/dest/onelake"
	"spile/dest/onelake/onelaketest"
)

type row = []data.Value

var columns = data.Schema{{Name: "DOC", Kind: data.Text, Key: true}, {Name: "NOTE", Kind: data.Text}}

// fixture is a project that writes the table PRD.T, in files of 2048 rows.
type fixture struct {
	onelaketest.Table
	store  *onelaketest.Faulty
	fabric replicator
	config connect.Config
}

func project(t *testing.T, folder string) *fixture {
	f := &fixture{Table: onelaketest.Table{T: t, Columns: columns}}
	f.config = onelaketest.Config(t, mirror.Connector, connect.Values{"file_rows": "2048"})
	f.pointAt(folder)
	return f
}

func (f *fixture) pointAt(folder string) {
	f.store, f.fabric = &onelaketest.Faulty{Store: onelake.Folder(folder)}, replicator{store: onelake.Folder(folder)}
	f.store.Lasting = true
	f.Destination = mirror.New(f.store, f.config)
}

func (f *fixture) path(name string) string { return f.store.Local("PRD.schema/T/" + name) }

// dieAt publishes a group, and is killed at the n-th operation of a kind.
func (f *fixture) dieAt(operation string, n int, fault desttest.Fault, group connect.Group) {
	f.store.Before = func(op, _ string) {
		if op == operation {
			if n--; n == 0 {
				f.store.Fail(1, fault)
			}
		}
	}
	_, err := f.Try(group)
	wantError(f.T, err, connect.ErrUnavailable, "")
	f.store.Before = nil
	f.store.Fail(0, "")
}

// reloads expects a delta to be refused, and a run that plans anew to replace the table.
func (f *fixture) reloads() {
	f.T.Helper()
	_, err := f.Try(f.Group(connect.Merge, row{"delta", ""}))
	wantError(f.T, err, connect.ErrMoved, "")
	stored := f.Inspect()
	if stored.Mark.RunID == f.Expect || stored.Rows != 0 {
		f.T.Fatalf("the table looks as if it could be continued: %+v", stored)
	}
	f.Expect = stored.Mark.RunID
	f.Publish(connect.Merge, row{"whole", ""})
	f.Publish(connect.Merge, row{"later", ""})
	f.Holds(f.fabric, row{"later", ""}, row{"whole", ""})
}

func TestIsNoScanner(t *testing.T) {
	if _, ok := project(t, t.TempDir()).Destination.(connect.Scanner); ok {
		t.Fatal("a mirror claims that it can be read back")
	}
}

func TestTableIsReloaded(t *testing.T) {
	for name, mishap := range map[string]func(*testing.T, *fixture){
		"the state is lost": func(t *testing.T, f *fixture) { must(t, os.RemoveAll(f.config.StateDir)) },
		"the keys are damaged": func(t *testing.T, f *fixture) {
			keys, _ := filepath.Glob(filepath.Join(f.config.StateDir, "tables/prd/t/*.parquet"))
			must(t, os.Truncate(keys[0], 20))
		},
		"another machine has written": func(t *testing.T, f *fixture) {
			other := project(t, f.store.String())
			other.Expect = other.Inspect().Mark.RunID
			other.Publish(connect.Merge, row{"theirs", ""})
			other.Holds(other.fabric, row{"theirs", ""})
		},
		"the destination points at an older copy": func(t *testing.T, f *fixture) {
			older := t.TempDir()
			must(t, os.CopyFS(older, os.DirFS(f.store.String())))
			f.Publish(connect.Replace, row{"elsewhere", ""})
			f.pointAt(older)
		},
		"the destination points at nothing": func(t *testing.T, f *fixture) { f.pointAt(t.TempDir()) },
		"another program has added a file": func(t *testing.T, f *fixture) {
			must(t, os.Link(f.path("00000000000000000001.parquet"), f.path("00000000000000000002.parquet")))
		},
		"the last file is gone": func(t *testing.T, f *fixture) { must(t, os.Remove(f.path("00000000000000000001.parquet"))) },
		"an overwrite was given up": func(_ *testing.T, f *fixture) {
			f.dieAt("remove", 1, desttest.ReplyLost, f.Group(connect.Replace, row{"never", ""}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := project(t, t.TempDir())
			f.Publish(connect.Merge, row{"old", ""})
			mishap(t, f)
			f.reloads()
		})
	}
}

func TestReloadCanBeRepeated(t *testing.T) {
	f := project(t, t.TempDir())
	f.Publish(connect.Merge, row{"old", ""})
	must(t, os.RemoveAll(f.config.StateDir))
	f.Expect = f.Inspect().Mark.RunID
	group := f.Group(connect.Merge, row{"whole", ""})
	f.dieAt("replace", 1, desttest.Refused, group)
	_, err := f.Try(group)
	must(t, err)
	f.Holds(f.fabric, row{"whole", ""})
}

func TestWhatNeedsNoKeysOutlastsTheState(t *testing.T) {
	f := project(t, t.TempDir())
	f.Publish(connect.Merge, row{"old", ""})
	must(t, os.RemoveAll(f.config.StateDir))
	f.Expect = f.Inspect().Mark.RunID
	f.Publish(connect.Layout)
	f.Holds(f.fabric, row{"old", ""})
	f.reloads()

	f.Columns = columns[1:]
	f.Publish(connect.Replace, row{"first"})
	must(t, os.RemoveAll(f.config.StateDir))
	f.Publish(connect.Append, row{"second"})
	f.Holds(f.fabric, row{"first"}, row{"second"})
}

func TestPublishOfSeveralFilesIsFinished(t *testing.T) {
	f := project(t, t.TempDir())
	f.Publish(connect.Append)
	var rows []row
	for i := range 5000 {
		rows = append(rows, row{data.Value(fmt.Sprintf("%04d", i)), ""})
	}
	group := f.Group(connect.Append, rows...)
	f.dieAt("rename", 2, desttest.ReplyLost, group)
	// Fabric takes what there is, even the last file.
	must(t, os.Mkdir(f.path("_FilesReadyToDelete"), 0o777))
	for n := range 3 {
		name := fmt.Sprintf("%020d.parquet", n+1)
		must(t, os.Rename(f.path(name), f.path("_FilesReadyToDelete/"+name)))
	}
	_, err := f.Try(group)
	must(t, err)
	f.Holds(f.fabric, rows...)

	// Each of a key's rows must be deleted before the upsert, also across files.
	f.Publish(connect.Append, rows...)
	f.Publish(connect.Merge, rows...)
	f.Holds(f.fabric, rows...)
}

func TestOneOfTwoRunsWins(t *testing.T) {
	f := project(t, t.TempDir())
	f.Publish(connect.Merge, row{"a", ""})
	other := project(t, f.store.String())
	must(t, os.CopyFS(other.config.StateDir, os.DirFS(f.config.StateDir)))
	other.Expect = f.Expect
	f.store.Before = func(op, path string) {
		if op == "create" && strings.HasSuffix(path, ".json") {
			other.Publish(connect.Merge, row{"first", ""})
		}
	}
	_, err := f.Try(f.Group(connect.Merge, row{"late", ""}))
	wantError(t, err, connect.ErrMoved, "another run")
	other.Publish(connect.Merge, row{"next", ""})
	other.Holds(f.fabric, row{"a", ""}, row{"first", ""}, row{"next", ""})
	if left, _ := filepath.Glob(f.path("_spile-*")); len(left) != 2 {
		t.Fatalf("more is left than two receipts: %v", left)
	}
}

func TestLoopKeepsFewFilesOfKeys(t *testing.T) {
	f := project(t, t.TempDir())
	for i := range 35 {
		f.Publish(connect.AppendNew, row{"0", ""}, row{data.Value(fmt.Sprint(i + 1)), ""})
	}
	if keys, _ := filepath.Glob(filepath.Join(f.config.StateDir, "tables/prd/t/*")); len(keys) != 3 || len(f.Read(f.fabric, 0, 0)) != 36 {
		t.Fatalf("%d files hold the keys of %d rows", len(keys), len(f.Read(f.fabric, 0, 0)))
	}
}

func TestWiderColumns(t *testing.T) {
	layout := func(text, digits, decimals int) data.Schema {
		return data.Schema{{Name: "K", Kind: data.Text, Length: text, Key: true}, {Name: "AMOUNT", Kind: data.Decimal, Length: digits, Scale: decimals}}
	}
	f := project(t, t.TempDir())
	f.Columns = layout(1, 13, 2)
	f.Publish(connect.Merge, row{"a", "99999999999.99"})
	f.Columns = layout(4, 5, 1)
	f.Publish(connect.Merge, row{"long", "0.5"})

	f.Columns = layout(4, 23, 2)
	_, err := f.Try(f.Group(connect.Merge, row{"b", "1.00"}))
	wantError(t, err, connect.ErrIncompatible, "AMOUNT would have to grow from DECIMAL(13,2) to DECIMAL(23,2)")
	f.Holds(f.fabric, row{"a", "99999999999.99"}, row{"long", "0.50"})
	f.Publish(connect.Replace, row{"b", "999999999999999999999.99"})
	f.Holds(f.fabric, row{"b", "999999999999999999999.99"})
}

func TestOverwriteWaitsUntilFabricHasDroppedTheTable(t *testing.T) {
	server, config := onelaketest.NewServer(t), onelaketest.Config(t, mirror.Connector, connect.Values{"drop_wait": "1ms"})
	f := onelaketest.Table{T: t, Columns: columns, Destination: mirror.New(server.Store(), config)}
	f.Publish(connect.Replace, row{"old", ""})
	table, folder := filepath.Join(server.Dir, "Tables/PRD/T"), filepath.Join(server.Dir, landingZone, "PRD.schema/T")
	must(t, os.MkdirAll(table, 0o777))

	group := f.Group(connect.Replace, row{"new", ""})
	_, err := f.Try(group)
	wantError(t, err, connect.ErrUnavailable, "check that replication is running")

	config.Values["drop_wait"] = "1m"
	f.Destination = mirror.New(server.Store(), config)
	var early []bool
	server.Before = func(r *http.Request) {
		if strings.HasSuffix(r.URL.Query().Get("prefix"), "Tables/PRD/") {
			_, err := os.Stat(folder)
			if early = append(early, err == nil); len(early) == 3 {
				must(t, os.Remove(table))
			}
		}
	}
	if _, err = f.Try(group); err != nil || !slices.Equal(early, []bool{false, false, false}) {
		t.Fatalf("the folder was back while Fabric had the table: %v (%v)", early, err)
	}
	f.Holds(replicator{onelake.Folder(server.Dir), landingZone}, row{"new", ""})
}

func TestLeftoversAreCleared(t *testing.T) {
	f := project(t, t.TempDir())
	f.Publish(connect.Merge, row{"1", ""})
	f.ClearsLeftovers(f.path("_spile-temp-draft"), f.path("../_spile-temp-trash-old/file"))
}
