// Package onelaketest has what the tests of Lakehouse and Mirror share: a
// stand-in for OneLake, stores that fail on demand, and readers that others wrote.
package onelaketest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"spile/dest/desttest"
	"spile/dest/onelake"
)

// The one item that a server has. The blank makes sure that paths are escaped.
const (
	Workspace = "Audit team"
	Item      = "sap.Item"
)

// Token is a credential that always has the same token.
type Token string

// GetToken implements azcore.TokenCredential.
func (t Token) GetToken(context.Context, policy.TokenRequestOptions) (azcore.AccessToken, error) {
	return azcore.AccessToken{Token: string(t), ExpiresOn: time.Now().Add(time.Hour)}, nil
}

// Contributor may write to a server's item.
const Contributor Token = "contributor"

// Server answers the Blob and DFS calls that Spile makes, on two loopback ports,
// as Microsoft documents them. Any other call fails the test.
type Server struct {
	Faults
	// Dir holds the item's files.
	Dir     string
	Address onelake.Address
	Options onelake.Options
	// FailReads makes steps of the requests that change nothing.
	FailReads bool
	// Before, if set, sees each request first.
	Before func(*http.Request)

	t      testing.TB
	mu     sync.Mutex
	blocks map[string][]byte
}

// NewServer returns a server that stops with the test.
func NewServer(t testing.TB) *Server {
	s := &Server{Dir: t.TempDir(), t: t, blocks: map[string][]byte{}}
	for _, managed := range []string{"Tables", "Files"} {
		if err := os.Mkdir(filepath.Join(s.Dir, managed), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	blob, dfs := httptest.NewTLSServer(s.handler(s.blob)), httptest.NewTLSServer(s.handler(s.dfs))
	t.Cleanup(blob.Close)
	t.Cleanup(dfs.Close)
	s.Address = onelake.Address{Blob: blob.URL, DFS: dfs.URL, Workspace: Workspace, Item: Item}
	transport := blob.Client().Transport.(*http.Transport)
	transport.MaxIdleConnsPerHost = 16
	s.Options = onelake.Options{Transport: transport, RetryDelay: time.Microsecond}
	return s
}

// Store returns the server's item, as a contributor reaches it.
func (s *Server) Store() onelake.Store {
	store, err := onelake.Connect(s.Address, Contributor, s.Options)
	if err != nil {
		s.t.Fatal(err)
	}
	return store
}

// reply is a status with an error code or a body.
type reply struct {
	status int
	code   string
	body   []byte
}

func refuse(status int, code string) reply { return reply{status: status, code: code} }

func (s *Server) handler(api func(*http.Request) reply) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := s.answer(r, api)
		if answer.code != "" {
			w.Header().Set("x-ms-error-code", answer.code)
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(answer.body)))
		w.WriteHeader(answer.status)
		_, _ = w.Write(answer.body) // the client may have gone
	})
}

func (s *Server) answer(r *http.Request, api func(*http.Request) reply) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Before != nil {
		s.Before(r)
	}
	switch workspace, _, _ := strings.Cut(r.URL.Path[1:], "/"); {
	case r.Header.Get("Authorization") != "Bearer "+string(Contributor):
		return refuse(http.StatusForbidden, "Forbidden")
	case r.Header.Get("x-ms-version") == "":
		return s.unexpected(r)
	case workspace != Workspace:
		return refuse(http.StatusNotFound, "WorkspaceNotFound")
	}
	if r.Method == http.MethodGet && !s.FailReads {
		return api(r)
	}
	switch s.next() {
	case desttest.Refused:
		return refuse(http.StatusServiceUnavailable, "ServerBusy")
	case desttest.ReplyLost:
		api(r)
		return refuse(http.StatusInternalServerError, "OperationTimedOut")
	}
	return api(r)
}

func (s *Server) unexpected(r *http.Request) reply {
	s.t.Errorf("OneLake would not take %s %s", r.Method, r.URL)
	return refuse(http.StatusBadRequest, "UnsupportedOperation")
}

func (s *Server) failed(err error) reply {
	s.t.Error(err)
	return refuse(http.StatusInternalServerError, "InternalError")
}

// local returns where a request's path lies. Only what is below the item's own
// folders may be changed.
func (s *Server) local(path string) (local string, ok bool) {
	within, ok := strings.CutPrefix(path, "/"+Workspace+"/"+Item+"/")
	managed, below, _ := strings.Cut(within, "/")
	return filepath.Join(s.Dir, within), ok && (managed == "Tables" || managed == "Files") && filepath.IsLocal(below)
}
