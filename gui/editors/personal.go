package editors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/data"
	"spile/core/model"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

const personalTitle = "Personal Fields"

var privacyWords = map[data.Privacy]string{data.Personal: "likely personal", data.Carrier: "may hold personal values"}

// personalList is the tab on which the personal fields of a table or report are marked.
type personalList struct {
	marks form.Value[[]string]
	// offered returns the fields that are known, which may be none.
	offered func() data.Schema
	// open reports whether a name can be typed, and unknown says why a marked one is not offered.
	open           func() bool
	unknown, empty string

	form *form.Form
	list *form.List
	// listed tells apart the states in which the items are the same, as in [fieldList].
	listed string
}

func (e tableEditor) personalTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	l := &personalList{
		marks: form.Field(e.subject, "Change personal fields", func(t *model.Table) *[]string { return &t.Personal }),
		offered: func() data.Schema {
			t := e.table()
			columns := t.Keyed(e.described().table.Columns)
			selected := t.Selected(columns)
			return columns.Select(func(c data.Column) bool { return t.Virtual || t.IsPersonal(c.Name) || selected.Index(c.Name) >= 0 })
		},
		open:    func() bool { return e.described().table.Columns == nil },
		unknown: "not known in this system", empty: "The fields will show here once SAP can be asked. A name can be typed meanwhile.",
	}
	return l.build(f, e.path("personal"))
}

func (e reportEditor) personalTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	l := &personalList{
		marks: form.Field(e.subject, "Change personal fields", func(r *model.Report) *[]string { return &r.Personal }),
		offered: func() data.Schema {
			columns := slices.Clone(*e.output)
			for _, p := range e.described().report.Parameters {
				if p.Description = joined("Parameter", p.Description); columns.Index(p.Name) < 0 {
					columns = append(columns, p.Column)
				}
			}
			return columns
		},
		open:    func() bool { return true },
		unknown: "as typed", empty: "Run a preview to list the report's columns, or type the name of one.",
	}
	hint := widgets.NewMuted("A report's columns are listed here once its preview has run. A name can also be typed.")
	return form.Below(f.When(func() bool { return len(*e.output) == 0 }, widgets.Pad(10, 2, hint)), l.build(f, e.path("personal")))
}

func (l *personalList) build(f *form.Form, path func() []string) fyne.CanvasObject {
	l.form = f
	l.list = form.NewList(func(item form.Item) bool { return l.marked(item.Value) },
		form.Column{Title: "Field", Width: 250}, form.Column{Title: "Description", Width: form.Rest},
		form.Column{Title: "Data element", Width: 130}, form.Column{Title: "Suggestion", Width: 190})
	l.list.OnChosen = func(item form.Item) { l.set([]string{item.Value}, !l.marked(item.Value)) }
	l.list.Typed = func(text string) (form.Item, bool) { return form.Named(strings.ToUpper(text), "as typed"), l.open() }
	search := widgets.NewSearch("Search fields to mark", l.list.Search)
	suggest := widgets.NewFlatButton("Mark suggested", theme.ConfirmIcon(), func() { l.set(l.suggested(), true) })
	suggest.Hint = "Mark the fields that SAP's dictionary shows to be about people"
	f.Enabled(func() bool { return len(l.suggested()) > 0 }, suggest)
	f.Watch(l.load)
	note := f.Note(func() string {
		return joined(widgets.Number(len(l.marks.Get(f.Models())))+" marked", "a Task that masks writes pseudonyms in their place")
	})
	bar := form.Widths{220, form.Own, form.Rest}.Of(search, suggest, note)
	return form.Below(widgets.Pad(10, 2, container.NewVBox(bar, f.At(path, search).Line)), l.list.Content)
}

func (l *personalList) marked(field string) bool {
	return model.Table{Personal: l.marks.Get(l.form.Models())}.IsPersonal(field)
}

// suggested returns the suggestions that are not yet taken.
func (l *personalList) suggested() []string {
	return l.offered().Select(func(c data.Column) bool { return c.Privacy != "" && !l.marked(c.Name) }).Names()
}

func (l *personalList) set(fields []string, marked bool) {
	l.marks.Commit(l.form, model.Mark(slices.Clone(l.marks.Get(l.form.Models())), fields, marked))
}

// load puts the marked and the suggested fields first.
func (l *personalList) load() {
	columns := l.offered()
	absent := slices.DeleteFunc(slices.Clone(l.marks.Get(l.form.Models())), func(name string) bool { return columns.Index(name) >= 0 })
	listed := fmt.Sprint(columns.Names(), absent)
	if listed == l.listed {
		l.list.Redraw()
		return
	}
	l.listed = listed
	var items []form.Item
	for _, name := range absent {
		items = append(items, form.Named(name, when(len(columns) > 0, l.unknown)))
	}
	plain := func(c data.Column) string { return when(c.Privacy == "" && !l.marked(c.Name), "plain") }
	for _, c := range slices.SortedStableFunc(slices.Values(columns), func(a, b data.Column) int { return cmp.Compare(plain(a), plain(b)) }) {
		item := form.Named(c.Name, c.Description, c.DataElement, privacyWords[c.Privacy])
		item.Key = c.Key
		items = append(items, item)
	}
	l.list.SetItems(items, l.empty)
}
