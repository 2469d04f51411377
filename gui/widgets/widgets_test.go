package widgets_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"spile/core/access"
	"spile/core/plan"
	"spile/gui/desk/desktest"
	"spile/gui/look"
	"spile/gui/widgets"
)

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{widgets.Grouped("-1234567.8901"), "-1,234,567.8901"},
		{widgets.Grouped("-123"), "-123"},
		{widgets.Grouped("1e+21"), "1e+21"},
		{widgets.Grouped(""), ""},
		{widgets.Count(1, "row", "rows"), "1 row"},
		{widgets.Count(1000, "row", "rows"), "1,000 rows"},
		{widgets.Sentence("écart found"), "Écart found."},
		{widgets.Sentence("spile.toml is missing?"), "spile.toml is missing?"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestShortenFitsEveryWidth(t *testing.T) {
	desktest.NewScreen(t)
	const text = "Übersicht der Belegköpfe"
	for width := float32(20); width < 200; width += 7 {
		got := widgets.Shorten(text, width, 13, fyne.TextStyle{})
		if fyne.MeasureText(got, 13, fyne.TextStyle{}).Width > width+1 || got != text && !strings.HasSuffix(got, "…") {
			t.Errorf("width %v gives %q", width, got)
		}
	}
}

func TestAHintShowsWithoutTakingTheMouse(t *testing.T) {
	s := desktest.NewScreen(t)
	taps := 0
	s.Show(container.NewVBox(widgets.NewIconButton(theme.DeleteIcon(), "Delete the filter", func() { taps++ })))
	test.MoveMouse(s.Window.Canvas(), fyne.NewPos(10, 10))
	s.Expect("Delete the filter")
	test.TapCanvas(s.Window.Canvas(), fyne.NewPos(10, 10))
	if taps != 1 || s.Shows("Delete the filter") {
		t.Errorf("%d taps, and the window shows %q", taps, s.Text())
	}
}

func TestF5ReachesTheWindowFromEveryControl(t *testing.T) {
	s := desktest.NewScreen(t)
	list := widgets.NewList(func() int { return 1 }, func() fyne.CanvasObject { return widgets.NewText("") }, func(int, fyne.CanvasObject) {})
	controls := []fyne.CanvasObject{
		widgets.NewEntry(""), widgets.NewButton("", nil, nil), widgets.NewSelect(nil, nil), widgets.NewCheck("", nil), list, widgets.NewGrid(),
	}
	s.Show(container.NewVBox(controls...))
	for _, control := range controls {
		arrived := false
		s.Window.Canvas().SetOnTypedKey(func(*fyne.KeyEvent) { arrived = true })
		s.Window.Canvas().Focus(control.(fyne.Focusable))
		if s.Press(fyne.KeyF5); !arrived || s.Window.Canvas().Focused() == nil {
			t.Errorf("%T keeps F5", control)
		}
	}
}

func TestAFormStaysOpenUntilItIsRight(t *testing.T) {
	s := desktest.NewScreen(t)
	name, accepted := widgets.NewEntry(""), ""
	widgets.Ask(s.Window, "New Task", "Add", []widgets.Field{{Label: "Name", Control: name}}, func() error {
		if name.Text == "" {
			return errors.New("a name is needed")
		}
		accepted = name.Text
		return nil
	})
	s.Press(fyne.KeyReturn)
	s.Expect("A name is needed.")
	s.Fill("Name", "nightly")
	if s.Press(fyne.KeyReturn); accepted != "nightly" || s.Shows("New Task") {
		t.Errorf("accepted %q, and the window shows %q", accepted, s.Text())
	}
}

func TestEscapeDeclinesAndLeavesTheDialogBelow(t *testing.T) {
	s := desktest.NewScreen(t)
	widgets.Inform(s.Window, "Below", "")
	widgets.Confirm(s.Window, "Delete?", "", "Delete", func() { t.Error("Escape confirmed") })
	s.Press(fyne.KeyEscape)
	s.Expect("Below")
}

func TestAnErrorOutlivesTheDialogThatRaisedIt(t *testing.T) {
	s := desktest.NewScreen(t)
	err := fmt.Errorf("%w for PRD\nb\nc\nd\nthe last line", access.ErrNoSecret)
	widgets.Ask(s.Window, "Test", "Go", nil, func() error {
		widgets.ShowError(s.Window, "Could not log on", err)
		return nil
	})
	s.Tap("Go")
	if s.Expect("Could not log on", "No password for PRD.", "enter its password"); s.Shows("the last line") {
		t.Error("the detail shows unasked")
	}
	s.Tap("Details")
	s.Expect("the last line")
	if s.Tap("Copy"); !strings.HasSuffix(s.App.Clipboard().Content(), err.Error()) {
		t.Errorf("copied %q", s.App.Clipboard().Content())
	}
}

func TestBusyCancelsItsJobAndAnOlderOne(t *testing.T) {
	s := desktest.NewScreen(t)
	busy, cancelled := widgets.NewBusy(), false
	busy.OnCancelled = func() { cancelled = true }
	s.Show(busy)
	for _, text := range []string{"First…", "Second…"} {
		widgets.Work(s.Scope, busy, text, func(ctx context.Context) (int, error) {
			<-ctx.Done()
			return 0, ctx.Err()
		}, func(int, error) { t.Errorf("%s was delivered", text) })
	}
	s.Expect("Second…")
	if s.Tap("Cancel"); !cancelled || busy.Visible() {
		t.Error("the job is still shown")
	}
}

func TestAPathIsTakenAsWindowsCopiesIt(t *testing.T) {
	s := desktest.NewScreen(t)
	if got := widgets.NewPath(s.Window, widgets.NewFile, ` "\\share\a b.xlsx" `).Path(); got != `\\share\a b.xlsx` {
		t.Errorf("got %q", got)
	}
}

func TestBrowsingForANewFileKeepsItsName(t *testing.T) {
	s, want := desktest.NewScreen(t), filepath.Join(t.TempDir(), "BSEG.xlsx")
	path := widgets.NewPath(s.Window, widgets.NewFile, filepath.Join(filepath.Dir(want), "missing", "BSEG.xlsx"))
	widgets.Ask(s.Window, "Export", "Export", []widgets.Field{{Label: "File", Control: path}}, nil)
	s.Tap("Browse…")
	s.Press(fyne.KeyEscape)
	s.Tap("Browse…")
	if s.Click("Open"); path.Path() != want {
		t.Errorf("got %s", path.Path())
	}
	s.Window.Canvas().Unfocus()
	if s.Press(fyne.KeyEscape); s.Shows("Export") {
		t.Error("Escape no longer reaches the dialog")
	}
}

func TestMessagesUseTheWindowsWords(t *testing.T) {
	for message, want := range map[string]string{
		plan.ReloadAdvice: "Reload the Task from Initial, which replaces its tables.",
		"no password: store it with `spile login PRD`, or in the window": "No password: enter it on the page of PRD.",
		"end that with `spile unsubscribe t items`":                      "End that with Run > End Unused Subscriptions.",
		"raise timeout or lower page_rows":                               "Raise Call time-out or lower Page rows.",
		"cannot read /data/ca_file or i_companycode":                     "Cannot read /data/ca_file or i_companycode.",
		`unknown key "page_row": the keys here are url, page_rows`:       `Unknown key "page_row": the keys here are url, page_rows.`,
	} {
		if got := widgets.Sentence(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEmptyCheckBoxIsAsDarkAsText(t *testing.T) {
	check := widgets.NewCheck("Offline", nil)
	desktest.NewScreen(t).Show(check)
	check.SetChecked(true)
	check.SetChecked(false)
	for _, object := range test.WidgetRenderer(check).Objects() {
		if image, ok := object.(*canvas.Image); ok && image.Resource.(*theme.ThemedResource).ColorName == look.Muted {
			return
		}
	}
	t.Error("the box is faint")
}
