package runs

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2/theme"

	"spile/core/record"
	"spile/gui/desk"
	"spile/gui/widgets"
)

// elsewhere returns the button that names another Task that is running, as the
// scheduler's do, and leads to its run. changed is called when it has another size.
func (p *Panel) elsewhere(changed func()) *widgets.Button {
	const longestName = 24
	d, first := p.desk, ""
	button := widgets.NewFlatButton("", theme.MediaPlayIcon(), func() {
		d.SelectTask(first)
		p.Show(RunTab)
	})
	button.Hint, button.Hidden = "Show this run, to follow or stop it", true
	show := func() {
		others := slices.DeleteFunc(slices.Clone(d.Scheduling().Going), func(task string) bool { return strings.EqualFold(task, d.Task()) })
		text := ""
		if len(others) > 0 {
			first = others[0]
			name := []rune(first)
			text = "Running: " + string(name[:min(len(name), longestName)])
		}
		if len(others) > 1 {
			text += " and " + widgets.Number(len(others)-1) + " more"
		}
		if text != button.Text {
			button.Hidden = text == ""
			button.SetText(text)
			changed()
		}
	}
	d.OnScheduling(func(desk.Scheduling) { show() })
	d.OnRun(func(record.Run) { show() })
	return button
}

// unseen returns the ids of the selected Task's failed runs that nobody has seen.
func unseen(d *desk.Desk) []string {
	for _, f := range d.Scheduling().Failures {
		if strings.EqualFold(f.Task, d.Task()) {
			return f.Runs
		}
	}
	return nil
}

// markUnseen counts the unseen failures in the History tab's title, and marks them in its list.
func (p *Panel) markUnseen() {
	title := "History"
	if n := len(unseen(p.desk)); n > 0 {
		title += " (" + widgets.Number(n) + " new)"
	}
	if item := p.tabs.Items[HistoryTab]; item.Text != title {
		item.Text = title
		p.tabs.Refresh()
		p.history.list.Refresh()
	}
}

// ShowRun shows a run of the selected Task in the History tab.
func (p *Panel) ShowRun(id string) {
	p.history.chosen, p.history.stale = id, true
	p.Show(HistoryTab)
	p.load()
}
