// Package sqlserver is the destination for Microsoft SQL Server and Azure SQL.
package sqlserver

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"spile/core/connect"
	"spile/dest/entra"
	"spile/dest/sqldest"
)

// The ways to sign in, besides those of package entra.
const (
	password = "password"
	windows  = "windows"
)

// The kinds of encryption.
const (
	verified   = "verified"
	strict     = "strict"
	unverified = "unverified"
)

var (
	withPassword       = connect.When{Key: "auth", Value: password}
	asServicePrincipal = connect.When{Key: "auth", Value: entra.ServicePrincipal}
)

// Connector makes SQL Server destinations.
var Connector = connect.Connector[connect.Destination]{
	Type:  "sqlserver",
	Label: "SQL Server",
	Settings: connect.Settings{
		{Key: "server", Label: "Server", Required: true, Help: `Such as sql.example.com, sql.example.com,1433 or SQL01\AUDIT.`},
		{
			Key: "auth", Label: "Sign-in", Kind: connect.ChoiceSetting, Default: password,
			Choices: []string{password, windows, entra.Browser, entra.ServicePrincipal, entra.AzureCLI},
			Help:    "windows is the account that runs Spile. The last three sign in with Microsoft Entra.",
		},
		{Key: "user", Label: "User", Required: true, When: withPassword, Help: `An SQL login, or DOMAIN\name for a Windows account.`},
		{
			Key: "password", Label: "Password", Secret: true, When: withPassword,
			Help: "Kept in the keyring, or in the environment variable that password_env names.",
		},
		{Key: "client_id", Label: "Client ID", Required: true, When: asServicePrincipal, Help: "The application ID of the service principal."},
		{
			Key: "client_secret", Label: "Client secret", Secret: true, When: asServicePrincipal,
			Help: "Kept in the keyring, or in the environment variable that client_secret_env names.",
		},
		{Key: "tenant_id", Label: "Tenant ID", Help: "The Entra directory. A service principal needs it, and so does a guest."},
		{
			Key: "encryption", Label: "Encryption", Kind: connect.ChoiceSetting, Default: verified,
			Choices: []string{verified, strict, unverified},
			Help:    "strict is for servers that force it. unverified encrypts without checking the server's certificate.",
		},
		{
			Key: "ca_file", Label: "CA file", Kind: connect.PathSetting,
			Help: "The server's certificate or its issuer's, if this computer does not trust it already.",
		},
		{Key: "certificate_host", Label: "Name in the certificate", Help: "If it is not the server's name above."},
		{Key: "test_database", Label: "Database for the test", Help: "For an account that exists only in one database, as is usual in Azure SQL."},
		{Key: "timeout", Label: "Time-out", Kind: connect.DurationSetting, Default: "30s", Help: "How long connecting may take."},
		{
			Key: "lock_wait", Label: "Wait for locks", Kind: connect.DurationSetting, Default: "10m",
			Help: "How long to wait for another publish, or for a query that holds a table.",
		},
	},
	Account: account,
	Open: func(config connect.Config) (connect.Destination, error) {
		s, err := newServer(config.Values)
		if err != nil {
			return nil, fmt.Errorf("destination %s: %w", config.Name, err)
		}
		return &destination{sqldest.Destination{Dialect: dialect{}, Enter: sqldest.UntilRefused(s.enter)}, s}, nil
	},
}

func account(values connect.Values) string {
	switch values["auth"] {
	case password:
		return values["user"] + "@" + strings.ToLower(values["server"])
	case entra.ServicePrincipal: // the secret goes only to Entra
		return values["client_id"] + "@login.microsoftonline.com/" + values["tenant_id"]
	}
	return ""
}

type destination struct {
	sqldest.Destination
	server *server
}

var _ connect.Scanner = (*destination)(nil)

// oldest is the major version of SQL Server 2016.
const oldest = 13

// Test implements [connect.Destination]. It writes to a temporary table, since
// the databases are named by Tasks.
func (d *destination) Test(ctx context.Context) error {
	db, err := d.server.open(ctx, d.server.values["test_database"])
	if errors.Is(err, connect.ErrLogonRefused) && d.server.values["test_database"] == "" {
		return fmt.Errorf("%w\nan account that exists only in one database needs the setting test_database", err)
	} else if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.link.Strings(ctx, "SELECT CAST(SERVERPROPERTY(N'ProductVersion') AS nvarchar(128)), CAST(SERVERPROPERTY(N'EngineEdition') AS int)")
	if err != nil {
		return err
	}
	version, _, _ := strings.Cut(rows[0][0], ".")
	major, _ := strconv.Atoi(version)
	if edition, _ := strconv.Atoi(rows[0][1]); major < oldest && edition <= 4 { // Azure's editions stay at version 12
		return fmt.Errorf("the server has version %s, and Spile needs SQL Server 2016 or later", rows[0][0])
	}
	return db.link.Exec(ctx, "CREATE TABLE [#SPILE_TEST] ([C1] int NULL)")
}
