// Package odata is the connector for systems of type odata. Its tables are the
// entity sets of V2 and V4 services, each named by its path.
package odata

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"spile/core/connect"
	"spile/sap/odata/gateway"
	"spile/sap/setup"
	"spile/sap/web"
)

var (
	withPassword = connect.When{Key: "auth", Value: gateway.Basic}
	withOAuth    = connect.When{Key: "auth", Value: gateway.OAuth}
)

// Connector opens systems that are reached through OData.
var Connector = connect.Connector[connect.Source]{
	Type: "odata", Label: "OData", Account: account, Open: open,
	Settings: slices.Concat(settings, setup.RetrySettings, web.Settings(setup.OverHTTP), setup.TimeoutSettings(setup.OverHTTP),
		setup.DemoSettings()),
}

var settings = connect.Settings{
	setup.Transport("http is SAP Gateway", setup.OverHTTP.Value),
	setup.URL,
	{Key: "client", Label: "Client", Kind: connect.DigitsSetting, Max: 3, When: setup.OverHTTP,
		Help: "the SAP client, such as 100; without it the system's default client answers"},
	{Key: "auth", Label: "Logon", Kind: connect.ChoiceSetting, Default: gateway.Basic, When: setup.OverHTTP,
		Choices: []string{gateway.Basic, gateway.OAuth, gateway.Certificate},
		Help:    "basic is user and password, oauth is client credentials, certificate is a client certificate"},
	{Key: "user", Label: "User", When: withPassword, Help: "the SAP user, or a communication user"},
	{Key: "password", Label: "Password", Secret: true, When: withPassword,
		Help: "kept in the keyring, or in the environment variable that password_env names"},
	{Key: "token_url", Label: "Token address", Kind: connect.URLSetting, Required: true, When: withOAuth,
		Help: "where tokens are given, such as https://sap.example:44300/sap/bc/sec/oauth2/token"},
	{Key: "client_id", Label: "Client ID", Required: true, When: withOAuth, Help: "the name of the OAuth client"},
	{Key: "client_secret", Label: "Client secret", Secret: true, When: withOAuth,
		Help: "kept in the keyring, or in the environment variable that client_secret_env names"},
	{Key: "scope", Label: "Scopes", When: withOAuth, Help: "the scopes to ask for, with blanks between them"},
	setup.Language,
	setup.Slots,
	{Key: "page_rows", Label: "Page rows", Kind: connect.IntegerSetting, Min: 1, Max: 1_000_000, Default: "5000",
		Help: "the most rows that one call asks for"},
}

func account(values connect.Values) string {
	switch {
	case values["transport"] == setup.InDemo.Value:
		return ""
	case values["auth"] == gateway.OAuth:
		// The secret goes to one host, and the token that it buys to another.
		return setup.Account(values["client_id"], values) + " via " + values["token_url"]
	}
	return setup.Account(values["user"], values)
}

func open(config connect.Config) (connect.Source, error) {
	served, err := setup.Reach(config)
	if err != nil {
		return nil, err
	}
	values := maps.Clone(served.Values)
	values["auth"] = cmp.Or(values["auth"], gateway.Basic)
	if err := checkLogon(values); err != nil {
		return nil, errors.Join(err, served.Close())
	}
	client, err := gateway.New(values, config.Slots, catalogV2+"/")
	if err != nil {
		return nil, errors.Join(err, served.Close())
	}
	return &source{client: client, values: values, stop: served.Close}, nil
}

func checkLogon(values connect.Values) error {
	needed := map[string]string{gateway.Basic: "user", gateway.OAuth: "client_id", gateway.Certificate: "client_certificate"}
	if key := needed[values["auth"]]; values[key] == "" {
		return fmt.Errorf("the system needs the setting %s, or another auth than %s", key, values["auth"])
	}
	return nil
}
