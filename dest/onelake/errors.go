package onelake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"

	"spile/core/connect"
	"spile/dest/entra"
)

// explain turns the failure of a request about a path into an error of [Store].
func (r *remote) explain(ctx context.Context, name string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[entra.Error](err); ok && failure.Refused() {
		return fmt.Errorf("%w: %w\ncheck the sign-in settings, and whether the secret has expired", connect.ErrLogonRefused, failure)
	}
	reply, ok := errors.AsType[*azcore.ResponseError](err)
	if !ok {
		return fmt.Errorf("%w: %s: %s", connect.ErrUnavailable, r, err.Error())
	}
	switch reply.ErrorCode {
	case "BlobNotFound", "PathNotFound", "SourcePathNotFound":
		return fmt.Errorf("%s/%s: %w", r, name, fs.ErrNotExist)
	case "BlobAlreadyExists", "PathAlreadyExists", "ConditionNotMet", "DirectoryNotEmpty":
		return fmt.Errorf("%s/%s: %w", r, name, fs.ErrExist)
	}
	said := fmt.Sprintf("OneLake answered %d %s for %s/%s", reply.StatusCode, reply.ErrorCode, r, name)
	switch status := reply.StatusCode; {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w: %s: check that tenant_id is the workspace's", connect.ErrLogonRefused, said)
	case status == http.StatusForbidden:
		return fmt.Errorf("%s: the account needs the role Contributor in the workspace, "+
			"and the tenant must let apps outside Fabric use OneLake", said)
	case status == http.StatusNotFound:
		return fmt.Errorf("%s: check the workspace and the item in url", said)
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests,
		status == http.StatusRequestTimeout, status == http.StatusConflict: // a conflict is a file in use
		return fmt.Errorf("%w: %s", connect.ErrUnavailable, said)
	}
	return errors.New(said)
}
