package evidence

import (
	"spile/core/connect"
	"spile/core/record"
)

// CheckName names a check.
type CheckName string

// The checks.
const (
	Accounted CheckName = "accounted"
	Accepted  CheckName = "accepted"
	Counted   CheckName = "counted"
)

// Result is how a check went for one table.
type Result string

// The results.
const (
	Agrees      Result = "agrees"
	Differs     Result = "differs"
	Unavailable Result = "unavailable"
)

// Check is a check with the number of tables that had each result.
type Check struct {
	Name      CheckName `json:"name"`
	Statement string    `json:"statement"`
	// Independent is set if its figure does not stem from the read, and Basis says where it comes from.
	Independent bool   `json:"independent"`
	Basis       string `json:"basis"`
	Agrees      int    `json:"agrees"`
	Differs     int    `json:"differs"`
	Unavailable int    `json:"unavailable"`
}

var checks = []Check{
	{
		Name: Accounted, Statement: "The rows read, less those filtered locally, equal the rows handed to the destination.",
		Basis: "Both figures are Spile's own, from the same read.",
	},
	{
		Name: Accepted, Statement: "The rows written equal the rows handed over, less those whose keys an append skips.",
		Basis: "The figure arises while the rows are loaded.",
	},
	{
		Name: Counted, Statement: "The table's count afterwards follows from its count before and from the rows written and deleted.",
		Independent: true, Basis: "The destination reports the count after the rows are written.",
	},
}

// Bounds is the counts from Least to Most. Most is nil where there is no upper bound.
type Bounds struct {
	Least int64  `json:"least"`
	Most  *int64 `json:"most"`
}

func (b Bounds) hold(n int64) bool { return n >= b.Least && (b.Most == nil || n <= *b.Most) }

// expected is a range under Merge, since a row may be new or take another's place.
func expected(t *record.Table) Bounds {
	gained := t.Written - t.Deleted
	switch {
	case t.Foreseen != nil:
		return Bounds{*t.Foreseen, t.Foreseen}
	case t.Mode == connect.Replace:
		return Bounds{gained, &gained}
	case t.Before == nil:
		return Bounds{Least: max(gained, 0)}
	case t.Mode == connect.Merge:
		return Bounds{max(max(*t.Before, t.Written)-t.Deleted, 0), new(*t.Before + gained)}
	}
	return Bounds{*t.Before + gained, new(*t.Before + gained)}
}

// check checks a table that was published.
func check(t *record.Table, expected Bounds) map[CheckName]Result {
	results := map[CheckName]Result{Counted: Unavailable}
	note := func(name CheckName, agrees bool) {
		if results[name] = Differs; agrees {
			results[name] = Agrees
		}
	}
	if t.Counted != nil {
		note(Counted, expected.hold(*t.Counted))
	}
	if rows := t.Content.Rows; len(t.Content.Fields) > 0 {
		note(Accepted, t.Written == rows || t.Mode == connect.AppendNew && t.Written < rows)
		if !t.Changes { // of which only the last of each key is kept
			note(Accounted, t.Read-t.Filtered == rows)
		}
	}
	return results
}
