package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"spile/core/connect"
)

// ErrPassing marks a fault that may be gone at the next try.
var ErrPassing = connect.ErrPassing

// Passing marks err as a passing fault, and keeps its message. If wait is not
// zero, it is the pause that the system asked for.
func Passing(err error, wait time.Duration) error { return passing{err, wait} }

type passing struct {
	error
	wait time.Duration
}

func (p passing) Unwrap() []error { return []error{p.error, ErrPassing} }

// askedPause returns the pause that the system asked for with err, or zero.
func askedPause(err error) time.Duration {
	fault, _ := errors.AsType[passing](err)
	return fault.wait
}

// maxPause is where the pauses between tries stop doubling.
const maxPause = time.Minute

// Retry says how passing faults are met: Times more tries, the first after
// Wait and each further one after twice as long.
type Retry struct {
	Times int
	Wait  time.Duration
	// Outage is how long a system that is away is waited for. That takes
	// [Gate.Watching], and a context from [connect.WithOutageWatcher].
	Outage time.Duration

	outages *outages
}

// Patiently repeats call while it fails with a passing fault, as retry allows.
// After an outage that was waited out the tries begin anew.
func Patiently[T any](ctx context.Context, retry Retry, call func() (T, error)) (T, error) {
	var none T
	tries := tries{Retry: retry}
	if tries.outages == nil {
		tries.outages = &outages{}
	}
	for {
		ended := tries.outages.ended.Load()
		result, err := call()
		if ctx.Err() == nil && !unanswered(err) {
			tries.outages.answered()
		}
		if err == nil {
			return result, nil
		}
		if err = tries.next(ctx, err, ended); ctx.Err() != nil {
			return none, ctx.Err()
		} else if err != nil {
			return none, err
		}
	}
}

// tries counts the failures of one call.
type tries struct {
	Retry
	failed int
}

// next returns nil once it is time for another try after a fault. ended is the
// number of outages that had ended before the call.
func (t *tries) next(ctx context.Context, fault error, ended int64) error {
	patient := t.outages.waitsFor(ctx) && unanswered(fault)
	allowed := 0
	// Without its VPN a system has no name either, which is final only if it never had one.
	if errors.Is(fault, ErrPassing) || patient && errors.Is(fault, connect.ErrUnreachable) {
		allowed = t.Times
	}
	if errors.Is(fault, ErrOverload) { // SAP may still be working on each try
		allowed = min(allowed, 1)
	}
	if t.failed++; t.failed <= allowed {
		if err := sleep(ctx, t.pause(fault)); err != nil {
			return err
		}
	}
	// The last try is kept for a system that answers.
	if patient && t.failed >= allowed {
		if err := t.outages.await(ctx); err != nil {
			return err
		} else if t.outages.ended.Load() != ended {
			t.failed = 0
			return nil
		}
	}
	switch {
	case t.failed <= allowed:
		return nil
	case t.failed > 1:
		return fmt.Errorf("%w (tried %d times)", fault, t.failed)
	}
	return fault
}

func (t *tries) pause(fault error) time.Duration {
	if asked := askedPause(fault); asked > 0 {
		return asked
	}
	return max(t.Wait, min(min(t.Wait, maxPause)<<(t.failed-1), maxPause))
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
