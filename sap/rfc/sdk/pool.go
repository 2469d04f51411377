package sdk

import (
	"errors"
	"slices"
	"sync"
	"time"
)

// idleLimit is how long an unused connection keeps its session in SAP.
const idleLimit = 30 * time.Second

// pool keeps connections between calls. It never holds more than were in use at once.
type pool struct {
	mu     sync.Mutex
	idle   []*idler
	closed bool
	// failed is what went wrong in closing idle connections.
	failed error
}

type idler struct {
	*connection
	since  time.Time
	expiry *time.Timer
}

// take returns the connection that was used last, or nil.
func (p *pool) take() *idler {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	last := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	last.expiry.Stop()
	return last
}

func (p *pool) put(c *connection) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || c.gone {
		return c.close()
	}
	i := &idler{connection: c, since: time.Now()}
	i.expiry = time.AfterFunc(idleLimit, func() { p.expire(i) })
	p.idle = append(p.idle, i)
	return nil
}

func (p *pool) expire(i *idler) {
	p.mu.Lock()
	at := slices.Index(p.idle, i)
	if at >= 0 {
		p.idle = slices.Delete(p.idle, at, at+1)
	}
	if p.mu.Unlock(); at >= 0 {
		p.discard(i.connection)
	}
}

// drain closes the idle connections.
func (p *pool) drain() (err error) {
	for i := p.take(); i != nil; i = p.take() {
		err = errors.Join(err, i.close())
	}
	return err
}

// close also closes those that are in use, as each comes back.
func (p *pool) close() error {
	p.mu.Lock()
	p.closed = true
	failed := p.failed
	p.mu.Unlock()
	return errors.Join(failed, p.drain())
}

// discard closes a connection for which nobody waits.
func (p *pool) discard(c *connection) {
	err := c.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failed = errors.Join(p.failed, err)
}
