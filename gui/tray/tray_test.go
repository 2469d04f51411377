package tray

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"spile/core/record"
	"spile/core/runner"
	"spile/core/startup"
	"spile/core/workdir"
	"spile/gui/desk/desktest"
)

// desktop is the tray's host and the app's notifications.
type desktop struct {
	fyne.App
	screen   *desktest.Screen
	tray     *Tray
	dir      string
	clock    atomic.Int64
	menu     *fyne.Menu
	icon     fyne.Resource
	notified []string
	quit     bool
}

func (d *desktop) SetSystemTrayMenu(menu *fyne.Menu)    { d.menu = menu }
func (d *desktop) SetSystemTrayIcon(icon fyne.Resource) { d.icon = icon }
func (d *desktop) SendNotification(n *fyne.Notification) {
	d.notified = append(d.notified, n.Title+": "+n.Content)
}

func newDesktop(t *testing.T) *desktop {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	screen := desktest.NewScreen(t)
	d := &desktop{App: screen.App, screen: screen, dir: desktest.DemoProject(t)}
	d.clock.Store(time.Date(2026, 1, 10, 12, 0, 0, 0, time.Local).Unix())
	d.edit("spile.toml", "demo_size = 2000", "demo_size = 20")
	d.edit("tasks/demo.toml", "[values]", "[schedule]\nevery = 'day'\nat = '2am'\n[values]")
	a := desktest.Access()
	a.Dir, a.Now = workdir.Dir(d.dir), func() time.Time { return time.Unix(d.clock.Load(), 0) }
	var err error
	d.tray, err = New(t.Context(), Config{
		App: d, Host: d, Scope: screen.Scope.Child(), Access: a, Program: startup.Program{Path: filepath.Join(d.dir, "missing"), Dir: a.Dir},
		Quit: func() { d.quit = true },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.tray.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

func (d *desktop) edit(file, from, to string) {
	path := filepath.Join(d.dir, file)
	text, err := os.ReadFile(path)
	if err != nil || os.WriteFile(path, []byte(strings.Replace(string(text), from, to, 1)), 0o666) != nil {
		d.screen.T.Fatalf("%s cannot be edited: %v", file, err)
	}
}

// find returns the item at a path of beginnings of labels, or nil.
func find(menu *fyne.Menu, path ...string) *fyne.MenuItem {
	for _, item := range menu.Items {
		if strings.HasPrefix(item.Label, path[0]) && len(path) == 1 {
			return item
		} else if strings.HasPrefix(item.Label, path[0]) && item.ChildMenu != nil {
			return find(item.ChildMenu, path[1:]...)
		}
	}
	return nil
}

func (d *desktop) await(path ...string) *fyne.MenuItem {
	d.screen.T.Helper()
	d.screen.Until("the menu has "+strings.Join(path, " > "), func() bool { return find(d.menu, path...) != nil })
	return find(d.menu, path...)
}

func (d *desktop) choose(path ...string) {
	d.screen.T.Helper()
	d.await(path...).Action()
	d.screen.Settle()
}

func (d *desktop) awaitIcon(name string) {
	d.screen.T.Helper()
	d.screen.Until("the icon is "+name, func() bool { return d.icon.Name() == "spile-"+name+".png" })
}

func TestTheMenuFollowsAndSteersTheScheduler(t *testing.T) {
	d := newDesktop(t)
	d.await("demo", "Next run: tomorrow 02:00")
	d.awaitIcon("idle")
	d.choose("Pause")
	d.awaitIcon("paused")
	d.choose("demo", "Run now")
	d.await("demo", "Last run: today 12:00, done")
	d.choose("Pause")
	d.choose("Start at login")
	if on, err := d.tray.Program.AtLogin(); !on || err != nil || !d.await("Start at login").Checked {
		t.Errorf("the start at login is %v (%v)", on, err)
	}

	d.edit("packages/ledger.toml", "[tables.BKPF]", "[tables.NOSUCH]\n[tables.BKPF]")
	d.clock.Add(24 * 3600)
	d.awaitIcon("failed")
	d.choose("The Task demo failed", "Mark as seen")
	d.awaitIcon("idle")
	d.choose("Open")
	if len(d.notified) != 2 || !strings.Contains(d.notified[0], "NOSUCH") || !strings.HasPrefix(d.notified[1], "Could not open the window") {
		t.Errorf("the notifications are %q", d.notified)
	}
	d.choose("Quit")
	d.screen.Until("the app has quit", func() bool { return d.quit })
}

func TestQuittingAsksAboutRunningTasks(t *testing.T) {
	for answer, want := range map[string]record.Status{"Stop and quit": record.Cancelled, "Quit when done": record.Done} {
		t.Run(answer, func(t *testing.T) {
			d := newDesktop(t)
			d.edit("spile.toml", "slots = 4", "slots = 1\ndemo_latency = '150ms'")
			d.choose("demo", "Run now")
			d.awaitIcon("running")
			d.choose("Quit")
			d.screen.Window = d.tray.question
			d.screen.Expect("Still running: demo")
			d.screen.Tap("Keep running")
			d.choose("Quit")
			d.screen.Tap(answer)
			d.screen.Until("the app has quit", func() bool { return d.quit })
			if runs, err := runner.New(d.tray.Access).History("demo", 0); err != nil || len(runs) != 1 || runs[0].Status != want {
				t.Errorf("the runs are %+v (%v)", runs, err)
			}
		})
	}
}

func TestANotificationCannotSteerPowerShell(t *testing.T) {
	if got, want := inertInPowerShell("Änderung „$(calc)“\n"), "Anderung ??(calc)??"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
