package model

import (
	"maps"
	"slices"
)

// Clone returns a copy that shares nothing with the project.
func (p *Project) Clone() *Project {
	return &Project{
		Config:   p.Config.Clone(),
		Packages: cloneEach(p.Packages, (*Package).Clone),
		Tasks:    cloneEach(p.Tasks, (*Task).Clone),
		Renames:  slices.Clone(p.Renames),
	}
}

// Clone returns a copy that shares nothing with the configuration, or nil for nil.
func (c *Config) Clone() *Config {
	if c == nil {
		return nil
	}
	endpoint := func(e Endpoint) Endpoint {
		e.Values, e.AllowedReports = maps.Clone(e.Values), slices.Clone(e.AllowedReports)
		return e
	}
	return &Config{Systems: cloneEach(c.Systems, endpoint), Destinations: cloneEach(c.Destinations, endpoint)}
}

// Clone returns a copy that shares nothing with the Package.
func (p *Package) Clone() *Package {
	c := *p
	c.Tables = cloneEach(p.Tables, Table.clone)
	c.Filters = cloneEach(p.Filters, func(f Filter) Filter {
		f.Values, f.Default, f.DefaultDelta = slices.Clone(f.Values), slices.Clone(f.Default), slices.Clone(f.DefaultDelta)
		return f
	})
	c.Repositories = cloneEach(p.Repositories, func(r Repository) Repository {
		r.Fields = slices.Clone(r.Fields)
		return r
	})
	c.RealTime = cloneEach(p.RealTime, func(r RealTime) RealTime {
		r.Ranges, r.Filters, r.Feeds = slices.Clone(r.Ranges), slices.Clone(r.Filters), slices.Clone(r.Feeds)
		return r
	})
	c.Reports = cloneEach(p.Reports, func(r Report) Report {
		r.Filters, r.Personal = slices.Clone(r.Filters), slices.Clone(r.Personal)
		return r
	})
	return &c
}

func (t Table) clone() Table {
	t.Fields, t.Exclude, t.Filters = slices.Clone(t.Fields), slices.Clone(t.Exclude), slices.Clone(t.Filters)
	t.Key, t.Personal = slices.Clone(t.Key), slices.Clone(t.Personal)
	t.DependsOn = cloneEach(t.DependsOn, func(d Dependency) Dependency {
		d.Mapping = maps.Clone(d.Mapping)
		return d
	})
	if t.Deletion != nil {
		d := *t.Deletion
		d.Mapping = maps.Clone(d.Mapping)
		t.Deletion = &d
	}
	t.Feeds = cloneEach(t.Feeds, func(f Feed) Feed {
		f.Mapping = mapValues(f.Mapping, func(e Expression) Expression {
			e.Fields = slices.Clone(e.Fields)
			return e
		})
		return f
	})
	return t
}

func cloneEach[T any](list []T, clone func(T) T) []T {
	list = slices.Clone(list)
	for i, element := range list {
		list[i] = clone(element)
	}
	return list
}
