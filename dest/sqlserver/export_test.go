package sqlserver

import (
	"context"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"

	"spile/core/connect"
	"spile/dest/entra"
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

// StandForEntra has a credential answer for every sign-in of a test.
func StandForEntra(t *testing.T, credential azcore.TokenCredential) {
	var kept *entra.SignIn
	signInFor = func(_ connect.Values, scope string) (*entra.SignIn, error) {
		if kept == nil {
			kept = entra.New(credential, scope)
		}
		return kept, nil
	}
	t.Cleanup(func() { signInFor = entra.For })
}

// Address returns where a destination would connect.
func Address(d connect.Destination) (host, instance string, port uint64) {
	config := d.(*destination).server.config
	return config.Host, config.Instance, config.Port
}
