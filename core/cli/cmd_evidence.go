package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"spile/core/evidence"
	"spile/core/project"
	"spile/core/runner"
)

func (c *commands) evidenceCommand() *cobra.Command {
	var file, id string
	cmd := &cobra.Command{
		Use:   "evidence TASK -o FILE",
		Short: "Write the evidence of a run as .html or .json",
		Args:  cobra.ExactArgs(1),
		RunE: c.inProject(func(_ context.Context, s session, args []string) error {
			if err := checkEvidenceFile(file); err != nil {
				return statusError{err, exitInvalid}
			}
			run, err := s.runner.Ended(args[0], strings.TrimSpace(id))
			if errors.Is(err, runner.ErrNoRun) { // only now, since a Task that is gone still has its history
				if _, _, unknown := s.Job(args[0]); errors.Is(unknown, project.ErrUnknown) {
					return unknown
				} else if id != "" {
					return statusError{err, exitInvalid}
				}
			}
			if err != nil {
				return err
			}
			written, err := s.runner.WriteEvidence(run, file)
			if err == nil {
				say("wrote the evidence of run %s to %s\n%s. %s", run.ID, file, written.Verdict.Words(), written.Summary)
			}
			return err
		}),
	}
	cmd.Flags().StringVarP(&file, "output", "o", "", "the file to write; its ending chooses the format")
	cmd.Flags().StringVar(&id, "run", "", "the id of a run, in place of the latest that has ended")
	return cmd
}

func checkEvidenceFile(file string) error {
	if file == "" {
		return errors.New("name the file to write with -o")
	}
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		return fmt.Errorf("the folder to write into: %w", err)
	}
	return evidence.CheckPath(file)
}
