package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
)

func (c *commands) runCommand() *cobra.Command {
	var options runner.Options
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "run TASK",
		Short: "Run a Task",
		Args:  cobra.ExactArgs(1),
		RunE: c.inProject(func(ctx context.Context, s session, args []string) error {
			bars := newBars()
			options.Progress = bars.show
			run, err := s.runner.Run(ctx, args[0], options)
			if bars.close(); run.ID == "" {
				return err
			}
			if asJSON {
				err = errors.Join(err, printJSON(run))
			} else {
				printRun(run)
			}
			tell("warning", run.Warnings()...)
			tell("error", run.Errors()...)
			return errors.Join(verdict(run), err)
		}),
	}
	cmd.Flags().BoolVar(&options.Initial, "initial", false, "run the Initial Variant, and replace the tables")
	cmd.Flags().BoolVar(&options.OnlyFailed, "failed", false, "run only the groups that the last run did not publish")
	cmd.Flags().BoolVar(&options.Anew, "anew", false, "do not go on from a run that was cut short")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func verdict(run record.Run) error {
	switch run.Status {
	case record.Done:
		return nil
	case record.Partial:
		return failWith(exitPartial, "the Task %s is only partly done", run.Task)
	case record.Cancelled:
		return failWith(exitCancelled, "the run was cancelled; tables that are not listed as done are as they were")
	}
	return failWith(exitFailed, "the Task %s failed", run.Task)
}

func printRun(run record.Run) {
	rows := [][]string{{"SYSTEM", "TABLE", "VARIANT", "STATUS", "READ", "WRITTEN", "DELETED", "TOTAL", "TIME"}}
	var notes []string
	for system, group := range run.Groups() {
		for _, t := range group.Tables {
			row := []string{system.Name, t.Name, string(group.Variant), string(t.Status), grouped(t.Read), "", "", "", elapsed(t.Started, t.Ended)}
			if t.Virtual {
				row[1] += " (virtual)"
			} else if t.Status == record.Done {
				row[5], row[6], row[7] = grouped(t.Written), grouped(t.Deleted), grouped(t.Rows)
			}
			if group.ReadBy != "" {
				row[3] += " (read earlier)"
			}
			rows = append(rows, row)
		}
		if group.Status == record.Done {
			notes = append(notes, groupNotes(system.Name+": ", group)...)
		}
	}
	if len(rows) > 1 {
		printTable(rows, 4, 5, 6, 7, 8)
		say("")
	} else if run.OnlyFailed && run.Status == record.Done {
		say("no group had failed")
	}
	sayEach("", notes)
	say("%s: %s, %s written in %s", run.Task, run.Status, counted(run.Written(), "row"), elapsed(run.Started, run.Ended))
}

func groupNotes(prefix string, group *record.Group) []string {
	var notes []string
	if notice := group.Resumed.Notice(); notice != "" {
		notes = append(notes, prefix+"the group of "+group.Tables[0].Name+" "+notice)
	}
	for _, r := range group.Repositories {
		notes = append(notes, prefix+"repository "+r.Name+": "+counted(r.Tuples, "tuple"))
	}
	for _, r := range group.RealTime {
		note := prefix + "real-time object " + r.Name + ": " + r.New + " new numbers, " + r.Pending + " pending"
		if len(r.External) > 0 {
			note += "; left out as external: " + strings.Join(r.External, ", ")
		}
		notes = append(notes, note)
	}
	return notes
}

func (c *commands) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop TASK",
		Short: "Ask a running Task to stop, in whichever process it runs",
		Args:  cobra.ExactArgs(1),
		RunE: c.inProject(func(_ context.Context, s session, args []string) error {
			if _, running, err := s.runner.Current(args[0]); err != nil {
				return err
			} else if _, _, err := s.Job(args[0]); !running && errors.Is(err, project.ErrUnknown) {
				return err
			} else if !running {
				return failWith(exitFailed, "the Task %s is not running", args[0])
			}
			return s.runner.Stop(args[0])
		}),
	}
}

func (c *commands) runsCommand() *cobra.Command {
	var limit uint
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "runs [TASK]",
		Short: "List past runs, the latest first",
		Args:  cobra.MaximumNArgs(1),
		RunE: c.inProject(func(_ context.Context, s session, args []string) error {
			task := strings.Join(args, "")
			runs, err := s.runner.History(task, int(limit))
			if err != nil {
				return err
			}
			// A Task that is gone still has its history.
			if _, _, err := s.Job(task); task != "" && len(runs) == 0 && errors.Is(err, project.ErrUnknown) {
				return err
			}
			if asJSON {
				return printJSON(runs)
			}
			printRuns(runs)
			return nil
		}),
	}
	cmd.Flags().UintVar(&limit, "limit", 0, "the most runs to list; 0 is all")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printRuns(runs []record.Run) {
	if len(runs) == 0 {
		tell("note", "there are no runs yet")
		return
	}
	rows := [][]string{{"RUN", "TASK", "STARTED", "STATUS", "WRITTEN", "TIME", "ERROR"}}
	for _, run := range runs {
		errs, status := append(run.Errors(), ""), string(run.Status)
		if run.Repair {
			status += " (repair)"
		}
		rows = append(rows, []string{
			run.ID, run.Task, run.Started.Local().Format(time.DateTime), status,
			grouped(run.Written()), elapsed(run.Started, run.Ended), errs[0],
		})
	}
	printTable(rows, 4, 5)
}
