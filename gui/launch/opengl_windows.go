//go:build !console

package launch

import (
	"errors"

	"golang.org/x/sys/windows"

	"spile/gui/widgets"
)

const openGLRemedy = "Install the driver of the graphics card, or put opengl32.dll and libgallium_wgl.dll of Mesa's software renderer " +
	"(Mesa3D for Windows, 64 bit) beside spile.exe."

// announce shows an error in a message box, since spile.exe has no console, and returns it.
func announce(err error) error {
	if err == nil {
		return nil
	}
	text, encoding := windows.UTF16PtrFromString(widgets.Sentence(err.Error()))
	if encoding != nil {
		return errors.Join(err, encoding)
	}
	_, showing := windows.MessageBox(0, text, windows.StringToUTF16Ptr("Spile cannot go on"), windows.MB_ICONERROR)
	return errors.Join(err, showing)
}
