// Package web makes the HTTP client with which a system is reached.
package web

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"time"

	"spile/core/connect"
)

// Settings returns the settings that [NewClient] reads besides the time-outs, limited to when.
func Settings(when connect.When) connect.Settings {
	return connect.Settings{
		{Key: "ca_file", Label: "CA file", Kind: connect.PathSetting, When: when,
			Help: "PEM file of authorities to trust besides those of this machine"},
		{Key: "tls_server_name", Label: "TLS server name", When: when,
			Help: "the name on the system's certificate, if it is not the host of the address"},
		{Key: "client_certificate", Label: "Client certificate", Kind: connect.PathSetting, When: when,
			Help: "PEM file of the certificate to log on with"},
		{Key: "client_key", Label: "Client key", Kind: connect.PathSetting, When: when,
			Help: "PEM file of its private key, if that is a file of its own"},
		{Key: "proxy", Label: "Proxy", Kind: connect.URLSetting, When: when,
			Help: "address of an HTTP proxy; without it HTTPS_PROXY, HTTP_PROXY and NO_PROXY apply"},
	}
}

// NewClient returns a client that keeps cookies and follows no redirect, so
// that a password never reaches another host.
func NewClient(values connect.Values) (*http.Client, error) {
	encryption, err := tlsConfig(values)
	if err != nil {
		return nil, err
	}
	proxy := http.ProxyFromEnvironment
	if address := values["proxy"]; address != "" {
		proxy = func(*http.Request) (*url.URL, error) { return url.Parse(address) }
	}
	jar, err := cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	connecting := values.Duration("connect_timeout")
	return &http.Client{
		Jar:           jar,
		Timeout:       values.Duration("timeout"),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:               proxy,
			DialContext:         (&net.Dialer{Timeout: connecting}).DialContext,
			TLSClientConfig:     encryption,
			TLSHandshakeTimeout: connecting,
			MaxIdleConnsPerHost: values.Int(connect.SlotsKey),
			IdleConnTimeout:     30 * time.Second,
		},
	}, nil
}

func tlsConfig(values connect.Values) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: values["tls_server_name"]}
	if path := values["ca_file"]; path != "" {
		authorities, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, err
		}
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("ca_file: %s holds no certificate in PEM (Base-64) form", path)
		}
	}
	if path := values["client_certificate"]; path != "" {
		certificate, err := tls.LoadX509KeyPair(path, cmp.Or(values["client_key"], path))
		if err != nil {
			return nil, fmt.Errorf("client_certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
