package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"spile/core/connect"
	"spile/core/model"
)

func (c *commands) loginCommand() *cobra.Command {
	var unchecked bool
	var masking maskLogin
	cmd := &cobra.Command{
		Use:   "login NAME",
		Short: "Store the password of a system or destination, or a Task's masking key, in the keyring",
		Long: "Store the password of a system or destination in the keyring, after one logon with it.\n" +
			"It is asked for on a terminal, and otherwise read as a line from standard input.\n" +
			"With --mask, store, make or show the masking key of a Task instead.",
		Args: cobra.ExactArgs(1),
		RunE: c.inProject(func(ctx context.Context, s session, args []string) error {
			if masking != (maskLogin{}) {
				return masking.run(ctx, s, args[0])
			}
			endpoint, err := s.System(args[0])
			test := func(given connect.Values) error {
				_, err := s.catalog.TestSystem(ctx, endpoint, given)
				return err
			}
			if destination, destinationErr := s.Destination(args[0]); err != nil && destinationErr == nil {
				endpoint, test = destination, func(given connect.Values) error { return s.catalog.TestDestination(ctx, destination, given) }
			} else if err != nil {
				return err
			}
			if unchecked {
				test = func(connect.Values) error { return nil }
			}
			return login(ctx, s, endpoint, test)
		}),
	}
	cmd.Flags().BoolVar(&unchecked, "no-check", false, "store it without a logon")
	masking.addFlags(cmd)
	return cmd
}

func login(ctx context.Context, s session, endpoint model.Endpoint, test func(connect.Values) error) (err error) {
	secrets, given, input := s.catalog.Secrets(endpoint), connect.Values{}, bufio.NewReader(os.Stdin)
	if len(secrets) == 0 {
		return failWith(exitInvalid, "%s needs no password", endpoint.Name)
	}
	for _, secret := range secrets {
		if secret.Variable != "" {
			return failWith(exitInvalid, "%s takes its %s from the environment variable %s; remove %s to use the keyring",
				endpoint.Name, secret.Key, secret.Variable, secret.EnvKey())
		}
		if given[secret.Key], err = readSecret(ctx, input, secret.Label+" for "+secret.Account); err != nil {
			return err
		} else if given[secret.Key] == "" {
			return failWith(exitInvalid, "no %s was given", secret.Key)
		}
	}
	if err := test(given); err != nil {
		return fmt.Errorf("nothing was stored: %w", err)
	}
	for _, secret := range secrets {
		if err := s.catalog.Store(secret, given[secret.Key]); err != nil {
			return err
		}
		say("stored the %s for %s", secret.Key, secret.Account)
	}
	return nil
}

func readSecret(ctx context.Context, input *bufio.Reader, prompt string) (string, error) {
	terminal := int(os.Stdin.Fd())
	if !term.IsTerminal(terminal) {
		line, err := input.ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\ufeff"), err
	}
	// In raw mode Ctrl+C arrives as a key, so the terminal is always restored.
	before, err := term.MakeRaw(terminal)
	if err != nil {
		return "", err
	}
	console := struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}
	line, err := term.NewTerminal(console, "").ReadPassword(prompt + ": ")
	if errors.Is(err, io.EOF) {
		err = context.Canceled
	}
	return line, errors.Join(err, ctx.Err(), term.Restore(terminal, before))
}
