// Package state keeps what a Task knows of its earlier runs on one system.
// It is trusted only while the destination's tables carry the same run ids.
package state

import (
	"errors"
	"io/fs"
	"maps"
	"strings"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/durable"
	"spile/core/model"
	"spile/core/numbers"
)

// Format is the version of the state file.
const Format = 1

// State is keyed by the names of elements, in lower case.
type State struct {
	Format int              `json:"format"`
	Tables map[string]Table `json:"tables"`
	// Repositories holds the number of tuples that each last had.
	Repositories map[string]int64 `json:"repositories,omitempty"`
	// Subscriptions holds by table those that were started and not ended.
	Subscriptions map[string]Subscription `json:"subscriptions,omitempty"`
	// RealTime holds each real-time object's tracks by the name of their interval.
	RealTime map[string]map[string]numbers.Track `json:"realtime,omitempty"`
}

// Table is the last publish of a result table. In an update, one without a run removes it.
type Table struct {
	RunID   string           `json:"run_id"`
	At      connect.Location `json:"location"`
	Source  connect.Identity `json:"source"`
	Variant model.Variant    `json:"variant"`
	// Fingerprint stands for the settings of the table's group.
	Fingerprint string    `json:"fingerprint"`
	ReadBegan   time.Time `json:"read_began"`
	// InitialBegan is when the group's last Initial load began to read.
	InitialBegan time.Time `json:"initial_began"`
	// InitialAnchor is what that load's relative lower bounds counted from. It is
	// earlier than InitialBegan where the load went on from rows that were there.
	InitialAnchor time.Time `json:"initial_anchor,omitzero"`
	// Read is the number of rows that SAP delivered.
	Read int64 `json:"read"`
	// Rows is the number that the result table had afterwards.
	Rows int64 `json:"rows"`
	// Repeated counts the rows that runs have appended under keys that were there.
	Repeated int64 `json:"repeated,omitempty"`
	// Columns is those of a report's result table, for a run that cannot ask the destination.
	Columns data.Schema `json:"columns,omitempty"`
}

// Subscription is a table's Delta Load. In an update, the zero one removes it.
type Subscription struct {
	Table  string `json:"table"`
	Source string `json:"source"`
	// Holder is who started it. SAP keeps a subscription for each user.
	Holder connect.Identity `json:"holder"`
	// Token is empty unless it continues what the table's last publish read.
	Token string `json:"token"`
}

// HeldBy reports whether someone who is logged on can end the subscription.
func (s Subscription) HeldBy(id connect.Identity) bool {
	return !s.Holder.Conflicts(id) && s.Holder.User == id.User
}

// New returns an empty state.
func New() State {
	return State{
		Format: Format, Tables: map[string]Table{}, Subscriptions: map[string]Subscription{},
		Repositories: map[string]int64{}, RealTime: map[string]map[string]numbers.Track{},
	}
}

// Key returns the key of an element's name.
func Key(name string) string { return strings.ToLower(name) }

// Load returns the state in a file, which is empty if there is no file.
func Load(path string) (State, error) {
	stored, err := durable.Load[State](path, Format)
	if errors.Is(err, fs.ErrNotExist) {
		return New(), nil
	}
	return New().with(stored), err
}

// Update replaces the entries that update has in the file.
func Update(path string, update State) error {
	current, err := Load(path)
	if err != nil {
		return err
	}
	return durable.Save(path, current.with(update))
}

func (s State) with(update State) State {
	maps.Copy(s.Tables, update.Tables)
	maps.DeleteFunc(s.Tables, func(_ string, t Table) bool { return t.RunID == "" })
	maps.Copy(s.Repositories, update.Repositories)
	maps.Copy(s.Subscriptions, update.Subscriptions)
	maps.DeleteFunc(s.Subscriptions, func(_ string, sub Subscription) bool { return sub == Subscription{} })
	maps.Copy(s.RealTime, update.RealTime)
	return s
}
