package tray

import (
	"runtime"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// inert keeps a notification's text from being taken for anything else. Linux
// desktops read markup in it.
func inert(text string) string {
	if runtime.GOOS == "windows" {
		return inertInPowerShell(text)
	}
	return strings.NewReplacer("<", "‹", ">", "›", "&", "＆").Replace(text)
}

// inertInPowerShell is for Fyne's script, which has the text between double
// quotes, leaves $ as it is, and is read in the ANSI code page, where bytes of
// UTF-8 are quotes too.
func inertInPowerShell(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case r == '$', r < ' ', r > '~':
			return '?'
		}
		return r
	}, norm.NFD.String(text))
}

// literal keeps a menu from taking a sign in a label for the mark of a shortcut key.
func literal(label string) string {
	switch runtime.GOOS {
	case "windows":
		return strings.ReplaceAll(label, "&", "&&")
	case "darwin":
		return label
	}
	return strings.ReplaceAll(label, "_", "__")
}
