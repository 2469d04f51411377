package onelake

import (
	"strings"

	"golang.org/x/sys/windows"
)

// renameNew fails if the new name is taken, also on a share.
func renameNew(from, to string) error {
	source, err := windows.UTF16PtrFromString(extended(from))
	if err != nil {
		return err
	}
	target, err := windows.UTF16PtrFromString(extended(to))
	if err != nil {
		return err
	}
	return windows.MoveFileEx(source, target, windows.MOVEFILE_WRITE_THROUGH)
}

// extended lifts the limit of 260 characters from an absolute path, as package os does.
func extended(path string) string {
	switch {
	case strings.HasPrefix(path, `\\?\`):
		return path
	case strings.HasPrefix(path, `\\`):
		return `\\?\UNC` + path[1:]
	}
	return `\\?\` + path
}
