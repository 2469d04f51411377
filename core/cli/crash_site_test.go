//go:build linux

package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/core/workdir"
	"spile/dest"
	"spile/dest/sqldest/sqltest"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

// crashPackage is a Package of three groups. Its table ZLOG is a plain Append, so
// it shows how often it was published, and ZITEMS is merged from deltas.
type crashPackage struct {
	connection, text string
	// sources holds what each result table reads.
	sources map[string]string
	// together is tables of one group.
	together []string
}

var crashPackages = []crashPackage{{
	connection: "rfc",
	sources:    map[string]string{"ZLOG": "ZLOG", "ZITEMS": "ZITEMS", "BKPF": "BKPF", "Copy": "ZCOPY"},
	together:   []string{"ZLOG", "ZITEMS"},
	text: `
[repositories.Touched]
fields = ["ID"]
[tables.ZLOG]
strategy = "append"
feeds = [{ repository = "Touched" }]
[tables.ZITEMS]
depends_on = [{ repository = "Touched", variant = "delta" }]
deletion = { repository = "Touched", confirm = true }

[filters.Company]
type = "fixed"
values = ["1000"]
[realtime.Postings]
object = "RF_BELEG"
filters = [{ filter = "Company", field = "SUBOBJECT" }]
feeds = [{ repository = "Documents", numbers = "BELNR", subobject = "BUKRS", fiscal_year = "GJAHR" }]
[repositories.Documents]
fields = ["BUKRS", "BELNR", "GJAHR"]
[tables.BKPF]
strategy = "append"
fields = ["BLART"]
filters = [{ filter = "Company", field = "BUKRS" }]
depends_on = [{ repository = "Documents", variant = "delta" }]

[tables.Copy]
source = "ZCOPY"
strategy = "overwrite"`,
}, {
	connection: "odata",
	sources:    map[string]string{"ZLOG": "ZLOG", "ZITEMS": "ZITEMS", "Copy": "ZITEMS"},
	text: `
[tables.ZITEMS]
source = "` + demo.TestV4 + `ZITEMS"
load = "delta"
[tables.ZLOG]
source = "` + demo.TestV2 + `ZLOG"
strategy = "append"
[tables.Copy]
source = "` + demo.TestODP + `ZITEMS"
load = "delta"`,
}}

// compared holds the fields by which the rows of each source are compared.
var compared = map[string][]string{
	"ZLOG": {"ID", "TEXT"}, "ZITEMS": {"ID", "TEXT"}, "ZCOPY": {"ID", "TEXT"}, "BKPF": {"BUKRS", "BELNR", "GJAHR", "BLART"},
}

// itemsOn returns ZITEMS and ZLOG on a day. Each day a third of the items
// change, of which one in four is deleted, and ZLOG lists just those.
func itemsOn(day int) (items, log []world.Row) {
	for id := range 24 {
		changed := day + 2 - (day+id)%3
		row := world.Row{demo.Client, fmt.Sprintf("%02d", id), fmt.Sprint("version ", changed)}
		if (id/3+changed)%4 > 0 {
			items = append(items, row)
		}
		if changed == day+2 {
			log = append(log, row)
		}
	}
	return items, log
}

const crashSlots = 2

var (
	crashStart = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	crashAt    = connect.Location{Database: "t", Schema: "SAP"}
)

// site is a project with the Task t, and the servers that it talks to. SAP
// changes only from one day to the next.
type site struct {
	*testing.T
	crashPackage
	kind, dir string
	env       []string
	day       atomic.Int64
	sap       *demo.Server
	// server is nil where the destination is a folder.
	server sqltest.StandIn
	// destination is the test's own way to the results.
	destination connect.Destination
	child       atomic.Pointer[child]
}

func newSite(t *testing.T, kind string, pkg crashPackage, seed uint64) *site {
	s := &site{T: t, crashPackage: pkg, kind: kind, dir: t.TempDir()}
	s.env = []string{"TZ=UTC", "BEGAN=" + time.Now().Format(time.RFC3339Nano), "SAP_PASSWORD=" + demo.Password, "TMPDIR=" + s.path("tmp")}
	s.must(os.Mkdir(s.path("tmp"), 0o777))
	s.startSAP(seed)
	s.write("packages/p.toml", fmt.Sprintf("connection = %q%s", pkg.connection, pkg.text))
	s.write("tasks/t.toml", "package = 'p'\nsystems = ['SAP']\ndestination = 'there'")
	s.write("spile.toml", fmt.Sprintf(`[systems.SAP]
type = %q
url = %q
client = "100"
user = "DEMO"
password_env = "SAP_PASSWORD"
slots = %d
page_rows = 4
retries = 1
retry_wait = "1ms"
outage_wait = "50ms"
[destinations.there]
%s`, pkg.connection, s.sap.URL(), crashSlots, s.openDestination()))
	return s
}

func (s *site) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) write(name, text string) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	s.must(os.WriteFile(s.path(name), []byte("format = 1\n"+text), 0o666))
}

func (s *site) today() time.Time { return crashStart.AddDate(0, 0, int(s.day.Load())) }

func (s *site) startSAP(seed uint64) {
	fields := []world.Field{
		{Name: "MANDT", Type: "CLNT", Key: true}, {Name: "ID", Type: "CHAR", Length: 2, Key: true},
		{Name: "TEXT", Type: "CHAR", Length: 12, Lowercase: true},
	}
	items := func() []world.Row { rows, _ := itemsOn(int(s.day.Load())); return rows }
	var err error
	s.sap, err = demo.Start(demo.Options{
		Seed: seed, Size: 8, PerDay: 6, Start: crashStart, Now: s.today, OData: demo.ODataOptions{PageSize: 4},
		Fault: func(call demo.Call) demo.Fault { return s.child.Load().called(call) },
		Tables: []world.Table{
			{Name: "ZITEMS", Fields: fields, Rows: items},
			{Name: "ZCOPY", Fields: fields, Rows: items}, // so that no two tables send the same call
			{Name: "ZLOG", Fields: fields, Rows: func() []world.Row { _, log := itemsOn(int(s.day.Load())); return log }},
		},
	})
	s.must(err)
	s.Cleanup(func() { s.must(s.sap.Close()) })
}

// openDestination returns its settings for spile.toml.
func (s *site) openDestination() []byte {
	var err error
	values := connect.Values{"folder": s.path("there")}
	if start := standIns[s.kind]; start != nil {
		s.server, err = start(s.TempDir())
		s.must(err)
		s.Cleanup(func() { s.must(s.server.Close()) })
		s.server.Before(func(string) { s.child.Load().meets(statement) })
		values = s.server.Values()
	}
	// Work files go elsewhere, lest looking at the results clear up after a run.
	config := connect.Config{Name: "there", StateDir: s.TempDir(), WorkDir: s.TempDir(), Now: s.today}
	if s.kind == "mirror" {
		config.StateDir = workdir.Dir(s.dir).Destination("there")
	}
	for _, connector := range dest.Connectors() {
		if connector.Type == s.kind {
			config.Values = connector.Settings.Resolve(maps.Clone(values))
			s.destination, err = connector.Open(config)
			s.must(err)
		}
	}
	for _, key := range []string{"password", "token"} {
		if secret := values[key]; secret != "" {
			s.env, values[key+"_env"] = append(s.env, "SECRET="+secret), "SECRET"
			delete(values, key)
		}
	}
	values["type"] = s.kind
	settings, err := toml.Marshal(values)
	s.must(err)
	return settings
}

// inSAP returns the rows that a source has today.
func (s *site) inSAP(source string) (lines []string) {
	fields, err := s.sap.World().Fields(source)
	s.must(err)
	s.must(s.sap.World().Scan(world.Query{Table: source}, func(r world.Record) bool {
		var values []string
		for _, name := range compared[source] {
			values = append(values, r.Value(slices.IndexFunc(fields, func(f world.Field) bool { return f.Name == name })))
		}
		if source != "BKPF" || values[0] == "1000" {
			lines = append(lines, strings.Join(values, ","))
		}
		return true
	}))
	return lines
}

// inResult returns the rows of a result table.
func (s *site) inResult(table string, stored connect.Stored) (lines []string) {
	fields := compared[s.sources[table]]
	if s.kind == "mirror" {
		return s.inZone(s.path("there/SAP.schema/"+table), fields)
	}
	scan := connect.Scan{At: crashAt, Table: table}
	for _, name := range fields {
		column, _ := stored.Columns.Find(name)
		scan.Columns = append(scan.Columns, column)
	}
	s.must(s.destination.(connect.Scanner).Scan(s.Context(), scan, func(batch data.Batch) error {
		for i := range batch.Len() {
			var values []string
			for _, v := range batch.Row(i) {
				values = append(values, string(v))
			}
			lines = append(lines, strings.Join(values, ","))
		}
		return nil
	}))
	return lines
}

// inZone applies a landing zone's files as Fabric does, for which an insert does not look for its key.
func (s *site) inZone(dir string, fields []string) []string {
	var metadata struct{ KeyColumns []string }
	content, err := os.ReadFile(filepath.Join(dir, "_metadata.json"))
	s.must(cmp.Or(err, json.Unmarshal(content, &metadata)))
	files, err := filepath.Glob(filepath.Join(dir, "[^_]*"))
	s.must(err)
	for i, file := range files {
		if filepath.Base(file) != fmt.Sprintf("%020d.parquet", i+1) {
			s.Fatalf("%s is not file %d", file, i+1)
		}
	}
	db, err := duck.Open(s.TempDir())
	s.must(err)
	defer func() { s.must(db.Close()) }()
	sent, err := db.Strings(s.Context(), fmt.Sprintf(`SELECT coalesce(__rowMarker__, 0), concat_ws(',', %s), concat_ws(',', %s)
		FROM (FROM read_parquet(%s, union_by_name = true, filename = true, file_row_number = true)
			UNION ALL BY NAME SELECT 0 AS __rowMarker__ WHERE false) ORDER BY filename, file_row_number`,
		strings.Join(metadata.KeyColumns, ", "), strings.Join(fields, ", "), duck.Literal(filepath.Join(dir, "0*.parquet"))))
	s.must(err)
	const insert, remove = "0", "2"
	rows := map[string][]string{}
	for _, change := range sent {
		marker, key, line := change[0], change[1], change[2]
		if marker != insert && len(rows[key]) > 0 {
			rows[key] = rows[key][1:]
		}
		if marker != remove {
			rows[key] = append(rows[key], line)
		}
	}
	return slices.Concat(slices.Collect(maps.Values(rows))...)
}
