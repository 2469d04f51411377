//go:build !linux

package tray

import (
	"context"
	"time"
)

// AwaitHost returns at once: Windows and macOS always have a tray.
func AwaitHost(context.Context, time.Duration) error { return nil }
