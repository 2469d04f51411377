package sdk

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
	"unsafe"

	"spile/sap/rfc"
)

// cancelAgain is the pause between tries to cancel a call that has not yet begun.
const cancelAgain = 20 * time.Millisecond

// connection is a logon with its ABAP session, for one goroutine at a time.
type connection struct {
	*caller
	handle handle
	// gone is set once the handle is no longer this connection's.
	gone bool
}

// connect blocks until SAP or the network has answered.
func (l *library) connect(parameters map[string]string) (*connection, error) {
	var list []connectionParameter
	for name, value := range parameters {
		list = append(list, connectionParameter{name: &terminated(name)[0], value: &terminated(value)[0]})
	}
	c := &connection{caller: l.newCaller()}
	var err error
	c.handle, err = c.obtain(l.openConnection, uintptr(unsafe.Pointer(&list[0])), uintptr(len(list)))
	return c, err
}

func (c *connection) user() (string, error) {
	var a attributes
	err := c.call(c.getConnectionAttributes, c.handle, uintptr(unsafe.Pointer(&a)))
	return untilNUL(a.user[:]), err
}

func (c *connection) close() error {
	if c.gone {
		return nil
	}
	c.gone = true
	if err := c.call(c.closeConnection, c.handle); !codeOf(err).closes() {
		return err
	}
	return nil
}

// talk runs work, which waits for SAP, and cancels it when ctx ends.
func (c *connection) talk(ctx context.Context, work func() error) error {
	done, cancelled := make(chan struct{}), make(chan bool)
	go func() { cancelled <- c.cancelAtEnd(ctx, done) }()
	err := work()
	close(done)
	if <-cancelled {
		c.gone = true
		return context.Cause(ctx)
	}
	c.gone = c.gone || codeOf(err).closes()
	return err
}

// cancelAtEnd reports whether it has cancelled a call, which closes the connection.
// RfcCancel alone may be called while another thread uses the connection.
func (c *connection) cancelAtEnd(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
		return false
	case <-ctx.Done():
	}
	for own := c.newCaller(); own.call(own.cancel, c.handle) != nil; {
		select {
		case <-done:
			return false
		case <-time.After(cancelAgain):
		}
	}
	return true
}

// run calls a module. modules holds the interfaces that are known, by name.
func (c *connection) run(ctx context.Context, modules *sync.Map, request rfc.Request) (reply *rfc.Reply, err error) {
	m, err := c.module(ctx, modules, request.Module)
	if err != nil {
		return nil, err
	}
	call, err := c.obtain(c.createFunction, m.description)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.call(c.destroyFunction, call)) }()
	if err := c.fill(call, m, request); err != nil {
		return nil, fmt.Errorf("cannot call %s: %w", m.name, err)
	}
	if err := c.talk(ctx, func() error { return c.call(c.invoke, c.handle, call) }); err != nil {
		return nil, err
	}
	return c.reply(call, m, request)
}

func (c *connection) module(ctx context.Context, modules *sync.Map, name string) (m *module, err error) {
	if known, ok := modules.Load(name); ok {
		return known.(*module), nil
	}
	err = c.talk(ctx, func() (err error) {
		m, err = c.describe(name)
		return err
	})
	if err == nil {
		modules.Store(name, m)
	}
	return m, err
}
