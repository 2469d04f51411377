package project

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/model"
)

func emptyContent() []byte { return fmt.Appendf(nil, "format = %d\n", Format) }

// Update returns the files that hold the given models, made from the given
// files by changing only what differs. A file that needs no change is returned
// itself, as is one without a model. Each new text is decoded again and must
// give its model, normalized, but with the elements in the order of the file.
// Models with problems are written like any other. Nothing is written to disk.
func Update(files []*File, models *model.Project, connectors connect.Connectors) ([]*File, error) {
	u := updater{files: files, models: models.Clone(), connectors: connectors}
	updated := slices.DeleteFunc(slices.Clone(files), (*File).HasModel)
	steps := []func() (*File, error){u.config}
	for _, p := range u.models.Packages {
		steps = append(steps, func() (*File, error) { return u.pkg(p) })
	}
	for _, t := range u.models.Tasks {
		steps = append(steps, func() (*File, error) { return u.task(t) })
	}
	for _, step := range steps {
		f, err := step()
		switch {
		case err != nil:
			return nil, err
		case f == nil:
			continue
		case !slices.Contains(files, f) && findFile(updated, f.Dir(), f.Name()) != nil:
			return nil, fmt.Errorf("%s is there already, or has errors: mend it, or choose another name", f.Path)
		}
		updated = append(updated, f)
	}
	Sort(updated)
	return updated, nil
}

// HasModel reports whether the file could be read into a model.
func (f *File) HasModel() bool { return f.Config != nil || f.Package != nil || f.Task != nil }

// Sort puts files in the order of [List].
func Sort(files []*File) {
	slices.SortFunc(files, func(a, b *File) int {
		return strings.Compare(a.Dir()+"/"+a.Path, b.Dir()+"/"+b.Path)
	})
}

type updater struct {
	files      []*File
	models     *model.Project
	connectors connect.Connectors
}

// origin returns the file from which that of a Package or Task is made.
func (u updater) origin(kind model.Kind, dir, name string) (*File, error) {
	was := name
	for _, r := range slices.Backward(u.models.Renames) {
		if r.Kind == kind && r.To == was {
			was = r.From
		}
	}
	i := slices.IndexFunc(u.files, func(f *File) bool { return f.Dir() == dir && f.Name() == was && f.HasModel() })
	if i >= 0 && was == name {
		return u.files[i], nil
	}
	content := emptyContent()
	if i >= 0 {
		content = u.files[i].Content
	}
	if err := model.CheckName(kind, name); err != nil {
		return nil, err
	}
	return Decode(dir+"/"+name+extension, content, u.connectors), nil
}

// renamed reports whether something called from came to be called to.
func (u updater) renamed(from, to string) bool {
	names := []string{from}
	for _, r := range u.models.Renames {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, r.From) }) {
			names = append(names, r.To)
		}
	}
	return slices.Contains(names, to)
}

// patch returns the file changed from one tree to another, if holds finds that
// it then has the model.
func (u updater) patch(f *File, before, after *node, holds func(*File) bool) (*File, error) {
	if len(f.Faults) > 0 {
		return nil, &InvalidError{f.Faults}
	}
	content, err := f.doc.Patch(before, after, u.renamed)
	if err != nil {
		return nil, fmt.Errorf("%s cannot hold this change: %w", f.Path, err)
	}
	patched := Decode(f.Path, content, u.connectors)
	if len(patched.Faults) > 0 {
		return nil, fmt.Errorf("%s cannot hold this change: %s", f.Path, patched.Faults[0].Message)
	}
	if !holds(patched) {
		return nil, fmt.Errorf("%s cannot hold this change, since it would read back differently: make it in a text editor", f.Path)
	}
	return patched, nil
}

// config returns nil if there is neither a readable spile.toml nor anything to put in one.
func (u updater) config() (*File, error) {
	c, f := u.models.Config, configFile(u.files)
	c.Normalize(u.connectors)
	if f == nil || f.Config == nil {
		if c.Systems == nil && c.Destinations == nil {
			return nil, nil
		}
		f = Decode(ConfigPath, emptyContent(), u.connectors)
	}
	if reflect.DeepEqual(f.Config, c) {
		return f, nil
	}
	for _, e := range slices.Concat(c.Systems, c.Destinations) {
		for key, value := range e.Values {
			if found := passwordInAddress.FindString(value); found != "" && !strings.Contains(string(f.Content), found) {
				return nil, fmt.Errorf("%s of %s must not hold a user and password: take them out of the address", key, e.Name)
			}
		}
	}
	return u.patch(f, encodeConfig(f.Config, u.connectors), encodeConfig(c, u.connectors), func(patched *File) bool {
		name := func(e model.Endpoint) string { return e.Name }
		return sameElements(patched.Config.Systems, c.Systems, name) &&
			sameElements(patched.Config.Destinations, c.Destinations, name)
	})
}

var passwordInAddress = regexp.MustCompile(`://[^/@]*:[^/]*@`)

func (u updater) pkg(p *model.Package) (*File, error) {
	f, err := u.origin(model.PackageKind, PackagesDir, p.Name)
	if err != nil {
		return nil, err
	}
	if p.Normalize(); reflect.DeepEqual(f.Package, p) {
		return f, nil
	}
	return u.patch(f, encodePackage(f.Package), encodePackage(p), func(patched *File) bool {
		got := patched.Package
		return got.Description == p.Description && got.Connection == p.Connection &&
			sameElements(got.Tables, p.Tables, func(t model.Table) string { return t.Name }) &&
			sameElements(got.Filters, p.Filters, func(f model.Filter) string { return f.Name }) &&
			sameElements(got.Repositories, p.Repositories, func(r model.Repository) string { return r.Name }) &&
			sameElements(got.RealTime, p.RealTime, func(r model.RealTime) string { return r.Name }) &&
			sameElements(got.Reports, p.Reports, func(r model.Report) string { return r.Name })
	})
}

func (u updater) task(t *model.Task) (*File, error) {
	f, err := u.origin(model.TaskKind, TasksDir, t.Name)
	if err != nil {
		return nil, err
	}
	p := u.models.Package(t.Package)
	loaded := func(f *File) *model.Task {
		task := f.Task.Clone()
		task.Normalize(p, u.models.Config)
		return task
	}
	before := loaded(f)
	if t.Normalize(p, u.models.Config); reflect.DeepEqual(before, t) {
		return f, nil
	}
	return u.patch(f, encodeTask(before, p), encodeTask(t, p), func(patched *File) bool {
		return reflect.DeepEqual(loaded(patched), t)
	})
}

// sameElements compares elements in any order.
func sameElements[T any](a, b []T, name func(T) string) bool {
	byName := func(x, y T) int { return strings.Compare(name(x), name(y)) }
	return reflect.DeepEqual(slices.SortedStableFunc(slices.Values(a), byName), slices.SortedStableFunc(slices.Values(b), byName))
}
