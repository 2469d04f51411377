package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"spile/core/model"
	"spile/core/scheduler"
	"spile/gui/desk"
	"spile/gui/look"
	"spile/gui/runs"
	"spile/gui/widgets"
)

// mostFailures is how many failures have a line at once. Others follow as these are seen.
const mostFailures = 2

// notices tells of what keeps Tasks from running on their schedules, and of failures nobody has seen.
type notices struct {
	content *fyne.Container
	desk    *desk.Desk
	panel   *runs.Panel
	shown   []notice
}

type notice struct {
	text    string
	warning bool
	actions []action
}

type action struct {
	label string
	do    func()
}

func newNotices(d *desk.Desk, panel *runs.Panel) *notices {
	return &notices{content: container.New(layout.NewCustomPaddedVBoxLayout(1)), desk: d, panel: panel}
}

// refresh reports whether the notices have changed.
func (n *notices) refresh() bool {
	now := n.current()
	if slices.EqualFunc(now, n.shown, func(a, b notice) bool { return a.text == b.text }) {
		return false
	}
	n.shown, n.content.Objects = now, nil
	for _, line := range now {
		buttons := container.NewHBox()
		for _, a := range line.actions {
			buttons.Add(widgets.NewButton(a.label, nil, a.do))
		}
		row := container.NewBorder(nil, nil, widget.NewIcon(widgets.ProblemIcon(line.warning)), buttons, widgets.NewHinted(widgets.NewText(line.text)))
		n.content.Add(container.NewStack(widgets.NewFill(look.Notice), widgets.Pad(8, 3, row)))
	}
	return true
}

func (n *notices) current() []notice {
	d, s := n.desk, n.desk.Scheduling()
	var all []notice
	if s.Unread != "" {
		all = append(all, notice{text: "Spile cannot tell how the scheduler is doing. " + widgets.Sentence(s.Unread)})
	}
	for i, f := range s.Failures[:min(len(s.Failures), mostFailures)] {
		line := n.failure(f)
		if len(s.Failures) > mostFailures {
			line.text = fmt.Sprintf("%d of %d: %s", i+1, len(s.Failures), line.text)
		}
		all = append(all, line)
	}
	for _, r := range s.Refusals {
		all = append(all, notice{
			text: r.Name + " refused the logon, so its Tasks wait until its password changes or you log on again.",
			actions: []action{
				{"Go to " + r.Name, func() { d.Go(desk.Route{Ref: model.Ref{Kind: r.Kind, Name: r.Name}}) }},
				{"Log on again", func() { d.LogOnAgain(r) }},
			},
		})
	}
	return append(all, n.standstill(s)...)
}

func (n *notices) failure(f scheduler.Failure) notice {
	d := n.desk
	show := func() {
		if task := d.Snapshot().Models.Task(f.Task); task != nil && len(f.Runs) > 0 {
			d.SelectTask(task.Name)
			n.panel.ShowRun(f.Runs[len(f.Runs)-1])
		} else {
			d.ShowError(f.Title(), errors.New(f.Message))
		}
		d.MarkSeen(f.Task)
	}
	first, _, _ := strings.Cut(f.Message, "\n")
	return notice{
		text:    f.Title() + f.At.Local().Format(" (2006-01-02 15:04:05). ") + widgets.Sentence(first),
		actions: []action{{"Show", show}, {"Mark as seen", func() { d.MarkSeen(f.Task) }}},
	}
}

// standstill says why no schedule is being followed, if there is any.
func (n *notices) standstill(s desk.Scheduling) []notice {
	var names []string
	for _, task := range n.desk.Snapshot().Models.Tasks {
		if task.Scheduled() {
			names = append(names, task.Name)
		}
	}
	subject := "The Tasks " + strings.Join(names, ", ") + " have schedules"
	if len(names) == 1 {
		subject = "The Task " + names[0] + " has a schedule"
	}
	switch {
	case len(names) == 0 || !s.Known:
	case n.desk.StartingTray():
		return []notice{{"Starting the tray…", true, nil}}
	case !s.Running:
		return []notice{{subject + ", but no scheduler is running.", true, []action{{"Start the tray", n.desk.StartTray}}}}
	case s.Paused:
		return []notice{{subject + ", but the scheduler is paused.", true, []action{{"Resume", func() { n.desk.PauseSchedules(false) }}}}}
	}
	return nil
}
