package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/catalog"
	"spile/core/model"
	"spile/core/workspace"
)

func (c *commands) systemCommand() *cobra.Command {
	return parent("system", "Import and test systems", c.importSystemsCommand(), c.testSystemCommand())
}

func (s session) models() *model.Project {
	return &model.Project{Config: s.Config, Packages: s.Packages, Tasks: s.Tasks}
}

func (c *commands) testSystemCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "test NAME",
		Short: "Log on, and list the authorizations that the user lacks",
		Long: "Log on, and list the authorizations that the user lacks, for the SAP administrator.\n" +
			"It changes nothing in SAP, and fails if the project's Packages need one of them.",
		Args: cobra.ExactArgs(1),
		RunE: c.inProject(func(ctx context.Context, s session, args []string) error {
			system, err := s.System(args[0])
			if err != nil {
				return err
			}
			diagnosis, err := s.catalog.Diagnose(ctx, s.models(), system, nil)
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(diagnosis)
			} else {
				say("%s", diagnosis.Text())
			}
			if diagnosis.Blocked() {
				return errors.Join(err, failWith(exitFailed, "the user of %s lacks a required authorization", system.Name))
			}
			return err
		}),
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

type systemImport struct {
	file  string
	all   bool
	logon catalog.Logon
}

func (c *commands) importSystemsCommand() *cobra.Command {
	var o systemImport
	cmd := &cobra.Command{
		Use:   "import [NAME...]",
		Short: "List the systems that SAP Logon knows, or add some to the project",
		RunE: c.inProject(func(_ context.Context, s session, names []string) error {
			offer, err := catalog.ReadDirectory(c.Access.Connectors, o.file)
			if err != nil {
				return err
			}
			tell("warning", offer.Warnings...)
			if len(offer.Systems) == 0 {
				return failWith(exitFailed, "%s holds no system", offer.Path)
			}
			if len(names) == 0 && !o.all {
				listOffer(offer)
				return nil
			}
			chosen, err := o.choose(offer, names)
			if err != nil {
				return err
			}
			w, err := workspace.Open(s.Dir, c.Access.Connectors)
			if err != nil {
				return err
			}
			return o.add(w, chosen)
		}),
	}
	cmd.Flags().StringVar(&o.file, "file", "", "a SAPUILandscape.xml; otherwise your own")
	cmd.Flags().BoolVar(&o.all, "all", false, "add every system")
	cmd.Flags().StringVar(&o.logon.Client, "client", "", "the SAP client, such as 100")
	cmd.Flags().StringVar(&o.logon.User, "user", "", "the SAP user; single sign-on needs none")
	return cmd
}

func listOffer(offer catalog.Offer) {
	rows := [][]string{{"NAME", "DESCRIPTION", "ADDRESS"}}
	for _, s := range offer.Systems {
		rows = append(rows, []string{s.Name, s.Title, s.Address})
	}
	printTable(rows)
	tell("note", "add some with `spile system import NAME... --client 100 --user USER`")
}

func (o systemImport) choose(offer catalog.Offer, names []string) (chosen []catalog.Candidate, err error) {
	if o.all {
		return offer.Systems, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(offer.Systems, func(c catalog.Candidate) bool { return strings.EqualFold(c.Name, name) })
		if i < 0 {
			return nil, failWith(exitInvalid, "%s has no system %s: without names this command lists them, and --file names another file", offer.Path, name)
		}
		chosen = append(chosen, offer.Systems[i])
	}
	return chosen, nil
}

func (o systemImport) add(w *workspace.Workspace, chosen []catalog.Candidate) error {
	var lines []string
	err := w.Edit("Import systems", func(p *model.Project) error {
		for _, candidate := range chosen {
			name, added, err := candidate.AddTo(p.Config, o.logon)
			if err != nil {
				return failWith(exitInvalid, "nothing was imported: %w", err)
			}
			lines = append(lines, map[bool]string{true: "added ", false: "the project already has "}[added]+name)
		}
		return nil
	})
	if err == nil {
		err = w.Save()
	}
	if err == nil {
		say("%s", strings.Join(lines, "\n"))
		tell("note", "store a password with `spile login NAME`, and try the system with `spile system test NAME`")
	}
	return err
}
