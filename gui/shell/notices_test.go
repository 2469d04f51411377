//go:build unix

package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spile/core/record"
	"spile/core/scheduler"
	"spile/core/workdir"
	"spile/gui/desk/desktest"
)

func replaceIn(t *testing.T, path, from, to string) {
	text, err := os.ReadFile(path)
	if err != nil || os.WriteFile(path, []byte(strings.Replace(string(text), from, to, 1)), 0o666) != nil {
		t.Fatalf("%s cannot be edited: %v", path, err)
	}
}

func (f *fixture) await(text string) {
	f.T.Helper()
	f.Until(text+" shows", func() bool { return f.Shows(text) })
}

func TestTheWindowFollowsTheScheduler(t *testing.T) {
	dir := desktest.DemoProject(t)
	replaceIn(t, filepath.Join(dir, "tasks/purchasing.toml"), "[values]", "[schedule]\nevery = 'week'\n[values]")
	replaceIn(t, filepath.Join(dir, "spile.toml"), "slots = 4", "demo_latency = '10m'")
	f := start(t, dir)
	d := f.shell.project.desk
	f.Expect("The Task purchasing has a schedule, but no scheduler is running")
	d.Program.Path = filepath.Join(t.TempDir(), "spile")
	if err := os.WriteFile(d.Program.Path, []byte("#!/bin/sh\necho 'spile: this desktop has no tray' >&2; exit 1"), 0o700); err != nil {
		t.Fatal(err)
	}
	f.Tap("Start the tray")
	f.Expect("Could not start the tray", "This desktop has no tray")
	f.Tap("OK")

	a := desktest.Access()
	a.Dir = workdir.Dir(dir)
	s, err := scheduler.Open(a, scheduler.Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.Wait()
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	f.menu("Pause Schedules")
	f.Expect("the scheduler is paused")
	f.Tap("Resume")
	if f.Shows("has a schedule") {
		t.Errorf("the notice stays:\n%s", f.Text())
	}

	s.RunNow("purchasing")
	s.Step(t.Context())
	f.await("Running: purchasing")
	f.Tap("Running: purchasing")
	f.Tap("Stop")
	s.Wait()
	f.Until("the run is cancelled", func() bool { run, _ := d.LatestRun(); return run.Status == record.Cancelled })

	replaceIn(t, filepath.Join(dir, "spile.toml"), "demo_latency = '10m'", "")
	replaceIn(t, filepath.Join(dir, "tasks/purchasing.toml"), `"purchasing"`, `"gone"`)
	s.RunNow("purchasing")
	s.Step(t.Context())
	s.Wait()
	f.await("History (1 new)")
	f.Click("History (1 new)")
	f.await("Failed, new")
	f.Expect("The Task purchasing failed")
	f.Tap("Show")
	f.Expect(`there is no Package "gone"`)
	if signals, err := s.Signals(); err != nil || len(signals.Failures) > 0 || f.Shows(", new") {
		t.Errorf("the failure is still unseen (%v):\n%s", err, f.Text())
	}
}

func TestFailuresThatFindNoRoomAreCounted(t *testing.T) {
	dir := desktest.DemoProject(t)
	for _, task := range []string{"demo", "purchasing", "trial-balance"} {
		replaceIn(t, filepath.Join(dir, "tasks", task+".toml"), "[values]", "[schedule]\nevery = 'night'\n[values]")
	}
	a := desktest.Access()
	a.Dir = workdir.Dir(dir)
	s, err := scheduler.Open(a, scheduler.Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	s.Step(t.Context())
	s.Wait()
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	f := start(t, dir)
	f.Expect("1 of 3: The Task demo cannot run", "2 of 3: The Task purchasing cannot run")
	f.Tap("Mark as seen")
	f.Expect("The Task trial-balance cannot run")
}
