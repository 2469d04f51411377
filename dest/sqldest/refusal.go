package sqldest

import (
	"context"
	"errors"
	"sync"

	"spile/core/connect"
)

// Enter connects to a database, named in any letter case. If it is missing and
// create is not set, the error wraps [connect.ErrNoDatabase].
type Enter func(ctx context.Context, database string, create bool) (Database, error)

// UntilRefused signs in one at a time, and never again after a refusal. A Task
// with many systems would otherwise lock the account with one wrong password.
func UntilRefused(enter Enter) Enter {
	var (
		turn    sync.Mutex
		refusal error
	)
	return func(ctx context.Context, database string, create bool) (Database, error) {
		turn.Lock()
		defer turn.Unlock()
		if refusal != nil {
			return nil, refusal
		}
		db, err := enter(ctx, database, create)
		if errors.Is(err, connect.ErrLogonRefused) {
			refusal = err
		}
		return db, err
	}
}
