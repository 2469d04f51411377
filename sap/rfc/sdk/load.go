package sdk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

const homeVariable = "SAPNWRFC_HOME"

var libraryName = map[string]string{"windows": "sapnwrfc.dll", "darwin": "libsapnwrfc.dylib", "linux": "libsapnwrfc.so"}[runtime.GOOS]

// loaded holds the libraries by path. They stay until the process ends.
var loaded = struct {
	sync.Mutex
	byPath map[string]*library
}{byPath: map[string]*library{}}

// load returns the library in folder, or without one that in the usual places.
func load(folder string) (*library, error) {
	path, err := find(folder)
	if err != nil {
		return nil, err
	}
	loaded.Lock()
	defer loaded.Unlock()
	if l := loaded.byPath[path]; l != nil {
		return l, nil
	}
	l, err := bind(path)
	if err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", path, err)
	}
	loaded.byPath[path] = l
	return l, nil
}

// find never looks in the working folder, where anyone may have put a library.
func find(folder string) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	beside := filepath.Dir(program)
	homes := []string{folder}
	if folder == "" {
		homes = []string{strings.Trim(os.Getenv(homeVariable), `" `), beside}
	}
	homes = slices.DeleteFunc(homes, func(home string) bool { return !filepath.IsAbs(home) })
	for _, home := range homes {
		for _, below := range []string{"lib", "nwrfcsdk/lib", "."} {
			path := filepath.Join(home, below, libraryName)
			if _, err := os.Stat(path); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("SAP's RFC library is not installed: there is no %s in %s.\nSAP's customers get the SAP NW RFC SDK 7.50 for %s at "+
		"https://support.sap.com/en/product/connectors/nwrfcsdk.html; your SAP administrator can download it.\n"+
		"Put its folder nwrfcsdk into %s, or name that folder in sdk_folder or in the environment variable %s",
		libraryName, strings.Join(homes, " or "), platform, beside, homeVariable)
}

const platform = runtime.GOOS + " on " + runtime.GOARCH

var errArchitecture = errors.New("it is made for another kind of processor: get the SDK for " + platform)

func bind(path string) (*library, error) {
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	// The library may open ICU only when it needs it, so a lack of it is looked for here.
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.Contains(e.Name(), "icuuc") }) {
		return nil, errors.New("the ICU libraries (icuuc and others) are not beside it: keep all files of the SDK's folder lib together")
	}
	lookUp, err := openLibrary(path)
	if err != nil {
		return nil, err
	}
	l := new(library)
	for name, f := range l.symbols() {
		address, err := lookUp(name)
		if err != nil {
			return nil, fmt.Errorf("it lacks %s, and so is not the SAP NW RFC SDK 7.50: %w", name, err)
		}
		*f = function(address)
	}
	if os.Getenv("RFC_TRACE_DIR") != "" {
		return l, nil
	}
	// Otherwise the library writes dev_rfc.log into the working folder at each error.
	return l, l.newCaller().call(l.setTraceDir, uintptr(unsafe.Pointer(&terminated(os.TempDir())[0])))
}
