package scheduler_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spile/core/durable"
	"spile/core/record"
	"spile/core/runner"
	"spile/core/scheduler"
	"spile/sap/demo"
	"spile/sap/reports"
)

const (
	day        = 24 * time.Hour
	untilNight = 14 * time.Hour
)

// scheduled returns an office whose Task t is about to be due for the first time.
func scheduled(t *testing.T, text string) *office {
	o := newOffice(t, demo.Options{})
	o.task("t", text+nightly)
	o.pass(0)
	o.pass(untilNight - time.Second)
	o.expectRuns("t", "")
	return o
}

func TestSleepRestartAndPauseCostNoRunAndDoubleNone(t *testing.T) {
	o := scheduled(t, "")
	o.pass(time.Second)
	same(t, "due", o.runs("t")[0].Due.UTC(), opening.Add(untilNight))
	o.pass(-time.Hour)
	o.restart()
	o.pass(2 * time.Hour)
	o.expectRuns("t", "done")

	o.close()
	same(t, "running", o.status().Running, false)
	o.forward(5 * day)
	o.open()
	o.pass(0)
	o.expectRuns("t", "done done")

	o.must(scheduler.NewBoard(o.access).Pause(true))
	o.restart()
	o.pass(3 * day)
	same(t, "state", o.status().Tasks[0].State, scheduler.Paused)
	o.expectRuns("t", "done done")
	o.must(o.scheduler.Pause(false))
	o.pass(0)
	o.expectAppended(3)
	o.expectNews()
}

// Its runs fail for want of a database, which is quick and leaves their records.
func TestAYearOnDisk(t *testing.T) {
	o := newOffice(t, demo.Options{})
	o.write("packages/p.toml", "[tables.T001]\n")
	o.task("t", "data_strategy = 'existing-merge'\n[schedule]\nevery = 'month'\non = '25, 29, 31'\nat = '2:30'\ntimezone = 'Europe/Berlin'\n")
	for step := 0; o.now().Year() == 2026; step++ {
		if o.pass(7 * time.Hour); step%50 == 0 {
			o.restart()
		}
	}
	berlin, err := time.LoadLocation("Europe/Berlin")
	o.must(err)
	var due []string
	for _, run := range o.runs("t") {
		due = append(due, run.Due.In(berlin).Format("01-02 15:04 MST"))
	}
	same(t, "runs", len(due), 12*3-1)
	same(t, "February", strings.Join(due[3:5], ", "), "02-25 02:30 CET, 02-28 02:30 CET")
	same(t, "in the gap", due[6], "03-29 03:00 CEST")
	same(t, "in the doubled hour", strings.Join(due[26:28], ", "), "10-25 02:30 CEST, 10-29 02:30 CET")
}

func TestOneSchedulerForAProject(t *testing.T) {
	o := newOffice(t, demo.Options{})
	if _, err := scheduler.Open(o.access, scheduler.Hooks{}); !errors.Is(err, scheduler.ErrRunning) {
		t.Errorf("a second scheduler gives %v", err)
	}
	o.close()
	o.must(os.WriteFile(o.access.Dir.SchedulerState(), []byte(`{"format": 2}`), 0o666))
	if _, err := scheduler.Open(o.access, scheduler.Hooks{}); err == nil || !strings.Contains(err.Error(), "upgrade Spile") {
		t.Errorf("a newer state gives %v", err)
	}
	o.must(os.Remove(o.access.Dir.SchedulerState()))
	o.open()
}

func TestADueRunWaitsForOneByHand(t *testing.T) {
	o := scheduled(t, "")
	reached, release := o.hang()
	ended := make(chan error)
	go func() {
		_, err := o.runner.Run(t.Context(), "t", runner.Options{})
		ended <- err
	}()
	reached()
	o.pass(time.Minute)
	o.expectRuns("t", "running")
	release()
	o.must(<-ended)
	o.pass(time.Second)
	o.expectRuns("t", "done done")
	o.expectAppended(2)
}

func TestSlotsHoldAcrossTasks(t *testing.T) {
	o := newOffice(t, demo.Options{Latency: 40 * time.Millisecond})
	for _, name := range []string{"a", "b", "c"} {
		o.task(name, nightly)
	}
	o.pass(0)
	o.forward(untilNight)
	most := 0
	for ; len(o.ids()) < 3; time.Sleep(5 * time.Millisecond) {
		o.scheduler.Step(t.Context())
		most = max(most, len(o.scheduler.Own()))
	}
	same(t, "Tasks ran side by side", most > 1, true)
	same(t, "calls at once", o.sap.Stats().MaxParallel, 2)
}

func TestOnlyTheFailedGroupIsRetried(t *testing.T) {
	o := scheduled(t, "")
	o.spoil(func() demo.Fault { return demo.Unavailable })
	o.pass(time.Second)
	o.pass(59 * time.Second)
	o.expectRuns("t", "partial")
	same(t, "state", o.status().Tasks[0].State, scheduler.Retrying)
	o.restart()
	o.pass(time.Second)
	o.expectNews()
	o.pass(2 * time.Minute)
	o.expectNews("The Task t failed")
	o.pass(4 * time.Minute)
	o.expectNews()
	o.mend()
	o.pass(8 * time.Minute)
	o.pass(time.Hour)
	o.expectRuns("t", "partial failed* failed* failed* done*")
	o.expectAppended(1)

	same(t, "unseen runs", len(o.status().Failures[0].Runs), 2)
	o.must(scheduler.NewBoard(o.access).Seen("T"))
	same(t, "failures", len(o.status().Failures), 0)
}

func TestAReportThatBeganIsNotRetried(t *testing.T) {
	o := scheduled(t, "")
	o.write("packages/p.toml", twoGroups+`[filters.Company]
default = "1000"
[filters.Year]
default = "2025"
[reports.Balances]
source = "ZDEMO_GL_BALANCES"
filters = [{ filter = "Company", parameter = "S_BUKRS" }, { filter = "Year", parameter = "P_GJAHR" }]
`)
	o.pass(time.Second)
	// The last of a run's calls of the module is the one that runs the report.
	calls := o.sap.Stats().ByModule[reports.Module]
	o.fault.Store(fault(func(call demo.Call) demo.Fault {
		if call.Module == reports.Module && o.sap.Stats().ByModule[reports.Module] == 2*calls || call.Table == "TCURX" && call.RowCount > 0 {
			return demo.Unavailable
		}
		return demo.NoFault
	}))
	o.pass(day)
	o.expectNews("the report Balances had begun in SAP")
	o.mend()
	o.pass(time.Minute)
	o.expectRuns("t", "done partial done*")
	retried := o.runs("t")[2].Systems[0].Groups
	same(t, "groups in the retry", len(retried), 1)
	same(t, "its table", retried[0].Tables[0].Name, "TCURX")
}

func TestALastingFailureIsToldAndNotRetried(t *testing.T) {
	o := newOffice(t, demo.Options{Denied: []string{"TCURX"}})
	o.task("t", nightly)
	o.pass(0)
	o.pass(untilNight)
	o.pass(3 * time.Hour)
	o.expectRuns("t", "partial")
	o.expectNews("TCURX")
}

func TestKeptRowsAreNotReadAgainByTheRetry(t *testing.T) {
	o := scheduled(t, "")
	o.pass(time.Second)
	o.away.Store(true)
	o.pass(day)
	o.pass(time.Minute)
	o.away.Store(false)
	o.pass(2 * time.Minute)
	o.expectRuns("t", "done failed failed* done*")
	o.expectAppended(2)
	o.expectNews()
}

func TestARunThatQuittingStoppedGoesOn(t *testing.T) {
	o := scheduled(t, "")
	reached, release := o.hang()
	ctx, quit := context.WithCancel(t.Context())
	go func() {
		reached()
		quit()
	}()
	o.forward(time.Second)
	o.must(o.scheduler.Serve(ctx))
	release()
	o.restart()
	o.pass(time.Hour)
	o.expectRuns("t", "cancelled done*")
	o.expectAppended(1)

	// One that a person stops does not.
	reached, _ = o.hang()
	go func() {
		reached()
		if err := o.runner.Stop("t"); err != nil {
			t.Error(err)
		}
	}()
	o.pass(day)
	o.pass(time.Hour)
	o.expectRuns("t", "cancelled done* cancelled")
	o.expectNews()
}

// A crash is played by putting back the files as they were while the run was under way.
func TestACrashDoesNotRepeatWhatWasPublished(t *testing.T) {
	for name, want := range map[string]string{"before the record": "interrupted done*", "after the record": "done"} {
		t.Run(name, func(t *testing.T) {
			o := scheduled(t, "")
			reached, release := o.hang()
			o.forward(time.Second)
			o.scheduler.Step(t.Context())
			reached()
			state, err := os.ReadFile(o.access.Dir.SchedulerState())
			o.must(err)
			progress, err := os.ReadFile(o.access.Dir.Progress("t"))
			o.must(err)
			release()
			o.close()
			o.must(errors.Join(durable.WriteFile(o.access.Dir.SchedulerState(), state), durable.WriteFile(o.access.Dir.Progress("t"), progress)))
			first := o.runs("t")[0]
			if name == "before the record" {
				o.must(os.Remove(o.access.Dir.Record("t", first.ID)))
			}
			o.open()
			o.pass(time.Minute)
			o.expectRuns("t", want)
			same(t, "rows", o.rowsOf("t"), first.Systems[0].Groups[0].Tables[0].Read)
		})
	}
}

func TestARefusedLogonIsTriedOnce(t *testing.T) {
	o := scheduled(t, "")
	o.task("u", nightly)
	o.task("v", "[schedule]\nevery = 'hour'\n")
	o.pass(0)
	o.password.Store("wrong-horse")
	o.pass(time.Hour)
	o.restart()
	o.scheduler.RunNow("u")
	o.pass(2 * day)
	same(t, "refused logons", o.sap.Stats().RefusedLogons, 1)
	same(t, "state", o.status().Tasks[1].State, scheduler.Refused)
	o.expectNews("logon refused")
	o.must(filepath.WalkDir(o.path(".spile"), func(path string, _ os.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "wrong-horse") {
			t.Errorf("%s holds the password", path)
		}
		return err
	}))

	o.must(o.scheduler.Lift(o.status().Refusals[0]))
	o.pass(time.Minute)
	o.pass(time.Minute)
	same(t, "refused logons after one more was allowed", o.sap.Stats().RefusedLogons, 2)

	o.password.Store(demo.Password)
	o.pass(time.Minute)
	o.expectRuns("t", "failed failed done*")
	o.expectRuns("u", "done")
	o.expectRuns("v", "done")
	same(t, "refusals", len(o.status().Refusals), 0)
}

func TestADestinationsRefusalIsNotTheSystems(t *testing.T) {
	o := scheduled(t, "")
	o.locked.Store(true)
	o.pass(time.Second)
	o.pass(day)
	o.expectRuns("t", "failed")
	same(t, "who refused", o.status().Refusals[0].Name, "local")
}

func TestAMissingSecretIsToldAndTriedAgain(t *testing.T) {
	o := scheduled(t, "")
	o.password.Store("")
	o.pass(time.Second)
	o.expectNews("no password")
	o.password.Store(demo.Password)
	o.pass(time.Minute)
	o.expectRuns("t", "failed done*")
}

func TestABrokenFileStopsOnlyItsOwnTask(t *testing.T) {
	o := scheduled(t, "")
	o.task("u", nightly)
	o.task("t", "[sched")
	o.task("manual", "[oops")
	o.pass(0)
	o.expectNews("The Task t cannot run: tasks/t.toml:5")
	o.task("t", nightly)
	o.pass(0)
	same(t, "failures once it is mended in time", len(o.status().Failures), 0)

	o.task("t", "typo = 1\n"+nightly)
	o.pass(time.Second)
	o.pass(time.Hour)
	o.expectNews("cannot run", `The Task t failed: tasks/t.toml:5: unknown key "typo"`)
	o.expectRuns("u", "done")
	same(t, "cause", o.runs("t")[0].Cause, record.NotStarted)
	same(t, "state", o.status().Tasks[1].State, scheduler.Broken)
	o.task("t", nightly)
	o.pass(time.Second)
	o.expectRuns("t", "failed done")
	o.expectAppended(1)
}

func TestATaskThatIsBrokenFromTheStartMakesUpItsRun(t *testing.T) {
	o := newOffice(t, demo.Options{})
	o.write("packages/p.toml", "[oops")
	o.task("t", nightly)
	o.pass(0)
	o.pass(untilNight + time.Hour)
	o.expectNews("cannot run", "The Task t failed")
	o.write("packages/p.toml", twoGroups)
	o.pass(time.Second)
	o.expectRuns("t", "failed done")
}

func TestAScheduleOfWhichNothingIsUnderstoodIsTold(t *testing.T) {
	o := newOffice(t, demo.Options{})
	o.task("t", "[schedule]\nevery = 'night'\n")
	o.task("manual", "typo = 1\n# [schedule]\n")
	o.pass(0)
	o.expectNews(`The Task t cannot run: tasks/t.toml:6: every cannot be "night"`)
}

func TestAFileThatIsGoneForAMomentCostsNoRun(t *testing.T) {
	for away, want := range map[time.Duration]string{2 * time.Second: "done", time.Hour: ""} {
		o := scheduled(t, "")
		o.must(os.Remove(o.path("tasks/t.toml")))
		o.pass(0)
		o.pass(away)
		o.task("t", nightly)
		o.pass(0)
		o.expectRuns("t", want)
	}
}

func TestASingleRunThatWasSeenTooLateIsTold(t *testing.T) {
	const thisMorning = "[schedule]\nevery = 'once'\nat = '2026-01-10 08:00'\ntimezone = 'UTC'\n"
	o := newOffice(t, demo.Options{})
	o.task("late", thisMorning)
	o.task("ran", thisMorning)
	o.task("soon", strings.Replace(thisMorning, "08:00", "13:00", 1))
	_, err := o.runner.Run(t.Context(), "ran", runner.Options{})
	o.must(err)
	o.pass(0)
	o.restart()
	o.pass(day)
	o.pass(day)
	o.expectNews("The Task late cannot run: it was to run once on 2026-01-10 at 08:00")
	o.expectRuns("late", "")
	o.expectRuns("soon", "done")
}

func TestAFileManagersFilesHoldNothing(t *testing.T) {
	o := scheduled(t, "")
	for _, dir := range []string{o.access.Dir.Refusals(), o.access.Dir.Failures()} {
		o.must(durable.WriteFile(filepath.Join(dir, "desktop.ini"), []byte("[.ShellClassInfo]")))
	}
	o.pass(time.Second)
	o.expectRuns("t", "done")
	same(t, "failures", len(o.status().Failures), 0)
}

func TestAMissingProjectIsToldOnce(t *testing.T) {
	o := scheduled(t, "")
	o.must(os.Rename(o.path("spile.toml"), o.path("away")))
	o.pass(time.Hour)
	o.pass(time.Hour)
	o.expectNews("The scheduler is in trouble")
	o.must(os.Rename(o.path("away"), o.path("spile.toml")))
	o.pass(time.Second)
	o.expectRuns("t", "done")
}

func TestRunNowLeavesTheScheduleAlone(t *testing.T) {
	o := scheduled(t, "")
	o.task("manual", "")
	o.must(o.scheduler.Pause(true))
	o.scheduler.RunNow("T")
	o.scheduler.RunNow("manual")
	o.pass(0)
	o.expectRuns("manual", "done")
	o.must(o.scheduler.Pause(false))
	o.pass(time.Second)
	o.expectRuns("t", "done done")
}
