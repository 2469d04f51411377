package runs_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spile/gui/desk/desktest"
	"spile/gui/runs"
)

// browser is an app that notes what it is asked to open.
type browser struct {
	fyne.App
	opened *url.URL
}

func (b *browser) OpenURL(address *url.URL) error {
	b.opened = address
	return nil
}

func TestEvidenceOpensAndSavesFromTheHistory(t *testing.T) {
	f := desktest.Small(t)
	b := &browser{App: fyne.CurrentApp()}
	fyne.SetCurrentApp(b)
	panel := show(f)
	f.Choose(taskChooser, "demo")
	f.Tap("Run")
	panel.Show(runs.HistoryTab)
	f.Settle()
	holds := func(path, text string) {
		t.Helper()
		if content, err := os.ReadFile(path); !strings.Contains(string(content), text) {
			t.Errorf("%s lacks %q (%v)", path, text, err)
		}
	}
	id, dir := latest(f).ID, f.Desk.Workspace.Dir()

	f.Tap("Evidence")
	page := filepath.Join(dir, ".spile", "runs", "demo", id, "evidence.html")
	if b.opened == nil || b.opened.Scheme != "file" || !strings.HasSuffix(b.opened.Path, filepath.ToSlash(page)) {
		t.Fatalf("the browser got %v", b.opened)
	}
	holds(page, "<title>Evidence demo "+id)

	f.Tap("Save the evidence as HTML or JSON")
	f.Fill("File (.html or .json)", "filed.pdf")
	f.Tap("Save")
	f.Expect("end its name in .html or .json")
	f.Fill("File (.html or .json)", "filed.json")
	f.Tap("Save")
	f.Expect("Saved the evidence")
	holds(filepath.Join(dir, "filed.json"), `"id": "`+id)
}
