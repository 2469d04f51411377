// Package entra signs in to Microsoft Entra, for SQL Server and OneLake.
package entra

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

// The ways to sign in.
const (
	Browser          = "browser"
	ServicePrincipal = "service-principal"
	AzureCLI         = "azure-cli"
	DeviceCode       = "device-code"
)

const (
	// signInWait ends a prompt that nobody answers, as in a scheduled run.
	signInWait = 5 * time.Minute
	// tokenMargin is how long before its end a token is renewed.
	tokenMargin = 5 * time.Minute
)

// Identity is who signs in, how, and to what.
type Identity struct{ Auth, Tenant, Client, Secret, Scope string }

// signIns keeps a [SignIn] for each identity, since a destination is opened
// anew for every run and every page of the grid.
var signIns sync.Map

// For returns the process's sign-in for a destination's settings.
func For(values connect.Values, scope string) (*SignIn, error) {
	id := Identity{values["auth"], values["tenant_id"], values["client_id"], values["client_secret"], scope}
	credential, err := id.Credential(azcore.ClientOptions{Telemetry: policy.TelemetryOptions{Disabled: true}})
	if err != nil {
		return nil, err
	}
	kept, _ := signIns.LoadOrStore(id, New(credential, scope))
	return kept.(*SignIn), nil
}

// Credential never returns the default chain, which would probe the network.
func (id Identity) Credential(client azcore.ClientOptions) (azcore.TokenCredential, error) {
	switch id.Auth {
	case ServicePrincipal:
		if id.Tenant == "" {
			return nil, errors.New("a service principal needs the setting tenant_id")
		}
		return azidentity.NewClientSecretCredential(id.Tenant, id.Client, id.Secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: client})
	case AzureCLI:
		return azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: id.Tenant})
	case DeviceCode:
		return azidentity.NewDeviceCodeCredential(&azidentity.DeviceCodeCredentialOptions{
			ClientOptions: client, TenantID: id.Tenant,
			UserPrompt: func(_ context.Context, prompt azidentity.DeviceCodeMessage) error {
				_, err := fmt.Fprintln(os.Stderr, prompt.Message)
				return err
			},
		})
	}
	return azidentity.NewInteractiveBrowserCredential(&azidentity.InteractiveBrowserCredentialOptions{ClientOptions: client, TenantID: id.Tenant})
}

// SignIn asks for one token at a time, and keeps it while it lasts.
type SignIn struct {
	scope      string
	credential azcore.TokenCredential
	turn       chan struct{}
	token      azcore.AccessToken
}

// New returns a sign-in that has no token yet.
func New(credential azcore.TokenCredential, scope string) *SignIn {
	return &SignIn{scope: scope, credential: credential, turn: make(chan struct{}, 1)}
}

// GetToken returns a token for the sign-in's scope, whatever a server's challenge asked for.
func (s *SignIn) GetToken(ctx context.Context, _ policy.TokenRequestOptions) (azcore.AccessToken, error) {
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
	token, err := s.credential.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{s.scope}})
	if err != nil {
		return token, Error{cause: err, unanswered: ctx.Err() != nil}
	}
	s.token = token
	return token, nil
}

// Error is a sign-in that failed.
type Error struct {
	cause      error
	unanswered bool
}

func (e Error) Error() string { return "sign in to Microsoft Entra: " + e.cause.Error() }

// NonRetriable keeps Azure's pipeline from prompting again.
func (Error) NonRetriable() {}

// Refused reports whether Entra said no, or the user nothing.
func (e Error) Refused() bool {
	failure, ok := errors.AsType[*azidentity.AuthenticationFailedError](e.cause)
	if !ok || failure.RawResponse == nil {
		return e.unanswered
	}
	status := failure.RawResponse.StatusCode
	return status < http.StatusInternalServerError && status != http.StatusTooManyRequests
}
