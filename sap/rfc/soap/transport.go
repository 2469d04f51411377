// Package soap carries RFC over HTTP(S), through SAP's service /sap/bc/soap/rfc.
package soap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"spile/core/connect"
	"spile/sap/gate"
	"spile/sap/rfc"
	"spile/sap/web"
)

const (
	servicePath = "/sap/bc/soap/rfc"
	// maxReply is the size in bytes past which a reply is refused.
	maxReply = 512 << 20
)

var errTooLarge = gate.Overload(fmt.Errorf("SAP's reply is larger than %d MB: lower page_rows", maxReply>>20))

// Logon says where and as whom to call.
type Logon struct {
	URL, Client, Language string
	// User is empty where a client certificate identifies the user.
	User, Password string
}

// Transport is an [rfc.Transport].
type Transport struct {
	client   *http.Client
	logon    Logon
	endpoint *url.URL
}

// New returns a transport that calls through client, which must keep cookies:
// without them every call leaves a security session open in SAP.
func New(client *http.Client, logon Logon) (*Transport, error) {
	endpoint, err := url.Parse(logon.URL)
	if err != nil {
		return nil, err
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), servicePath) + servicePath
	endpoint.RawQuery = url.Values{"sap-client": {logon.Client}, "sap-language": {logon.Language}}.Encode()
	return &Transport{client: client, logon: logon, endpoint: endpoint}, nil
}

// Call implements [rfc.Transport].
func (t *Transport) Call(ctx context.Context, request rfc.Request) (*rfc.Reply, error) {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, t.endpoint.String(), bytes.NewReader(encode(request)))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "text/xml; charset=utf-8")
	post.Header.Set("SOAPAction", `""`)
	if t.logon.User != "" {
		post.SetBasicAuth(t.logon.User, t.logon.Password)
	}
	response, err := t.client.Do(post)
	if err != nil {
		return nil, web.NetworkError(t.endpoint.Host, err)
	}
	if response.ContentLength > maxReply {
		return nil, errors.Join(errTooLarge, response.Body.Close())
	}
	var body strings.Builder
	body.Grow(int(max(response.ContentLength, 0)))
	_, err = io.Copy(&body, io.LimitReader(response.Body, maxReply+1))
	switch err = errors.Join(err, response.Body.Close()); {
	case response.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("%w: %s does not accept user %s in client %s with this password, or the user is locked",
			connect.ErrLogonRefused, t.endpoint.Host, t.logon.User, t.logon.Client)
	case web.IsLate(err):
		return nil, web.NetworkError(t.endpoint.Host, err)
	case err != nil:
		return nil, rfc.Passing(fmt.Errorf("%w: %w", errCutShort, err))
	case body.Len() > maxReply:
		return nil, errTooLarge
	}
	return t.interpret(request.Module, response, body.String())
}

func (t *Transport) interpret(module string, response *http.Response, body string) (*rfc.Reply, error) {
	status := response.StatusCode
	if status == http.StatusOK || status == http.StatusInternalServerError {
		reply, err := decode(module, body)
		if errors.Is(err, errCutShort) {
			return nil, rfc.Passing(err)
		}
		if !errors.Is(err, errNotSOAP) {
			return reply, err
		}
	}
	answer := fmt.Sprintf("%s answered HTTP %s%s", t.endpoint.Host, response.Status, web.DescribePage(body))
	switch {
	case web.Busy(status):
		return nil, rfc.Passing(web.MarkOverload(fmt.Errorf("%w: %s", connect.ErrUnreachable, answer), status, body))
	case status == http.StatusForbidden, status == http.StatusNotFound:
		return nil, fmt.Errorf("%s: the service %s may be switched off (transaction SICF), or closed to this user", answer, servicePath)
	case status/100 == 3:
		return nil, fmt.Errorf("%s and points to %s, which Spile does not follow: check the system's url",
			answer, response.Header.Get("Location"))
	}
	return nil, web.MarkOverload(fmt.Errorf("%s instead of an RFC reply: check the system's url, proxy and logon", answer), status, body)
}

// Close implements [rfc.Transport].
func (t *Transport) Close() error {
	t.client.CloseIdleConnections()
	return nil
}
