package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/model"
	"spile/core/project"
	"spile/core/workspace"
)

func (c *commands) reportCommand() *cobra.Command {
	return parent("report", "Look at SAP's reports, and allow them to run",
		c.describeReportCommand(), c.allowReportCommand(), c.revokeReportCommand(), c.allowedReportsCommand())
}

func (c *commands) describeReportCommand() *cobra.Command {
	var o dictionaryOptions
	return o.bind(&cobra.Command{
		Use:   "describe SYSTEM NAME",
		Short: "List the parameters and variants of a transaction or program, without running it",
		Args:  cobra.ExactArgs(2),
		RunE: c.onSystem(func(ctx context.Context, s session, system model.Endpoint, args []string) error {
			report, err := s.catalog.Report(ctx, system, args[0], o.freshness())
			if err != nil {
				return err
			}
			allowed := system.Allows(report.Program)
			if o.asJSON {
				return printJSON(struct {
					connect.Report
					Allowed bool `json:"allowed"`
				}{report, allowed})
			}
			say("%s  %s", model.AllowanceFor(report), report.Description)
			say("%s on %s", map[bool]string{true: "allowed", false: "not allowed"}[allowed], system.Name)
			if report.Variant != "" {
				say("the transaction starts with the variant %s", report.Variant)
			}
			printReport(report)
			return nil
		}),
	})
}

func printReport(report connect.Report) {
	parameters := [][]string{{"PARAMETER", "TAKES", "MANDATORY", "TYPE", "LENGTH", "DEFAULT", "DESCRIPTION"}}
	for _, p := range report.Parameters {
		parameters = append(parameters, []string{
			p.Name, map[bool]string{true: "any condition", false: "one value"}[p.Range], map[bool]string{true: "yes"}[p.Mandatory],
			p.Type, lengthOf(p.Column), p.Default, p.Description,
		})
	}
	if say(""); len(report.Parameters) == 0 {
		say("It has no parameters.")
	} else {
		printTable(parameters, 4)
	}
	variants := [][]string{{"VARIANT", "DESCRIPTION"}}
	for _, v := range report.Variants {
		variants = append(variants, []string{v.Value, v.Description})
	}
	if len(report.Variants) > 0 {
		say("")
		printTable(variants)
	}
}

func (c *commands) allowReportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "allow SYSTEM NAME",
		Short: "Let the program behind a transaction or program name run on a system",
		Long: "Let the program behind a transaction or program name run on a system, in previews and in all runs, " +
			"scheduled ones too. A report can change data in SAP: allow only one that you know.",
		Args: cobra.ExactArgs(2),
		RunE: c.onSystem(func(ctx context.Context, s session, system model.Endpoint, args []string) error {
			report, err := s.catalog.Report(ctx, system, args[0], catalog.Refresh)
			if err != nil {
				return err
			}
			allowed := model.AllowanceFor(report)
			if err = c.editSystem(s, system, func(e *model.Endpoint) { e.Allow(allowed) }); err == nil {
				say("%s now allows program %s: %s", system.Name, allowed, report.Description)
			}
			return err
		}),
	}
}

func (c *commands) revokeReportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke SYSTEM NAME",
		Short: "No longer let a report run on a system",
		Args:  cobra.ExactArgs(2),
		RunE: c.onSystem(func(_ context.Context, s session, system model.Endpoint, args []string) error {
			if !system.SeemsToAllow(args[0]) {
				return failWith(exitInvalid, "%s allows no program or transaction %s: see `spile report allowed %[1]s`", system.Name, args[0])
			}
			var programs []string
			err := c.editSystem(s, system, func(e *model.Endpoint) { programs = e.Revoke(args[0]) })
			if err == nil {
				say("%s no longer allows program %s", system.Name, strings.Join(programs, ", "))
			}
			return err
		}),
	}
}

func (c *commands) editSystem(s session, system model.Endpoint, change func(*model.Endpoint)) error {
	w, err := workspace.Open(s.Dir, c.Access.Connectors)
	if err != nil {
		return err
	}
	err = w.Edit("Change allowed reports", func(p *model.Project) error {
		e := p.Config.EditSystem(system.Name)
		if e == nil {
			return fmt.Errorf("%s cannot be changed while it has errors: see `spile check`", project.ConfigPath)
		}
		change(e)
		return nil
	})
	if err != nil {
		return err
	}
	return w.Save()
}

func (c *commands) allowedReportsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "allowed SYSTEM",
		Short: "List the programs that may run on a system",
		Args:  cobra.ExactArgs(1),
		RunE: c.onSystem(func(_ context.Context, _ session, system model.Endpoint, _ []string) error {
			if asJSON {
				return printJSON(append([]model.Allowance{}, system.AllowedReports...))
			}
			if len(system.AllowedReports) == 0 {
				tell("note", system.Name+" allows no report")
			}
			for _, allowed := range system.AllowedReports {
				say("%s", allowed)
			}
			return nil
		}),
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
