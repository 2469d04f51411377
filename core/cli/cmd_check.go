package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/model"
	"spile/core/project"
)

func (c *commands) checkCommand() *cobra.Command {
	var online, asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Validate every file of the project",
		Args:  cobra.NoArgs,
		RunE: c.inProject(func(ctx context.Context, s session, _ []string) error {
			check := checker{session: s, problems: append([]project.Problem{}, s.Problems...)}
			if online && check.errors() == 0 {
				if check.online(ctx); ctx.Err() != nil {
					return ctx.Err()
				}
			}
			return check.report(asJSON)
		}),
	}
	cmd.Flags().BoolVar(&online, "online", false, "also against SAP and the destinations")
	jsonFlag(cmd, &asJSON)
	return cmd
}

type checker struct {
	session
	problems []project.Problem
	// unreachable holds the systems and destinations that could not be asked.
	unreachable []string
}

func (c *checker) errors() int64 {
	return int64(len(slices.DeleteFunc(slices.Clone(c.problems), func(p project.Problem) bool { return p.Warning })))
}

func (c *checker) add(file, element string, warning bool, messages ...string) {
	for line := range strings.Lines(strings.Join(messages, "\n")) {
		if line = strings.TrimSpace(line); line != "" {
			c.problems = append(c.problems, project.Problem{File: file, Element: element, Message: line, Warning: warning})
		}
	}
}

func (c *checker) online(ctx context.Context) {
	test := func(ref model.Ref, err error) {
		if err != nil {
			c.add(project.ConfigPath, ref.String(), false, err.Error())
			c.unreachable = append(c.unreachable, ref.Name)
		}
	}
	for _, system := range c.Config.Systems {
		ref := model.Ref{Kind: model.SystemKind, Name: system.Name}
		diagnosis, err := c.catalog.Diagnose(ctx, c.models(), system, nil)
		test(ref, err)
		for _, missing := range diagnosis.Missing {
			c.add(project.ConfigPath, ref.String(), true, "the user lacks "+missing.String())
		}
	}
	for _, destination := range c.Config.Destinations {
		test(model.Ref{Kind: model.DestinationKind, Name: destination.Name}, c.catalog.TestDestination(ctx, destination, nil))
	}
	for _, task := range c.Tasks {
		// A second logon with a wrong password would count towards locking the user.
		if !slices.ContainsFunc(task.Systems, func(name string) bool { return slices.Contains(c.unreachable, name) }) {
			c.task(ctx, task)
		}
	}
}

func (c *checker) task(ctx context.Context, task *model.Task) {
	file := project.TaskPath(task.Name)
	plan, err := c.runner.Plan(ctx, task.Name, false)
	if err != nil {
		c.add(file, "", false, err.Error())
	}
	for _, system := range plan.Systems {
		element := model.Ref{Kind: model.SystemKind, Name: system.Name}.String()
		c.add(file, element, false, system.Error)
		c.add(file, element, true, system.Warnings...)
		for _, group := range system.Groups {
			c.add(file, element, false, group.Error)
			c.add(file, element, true, group.Warnings...)
		}
	}
}

func (c *checker) report(asJSON bool) error {
	var err error
	if asJSON {
		err = printJSON(struct {
			Problems []project.Problem `json:"problems"`
		}{c.problems})
	} else {
		for _, p := range c.problems {
			fmt.Fprintln(os.Stderr, printable(p.String()))
		}
	}
	switch {
	case len(c.unreachable) > 0:
		return errors.Join(err, failWith(exitFailed, "could not check against %s", strings.Join(c.unreachable, ", ")))
	case c.errors() > 0:
		return errors.Join(err, failWith(exitInvalid, "the project has %s", counted(c.errors(), "error")))
	case !asJSON:
		say("no errors in %s and %s", counted(int64(len(c.Packages)), "Package"), counted(int64(len(c.Tasks)), "Task"))
	}
	return err
}
