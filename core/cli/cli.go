// Package cli is Spile's commands. Results go to standard output, and progress
// and messages to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"spile/core/access"
	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/project"
	"spile/core/runner"
	"spile/core/scheduler"
	"spile/core/workdir"
)

// Program is what the commands are built with.
type Program struct {
	// Access has no folder yet.
	Access access.Access
	// Manifest is the text of FyneApp.toml, which holds the version.
	Manifest    string
	Demo        connect.Demo
	DemoProject fs.FS
	// Library holds the files of the ready Packages.
	Library fs.FS
	// Window opens the window on a project, or without one if dir is empty. It is
	// nil in the console program.
	Window func(base access.Access, demoProject fs.FS, dir string) error
	// Tray runs a project's scheduler with an icon, once the desktop has a tray. It
	// is nil in the console program.
	Tray func(ctx context.Context, project access.Access, wait time.Duration) error
}

// The exit statuses.
const (
	exitDone      = 0
	exitFailed    = 1
	exitInvalid   = 2
	exitPartial   = 3
	exitRunning   = 4
	exitCancelled = 130
)

// statusError ends a command with a certain exit status.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

func failWith(status int, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), status}
}

// commands holds what all commands share.
type commands struct {
	Program
	dir string
	// started is set once the command line has proved right.
	started bool
}

// Run runs a command line and returns the exit status.
func (p Program) Run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl+C ends the process at once
	c := &commands{Program: p}
	root, err := c.root()
	if err == nil {
		root.SetArgs(args)
		var command *cobra.Command
		if command, err = root.ExecuteContextC(ctx); err != nil && !c.started {
			err = failWith(exitInvalid, "%w\nsee `%s --help`", err, command.CommandPath())
		}
	}
	if err == nil {
		return exitDone
	}
	if errors.Is(err, context.Canceled) {
		err = failWith(exitCancelled, "cancelled")
	}
	fmt.Fprintln(os.Stderr, "spile:", strings.ReplaceAll(printable(err.Error()), "\n", "\n       "))
	return exitStatus(err)
}

func exitStatus(err error) int {
	_, invalid := errors.AsType[*project.InvalidError](err)
	switch known, ok := errors.AsType[statusError](err); {
	case ok:
		return known.status
	case errors.Is(err, runner.ErrRunning), errors.Is(err, scheduler.ErrRunning):
		return exitRunning
	case invalid, errors.Is(err, project.ErrNoProject), errors.Is(err, project.ErrUnknown):
		return exitInvalid
	}
	return exitFailed
}

func (c *commands) root() (*cobra.Command, error) {
	var manifest struct{ Details struct{ Version string } }
	if _, err := toml.Decode(c.Manifest, &manifest); err != nil {
		return nil, err
	}
	c.Access.Version = manifest.Details.Version
	cobra.MousetrapHelpText = "" // a double click on Windows opens the window
	root := &cobra.Command{
		Use:     "spile [DIR]",
		Short:   "Spile extracts SAP data into databases",
		Long:    "Spile extracts SAP data into databases. Without a command it opens the window.",
		Version: manifest.Details.Version,
		Args:    cobra.MaximumNArgs(1),
		RunE:    c.openWindow,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := cmd.ValidateRequiredFlags()
			c.started = err == nil
			return err
		},
		SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
	}
	root.PersistentFlags().StringVarP(&c.dir, "directory", "C", ".", "the project's folder")
	root.AddCommand(c.initCommand(), c.checkCommand(), c.tablesCommand(), c.describeCommand(), c.rangesCommand(), c.reportCommand(),
		c.planCommand(), c.runCommand(), c.stopCommand(), c.runsCommand(), c.verifyCommand(), c.exportCommand(), c.evidenceCommand(), c.packageCommand(),
		c.unsubscribeCommand(), c.loginCommand(), c.systemCommand(),
		c.scheduleCommand(), c.trayCommand(), c.demoCommand())
	return root, nil
}

func (c *commands) openWindow(cmd *cobra.Command, args []string) error {
	dir := ""
	if len(args) == 1 {
		dir = c.path(args[0])
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			hint := "see `spile --help`"
			if nearest := cmd.SuggestionsFor(args[0]); len(nearest) > 0 {
				hint = "did you mean " + nearest[0] + "?"
			}
			return failWith(exitInvalid, "%q is neither a command nor a folder; %s", args[0], hint)
		}
	} else if _, err := os.Stat(c.path(project.ConfigPath)); err == nil || cmd.Flags().Changed("directory") {
		dir = c.dir
	}
	if c.Window == nil {
		return failWith(exitInvalid, "this is the console program, which has no window; see `spile --help` for the commands")
	}
	return c.Window(c.Access, c.DemoProject, dir)
}

// path resolves a project's folder that is named on the command line.
func (c *commands) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.dir, name)
}

// session is a loaded project with the means to work on it.
type session struct {
	*project.Project
	access  access.Access
	catalog *catalog.Catalog
	runner  *runner.Runner
}

// inProject makes a command's function of one that works on the project.
func (c *commands) inProject(do func(ctx context.Context, s session, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, err := project.Load(c.dir, c.Access.Connectors)
		if err != nil {
			return err
		}
		a := c.Access
		a.Dir = workdir.Dir(p.Dir)
		s := session{Project: p, access: a, catalog: catalog.New(a), runner: runner.New(a)}
		return errors.Join(do(cmd.Context(), s, args), s.catalog.Close())
	}
}
