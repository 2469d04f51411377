package plan

import (
	"fmt"
	"slices"
	"strings"

	"spile/core/data"
)

// Resumable reports whether the group's pages may be kept on disk once they are
// masked. They may not where going on from them would need a clear value.
func (g *Group) Resumable() bool {
	return !g.InMemory && !slices.ContainsFunc(g.Tables, func(t *Table) bool {
		return slices.ContainsFunc(slices.Concat(t.Query.Conditions, t.Offline), func(c data.Condition) bool {
			return c.Column.Hidden || t.Mask.Masks(c.Column.Name)
		})
	})
}

// Steps is the same for two plans only if they read the same, and write it in
// the same way over what the same runs left. It may hold personal values.
func (g *Group) Steps() string {
	var steps strings.Builder
	fmt.Fprintln(&steps, g.fingerprint, g.Variant)
	for _, t := range g.Tables {
		fmt.Fprintf(&steps, "%#v %#v %#v %q %q\n", t.Query, t.Offline, t.Result, t.Mode, t.Expect)
		if t.Report != nil {
			fmt.Fprintf(&steps, "%#v %q\n", t.ReportRun(), t.Mask.Fields())
		}
	}
	return steps.String()
}
