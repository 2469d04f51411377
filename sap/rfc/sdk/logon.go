package sdk

import (
	"context"
	"errors"
	"fmt"

	"spile/core/connect"
)

// open logs on. The library cannot be interrupted in that, so a caller who gives
// up leaves it running, and a connection that comes late is closed.
func (t *Transport) open(ctx context.Context) (*connection, error) {
	// Not a passing fault: the password may have been counted.
	ctx, stop := within(ctx, t.options.ConnectTimeout,
		fmt.Errorf("%w: %s did not answer the logon in time: check its address, or raise connect_timeout", connect.ErrUnreachable, t.options.Target))
	defer stop()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	select {
	case t.logon <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	type result struct {
		connection *connection
		err        error
	}
	opened := make(chan result)
	go func() {
		defer func() { <-t.logon }()
		c, err := t.logOn()
		select {
		case opened <- result{c, err}:
		case <-ctx.Done():
			if err == nil {
				t.pool.discard(c)
			}
		}
	}()
	select {
	case r := <-opened:
		return r.connection, r.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (t *Transport) logOn() (*connection, error) {
	if t.refusal != nil {
		return nil, t.refusal
	}
	l, err := load(t.options.Folder)
	if err != nil {
		return nil, err
	}
	c, err := l.connect(t.options.Parameters)
	if codeOf(err) == codeLogon {
		t.refusal = err
	}
	if err != nil {
		return nil, err
	}
	user, err := c.user()
	if err != nil {
		return nil, errors.Join(err, c.close())
	}
	t.user.Store(&user)
	return c, nil
}
