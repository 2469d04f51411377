package onelake

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"spile/core/connect"
)

const (
	storageScope = "https://storage.azure.com/.default"
	// signInWait ends a prompt that nobody answers, as in a scheduled run.
	signInWait = 5 * time.Minute
	// tokenMargin is how long before its end a token is renewed.
	tokenMargin = 5 * time.Minute
)

// identity is who signs in, and how.
type identity struct{ auth, tenant, client, secret string }

// signIns keeps a [signIn] for each identity, since a destination is opened
// anew for every run and every page of the grid.
var signIns sync.Map

func signInFor(values connect.Values) (azcore.TokenCredential, error) {
	id := identity{values["auth"], values["tenant_id"], values["client_id"], values["client_secret"]}
	credential, err := id.credential(azcore.ClientOptions{Telemetry: policy.TelemetryOptions{Disabled: true}})
	if err != nil {
		return nil, err
	}
	kept, _ := signIns.LoadOrStore(id, newSignIn(credential))
	return kept.(*signIn), nil
}

// credential never returns the default chain, which would probe the network.
func (id identity) credential(client azcore.ClientOptions) (azcore.TokenCredential, error) {
	switch id.auth {
	case servicePrincipal:
		if id.tenant == "" {
			return nil, errors.New("a service principal needs the setting tenant_id")
		}
		return azidentity.NewClientSecretCredential(id.tenant, id.client, id.secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: client})
	case azureCLI:
		return azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: id.tenant})
	case deviceCode:
		return azidentity.NewDeviceCodeCredential(&azidentity.DeviceCodeCredentialOptions{
			ClientOptions: client, TenantID: id.tenant,
			UserPrompt: func(_ context.Context, prompt azidentity.DeviceCodeMessage) error {
				_, err := fmt.Fprintln(os.Stderr, prompt.Message)
				return err
			},
		})
	}
	return azidentity.NewInteractiveBrowserCredential(&azidentity.InteractiveBrowserCredentialOptions{ClientOptions: client, TenantID: id.tenant})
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

// GetToken returns a token for storage, whatever a server's challenge asked for.
func (s *signIn) GetToken(ctx context.Context, _ policy.TokenRequestOptions) (azcore.AccessToken, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return azcore.AccessToken{}, ctx.Err()
	}
	if time.Until(s.token.ExpiresOn) > tokenMargin {
		return s.token, nil
	}
	ctx, cancel := context.WithTimeout(ctx, signInWait)
	defer cancel()
	token, err := s.credential.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{storageScope}})
	if err != nil {
		return token, signInError{cause: err, unanswered: ctx.Err() != nil}
	}
	s.token = token
	return token, nil
}

// signInError is a sign-in that failed.
type signInError struct {
	cause      error
	unanswered bool
}

func (e signInError) Error() string { return "sign in to Microsoft Entra: " + e.cause.Error() }

// NonRetriable keeps Azure's pipeline from prompting again.
func (signInError) NonRetriable() {}

// refused reports whether Entra said no, or the user nothing.
func (e signInError) refused() bool {
	failure, ok := errors.AsType[*azidentity.AuthenticationFailedError](e.cause)
	if !ok || failure.RawResponse == nil {
		return e.unanswered
	}
	status := failure.RawResponse.StatusCode
	return status < http.StatusInternalServerError && status != http.StatusTooManyRequests
}
