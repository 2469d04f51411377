package sqlserver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"spile/core/connect"
)

const (
	databaseScope = "https://database.windows.net/.default"
	// signInWait ends a prompt that nobody answers, as in a scheduled run.
	signInWait = 5 * time.Minute
	// tokenMargin is how long before its end a token is renewed.
	tokenMargin = 5 * time.Minute
)

// identity is who signs in to Entra, and how.
type identity struct{ auth, tenant, client, secret string }

// signIns keeps a [signIn] for each identity, since a destination is opened anew
// for every run and every page of the grid.
var signIns sync.Map

func entraToken(values connect.Values) (func(context.Context) (string, error), error) {
	id := identity{values["auth"], values["tenant_id"], values["client_id"], values["client_secret"]}
	credential, err := id.credential()
	if err != nil {
		return nil, err
	}
	kept, _ := signIns.LoadOrStore(id, newSignIn(credential))
	return kept.(*signIn).get, nil
}

// credential never returns the default chain, which would probe the network.
func (id identity) credential() (azcore.TokenCredential, error) {
	client := azcore.ClientOptions{Telemetry: policy.TelemetryOptions{Disabled: true}}
	switch {
	case id.auth == azureCLI:
		return azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: id.tenant})
	case id.auth == browser:
		return azidentity.NewInteractiveBrowserCredential(&azidentity.InteractiveBrowserCredentialOptions{ClientOptions: client, TenantID: id.tenant})
	case id.tenant == "":
		return nil, errors.New("a service principal needs the setting tenant_id")
	}
	return azidentity.NewClientSecretCredential(id.tenant, id.client, id.secret, &azidentity.ClientSecretCredentialOptions{ClientOptions: client})
}

// signIn asks for one token at a time, and keeps it while it lasts.
type signIn struct {
	credential azcore.TokenCredential
	turn       chan struct{}
	token      azcore.AccessToken
}

func newSignIn(credential azcore.TokenCredential) *signIn {
	return &signIn{credential: credential, turn: make(chan struct{}, 1)}
}

func (s *signIn) get(ctx context.Context) (string, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if time.Until(s.token.ExpiresOn) > tokenMargin {
		return s.token.Token, nil
	}
	prompt, cancel := context.WithTimeout(ctx, signInWait)
	defer cancel()
	token, err := s.credential.GetToken(prompt, policy.TokenRequestOptions{Scopes: []string{databaseScope}})
	failure, failed := errors.AsType[*azidentity.AuthenticationFailedError](err)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case failed && failure.RawResponse != nil && failure.RawResponse.StatusCode < http.StatusInternalServerError:
		return "", fmt.Errorf("%w by Microsoft Entra: %w", connect.ErrLogonRefused, err)
	case err != nil:
		return "", fmt.Errorf("%w: sign in to Microsoft Entra: %w", connect.ErrUnavailable, err)
	}
	s.token = token
	return token.Token, nil
}
