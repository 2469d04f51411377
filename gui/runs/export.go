package runs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"spile/core/catalog"
	"spile/gui/desk"
	"spile/gui/widgets"
)

// The choices of the dialog, each with the default first.
var (
	formats    = []string{"Excel workbook", "CSV", "Parquet"}
	extensions = []string{".xlsx", ".csv", ".parquet"}

	separatorNames = []string{"Comma", "Semicolon", "Tab", "Vertical bar"}
	separators     = []rune{',', ';', '\t', '|'}
)

// The preferences in which the dialog remembers its choices.
const (
	folderKey    = "export.folder"
	separatorKey = "export.separator"
)

// exporter is the dialog that writes a result to a file.
type exporter struct {
	desk   *desk.Desk
	result catalog.Result

	dialog            *widgets.Dialog
	format, separator *widgets.Select
	path              *widgets.Path
	decimals          *widgets.Check
	problem           *widgets.ProblemLine
	busy              *widgets.Busy
	start             *widgets.Button
}

func openExport(parent *desk.Desk, result catalog.Result) {
	d, preferences := parent.Child(), fyne.CurrentApp().Preferences()
	e := &exporter{desk: d, result: result, problem: widgets.NewProblemLine(), busy: widgets.NewBusy()}
	name := strings.Trim(strings.ReplaceAll(result.Table, "/", "_"), "_") + extensions[0]
	e.path = widgets.NewPath(d.Window, widgets.NewFile, filepath.Join(preferences.StringWithFallback(folderKey, d.Workspace.Dir()), name))
	e.path.Entry.OnChanged = func(string) { e.followPath() }
	e.format = widgets.NewSelect(formats, func(string) { e.followFormat() })
	e.separator = widgets.NewSelect(nil, nil)
	e.separator.Load(separatorNames, preferences.StringWithFallback(separatorKey, separatorNames[0]))
	e.decimals = widgets.NewCheck("With the decimals of their currency (asks SAP)", nil)
	e.followPath()

	form := widgets.NewForm(
		widgets.Field{Label: "Format", Control: e.format}, widgets.Field{Label: "File", Control: e.path},
		widgets.Field{Label: "CSV separator", Control: e.separator}, widgets.Field{Label: "Amounts", Control: e.decimals})
	e.dialog = widgets.NewDialog(d.Window, "Export "+result.Table+", "+widgets.Count(result.Rows, "row", "rows"),
		container.NewVBox(widgets.Pad(5, 0, form), e.problem))
	e.dialog.Width, e.dialog.OnClosed = 620, d.Close
	e.dialog.AddLeft(e.busy)
	e.dialog.Add("Close", nil)
	e.start = e.dialog.AddDefault("Export", e.check)
	e.busy.OnCancelled = func() { e.finish(nil) }
	e.dialog.Open(e.path.Entry)
}

// formatOfPath returns the index of the format that the path's ending names, or -1.
func (e *exporter) formatOfPath() int {
	return slices.Index(extensions, strings.ToLower(filepath.Ext(e.path.Path())))
}

func (e *exporter) followPath() {
	if i := e.formatOfPath(); i >= 0 {
		e.format.Load(formats, formats[i])
	}
	widgets.Enable(e.separator, e.format.Selected == "CSV")
}

func (e *exporter) followFormat() {
	path := e.path.Path()
	if e.formatOfPath() >= 0 {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	e.path.Entry.SetText(path + extensions[e.format.SelectedIndex()])
}

// check completes the path, and asks before a file is replaced.
func (e *exporter) check() {
	if e.path.Path() == "" {
		e.finish(errors.New("type the name of the file"))
		return
	}
	if e.formatOfPath() < 0 {
		e.followFormat()
	}
	if err := writeOrAsk(e.desk, e.path.Path(), e.write); err != nil {
		e.finish(err)
	}
}

// writeOrAsk calls write with the absolute path, but asks first if a file is there.
func writeOrAsk(d *desk.Desk, path string, write func(path string)) error {
	if !filepath.IsAbs(path) {
		path = filepath.Join(d.Workspace.Dir(), path)
	}
	switch _, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		write(path)
	case err != nil:
		return err
	default:
		d.Confirm("Replace "+filepath.Base(path)+"?", "There already is a file of this name in "+filepath.Dir(path)+".",
			"Replace", func() { write(path) })
	}
	return nil
}

func (e *exporter) write(path string) {
	d := e.desk
	options := catalog.ExportOptions{Separator: separators[max(0, e.separator.SelectedIndex())], CurrencyDecimals: e.decimals.Checked}
	var told time.Time
	options.Progress = func(rows int64) {
		if time.Since(told) > 100*time.Millisecond {
			told = time.Now()
			d.Scope.Post(func() {
				e.busy.SetText(widgets.Number(rows) + " of " + widgets.Count(e.result.Rows, "row", "rows"))
				e.dialog.Refresh()
			})
		}
	}
	e.start.Disable()
	e.problem.SetError(nil)
	desk.Start(d, e.busy, "Exporting…", func(ctx context.Context) (int64, error) {
		return d.Catalog.Export(ctx, e.result, path, options)
	}, func(rows int64, err error) {
		if e.finish(err); err != nil {
			return
		}
		preferences := fyne.CurrentApp().Preferences()
		preferences.SetString(folderKey, filepath.Dir(path))
		preferences.SetString(separatorKey, e.separator.Selected)
		e.dialog.Close()
		widgets.Inform(d.Window, "Exported "+widgets.Count(rows, "row", "rows"), path)
	})
	e.dialog.Refresh()
}

// finish makes the dialog ready for another try.
func (e *exporter) finish(err error) {
	e.problem.SetError(err)
	e.start.Enable()
	e.dialog.Refresh()
}
