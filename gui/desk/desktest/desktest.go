// Package desktest lets tests use the window as a person does, on Fyne's test driver.
package desktest

import (
	"errors"
	"image/png"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"spile/core/access"
	"spile/core/connect"
	"spile/core/model"
	"spile/core/project"
	"spile/core/secrets"
	"spile/dest/duckdb"
	"spile/gui/desk"
	"spile/gui/jobs"
	"spile/gui/look"
	"spile/gui/widgets"
	"spile/resources"
	"spile/sap"
)

// patience ends a test that waits for what never comes.
const patience = 3 * time.Minute

// Screen is a window of 1280x720 whose UI goroutine is that of the test.
type Screen struct {
	T      testing.TB
	App    fyne.App
	Window fyne.Window
	// Scope delivers to the test's goroutine, during Settle and Until.
	Scope *jobs.Scope

	mutex sync.Mutex
	queue []func()
}

// NewScreen returns an empty window.
func NewScreen(t testing.TB) *Screen {
	s := &Screen{T: t, App: test.NewTempApp(t)}
	s.App.Settings().SetTheme(look.Theme(look.Light))
	s.Window = s.App.NewWindow("Spile")
	s.Window.SetPadded(false)
	s.Window.Canvas().SetOnTypedKey(func(key *fyne.KeyEvent) { widgets.DialogKey(s.Window.Canvas(), key) })
	s.Scope = jobs.NewScope(func(f func()) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.queue = append(s.queue, f)
	})
	s.Show(container.NewStack())
	t.Cleanup(s.Stop)
	return s
}

// Stop cancels all jobs and waits for them.
func (s *Screen) Stop() {
	s.Scope.Close()
	s.Scope.Wait()
}

// Show fills the window.
func (s *Screen) Show(content fyne.CanvasObject) {
	s.Window.SetContent(widgets.NewRoot(content))
	s.Window.Resize(fyne.NewSize(1280, 720))
}

// Settle delivers what is queued until no job is left.
func (s *Screen) Settle() {
	s.T.Helper()
	s.Until("all jobs have ended", s.Scope.Idle)
}

// Until delivers what is queued until a condition holds.
func (s *Screen) Until(what string, holds func() bool) {
	s.T.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		s.mutex.Lock()
		queue := s.queue
		s.queue = nil
		s.mutex.Unlock()
		for _, f := range queue {
			f()
		}
		if len(queue) == 0 {
			if holds() {
				return
			}
			time.Sleep(time.Millisecond)
		}
	}
	s.T.Fatalf("gave up waiting until %s; the window shows:\n%s", what, s.Text())
}

// Photograph writes the window to a PNG file.
func (s *Screen) Photograph(path string) {
	s.T.Helper()
	file, err := os.Create(path)
	if err == nil {
		err = errors.Join(png.Encode(file, s.Window.Canvas().Capture()), file.Close())
	}
	if err != nil {
		s.T.Fatal(err)
	}
}

// Keyring keeps secrets in memory.
type Keyring struct{ secrets sync.Map }

// Get implements secrets.Keyring.
func (k *Keyring) Get(account string) (string, error) {
	if secret, ok := k.secrets.Load(account); ok {
		return secret.(string), nil
	}
	return "", secrets.ErrNotFound
}

// Set implements secrets.Keyring.
func (k *Keyring) Set(account, secret string) error {
	k.secrets.Store(account, secret)
	return nil
}

// Access returns every source and an empty keyring. Of the destinations it has
// only DuckDB, since the others' drivers take minutes to compile for the race detector.
func Access() access.Access {
	return access.Access{
		Connectors: connect.Connectors{Sources: sap.Connectors(), Destinations: []connect.Connector[connect.Destination]{duckdb.Connector}},
		Keyring:    &Keyring{},
		Now:        time.Now,
	}
}

// DemoProject returns the folder of a new copy of the demo project.
func DemoProject(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	if err := project.Init(dir, resources.DemoProject()); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Fixture is a Desk in a Screen.
type Fixture struct {
	*Screen
	Desk    *desk.Desk
	Keyring secrets.Keyring
	// Page is the page that is showing, after Serve.
	Page desk.Page
}

// New opens a new copy of the demo project.
func New(t testing.TB) *Fixture { return Open(t, DemoProject(t)) }

// Small is New with few documents, for quick runs. settings holds further
// settings of the demo system, each key followed by its value.
func Small(t testing.TB, settings ...string) *Fixture {
	f := New(t)
	f.Desk.Edit("Shrink", func(p *model.Project) error {
		values := p.Config.EditSystem("DEMO").Values
		values["demo_size"], values["demo_per_day"] = "300", "0"
		for pair := range slices.Chunk(settings, 2) {
			values[pair[0]] = pair[1]
		}
		return nil
	})
	f.Desk.Save(nil)
	f.Settle()
	return f
}

// Open opens the project in a folder.
func Open(t testing.TB, dir string) *Fixture {
	t.Helper()
	screen, base := NewScreen(t), Access()
	d, err := desk.Open(base, dir, screen.Window, screen.Scope)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		screen.Stop()
		if err := d.Catalog.Close(); err != nil {
			t.Error(err)
		}
	})
	screen.Settle()
	return &Fixture{Screen: screen, Desk: d, Keyring: base.Keyring}
}

// Serve shows the page of each route that the Desk goes to, as the window does.
func (f *Fixture) Serve(open func(*desk.Desk, desk.Route) desk.Page) {
	host := desk.NewHost(f.Desk, open)
	f.Show(host.Content)
	f.Desk.OnMove(func(desk.Move) { f.Page = host.Page() })
}
