// Package lakehouse is the destination that writes Delta tables, to a Fabric
// lakehouse or to a folder.
package lakehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake"
	"spile/dest/onelake/staging"
)

// Connector makes Lakehouse destinations.
var Connector = connect.Connector[connect.Destination]{
	Type: "lakehouse", Label: "Fabric Lakehouse", OneDatabase: true, Account: onelake.Account,
	Settings: slices.Concat(onelake.Settings(onelake.Lakehouse), connect.Settings{
		{
			Key: "schemas", Label: "Lakehouse has schemas", Kind: connect.BoolSetting, Default: "true",
			Help: "Without schemas, tables are named SCHEMA_TABLE.",
		},
		{
			Key: "retention", Label: "Keep old versions", Kind: connect.DurationSetting, Default: "168h",
			Help: "How long the files of a table's older versions stay.",
		},
		{
			Key: "file_rows", Label: "Rows in a file", Kind: connect.IntegerSetting, Min: 2048, Max: 100_000_000, Default: "500000",
			Help: "Smaller files make merges quicker, and larger ones queries.",
		},
	}),
	Open: func(config connect.Config) (connect.Destination, error) {
		store, err := onelake.Open(config, onelake.Lakehouse)
		if err != nil {
			return nil, err
		}
		return New(store, config), nil
	},
}

// Destination is a lakehouse.
type Destination struct {
	store     onelake.Store
	stateDir  string
	now       func() time.Time
	schemas   bool
	retention time.Duration
	fileRows  int
}

var _ connect.Scanner = (*Destination)(nil)

// New returns the lakehouse in a store, wherever the settings say that it is.
func New(store onelake.Store, config connect.Config) *Destination {
	return &Destination{
		store: store, stateDir: config.StateDir, now: config.Now,
		schemas: config.Values.Bool("schemas"), retention: config.Values.Duration("retention"), fileRows: config.Values.Int("file_rows"),
	}
}

// Test implements [connect.Destination].
func (d *Destination) Test(ctx context.Context) error {
	return d.store.Probe(ctx, onelake.Lakehouse.Dir)
}

// Check implements [connect.Destination].
func (d *Destination) Check(at connect.Location, table string, columns data.Schema) error {
	if err := onelake.CheckNames(at.Schema, table); err != nil {
		return err
	}
	return inTable(table, staging.Check(columns))
}

func inTable(table string, err error) error {
	switch {
	case errors.Is(err, delta.ErrUnsupported):
		return fmt.Errorf("table %s: %w: undo that, or delete the table so that Spile loads it anew", table, err)
	case err != nil:
		return fmt.Errorf("table %s: %w", table, err)
	}
	return nil
}

// InspectCounts implements [connect.Reckoner]: the count is that of the files in the table's log.
func (*Destination) InspectCounts() bool { return true }

// Inspect implements [connect.Destination].
func (d *Destination) Inspect(ctx context.Context, at connect.Location, tables []string) (map[string]connect.Stored, error) {
	stored := map[string]connect.Stored{}
	err := d.use(ctx, at, func(s *session) error {
		for _, name := range tables {
			t, err := s.open(ctx, name)
			if err == nil && t.entry != nil {
				stored[name], err = t.stored(ctx)
			}
			if err != nil {
				return inTable(name, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stored, nil
}
