package onelake

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
)

const dfsVersion = "2021-06-08"

func (r *remote) escaped(name string) string {
	return (&url.URL{Path: "/" + path.Join(r.address.Workspace, r.address.Item, name)}).EscapedPath()
}

// call sends a DFS request without a body, again for as long as the reply says
// that there is more to do.
func (r *remote) call(ctx context.Context, method, name string, query url.Values, header http.Header) error {
	for {
		request, err := runtime.NewRequest(ctx, method, r.address.DFS+r.escaped(name))
		if err != nil {
			return err
		}
		request.Raw().URL.RawQuery = query.Encode()
		request.Raw().Header.Set("x-ms-version", dfsVersion)
		maps.Copy(request.Raw().Header, header)
		reply, err := r.dfs.Do(request)
		if err != nil {
			return r.explain(ctx, name, err)
		}
		if !runtime.HasStatusCode(reply, http.StatusOK, http.StatusCreated, http.StatusAccepted) {
			err = runtime.NewResponseError(reply)
		}
		more := reply.Header.Get("x-ms-continuation")
		if err = errors.Join(err, reply.Body.Close()); err != nil || more == "" {
			return r.explain(ctx, name, err)
		}
		query.Set("continuation", more)
	}
}

func (r *remote) Rename(ctx context.Context, from, to string) error {
	return r.call(ctx, http.MethodPut, to, url.Values{}, http.Header{"X-Ms-Rename-Source": {r.escaped(from)}, "If-None-Match": {"*"}})
}

func (r *remote) RemoveAll(ctx context.Context, dir string) error {
	return unlessMissing(r.call(ctx, http.MethodDelete, dir, url.Values{"recursive": {"true"}}, nil))
}

func (r *remote) RemoveEmpty(ctx context.Context, dir string) error {
	if err := r.call(ctx, http.MethodDelete, dir, url.Values{"recursive": {"false"}}, nil); !errors.Is(err, fs.ErrExist) {
		return unlessMissing(err)
	}
	return nil
}
