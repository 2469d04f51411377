package startup

import (
	"errors"
	"fmt"
	"syscall"
	"unicode/utf16"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// longestCommand is the most that Windows starts from that key.
	longestCommand = 260
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}

// inRunKey takes a value that does not exist for no error.
func inRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return fmt.Errorf("open the list of programs that start at login: %w", err)
	}
	if err = use(key); errors.Is(err, registry.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, key.Close())
}

func registered(name string) (found bool, err error) {
	err = inRunKey(func(key registry.Key) error {
		_, _, err := key.GetStringValue(name)
		found = err == nil
		return err
	})
	return found, err
}

func register(name string, command []string) error {
	line := windows.ComposeCommandLine(command)
	if len(utf16.Encode([]rune(line))) > longestCommand {
		return fmt.Errorf("only a command of up to %d characters can start at login: move Spile or the project to a shorter path", longestCommand)
	}
	return inRunKey(func(key registry.Key) error { return key.SetStringValue(name, line) })
}

func unregister(name string) error {
	return inRunKey(func(key registry.Key) error { return key.DeleteValue(name) })
}
