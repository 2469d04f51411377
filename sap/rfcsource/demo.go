package rfcsource

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"spile/core/connect"
	"spile/sap/demo"
	"spile/sap/rfc"
	"spile/sap/rfc/soap"
	"spile/sap/web"
)

// demoTransport reaches a demo system that it owns. Unlike SAP's SOAP service,
// that can keep a session between calls.
type demoTransport struct {
	rfc.Transport
	client *http.Client
	served connect.Served
}

func openDemo(served connect.Served) (rfc.Transport, error) {
	client, err := web.NewClient(served.Values)
	if err != nil {
		return nil, err
	}
	transport, err := soap.New(client, soapLogon(served.Values))
	return demoTransport{transport, client, served}, err
}

// Hold implements [rfc.Holder].
func (t demoTransport) Hold(ctx context.Context) (rfc.Transport, error) {
	logon := soapLogon(t.served.Values)
	path, err := t.send(ctx, http.MethodPost, logon.URL+demo.ConnectionsPath)
	if err != nil {
		return nil, err
	}
	logon.URL += path
	transport, err := soap.New(t.client, logon)
	return demoSession{transport, t, logon.URL}, err
}

func (t demoTransport) send(ctx context.Context, method, address string) (string, error) {
	logon := soapLogon(t.served.Values)
	request, err := http.NewRequestWithContext(ctx, method, address+"?sap-client="+logon.Client, nil)
	if err != nil {
		return "", err
	}
	request.SetBasicAuth(logon.User, logon.Password)
	response, err := t.client.Do(request)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the demo system answered HTTP %s", response.Status)
	}
	return string(body), errors.Join(err, response.Body.Close())
}

func (t demoTransport) Close() error { return errors.Join(t.Transport.Close(), t.served.Close()) }

type demoSession struct {
	rfc.Transport
	owner   demoTransport
	address string
}

func (s demoSession) Close() error {
	_, err := s.owner.send(context.Background(), http.MethodDelete, s.address)
	return err
}
