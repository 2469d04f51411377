package tray

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"spile/core/scheduler"
)

// longestLabel keeps a message from making the menu as wide as the screen.
const longestLabel = 70

// item is a line of the menu. One without a label is a separator, and one
// without action and children only informs.
type item struct {
	label         string
	checked, quit bool
	action        func()
	children      []item
}

// face is what can be seen of an item.
type face struct {
	label            string
	checked, enabled bool
	children         []face
}

func faces(items []item) []face {
	var all []face
	for _, i := range items {
		all = append(all, face{i.label, i.checked, i.action != nil, faces(i.children)})
	}
	return all
}

func fyneMenu(items []item) *fyne.Menu {
	menu := fyne.NewMenu("Spile")
	for _, i := range items {
		line := &fyne.MenuItem{
			Label: literal(i.label), Checked: i.checked, Action: i.action, IsQuit: i.quit,
			IsSeparator: i.label == "", Disabled: i.action == nil && i.children == nil,
		}
		if i.children != nil {
			line.ChildMenu = fyneMenu(i.children)
		}
		menu.Items = append(menu.Items, line)
	}
	return menu
}

func (t *Tray) items(v view) []item {
	s := t.scheduler
	items := slices.Concat([]item{{label: filepath.Base(string(t.Access.Dir)) + ": " + t.summary(v)}}, t.troubles(v), []item{{}})
	for _, task := range v.Tasks {
		items = append(items, t.taskItem(task))
	}
	return append(items, item{},
		item{label: "Pause", checked: v.Paused, action: t.do("Could not pause or resume", func() error { return s.Pause(!v.Paused) })},
		item{label: "Start at login", checked: v.atLogin, action: t.do("Could not change the start at login", func() error { return t.Program.SetAtLogin(!v.atLogin) })},
		item{label: "Open", action: t.do("Could not open the window", t.Program.OpenWindow)},
		item{label: "Quit", quit: true, action: t.askToQuit},
	)
}

func (t *Tray) summary(v view) string {
	var next scheduler.TaskStatus
	for _, task := range v.Tasks {
		if !task.Next.IsZero() && (next.Next.IsZero() || task.Next.Before(next.Next)) {
			next = task
		}
	}
	switch names := running(v); {
	case v.err != nil:
		return gist(v.err.Error(), longestLabel)
	case t.ending:
		return "quitting when the runs have ended"
	case len(names) > 0:
		return "running " + strings.Join(names, ", ")
	case v.Paused:
		return "paused"
	case next.Name != "":
		return "next is " + next.Name + ", " + t.when(next.Next)
	}
	return "no run is planned"
}

func running(v view) (names []string) {
	for _, task := range v.Tasks {
		if task.State == scheduler.Running {
			names = append(names, task.Name)
		}
	}
	return names
}

func (t *Tray) troubles(v view) (items []item) {
	for _, f := range v.Failures {
		items = append(items, item{label: f.Title() + ", " + t.when(f.At), children: []item{
			{label: gist(f.Message, longestLabel)},
			{label: "Mark as seen", action: t.do("Could not mark it as seen", func() error { return t.scheduler.Seen(f.Task) })},
		}})
	}
	for _, r := range v.Refusals {
		items = append(items, item{label: r.Name + " refused the logon", children: []item{
			{label: "Its Tasks wait for another password."},
			{label: "Log on again with the same", action: t.do("Could not log on again", func() error { return t.scheduler.Lift(r) })},
		}})
	}
	return items
}

func (t *Tray) taskItem(task scheduler.TaskStatus) item {
	act := item{label: "Run now"}
	switch task.State {
	case scheduler.Running:
		act = item{label: "Stop", action: t.do("Could not stop "+task.Name, func() error { return t.scheduler.Stop(task.Name) })}
	case scheduler.Broken, scheduler.Refused:
	default:
		if !t.ending {
			act.action = t.do("", func() error { t.scheduler.RunNow(task.Name); return nil })
		}
	}
	last := "Last run: none"
	if task.Last.ID != "" {
		last = "Last run: " + t.when(task.Last.Started) + ", " + string(task.Last.Status)
	}
	children := []item{act, {}, {label: t.outlook(task)}, {label: last}}
	if task.Schedule != "" {
		children = append(children, item{label: "Runs " + task.Schedule})
	}
	return item{label: task.Name, children: children}
}

func (t *Tray) outlook(task scheduler.TaskStatus) string {
	switch {
	case task.Problem != "":
		return gist(task.Problem, longestLabel)
	case task.State == scheduler.Running:
		return "Running now"
	case task.State == scheduler.Paused:
		return "Next run: paused"
	case task.Next.IsZero():
		return "Next run: none"
	case task.State == scheduler.Retrying:
		return "Next try: " + t.when(task.Next)
	}
	return "Next run: " + t.when(task.Next)
}

func (t *Tray) when(at time.Time) string {
	at, now := at.Local(), t.Access.Now().Local()
	for days, word := range map[int]string{-1: "yesterday", 0: "today", 1: "tomorrow"} {
		if now.AddDate(0, 0, days).Format(time.DateOnly) == at.Format(time.DateOnly) {
			return word + at.Format(" 15:04")
		}
	}
	return at.Format("Mon 2006-01-02 15:04")
}
