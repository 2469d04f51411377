package onelaketest

import (
	"context"
	"fmt"
	"io"
	"sync"

	"spile/core/connect"
	"spile/dest/desttest"
	"spile/dest/onelake"
)

// Faults counts steps, and picks those that are to fail.
type Faults struct {
	// Lasting refuses every step after the one that failed, as if the process had
	// been killed. Otherwise a repeated request succeeds.
	Lasting bool

	mu    sync.Mutex
	left  int
	fault desttest.Fault
}

// Fail is that of [desttest.Instance].
func (f *Faults) Fail(n int, fault desttest.Fault) (mend func() bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.left, f.fault = n, fault
	return func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.fault = ""
		return f.left <= 0
	}
}

// next returns how the next step fails, or "".
func (f *Faults) next() desttest.Fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch f.left--; {
	case f.left == 0:
		return f.fault
	case f.left < 0 && f.Lasting && f.fault != "":
		return desttest.Refused
	}
	return ""
}

// Faulty is a store whose changes can be made to fail, or be overtaken.
type Faulty struct {
	onelake.Store
	Faults
	// Before, if set, is called with the path before each change and each read.
	Before func(operation, path string)
}

func (f *Faulty) before(operation, path string) {
	if f.Before != nil {
		f.Before(operation, path)
	}
}

func (f *Faulty) change(operation, path string, do func() error) error {
	f.before(operation, path)
	fault := f.next()
	if fault != desttest.Refused {
		if err := do(); err != nil || fault == "" {
			return err
		}
	}
	return fmt.Errorf("%w: %s %s: %s", connect.ErrUnavailable, operation, path, fault)
}

// Read implements [onelake.Store]. It is no step, but fails after a lasting fault.
func (f *Faulty) Read(ctx context.Context, path string, out io.Writer) error {
	f.before("read", path)
	f.mu.Lock()
	dead := f.Lasting && f.fault != "" && f.left <= 0
	f.mu.Unlock()
	if dead {
		return fmt.Errorf("%w: read %s", connect.ErrUnavailable, path)
	}
	return f.Store.Read(ctx, path, out)
}

// Create implements [onelake.Store].
func (f *Faulty) Create(ctx context.Context, path string, content io.Reader) error {
	return f.change("create", path, func() error { return f.Store.Create(ctx, path, content) })
}

// Replace implements [onelake.Store].
func (f *Faulty) Replace(ctx context.Context, path string, content []byte) error {
	return f.change("replace", path, func() error { return f.Store.Replace(ctx, path, content) })
}

// Rename implements [onelake.Store].
func (f *Faulty) Rename(ctx context.Context, from, to string) error {
	return f.change("rename", to, func() error { return f.Store.Rename(ctx, from, to) })
}

// Remove implements [onelake.Store].
func (f *Faulty) Remove(ctx context.Context, path string) error {
	return f.change("remove", path, func() error { return f.Store.Remove(ctx, path) })
}

// RemoveAll implements [onelake.Store].
func (f *Faulty) RemoveAll(ctx context.Context, dir string) error {
	return f.change("remove", dir, func() error { return f.Store.RemoveAll(ctx, dir) })
}
