package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/model"
)

// Models returns the models of files, with each Task's references spelt as
// what they refer to. Packages and Config are those of the files, not copies.
// Config is empty if no file has one.
func Models(files []*File) *model.Project {
	m := &model.Project{Config: &model.Config{}}
	for _, f := range files {
		switch {
		case f.Package != nil:
			m.Packages = append(m.Packages, f.Package)
		case f.Task != nil:
			m.Tasks = append(m.Tasks, f.Task.Clone())
		case f.Config != nil:
			m.Config = f.Config
		}
	}
	for _, t := range m.Tasks {
		t.Normalize(m.Package(t.Package), m.Config)
	}
	return m
}

// Check returns the faults of all of a project's files and the problems of
// their models, in the order of the files and their lines.
func Check(files []*File, connectors connect.Connectors) []Problem {
	c := checker{files: files, connectors: connectors, models: Models(files)}
	c.clashes = c.models.Clashes(connectors)
	var all []Problem
	for _, f := range files {
		problems := slices.Clone(f.Faults)
		for _, p := range c.check(f) {
			// Warnings about what is unused mislead while a part is unread.
			if !f.explained(p.Path) && (!p.Warning || len(f.Faults) == 0) {
				problems = append(problems, f.locate(p))
			}
		}
		slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
		all = append(all, problems...)
	}
	return all
}

type checker struct {
	files      []*File
	connectors connect.Connectors
	models     *model.Project
	clashes    map[string][]model.Problem
}

func (c checker) check(f *File) []model.Problem {
	var problems []model.Problem
	if twin := slices.IndexFunc(c.files, func(other *File) bool {
		return other != f && strings.EqualFold(other.Path, f.Path)
	}); twin >= 0 {
		problems = append(problems, model.Problem{Message: fmt.Sprintf(
			"%s has the same name, and letter case makes no difference: rename one of them", c.files[twin].Path)})
	}
	switch {
	case f.Config != nil:
		return append(problems, f.Config.Check(c.connectors)...)
	case f.Package != nil:
		return append(problems, c.checkPackage(f.Package)...)
	case f.Task != nil:
		return append(problems, c.checkTask(f.Task)...)
	}
	return problems
}

func (c checker) checkPackage(p *model.Package) []model.Problem {
	problems := p.Check()
	if types := model.Types(c.connectors.Sources); len(types) > 0 && !slices.Contains(types, p.Connection) {
		problems = append(problems, unknown("connection", "connection", p.Connection, types))
	}
	return problems
}

func (c checker) checkTask(t *model.Task) []model.Problem {
	// What a file with faults seems to lack may only be unread.
	var p *model.Package
	var config *model.Config
	packageFile := findFile(c.files, PackagesDir, t.Package)
	if packageFile != nil && len(packageFile.Faults) == 0 {
		p = packageFile.Package
	}
	if f := configFile(c.files); f != nil && len(f.Faults) == 0 {
		config = f.Config
	}
	problems := append(t.Check(p, config), t.CheckAllowed(p, config)...)
	if packageFile == nil && t.Package != "" {
		problems = append(problems, unknown("package", "Package", t.Package, namesIn(c.files, PackagesDir)))
	}
	return append(problems, c.clashes[t.Name]...)
}

func unknown(key, kind, name string, known []string) model.Problem {
	return model.Problem{Path: []string{key}, Message: model.Unknown(kind, name, known)}
}

func findFile(files []*File, dir, name string) *File {
	for _, f := range files {
		if f.Dir() == dir && strings.EqualFold(f.Name(), name) {
			return f
		}
	}
	return nil
}

func configFile(files []*File) *File {
	return findFile(files, ".", strings.TrimSuffix(ConfigPath, extension))
}

func namesIn(files []*File, dir string) []string {
	var names []string
	for _, f := range files {
		if f.Dir() == dir {
			names = append(names, f.Name())
		}
	}
	return names
}
