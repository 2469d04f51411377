package editors

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spile/core/catalog"
	"spile/core/data"
	"spile/core/model"
	"spile/gui/editors/form"
	"spile/gui/widgets"
)

var fieldColumns = []form.Column{
	{Title: "Field", Width: 170}, {Title: "Description", Width: form.Rest},
	{Title: "Type", Width: 60}, {Title: "Length", Width: 60, Trailing: true},
}

// fieldColumns says which fields are personal, and has more room for the long
// names and types of an entity set.
func (e tableEditor) fieldColumns() []form.Column {
	columns := append(slices.Clone(fieldColumns), form.Column{Title: "Personal", Width: 76})
	if e.isEntitySet() {
		columns[0].Width, columns[2].Width = 250, 130
	}
	return columns
}

func fieldItem(c data.Column) form.Item {
	length := when(c.Length > 0, strconv.Itoa(c.Length))
	if c.Scale > 0 {
		length += "," + strconv.Itoa(c.Scale)
	}
	item := form.Named(c.Name, c.Description, c.Type, length)
	item.Key = c.Key
	return item
}

// The orders of the field list. The default is SAP's.
const (
	byDefault     = "Default"
	bySelection   = "Selection"
	byName        = "Name"
	byDescription = "Description"
	byLength      = "Field Length"
)

// fieldList is the tab on which a table's fields are selected.
type fieldList struct {
	tableEditor
	list     *form.List
	order    *widgets.Select
	count    *widgets.Text
	selected map[string]bool
	// listed tells apart the states in which the items are the same. The
	// selection is no part of it, so that a row stays put when it is clicked.
	listed  string
	columns data.Schema
}

func (e tableEditor) fieldsTab(f *form.Form, _ func() bool) fyne.CanvasObject {
	l := &fieldList{tableEditor: e, count: widgets.NewMuted("")}
	l.list = form.NewList(func(item form.Item) bool { return l.selected[item.Value] }, e.fieldColumns()...)
	l.list.OnChosen = func(item form.Item) { l.set([]string{item.Value}, !l.selected[item.Value]) }
	l.list.Typed = func(text string) (form.Item, bool) {
		t := e.table()
		return form.Named(strings.ToUpper(text), "as typed"), l.columns == nil && (t.Fields != nil || t.Virtual)
	}
	l.order = widgets.NewSelect([]string{byDefault, bySelection, byName, byDescription, byLength}, func(string) { l.load() })
	l.order.Selected = byDefault
	search := widgets.NewSearch("Search fields", l.list.Search)
	e.search = func() fyne.Focusable {
		f.Reveal()
		return search
	}
	toggle := widgets.NewFlatButton("Toggle selection", theme.ConfirmIcon(), l.toggle)
	toggle.Hint = "Select or unselect all fields that show, except the key"
	refresh := widgets.NewFlatButton("Refresh", theme.ViewRefreshIcon(), func() {
		e.dictionary.ask(question{source: e.table().Source}, catalog.Refresh)
		f.Load()
	})
	refresh.Hint = "Read the fields from SAP again"
	f.Watch(l.load)
	place := f.At(e.path("fields"), search)
	place.Doubt = l.doubt
	bar := form.Widths{220, form.Own, 130, form.Own, form.Own, form.Rest, form.Own}.Of(
		search, widgets.NewMuted("Sort"), l.order, toggle, refresh, form.Gap(), l.count)
	return form.Below(widgets.Pad(10, 2, container.NewVBox(bar, place.Line, f.At(e.path("exclude"), nil).Line)), l.list.Content)
}

func (l *fieldList) load() {
	t, described := l.table(), l.described()
	columns := t.Keyed(described.table.Columns)
	l.selected = map[string]bool{}
	for _, name := range slices.Concat(t.Selected(columns).Names(), t.Fields) {
		l.selected[name] = true
	}
	absent := t.Absent(columns)
	l.count.SetText(when(columns != nil, widgets.Number(len(t.Selected(columns)))+" of "+widgets.Number(len(columns))))
	listed := fmt.Sprintf("%s %p %v %v %v %t", l.order.Selected, described.table.Columns, t.Key, t.Personal, absent, described.err == nil)
	if listed == l.listed {
		l.list.Redraw()
		return
	}
	l.listed, l.columns = listed, columns
	var items []form.Item
	for _, name := range absent {
		items = append(items, form.Named(name, when(columns != nil, "not in this system")))
	}
	for _, c := range l.sorted() {
		item := fieldItem(c)
		item.Locked = c.Key
		item.Cells = append(item.Cells, cmp.Or(when(t.IsPersonal(c.Name), "marked"), when(c.Privacy != "", "suggested")))
		items = append(items, item)
	}
	l.list.SetItems(items, when(described.err != nil, "The fields will show here once SAP can be asked. The table can be edited meanwhile."))
}

func (l *fieldList) sorted() data.Schema {
	unselected := func(c data.Column) string { return when(!l.selected[c.Name], "unselected") }
	return slices.SortedStableFunc(slices.Values(l.columns), func(a, b data.Column) int {
		switch l.order.Selected {
		case bySelection:
			return cmp.Compare(unselected(a), unselected(b))
		case byName:
			return cmp.Compare(a.Name, b.Name)
		case byDescription:
			return cmp.Compare(strings.ToLower(a.Description), strings.ToLower(b.Description))
		case byLength:
			return cmp.Compare(a.Length, b.Length)
		}
		return 0
	})
}

func (l *fieldList) doubt() error {
	t, described := l.table(), l.described()
	if described.err != nil {
		return fmt.Errorf("the fields of %s could not be read. %s", t.Source, strings.ReplaceAll(widgets.Explain(described.err), "\n\n", " "))
	}
	if absent := t.Absent(l.columns); l.columns != nil && len(absent) > 0 && !t.Optional {
		return fmt.Errorf("%s has no field %s in this system: click it to take it out, or make the table optional",
			t.Source, strings.Join(absent, ", "))
	}
	return nil
}

// toggle selects the fields that show, or unselects them if all are selected.
func (l *fieldList) toggle() {
	var fields []string
	all := true
	for _, item := range l.list.Shown() {
		if !item.Locked {
			fields, all = append(fields, item.Value), all && l.selected[item.Value]
		}
	}
	l.set(fields, !all)
}

func (l *fieldList) set(fields []string, selected bool) {
	l.form.Edit("Change fields", l.subject.Change(func(t *model.Table) { t.Select(l.columns, fields, selected) }))
}
