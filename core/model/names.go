package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxName is the most characters in a name.
const maxName = 100

// Kind is a kind of named thing, in the words that messages use.
type Kind string

// The kinds of named thing.
const (
	TableKind        Kind = "table"
	VirtualTableKind Kind = "virtual table"
	FilterKind       Kind = "filter"
	RepositoryKind   Kind = "repository"
	RealTimeKind     Kind = "real-time object"
	ReportKind       Kind = "report"
	SystemKind       Kind = "system"
	DestinationKind  Kind = "destination"
	PackageKind      Kind = "Package"
	TaskKind         Kind = "Task"
)

var sections = map[Kind]string{
	TableKind: "tables", VirtualTableKind: "virtual_tables", FilterKind: "filters", RepositoryKind: "repositories",
	RealTimeKind: "realtime", ReportKind: "reports", SystemKind: "systems", DestinationKind: "destinations",
}

// Section returns the key under which a file holds things of the kind. It is
// empty for Packages and Tasks, which are files.
func (k Kind) Section() string { return sections[k] }

// Ref names an element, a system, a destination, a Package or a Task.
type Ref struct {
	Kind Kind
	Name string
}

// String returns the kind and the name, as in "table EKPO".
func (r Ref) String() string { return string(r.Kind) + " " + r.Name }

// RefAt returns the element, system or destination in which a key path lies.
func RefAt(path []string) (Ref, bool) {
	for kind, section := range sections {
		if len(path) >= 2 && path[0] == section {
			return Ref{kind, path[1]}, true
		}
	}
	return Ref{}, false
}

func (p place) element(r Ref) place { return p.at(r.Kind.Section(), r.Name) }

// Ref returns the table's kind and name.
func (t Table) Ref() Ref {
	if t.Virtual {
		return Ref{VirtualTableKind, t.Name}
	}
	return Ref{TableKind, t.Name}
}

type named interface{ name() string }

func (t Table) name() string      { return t.Name }
func (f Filter) name() string     { return f.Name }
func (r Repository) name() string { return r.Name }
func (r RealTime) name() string   { return r.Name }
func (e Endpoint) name() string   { return e.Name }
func (p *Package) name() string   { return p.Name }
func (t *Task) name() string      { return t.Name }

func names[T named](elements []T) []string {
	all := make([]string, len(elements))
	for i, e := range elements {
		all[i] = e.name()
	}
	return all
}

func indexFold(list []string, name string) int {
	return slices.IndexFunc(list, func(s string) bool { return strings.EqualFold(s, name) })
}

// repeats returns the index of each name that an earlier one equals in any
// letter case.
func repeats(list []string) []int {
	var indexes []int
	seen := make(map[string]bool, len(list))
	for i, name := range list {
		key := strings.ToLower(name)
		if seen[key] {
			indexes = append(indexes, i)
		}
		seen[key] = true
	}
	return indexes
}

// CheckName refuses what cannot be the name of a thing of the kind.
func CheckName(kind Kind, name string) error {
	if kind == SystemKind || kind == DestinationKind || kind == PackageKind || kind == TaskKind {
		return checkFileName(name)
	}
	return checkName(name)
}

func checkName(name string) error {
	switch {
	case strings.Trim(name, ". ") == "":
		return errors.New("the name is empty: give it one")
	case utf8.RuneCountInString(name) > maxName:
		return fmt.Errorf("the name is too long: keep it to %d characters", maxName)
	case strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name):
		return fmt.Errorf("the name %q holds a line break or another invisible character: remove it", name)
	case strings.TrimSpace(name) != name:
		return fmt.Errorf("the name %q begins or ends with a blank: remove it", name)
	}
	return nil
}

var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`)

// checkFileName applies the rules of Windows everywhere, since projects travel.
func checkFileName(name string) error {
	const maxBytes = 200 // leaves room for an extension within the usual 255
	if err := checkName(name); err != nil {
		return err
	}
	switch i := strings.IndexAny(name, `<>:"/\|?*`); {
	case i >= 0:
		return fmt.Errorf("the name %q cannot be that of a file or folder: leave out the %c", name, name[i])
	case strings.HasPrefix(name, ".") || strings.HasSuffix(name, "."):
		return fmt.Errorf("the name %q begins or ends with a full stop: remove it", name)
	case windowsDevice.MatchString(name):
		return fmt.Errorf("the name %q is reserved by Windows: choose another", name)
	case len(name) > maxBytes:
		return errors.New("the name is too long for a file: shorten it")
	}
	return nil
}

// checkNames checks things that share one set of names.
func checkNames(root place, refs []Ref) {
	list := make([]string, len(refs))
	for i, r := range refs {
		list[i] = r.Name
		root.element(r).check(CheckName(r.Kind, r.Name))
	}
	for _, i := range repeats(list) {
		root.element(refs[i]).errorf("the name is taken by %s, and letter case makes no difference: rename one of them",
			refs[indexFold(list, list[i])])
	}
}

func refsOf[T named](kind Kind, elements []T) []Ref {
	refs := make([]Ref, len(elements))
	for i, e := range elements {
		refs[i] = Ref{kind, e.name()}
	}
	return refs
}

func (p *Package) tableRefs() []Ref {
	refs := make([]Ref, len(p.Tables))
	for i, t := range p.Tables {
		refs[i] = t.Ref()
	}
	return refs
}
