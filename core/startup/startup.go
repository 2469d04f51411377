// Package startup starts Spile's other processes for a project: the window, the
// tray, and the tray at login.
package startup

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"spile/core/workdir"
)

const (
	trayPatience = time.Minute
	trayPoll     = 100 * time.Millisecond
)

// Program is Spile's program on one project.
type Program struct {
	// Path is absolute.
	Path string
	Dir  workdir.Dir
}

// This returns the running program.
func This(dir workdir.Dir) (Program, error) {
	path, err := os.Executable()
	return Program{path, dir}, err
}

// OpenWindow starts a window, which outlasts this process.
func (p Program) OpenWindow() error {
	_, err := p.start("window", string(p.Dir))
	return err
}

// StartTray starts the tray, which outlasts this process, and waits until running
// reports it. If the tray ends instead, the error is what it said.
func (p Program) StartTray(ctx context.Context, running func() (bool, error)) error {
	ended, err := p.start("tray", "-C", string(p.Dir), "tray")
	if err != nil {
		return err
	}
	for late := time.After(trayPatience); ; {
		select {
		case <-time.After(trayPoll):
			if up, err := running(); up || err != nil {
				return err
			}
		case status := <-ended:
			said, err := os.ReadFile(p.Dir.Log("tray"))
			message := strings.TrimSpace(strings.TrimPrefix(string(said), "spile:"))
			return errors.Join(errors.New(cmp.Or(message, fmt.Sprint("the tray ended at once: ", status))), err)
		case <-late:
			return fmt.Errorf("the tray has not started within a minute: see %s", p.Dir.Log("tray"))
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// start sends what a process says to a log that begins anew. A pipe would end
// the process once this one is gone.
func (p Program) start(log string, args ...string) (ended <-chan error, err error) {
	if err := os.MkdirAll(filepath.Dir(p.Dir.Log(log)), 0o777); err != nil {
		return nil, err
	}
	file, err := os.Create(p.Dir.Log(log))
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(p.Path, args...)
	cmd.Stderr, cmd.SysProcAttr = file, detached()
	if err := errors.Join(cmd.Start(), file.Close()); err != nil {
		return nil, err
	}
	status := make(chan error, 1)
	go func() { status <- cmd.Wait() }()
	return status, nil
}

// AtLogin reports whether the project's tray starts when the user logs in.
func (p Program) AtLogin() (bool, error) { return registered(p.entry()) }

// SetAtLogin switches the start at login on or off, for this user and project.
func (p Program) SetAtLogin(on bool) error {
	if !on {
		return unregister(p.entry())
	}
	if strings.ContainsFunc(p.Path+string(p.Dir), unicode.IsControl) {
		return errors.New("a path with a line break or another control character cannot be started at login: rename the folder")
	}
	// The desktop's tray may come up after the programs that it starts.
	return register(p.entry(), []string{p.Path, "-C", string(p.Dir), "tray", "--wait", "2m"})
}

// RenewAtLogin has this program be the one that starts at login, if any does.
// An upgrade is unpacked into another folder.
func (p Program) RenewAtLogin() error {
	if on, err := p.AtLogin(); !on {
		return err
	}
	return p.SetAtLogin(true)
}

// entry names the project among the programs that start at login.
func (p Program) entry() string {
	return fmt.Sprintf("app.spile.tray-%.6x", sha256.Sum256([]byte(p.Dir)))
}
