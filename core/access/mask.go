package access

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"spile/core/mask"
	"spile/core/model"
	"spile/core/secrets"
)

// Errors of masking keys that callers tell apart.
var (
	ErrNoMaskKey = errors.New("no masking key")
	// ErrOtherMaskKey means that a key would be lost by storing another.
	ErrOtherMaskKey = errors.New("the keyring holds another masking key")
)

func maskEntry(task *model.Task) string { return "masking key " + strings.ToLower(task.KeyName()) }

// MaskKey returns the key of a Task, or the zero key if it does not mask.
func (a Access) MaskKey(task *model.Task) (mask.Key, error) {
	switch {
	case !task.Mask:
		return mask.Key{}, nil
	case task.MaskKeyEnv == "":
		return a.keptMaskKey(task)
	case os.Getenv(task.MaskKeyEnv) == "":
		return mask.Key{}, fmt.Errorf("%w: the environment variable %s is not set", ErrNoMaskKey, task.MaskKeyEnv)
	}
	key, err := mask.ParseKey(os.Getenv(task.MaskKeyEnv))
	if err != nil {
		return key, fmt.Errorf("the environment variable %s: %w", task.MaskKeyEnv, err)
	}
	return key, nil
}

func (a Access) keptMaskKey(task *model.Task) (mask.Key, error) {
	text, err := a.Keyring.Get(maskEntry(task))
	switch {
	case errors.Is(err, secrets.ErrNotFound):
		return mask.Key{}, fmt.Errorf("%w named %s is in the keyring: make one with `spile login --mask %s --new`, "+
			"enter one without --new, or do either in the window", ErrNoMaskKey, task.KeyName(), task.Name)
	case err != nil:
		return mask.Key{}, fmt.Errorf("the keyring cannot be opened for the masking key: name an environment variable in mask_key_env (%w)", err)
	}
	return mask.ParseKey(text)
}

// StoreMaskKey puts a Task's key into the keyring. Without replace it refuses,
// with ErrOtherMaskKey, to take the place of another.
func (a Access) StoreMaskKey(task *model.Task, key mask.Key, replace bool) error {
	if task.MaskKeyEnv != "" {
		return fmt.Errorf("the Task %s takes its masking key from the environment variable %s; remove mask_key_env to use the keyring",
			task.Name, task.MaskKeyEnv)
	}
	switch kept, err := a.keptMaskKey(task); {
	case replace, errors.Is(err, ErrNoMaskKey):
	case err != nil:
		return err
	case kept != key:
		return fmt.Errorf("%w named %s (id %s), which other Tasks and projects may use", ErrOtherMaskKey, task.KeyName(), kept.ID())
	}
	if err := a.Keyring.Set(maskEntry(task), key.Reveal()); err != nil {
		return fmt.Errorf("the keyring did not take the masking key; an environment variable can be named in mask_key_env instead: %w", err)
	}
	return nil
}
