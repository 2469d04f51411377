package onelake

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
)

// remote is an item in OneLake. Files go through the Blob API, and only renames
// and folders through DFS.
type remote struct {
	address Address
	blobs   *container.Client
	dfs     runtime.Pipeline
}

// Options changes how OneLake is called. The zero value suits the real service.
type Options struct {
	Transport http.RoundTripper
	// RetryDelay is the first pause before a request is repeated.
	RetryDelay time.Duration
}

// blockSize is the largest file that is sent in one request.
const blockSize = 8 << 20

// Connect returns the store of an item. It contacts nothing.
func Connect(address Address, credential azcore.TokenCredential, options Options) (Store, error) {
	client := azcore.ClientOptions{
		Transport: &http.Client{
			Transport:     options.Transport,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		Retry:     policy.RetryOptions{RetryDelay: options.RetryDelay, TryTimeout: 10 * time.Minute},
		Telemetry: policy.TelemetryOptions{Disabled: true},
	}
	blobs, err := container.NewClient(address.Blob+"/"+url.PathEscape(address.Workspace), credential, &container.ClientOptions{ClientOptions: client})
	if err != nil {
		return nil, err
	}
	bearer := runtime.NewBearerTokenPolicy(credential, []string{storageScope}, nil)
	return &remote{address, blobs, runtime.NewPipeline("spile", "", runtime.PipelineOptions{PerRetry: []policy.Policy{bearer}}, &client)}, nil
}

func (r *remote) String() string {
	return r.address.DFS + "/" + r.address.Workspace + "/" + r.address.Item
}

func (r *remote) Local(string) string { return "" }

func (r *remote) blob(name string) *blockblob.Client {
	return r.blobs.NewBlockBlobClient(path.Join(r.address.Item, name))
}

func (r *remote) Probe(ctx context.Context, dir string) error {
	probe := path.Join(dir, TempPrefix+rand.Text()[:12])
	if _, err := Claim(ctx, r, probe, []byte("test")); err != nil {
		return err
	}
	return r.Remove(ctx, probe)
}

func (r *remote) List(ctx context.Context, dir string) ([]Entry, error) {
	var entries []Entry
	prefix := path.Join(r.address.Item, dir) + "/"
	for pages := r.blobs.NewListBlobsHierarchyPager("/", &container.ListBlobsHierarchyOptions{Prefix: &prefix}); pages.More(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, unlessMissing(r.explain(ctx, dir, err))
		}
		if page.Segment == nil {
			continue
		}
		for _, folder := range page.Segment.BlobPrefixes {
			entries = append(entries, Entry{Name: path.Base(value(folder.Name)), IsDir: true})
		}
		for _, file := range page.Segment.BlobItems {
			if name := value(file.Name); !strings.HasSuffix(name, "/") {
				entries = append(entries, Entry{Name: path.Base(name), Modified: value(value(file.Properties).LastModified)})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

func value[T any](pointer *T) (v T) {
	if pointer != nil {
		return *pointer
	}
	return v
}

func (r *remote) Read(ctx context.Context, name string, out io.Writer) error {
	reply, err := r.blob(name).DownloadStream(ctx, nil)
	if err != nil {
		return r.explain(ctx, name, err)
	}
	body := reply.NewRetryReader(ctx, nil)
	_, err = io.Copy(out, body)
	return r.explain(ctx, name, errors.Join(err, body.Close()))
}

func (r *remote) Create(ctx context.Context, name string, content io.Reader) error {
	absent := &blob.AccessConditions{ModifiedAccessConditions: &blob.ModifiedAccessConditions{IfNoneMatch: new(azcore.ETagAny)}}
	_, err := r.blob(name).UploadStream(ctx, content, &blockblob.UploadStreamOptions{BlockSize: blockSize, Concurrency: 4, AccessConditions: absent})
	return r.explain(ctx, name, err)
}

func (r *remote) Replace(ctx context.Context, name string, content []byte) error {
	_, err := r.blob(name).Upload(ctx, streaming.NopCloser(bytes.NewReader(content)), nil)
	return r.explain(ctx, name, err)
}

func (r *remote) Remove(ctx context.Context, name string) error {
	_, err := r.blob(name).Delete(ctx, nil)
	return unlessMissing(r.explain(ctx, name, err))
}
