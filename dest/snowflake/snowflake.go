// Package snowflake is the destination for Snowflake.
package snowflake

import (
	"context"
	"fmt"
	"strings"

	"spile/core/connect"
	"spile/dest/sqldest"
)

// The ways to sign in.
const (
	keyPair = "key-pair"
	token   = "token"
	browser = "browser"
)

var withKeyPair = connect.When{Key: "auth", Value: keyPair}

// Connector makes Snowflake destinations.
var Connector = connect.Connector[connect.Destination]{
	Type:  "snowflake",
	Label: "Snowflake",
	Settings: connect.Settings{
		{Key: "account", Label: "Account", Required: true, Help: "The account identifier, such as myorg-audit, or the account's address."},
		{Key: "user", Label: "User", Required: true, Help: "The login name."},
		{Key: "warehouse", Label: "Warehouse", Help: "If it is not the user's default."},
		{Key: "role", Label: "Role", Help: "If it is not the user's default."},
		{
			Key: "auth", Label: "Sign-in", Kind: connect.ChoiceSetting, Default: keyPair, Choices: []string{keyPair, token, browser},
			Help: "Scheduled runs need key-pair or token.",
		},
		{Key: "key_file", Label: "Private key file", Kind: connect.PathSetting, Required: true, When: withKeyPair, Help: "An RSA key in PEM form, such as rsa_key.p8."},
		{Key: "key_encrypted", Label: "The key has a passphrase", Kind: connect.BoolSetting, Default: "false", When: withKeyPair, Help: "Its first line then says ENCRYPTED."},
		{
			Key: "passphrase", Label: "Passphrase", Secret: true, When: connect.When{Key: "key_encrypted", Value: "true"},
			Help: "Kept in the keyring, or in the environment variable that passphrase_env names.",
		},
		{
			Key: "token", Label: "Access token", Secret: true, When: connect.When{Key: "auth", Value: token},
			Help: "A programmatic access token. Kept in the keyring, or in the environment variable that token_env names.",
		},
		{Key: "url", Label: "Address", Kind: connect.URLSetting, Help: "If it does not follow from the account."},
		{Key: "timeout", Label: "Time-out", Kind: connect.DurationSetting, Default: "30s", Help: "How long to go on trying to connect."},
		{
			Key: "lock_wait", Label: "Wait for locks", Kind: connect.DurationSetting, Default: "10m",
			Help: "How long to wait for another publish in the same database.",
		},
	},
	Account: func(values connect.Values) string {
		if values["auth"] != token && (values["auth"] != keyPair || !values.Bool("key_encrypted")) {
			return ""
		}
		if address, _, err := locate(values); err == nil {
			return values["user"] + "@" + address.Host
		}
		return values["user"] + "@" + strings.ToLower(values["account"])
	},
	Open: func(config connect.Config) (connect.Destination, error) {
		a, err := newAccount(config.Values)
		if err != nil {
			return nil, fmt.Errorf("destination %s: %w", config.Name, err)
		}
		return &destination{sqldest.Destination{Dialect: dialect{}, Enter: sqldest.UntilRefused(a.enter)}, a}, nil
	},
}

type destination struct {
	sqldest.Destination
	account *account
}

var _ connect.Scanner = (*destination)(nil)

// Test implements [connect.Destination]. It writes nothing, since the databases
// are named by Tasks, but makes sure that there is a warehouse to write with.
func (d *destination) Test(ctx context.Context) error {
	db, err := d.account.open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.link.Strings(ctx, "SELECT CURRENT_WAREHOUSE(), CURRENT_ROLE()")
	if err == nil && rows[0][0] == "" {
		return fmt.Errorf("the role %s has no warehouse: name one in the setting warehouse, and grant the role USAGE on it", rows[0][1])
	}
	return err
}
