package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/project"
)

// readyPackage is a Package of the library as `package list --json` prints it.
type readyPackage struct {
	Name        string       `json:"name"`
	Title       string       `json:"title"`
	Description string       `json:"description"`
	Tables      []readyTable `json:"tables"`
	// Reads says in words all that it reads, virtual tables included, and what it asks of a Task.
	Reads []string `json:"reads"`
}

type readyTable struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Personal    []string `json:"personal,omitempty"`
}

func describeReady(ready *project.Foreign) readyPackage {
	p := ready.Package
	described := readyPackage{Name: p.Name, Title: project.Title(p), Description: p.Description, Reads: project.Summary(p)}
	for _, t := range p.Tables {
		if !t.Virtual {
			described.Tables = append(described.Tables, readyTable{t.Name, t.Description, t.Personal})
		}
	}
	return described
}

func (c *commands) listPackagesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the ready Packages of the library",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			library, err := project.ReadLibrary(c.Library, c.Access.Connectors)
			if err != nil {
				return err
			}
			packages, rows := []readyPackage{}, [][]string{{"NAME", "PURPOSE", "TABLES"}}
			for _, ready := range library {
				p := describeReady(ready)
				var tables []string
				for _, t := range p.Tables {
					tables = append(tables, t.Name)
				}
				packages, rows = append(packages, p), append(rows, []string{p.Name, p.Title, strings.Join(tables, " ")})
			}
			if asJSON {
				return printJSON(packages)
			}
			printTable(rows)
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (c *commands) addPackageCommand() *cobra.Command {
	var o importOptions
	cmd := &cobra.Command{
		Use:   "add NAME",
		Short: "Show what a Package of the library reads, and add it to the project",
		Args:  cobra.ExactArgs(1),
		RunE: c.inProject(func(ctx context.Context, s session, args []string) error {
			library, err := project.ReadLibrary(c.Library, c.Access.Connectors)
			if err != nil {
				return err
			}
			ready, err := library.Find(args[0])
			if err != nil {
				return err
			}
			return o.run(ctx, s, ready)
		}),
	}
	o.addFlags(cmd)
	return cmd
}
