//go:build !console

package launch

import (
	"io/fs"

	"fyne.io/fyne/v2"

	"spile/core/access"
	"spile/gui/jobs"
	"spile/gui/shell"
)

// Window opens the window on a project, or without one if dir is empty, and
// returns when it has closed. It must be called on the main goroutine.
var Window func(base access.Access, demoProject fs.FS, dir string) error = run

func run(base access.Access, demoProject fs.FS, dir string) error {
	a, err := start("app.spile")
	if err != nil {
		return announce(err)
	}
	window := a.NewWindow("Spile")
	window.SetMaster()
	s := shell.New(shell.Config{App: a, Window: window, Scope: jobs.NewScope(fyne.Do), Access: base, DemoProject: demoProject}, dir)
	window.ShowAndRun()
	return announce(s.Close())
}
