//go:build unix

package startup

import (
	"html"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"spile/core/durable"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func entryPath(name string) (string, error) {
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "LaunchAgents", name+".plist"), err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", name+".desktop"), err
}

func registered(name string) (bool, error) {
	path, err := entryPath(name)
	if err != nil {
		return false, err
	}
	return durable.Exists(path)
}

func register(name string, command []string) error {
	path, err := entryPath(name)
	if err != nil {
		return err
	}
	if runtime.GOOS == "darwin" {
		return durable.WriteFile(path, []byte(launchAgent(name, command)))
	}
	return durable.WriteFile(path, []byte(desktopEntry(command)))
}

func unregister(name string) error {
	path, err := entryPath(name)
	if err != nil {
		return err
	}
	return durable.Remove(path)
}

// execEscapes applies both levels of a desktop entry's escapes: that of a quoted
// argument, and that of any value.
var execEscapes = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`)

func desktopEntry(command []string) string {
	quoted := make([]string, len(command))
	for i, arg := range command {
		quoted[i] = `"` + execEscapes.Replace(arg) + `"`
	}
	return "[Desktop Entry]\nType=Application\nName=Spile\nComment=Runs Spile's Tasks on their schedules\nTerminal=false\n" +
		"Exec=" + strings.Join(quoted, " ") + "\n"
}

func launchAgent(name string, command []string) string {
	var arguments strings.Builder
	for _, arg := range command {
		arguments.WriteString("<string>" + html.EscapeString(arg) + "</string>")
	}
	return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>` + name + `</string>
<key>ProgramArguments</key><array>` + arguments.String() + `</array>
<key>RunAtLoad</key><true/>
</dict></plist>
`
}
