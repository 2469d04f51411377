//go:build unix

package cli_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/rogpeppe/go-internal/testscript"

	"spile/core/connect"
	"spile/core/duck"
	"spile/dest/desttest"
	"spile/dest/snowflake/snowflaketest"
	"spile/dest/sqldest/sqltest"
	"spile/dest/sqlserver/sqlservertest"
)

// standIns holds what starts the server of each type of destination that has one.
var standIns = map[string]func(dir string) (sqltest.StandIn, error){
	"sqlserver": func(dir string) (sqltest.StandIn, error) { return sqlservertest.Start(dir) },
	"snowflake": func(dir string) (sqltest.StandIn, error) { return snowflaketest.Start(dir) },
}

// TestDestinations runs whole Tasks into each destination, which scripts know as "there".
func TestDestinations(t *testing.T) {
	for _, kind := range []string{"sqlserver", "snowflake", "lakehouse", "mirror"} {
		t.Run(kind, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:   "testdata/destinations",
				Setup: func(env *testscript.Env) error { return addDestination(env, kind) },
				Condition: func(name string) (bool, error) {
					return name == kind || (name == "server" && standIns[kind] != nil), nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"exits": exits, "agree": agree, "logins": printLogins, "busy": makeBusy,
				},
			})
		})
	}
}

type standInKey struct{}

// addDestination adds it to spile.toml, and puts its secret into the file secret.
func addDestination(env *testscript.Env, kind string) error {
	env.Setenv("NOW", "2026-01-10")
	env.Setenv("BEGAN", time.Now().Format(time.RFC3339Nano))
	env.Setenv("TZ", "UTC")
	env.Setenv("KIND", kind)
	values := connect.Values{"folder": "there"}
	if start := standIns[kind]; start != nil {
		server, err := start(env.WorkDir)
		if err != nil {
			return err
		}
		env.Defer(func() {
			if err := server.Close(); err != nil {
				env.T().Fatal(err)
			}
		})
		env.Values[standInKey{}], values = server, server.Values()
		if err := os.WriteFile(filepath.Join(env.WorkDir, "secret"), []byte(cmp.Or(values["password"], values["token"])), 0o600); err != nil {
			return err
		}
		maps.DeleteFunc(values, func(key, _ string) bool { return key == "password" || key == "token" })
	}
	values["type"] = kind
	settings, err := toml.Marshal(values)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(env.WorkDir, "spile.toml"), fmt.Appendf(nil, `format = 1
[systems.DEMO]
type = "rfc"
transport = "demo"
demo_size = 50
allowed_reports = [{ program = "ZDEMO_GL_BALANCES", transaction = "ZGLBAL" }]
[destinations.local]
type = "duckdb"
[destinations.there]
%s`, settings), 0o666)
}

// logins prints how often the server has been asked to sign someone in.
func printLogins(ts *testscript.TestScript, _ bool, _ []string) {
	fmt.Fprintln(ts.Stdout(), ts.Value(standInKey{}).(sqltest.StandIn).Logins())
}

// busy makes the server refuse each commit, and ! busy ends that.
func makeBusy(ts *testscript.TestScript, ended bool, _ []string) {
	server := ts.Value(standInKey{}).(sqltest.StandIn)
	server.Before(func(statement string) {
		if !ended && strings.HasPrefix(statement, "COMMIT") {
			server.Fail(1, desttest.Refused)
		}
	})
}

// agree TABLE... checks that the Tasks t and reference have the same rows.
func agree(ts *testscript.TestScript, _ bool, tables []string) {
	for _, table := range tables {
		if ts.Getenv("KIND") == "mirror" {
			ts.Check(ts.Exec("spile", "export", "reference", table, "-o", "want.parquet"))
			agreeWithZone(ts, ts.MkAbs("there/DEMO.schema/"+table), ts.MkAbs("want.parquet"))
			continue
		}
		ts.Check(ts.Exec("spile", "export", "reference", table, "-o", "want.csv"))
		ts.Check(ts.Exec("spile", "export", "t", table, "-o", "got.csv"))
		if ts.ReadFile("want.csv") != ts.ReadFile("got.csv") {
			ts.Fatalf("the exports of %s differ", table)
		}
	}
}

// agreeWithZone takes the last row of each key, unless that is a delete.
func agreeWithZone(ts *testscript.TestScript, dir, want string) {
	var metadata struct{ KeyColumns []string }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(dir, "_metadata.json"))), &metadata))
	db, err := duck.Open(ts.MkAbs("replay"))
	ts.Check(err)
	defer func() { ts.Check(db.Close()) }()
	last := ""
	if len(metadata.KeyColumns) > 0 {
		last = "QUALIFY row_number() OVER (PARTITION BY " + strings.Join(metadata.KeyColumns, ", ") + " ORDER BY filename DESC, file_row_number DESC) = 1"
	}
	differing, err := db.Count(context.Background(), fmt.Sprintf(`WITH
		sent AS (FROM read_parquet(%s, union_by_name = true, filename = true, file_row_number = true) UNION ALL BY NAME SELECT 0 AS __rowMarker__ WHERE false),
		applied AS (SELECT * EXCLUDE (filename, file_row_number, __rowMarker__) FROM (FROM sent %s) WHERE __rowMarker__ IS DISTINCT FROM 2),
		want AS (SELECT COLUMNS(*)::VARCHAR FROM read_parquet(%s)),
		got AS ((FROM want LIMIT 0) UNION ALL BY NAME SELECT COLUMNS(*)::VARCHAR FROM applied)
		SELECT count(*) FROM ((FROM got EXCEPT ALL FROM want) UNION ALL (FROM want EXCEPT ALL FROM got))`,
		duck.Literal(filepath.Join(dir, "0*.parquet")), last, duck.Literal(want)))
	if ts.Check(err); differing > 0 {
		ts.Fatalf("%d rows of %s differ", differing, dir)
	}
}
