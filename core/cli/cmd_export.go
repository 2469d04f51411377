package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/catalog"
	"spile/core/export"
)

type exportOptions struct {
	catalog.ExportOptions
	file, system, separator string
}

func (c *commands) exportCommand() *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export TASK TABLE -o FILE",
		Short: "Write a result table as .xlsx, .csv or .parquet",
		Args:  cobra.ExactArgs(2),
		RunE: c.inProject(func(ctx context.Context, s session, args []string) error {
			if err := o.check(); err != nil {
				return statusError{err, exitInvalid}
			}
			result, err := findResult(ctx, s, args[0], args[1], o.system)
			if err != nil {
				return err
			}
			rows, err := s.catalog.Export(ctx, result, o.file, o.ExportOptions)
			if err == nil {
				say("wrote %s to %s", counted(rows, "row"), o.file)
			}
			return err
		}),
	}
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "the file to write; its ending chooses the format")
	cmd.Flags().StringVar(&o.system, "system", "", "whose table, if the Task has several systems")
	cmd.Flags().StringVar(&o.separator, "separator", ",", "the character between the columns of a CSV file, or tab")
	cmd.Flags().BoolVar(&o.CurrencyDecimals, "currency-decimals", false, "give amounts the decimals of their currency (TCURX)")
	return cmd
}

func (o *exportOptions) check() error {
	if o.file == "" {
		return fmt.Errorf("name the file to write with -o")
	}
	if _, err := os.Stat(filepath.Dir(o.file)); err != nil {
		return fmt.Errorf("the folder to write into: %w", err)
	}
	separator := []rune(o.separator)
	if strings.EqualFold(o.separator, "tab") || o.separator == `\t` {
		separator = []rune{'\t'}
	}
	if len(separator) != 1 {
		return fmt.Errorf("the separator %q is not one character", o.separator)
	}
	o.Separator = separator[0]
	return export.CheckPath(o.file)
}

func findResult(ctx context.Context, s session, taskName, table, system string) (catalog.Result, error) {
	var none catalog.Result
	task, pkg, err := s.Job(taskName)
	if err != nil {
		return none, err
	}
	if system == "" && len(task.Systems) == 1 {
		system = task.Systems[0]
	}
	if !slices.ContainsFunc(task.Systems, func(name string) bool { return strings.EqualFold(name, system) }) {
		return none, failWith(exitInvalid, "choose one of the Task's systems with --system: %s", strings.Join(task.Systems, ", "))
	}
	if names := pkg.ResultTables(); !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, table) }) {
		return none, failWith(exitInvalid, "the Package %s has no result table %s; it has %s", pkg.Name, table, strings.Join(names, ", "))
	}
	results, err := s.catalog.Results(ctx, s.Config, task, pkg)
	if err != nil {
		return none, err
	}
	for _, r := range results {
		if strings.EqualFold(r.System, system) && strings.EqualFold(r.Table, table) {
			return r, nil
		}
	}
	return none, fmt.Errorf("the destination has no table %s of %s yet: run the Task %s first", table, system, task.Name)
}
