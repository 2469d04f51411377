// Package sdk carries RFC through SAP's NetWeaver RFC SDK. The library is loaded
// at the first call, so that one build works with or without it.
package sdk

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"spile/core/connect"
	"spile/sap/gate"
	"spile/sap/rfc"
)

// pingAfter is the idle time after which a connection must prove that it is still open.
const pingAfter = 500 * time.Millisecond

// Options says where and as whom to call.
type Options struct {
	// Folder is that of the SDK. If it is empty the usual places are searched.
	Folder string
	// Parameters are the library's own, such as ashost and passwd.
	Parameters map[string]string
	// Target names the system in messages.
	Target string
	// A time-out of zero is none.
	ConnectTimeout, Timeout time.Duration
}

// Transport is an [rfc.Transport] and an [rfc.Holder]. It has as many connections as calls at once.
type Transport struct {
	options Options
	pool    pool
	modules sync.Map
	user    atomic.Pointer[string]

	// logon is held while a connection is opened, so that a wrong password is
	// tried once. It guards refusal.
	logon   chan struct{}
	refusal error
}

// New returns a transport that has not yet loaded the library.
func New(options Options) *Transport {
	return &Transport{options: options, logon: make(chan struct{}, 1)}
}

// User returns the name under which SAP knows the caller, or nothing before the first logon.
func (t *Transport) User() string {
	if user := t.user.Load(); user != nil {
		return *user
	}
	return ""
}

// Call implements [rfc.Transport].
func (t *Transport) Call(ctx context.Context, request rfc.Request) (*rfc.Reply, error) {
	c, err := t.take(ctx)
	if err != nil {
		return nil, explain(err, request.Module, t.options.Target)
	}
	reply, err := t.callOn(ctx, c, request)
	if errors.Is(err, rfc.ErrPassing) { // whatever broke this connection has likely broken the others
		err = errors.Join(err, t.pool.drain())
	}
	return reply, errors.Join(err, t.pool.put(c))
}

func (t *Transport) callOn(ctx context.Context, c *connection, request rfc.Request) (*rfc.Reply, error) {
	ctx, stop := within(ctx, t.options.Timeout, gate.Late(t.options.Target))
	defer stop()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	reply, err := c.run(ctx, &t.modules, request)
	return reply, explain(err, request.Module, t.options.Target)
}

func within(ctx context.Context, limit time.Duration, late error) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, late)
}

// take returns an idle connection that SAP has not closed meanwhile, or else a new one.
func (t *Transport) take(ctx context.Context) (*connection, error) {
	for c := t.pool.take(); c != nil; c = t.pool.take() {
		if time.Since(c.since) < pingAfter || t.answers(ctx, c.connection) {
			return c.connection, nil
		}
		if err := c.close(); err != nil {
			return nil, err
		}
	}
	return t.open(ctx)
}

func (t *Transport) answers(ctx context.Context, c *connection) bool {
	ctx, stop := within(ctx, t.options.ConnectTimeout, nil)
	defer stop()
	return c.talk(ctx, func() error { return c.call(c.ping, c.handle) }) == nil
}

// Hold implements [rfc.Holder]. The session is new, and takes the place of an idle connection.
func (t *Transport) Hold(ctx context.Context) (rfc.Transport, error) {
	if idle := t.pool.take(); idle != nil {
		if err := idle.close(); err != nil {
			return nil, err
		}
	}
	c, err := t.open(ctx)
	if err != nil {
		return nil, explain(err, "RFCPING", t.options.Target)
	}
	return session{t, c}, nil
}

// Close implements [rfc.Transport].
func (t *Transport) Close() error { return t.pool.close() }

type session struct {
	transport  *Transport
	connection *connection
}

func (s session) Call(ctx context.Context, request rfc.Request) (*rfc.Reply, error) {
	if s.connection.gone {
		return nil, fmt.Errorf("%w at %s: the session has ended", connect.ErrUnreachable, s.transport.options.Target)
	}
	return s.transport.callOn(ctx, s.connection, request)
}

func (s session) Close() error { return s.connection.close() }
