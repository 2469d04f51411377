//go:build !console

package launch

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"spile/core/access"
	"spile/core/startup"
	"spile/gui/jobs"
	"spile/gui/look"
	"spile/gui/tray"
)

// Tray runs a project's scheduler with an icon in the desktop's tray, for which
// it waits up to a time. It returns when the user quits or ctx ends, and must be
// called on the main goroutine.
var Tray = func(ctx context.Context, project access.Access, wait time.Duration) error {
	return announce(runTray(ctx, project, wait))
}

func runTray(ctx context.Context, project access.Access, wait time.Duration) error {
	if err := tray.AwaitHost(ctx, wait); err != nil {
		return err
	}
	program, err := startup.This(project.Dir)
	if err != nil {
		return err
	}
	a, err := start("app.spile.tray")
	if err != nil {
		return err
	}
	a.Settings().SetTheme(look.Theme(look.System))
	t, err := tray.New(ctx, tray.Config{
		App: a, Host: a.(tray.Host), Scope: jobs.NewScope(fyne.Do), Access: project, Program: program, Quit: a.Quit,
	})
	if err != nil {
		return err
	}
	a.Run()
	return t.Close()
}
