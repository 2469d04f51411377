package duckdb_test

import (
	"context"
	"runtime"
	"strings"
	"sync/atomic"

	"spile/core/connect"
	"spile/dest/desttest"
)

// interrupted cancels a publish at one of its statements. DuckDB runs in this
// process, so the only reply that can be lost is that of the publish itself.
type interrupted struct {
	connect.Destination
	fault desttest.Fault
	// left counts down to the statement that fails.
	left atomic.Int64
}

func (d *interrupted) fail(n int, fault desttest.Fault) func() bool {
	d.fault = fault
	d.left.Store(int64(n))
	return func() bool {
		d.fault = ""
		return d.left.Load() <= 0
	}
}

func (d *interrupted) Publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	if d.fault == "" {
		return d.Destination.Publish(ctx, group)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if d.fault == desttest.ReplyLost {
		outcomes, err := d.Destination.Publish(ctx, group)
		if d.left.Add(-1) == 0 && err == nil {
			return nil, connect.ErrUnavailable
		}
		return outcomes, err
	}
	return d.Destination.Publish(perStatement{ctx, func() {
		if d.left.Add(-1) == 0 {
			cancel()
		}
	}}, group)
}

// perStatement calls before whenever a statement waits for its turn.
type perStatement struct {
	context.Context
	before func()
}

func (c perStatement) Done() <-chan struct{} {
	if caller, _, _, _ := runtime.Caller(1); strings.HasSuffix(runtime.FuncForPC(caller).Name(), ".inTurn") {
		c.before()
	}
	return c.Context.Done()
}
