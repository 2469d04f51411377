package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/record"
	"spile/core/runner"
	"spile/core/verify"
)

type verifyOptions struct {
	keysOnly, repair, asJSON bool
	limit, remove            uint32
}

// verified is what the command prints.
type verified struct {
	verify.Report
	Repair *record.Run `json:"repair,omitempty"`
}

func (c *commands) verifyCommand() *cobra.Command {
	var options verifyOptions
	cmd := &cobra.Command{
		Use:   "verify TASK",
		Short: "Read SAP again, and list the rows in which the destination differs",
		Args:  cobra.ExactArgs(1),
		RunE: c.inProject(func(ctx context.Context, s session, args []string) error {
			switch {
			case options.repair && options.keysOnly:
				return failWith(exitInvalid, "a repair needs all values: leave out --keys")
			case options.remove > 0 && !options.repair:
				return failWith(exitInvalid, "--remove is part of a repair: add --repair")
			}
			return options.run(ctx, s, args[0])
		}),
	}
	cmd.Flags().BoolVar(&options.keysOnly, "keys", false, "compare only the keys")
	cmd.Flags().Uint32Var(&options.limit, "limit", 20, "the most differences of each kind to list for a table; 0 is all")
	cmd.Flags().BoolVar(&options.repair, "repair", false, "add the missing rows, and correct those that differ")
	cmd.Flags().Uint32Var(&options.remove, "remove", 0, "with --repair, remove the surplus rows too, if there are exactly `N`")
	jsonFlag(cmd, &options.asJSON)
	return cmd
}

func (o verifyOptions) run(ctx context.Context, s session, task string) error {
	bars := newBars()
	options := runner.VerifyOptions{KeysOnly: o.keysOnly, Limit: int(o.limit), Progress: bars.show}
	if o.limit == 0 {
		options.Limit = math.MaxInt
	}
	found, err := s.runner.Verify(ctx, task, options)
	if bars.close(); found == nil {
		return err
	}
	result, mendable := verified{Report: found.Report}, found.Repairable()
	if err == nil && o.repair && mendable.Missing+mendable.Different+int64(o.remove) > 0 {
		var run record.Run
		if run, err = s.runner.Repair(ctx, found, runner.RepairOptions{Remove: int64(o.remove)}); run.ID != "" {
			result.Repair = &run
		}
	}
	if o.asJSON {
		err = errors.Join(err, printJSON(result))
	} else {
		printVerified(result)
	}
	tell("warning", result.Warnings...)
	if err = errors.Join(err, found.Discard()); err != nil {
		return err
	}
	return o.verdict(result)
}

// verdict is nil only if every table that has rows now agrees with SAP.
func (o verifyOptions) verdict(v verified) error {
	left, mendable := v.Found().Total(), v.Repairable()
	if run := v.Repair; run != nil {
		if tell("error", run.Errors()...); run.Status != record.Done {
			return verdict(*run)
		}
		left -= mendable.Missing + mendable.Different + int64(o.remove)
	} else if mendable.Missing+mendable.Different > 0 {
		tell("note", "--repair adds the missing rows and corrects those that differ")
	}
	if mendable.Surplus > 0 && o.remove == 0 {
		tell("note", fmt.Sprintf("--repair --remove %d removes %s. %s", mendable.Surplus, counted(mendable.Surplus, "surplus row"), verify.WhySurplus))
	}
	unverified := v.Count(verify.Unverified)
	switch {
	case left > 0 && v.Repair != nil:
		return failWith(exitPartial, "the Task %s still differs from SAP in %s", v.Task, counted(left, "row"))
	case left > 0:
		return failWith(exitFailed, "the Task %s differs from SAP in %s", v.Task, counted(left, "row"))
	case v.Verdict == verify.Unverified:
		return failWith(exitFailed, "no table of the Task %s could be verified", v.Task)
	case unverified > 0:
		return failWith(exitPartial, "%s of the Task %s could not be verified", counted(int64(unverified), "table"), v.Task)
	}
	return nil
}

func printVerified(v verified) {
	rows := [][]string{{"SYSTEM", "TABLE", "VERDICT", "SAP", "DESTINATION", "MISSING", "SURPLUS", "DIFFERENT"}}
	for _, t := range v.Tables {
		row := []string{t.System, t.Name, string(t.Verdict)}
		if t.Compared() {
			row = append(row, grouped(t.SAP.Rows), grouped(t.Destination.Rows), grouped(t.Missing), grouped(t.Surplus), grouped(t.Different))
		}
		rows = append(rows, row)
	}
	printTable(rows, 3, 4, 5, 6, 7)
	for _, t := range v.Tables {
		say("\n%s %s", t.System, t.Name)
		printComparison(t, v.Report)
	}
	by, found := "all values", v.Found()
	if v.KeysOnly {
		by = "keys"
	}
	say("\n%s: %s by %s in %s: %s missing, %s surplus, %s different", v.Task, v.Verdict, by, elapsed(v.Started, v.Ended),
		grouped(found.Missing), grouped(found.Surplus), grouped(found.Different))
	if run := v.Repair; run != nil {
		say("repair %s: %s, %s written, %s removed", run.ID, run.Status, counted(run.Written(), "row"), grouped(run.Deleted()))
	}
}

func printComparison(t *verify.Table, report verify.Report) {
	line := func(label string, texts ...string) {
		for _, text := range texts {
			say("  %-12s %s", label, text)
		}
	}
	if !t.Compared() {
		line(string(t.Verdict), strings.Split(t.Reason, "\n")...)
		return
	}
	line("filter", t.Filters...)
	hash := "content hash"
	if report.KeysOnly {
		hash = "hash of keys"
	}
	line(hash, t.SAP.Hash.String()+" in SAP", t.Destination.Hash.String()+" in the destination")
	for _, d := range t.Differences {
		key := t.KeyOf(d)
		if d.Copies > 0 {
			key += " (" + counted(d.Copies, "row") + ")"
		}
		line(string(d.Kind), strings.ReplaceAll(key, "\n", " "))
		for _, field := range d.Fields {
			line("", "  "+field.String())
		}
	}
	if rest := t.Unlisted(); rest > 0 {
		line("more", fmt.Sprintf("%s; %s lists all", counted(rest, "row"), report.File))
	}
	line("note", t.Notes...)
	if t.NoRepair != "" {
		line("no repair", t.NoRepair)
	}
}
