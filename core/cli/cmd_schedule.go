package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"spile/core/scheduler"
)

func (c *commands) scheduleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schedule",
		Short: "Run Tasks when they are due, without a display",
		Long: "Run Tasks when they are due, without a display, until Ctrl+C or SIGTERM.\n" +
			"A run that is stopped so goes on at the next start.",
		Args: cobra.NoArgs,
		RunE: c.inProject(func(ctx context.Context, s session, _ []string) error {
			running, err := scheduler.Open(s.access, scheduler.Hooks{Log: os.Stderr})
			if err != nil {
				return err
			}
			return errors.Join(running.Serve(ctx), running.Close())
		}),
	}
	cmd.AddCommand(c.scheduleStatusCommand(),
		c.onBoard("pause", "Hold all schedules; runs under way go on", func(b *scheduler.Board, _ []string) error { return b.Pause(true) }),
		c.onBoard("resume", "End a pause; a run that was missed is made up once", func(b *scheduler.Board, _ []string) error { return b.Pause(false) }),
		c.onBoard("logon NAME", "Try a refused logon once more, as after the user was unlocked", logOnAgain),
		c.onBoard("seen", "Mark all failures as seen", markSeen))
	return cmd
}

// onBoard returns a command that takes as many arguments as its usage names.
func (c *commands) onBoard(use, short string, do func(*scheduler.Board, []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(strings.Count(use, " ")),
		RunE: c.inProject(func(_ context.Context, s session, args []string) error { return do(scheduler.NewBoard(s.access), args) }),
	}
}

func logOnAgain(b *scheduler.Board, args []string) error {
	signals, err := b.Signals()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(signals.Refusals, func(r scheduler.Refusal) bool { return strings.EqualFold(r.Name, args[0]) })
	if i < 0 {
		return failWith(exitInvalid, "no Task waits for a logon that %s has refused; see `spile schedule status`", args[0])
	}
	return b.Lift(signals.Refusals[i])
}

func markSeen(b *scheduler.Board, _ []string) error {
	signals, err := b.Signals()
	for _, f := range signals.Failures {
		err = errors.Join(err, b.Seen(f.Task))
	}
	return err
}

func (c *commands) scheduleStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := c.onBoard("status", "List each Task's next and last run, and the failures that nobody has seen", func(b *scheduler.Board, _ []string) error {
		status, err := b.Status()
		if err != nil {
			return err
		} else if asJSON {
			return printJSON(status)
		}
		printSchedules(status)
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printSchedules(status scheduler.Status) {
	rows := [][]string{{"TASK", "SCHEDULE", "STATE", "NEXT", "LAST", "STATUS"}}
	for _, t := range status.Tasks {
		rows = append(rows, []string{t.Name, t.Schedule, string(t.State), minute(t.Next), minute(t.Last.Started), string(t.Last.Status)})
	}
	printTable(rows)
	say("")
	if status.Running {
		say("the scheduler is running")
	} else {
		say("no scheduler is running: start `spile tray` or `spile schedule`")
	}
	if status.Paused {
		say("the schedules are paused: end that with `spile schedule resume`")
	}
	for _, t := range status.Tasks {
		if t.State == scheduler.Broken {
			say("%s cannot run: %s", t.Name, t.Problem)
		}
	}
	for _, r := range status.Refusals {
		say("%s refused the logon at %s, and its Tasks wait for another secret or for `spile schedule logon %[1]s`", r.Name, minute(r.At))
	}
	for _, f := range status.Failures {
		say("unseen since %s: %s: %s", minute(f.At), f.Title(), f.Message)
	}
}

// minute spells a time in the machine's zone, and zero as "".
func minute(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("2006-01-02 15:04")
}
