// Package access opens a project's systems and destinations, with their
// defaults, secrets and slots.
package access

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/secrets"
	"spile/core/workdir"
)

// Access is what a program needs to reach the endpoints of one project.
type Access struct {
	// Dir is absolute.
	Dir        workdir.Dir
	Connectors connect.Connectors
	Keyring    secrets.Keyring
	Now        func() time.Time
	// Version is the program's, for the records of its runs.
	Version string
}

// ErrNoSecret means that a password is neither in the environment nor in the keyring.
var ErrNoSecret = errors.New("no password")

// Source opens a system. given holds secrets to use in place of stored ones.
func (a Access) Source(e model.Endpoint, given connect.Values) (connect.Source, error) {
	return open(a, a.Connectors.Sources, e, given, connect.Config{Slots: newSlots(a.Dir, e.Name, a.Slots(e))})
}

// Destination opens a destination, as [Access.Source] does a system.
func (a Access) Destination(e model.Endpoint, given connect.Values) (connect.Destination, error) {
	return open(a, a.Connectors.Destinations, e, given, connect.Config{StateDir: a.Dir.Destination(e.Name), WorkDir: a.Dir.Work()})
}

// Slots returns the number of calls that a system takes at once.
func (a Access) Slots(e model.Endpoint) int {
	connector, _ := connect.Find(a.Connectors.Sources, e.Type)
	return max(1, connector.Settings.Resolve(e.Values).Int(connect.SlotsKey))
}

// SourceValues returns all that a system would be opened with, secrets included.
func (a Access) SourceValues(e model.Endpoint) (connect.Values, error) {
	connector, _ := connect.Find(a.Connectors.Sources, e.Type)
	return resolve(a, connector, e, nil)
}

// DestinationValues is [Access.SourceValues] for a destination.
func (a Access) DestinationValues(e model.Endpoint) (connect.Values, error) {
	connector, _ := connect.Find(a.Connectors.Destinations, e.Type)
	return resolve(a, connector, e, nil)
}

func open[T any](a Access, all []connect.Connector[T], e model.Endpoint, given connect.Values, config connect.Config) (T, error) {
	var none T
	connector, ok := connect.Find(all, e.Type)
	if !ok {
		return none, fmt.Errorf("%s has the unknown type %q", e.Name, e.Type)
	}
	values, err := resolve(a, connector, e, given)
	if err != nil {
		return none, err
	}
	config.Name, config.Values, config.Now = e.Name, values, a.Now
	return connector.Open(config)
}

func resolve[T any](a Access, connector connect.Connector[T], e model.Endpoint, given connect.Values) (connect.Values, error) {
	values := connector.Settings.Resolve(e.Values)
	for _, s := range connector.Settings {
		switch path := values[s.Key]; {
		case s.Kind == connect.PathSetting && path != "" && !filepath.IsAbs(path):
			values[s.Key] = filepath.Join(string(a.Dir), path)
		case s.Required && !s.Secret && values[s.Key] == "" && connector.Settings.Applies(s, e.Values):
			return nil, fmt.Errorf("%s lacks the setting %s", e.Name, s.Key)
		}
	}
	maps.Copy(values, given)
	for _, secret := range secretsOf(connector, e) {
		if values[secret.Key] == "" {
			var err error
			if values[secret.Key], err = a.secret(e.Name, secret); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// Secret is a secret setting that an endpoint needs.
type Secret struct {
	connect.Setting
	// Variable names the environment variable that holds it, if one does.
	Variable string
	// Account is the user and host to which it is bound.
	Account string
}

func (s Secret) entry() string { return s.Account + " " + s.Key }

// Secrets returns the secrets that a system or destination needs.
func (a Access) Secrets(e model.Endpoint) []Secret {
	if connector, ok := connect.Find(a.Connectors.Sources, e.Type); ok {
		return secretsOf(connector, e)
	}
	connector, _ := connect.Find(a.Connectors.Destinations, e.Type)
	return secretsOf(connector, e)
}

func secretsOf[T any](connector connect.Connector[T], e model.Endpoint) []Secret {
	var needed []Secret
	values := connector.Settings.Resolve(e.Values)
	for _, s := range connector.Settings {
		if s.Secret && connector.Settings.Applies(s, e.Values) && connector.Account(values) != "" {
			needed = append(needed, Secret{Setting: s, Variable: values[s.EnvKey()], Account: connector.Account(values)})
		}
	}
	return needed
}

func (a Access) secret(endpoint string, s Secret) (string, error) {
	if s.Variable != "" {
		if value := os.Getenv(s.Variable); value != "" {
			return value, nil
		}
		return "", fmt.Errorf("%w for %s: the environment variable %s is not set", ErrNoSecret, endpoint, s.Variable)
	}
	value, err := a.Keyring.Get(s.entry())
	switch {
	case errors.Is(err, secrets.ErrNotFound):
		return "", fmt.Errorf("%w for %s: store it with `spile login %s`, or in the window", ErrNoSecret, s.Account, endpoint)
	case err != nil:
		return "", fmt.Errorf("%w for %s, since the keyring cannot be opened: name an environment variable in %s (%w)",
			ErrNoSecret, endpoint, s.EnvKey(), err)
	}
	return value, nil
}

// Store puts a secret into the keyring.
func (a Access) Store(s Secret, value string) error {
	if err := a.Keyring.Set(s.entry(), value); err != nil {
		return fmt.Errorf("the keyring did not take the %s; an environment variable can be named in %s instead: %w", s.Key, s.EnvKey(), err)
	}
	return nil
}
