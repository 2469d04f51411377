package connect

import "time"

// Connector makes sources or destinations of one type.
type Connector[T any] struct {
	// Type is the value of the key "type" in spile.toml.
	Type     string
	Label    string
	Settings Settings
	// Account returns the user and host to which secrets are bound, or "" if
	// these settings need none. It is nil for a connector without secrets.
	Account func(Values) string
	// OneDatabase is set for a destination that is a database itself, and so
	// ignores [Location.Database].
	OneDatabase bool
	// Directory, if set, is another program's list of systems of this type.
	Directory *Directory
	// Open contacts nothing.
	Open func(Config) (T, error)
}

// Config is all that a connector is opened with.
type Config struct {
	// Name is the system's or destination's name in the project.
	Name string
	// Values has defaults and secrets filled in, and absolute paths.
	Values Values
	// Slots is set for sources, which hold one for each call.
	Slots Slots
	// StateDir is set for destinations: a folder, which may not exist yet, for
	// what one must remember and cannot keep beside its tables.
	StateDir string
	// WorkDir is set for destinations, for package tempdir. Without it, work
	// files go to the system's temporary folder.
	WorkDir string
	Now     func() time.Time
}

// SlotsKey is the setting, which every source has, for the calls at once.
const SlotsKey = "slots"

// Connectors is the connectors that a program was built with.
type Connectors struct {
	Sources      []Connector[Source]
	Destinations []Connector[Destination]
}

// Find returns the connector of a type.
func Find[T any](connectors []Connector[T], typ string) (Connector[T], bool) {
	for _, c := range connectors {
		if c.Type == typ {
			return c, true
		}
	}
	return Connector[T]{}, false
}

// Demo is a stand-in for SAP that can be served on loopback.
type Demo struct {
	Settings Settings
	Start    func(Config) (Served, error)
}

// Served is a running demo system.
type Served struct {
	// Values holds the settings, secrets included, of a system that reaches it.
	Values Values
	Close  func() error
}
