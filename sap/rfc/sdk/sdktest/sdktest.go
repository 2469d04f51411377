//go:build linux

// Package sdktest gives tests a stand-in for SAP's library, which cannot be had
// without a contract. It is written in C, and forwards to a demo system.
package sdktest

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/ebitengine/purego"

	"spile/core/connect"
	"spile/sap/demo"
)

//go:embed standin
var sources embed.FS

// The files of the SDK. The stand-in needs the first, which is empty, as SAP's library needs ICU.
const (
	ICU     = "libicuuc.so.50"
	Library = "libsapnwrfc.so"
)

var compiled = sync.OnceValues(func() (files map[string][]byte, err error) {
	dir, err := os.MkdirTemp("", "standin")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.CopyFS(dir, sources); err != nil {
		return nil, err
	}
	code, err := filepath.Glob(filepath.Join(dir, "standin", "*.c"))
	if err != nil {
		return nil, err
	}
	files = map[string][]byte{}
	for _, build := range [][]string{
		{ICU, "-Wl,-soname," + ICU, "-xc", os.DevNull},
		append([]string{Library, "-O1", "-Wall", "-pthread", "-Wl,-Bsymbolic,--no-as-needed", ICU}, code...),
	} {
		compiler := exec.Command(cmp.Or(os.Getenv("CC"), "cc"), append([]string{"-shared", "-fPIC", "-o"}, build...)...)
		compiler.Dir = dir
		if output, err := compiler.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("compiling the stand-in: %w\n%s", err, output)
		}
		if files[build[0]], err = os.ReadFile(filepath.Join(dir, build[0])); err != nil {
			return nil, err
		}
	}
	return files, nil
})

// Unpack returns a new folder with the stand-in in its folder lib, not yet loaded.
func Unpack(t testing.TB) string {
	t.Helper()
	files, err := compiled()
	must(t, err)
	folder := t.TempDir()
	must(t, os.Mkdir(filepath.Join(folder, "lib"), 0o777))
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(folder, "lib", name), content, 0o777))
	}
	return folder
}

// StandIn is a test's own copy of the library.
type StandIn struct {
	// Folder is the value for the setting sdk_folder.
	Folder string
	// Report returns a line for each misuse since the last report, and for handles that are still open.
	Report func() string
	// LastLogon returns the parameters with which a connection was last opened.
	LastLogon func() string
	// Layout returns a size, an offset or a constant by its name in C, or -1.
	Layout func(name string) int32
}

// Install returns a stand-in whose connections all lead to server, whatever host they
// name. The test fails at its end if the stand-in was misused, or a handle is still open.
func Install(t testing.TB, server *demo.Server) *StandIn {
	t.Helper()
	s := &StandIn{Folder: Unpack(t)}
	_, err := purego.Dlopen(filepath.Join(s.Folder, "lib", ICU), purego.RTLD_NOW)
	must(t, err)
	library, err := purego.Dlopen(filepath.Join(s.Folder, "lib", Library), purego.RTLD_NOW)
	must(t, err)
	var serve func(port int32, user, password string)
	purego.RegisterLibFunc(&serve, library, "standin_serve")
	purego.RegisterLibFunc(&s.Report, library, "standin_report")
	purego.RegisterLibFunc(&s.LastLogon, library, "standin_last_logon")
	purego.RegisterLibFunc(&s.Layout, library, "standin_layout")
	address, err := url.Parse(server.URL())
	must(t, err)
	port, err := strconv.Atoi(address.Port())
	must(t, err)
	serve(int32(port), demo.User, demo.Password)
	t.Cleanup(func() {
		if report := s.Report(); report != "" {
			t.Errorf("the stand-in for SAP's library reports:\n%s", report)
		}
	})
	return s
}

// Values installs a stand-in, and returns the settings and the password of a system that uses it.
func Values(t testing.TB, server *demo.Server) connect.Values {
	t.Helper()
	return connect.Values{
		"transport": "sdk", "sdk_folder": Install(t, server).Folder, "ashost": "localhost", "sysnr": "00",
		"client": demo.Client, "user": demo.User, "password": demo.Password,
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
