package onelaketest

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"

	"spile/dest/onelake"
)

// Azurite is an item in Microsoft's emulator of Blob storage.
type Azurite struct {
	Store onelake.Store
	// URL and Storage are how delta-rs reaches the item.
	URL     string
	Storage map[string]string
}

const azuriteAccount, azuriteKey, azuriteContainer = "onelake", "dGVzdGtleQ==", "workspace"

// StartAzurite skips the test without SPILE_PEER_AZURITE.
func StartAzurite(t testing.TB) Azurite {
	endpoint := runAzurite(t) + "/" + azuriteAccount
	key, err := container.NewSharedKeyCredential(azuriteAccount, azuriteKey)
	Must(t, err)
	client, err := container.NewClientWithSharedKeyCredential(endpoint+"/"+azuriteContainer, key, nil)
	Must(t, err)
	_, err = client.Create(t.Context(), nil)
	Must(t, err)
	signed, err := client.GetSASURL(sas.ContainerPermissions{Read: true, Write: true, Delete: true, List: true}, time.Now().Add(time.Hour), nil)
	Must(t, err)
	target, err := url.Parse(signed)
	Must(t, err)

	// Azurite has no Entra, so a proxy swaps Spile's token for a signature.
	target.Path = "/" + azuriteAccount
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Header.Del("Authorization")
	}})
	t.Cleanup(proxy.Close)
	address := onelake.Address{Blob: proxy.URL, DFS: proxy.URL, Workspace: azuriteContainer, Item: Item}
	store, err := onelake.Connect(address, Contributor, onelake.Options{Transport: proxy.Client().Transport.(*http.Transport)})
	Must(t, err)
	return Azurite{Store: flat{store}, URL: "azure://" + azuriteContainer + "/" + Item, Storage: map[string]string{
		"azure_storage_account_name": azuriteAccount, "azure_storage_account_key": azuriteKey, "azure_storage_endpoint": endpoint, "allow_http": "true",
	}}
}

var listening = regexp.MustCompile(`listens on (http://127\.0\.0\.1:\d+)`)

func runAzurite(t testing.TB) (address string) {
	script := os.Getenv("SPILE_PEER_AZURITE")
	if script == "" {
		t.Skip("SPILE_PEER_AZURITE is not set")
	}
	command := exec.CommandContext(t.Context(), "node", script, "--blobHost", "127.0.0.1", "--blobPort", "0",
		"--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent")
	command.Dir, command.Env, command.Stderr = t.TempDir(), append(os.Environ(), "AZURITE_ACCOUNTS="+azuriteAccount+":"+azuriteKey), os.Stderr
	out, err := command.StdoutPipe()
	Must(t, err)
	Must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // it is killed
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return match[1]
		}
	}
	t.Fatal("Azurite has not started")
	return ""
}

// flat deletes folders file by file, since Azurite has neither folders nor DFS.
type flat struct{ onelake.Store }

func (flat) RemoveEmpty(context.Context, string) error { return nil }

func (f flat) RemoveAll(ctx context.Context, dir string) error {
	entries, err := f.List(ctx, dir)
	for _, entry := range entries {
		remove := f.Remove
		if entry.IsDir {
			remove = f.RemoveAll
		}
		if err := remove(ctx, dir+"/"+entry.Name); err != nil {
			return err
		}
	}
	return err
}
