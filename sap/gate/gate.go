// Package gate keeps calls to SAP gentle, whatever their protocol: one logon
// before all others, none after a refusal, no more calls than slots, retries of
// passing faults only, and patience with a system that is away.
package gate

import (
	"context"
	"errors"
	"sync/atomic"

	"spile/core/connect"
)

// Gate admits the calls to one system. It is safe for concurrent use.
type Gate struct {
	slots   connect.Slots
	alone   chan struct{}
	refusal atomic.Pointer[error]
}

// New returns a gate that has refused nothing.
func New(slots connect.Slots) *Gate {
	return &Gate{slots: slots, alone: make(chan struct{}, 1)}
}

// Alone waits until no other caller is logging on, since each try with a wrong
// password counts towards locking the user.
func (g *Gate) Alone(ctx context.Context) (leave func(), err error) {
	select {
	case g.alone <- struct{}{}:
		return func() { <-g.alone }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Enter waits for a slot, and returns the function that frees it.
func (g *Gate) Enter(ctx context.Context) (release func() error, err error) {
	if release, err = g.slots.Acquire(ctx); err != nil {
		return nil, err
	}
	if refusal := g.refusal.Load(); refusal != nil {
		return nil, errors.Join(*refusal, release())
	}
	return release, nil
}

// Refuse makes every later Enter fail with err.
func (g *Gate) Refuse(err error) { g.refusal.Store(&err) }
