//go:build unix

package sdk

import (
	"debug/elf"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/ebitengine/purego"
)

// companions are the libraries that SAP's needs, each before those that need it.
// Once they are loaded it finds them by name, without LD_LIBRARY_PATH.
var companions = []string{"libicudata", "libicuuc", "libicui18n", "libicudecnumber", "libsapucum"}

func openLibrary(path string) (lookUp func(name string) (uintptr, error), err error) {
	const mode = purego.RTLD_NOW | purego.RTLD_LOCAL
	if err := checkMachine(path); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	for _, companion := range companions {
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), companion) {
				continue
			}
			if _, err := purego.Dlopen(filepath.Join(filepath.Dir(path), entry.Name()), mode); err != nil {
				return nil, err
			}
		}
	}
	opened, err := purego.Dlopen(path, mode)
	return func(name string) (uintptr, error) { return purego.Dlsym(opened, name) }, err
}

// checkMachine is for Linux, whose loader says of a foreign library that it does not exist.
func checkMachine(path string) error {
	own, known := map[string]elf.Machine{"linux/amd64": elf.EM_X86_64, "linux/arm64": elf.EM_AARCH64}[runtime.GOOS+"/"+runtime.GOARCH]
	if !known {
		return nil
	}
	file, err := elf.Open(path)
	if err != nil {
		return err
	}
	if file.Machine != own {
		err = errArchitecture
	}
	return errors.Join(err, file.Close())
}
