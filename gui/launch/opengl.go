//go:build !console

package launch

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/go-gl/glfw/v3.3/glfw"

	_ "spile/gui/launch/locale" // before Fyne starts
	"spile/gui/shell"
)

const withoutWindow = "The commands need no window: see `spile-cli --help`. `spile-cli schedule` runs Tasks on their schedules."

// start returns the Fyne app, or says why nothing can be drawn. Apps of one id
// share a file of preferences, which each writes whole. It must be
// called on the main goroutine.
func start(id string) (fyne.App, error) {
	if err := probe(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, withoutWindow)
	}
	a := app.NewWithID(id)
	a.SetIcon(shell.Icon)
	return a, nil
}

// probe makes a hidden window as Fyne would. Where Fyne cannot, it only logs
// the cause and exits.
func probe() (err error) {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY") == "" {
		return errors.New("there is no display to open the window on (DISPLAY is not set)")
	}
	defer func() {
		if cause := recover(); cause != nil { // the binding's way with a display that does not answer
			err = fmt.Errorf("the display cannot be opened (%v)", cause)
		}
	}()
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("the display cannot be opened (%w)", err)
	}
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 2)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	window, err := glfw.CreateWindow(1, 1, "", nil, nil)
	if err == nil && window == nil {
		err = errors.New("no window was made")
	}
	if err != nil {
		return fmt.Errorf("the window needs OpenGL 2.1, which this desktop lacks, as remote desktops and virtual machines often do (%w).\n%s",
			err, openGLRemedy)
	}
	window.Destroy()
	glfw.DefaultWindowHints()
	return nil
}
