package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"spile/core/connect"
)

// FreeName returns name, or if that is taken name_2, name_3 and so on.
func FreeName(name string, taken []string) string {
	free := name
	for n := 2; indexFold(taken, free) >= 0; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	return free
}

func add[T any](list *[]T, element T) *T {
	*list = append(*list, element)
	return &(*list)[len(*list)-1]
}

// AddTable adds a table or a virtual table with all fields. Like the other Add
// methods it numbers a name that is taken, and returns a pointer that is good
// until the next element is added or deleted.
func (p *Package) AddTable(source string, virtual bool) *Table {
	source = p.spell(source)
	name := source
	if p.Connection == OData {
		name = ProposeAlias(source)
	}
	name = FreeName(cmp.Or(name, "TABLE"), p.Taken(TableKind))
	return add(&p.Tables, Table{Name: name, Source: source, Virtual: virtual, Strategy: Merge})
}

// AddFilter adds a filter with the default settings for its name.
func (p *Package) AddFilter(name string) *Filter {
	f := add(&p.Filters, Filter{Name: FreeName(name, names(p.Filters))})
	f.normalize()
	return f
}

// AddRepository adds a repository without fields.
func (p *Package) AddRepository(name string) *Repository {
	return add(&p.Repositories, Repository{Name: FreeName(name, names(p.Repositories))})
}

// AddRealTime adds a real-time object whose number range object is yet to be chosen.
func (p *Package) AddRealTime(name string) *RealTime {
	return add(&p.RealTime, RealTime{Name: FreeName(name, names(p.RealTime)), RetryDays: DefaultRetryDays})
}

// AddSystem adds a system of a connector's type, without settings.
func (c *Config) AddSystem(name, typ string) *Endpoint {
	return add(&c.Systems, Endpoint{Name: FreeName(name, names(c.Systems)), Type: typ, Values: connect.Values{}})
}

// AddDestination adds a destination of a connector's type, without settings.
func (c *Config) AddDestination(name, typ string) *Endpoint {
	return add(&c.Destinations, Endpoint{Name: FreeName(name, names(c.Destinations)), Type: typ, Values: connect.Values{}})
}

// AddPackage adds an empty Package with the default connection.
func (p *Project) AddPackage(name string) *Package {
	return *add(&p.Packages, &Package{Name: FreeName(name, names(p.Packages)), Connection: DefaultConnection})
}

// AddTask adds a Task for a Package, which may be "". It gets a system and a
// destination only where there is just one to choose.
func (p *Project) AddTask(name, pkg string) *Task {
	t := &Task{Name: FreeName(name, names(p.Tasks)), Package: pkg}
	runs := p.Package(pkg)
	systems := slices.DeleteFunc(slices.Clone(p.Config.Systems), func(e Endpoint) bool {
		return runs != nil && e.Type != runs.Connection
	})
	if len(systems) == 1 {
		t.Systems = names(systems)
	}
	if len(p.Config.Destinations) == 1 {
		t.Destination = p.Config.Destinations[0].Name
	}
	t.Normalize(runs, p.Config)
	return *add(&p.Tasks, t)
}

// pointTo prefers the element that is spelt exactly so, which lets one of two
// that differ only in letter case be renamed.
func pointTo[T named](elements []T, name string) *T {
	i := slices.IndexFunc(elements, func(e T) bool { return e.name() == name })
	if i < 0 {
		i = slices.IndexFunc(elements, func(e T) bool { return strings.EqualFold(e.name(), name) })
	}
	if i < 0 {
		return nil
	}
	return &elements[i]
}

// EditTable returns the table or virtual table of a name for changing in
// place, or nil. Names are changed with [Project.RenameElement].
func (p *Package) EditTable(name string) *Table { return pointTo(p.Tables, name) }

// EditFilter returns the filter of a name for changing in place, or nil.
func (p *Package) EditFilter(name string) *Filter { return pointTo(p.Filters, name) }

// EditRepository returns the repository of a name for changing in place, or nil.
func (p *Package) EditRepository(name string) *Repository { return pointTo(p.Repositories, name) }

// EditRealTime returns the real-time object of a name for changing in place, or nil.
func (p *Package) EditRealTime(name string) *RealTime { return pointTo(p.RealTime, name) }

// EditSystem returns the system of a name for changing in place, or nil.
func (c *Config) EditSystem(name string) *Endpoint { return pointTo(c.Systems, name) }

// EditDestination returns the destination of a name for changing in place, or nil.
func (c *Config) EditDestination(name string) *Endpoint { return pointTo(c.Destinations, name) }

// Set gives a filter values at a level of a Task, as in t.Values.Set("Year",
// values). Nil takes them away, so that the next level applies again.
func (level *FilterValues) Set(filter string, values Values) {
	deleteKey(*level, filter)
	if values != nil {
		*level = with(*level, filter, values)
	}
}

// SetSystemValues is [FilterValues.Set] for the values of one system.
func (t *Task) SetSystemValues(system, filter string, values Values) {
	level, _ := lookUp(t.SystemValues, system)
	level.Set(filter, values)
	deleteKey(t.SystemValues, system)
	t.SystemValues = with(t.SystemValues, system, level)
}

// with sets a key in a map that may be nil.
func with[M ~map[string]V, V any](m M, key string, value V) M {
	if m == nil {
		m = M{}
	}
	m[key] = value
	return m
}
