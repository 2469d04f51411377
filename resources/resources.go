// Package resources holds the files that are built into the program.
package resources

import (
	"embed"
	"io/fs"
)

//go:embed demo
var demo embed.FS

//go:embed library
var library embed.FS

// DemoProject returns the files of a project that runs on the demo system.
func DemoProject() fs.FS {
	files, _ := fs.Sub(demo, "demo") // which fails only for a malformed name
	return files
}

// Library returns the files of the ready Packages.
func Library() fs.FS {
	files, _ := fs.Sub(library, "library") // which fails only for a malformed name
	return files
}
