//go:build unix

package cli_test

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"spile/core/access"
	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/project"
	"spile/core/spool"
	"spile/core/workdir"
	"spile/dest"
	"spile/sap"
)

func TestVerify(t *testing.T) {
	for _, kind := range []string{"duckdb", "sqlserver", "snowflake", "lakehouse", "mirror"} {
		t.Run(kind, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:   "testdata/verify",
				Setup: func(env *testscript.Env) error { return addDestination(env, kind) },
				Condition: func(name string) (bool, error) {
					return name == kind || (name == "server" && standIns[kind] != nil), nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "tamper": tamper, "onehash": oneHash},
			})
		})
	}
}

// oneHash takes a number of tables, and JSON files that must each name the same
// hash for each of them, and no other.
func oneHash(ts *testscript.TestScript, _ bool, args []string) {
	var first []string
	for _, file := range args[1:] {
		hashes := slices.Compact(regexp.MustCompile(`"hash": "\w+"`).FindAllString(ts.ReadFile(file), -1))
		if first == nil {
			first = hashes
		}
		if strconv.Itoa(len(hashes)) != args[0] || !slices.Equal(hashes, first) {
			ts.Fatalf("%s has %q, and %s has %q", file, hashes, args[1], first)
		}
	}
}

// tamper gives the first of the Task t's orders the vendor X, removes the second
// and adds the order 9. It leaves the table's mark as it was, as SQL would.
func tamper(ts *testscript.TestScript, _ bool, _ []string) {
	ctx := context.Background()
	a := access.Access{
		Dir: workdir.Dir(ts.MkAbs(".")), Connectors: connect.Connectors{Sources: sap.Connectors(), Destinations: dest.Connectors()},
		Keyring: folderKeyring(ts.Getenv("WORK")), Now: time.Now,
	}
	p, err := project.Load(string(a.Dir), a.Connectors)
	ts.Check(err)
	task, pkg, err := p.Job("t")
	ts.Check(err)
	c := catalog.New(a)
	results, err := c.Results(ctx, p.Config, task, pkg)
	ts.Check(err)
	r := results[0]
	rows, err := c.Page(ctx, r, 0, 3)
	ts.Check(err)
	ts.Check(c.Close())

	files := func(rows data.Batch) []string {
		writer := spool.NewWriter(ts.MkAbs("tampered"), rows.Schema)
		ts.Check(writer.Write(rows))
		spooled, err := writer.Close()
		ts.Check(err)
		return spooled.Files
	}
	keys := r.Columns.Keys()
	rows.Vector("LIFNR")[0], rows.Vector("EBELN")[2] = "X", "9"
	removed := rows.Filter(func(row int) bool { return row == 1 }).Project(keys)
	endpoint, _ := p.Config.Destination(task.Destination)
	destination, err := a.Destination(endpoint, nil)
	ts.Check(err)
	other := r.Mark
	other.RunID = "tampered"
	writes := []connect.Write{
		{Mode: connect.Merge, Files: files(rows), Deletion: &connect.Deletion{Columns: keys, Files: files(removed)}, Expect: r.Mark.RunID},
		{Mode: connect.Layout, Expect: other.RunID},
	}
	for i, mark := range []connect.Mark{other, r.Mark} {
		writes[i].Table, writes[i].Source, writes[i].Columns = r.Table, r.Source, r.Columns
		_, err = destination.Publish(ctx, connect.Group{At: r.At, Mark: mark, Tables: slices.Clone(writes[i : i+1])})
		ts.Check(err)
	}
	ts.Check(os.RemoveAll(ts.MkAbs("tampered")))
}
