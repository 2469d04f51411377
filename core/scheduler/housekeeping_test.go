package scheduler_test

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"spile/core/connect"
	"spile/core/durable"
	"spile/core/runner"
	"spile/sap/demo"
)

const realTime = `[realtime.New]
object = "RF_BELEG"
feeds = [{ repository = "Documents", numbers = "BELNR", subobject = "BUKRS", fiscal_year = "GJAHR" }]
[repositories.Documents]
fields = ["BUKRS", "BELNR", "GJAHR"]
[tables.BKPF]
strategy = "append"
fields = ["BLART"]
depends_on = [{ repository = "Documents", variant = "delta" }]
`

func (o *office) databases() int {
	files, err := filepath.Glob(o.path("results/*.duckdb"))
	o.must(err)
	return len(files)
}

func TestResultsAndRecordsExpire(t *testing.T) {
	const settings = "data_strategy = 'new-database'\n[expire]\nruns_after_days = 2\nresults_after_days = 4\n"
	o := scheduled(t, settings)
	o.pass(time.Second)
	o.pass(day)
	o.pass(2 * day)
	o.expectRuns("t", "done done done") // the first record is old, but its database is not
	o.pass(day + time.Hour)
	o.expectRuns("t", "done done done")
	same(t, "databases", o.databases(), 3)

	// Long after the last good run, its result is still there.
	o.spoil(func() demo.Fault { return demo.Dump })
	o.pass(day)
	o.task("t", settings)
	o.pass(100 * day)
	o.expectRuns("t", "done partial")
	same(t, "databases", o.databases(), 2)
}

func TestSchemasExpireAndTheirRecordsSaySo(t *testing.T) {
	o := newOffice(t, demo.Options{})
	for _, strategy := range []string{"keep-merge", "existing-new-schema", "existing-new-schema"} {
		o.forward(2 * day)
		o.task("t", "data_strategy = '"+strategy+"'\n[expire]\nresults_after_days = 1\n")
		_, err := o.runner.Run(t.Context(), "t", runner.Options{})
		o.must(err)
	}
	o.expectRuns("t", "done done done")
	for i, run := range o.runs("t") {
		stored, err := o.destination().Inspect(t.Context(), run.Systems[0].At, []string{"T001"})
		o.must(err)
		same(t, "the tables are gone", stored["T001"].Mark == connect.Mark{}, i == 1)
		same(t, "the record says so", !run.Expired.IsZero(), i == 1)
	}
}

func TestARetryFillsOneNewDatabase(t *testing.T) {
	o := scheduled(t, "data_strategy = 'new-database'\n")
	o.spoil(func() demo.Fault { return demo.Unavailable })
	o.pass(time.Second)
	o.mend()
	o.pass(time.Minute)
	o.expectRuns("t", "partial done")
}

func looping(t *testing.T) *office {
	o := newOffice(t, demo.Options{})
	o.write("packages/p.toml", realTime)
	o.task("t", "[schedule]\nevery = 'loop'\npause = '30s'\n")
	o.pass(0)
	return o
}

func TestIdleRunsFoldAroundThoseThatMatter(t *testing.T) {
	o := looping(t)
	o.pass(30 * time.Second)
	o.pass(30 * time.Second)
	cited := o.runs("t")[1]
	o.must(durable.WriteFile(o.access.Dir.Cited("t", cited.ID), nil))
	o.pass(30 * time.Second)
	o.password.Store("")
	o.pass(30 * time.Second)
	o.password.Store(demo.Password)
	o.pass(time.Minute)
	o.expectRuns("t", "done done done failed done")
	same(t, "the cited run", o.runs("t")[1].ID, cited.ID)
	same(t, "idle runs before it", cited.Idle.Runs, 1)
	same(t, "since", cited.Idle.Since, opening.Add(30*time.Second))
}

// usage is what a process and its project take up. Without /proc, files and resident are 0.
type usage struct{ heap, resident, goroutines, files, work, results int64 }

func (o *office) usage() (u usage) {
	debug.FreeOSMemory()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	open, _ := os.ReadDir("/proc/self/fd")
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		pages, _ := strconv.ParseInt(strings.Fields(string(statm))[1], 10, 64)
		u.resident = pages * int64(os.Getpagesize())
	}
	u.heap, u.goroutines, u.files = int64(memory.HeapAlloc), int64(runtime.NumGoroutine()), int64(len(open))
	for dir, sum := range map[string]*int64{".spile": &u.work, "results": &u.results} {
		o.must(filepath.Walk(o.path(dir), func(_ string, info fs.FileInfo, err error) error {
			if err == nil {
				*sum += info.Size()
			}
			return err
		}))
	}
	return u
}

// SPILE_LOOP_RUNS sets the number of runs.
func TestALoopStaysFlat(t *testing.T) {
	runs, err := strconv.Atoi(cmp.Or(os.Getenv("SPILE_LOOP_RUNS"), "24"))
	if err != nil || runs < 12 {
		t.Fatal("SPILE_LOOP_RUNS must be 12 or more")
	}
	o := looping(t)
	var early usage
	for i := 1; i <= runs; i++ {
		o.pass(30 * time.Second)
		if i == min(runs/3, 100) {
			early = o.usage()
		}
		if i%100 == 0 {
			t.Logf("after %d runs: %+v", i, o.usage())
		}
	}
	o.expectRuns("t", "done done")
	same(t, "idle runs", o.runs("t")[1].Idle.Runs, int64(runs-1))
	const megabyte = 1 << 20
	late := o.usage()
	if late.heap > early.heap+megabyte || late.resident > early.resident+64*megabyte || late.goroutines > early.goroutines+4 ||
		late.files > early.files+4 || late.work > early.work+1024 || late.results > early.results+megabyte {
		t.Errorf("usage grew from %+v to %+v", early, late)
	}
}
