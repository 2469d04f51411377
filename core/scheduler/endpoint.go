package scheduler

import (
	"crypto/sha256"
	"fmt"

	"spile/core/model"
	"spile/core/project"
)

// endpoint is a system or destination that a Task logs on to.
type endpoint struct {
	model.Endpoint
	kind model.Kind
}

func (e endpoint) key() string            { return string(e.kind) + " " + key(e.Name) }
func (e endpoint) is(other endpoint) bool { return e.key() == other.key() }
func (e endpoint) isSystem() bool         { return e.kind == model.SystemKind }

// endpointsOf returns the destination and then the systems, or none for a broken Task.
func endpointsOf(p *project.Project, t task) []endpoint {
	if t.model == nil {
		return nil
	}
	destination, _ := p.Config.Destination(t.model.Destination)
	endpoints := []endpoint{{destination, model.DestinationKind}}
	for _, name := range t.model.Systems {
		system, _ := p.Config.System(name)
		endpoints = append(endpoints, endpoint{system, model.SystemKind})
	}
	return endpoints
}

// digest stands for an endpoint's settings and secrets. It never leaves memory.
type digest [sha256.Size]byte

func (s *Scheduler) digest(e endpoint) (digest, error) {
	resolve := s.access.DestinationValues
	if e.isSystem() {
		resolve = s.access.SourceValues
	}
	values, err := resolve(e.Endpoint)
	return sha256.Sum256(fmt.Appendf(nil, "%q", values)), err
}

// digests returns those of endpoints by their keys, and whether a secret was not to be had.
func (s *Scheduler) digests(endpoints []endpoint) (all map[string]digest, unready bool) {
	all = map[string]digest{}
	for _, e := range endpoints {
		d, err := s.digest(e)
		all[e.key()], unready = d, unready || err != nil
	}
	return all, unready
}
