//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"spile/core/record"
	"spile/sap/demo"
)

const systemName = "DEMO"

// project is a Task that reads tables from a system into DuckDB.
type project struct {
	*system
	dir    string
	tables []Table
}

// project writes the files. Each table gets the keys in relations, and the Package those in elements.
func (s *system) project(slots int, elements, relations string, tables ...Table) project {
	p := project{system: s, dir: s.b.TempDir(), tables: tables}
	connection, definitions := "rfc", ""
	for _, t := range tables {
		source := t.Source
		if t.Set != "" {
			connection, source = "odata", t.Set
		}
		definitions += fmt.Sprintf("[tables.%s]\nsource = %q\nfields = [\"%s\"]\n%s\n",
			t.Name, source, strings.Join(t.schema().Names(), `", "`), relations)
	}
	p.write("spile.toml", fmt.Sprintf(`[systems.%s]
type = %q
url = %q
client = %q
user = %q
password_env = "DEMO_PASSWORD"
slots = %d
[destinations.local]
type = "duckdb"
folder = "results"
`, systemName, connection, s.url, demo.Client, demo.User, slots))
	p.write("packages/bench.toml", fmt.Sprintf("connection = %q\n%s\n%s", connection, elements, definitions))
	p.write("tasks/bench.toml", fmt.Sprintf("package = \"bench\"\nsystems = [%q]\ndestination = \"local\"\n", systemName))
	return p
}

func (p project) write(name, text string) {
	path := filepath.Join(p.dir, name)
	must(p.b, os.MkdirAll(filepath.Dir(path), 0o777))
	must(p.b, os.WriteFile(path, []byte("format = 1\n"+text), 0o666))
}

// result is a run whose tables proved to equal the system's.
type result struct {
	cost
	record record.Run
	// spooled is the time from the start of the process until the last table was spooled.
	spooled time.Duration
	// rows counts those in the result tables.
	rows int
	sap  demo.Stats
}

// run runs the program that `make cli` built, or the one that SPILE_BENCH_PROGRAM names.
func (p project) run() (r result) {
	program := os.Getenv("SPILE_BENCH_PROGRAM")
	if program == "" {
		program = "../../bin/spile-cli"
	}
	cmd := exec.Command(program, "-C", p.dir, "run", "bench", "--json")
	cmd.Env = append(os.Environ(), "DEMO_PASSWORD="+demo.Password)
	ask[demo.Stats](p.system, "Stats", true)
	began := time.Now()
	var out []byte
	r.cost, out = measure(p.b, cmd)
	must(p.b, json.Unmarshal(out, &r.record))
	r.sap = ask[demo.Stats](p.system, "Stats", true)
	for _, group := range r.record.Groups() {
		for _, t := range group.Tables {
			r.spooled = max(r.spooled, t.Ended.Sub(began))
		}
	}
	for _, t := range p.tables {
		r.rows += p.check(filepath.Join(p.dir, "results", "bench.duckdb"), t)
	}
	return r
}

// load runs a Task that only reads a table.
func (s *system) load(slots int, t Table) result { return s.project(slots, "", "", t).run() }
