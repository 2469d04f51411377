package editors_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spile/core/model"
	"spile/core/schedule"
	"spile/gui/desk/desktest"
)

func TestTheScheduleTabShowsTheNextRuns(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	a := newAnalyst(t, desktest.DemoProject(t))
	a.Desk.Now = func() time.Time { return time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC) }
	a.open(model.TaskKind, "demo")
	a.Tap("Schedule")
	a.lacks("Next runs")

	a.Choose("Runs", "Every month")
	a.pick("This computer's", "Berlin")
	a.Fill("On", "29")
	a.Fill("At", "2:75")
	a.Expect("is not a time of day", "None, while the schedule has an error")
	a.Fill("At", "2:30am")
	a.Expect("2026-01-29  02:30 CET", "2026-02-28  02:30 CET", "2026-03-29  03:00 CEST", "2026-05-29", "No scheduler is running")
	a.lacks("2026-06-29")
	a.Fill("Records after", "90")
	a.lacks("Results after")
	a.tick("Start the tray at login")
	same(t, "the start at login", a.Desk.Scheduling().AtLogin, true)

	a.Desk.Save(nil)
	saved, err := os.ReadFile(filepath.Join(a.Desk.Workspace.Dir(), "tasks", "demo.toml"))
	must(t, err)
	const want = "[schedule]\nevery = \"month\"\non = \"29\"\nat = \"2:30am\"\ntimezone = \"Europe/Berlin\"\n\n[expire]\nruns_after_days = 90\n"
	if !strings.HasSuffix(string(saved), want) {
		t.Errorf("the file is\n%s", saved)
	}

	for _, name := range a.Select("Runs").Options[1:] {
		a.Choose("Runs", name)
		same(t, "the problems of "+name, len(a.Desk.Snapshot().ProblemsAt("tasks/demo.toml")), 0)
	}
	same(t, "the loop, which has no use for a zone", a.task().Schedule, schedule.Spec{Every: schedule.Loop, Pause: "30s"})

	a.Choose("Runs", "Every day")
	a.pick("This computer's", "Kiritimati")
	a.Fill("At", "00:00")
	if here := time.Date(2026, 1, 11, 10, 0, 0, 0, time.UTC).Local(); here.Weekday() == time.Sunday {
		a.Expect("2026-01-12  00:00 +14,  Mon  (here Sun " + here.Format("15:04)"))
	}
	a.Choose("Runs", "Only by hand")
	same(t, "the schedule", a.task().Schedule, schedule.Spec{})
}
