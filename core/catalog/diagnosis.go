package catalog

import (
	"context"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/model"
)

// Diagnose is [Catalog.TestSystem] that also tries what the project's Packages need.
func (c *Catalog) Diagnose(ctx context.Context, project *model.Project, system model.Endpoint, secrets connect.Values) (connect.Diagnosis, error) {
	var d connect.Diagnosis
	err := c.test(system, secrets, func(source connect.Source) (err error) {
		if able, ok := source.(connect.Diagnostics); ok {
			d, err = able.Diagnose(ctx, needsOn(project, system))
		} else {
			d.Identity, err = source.Identity(ctx)
		}
		return err
	})
	// So that JSON has lists, even empty ones.
	d.Facts, d.Notes = append([]connect.Fact{}, d.Facts...), append([]string{}, d.Notes...)
	d.Missing = append([]connect.Authorization{}, d.Missing...)
	return d, err
}

func needsOn(project *model.Project, system model.Endpoint) (needs connect.Needs) {
	for _, p := range packagesOn(project, system) {
		for _, t := range p.Tables {
			needs.Tables = append(needs.Tables, t.Source)
		}
		for _, r := range p.Reports {
			needs.Reports = append(needs.Reports, r.Source)
		}
		needs.NumberRanges = needs.NumberRanges || len(p.RealTime) > 0
	}
	needs.Tables, needs.Reports = distinct(needs.Tables), distinct(needs.Reports)
	return needs
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// packagesOn returns the Packages that Tasks run on a system, or before there is such a Task all that could.
func packagesOn(project *model.Project, system model.Endpoint) []*model.Package {
	var run []*model.Package
	for _, task := range project.Tasks {
		here := slices.ContainsFunc(task.Systems, func(name string) bool { return strings.EqualFold(name, system.Name) })
		if p := project.Package(task.Package); here && p != nil {
			run = append(run, p)
		}
	}
	if run == nil {
		run = slices.Clone(project.Packages)
	}
	return slices.DeleteFunc(run, func(p *model.Package) bool { return p.Connection != system.Type })
}
