package rfc

import (
	"context"
	"errors"
	"sync/atomic"

	"spile/core/connect"
	"spile/sap/gate"
)

// Client calls one system. It is safe for concurrent use.
type Client struct {
	transport Transport
	gate      *gate.Gate
	retry     Retry
	system    atomic.Pointer[Record]
}

// Retry says how passing faults are met.
type Retry = gate.Retry

// NewClient returns a client that has not yet logged on.
func NewClient(transport Transport, slots connect.Slots, retry Retry) *Client {
	c := &Client{transport: transport, gate: gate.New(slots)}
	c.retry = c.gate.Watching(retry, func(ctx context.Context) error {
		_, err := transport.Call(ctx, systemInfo)
		return err
	})
	return c
}

var systemInfo = Request{Module: "RFC_SYSTEM_INFO"}

// Retry returns how the client meets passing faults, for callers that repeat a whole session.
func (c *Client) Retry() Retry { return c.retry }

// LogOn makes the first call while all others wait, since each try with a wrong
// password counts towards locking the user. It returns what RFC_SYSTEM_INFO
// tells, which is nothing if the user may not call that.
func (c *Client) LogOn(ctx context.Context) (Record, error) {
	leave, err := c.gate.Alone(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if system := c.system.Load(); system != nil {
		return *system, nil
	}
	var system Record
	reply, err := c.callPatiently(ctx, systemInfo)
	switch {
	case err == nil:
		system = reply.Structures["RFCSI_EXPORT"]
	case errors.Is(err, ErrPassing), ctx.Err() != nil:
		return nil, err
	case !IsFault(err):
		// Not only a 401: a logon page may be the answer to a wrong password.
		c.gate.Refuse(err)
		return nil, err
	}
	c.system.Store(&system)
	return system, nil
}

// Call runs a function module that changes nothing, and so may be repeated.
func (c *Client) Call(ctx context.Context, request Request) (*Reply, error) {
	if _, err := c.LogOn(ctx); err != nil {
		return nil, err
	}
	return c.callPatiently(ctx, request)
}

// Once runs a function module that may change something, and so is never repeated. It
// has a session of its own: a report leaves values in one, which the next takes for defaults.
func (c *Client) Once(ctx context.Context, request Request) (reply *Reply, err error) {
	if c.CanHold() {
		err = c.Hold(ctx, func(session Transport) (err error) {
			reply, err = session.Call(ctx, request)
			return err
		})
		return reply, err
	}
	if _, err := c.LogOn(ctx); err != nil {
		return nil, err
	}
	return c.callOnce(ctx, request)
}

// User returns the name under which SAP knows the caller, if the transport has learnt it at its logon.
func (c *Client) User() string {
	if knowing, ok := c.transport.(interface{ User() string }); ok {
		return knowing.User()
	}
	return ""
}

// CanHold reports whether [Client.Hold] can work.
func (c *Client) CanHold() bool {
	_, ok := c.transport.(Holder)
	return ok
}

// Hold gives work one session, which takes a slot until work returns. None of
// its calls is repeated, and work must not call the client itself.
func (c *Client) Hold(ctx context.Context, work func(session Transport) error) error {
	holder, ok := c.transport.(Holder)
	if !ok {
		return ErrStateless
	}
	if _, err := c.LogOn(ctx); err != nil {
		return err
	}
	release, err := c.gate.Enter(ctx)
	if err != nil {
		return err
	}
	session, err := holder.Hold(ctx)
	if err == nil {
		err = work(session)
		err = errors.Join(err, session.Close())
	}
	if errors.Is(err, connect.ErrLogonRefused) {
		c.gate.Refuse(err)
	}
	return errors.Join(err, release())
}

func (c *Client) callPatiently(ctx context.Context, request Request) (*Reply, error) {
	return gate.Patiently(ctx, c.retry, func() (*Reply, error) { return c.callOnce(ctx, request) })
}

func (c *Client) callOnce(ctx context.Context, request Request) (*Reply, error) {
	release, err := c.gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := c.transport.Call(ctx, request)
	if errors.Is(err, connect.ErrLogonRefused) {
		c.gate.Refuse(err)
	}
	return reply, errors.Join(err, release())
}

// Close ends the transport.
func (c *Client) Close() error { return c.transport.Close() }
