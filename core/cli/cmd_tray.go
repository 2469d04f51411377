package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"spile/core/startup"
)

var errNoTray = failWith(exitInvalid, "this is the console program, which has no tray: use `spile tray`, or `spile-cli schedule`")

func (c *commands) trayCommand() *cobra.Command {
	var wait time.Duration
	cmd := &cobra.Command{
		Use:   "tray",
		Short: "Run Tasks when they are due, with an icon in the tray",
		Args:  cobra.NoArgs,
		RunE: c.inProject(func(ctx context.Context, s session, _ []string) error {
			if c.Tray == nil {
				return errNoTray
			}
			return c.Tray(ctx, s.access, wait)
		}),
	}
	cmd.Flags().DurationVar(&wait, "wait", 0, "how long to wait for the desktop's tray to appear")
	cmd.AddCommand(&cobra.Command{
		Use:   "at-login [on|off]",
		Short: "Show or set whether the project's tray starts at login",
		Args:  cobra.MaximumNArgs(1),
		RunE:  c.inProject(c.atLogin),
	})
	return cmd
}

func (c *commands) atLogin(_ context.Context, s session, args []string) error {
	program, err := startup.This(s.access.Dir)
	if err != nil {
		return err
	}
	switch word := strings.ToLower(strings.Join(args, "")); {
	case word == "on" && c.Tray == nil:
		return errNoTray
	case word == "on", word == "off":
		if err := program.SetAtLogin(word == "on"); err != nil {
			return err
		}
	case word != "":
		return failWith(exitInvalid, "%q is neither on nor off", args[0])
	}
	on, err := program.AtLogin()
	if err == nil {
		say("%s", map[bool]string{true: "on", false: "off"}[on])
	}
	return err
}
