package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/catalog"
	"spile/core/data"
	"spile/core/model"
)

// dictionaryOptions are the flags of the commands that ask a system's dictionary.
type dictionaryOptions struct{ refresh, asJSON bool }

func (o *dictionaryOptions) freshness() catalog.Freshness { return catalog.Freshness(o.refresh) }

// onSystem makes a command's function of one whose first argument is a system.
func (c *commands) onSystem(do func(ctx context.Context, s session, system model.Endpoint, args []string) error) func(*cobra.Command, []string) error {
	return c.inProject(func(ctx context.Context, s session, args []string) error {
		system, err := s.System(args[0])
		if err != nil {
			return err
		}
		return do(ctx, s, system, args[1:])
	})
}

func (o *dictionaryOptions) bind(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&o.refresh, "refresh", false, "ask SAP even if the answer is cached")
	jsonFlag(cmd, &o.asJSON)
	return cmd
}

func (c *commands) tablesCommand() *cobra.Command {
	var o dictionaryOptions
	var limit uint16
	cmd := &cobra.Command{
		Use:   "tables SYSTEM PATTERN",
		Short: "Search tables by name and description",
		Long:  "Search tables by name and description. A pattern with * in it must match whole.",
		Args:  cobra.ExactArgs(2),
		RunE: c.onSystem(func(ctx context.Context, s session, system model.Endpoint, args []string) error {
			tables, err := s.catalog.Search(ctx, system, args[0], int(limit)+1, o.freshness())
			if err != nil {
				return err
			}
			if len(tables) > int(limit) {
				tables = tables[:limit]
				tell("note", fmt.Sprintf("there are more than these %d; raise --limit, or narrow the pattern", limit))
			}
			if o.asJSON {
				return printJSON(append([]data.Table{}, tables...))
			}
			if len(tables) == 0 {
				tell("note", fmt.Sprintf("no table of %s matches %q", system.Name, args[0]))
				return nil
			}
			rows := [][]string{{"TABLE", "CLASS", "DESCRIPTION"}}
			for _, t := range tables {
				rows = append(rows, []string{t.Name, t.Class, t.Description})
			}
			printTable(rows)
			return nil
		}),
	}
	cmd.Flags().Uint16Var(&limit, "limit", 200, "the most tables to list")
	return o.bind(cmd)
}

func (c *commands) describeCommand() *cobra.Command {
	var o dictionaryOptions
	return o.bind(&cobra.Command{
		Use:   "describe SYSTEM TABLE",
		Short: "List a table's fields",
		Args:  cobra.ExactArgs(2),
		RunE: c.onSystem(func(ctx context.Context, s session, system model.Endpoint, args []string) error {
			table, err := s.catalog.Describe(ctx, system, args[0], o.freshness())
			if err != nil {
				return err
			}
			if o.asJSON {
				return printJSON(table)
			}
			say("%s  %s (%s, %s)\n", table.Name, table.Description, table.Class, counted(int64(len(table.Columns)), "field"))
			rows := [][]string{{"FIELD", "KEY", "TYPE", "LENGTH", "DESCRIPTION"}}
			for _, f := range table.Columns {
				rows = append(rows, []string{f.Name, map[bool]string{true: "key"}[f.Key], f.Type, lengthOf(f), f.Description})
			}
			printTable(rows, 3)
			return nil
		}),
	})
}

func lengthOf(c data.Column) string {
	length := strings.TrimPrefix(strconv.Itoa(c.Length), "0")
	if c.Scale > 0 {
		length += "," + strconv.Itoa(c.Scale)
	}
	return length
}

func (c *commands) rangesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ranges SYSTEM [OBJECT]",
		Short: "List number range objects, or the intervals of one",
		Args:  cobra.RangeArgs(1, 2),
		RunE: c.onSystem(func(ctx context.Context, s session, system model.Endpoint, args []string) error {
			if len(args) == 1 {
				return listIntervals(ctx, s, system, args[0], asJSON)
			}
			objects, err := s.catalog.RangeObjects(ctx, system, catalog.Refresh)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(objects)
			}
			rows := [][]string{{"OBJECT", "BUFFERING", "DESCRIPTION"}}
			for _, o := range objects {
				rows = append(rows, []string{o.Name, o.Buffering, o.Description})
			}
			printTable(rows)
			return nil
		}),
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func listIntervals(ctx context.Context, s session, system model.Endpoint, object string, asJSON bool) error {
	ranges, err := s.catalog.Ranges(ctx, system, object, catalog.Refresh)
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(ranges)
	}
	say("%s  buffering: %s\n", ranges.Object.Name, ranges.Object.Buffering)
	rows := [][]string{{"SUBOBJECT", "RANGE", "YEARS", "FROM", "TO", "LEVEL"}}
	for _, i := range ranges.Intervals {
		rows = append(rows, []string{i.Subobject, i.Number, i.Years(), i.From, i.To, i.LevelText()})
	}
	printTable(rows, 5)
	return nil
}
