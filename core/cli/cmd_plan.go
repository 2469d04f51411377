package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/runner"
)

func (c *commands) planCommand() *cobra.Command {
	var initial, asJSON bool
	cmd := &cobra.Command{
		Use:   "plan TASK",
		Short: "Show what a run would do, without reading business data",
		Args:  cobra.ExactArgs(1),
		RunE: c.inProject(func(ctx context.Context, s session, args []string) error {
			plan, err := s.runner.Plan(ctx, args[0], initial)
			if err != nil {
				return err
			}
			if !asJSON {
				printPlan(plan)
			} else if err := printJSON(plan); err != nil {
				return err
			}
			if errs := plan.Errors(); len(errs) > 0 {
				return fmt.Errorf("%s", strings.Join(errs, "\n"))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&initial, "initial", false, "as for run --initial")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printPlan(plan runner.Plan) {
	say("Task %s: Package %s into %s, %s", plan.Task, plan.Package, plan.Destination, plan.DataStrategy)
	if plan.MaskKey != "" {
		say("Personal fields are masked with the key %s", plan.MaskKey)
	}
	for _, system := range plan.Systems {
		if system.Error != "" {
			continue
		}
		say("\nSystem %s (%s client %s) into database %s, schema %s",
			system.Name, system.Identity.SystemID, system.Identity.Client, system.At.Database, system.At.Schema)
		sayEach("  warning: ", system.Warnings)
		for i, group := range system.Groups {
			printGroupPlan(i+1, group)
		}
	}
}

func sayEach(prefix string, lines []string) {
	for _, line := range lines {
		say("%s%s", prefix, line)
	}
}

func printGroupPlan(number int, group runner.GroupPlan) {
	if group.Error != "" {
		say("\n  Group %d cannot run", number)
		return
	}
	say("\n  Group %d: %s variant (%s)", number, group.Variant, group.Reason)
	for _, r := range group.RealTime {
		say("    real-time object %s: %s (buffering: %s), %s new numbers, %s pending", r.Name, r.Object, r.Buffering, r.New, r.Pending)
		sayEach("       interval ", r.Intervals)
		sayEach("       left out as external: interval ", r.External)
	}
	for i, table := range group.Tables {
		printTablePlan(i+1, table)
	}
	for _, r := range group.Repositories {
		size := "not filled before"
		if r.LastTuples != nil {
			size = counted(*r.LastTuples, "tuple") + " in the last run"
		}
		say("    repository %s (%s): %s", r.Name, strings.Join(r.Fields, ", "), size)
	}
	if group.InMemory && len(group.Repositories) > 0 {
		say("    the repositories are kept in memory, since masked values must not reach the disk")
	}
	sayEach("    warning: ", group.Warnings)
}

func printTablePlan(number int, t runner.TablePlan) {
	const indent = "       "
	name, how := t.Name, string(t.Mode)
	if t.Source != t.Name {
		name += " (" + t.Source + ")"
	}
	switch {
	case t.Missing:
		say("    %d. %s: left out", number, name)
		return
	case t.Virtual:
		how = "virtual"
	case string(t.Strategy) != how:
		how = fmt.Sprintf("%s (%s)", t.Strategy, t.Mode)
	}
	what := counted(int64(t.Fields), "field")
	if t.Report {
		what = "the output of a report"
	}
	say("    %d. %s: %s, %s", number, name, how, what)
	if len(t.Masked) > 0 {
		say("%smasks %s", indent, strings.Join(t.Masked, ", "))
	}
	sayEach(indent+"filter ", t.Filters)
	sayEach(indent, t.Relations)
	if t.Where != "" {
		say("%swhere %s", indent, t.Where)
	}
	if len(t.Widened) > 0 {
		say("%sSAP cannot be asked exactly for %s, so Spile narrows the rows", indent, strings.Join(t.Widened, ", "))
	}
	sayEach(indent, t.Notes)
}
