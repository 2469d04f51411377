//go:build unix

package duckdb

import (
	"errors"
	"os"
	"syscall"
)

// lockAsDuckDB takes the lock that DuckDB takes for writing, until the file is closed.
func lockAsDuckDB(file *os.File) error {
	err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
		return errors.New("the file is used by another process") // as Windows says it
	}
	return err
}
