package project

import (
	"fmt"
	"io/fs"
	"strings"

	"spile/core/connect"
	"spile/core/model"
)

// Library is ready Packages, in the order of their names. They enter a project as a colleague's do.
type Library []*Foreign

// ReadLibrary reads the Packages in a folder.
func ReadLibrary(files fs.FS, connectors connect.Connectors) (Library, error) {
	names, err := fs.Glob(files, "*.toml")
	if err != nil {
		return nil, fmt.Errorf("read the library: %w", err)
	}
	library := make(Library, len(names))
	for i, name := range names {
		content, err := fs.ReadFile(files, name)
		if err == nil {
			library[i], err = DecodeForeign(name, content, connectors)
		}
		if err != nil {
			return nil, fmt.Errorf("read the library: %w", err)
		}
	}
	return library, nil
}

// Find returns the Package of a name, in any letter case. The error wraps ErrUnknown.
func (l Library) Find(name string) (*Foreign, error) {
	var names []string
	for _, ready := range l {
		if strings.EqualFold(ready.Package.Name, name) {
			return ready, nil
		}
		names = append(names, ready.Package.Name)
	}
	return nil, unknownError(model.Unknown("library Package", name, names))
}

// Title returns what a ready Package's description has before its first colon.
func Title(p *model.Package) string {
	title, _, _ := strings.Cut(p.Description, ":")
	return title
}
