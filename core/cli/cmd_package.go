package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/catalog"
	"spile/core/durable"
	"spile/core/model"
	"spile/core/project"
	"spile/core/workspace"
)

func (c *commands) packageCommand() *cobra.Command {
	return parent("package", "Take Packages from the library, and exchange them with colleagues",
		c.listPackagesCommand(), c.addPackageCommand(), c.importCommand(), c.exportPackageCommand())
}

func (c *commands) exportPackageCommand() *cobra.Command {
	var file, task string
	cmd := &cobra.Command{
		Use:   "export NAME -o FILE",
		Short: "Write a Package as a file to send; it holds no system, user or secret",
		Args:  cobra.ExactArgs(1),
		RunE: c.inProject(func(_ context.Context, s session, args []string) error {
			if file == "" {
				return failWith(exitInvalid, "name the file to write with -o")
			}
			content, err := project.Export(s.Files, args[0], task)
			if err != nil {
				return err
			}
			if err = durable.WriteFile(file, content); err == nil {
				say("wrote the Package %s to %s", args[0], file)
			}
			return err
		}),
	}
	cmd.Flags().StringVarP(&file, "output", "o", "", "the file to write")
	cmd.Flags().StringVar(&task, "task", "", "keep this Task's relative dates as the filters' defaults")
	return cmd
}

type importOptions struct {
	name, system, task string
	replace, dryRun    bool
}

func (c *commands) importCommand() *cobra.Command {
	var o importOptions
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Show what a colleague's Package reads, and add it to the project",
		Args:  cobra.ExactArgs(1),
		RunE: c.inProject(func(ctx context.Context, s session, args []string) error {
			foreign, err := project.ReadForeign(args[0], c.Access.Connectors)
			if err != nil {
				return err
			}
			return o.run(ctx, s, foreign)
		}),
	}
	o.addFlags(cmd)
	return cmd
}

func (o *importOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.name, "name", "", "the Package's name here; otherwise its own")
	cmd.Flags().BoolVar(&o.replace, "replace", false, "replace a Package of that name")
	cmd.Flags().StringVar(&o.system, "system", "", "check the Package against this system; the default is the only one of its kind")
	cmd.Flags().StringVar(&o.task, "task", "", "also make a Task of this name")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "only show what would be imported")
}

func (o *importOptions) run(ctx context.Context, s session, foreign *project.Foreign) error {
	o.name = cmp.Or(o.name, foreign.Package.Name)
	if err := o.review(ctx, s, foreign); err != nil || o.dryRun {
		return err
	}
	w, err := workspace.Open(s.Dir, s.access.Connectors)
	if err != nil {
		return err
	}
	return o.add(w, foreign)
}

// review shows what the Package reads, how it differs from one of its name, and
// what the system lacks for it. None of that stops the import.
func (o *importOptions) review(ctx context.Context, s session, foreign *project.Foreign) error {
	if say("Package %s", o.name); foreign.Package.Description != "" {
		say("%s", foreign.Package.Description)
	}
	sayEach("  ", project.Summary(foreign.Package))
	if i := slices.IndexFunc(s.Packages, func(p *model.Package) bool { return strings.EqualFold(p.Name, o.name) }); i >= 0 {
		differences := project.Differences(s.Packages[i], foreign.Package)
		say("%s from the Package %s that is here", counted(int64(len(differences)), "difference"), s.Packages[i].Name)
		sayEach("  ", differences)
	}
	for _, p := range foreign.Problems {
		tell("note", p.String())
	}
	fitting := slices.DeleteFunc(slices.Clone(s.Config.Systems), func(e model.Endpoint) bool { return e.Type != foreign.Package.Connection })
	if o.system == "" && len(fitting) == 1 {
		o.system = fitting[0].Name
	}
	if o.system == "" || slices.ContainsFunc(foreign.Problems, func(p project.Problem) bool { return !p.Warning }) {
		tell("note", "not checked against SAP, which takes a Package without errors and --system")
		return nil
	}
	system, err := s.System(o.system)
	if err != nil {
		return err
	}
	o.system = system.Name
	findings, err := s.catalog.Check(ctx, catalog.Draft{System: system, Package: foreign.Package})
	if err != nil {
		tell("warning", "not checked against "+system.Name+": "+err.Error())
	} else if len(findings.Errors) == 0 {
		say("%s has all that it needs", system.Name)
	}
	tell("warning: on "+system.Name, slices.Concat(findings.Errors, findings.Warnings)...)
	return ctx.Err()
}

func (o *importOptions) add(w *workspace.Workspace, foreign *project.Foreign) error {
	if err := w.Import(foreign, o.name, o.replace); errors.Is(err, project.ErrExists) {
		return failWith(exitInvalid, "there already is a Package %s: import it with --replace, or with another --name", o.name)
	} else if err != nil {
		return statusError{err, exitInvalid}
	}
	err := w.Edit("Add Task", func(p *model.Project) error {
		if o.task == "" {
			return nil
		} else if p.Task(o.task) != nil {
			return failWith(exitInvalid, "there already is a Task %s", o.task)
		}
		if task := p.AddTask(o.task, o.name); o.system != "" {
			task.Systems = []string{o.system}
		}
		return nil
	})
	if err == nil {
		err = w.Save()
	}
	if err != nil {
		return err
	}
	if say("imported the Package %s", o.name); o.task != "" {
		say("made the Task %s; give its filters their values in %s", o.task, project.TaskPath(o.task))
	}
	return nil
}
