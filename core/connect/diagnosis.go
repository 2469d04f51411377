package connect

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Diagnostics is a source that can tell what its user may do.
type Diagnostics interface {
	// Diagnose logs on and tries what is needed. It changes nothing in the system.
	// What is missing is no error.
	Diagnose(ctx context.Context, needs Needs) (Diagnosis, error)
}

// Needs is what a project asks of a system.
type Needs struct {
	Tables  []string
	Reports []string
	// NumberRanges is set if it has real-time objects.
	NumberRanges bool
}

// Diagnosis is the result of a connection test.
type Diagnosis struct {
	Identity Identity `json:"identity"`
	Facts    []Fact   `json:"facts"`
	// Missing holds the authorizations that the user lacks.
	Missing []Authorization `json:"missing"`
	// Notes says what the system lacks, and what could not be checked.
	Notes []string `json:"notes"`
}

// Fact is something that a system has told about itself.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Authorization is one that a user needs, in an administrator's words.
type Authorization struct {
	Object string `json:"object"`
	Values string `json:"values"`
	// Without says what is lost without it.
	Without string `json:"without"`
	// Required is set if the project's Packages cannot run without it.
	Required bool `json:"required"`
}

func (a Authorization) String() string {
	return fmt.Sprintf("%s with %s. Without it %s.", a.Object, a.Values, a.Without)
}

// Blocked reports whether a required authorization is missing.
func (d Diagnosis) Blocked() bool {
	return slices.ContainsFunc(d.Missing, func(a Authorization) bool { return a.Required })
}

// Logon says in a line who is logged on where.
func (d Diagnosis) Logon() string {
	var parts []string
	id := d.Identity
	for _, part := range []Fact{{"", id.SystemID}, {"client ", id.Client}, {"user ", id.User}, {"release ", id.Release}} {
		if part.Value != "" {
			parts = append(parts, part.Label+part.Value)
		}
	}
	return strings.Join(parts, ", ")
}

// Text returns all of it as plain text, to be handed to an administrator.
func (d Diagnosis) Text() string {
	lines := []string{strings.TrimSuffix("Logged on: "+d.Logon(), ": ")}
	for _, fact := range d.Facts {
		lines = append(lines, fact.Label+": "+fact.Value)
	}
	section := func(title string, items []string) {
		if len(items) > 0 {
			lines = append(lines, "", title, "- "+strings.Join(items, "\n- "))
		}
	}
	missing := map[bool][]string{}
	for _, a := range d.Missing {
		missing[a.Required] = append(missing[a.Required], a.String())
	}
	section("Missing authorizations that are required:", missing[true])
	section("Missing authorizations that are optional:", missing[false])
	if len(d.Missing) == 0 {
		lines = append(lines, "", "No authorization was found missing.")
	}
	section("Notes:", d.Notes)
	return strings.Join(lines, "\n")
}
