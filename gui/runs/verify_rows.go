package runs

import (
	"slices"

	"fyne.io/fyne/v2/container"

	"spile/core/data"
	"spile/core/verify"
	"spile/gui/widgets"
)

// openRows lists the differences of a table, or else of the first that has some.
func (v *verification) openRows(system, table string) {
	report := v.found.Report
	tables := slices.DeleteFunc(slices.Clone(report.Tables), func(t *verify.Table) bool { return t.Total() == 0 })
	var names []string
	for _, t := range tables {
		names = append(names, t.System+" "+t.Name)
	}
	grid, facts := widgets.NewGrid(), widgets.NewMuted("").Shrinking()
	chooser := widgets.NewSelect(names, func(name string) {
		t := tables[slices.Index(names, name)]
		grid.SetBatch(differenceRows(t))
		text := joined(widgets.Number(t.Missing)+" missing", widgets.Number(t.Surplus)+" surplus", widgets.Number(t.Different)+" different")
		if rest := t.Unlisted(); rest > 0 {
			text = joined(text, widgets.Number(rest)+" of them only in "+report.File)
		}
		facts.SetText(text)
	})
	chooser.Hint = "The table whose differences are shown"
	chooser.SetSelectedIndex(max(0, slices.Index(names, system+" "+table)))
	head := container.NewBorder(nil, nil, widgets.Wide(220, chooser), nil, facts)
	dialog := widgets.NewDialog(v.desk.Window, "Rows that differ from SAP", container.NewBorder(widgets.Pad(0, 3, head), nil, nil, nil, grid))
	dialog.Width, dialog.Height = 980, 520
	dialog.AddDefault("Close", nil)
	dialog.Open(grid)
}

// differenceRows has a row for each field that differs, and one for any other difference.
func differenceRows(t *verify.Table) data.Batch {
	var schema data.Schema
	for _, name := range slices.Concat([]string{"Difference"}, t.Key, []string{"Field", "In SAP", "In the destination"}) {
		schema = append(schema, data.Column{Name: name, Kind: data.Text, Key: slices.Contains(t.Key, name)})
	}
	value := func(text *string) data.Value {
		if text == nil {
			return data.Null
		}
		return data.Value(*text)
	}
	var rows [][]data.Value
	for _, d := range t.Differences {
		row := []data.Value{data.Value(title(d.Kind))}
		if d.Copies > 0 {
			row[0] += data.Value(", " + widgets.Count(d.Copies, "row", "rows"))
		}
		for _, name := range t.Key {
			row = append(row, value(d.Key[name]))
		}
		if len(d.Fields) == 0 {
			rows = append(rows, append(row, "", "", ""))
		}
		for _, f := range d.Fields {
			rows = append(rows, append(slices.Clone(row), data.Value(f.Name), value(f.SAP), value(f.Destination)))
		}
	}
	return data.BatchOf(schema, rows)
}
