package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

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

// Retry says how passing faults are met: Times more tries, the first after
// Wait and each further one after twice as long.
type Retry struct {
	Times int
	Wait  time.Duration
}

// Patiently repeats call while it fails with a passing fault, as retry allows.
func Patiently[T any](ctx context.Context, retry Retry, call func() (T, error)) (T, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = retry.Wait, 2
	var last error
	result, err := backoff.Retry(ctx, func() (result T, err error) {
		result, last = call()
		switch fault, isPassing := errors.AsType[passing](last); {
		case last != nil && !isPassing:
			return result, backoff.Permanent(last)
		case fault.wait > 0:
			return result, &backoff.RetryAfterError{Duration: fault.wait}
		}
		return result, last
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(uint(retry.Times)+1), backoff.WithMaxElapsedTime(0))
	var none T
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return none, ctx.Err()
	case errors.Is(last, ErrPassing) && retry.Times > 0:
		return none, fmt.Errorf("%w (tried %d times)", last, retry.Times+1)
	}
	return none, last
}
