package onelake_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"spile/core/connect"
	"spile/dest/desttest"
	"spile/dest/onelake"
	"spile/dest/onelake/onelaketest"
)

var must, wantError = onelaketest.Must, onelaketest.WantError

func eachStore(t *testing.T, test func(*testing.T, onelake.Store)) {
	t.Run("folder", func(t *testing.T) { test(t, onelake.Folder(filepath.Join(t.TempDir(), "new"))) })
	t.Run("OneLake", func(t *testing.T) { test(t, onelaketest.NewServer(t).Store()) })
}

func names(t *testing.T, store onelake.Store, dir string) (all []string) {
	entries, err := store.List(t.Context(), dir)
	must(t, err)
	for _, entry := range entries {
		all = append(all, entry.Name)
	}
	return all
}

func TestOneOfManyWritersWins(t *testing.T) {
	eachStore(t, func(t *testing.T, store onelake.Store) {
		var writers sync.WaitGroup
		var winners atomic.Int32
		for i := range 16 {
			writers.Go(func() {
				if won, err := onelake.Claim(t.Context(), store, "Tables/T/0.json", fmt.Append(nil, i)); err != nil {
					t.Error(err)
				} else if won {
					winners.Add(1)
				}
			})
		}
		writers.Wait()
		if left := names(t, store, "Tables/T"); winners.Load() != 1 || len(left) != 1 {
			t.Fatalf("%d writers won, and left %v", winners.Load(), left)
		}
	})
}

func TestFilesAndFolders(t *testing.T) {
	eachStore(t, func(t *testing.T, store onelake.Store) {
		ctx, large := t.Context(), bytes.Repeat([]byte("0123456789abcde"), 600_000) // two blocks
		const dir = "Files/ä #%+?"
		must(t, store.Create(ctx, dir+"/a", bytes.NewReader(large)))
		must(t, store.Create(ctx, dir+"/b", strings.NewReader("b")))
		wantError(t, store.Rename(ctx, dir+"/a", dir+"/b"), fs.ErrExist, "")
		must(t, store.Rename(ctx, dir+"/a", dir+"/c"))
		wantError(t, store.Rename(ctx, dir+"/a", dir+"/d"), fs.ErrNotExist, "")
		must(t, store.RemoveEmpty(ctx, dir))
		if got, err := onelake.ReadAll(ctx, store, dir+"/c"); err != nil || !bytes.Equal(got, large) {
			t.Fatalf("read %d bytes of %d: %v", len(got), len(large), err)
		}
		for range 2 {
			must(t, errors.Join(store.RemoveAll(ctx, dir), store.Remove(ctx, dir+"/b"), store.RemoveEmpty(ctx, dir), store.Probe(ctx, "Files")))
		}
		if left := names(t, store, "Files"); len(left) > 0 {
			t.Fatalf("%v is left", left)
		}
	})
}

func TestProbeMakesNoFolder(t *testing.T) {
	parent := t.TempDir()
	must(t, onelake.Folder(filepath.Join(parent, "lake")).Probe(t.Context(), "Tables"))
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Fatalf("%v is left", left)
	}
	must(t, os.WriteFile(filepath.Join(parent, "lake"), nil, 0o666))
	wantError(t, onelake.Folder(filepath.Join(parent, "lake")).Probe(t.Context(), "Tables"), nil, "cannot be written to")
}

func TestRefusalsNameTheRemedy(t *testing.T) {
	server := onelaketest.NewServer(t)
	list := func(address onelake.Address, token onelaketest.Token) error {
		store, err := onelake.Connect(address, token, server.Options)
		must(t, err)
		_, err = store.List(t.Context(), "Tables")
		return err
	}
	wantError(t, list(server.Address, "viewer"), nil, "role Contributor")
	noItem, noWorkspace := server.Address, server.Address
	noItem.Item, noWorkspace.Workspace = "other", "other"
	wantError(t, list(noItem, onelaketest.Contributor), nil, "check the workspace and the item")
	wantError(t, list(noWorkspace, onelaketest.Contributor), nil, "check the workspace and the item")

	server.FailReads = true
	server.Fail(1, desttest.Refused)
	must(t, list(server.Address, onelaketest.Contributor))
	server.Lasting = true
	server.Fail(1, desttest.Refused)
	wantError(t, list(server.Address, onelaketest.Contributor), connect.ErrUnavailable, "503 ServerBusy")
}

func TestRedirectIsNotFollowed(t *testing.T) {
	server := onelaketest.NewServer(t)
	server.Before = func(*http.Request) { t.Error("the redirect was followed") }
	moved := httptest.NewTLSServer(http.RedirectHandler(server.Address.Blob, http.StatusTemporaryRedirect))
	defer moved.Close()
	store, err := onelake.Connect(onelake.Address{Blob: moved.URL, DFS: moved.URL, Workspace: "w", Item: "i"}, onelaketest.Contributor, server.Options)
	must(t, err)
	wantError(t, store.Remove(t.Context(), "Tables/a"), nil, "307")
	wantError(t, store.RemoveAll(t.Context(), "Tables/a"), nil, "307")
}
