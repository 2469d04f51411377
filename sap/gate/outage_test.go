package gate_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"spile/core/connect"
	"spile/sap/gate"
)

var (
	errDropped = gate.Passing(fmt.Errorf("%w: connection reset", connect.ErrUnreachable), 0)
	errNoHost  = fmt.Errorf("%w: there is no host", connect.ErrUnreachable)
)

type oneSlot chan struct{}

func (s oneSlot) Acquire(ctx context.Context) (func() error, error) {
	select {
	case s <- struct{}{}:
		return func() error { <-s; return nil }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// system answers calls and pings alike, on the clock of synctest.
type system struct {
	slot         oneSlot
	gate         *gate.Gate
	retry        gate.Retry
	answer       atomic.Pointer[func(context.Context) error]
	calls, pings atomic.Int64
	waiting      atomic.Bool
	// run is the context of a run.
	run context.Context
}

func withSystem(t *testing.T, name string, test func(*testing.T, *system)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := &system{slot: make(oneSlot, 1)}
			s.gate = gate.New(s.slot)
			s.retry = s.gate.Watching(gate.Retry{Times: 3, Wait: time.Second, Outage: 15 * time.Minute}, func(ctx context.Context) error {
				s.pings.Add(1)
				return (*s.answer.Load())(ctx)
			})
			s.run = connect.WithOutageWatcher(t.Context(), func(cause error) { s.waiting.Store(cause != nil) })
			test(t, s)
			if s.waiting.Load() || len(s.slot) > 0 {
				t.Errorf("afterwards the run waits: %t, and holds %d slots", s.waiting.Load(), len(s.slot))
			}
		})
	})
}

func (s *system) gives(err error) { s.answer.Store(new(func(context.Context) error { return err })) }

// goesAway lets the system answer once, and then fail.
func (s *system) goesAway(t *testing.T, err error) {
	s.gives(nil)
	if _, err := s.call(s.run); err != nil {
		t.Fatal(err)
	}
	s.gives(err)
}

func (s *system) call(ctx context.Context) (time.Duration, error) {
	began := time.Now()
	_, err := gate.Patiently(ctx, s.retry, func() (struct{}, error) {
		release, err := s.gate.Enter(ctx)
		if err != nil {
			return struct{}{}, err
		}
		s.calls.Add(1)
		return struct{}{}, errors.Join((*s.answer.Load())(ctx), release())
	})
	return time.Since(began), err
}

func TestAnOutageIsWaitedOutWithoutASlot(t *testing.T) {
	for name, fault := range map[string]error{"dropped": errDropped, "no name": errNoHost, "silent": gate.Late("SAP")} {
		withSystem(t, name, func(t *testing.T, s *system) {
			for range 3 { // together they last longer than one may
				s.goesAway(t, fault)
				s.calls.Store(0)
				time.AfterFunc(14*time.Minute+time.Millisecond, func() {
					if !s.waiting.Load() || len(s.slot) > 0 {
						t.Errorf("meanwhile the run waits: %t, and holds %d slots", s.waiting.Load(), len(s.slot))
					}
					s.gives(nil)
				})
				if took, err := s.call(s.run); err != nil || took > 14*time.Minute+16*time.Second || s.calls.Load() > 4 {
					t.Errorf("%d calls gave %v after %s", s.calls.Load(), err, took)
				}
			}
		})
	}
}

func TestPatienceEnds(t *testing.T) {
	withSystem(t, "for all calls at once", func(t *testing.T, s *system) {
		s.goesAway(t, errNoHost)
		began := time.Now()
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				for range 3 {
					if _, err := s.call(s.run); !errors.Is(err, connect.ErrPassing) || !strings.Contains(err.Error(), "15m0s of outage_wait") {
						t.Errorf("got %v", err)
					}
				}
			})
		}
		if wg.Wait(); time.Since(began).Truncate(time.Minute) != 15*time.Minute {
			t.Errorf("they waited %s", time.Since(began))
		}
	})
	withSystem(t, "if pings get no answer at all", func(t *testing.T, s *system) {
		s.goesAway(t, errDropped)
		time.AfterFunc(5*time.Second, func() {
			s.answer.Store(new(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }))
		})
		if took, err := s.call(s.run); !errors.Is(err, connect.ErrUnreachable) || took < 15*time.Minute || took > 17*time.Minute {
			t.Errorf("got %v after %s", err, took)
		}
	})
	withSystem(t, "at once on Stop", func(t *testing.T, s *system) {
		s.goesAway(t, errDropped)
		ctx, stop := context.WithCancel(s.run)
		time.AfterFunc(5*time.Minute, stop)
		if took, err := s.call(ctx); !errors.Is(err, context.Canceled) || took != 5*time.Minute {
			t.Errorf("got %v after %s", err, took)
		}
	})
	withSystem(t, "at a refused logon", func(t *testing.T, s *system) {
		s.goesAway(t, errDropped)
		var refusals atomic.Int64
		time.AfterFunc(5*time.Minute, func() {
			s.answer.Store(new(func(context.Context) error { refusals.Add(1); return connect.ErrLogonRefused }))
		})
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				if _, err := s.call(s.run); !errors.Is(err, connect.ErrLogonRefused) {
					t.Errorf("got %v", err)
				}
			})
		}
		if wg.Wait(); refusals.Load() != 1 {
			t.Errorf("the password was tried %d times", refusals.Load())
		}
	})
}

func TestALaptopsSleepDoesNotUseUpTheWait(t *testing.T) {
	withSystem(t, "night", func(t *testing.T, s *system) {
		s.goesAway(t, nil)
		s.answer.Store(new(func(context.Context) error {
			switch s.pings.Load() {
			case 5:
				time.Sleep(8 * time.Hour)
			case 30: // the VPN comes back some minutes after the lid is opened
				return nil
			}
			return errDropped
		}))
		if took, err := s.call(s.run); err != nil || took < 8*time.Hour {
			t.Errorf("got %v after %s", err, took)
		}
	})
}

func TestWhatIsNotWaitedFor(t *testing.T) {
	const retries = (1 + 2 + 4) * time.Second
	fails := func(ctx context.Context, t *testing.T, s *system) {
		if took, err := s.call(ctx); !errors.Is(err, errDropped) || took != retries || s.pings.Load() > 0 {
			t.Errorf("got %v after %s and %d pings", err, took, s.pings.Load())
		}
	}
	withSystem(t, "a system that has never answered", func(t *testing.T, s *system) {
		s.gives(errDropped)
		fails(s.run, t, s)
	})
	withSystem(t, "a call outside a run", func(t *testing.T, s *system) {
		s.goesAway(t, errDropped)
		fails(t.Context(), t, s)
	})
	withSystem(t, "a call that fails while the system answers pings", func(t *testing.T, s *system) {
		s.goesAway(t, nil)
		_, err := gate.Patiently(s.run, s.retry, func() (int, error) { return 0, errDropped })
		if !errors.Is(err, errDropped) || !strings.Contains(err.Error(), "tried 4 times") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAnOverloadIsRetriedSparingly(t *testing.T) {
	for tries, fault := range map[int64]error{1: gate.Late("SAP"), 2: gate.Passing(gate.Overload(errors.New("504")), 0)} {
		withSystem(t, fault.Error(), func(t *testing.T, s *system) {
			s.gives(fault)
			if _, err := s.call(s.run); !errors.Is(err, gate.ErrOverload) || s.calls.Load() != tries {
				t.Errorf("%d calls gave %v", s.calls.Load(), err)
			}
		})
	}
}
