//go:build linux || darwin

package onelake

import (
	"errors"
	"syscall"
)

// renameNew fails if the new name is taken. SMB shares have an exclusive rename
// and mostly no links, and NFS has only links.
func renameNew(from, to string) error {
	err := renameExclusive(from, to)
	if !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err := syscall.Link(from, to); err != nil {
		return err
	}
	return syscall.Unlink(from)
}
