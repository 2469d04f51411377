package model

import "spile/core/connect"

// Config is the systems and destinations of spile.toml, in its order.
type Config struct {
	Systems      []Endpoint
	Destinations []Endpoint
}

// Endpoint is a system or a destination.
type Endpoint struct {
	Name        string
	Description string
	// Type names its connector.
	Type string
	// Values holds the settings that the file gives, without defaults.
	Values connect.Values
	// AllowedReports holds the programs that may run on a system.
	AllowedReports []Allowance
}

// System returns the system of a name.
func (c *Config) System(name string) (Endpoint, bool) {
	return find(c.Systems, name, func(e Endpoint) string { return e.Name })
}

// OneDatabase reports whether the destination of a name is a database itself,
// so that a Task neither names nor makes one there.
func (c *Config) OneDatabase(destination string, connectors connect.Connectors) bool {
	e, _ := c.Destination(destination)
	connector, _ := connect.Find(connectors.Destinations, e.Type)
	return connector.OneDatabase
}

// Destination returns the destination of a name.
func (c *Config) Destination(name string) (Endpoint, bool) {
	return find(c.Destinations, name, func(e Endpoint) string { return e.Name })
}
