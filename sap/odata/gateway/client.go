// Package gateway makes the HTTP calls of OData: it logs on, holds a slot for
// as long as a reply is open, and turns every other answer into an error.
package gateway

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"spile/core/connect"
	"spile/sap/gate"
	"spile/sap/setup"
	"spile/sap/web"
)

// Client calls one system. It is safe for concurrent use.
type Client struct {
	http   *http.Client
	base   *url.URL
	values connect.Values
	gate   *gate.Gate
	retry  gate.Retry
	// oauth is nil under other ways of logging on.
	oauth *tokens
	// silence is the longest wait for any part of a reply.
	silence time.Duration

	loggedOn atomic.Bool
	session  atomic.Pointer[Session]
}

// Session is what SAP's session cookie reveals.
type Session struct{ SystemID, Client string }

// New returns a client that has contacted nothing. probe is a link that is cheap to
// ask for, even if it is refused: it shows whether the system is there.
func New(values connect.Values, slots connect.Slots, probe Link) (*Client, error) {
	base, err := url.Parse(strings.TrimRight(values["url"], "/"))
	if err != nil {
		return nil, err
	}
	c := &Client{base: base, values: values, gate: gate.New(slots)}
	c.retry = c.gate.Watching(setup.Retry(values), func(ctx context.Context) error {
		reply := newReply(ctx, c, func() error { return nil })
		return errors.Join(c.send(Get(probe, "application/json"), reply), reply.Close())
	})
	if c.http, err = web.NewClient(values); err != nil {
		return nil, err
	}
	// A long reply that keeps coming is not late.
	c.silence, c.http.Timeout = c.http.Timeout, 0
	if values["auth"] == OAuth {
		c.oauth, err = newTokens(values, base)
	}
	return c, err
}

// Host returns the system's host and port.
func (c *Client) Host() string { return strings.ToLower(c.base.Host) }

// Session is empty until SAP has revealed it.
func (c *Client) Session() Session {
	if session := c.session.Load(); session != nil {
		return *session
	}
	return Session{}
}

// Retry returns how passing faults are to be met.
func (c *Client) Retry() gate.Retry { return c.retry }

// Close drops idle connections.
func (c *Client) Close() {
	if c.http.CloseIdleConnections(); c.oauth != nil {
		c.oauth.http.CloseIdleConnections()
	}
}

// Request is one call.
type Request struct {
	// Method is GET if empty.
	Method string
	Link   Link
	Header http.Header
	Body   []byte
}

// Get returns the request for a link, which accepts the given content types.
func Get(link Link, accept string) Request {
	return Request{Link: link, Header: http.Header{"Accept": {accept}}}
}

// Call passes the reply to read, and starts again after a passing fault of either.
func Call[T any](ctx context.Context, c *Client, request Request, read func(*Reply) (T, error)) (T, error) {
	return gate.Patiently(ctx, c.Retry(), func() (result T, err error) {
		reply, err := c.Open(ctx, request)
		if err != nil {
			return result, err
		}
		result, err = read(reply)
		return result, errors.Join(err, reply.Close())
	})
}

// Open tries a request once. The reply holds a slot until it is closed or ctx
// ends, so its holder must make no other call meanwhile. Until one call has
// succeeded, only one is made at a time.
func (c *Client) Open(ctx context.Context, request Request) (*Reply, error) {
	if !c.loggedOn.Load() {
		leave, err := c.gate.Alone(ctx)
		if err != nil {
			return nil, err
		}
		defer leave()
	}
	release, err := c.gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	reply := newReply(ctx, c, release)
	if err := c.send(request, reply); err != nil {
		if errors.Is(err, connect.ErrLogonRefused) {
			c.gate.Refuse(err)
		}
		return nil, errors.Join(err, reply.Close())
	}
	c.loggedOn.Store(true)
	return reply, nil
}

func (c *Client) send(request Request, reply *Reply) error {
	for renewed := false; ; renewed = true {
		call, err := http.NewRequestWithContext(reply.ctx, cmp.Or(request.Method, http.MethodGet), c.address(request.Link), bytes.NewReader(request.Body))
		if err != nil {
			return err
		}
		maps.Copy(call.Header, request.Header)
		token, err := c.authorize(call)
		if err != nil {
			return err
		}
		if err := reply.await(call); err != nil {
			return err
		}
		c.noteSession(reply.response)
		if reply.response.StatusCode != http.StatusUnauthorized || c.oauth == nil || renewed {
			return c.check(reply)
		}
		c.oauth.discard(token)
		if err := reply.response.Body.Close(); err != nil {
			return err
		}
	}
}

// address puts a link on the configured scheme, host, port and path.
func (c *Client) address(link Link) string {
	if prefix := c.base.EscapedPath(); !strings.HasPrefix(string(link), prefix+"/") {
		link = Link(prefix) + link
	}
	add := func(option, value string) {
		if !link.has(option) {
			link = link.Option(option, value)
		}
	}
	add("sap-client", c.values["client"])
	add("sap-language", c.values["language"])
	if c.values["auth"] == Basic {
		add("saml2", "disabled") // or single sign-on answers with its form
	}
	return c.base.Scheme + "://" + c.base.Host + string(link)
}

var sessionCookie = regexp.MustCompile(`^SAP_SESSIONID_(\w{3})_(\d{3})$`)

func (c *Client) noteSession(response *http.Response) {
	for _, cookie := range response.Cookies() {
		if m := sessionCookie.FindStringSubmatch(cookie.Name); m != nil {
			c.session.Store(&Session{SystemID: m[1], Client: m[2]})
		}
	}
}
