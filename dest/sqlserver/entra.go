package sqlserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"spile/core/connect"
	"spile/dest/entra"
)

const databaseScope = "https://database.windows.net/.default"

// signInFor is a variable so that a test can stand for the person who signs in.
var signInFor = entra.For

func entraToken(values connect.Values) (func(context.Context) (string, error), error) {
	signIn, err := signInFor(values, databaseScope)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (string, error) {
		token, err := signIn.GetToken(ctx, policy.TokenRequestOptions{})
		failure, failed := errors.AsType[entra.Error](err)
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case failed && failure.Refused():
			return "", fmt.Errorf("%w: %w", connect.ErrLogonRefused, err)
		case err != nil:
			return "", fmt.Errorf("%w: %w", connect.ErrUnavailable, err)
		}
		return token.Token, nil
	}, nil
}
