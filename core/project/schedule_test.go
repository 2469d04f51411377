package project_test

import (
	"fmt"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/project"
	"spile/core/schedule"
)

func scheduled(text string) *project.File {
	return project.Decode("tasks/t.toml", []byte("format = 1\n"+text), connect.Connectors{})
}

func TestScheduleKeys(t *testing.T) {
	for text, want := range map[string]schedule.Spec{
		"[schedule]": {},
		"[Schedule]\r\nEvery = 'Daily'\r\nat = 02:00:00":       {Every: schedule.Day, At: "02:00:00"},
		"schedule = { every = 'month', on = [1, 'last'] }":     {Every: schedule.Month, On: "1, last"},
		"[schedule]\nevery = 'once'\nat = 2026-03-01T02:00:00": {Every: schedule.Once, At: "2026-03-01T02:00:00"},
		"[schedule]\ncron = '0 2 * * *'":                       {Every: schedule.Cron, Cron: "0 2 * * *"},
		"[schedule]\nevery = 'loop'\npause = 30":               {Every: schedule.Loop, Pause: "30"},
	} {
		if f := scheduled(text); len(f.Faults) > 0 || f.Task.Schedule != want {
			t.Errorf("%q gives %+v and %v", text, f.Task.Schedule, f.Faults)
		}
	}
	for text, want := range map[string]string{
		"[schedule]\nevery = 'dya'":                  `:3: every cannot be "dya": did you mean "day"?`,
		"[schedule]\nevery = 'day'\nat = '2:60'":     `:4: "2:60" is not a time of day`,
		"[schedule]\nevery = 'day'\ntimzone = 'UTC'": `:4: unknown key "timzone": did you mean "timezone"?`,
		"[expire]\nruns_after_days = -1":             ":3: -1 is not a number of days",
	} {
		if problems := fmt.Sprint(project.Check([]*project.File{scheduled(text)}, connect.Connectors{})); !strings.Contains(problems, want) {
			t.Errorf("%q gives %s, want %s", text, problems, want)
		}
	}
}

func TestEditedSchedulesAreSavedInPlace(t *testing.T) {
	files := []*project.File{scheduled("\n[schedule]\nevery = 'Daily' # at night\nat = '2am'\n")}
	for _, step := range []struct {
		spec   schedule.Spec
		expiry model.Expiry
		want   string
	}{
		{schedule.Spec{Every: schedule.Day, At: "3am"}, model.Expiry{}, "every = 'Daily' # at night\nat = "},
		{schedule.Spec{Every: schedule.Cron}, model.Expiry{Runs: 9}, "[expire]\nruns_after_days = 9"},
		{schedule.Spec{Every: schedule.Cron, Cron: "0 2 * * *"}, model.Expiry{}, `cron = "0 2 * * *"`},
		{schedule.Spec{Every: schedule.Week, On: "Mon, Thu"}, model.Expiry{}, `on = "Mon, Thu"`},
		{schedule.Spec{}, model.Expiry{}, "format = 1"},
	} {
		models := project.Models(files)
		models.Tasks[0].Schedule, models.Tasks[0].Expiry = step.spec, step.expiry
		var err error
		if files, err = project.Update(files, models, connect.Connectors{}); err != nil {
			t.Fatalf("%+v: %v", step.spec, err)
		}
		if f := files[len(files)-1]; f.Task.Schedule != step.spec || !strings.Contains(string(f.Content), step.want) {
			t.Errorf("%+v is saved as\n%s", step.spec, f.Content)
		}
	}
}
