package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"spile/sap/gate"
	"spile/sap/web"
)

var errSilent = errors.New("no answer in time")

// Reply is the body of a successful answer. A fault in reading it is a passing one.
type Reply struct {
	client   *Client
	response *http.Response
	ctx      context.Context
	cancel   context.CancelCauseFunc
	// release may be called more than once.
	release func() error
}

func newReply(ctx context.Context, c *Client, release func() error) *Reply {
	r := &Reply{client: c, release: sync.OnceValue(release)}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	context.AfterFunc(r.ctx, func() { _ = r.release() }) // Close reports how it went
	return r
}

// watch ends the call if SAP stays silent, until the result is called.
func (r *Reply) watch() (stop func() bool) {
	if r.client.silence == 0 {
		return func() bool { return true }
	}
	return time.AfterFunc(r.client.silence, func() { r.cancel(errSilent) }).Stop
}

// ended says why the call was given up, if it was.
func (r *Reply) ended() error {
	if errors.Is(context.Cause(r.ctx), errSilent) {
		return gate.Late(r.client.Host())
	}
	return r.ctx.Err()
}

func (r *Reply) await(call *http.Request) error {
	defer r.watch()()
	response, err := r.client.http.Do(call) //nolint:bodyclose // Close does
	switch {
	case err == nil:
		r.response = response
		return nil
	case r.ended() != nil:
		return r.ended()
	}
	return web.NetworkError(r.client.Host(), err)
}

// Header returns a header of the answer.
func (r *Reply) Header(name string) string { return r.response.Header.Get(name) }

// Read implements [io.Reader].
func (r *Reply) Read(p []byte) (int, error) {
	defer r.watch()()
	n, err := r.response.Body.Read(p)
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return n, err
	case r.ended() != nil:
		return n, r.ended()
	}
	return n, gate.Passing(fmt.Errorf("SAP's reply was cut short: %w", err), 0)
}

// Close ends the call and frees its slot.
func (r *Reply) Close() error {
	var err error
	if r.response != nil {
		err = r.response.Body.Close()
	}
	r.cancel(nil)
	return errors.Join(err, r.release())
}
