package gate

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"spile/core/connect"
)

const (
	// maxPingPause is the longest pause between two looks at a system that is away.
	maxPingPause = 15 * time.Second
	// pingLimit is how long a system may take over a ping.
	pingLimit = time.Minute
)

// Ping makes, under a slot that is held for it, a call that costs SAP nothing.
// It tells a system that is away from a call that fails for reasons of its own.
type Ping func(context.Context) error

// outages waits for one system on behalf of all calls to it.
type outages struct {
	gate  *Gate
	ping  Ping
	retry Retry
	// reached is set once the system has answered a call.
	reached atomic.Bool
	// waited is the time spent on it since it last did. It is shared, so that
	// tables that queue do not wait one after the other.
	waited atomic.Int64
	// ended counts the outages that were seen to end.
	ended atomic.Int64
	// turn is held by the one caller that pings.
	turn chan struct{}
}

// Watching returns retry with the means to wait out an outage of the gate's system.
func (g *Gate) Watching(retry Retry, ping Ping) Retry {
	retry.outages = &outages{gate: g, ping: ping, retry: retry, turn: make(chan struct{}, 1)}
	return retry
}

// answered notes that a call came through.
func (o *outages) answered() {
	o.reached.Store(true)
	o.waited.Store(0)
}

// waitsFor reports whether a call under ctx may wait for the system.
func (o *outages) waitsFor(ctx context.Context) bool {
	return o.retry.Outage > 0 && o.reached.Load() && connect.OutageWatcherOf(ctx) != nil
}

// await returns once the system answers. It holds a slot only during each ping.
func (o *outages) await(ctx context.Context) error {
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	away, err := o.look(ctx)
	if !away {
		return err
	}
	tell := connect.OutageWatcherOf(ctx)
	tell(err)
	defer tell(nil)
	for pause := min(max(o.retry.Wait, time.Millisecond), maxPingPause); away; pause = min(2*pause, maxPingPause) {
		if time.Duration(o.waited.Load()) >= o.retry.Outage {
			return Passing(fmt.Errorf("%w: it stayed away for the %s of outage_wait (%s)", connect.ErrUnreachable, o.retry.Outage, err.Error()), 0)
		}
		asked := max(pause, askedPause(err))
		if err := sleep(ctx, asked); err != nil {
			return err
		}
		// Pauses count as they were meant, and not by the clock, which may leap while a laptop sleeps.
		o.waited.Add(int64(asked))
		away, err = o.look(ctx)
	}
	if err == nil {
		o.ended.Add(1)
	}
	return err
}

// look pings once. Any answer of SAP's own will do, except a refused logon.
func (o *outages) look(ctx context.Context) (away bool, err error) {
	release, err := o.gate.Enter(ctx)
	if err != nil {
		return false, err
	}
	limited, cancel := context.WithTimeout(ctx, pingLimit)
	defer cancel()
	began := time.Now()
	err = o.ping(limited)
	if errors.Is(err, connect.ErrLogonRefused) {
		o.gate.Refuse(err)
		return false, errors.Join(err, release())
	}
	if err := errors.Join(ctx.Err(), release()); err != nil {
		return false, err
	}
	if err != nil && limited.Err() != nil {
		err = fmt.Errorf("%w: it gave no answer within %s", connect.ErrUnreachable, pingLimit)
	}
	if !unanswered(err) {
		return false, nil
	}
	o.waited.Add(int64(min(time.Since(began), pingLimit)))
	return true, err
}

// unanswered reports whether err may be due to an outage.
func unanswered(err error) bool {
	return errors.Is(err, ErrPassing) || errors.Is(err, connect.ErrUnreachable) || errors.Is(err, ErrOverload)
}
