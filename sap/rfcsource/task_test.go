package rfcsource_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spile/core/access"
	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
	"spile/core/workdir"
	"spile/dest/duckdb"
	"spile/sap"
	"spile/sap/demo"
	"spile/sap/rfc/sdk/sdktest"
)

const ledger = `[repositories.Documents]
fields = ["BUKRS", "BELNR", "GJAHR"]
[tables.BKPF]
feeds = [{ repository = "Documents" }]
[tables.BSEG]
depends_on = [{ repository = "Documents" }]
[tables.KNA1]
`

// extract runs a Task on a system with the settings, and returns its tables' rows.
func extract(t *testing.T, settings string) map[string][]string {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"spile.toml":           "[systems.SAP]\ntype = 'rfc'\nclient = '100'\nuser = 'DEMO'\npassword_env = 'DEMO_PASSWORD'\nslots = 3\npage_rows = 20\n" + settings + "\n[destinations.local]\ntype = 'duckdb'",
		"packages/ledger.toml": ledger,
		"tasks/ledger.toml":    "package = 'ledger'\nsystems = ['SAP']\ndestination = 'local'",
	} {
		must[bool](t)(true, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must[bool](t)(true, os.WriteFile(filepath.Join(dir, name), []byte("format = 1\n"+text), 0o666))
	}
	a := access.Access{Dir: workdir.Dir(dir), Now: time.Now, Connectors: connect.Connectors{
		Sources: sap.Connectors(), Destinations: []connect.Connector[connect.Destination]{duckdb.Connector},
	}}
	if run := must[record.Run](t)(runner.New(a).Run(t.Context(), "ledger", runner.Options{})); run.Status != record.Done {
		t.Fatalf("the run is %+v", run)
	}
	p, results, tables := must[*project.Project](t)(project.Load(dir, a.Connectors)), catalog.New(a), map[string][]string{}
	for _, r := range must[[]catalog.Result](t)(results.Results(t.Context(), p.Config, p.Tasks[0], p.Packages[0])) {
		rows := must[data.Batch](t)(results.Page(t.Context(), r, 0, 10_000))
		for i := range rows.Len() {
			tables[r.Table] = append(tables[r.Table], fmt.Sprintf("%q", rows.Row(i)))
		}
		slices.Sort(tables[r.Table])
	}
	must[bool](t)(true, results.Close())
	return tables
}

func TestATaskGivesTheSameTablesOverBothTransports(t *testing.T) {
	t.Setenv("DEMO_PASSWORD", demo.Password)
	server := startDemo(t, demo.Options{})
	overSDK := extract(t, fmt.Sprintf("transport = 'sdk'\nashost = 'localhost'\nsdk_folder = '%s'", sdktest.Values(t, server)["sdk_folder"]))
	if stats := server.Stats(); stats.Logons > 3 || server.OpenConnections() > 0 {
		t.Errorf("%d logons have left %d connections open", stats.Logons, server.OpenConnections())
	}
	if diff := cmp.Diff(extract(t, fmt.Sprintf("url = '%s'", server.URL())), overSDK); diff != "" {
		t.Error(diff)
	}
	for _, table := range []string{"BKPF", "BSEG", "KNA1"} {
		if rows, err := server.World().Rows(table); err != nil || len(rows) == 0 || len(overSDK[table]) != len(rows) {
			t.Errorf("%s has %d rows, and in SAP %d (%v)", table, len(overSDK[table]), len(rows), err)
		}
	}
}
