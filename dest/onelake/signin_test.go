package onelake

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"spile/core/connect"
	"spile/dest/entra"
)

// directory answers within the process, in place of any network.
type directory struct{ asked int }

func (e *directory) Do(r *http.Request) (*http.Response, error) {
	const tenant = "https://login.microsoftonline.com/tenant"
	w := httptest.NewRecorder()
	switch {
	case strings.HasSuffix(r.URL.Path, "/discovery/instance"):
		fmt.Fprintf(w, `{"tenant_discovery_endpoint": "%s/v2.0/.well-known/openid-configuration"}`, tenant)
	case strings.HasSuffix(r.URL.Path, "/openid-configuration"):
		fmt.Fprintf(w, `{"token_endpoint": "%[1]s/token", "authorization_endpoint": "%[1]s/authorize", "issuer": "%[1]s/v2.0"}`, tenant)
	case r.URL.String() == tenant+"/token" && r.FormValue("client_secret") == "right" && strings.Contains(r.FormValue("scope"), storageScope):
		e.asked++
		fmt.Fprint(w, `{"access_token": "token", "expires_in": 3600, "token_type": "Bearer"}`)
	default:
		e.asked++
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"error": "invalid_client"}`)
	}
	reply := w.Result()
	reply.Request = r
	return reply, nil
}

func principal(t *testing.T, secret string) (*entra.SignIn, *directory) {
	server := &directory{}
	credential, err := entra.Identity{Auth: entra.ServicePrincipal, Tenant: "tenant", Client: "app", Secret: secret}.Credential(azcore.ClientOptions{Transport: server})
	if err != nil {
		t.Fatal(err)
	}
	return entra.New(credential, storageScope), server
}

func TestOneSignInServesAllCalls(t *testing.T) {
	credential, server := principal(t, "right")
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() {
			token, err := credential.GetToken(t.Context(), policy.TokenRequestOptions{Scopes: []string{"what a challenge asks for"}})
			if err != nil || token.Token != "token" {
				t.Errorf("got %q, %v", token.Token, err)
			}
		})
	}
	if calls.Wait(); server.asked != 1 {
		t.Errorf("Entra was asked %d times", server.asked)
	}
	first, err := entra.For(connect.Values{"auth": entra.Browser}, storageScope)
	if second, _ := entra.For(connect.Values{"auth": entra.Browser}, storageScope); err != nil || first != second {
		t.Errorf("a destination that is opened again signs in again (%v)", err)
	}
	if other, _ := entra.For(connect.Values{"auth": entra.Browser}, "another scope"); other == first {
		t.Error("a token would be sent to another service than its own")
	}
}

func TestRefusedSignInIsNotRepeated(t *testing.T) {
	credential, server := principal(t, "hunter2")
	lake := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request went out without a token") }))
	defer lake.Close()
	store, err := Connect(Address{Blob: lake.URL, DFS: lake.URL, Workspace: "w", Item: "i"}, credential, Options{Transport: lake.Client().Transport})
	if err != nil {
		t.Fatal(err)
	}
	err = store.Probe(t.Context(), "Tables")
	if !errors.Is(err, connect.ErrLogonRefused) || strings.Contains(err.Error(), "hunter2") || server.asked != 1 {
		t.Fatalf("after %d tries: %v", server.asked, err)
	}
}
