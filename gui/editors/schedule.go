package editors

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/model"
	"spile/core/schedule"
	"spile/gui/desk"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

const upcomingRuns = 5

// scheduleKind is how a kind of schedule is offered.
type scheduleKind struct {
	name string
	// onHint and atHint stand in an empty field, and so are its default, if it has one.
	onHint, atHint, onNote, atNote string
}

var scheduleKinds = map[schedule.Every]scheduleKind{
	"":             {name: "Only by hand"},
	schedule.Once:  {name: "Once", onHint: "YYYY-MM-DD", atHint: "00:00"},
	schedule.Hour:  {name: "Every hour", atHint: ":00", atNote: "the minute, such as :15"},
	schedule.Day:   {name: "Every day", atHint: "00:00"},
	schedule.Week:  {name: "Every week", onHint: "Mon", atHint: "00:00", onNote: "such as Mon, Thu or Mon-Fri"},
	schedule.Month: {name: "Every month", onHint: "1", atHint: "00:00", onNote: "such as 1, 15 or last"},
	schedule.Cron:  {name: "By a cron expression"},
	schedule.Loop:  {name: "In a loop, with a pause"},
}

// scheduleOf returns a schedule of a kind that works as it is, with what fits of the one before.
func scheduleOf(every schedule.Every, before schedule.Spec, now time.Time) schedule.Spec {
	s := schedule.Spec{Every: every, Timezone: before.Timezone, At: "02:00"}
	if before.At != "" && before.Every != schedule.Hour {
		s.At = before.At
	}
	switch every {
	case "":
		return schedule.Spec{}
	case schedule.Once:
		s.On = now.AddDate(0, 0, 1).Format(time.DateOnly)
	case schedule.Hour:
		s.At = ":00"
	case schedule.Week, schedule.Month:
		s.On = scheduleKinds[every].onHint
	case schedule.Cron:
		s.At, s.Cron = "", "0 2 * * mon-fri"
	case schedule.Loop:
		s.At, s.Timezone, s.Pause = "", "", "30s"
	}
	return s
}

func (e taskEditor) scheduleTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	every := form.Select(f, form.Always(append([]schedule.Every{""}, schedule.Kinds...)),
		func(every schedule.Every) string { return scheduleKinds[every].name },
		form.Derived(e.subject, "Change schedule", func(t model.Task) schedule.Every { return t.Schedule.Every },
			func(t *model.Task, every schedule.Every) { t.Schedule = scheduleOf(every, t.Schedule, e.desk.Now()) }))
	left := form.Scrolled(
		form.Row("Runs", every, nil, f.At(e.path("schedule", "every"), every)),
		f.Dynamic(func() string { return string(e.task().Schedule.Every) }, e.scheduleFields),
		e.expiry(f),
	)
	return form.Widths{form.Rest, 320}.Of(left, f.When(func() bool { return e.task().Scheduled() }, form.Scrolled(e.upcoming(f))))
}

func (e taskEditor) scheduleFields(f *form.Form) fyne.CanvasObject {
	spec := form.Within(e.subject, func(t *model.Task) *schedule.Spec { return &t.Schedule })
	every, rows := e.task().Schedule.Every, container.NewVBox()
	kind := scheduleKinds[every]
	add := func(key schedule.Key, label, hint, note string, field func(*schedule.Spec) *string) {
		// A key that has no meaning here shows while the file has it, so that it can be emptied.
		if every.Takes(key) || *field(&e.task().Schedule) != "" {
			entry := f.Entry(hint, form.Field(spec, "Change schedule", field))
			rows.Add(form.Row(label, entry, widgets.NewHinted(widgets.NewMuted(note)), f.At(e.path("schedule", string(key)), entry)))
		}
	}
	add(schedule.OnKey, "On", kind.onHint, kind.onNote, func(s *schedule.Spec) *string { return &s.On })
	add(schedule.AtKey, "At", kind.atHint, kind.atNote, func(s *schedule.Spec) *string { return &s.At })
	add(schedule.CronKey, "Expression", "30 2 * * mon-fri", "minute, hour, day, month, weekday", func(s *schedule.Spec) *string { return &s.Cron })
	add(schedule.PauseKey, "Pause", "30s", "from the end of one run to the next", func(s *schedule.Spec) *string { return &s.Pause })
	if every != "" && (every != schedule.Loop || e.task().Schedule.Timezone != "") {
		zone := f.Picker("This computer's", offerZones, form.Field(spec, "Change time zone", func(s *schedule.Spec) *string { return &s.Timezone }))
		rows.Add(form.Row("Time zone", zone, nil, f.At(e.path("schedule", "timezone"), zone)))
	}
	return rows
}

func offerZones() form.Offer {
	items := []form.Item{{Cells: []string{"This computer's", ""}}}
	for _, zone := range schedule.Zones() {
		if strings.Contains(zone, "/") && !strings.HasPrefix(zone, "Etc/") || zone == "UTC" {
			items = append(items, form.Item{Value: zone, Cells: []string{strings.ReplaceAll(zone[strings.LastIndex(zone, "/")+1:], "_", " "), zone}})
		}
	}
	return form.Offer{Items: items}
}

// upcoming shows the next runs, and whether anything will start them.
func (e taskEditor) upcoming(f *form.Form) fyne.CanvasObject {
	lines := container.NewVBox()
	for range upcomingRuns {
		lines.Add(widgets.NewText("").Shrinking())
	}
	state := widgets.NewMuted("").Shrinking()
	atLogin := widgets.NewCheck("Start the tray at login", e.desk.SetAtLogin)
	show := func(s desk.Scheduling) {
		words := append(nextRuns(e.task().Schedule, e.desk.Now()), make([]string, upcomingRuns)...)
		for i, line := range lines.Objects {
			line.(*widgets.Text).SetText(words[i])
		}
		state.SetText(schedulerState(s))
		atLogin.Load(s.AtLogin)
	}
	f.Watch(func() { show(e.desk.Scheduling()) })
	e.desk.OnScheduling(show)
	return container.NewVBox(form.Section("Next runs", lines), state, atLogin)
}

func schedulerState(s desk.Scheduling) string {
	switch {
	case !s.Running:
		return "No scheduler is running."
	case s.Paused:
		return "The scheduler is paused."
	}
	return "The scheduler is running, and follows what is saved."
}

func nextRuns(spec schedule.Spec, now time.Time) []string {
	rule, faults := spec.Rule(time.Local)
	switch {
	case len(faults) > 0:
		return []string{"None, while the schedule has an error."}
	case rule.Loops():
		return []string{"At once, and then", rule.String() + "."}
	}
	var lines []string
	for _, t := range rule.Upcoming(now, upcomingRuns) {
		line := t.Format("2006-01-02  15:04 MST,  Mon")
		if here := t.Local(); here.Weekday() != t.Weekday() {
			line += here.Format("  (here Mon 15:04)")
		} else if here.Format(time.TimeOnly) != t.Format(time.TimeOnly) {
			line += here.Format("  (here 15:04)")
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return []string{"None: that time has passed."}
	}
	return lines
}

func (e taskEditor) expiry(f *form.Form) fyne.CanvasObject {
	row := func(label, key, note string, field func(*model.Task) *int) fyne.CanvasObject {
		entry := f.Entry("Never", daysOrNever(form.Field(e.subject, "Change expiry", field)))
		return form.Row(label, entry, widgets.NewHinted(widgets.NewMuted(note)), f.At(e.path("expire", key), entry))
	}
	return form.Section("Expiry", container.NewVBox(
		row("Records after", "runs_after_days", "days; those of the present results stay", func(t *model.Task) *int { return &t.Expiry.Runs }),
		f.When(func() bool { return e.task().DataStrategy.Fresh() || e.task().Expiry.Results != 0 },
			row("Results after", "results_after_days", "days; the latest good result stays", func(t *model.Task) *int { return &t.Expiry.Results })),
	))
}

// daysOrNever shows 0 as an empty field.
func daysOrNever(days form.Value[int]) form.Value[string] {
	return form.Value[string]{
		Step: days.Step,
		Get: func(p *model.Project) string {
			if days.Get(p) == 0 {
				return ""
			}
			return strconv.Itoa(days.Get(p))
		},
		Set: func(p *model.Project, text string) error {
			n, err := strconv.Atoi(cmp.Or(strings.TrimSpace(text), "0"))
			if err != nil || n < 0 {
				return errors.New("enter a number of days, or nothing for never")
			}
			return days.Set(p, n)
		},
	}
}
