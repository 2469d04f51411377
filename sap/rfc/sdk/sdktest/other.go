//go:build !linux

// Package sdktest gives tests a stand-in for SAP's library, on Linux.
package sdktest

import (
	"testing"

	"spile/core/connect"
	"spile/sap/demo"
)

// Values skips the test.
func Values(t testing.TB, _ *demo.Server) connect.Values {
	t.Skip("the stand-in for SAP's library needs Linux")
	return nil
}
