// Package rfcsource is the connector for systems of type rfc: it puts the table
// reader on the transport that the settings name.
package rfcsource

import (
	"errors"
	"slices"

	"spile/core/connect"
	"spile/sap/diagnosis"
	"spile/sap/rfc"
	"spile/sap/rfc/soap"
	"spile/sap/saplogon"
	"spile/sap/setup"
	"spile/sap/tables"
	"spile/sap/web"
)

// Connector opens systems that are reached through RFC.
var Connector = connect.Connector[connect.Source]{
	Type: "rfc", Label: "RFC", Account: account, Open: open, Directory: saplogon.Directory,
	Settings: slices.Concat(transportSettings, serverSettings, logonSettings, sdkSettings, readSettings, reportSettings,
		setup.RetrySettings, web.Settings(setup.OverHTTP), setup.TimeoutSettings(setup.Remote), setup.DemoSettings()),
}

var transportSettings = connect.Settings{
	setup.Transport("http is SAP's SOAP service; sdk is SAP's RFC library", setup.OverHTTP.Value, setup.OverSDK.Value),
	setup.URL,
}

var logonSettings = connect.Settings{
	{Key: "client", Label: "Client", Kind: connect.DigitsSetting, Max: 3, Required: true, When: setup.Remote,
		Help: "the SAP client, such as 100"},
	{Key: "user", Label: "User", Kind: connect.NameSetting, When: setup.Remote,
		Help: "the SAP user; leave it out to log on with a client certificate or SNC"},
	{Key: "password", Label: "Password", Secret: true, When: setup.Remote,
		Help: "kept in the keyring, or in the environment variable that password_env names"},
	setup.Language,
	setup.Slots,
}

var readSettings = connect.Settings{
	{Key: "read_module", Label: "Read module", Kind: connect.NameSetting, Default: tables.StandardModule,
		Help: "the function module that reads tables, such as /SAPDS/RFC_READ_TABLE2"},
	{Key: "read_width", Label: "Row width", Kind: connect.IntegerSetting, Min: 64, Max: 30000,
		Help: "the characters in a row of a read module of your own; otherwise 512"},
	{Key: "page_rows", Label: "Page rows", Kind: connect.IntegerSetting, Min: 1, Max: 1_000_000, Default: "20000",
		Help: "the most rows that one call asks for"},
	{Key: "smart_extraction", Label: "Smart Extraction", Kind: connect.BoolSetting, Default: "true",
		Help: "split reads along number range intervals"},
	{Key: "number_range_objects", Label: "Number range objects", Kind: connect.PairsSetting,
		Help: "further data elements with their number range objects, such as ZDOCNR=ZDOC"},
}

func account(values connect.Values) string {
	if values["transport"] == setup.OverSDK.Value {
		return sdkAccount(values)
	}
	return setup.Account(values["user"], values)
}

func open(config connect.Config) (connect.Source, error) {
	served, err := setup.Reach(config)
	if err != nil {
		return nil, err
	}
	values := served.Values
	transport, err := openTransport(served)
	if err != nil {
		return nil, errors.Join(err, served.Close())
	}
	client := rfc.NewClient(transport, config.Slots, setup.Retry(values))
	source := tables.New(client, tables.Options{
		Client: values["client"], User: values["user"], Language: values["language"],
		Module: values["read_module"], Width: values.Int("read_width"), PageRows: values.Int("page_rows"),
		SmartExtraction: values.Bool("smart_extraction"), NumberObjects: values.Pairs("number_range_objects"),
	})
	able := withReports(source, client, values)
	return diagnosed{able, diagnosis.System{Client: client, Tables: source, Reports: able.Runner}}, nil
}

type diagnosed struct {
	system
	connect.Diagnostics
}

func openTransport(served connect.Served) (rfc.Transport, error) {
	switch served.Values["transport"] {
	case setup.InDemo.Value:
		return openDemo(served)
	case setup.OverSDK.Value:
		return openSDK(served.Values)
	}
	return openHTTP(served.Values)
}

func openHTTP(values connect.Values) (rfc.Transport, error) {
	if values["user"] == "" && values["client_certificate"] == "" {
		return nil, errors.New("the system needs a user or a client_certificate")
	}
	client, err := web.NewClient(values)
	if err != nil {
		return nil, err
	}
	return soap.New(client, soapLogon(values))
}

func soapLogon(values connect.Values) soap.Logon {
	return soap.Logon{
		URL: values["url"], Client: values["client"], Language: values["language"],
		User: values["user"], Password: values["password"],
	}
}
