package sqlserver

import (
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"

	"spile/core/connect"
)

// ByHand runs statements in a database, as a user would.
func ByHand(ctx context.Context, d connect.Destination, database string, statements ...string) error {
	db, err := d.(*destination).server.open(ctx, database)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.link.Exec(ctx, statements...)
}

// StandForEntra has a credential answer for the browser sign-in of a tenant.
func StandForEntra(tenant string, credential azcore.TokenCredential) {
	signIns.Store(identity{auth: browser, tenant: tenant}, newSignIn(credential))
}

// Address returns where a destination would connect.
func Address(d connect.Destination) (host, instance string, port uint64) {
	config := d.(*destination).server.config
	return config.Host, config.Instance, config.Port
}
