package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
)

// Allowance is the user's word that a program may run on a system.
type Allowance struct {
	Program string `json:"program"`
	// Transaction is the one that led to the program when it was allowed, if
	// any. It allows nothing, but tells without asking SAP what a Package means.
	Transaction string `json:"transaction,omitempty"`
}

// AllowanceFor returns what it takes to run a report.
func AllowanceFor(r connect.Report) Allowance {
	return Allowance{Program: sapName(r.Program), Transaction: sapName(r.Transaction)}
}

// String returns the program, and its transaction if there is one.
func (a Allowance) String() string {
	if a.Transaction == "" {
		return a.Program
	}
	return fmt.Sprintf("%s (transaction %s)", a.Program, a.Transaction)
}

func (a Allowance) answersTo(name string) bool {
	name = sapName(name)
	return name != "" && (a.Program == name || a.Transaction == name)
}

// Allows reports whether a program may run on the system.
func (e Endpoint) Allows(program string) bool {
	return program != "" && slices.ContainsFunc(e.AllowedReports, func(a Allowance) bool { return a.Program == sapName(program) })
}

// SeemsToAllow reports whether a report was allowed under the name of a
// transaction or program. Only SAP knows where that name leads today.
func (e Endpoint) SeemsToAllow(source string) bool {
	return slices.ContainsFunc(e.AllowedReports, func(a Allowance) bool { return a.answersTo(source) })
}

// Allow lets a program run on the system, in place of any to which its
// transaction led before.
func (e *Endpoint) Allow(allowed Allowance) {
	if slices.Contains(e.AllowedReports, allowed) || allowed.Transaction == "" && e.Allows(allowed.Program) {
		return
	}
	e.AllowedReports = append(slices.DeleteFunc(e.AllowedReports, func(a Allowance) bool {
		return a == Allowance{Program: allowed.Program} || a.Transaction != "" && a.Transaction == allowed.Transaction
	}), allowed)
}

// Revoke takes back the allowance of a program, which may be named by its
// transaction, and returns the programs that may no longer run.
func (e *Endpoint) Revoke(name string) []string {
	var programs []string
	for _, a := range e.AllowedReports {
		if a.answersTo(name) && !slices.Contains(programs, a.Program) {
			programs = append(programs, a.Program)
		}
	}
	for _, program := range programs {
		e.RevokeProgram(program)
	}
	return programs
}

// RevokeProgram takes back every allowance of a program.
func (e *Endpoint) RevokeProgram(program string) {
	e.AllowedReports = slices.DeleteFunc(e.AllowedReports, func(a Allowance) bool { return a.Program == program })
}

// ErrNotAllowed means that the user has not let a report run on a system.
var ErrNotAllowed = errors.New("not allowed")

// Refusal says why the report of a transaction or program does not run on the
// system. It is nil if the report may, and otherwise wraps ErrNotAllowed.
func (e Endpoint) Refusal(source string, r connect.Report) error {
	if e.Allows(r.Program) {
		return nil
	}
	what := "program " + AllowanceFor(r).String()
	if e.SeemsToAllow(source) {
		what = fmt.Sprintf("transaction %s now leads to program %s, which", source, r.Program)
	}
	return fmt.Errorf("%s is %w on %s: %s", what, ErrNotAllowed, e.Name, e.allowAdvice(source))
}

func (e Endpoint) allowAdvice(source string) string {
	return fmt.Sprintf("a report can change data in SAP, so allow it under Reports on the system's page, "+
		"or with `spile report allow %s %s`",
		e.Name, source)
}

// CheckAllowed warns of the reports that the Task's systems would refuse, as far
// as can be told without SAP. The Package or the configuration may be nil.
func (t *Task) CheckAllowed(p *Package, c *Config) []Problem {
	if p == nil || c == nil {
		return nil
	}
	var problems []Problem
	for i, name := range t.Systems {
		system, known := c.System(name)
		for _, r := range p.Reports {
			if known && r.Source != "" && !system.SeemsToAllow(r.Source) {
				place{problems: &problems}.entry("systems", i).warnf("report %s has not been allowed on %s: %s",
					r.Source, system.Name, system.allowAdvice(r.Source))
			}
		}
	}
	return problems
}

// AllowedKey is the key under which spile.toml holds a system's allowances.
const AllowedKey = "allowed_reports"

func (e Endpoint) checkAllowed(at place, kind Kind) {
	if len(e.AllowedReports) > 0 && (kind != SystemKind || e.Type == OData) {
		at.at(AllowedKey).warnf("%s has no effect, since no report runs here: remove it", AllowedKey)
	}
	for i, a := range e.AllowedReports {
		if a.Program == "" || strings.ContainsAny(a.Program, ",;* \t\r\n") {
			at.entry(AllowedKey, i).errorf(`%q is not the name of a program: list programs one by one, as in ["RFITEMGL", "RFSSLD00"]`,
				a.Program)
		}
	}
}

func (a Allowance) normalized() Allowance {
	return Allowance{sapName(a.Program), sapName(a.Transaction)}
}
