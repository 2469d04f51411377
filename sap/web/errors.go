package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/url"
	"regexp"

	"spile/core/connect"
	"spile/sap/gate"
)

var (
	htmlPage  = regexp.MustCompile(`(?i)<(!doctype html|html)`)
	htmlTitle = regexp.MustCompile(`(?is)<title>\s*([^<]{1,200}?)\s*</title>`)
)

// DescribePage returns words that go on after "the host answered", or nothing
// if the body is not HTML.
func DescribePage(body string) string {
	if !htmlPage.MatchString(body) {
		return ""
	}
	if m := htmlTitle.FindStringSubmatch(body); m != nil {
		return fmt.Sprintf(" with the HTML page %q", html.UnescapeString(m[1]))
	}
	return " with an HTML page"
}

// Busy reports whether an HTTP status says that a later try may succeed.
func Busy(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

// MarkOverload makes err a [gate.ErrOverload] if the answer that it words says that
// time or memory ran out. Gateways end long calls with 502 as well as with 504.
func MarkOverload(err error, status int, body string) error {
	if status == http.StatusBadGateway || status == http.StatusGatewayTimeout ||
		status == http.StatusInternalServerError && gate.SaysOverload(body) {
		return gate.Overload(err)
	}
	return err
}

// IsLate reports whether the client's own time-out ended a call. A connection
// that the network gave up, as when a VPN drops, also times out, but is not late.
func IsLate(err error) bool {
	_, inNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, context.DeadlineExceeded) && !inNetwork
}

// NetworkError words the failure to get an answer from host, and marks it as
// passing where another try is harmless and may help.
func NetworkError(host string, err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	operation, isOperation := errors.AsType[*net.OpError](err)
	switch {
	case untrusted:
		return fmt.Errorf("the certificate of %s is not trusted: name its authority in ca_file (%w)", host, err)
	case isOperation && operation.Op == "remote error", errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%s refused the encrypted connection: check url and client_certificate (%w)", host, err)
	case isLookup && lookup.IsNotFound:
		return fmt.Errorf("%w: there is no host %s", connect.ErrUnreachable, lookup.Name)
	case IsLate(err):
		return fmt.Errorf("%w (%w)", gate.Late(host), err)
	}
	return gate.Passing(fmt.Errorf("%w at %s: %w", connect.ErrUnreachable, host, err), 0)
}
