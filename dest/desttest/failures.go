package desttest

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"spile/core/connect"
	"spile/core/data"
)

// Fault is how a step of a publish fails.
type Fault string

// The faults.
const (
	Refused   Fault = "refused" // the step has no effect
	ReplyLost Fault = "lost"    // the step takes effect, but the caller sees a failure
)

// testFailureAtEachStep fails the first step of a publish, then the second, and
// so on, each time in a schema of its own, and repeats the publish.
func testFailureAtEachStep(t *testing.T, h *harness) {
	if h.Fail == nil {
		t.Skip("this instance cannot be made to fail")
	}
	for _, fault := range []Fault{Refused, ReplyLost} {
		step := 1
		for h.inSchema(fmt.Sprint(h.At.Schema, "_", fault, step)).failsAt(step, fault) {
			step++
		}
		if step == 1 {
			t.Fatalf("no step was %s", fault)
		}
	}
}

// failsAt reports whether the publish has that many steps.
func (h *harness) failsAt(step int, fault Fault) bool {
	h.publish(h.write("M", connect.Merge, items, earlier), h.write("A", connect.Append, items, earlier), h.write("R", connect.Replace, items, earlier))
	wider := slices.Concat(items, data.Schema{{Name: "MORE", Kind: data.Text, Length: 1}})
	merge := h.write("M", connect.Merge, wider, rows{{"A", "2", "new", "x"}, {"C", "1", null, null}})
	merge.Deletion = &connect.Deletion{Columns: items[:1], Files: h.files(items[:1], rows{{"B"}})}
	group := h.group(merge, h.write("A", connect.Append, items, later), h.write("R", connect.Replace, items, later),
		h.write("N", connect.Append, items, later))
	want := map[string]rows{
		"M": {{"A", "1", "old", null}, {"A", "2", "new", "x"}, {"C", "1", null, null}},
		"A": slices.Concat(earlier, later), "R": later, "N": later,
	}

	mend := h.Fail(step, fault)
	_, err := h.try(group)
	failed := mend()
	h.t.Logf("step %d (%s): %v", step, fault, err)
	if !failed {
		h.must(err)
	} else if errors.Is(err, connect.ErrMoved) || errors.Is(err, connect.ErrForeign) || errors.Is(err, connect.ErrIncompatible) {
		h.t.Fatalf("a failed step was taken for a conflict, so that the run would drop its spool")
	}
	h.oldOrNew(group, want)

	outcomes, err := h.try(group)
	h.must(err)
	h.equal("outcomes", []connect.Outcome{
		{Written: 2, Deleted: 1, Rows: 3}, {Written: 2, Repeated: 1, Rows: 5}, {Written: 2, Rows: 2}, {Written: 2, Rows: 2},
	}, outcomes)
	for table, content := range want {
		h.holds(table, content)
	}
	return failed
}

// oldOrNew expects each table to be as it was or as the group leaves it, and
// all to be alike where there are transactions.
func (h *harness) oldOrNew(group connect.Group, want map[string]rows) {
	h.t.Helper()
	done := 0
	for _, w := range group.Tables {
		switch stored, exists := h.inspect(w.Table)[w.Table]; {
		case stored.Mark.RunID == group.Mark.RunID:
			done++
			h.last[w.Table] = group.Mark.RunID
			h.holds(w.Table, want[w.Table])
		case w.Expect == "":
			h.equal("a new table exists without its rows", false, exists)
		case w.Mode == connect.Replace && h.subject.ReplaceLeavesGap:
			h.equal("run id of "+w.Table, w.Expect, stored.Mark.RunID)
		default:
			h.holds(w.Table, earlier)
		}
	}
	if !h.subject.TableByTable && done != 0 && done != len(group.Tables) {
		h.t.Fatalf("%d of the group's %d tables were published", done, len(group.Tables))
	}
}
