package sdk

import (
	"errors"
	"fmt"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func openLibrary(path string) (lookUp func(name string) (uintptr, error), err error) {
	// For the libraries that it opens later by itself.
	if err := windows.SetDllDirectory(filepath.Dir(path)); err != nil {
		return nil, err
	}
	opened, err := windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR|windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	switch {
	case errors.Is(err, windows.ERROR_BAD_EXE_FORMAT):
		return nil, errArchitecture
	case errors.Is(err, windows.ERROR_MOD_NOT_FOUND):
		return nil, fmt.Errorf("a library that it needs is missing: keep all files of the SDK's folder lib together, "+
			"and install the Microsoft Visual C++ Redistributable that SAP Note 2573790 names (%w)", err)
	}
	return func(name string) (uintptr, error) { return windows.GetProcAddress(opened, name) }, err
}
