package scheduler_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"spile/core/access"
	"spile/core/connect"
	"spile/core/durable"
	"spile/core/model"
	"spile/core/record"
	"spile/core/runner"
	"spile/core/scheduler"
	"spile/core/secrets"
	"spile/core/workdir"
	"spile/dest/duckdb"
	"spile/sap"
	"spile/sap/demo"
)

var opening = time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)

const (
	nightly = "[schedule]\nevery = 'day'\nat = '02:00'\ntimezone = 'UTC'\n"
	// twoGroups has an Append table, whose rows count its runs.
	twoGroups = "[tables.T001]\nstrategy = 'append'\nfields = ['BUTXT']\n[tables.TCURX]\n"
)

// office is a project with a demo system, a scheduler, and a clock that moves only when it is told to.
type office struct {
	*testing.T
	access    access.Access
	sap       *demo.Server
	scheduler *scheduler.Scheduler
	runner    *runner.Runner
	clock     atomic.Int64
	// password is the keyring's only secret, and fault what meets the reads of a table.
	password, fault atomic.Value
	// away and locked make the destination unavailable, and refuse the logon.
	away, locked atomic.Bool

	mu       sync.Mutex
	notified []string
}

type fault func(demo.Call) demo.Fault

func newOffice(t *testing.T, options demo.Options) *office {
	o := &office{T: t}
	o.clock.Store(opening.UnixNano())
	o.password.Store(demo.Password)
	o.mend()
	options.Size, options.PerDay, options.Now = 20, -1, o.now
	options.Fault = func(call demo.Call) demo.Fault { return o.fault.Load().(fault)(call) }
	var err error
	o.sap, err = demo.Start(options)
	o.must(err)
	o.access = access.Access{
		Dir: workdir.Dir(t.TempDir()), Keyring: o, Now: o.now,
		Connectors: connect.Connectors{Sources: sap.Connectors(), Destinations: o.destinations()},
	}
	o.runner = runner.New(o.access)
	o.write("spile.toml", fmt.Sprintf("[systems.PRD]\ntype = 'rfc'\nurl = %q\nclient = '100'\nuser = 'DEMO'\nslots = 2\nretry_wait = '1ms'\n"+
		"allowed_reports = [{ program = 'ZDEMO_GL_BALANCES' }]\n"+
		"[destinations.local]\ntype = 'duckdb'\nlock_wait = '50ms'\n", o.sap.URL()))
	o.write("packages/p.toml", twoGroups)
	o.open()
	t.Cleanup(func() {
		o.mend()
		o.close()
		o.must(o.sap.Close())
	})
	return o
}

func (o *office) destinations() []connect.Connector[connect.Destination] {
	connector := duckdb.Connector
	open := connector.Open
	connector.Open = func(c connect.Config) (connect.Destination, error) {
		destination, err := open(c)
		return moody{destination, o}, err
	}
	return []connect.Connector[connect.Destination]{connector}
}

type moody struct {
	connect.Destination
	office *office
}

func (m moody) Publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	switch {
	case m.office.away.Load():
		return nil, connect.ErrUnavailable
	case m.office.locked.Load():
		return nil, connect.ErrLogonRefused
	}
	return m.Destination.Publish(ctx, group)
}

func (o *office) Get(string) (string, error) {
	if password := o.password.Load().(string); password != "" {
		return password, nil
	}
	return "", secrets.ErrNotFound
}

func (o *office) Set(string, string) error { return os.ErrPermission }
func (o *office) now() time.Time           { return time.Unix(0, o.clock.Load()).UTC() }
func (o *office) mend()                    { o.fault.Store(fault(func(demo.Call) demo.Fault { return demo.NoFault })) }

// spoil has the reads of TCURX meet what meet returns.
func (o *office) spoil(meet func() demo.Fault) {
	o.fault.Store(fault(func(call demo.Call) demo.Fault {
		if call.Table == "TCURX" && call.RowCount > 0 {
			return meet()
		}
		return demo.NoFault
	}))
}

// hang holds the reads of TCURX until release. reached waits for the first.
func (o *office) hang() (reached, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	arrive, release := sync.OnceFunc(func() { close(arrived) }), sync.OnceFunc(func() { close(released) })
	o.Cleanup(release)
	o.spoil(func() demo.Fault {
		arrive()
		<-released
		return demo.NoFault
	})
	return func() { <-arrived }, release
}

func (o *office) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o *office) path(name string) string { return filepath.Join(string(o.access.Dir), name) }

// write dates the file by the office's clock, as a later edit would be.
func (o *office) write(name, text string) {
	o.must(durable.WriteFile(o.path(name), []byte("format = 1\n"+text)))
	o.must(os.Chtimes(o.path(name), o.now(), o.now()))
}

func (o *office) task(name, text string) {
	o.write("tasks/"+name+".toml", "package = 'p'\nsystems = 'PRD'\ndestination = 'local'\n"+text)
}

func (o *office) open() {
	var err error
	o.scheduler, err = scheduler.Open(o.access, scheduler.Hooks{Notify: func(f scheduler.Failure) {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.notified = append(o.notified, f.Title()+": "+f.Message)
	}})
	o.must(err)
}

func (o *office) close() {
	o.scheduler.Wait()
	o.must(o.scheduler.Close())
}

func (o *office) restart() {
	o.close()
	o.open()
}

func (o *office) forward(d time.Duration) { o.clock.Add(int64(d)) }

// pass moves the clock, and lets the scheduler work until nothing more is due.
func (o *office) pass(d time.Duration) {
	o.forward(d)
	for range 20 {
		before := o.ids()
		o.scheduler.Step(context.Background())
		if o.scheduler.Wait(); slices.Equal(before, o.ids()) {
			return
		}
	}
	o.Fatal("the scheduler keeps running Tasks")
}

func (o *office) ids() []string {
	ids, err := filepath.Glob(o.path(".spile/runs/*/*.json"))
	o.must(err)
	return ids
}

// runs returns a Task's history, the oldest first.
func (o *office) runs(task string) []record.Run {
	runs, err := o.runner.History(task, 0)
	o.must(err)
	slices.Reverse(runs)
	return runs
}

// expectRuns compares a history with one such as "partial done*", where * marks a retry.
func (o *office) expectRuns(task, want string) {
	o.Helper()
	var got, errs []string
	for _, run := range o.runs(task) {
		got, errs = append(got, string(run.Status)+map[bool]string{true: "*"}[run.OnlyFailed]), append(errs, run.Errors()...)
	}
	if strings.Join(got, " ") != want {
		o.Fatalf("the runs of %s are %q, want %q; errors: %q", task, got, want, errs)
	}
}

// expectNews checks the notifications since the last time, each by a part of its text.
func (o *office) expectNews(want ...string) {
	o.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	if !slices.EqualFunc(o.notified, want, strings.Contains) {
		o.Fatalf("notified %q, want %q", o.notified, want)
	}
	o.notified = nil
}

// status is as another process sees it.
func (o *office) status() scheduler.Status {
	status, err := scheduler.NewBoard(o.access).Status()
	o.must(err)
	return status
}

// expectAppended checks how many times the Task t has appended the company codes.
func (o *office) expectAppended(times int64) {
	o.Helper()
	var once int64
	for _, run := range o.runs("t") {
		for _, g := range run.Groups() {
			if g.Tables[0].Name == "T001" {
				once = max(once, g.Tables[0].Read)
			}
		}
	}
	if got := o.rowsOf("t"); once == 0 || got != times*once {
		o.Fatalf("T001 has %d rows, want %d times %d", got, times, once)
	}
}

func (o *office) rowsOf(task string) int64 {
	stored, err := o.destination().Inspect(o.Context(), connect.Location{Database: task, Schema: "PRD"}, []string{"T001"})
	o.must(err)
	return stored["T001"].Rows
}

func (o *office) destination() connect.Destination {
	destination, err := o.access.Destination(model.Endpoint{Name: "local", Type: "duckdb"}, nil)
	o.must(err)
	return destination
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
