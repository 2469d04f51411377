// Package catalog answers questions about systems and results for the window
// and the commands: dictionary, lookups, previews, connection tests and exports.
// It takes models, so it serves edits that are not yet saved.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"spile/core/access"
	"spile/core/connect"
	"spile/core/model"
)

// Catalog serves one project. It is safe for concurrent use.
type Catalog struct {
	access access.Access

	mu sync.Mutex
	// sources keeps a system open while its settings and secrets stay the same,
	// so that it logs on once, and a wrong password is tried once.
	sources map[string]openSource
	// retired holds sources that calls may still be using.
	retired []connect.Source
	// choices holds the answers of [Catalog.Choices].
	choices sync.Map
}

type openSource struct {
	connect.Source
	values connect.Values
}

// New returns the catalog of a project.
func New(a access.Access) *Catalog { return &Catalog{access: a, sources: map[string]openSource{}} }

// Close closes the systems that were opened.
func (c *Catalog) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var errs []error
	for name := range c.sources {
		c.retire(name)
	}
	for _, source := range c.retired {
		errs = append(errs, source.Close())
	}
	c.retired = nil
	return errors.Join(errs...)
}

func (c *Catalog) retire(name string) {
	if open, ok := c.sources[name]; ok {
		c.retired = append(c.retired, open.Source)
		delete(c.sources, name)
	}
}

func (c *Catalog) source(system model.Endpoint) (connect.Source, error) {
	values, err := c.access.SourceValues(system)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if open, ok := c.sources[system.Name]; ok && maps.Equal(open.values, values) {
		return open.Source, nil
	}
	c.retire(system.Name)
	source, err := c.access.Source(system, values)
	if err == nil {
		c.sources[system.Name] = openSource{source, values}
	}
	return source, err
}

// feature returns a system as one of the optional interfaces of package connect.
func feature[T any](c *Catalog, system model.Endpoint, what string) (T, error) {
	source, err := c.source(system)
	able, ok := source.(T)
	if err == nil && !ok {
		err = fmt.Errorf("%s is a kind of system that has no %s", system.Name, what)
	}
	return able, err
}

// TestSystem logs on once and says which system answered. secrets, which may be
// nil, holds by key the secrets to try in place of the stored ones.
func (c *Catalog) TestSystem(ctx context.Context, system model.Endpoint, secrets connect.Values) (identity connect.Identity, err error) {
	err = c.test(system, secrets, func(source connect.Source) (err error) {
		identity, err = source.Identity(ctx)
		return err
	})
	return identity, err
}

// test opens a system anew for ask.
func (c *Catalog) test(system model.Endpoint, secrets connect.Values, ask func(connect.Source) error) error {
	source, err := c.access.Source(system, secrets)
	if err != nil {
		return err
	}
	if err = ask(source); err == nil { // so an earlier refusal no longer stands
		c.mu.Lock()
		c.retire(system.Name)
		c.mu.Unlock()
	}
	return errors.Join(err, source.Close())
}

// TestDestination checks that a destination can be reached and written to.
func (c *Catalog) TestDestination(ctx context.Context, destination model.Endpoint, secrets connect.Values) error {
	opened, err := c.access.Destination(destination, secrets)
	if err != nil {
		return err
	}
	return opened.Test(ctx)
}

// Secrets returns the secrets that a system or destination needs.
func (c *Catalog) Secrets(e model.Endpoint) []access.Secret { return c.access.Secrets(e) }

// Store puts a secret into the keyring.
func (c *Catalog) Store(secret access.Secret, value string) error {
	return c.access.Store(secret, value)
}
