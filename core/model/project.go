package model

// Project is the models of all of a project's files, for the checks and edits
// that reach across them. Edits need a Config, which may be empty.
type Project struct {
	Config   *Config
	Packages []*Package
	Tasks    []*Task
	// Renames is what the Rename methods did, in order. By it a renamed thing
	// keeps its place and comments in its file.
	Renames []Rename
}

// Package returns the Package of a name, or nil.
func (p *Project) Package(name string) *Package {
	found, _ := find(p.Packages, name, (*Package).name)
	return found
}

// Task returns the Task of a name, or nil.
func (p *Project) Task(name string) *Task {
	found, _ := find(p.Tasks, name, (*Task).name)
	return found
}
