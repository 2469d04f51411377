//go:build console

package launch

import (
	"context"
	"io/fs"
	"time"

	"spile/core/access"
)

// Window is nil in the console program, which has no window.
var Window func(base access.Access, demoProject fs.FS, dir string) error

// Tray is nil in the console program, which has no tray.
var Tray func(ctx context.Context, project access.Access, wait time.Duration) error
