package snowflake

import (
	"context"

	"spile/core/connect"
)

// ByHand runs statements as a user would, in a database unless that is empty.
func ByHand(ctx context.Context, d connect.Destination, database string, statements ...string) error {
	db, err := d.(*destination).account.open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if database != "" {
		if err := db.use(ctx, database, false); err != nil {
			return err
		}
	}
	return db.link.Exec(ctx, statements...)
}

// KeepSessions makes a destination treat its sessions as after a browser sign-in.
func KeepSessions(d connect.Destination) { d.(*destination).account.keep = true }

// Address returns where a destination would connect.
func Address(d connect.Destination) (url, account string) {
	a := d.(*destination).account
	return a.address.String(), a.name
}
