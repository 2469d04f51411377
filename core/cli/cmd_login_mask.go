package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"spile/core/access"
	"spile/core/mask"
	"spile/core/model"
)

// maskLogin is the flags with which login is about a Task's masking key.
type maskLogin struct{ asked, fresh, show, replace bool }

func (m *maskLogin) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&m.asked, "mask", false, "NAME is a Task: store its masking key")
	cmd.Flags().BoolVar(&m.fresh, "new", false, "with --mask: make a random key")
	cmd.Flags().BoolVar(&m.show, "show", false, "with --mask: print the key, for a colleague or a safe")
	cmd.Flags().BoolVar(&m.replace, "replace", false, "with --mask: give up the key that is in the keyring")
}

func (m maskLogin) run(ctx context.Context, s session, name string) error {
	task, _, err := s.Job(name)
	switch {
	case !m.asked:
		return failWith(exitInvalid, "--new, --show and --replace go with --mask")
	case m.show && (m.fresh || m.replace):
		return failWith(exitInvalid, "--show goes with neither --new nor --replace")
	case err != nil:
		return err
	case !task.Mask:
		return failWith(exitInvalid, "the Task %s does not mask: set mask = true first", task.Name)
	case m.show:
		key, err := s.catalog.MaskKey(task)
		if err == nil {
			say("%s", key.Reveal())
		}
		return err
	}
	return m.store(ctx, s, task)
}

func (m maskLogin) store(ctx context.Context, s session, task *model.Task) error {
	key := mask.NewKey()
	if !m.fresh {
		text, err := readSecret(ctx, bufio.NewReader(os.Stdin), "Masking key for "+task.Name)
		if err != nil {
			return err
		}
		if key, err = mask.ParseKey(text); err != nil {
			return failWith(exitInvalid, "%v; --new makes one", err)
		}
	}
	switch err := s.catalog.StoreMaskKey(task, key, m.replace); {
	case errors.Is(err, access.ErrOtherMaskKey):
		return fmt.Errorf("%w: give this Task a key of its own with mask_key_name, or give that key up with --replace", err)
	case err != nil:
		return err
	}
	if say("stored the masking key named %s (id %s)", task.KeyName(), key.ID()); m.fresh {
		say("keep a copy in a safe place, since nothing can bring it back: spile login --mask %s --show", task.Name)
	}
	return nil
}
