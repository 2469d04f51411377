package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"spile/core/connect"
	"spile/core/durable"
	"spile/core/model"
	"spile/core/state"
)

// Subscription is a system's duty to keep the changes of a Task's table.
type Subscription struct {
	Task   string
	System model.Endpoint
	// Table is the table's name in the Package, and Source its path.
	Table, Source string
}

// Subscriptions lists those that a Task's runs have started on the given
// systems. The Task and its tables need no longer exist.
func (r *Runner) Subscriptions(task string, systems []model.Endpoint) ([]Subscription, error) {
	var all []Subscription
	for _, system := range systems {
		last, err := state.Load(r.access.Dir.State(task, system.Name))
		if err != nil {
			return nil, err
		}
		for _, key := range slices.Sorted(maps.Keys(last.Subscriptions)) {
			s := last.Subscriptions[key]
			all = append(all, Subscription{Task: task, System: system, Table: s.Table, Source: s.Source})
		}
	}
	return all, nil
}

// Unsubscribe ends a subscription in SAP. If its table is run again, it is
// reloaded in full.
func (r *Runner) Unsubscribe(ctx context.Context, s Subscription) (err error) {
	lock, err := r.lock(ctx, s.Task)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	path, key := r.access.Dir.State(s.Task, s.System.Name), state.Key(s.Table)
	last, err := state.Load(path)
	if err != nil {
		return err
	}
	source, err := r.access.Source(s.System, nil)
	if err != nil {
		return err
	}
	if err := errors.Join(unsubscribe(ctx, source, last.Subscriptions[key]), source.Close()); err != nil {
		return err
	}
	update := state.New()
	update.Subscriptions[key] = state.Subscription{}
	return state.Update(path, update)
}

func unsubscribe(ctx context.Context, source connect.Source, s state.Subscription) error {
	identity, err := source.Identity(ctx)
	subscriptions, ok := source.(connect.Subscriptions)
	switch {
	case err != nil:
		return err
	case !ok || !s.HeldBy(identity): // and another user's own subscription would be ended
		return fmt.Errorf("user %s started the subscription on %s: give the system those settings again to end it", s.Holder.User, s.Holder.SystemID)
	}
	return subscriptions.Unsubscribe(ctx, s.Source, s.Token)
}

// String names the subscription for people.
func (s Subscription) String() string {
	return fmt.Sprintf("table %s of the Task %s, on %s", s.Table, s.Task, s.System.Name)
}

// UnusedSubscriptions lists those whose Task, table or Delta Load is gone from
// the project, and which no other table has taken over.
func (r *Runner) UnusedSubscriptions(p *model.Project) ([]Subscription, error) {
	tasks, err := durable.List(r.access.Dir.Tasks())
	if err != nil {
		return nil, err
	}
	var unused []Subscription
	taken := map[[2]string]bool{}
	for _, name := range tasks {
		subscriptions, err := r.Subscriptions(name, p.Config.Systems)
		if err != nil {
			return nil, err
		}
		for _, s := range subscriptions {
			if !s.usedIn(p) {
				unused = append(unused, s)
			} else if shared := model.Subscription(s.Source); shared != "" {
				taken[[2]string{s.System.Name, shared}] = true
			}
		}
	}
	return slices.DeleteFunc(unused, func(s Subscription) bool { return taken[[2]string{s.System.Name, model.Subscription(s.Source)}] }), nil
}

func (s Subscription) usedIn(p *model.Project) bool {
	task := p.Task(s.Task)
	if task == nil || p.Package(task.Package) == nil || !slices.Contains(task.Systems, s.System.Name) {
		return false
	}
	table, _ := p.Package(task.Package).Table(s.Table)
	return task.Tracks(table)
}
