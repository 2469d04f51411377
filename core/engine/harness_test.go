package engine_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"spile/core/access"
	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/evidence"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
	"spile/core/workdir"
	"spile/dest/duckdb"
	"spile/dest/lakehouse"
	"spile/dest/mirror"
	"spile/sap"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

// These tests run Tasks from their files, over HTTP from the demo system into DuckDB.

func TestMain(m *testing.M) {
	if err := errors.Join(os.Setenv("DEMO_PASSWORD", demo.Password), os.Setenv("DEMO_SECRET", demo.OAuthSecret),
		os.Setenv("MASK_KEY", maskKey)); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Cleanup(func())
}

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

const day = 24 * time.Hour

// clock is shared by Spile and the demo system.
type clock struct {
	mu  sync.Mutex
	now time.Time
}

func (c *clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *clock) advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(d)
}

// site is a project with the system SAP, the Package p and the Task t.
type site struct {
	tester
	*clock
	sap *demo.Server
	dir string
	// connectors are the real ones, unless a test wraps them.
	connectors connect.Connectors
}

// newSite starts a demo system, which is small and still unless the options say
// otherwise. settings are lines for the system in spile.toml.
func newSite(t tester, options demo.Options, settings ...string) *site {
	t.Helper()
	s := &site{tester: t, clock: &clock{now: start.Add(12 * time.Hour)}}
	s.connectors = connect.Connectors{Sources: sap.Connectors(), Destinations: []connect.Connector[connect.Destination]{
		duckdb.Connector, lakehouse.Connector, mirror.Connector,
	}}
	if !options.Start.IsZero() {
		s.now = options.Start
	}
	if options.Size == 0 {
		options.Size = 60
	}
	if options.PerDay == 0 {
		options.PerDay = -1
	}
	options.Now = s.Now
	var err error
	s.sap, err = demo.Start(options)
	s.must(err)
	t.Cleanup(func() { s.must(s.sap.Close()) })
	s.dir = s.tempDir()
	s.connect(s.sap.URL(), settings...)
	s.task("")
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) tempDir() string {
	dir, err := os.MkdirTemp("", "spile [test] ")
	s.must(err)
	s.Cleanup(func() { s.must(os.RemoveAll(dir)) })
	return dir
}

func (s *site) write(path, text string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(filepath.Join(s.dir, path)), 0o777))
	s.must(os.WriteFile(filepath.Join(s.dir, path), []byte("format = 1\n"+text), 0o666))
}

func systemAt(name, url string, settings ...string) string {
	return fmt.Sprintf("[systems.%s]\ntype = 'rfc'\nurl = '%s'\nclient = 100\nuser = 'demo'\npassword_env = 'DEMO_PASSWORD'\nretry_wait = '1ms'\n%s\n",
		name, url, strings.Join(settings, "\n"))
}

const localDestination = "[destinations.local]\ntype = 'duckdb'\nlock_wait = '50ms'\n"

func (s *site) connect(url string, settings ...string) {
	s.write("spile.toml", systemAt("SAP", url, settings...)+localDestination)
}

func (s *site) pkg(text string) { s.write("packages/p.toml", text) }

func (s *site) task(text string) {
	s.write("tasks/t.toml", "package = 'p'\nsystems = ['SAP']\ndestination = 'local'\n"+text)
}

func (s *site) access() access.Access {
	return access.Access{Dir: workdir.Dir(s.dir), Now: s.Now, Connectors: s.connectors}
}

func (s *site) runner() *runner.Runner { return runner.New(s.access()) }

// try runs the Task, however that ends.
func (s *site) try(ctx context.Context, options runner.Options) record.Run {
	s.Helper()
	s.advance(time.Millisecond) // so that runs sort
	run, err := s.runner().Run(ctx, "t", options)
	s.must(err)
	return run
}

func (s *site) expect(run record.Run, status record.Status, words ...string) record.Run {
	s.Helper()
	errs := strings.Join(run.Errors(), "\n")
	if run.Status != status {
		s.Fatalf("the run is %s, want %s: %s", run.Status, status, errs)
	}
	if e := evidence.Of(run); e.Verdict == evidence.Discrepancy && run.Unrepaired() == 0 {
		s.Fatalf("the run's evidence finds a discrepancy: %q", e.Remarks)
	}
	s.contains(errs, words...)
	return run
}

func (s *site) contains(text string, words ...string) {
	s.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			s.Fatalf("%q is not in:\n%s", word, text)
		}
	}
}

// run runs the Task, which must succeed.
func (s *site) run() record.Run {
	s.Helper()
	return s.expect(s.try(context.Background(), runner.Options{}), record.Done)
}

func (s *site) reload() record.Run {
	s.Helper()
	return s.expect(s.try(context.Background(), runner.Options{Initial: true}), record.Done)
}

// fails runs the Task, which must fail with the words.
func (s *site) fails(words ...string) record.Run {
	s.Helper()
	return s.expect(s.try(context.Background(), runner.Options{}), record.Failed, words...)
}

func (s *site) plan() runner.Plan {
	s.Helper()
	plan, err := s.runner().Plan(context.Background(), "t", false)
	s.must(err)
	return plan
}

func group(run record.Run) *record.Group { return run.Systems[0].Groups[len(run.Systems[0].Groups)-1] }

func table(run record.Run, name string) *record.Table {
	for _, g := range run.Groups() {
		if i := slices.IndexFunc(g.Tables, func(t *record.Table) bool { return t.Name == name }); i >= 0 {
			return g.Tables[i]
		}
	}
	return nil
}

// row is a row by field, with null for NULL.
type row map[string]string

const null = "<NULL>"

// results reads back the result tables, keyed by name, or by SYSTEM.name for
// systems other than SAP.
func (s *site) results() map[string][]row {
	s.Helper()
	p, err := project.Load(s.dir, s.access().Connectors)
	s.must(err)
	task, pkg, err := p.Job("t")
	s.must(err)
	c := catalog.New(s.access())
	results, err := c.Results(context.Background(), p.Config, task, pkg)
	s.must(err)
	tables := map[string][]row{}
	for _, result := range results {
		page, err := c.Page(context.Background(), result, 0, 0)
		s.must(err)
		rows := make([]row, page.Len())
		for i := range rows {
			rows[i] = row{}
			for c, v := range page.Row(i) {
				rows[i][page.Schema[c].Name] = strings.ReplaceAll(string(v), string(data.Null), null)
			}
		}
		tables[strings.TrimPrefix(result.System+"."+result.Table, "SAP.")] = rows
	}
	return tables
}

// column returns a field's sorted values in a result table, joined by blanks.
func (s *site) column(table, field string) string {
	s.Helper()
	rows, ok := s.results()[table]
	if !ok {
		return "<no table>"
	}
	var values []string
	for _, r := range rows {
		values = append(values, r[field])
	}
	slices.Sort(values)
	return strings.Join(values, " ")
}

func (s *site) wantColumn(table, field, want string) {
	s.Helper()
	if got := s.column(table, field); got != want {
		s.Fatalf("%s-%s holds %q, want %q", table, field, got, want)
	}
}

// truth returns the demo system's own rows, as SAP hands them out: NULL is the
// initial value. If fields are named, the rows have only those and the key.
func (s *site) truth(table string, only ...string) []row {
	s.Helper()
	fields, err := s.sap.World().Fields(table)
	s.must(err)
	var wanted []int
	for f, field := range fields {
		if only == nil || field.Key || slices.Contains(only, field.Name) {
			wanted = append(wanted, f)
		}
	}
	var rows []row
	s.must(s.sap.World().Scan(world.Query{Table: table}, func(record world.Record) bool {
		r := row{}
		for _, f := range wanted {
			if r[fields[f].Name] = record.Value(f); r[fields[f].Name] == world.Null {
				r[fields[f].Name] = fields[f].Initial()
			}
		}
		rows = append(rows, r)
		return true
	}))
	return rows
}

// asStored is the plain statement of how a destination holds SAP's values.
func asStored(field world.Field, value string) string {
	_, dateErr := time.Parse("20060102", value)
	if !field.Key && (field.Type == "DATS" && dateErr != nil || (field.Type == "TIMS" || field.Type == "UTCL") && value == "") {
		return null
	}
	return value
}

// same checks that a result holds exactly the given rows of a source table, in
// the given fields, or else in the result's own.
func (s *site) same(got []row, source string, want []row, fields ...string) {
	s.Helper()
	dictionary, err := s.sap.World().Fields(source)
	s.must(err)
	if fields == nil && len(got) > 0 {
		fields = slices.Collect(maps.Keys(got[0]))
	}
	dictionary = slices.DeleteFunc(slices.Clone(dictionary), func(f world.Field) bool { return !f.Key && !slices.Contains(fields, f.Name) })
	spell := func(rows []row, value func(world.Field, string) string) []string {
		lines := make([]string, len(rows))
		for i, r := range rows {
			for _, f := range dictionary {
				v, ok := r[f.Name]
				if !ok {
					s.Fatalf("%s lacks the field %s", source, f.Name)
				}
				lines[i] += f.Name + "=" + value(f, v) + "; "
			}
		}
		slices.Sort(lines)
		return lines
	}
	wanted, held := spell(want, asStored), spell(got, func(_ world.Field, v string) string { return v })
	if !slices.Equal(wanted, held) {
		s.Fatalf("the result of %s has %d rows for %d (-SAP +destination):\n%.4000s", source, len(got), len(want), cmp.Diff(wanted, held))
	}
}

func where(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

var client = world.Field{Name: "MANDT", Type: "CLNT", Key: true}

func char(name string, length int) world.Field {
	return world.Field{Name: name, Type: "CHAR", Length: length, Lowercase: true}
}

func key(f world.Field) world.Field {
	f.Key = true
	return f
}

// fixture is a table of the demo system whose rows a test sets.
type fixture struct {
	mu     sync.Mutex
	name   string
	fields []world.Field
	rows   []world.Row
}

func newFixture(name string, fields ...world.Field) *fixture {
	return &fixture{name: name, fields: append([]world.Field{client}, fields...)}
}

// set takes each row as its values with commas between, without the client.
func (f *fixture) set(rows ...string) *fixture {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rows = nil
	for _, r := range rows {
		f.rows = append(f.rows, strings.Split(demo.Client+","+r, ","))
	}
	return f
}

func tablesOf(fixtures ...*fixture) []world.Table {
	var tables []world.Table
	for _, f := range fixtures {
		tables = append(tables, world.Table{Name: f.name, Fields: f.fields, Rows: func() []world.Row {
			f.mu.Lock()
			defer f.mu.Unlock()
			return slices.Clone(f.rows)
		}})
	}
	return tables
}
