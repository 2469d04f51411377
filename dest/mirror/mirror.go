// Package mirror is the destination that feeds the landing zone of a Fabric
// open mirrored database, or a folder laid out like one.
//
// Fabric cannot be asked what a table holds. A receipt in each table's folder
// says which run wrote it, and the keys that were sent are kept in the project.
package mirror

import (
	"context"
	"fmt"
	"slices"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/onelake"
	"spile/dest/onelake/staging"
)

// Connector makes Mirror destinations.
var Connector = connect.Connector[connect.Destination]{
	Type: "mirror", Label: "Fabric Mirror", OneDatabase: true, Account: onelake.Account,
	Settings: slices.Concat(onelake.Settings(onelake.Mirror), connect.Settings{
		{
			Key: "drop_wait", Label: "Wait for a drop", Kind: connect.DurationSetting, Default: "10m",
			Help: "How long Fabric may take to drop a table that is loaded anew. With 0, Spile does not look.",
		},
		{
			Key: "file_rows", Label: "Rows in a file", Kind: connect.IntegerSetting, Min: 2048, Max: 100_000_000, Default: "5000000",
			Help: "Fabric applies one file at a time.",
		},
	}),
	Open: func(config connect.Config) (connect.Destination, error) {
		store, err := onelake.Open(config, onelake.Mirror)
		if err != nil {
			return nil, err
		}
		return New(store, config), nil
	},
}

type destination struct {
	store onelake.Store
	// zone is the landing zone's path in the store: "" in a folder, which has no Fabric behind it.
	zone     string
	stateDir string
	dropWait time.Duration
	fileRows int
}

// New returns the mirror in a store, wherever the settings say that it is.
func New(store onelake.Store, config connect.Config) connect.Destination {
	d := &destination{store: store, stateDir: config.StateDir, fileRows: config.Values.Int("file_rows")}
	if store.Local("") == "" {
		d.zone, d.dropWait = onelake.Mirror.Dir, config.Values.Duration("drop_wait")
	}
	return d
}

// Test implements [connect.Destination].
func (d *destination) Test(ctx context.Context) error { return d.store.Probe(ctx, d.zone) }

// Check implements [connect.Destination].
func (d *destination) Check(at connect.Location, table string, columns data.Schema) error {
	if err := onelake.CheckNames(at.Schema, table); err != nil {
		return err
	}
	return inTable(table, staging.Check(columns))
}

func inTable(table string, err error) error {
	if err != nil {
		return fmt.Errorf("table %s: %w", table, err)
	}
	return nil
}

// Inspect implements [connect.Destination]. A table that this project cannot
// continue is shown empty and with a run id that no run has, so that the next
// run reads it whole.
func (d *destination) Inspect(ctx context.Context, at connect.Location, tables []string) (map[string]connect.Stored, error) {
	s, err := d.schema(ctx, at)
	if err != nil {
		return nil, err
	}
	stored := map[string]connect.Stored{}
	for _, name := range tables {
		t, err := s.open(ctx, name)
		if err != nil {
			return nil, inTable(name, err)
		}
		entry, _, err := t.standing(ctx)
		if err != nil {
			return nil, inTable(name, err)
		}
		if entry != nil {
			stored[name] = entry.Stored(entry.Outcome.Rows)
		}
	}
	return stored, nil
}

// InspectCounts implements [connect.Reckoner]: the count is only that of the last receipt.
func (*destination) InspectCounts() bool { return false }
