package resources_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"spile/core/access"
	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
	"spile/core/workdir"
	"spile/dest/duckdb"
	"spile/sap"
	"spile/sap/demo"
)

const day = 24 * time.Hour

var (
	connectors = connect.Connectors{Sources: sap.Connectors(), Destinations: []connect.Connector[connect.Destination]{duckdb.Connector}}
	// start lets a history run into a new year.
	start = time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC)
)

// site is a project with one Package, and a demo system whose clock the test moves.
type site struct {
	*testing.T
	dir     string
	elapsed atomic.Int64
}

func newSite(t *testing.T, ready *project.Foreign, s4 bool) *site {
	s := &site{T: t, dir: t.TempDir()}
	server, err := demo.Start(demo.Options{Size: 100, PerDay: 16, Start: start, Now: s.now, S4: s4})
	s.must(err)
	t.Cleanup(func() { s.must(server.Close()) })
	s.write(project.ConfigPath, fmt.Sprintf("format = 1\n[destinations.local]\ntype = 'duckdb'\n"+
		"[systems.SAP]\ntype = 'rfc'\nurl = '%s'\nclient = 100\nuser = 'demo'\npassword_env = 'DEMO_PASSWORD'\n", server.URL()))
	s.write(project.PackagePath("p"), string(ready.Content))
	return s
}

func (s *site) now() time.Time          { return start.Add(time.Duration(s.elapsed.Load())) }
func (s *site) advance(d time.Duration) { s.elapsed.Add(int64(d)) }

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(path, text string) {
	path = filepath.Join(s.dir, path)
	s.must(os.MkdirAll(filepath.Dir(path), 0o777))
	s.must(os.WriteFile(path, []byte(text), 0o666))
}

func (s *site) task(name, lines string) {
	s.write(project.TaskPath(name), "format = 1\npackage = 'p'\nsystems = ['SAP']\ndestination = 'local'\n"+lines)
}

func (s *site) access() access.Access {
	return access.Access{Dir: workdir.Dir(s.dir), Now: s.now, Connectors: connectors}
}

// run runs a Task, which must end well and without a warning.
func (s *site) run(task string) record.Run {
	s.Helper()
	run, err := runner.New(s.access()).Run(s.Context(), task, runner.Options{})
	s.must(err)
	warnings := run.Systems[0].Warnings
	for _, g := range run.Groups() {
		warnings = append(warnings, g.Warnings...)
	}
	if run.Status != record.Done || len(warnings) > 0 {
		s.Fatalf("the run is %s: %q %q", run.Status, run.Errors(), warnings)
	}
	return run
}

// row is a row by field.
type row map[string]string

// of joins the values of the fields that are named with blanks between.
func (r row) of(fields string) string {
	var values []string
	for field := range strings.FieldsSeq(fields) {
		values = append(values, r[field])
	}
	return strings.Join(values, "/")
}

// result is a Task's tables.
type result map[string][]row

func (s *site) result(name string) result {
	s.Helper()
	p, err := project.Load(s.dir, connectors)
	s.must(err)
	task, pkg, err := p.Job(name)
	s.must(err)
	c := catalog.New(s.access())
	tables, err := c.Results(s.Context(), p.Config, task, pkg)
	s.must(err)
	all := result{}
	for _, table := range tables {
		page, err := c.Page(s.Context(), table, 0, 0)
		s.must(err)
		for i := range page.Len() {
			r := row{}
			for c, v := range page.Row(i) {
				r[page.Schema[c].Name] = string(v)
			}
			all[table.Table] = append(all[table.Table], r)
		}
	}
	return all
}

// lines spells a table's rows, sorted.
func (r result) lines(table string) []string {
	var lines []string
	for _, row := range r[table] {
		lines = append(lines, fmt.Sprint(row))
	}
	slices.Sort(lines)
	return lines
}

func (r result) set(table, fields string) map[string]bool {
	set := map[string]bool{}
	for _, row := range r[table] {
		set[row.of(fields)] = true
	}
	return set
}
