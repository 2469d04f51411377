package web_test

import (
	"errors"
	"net"
	"net/url"
	"os"
	"syscall"
	"testing"

	"spile/sap/gate"
	"spile/sap/web"
)

// Keep-alive ends a connection with ETIMEDOUT when a VPN drops during a call.
func TestAConnectionThatTheNetworkGaveUpIsAPassingFault(t *testing.T) {
	for _, cause := range []*net.OpError{
		{Op: "read", Err: os.NewSyscallError("read", syscall.ETIMEDOUT)},
		{Op: "proxyconnect", Err: &net.OpError{Op: "dial", Err: os.ErrDeadlineExceeded}},
	} {
		if err := web.NetworkError("sap", &url.Error{Err: cause}); !errors.Is(err, gate.ErrPassing) || errors.Is(err, gate.ErrOverload) {
			t.Errorf("%v gives %v", cause, err)
		}
	}
}
