// Package tray gives the scheduler an icon with a menu, and notifications.
package tray

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"spile/core/access"
	"spile/core/scheduler"
	"spile/core/startup"
	"spile/gui/jobs"
	"spile/gui/widgets"
)

// poll is how often the icon and the menu are brought up to date.
const poll = time.Second

// Host is the desktop's tray. A Fyne app on a desktop is one.
type Host interface {
	SetSystemTrayMenu(*fyne.Menu)
	SetSystemTrayIcon(fyne.Resource)
}

// Config is what a Tray is made of.
type Config struct {
	App  fyne.App
	Host Host
	// Scope delivers to the UI goroutine. The Tray closes it.
	Scope   *jobs.Scope
	Access  access.Access
	Program startup.Program
	// Quit ends the app, on the UI goroutine, once the scheduler has stopped.
	Quit func()
}

// Tray is a running scheduler with its icon. All of it is for the UI goroutine.
type Tray struct {
	Config
	scheduler *scheduler.Scheduler
	stop      context.CancelFunc
	served    error

	icon fyne.Resource
	menu []item
	// ending is set once the user has chosen to quit.
	ending   bool
	question fyne.Window
}

// view is all that the icon and the menu show.
type view struct {
	scheduler.Status
	atLogin bool
	// err says why the rest is missing.
	err error
}

// New starts the project's scheduler, which stops with ctx, and shows its icon.
func New(ctx context.Context, config Config) (t *Tray, err error) {
	t = &Tray{Config: config}
	t.scheduler, err = scheduler.Open(t.Access, scheduler.Hooks{Notify: func(f scheduler.Failure) {
		t.Scope.Post(func() { t.notify(f.Title(), f.Message) })
	}})
	if err != nil {
		return nil, err
	}
	t.show(t.look())
	if err := t.Program.RenewAtLogin(); err != nil {
		t.notify("Could not renew the start at login", err.Error())
	}
	ctx, t.stop = context.WithCancel(ctx)
	t.Scope.Follow(func(context.Context) {
		t.served = t.scheduler.Serve(ctx)
		t.Scope.Post(func() {
			// Once the app has ended, Fyne runs what is dispatched on the caller's goroutine.
			t.Scope.Close()
			t.Quit()
		})
	})
	t.Scope.Follow(t.watch)
	return t, nil
}

// Close stops the scheduler and waits for it. It is called when the app has ended.
func (t *Tray) Close() error {
	t.Scope.Close()
	t.stop()
	t.Scope.Wait()
	return errors.Join(t.served, t.scheduler.Close())
}

func (t *Tray) watch(ctx context.Context) {
	for ticks := time.Tick(poll); ; {
		select {
		case <-ticks:
			v := t.look()
			t.Scope.Post(func() { t.show(v) })
		case <-ctx.Done():
			return
		}
	}
}

func (t *Tray) look() view {
	status, err := t.scheduler.Status()
	atLogin, loginErr := t.Program.AtLogin()
	return view{status, atLogin, errors.Join(err, loginErr)}
}

// show changes only what differs, since a new menu closes the one that is open.
func (t *Tray) show(v view) {
	if menu := t.items(v); !reflect.DeepEqual(faces(menu), faces(t.menu)) {
		t.menu = menu
		t.Host.SetSystemTrayMenu(fyneMenu(menu))
	}
	if icon := iconOf(v); icon != t.icon {
		t.icon = icon
		t.Host.SetSystemTrayIcon(icon)
	}
}

// do returns the action that does work in the background, and notifies its error under a title.
func (t *Tray) do(title string, work func() error) func() {
	return func() {
		jobs.Start(t.Scope, func(context.Context) (view, error) {
			err := work()
			return t.look(), err
		}, func(v view, err error) {
			if t.show(v); err != nil {
				t.notify(title, err.Error())
			}
		})
	}
}

func (t *Tray) notify(title, message string) {
	const longest = 200
	t.App.SendNotification(fyne.NewNotification(inert(title), inert(gist(message, longest))))
}

// gist returns the first line of a message, of at most so many characters.
func gist(message string, longest int) string {
	line, _, _ := strings.Cut(message, "\n")
	if letters := []rune(widgets.Sentence(line)); len(letters) > longest {
		return string(letters[:longest-3]) + "..."
	}
	return widgets.Sentence(line)
}
