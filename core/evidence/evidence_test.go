package evidence_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/evidence"
	"spile/core/record"
)

// merged is a table of 10 rows that took 3, of which 1 was new, and lost 2.
func merged() *record.Table {
	return &record.Table{
		Name: "T", Status: record.Done, Mode: connect.Merge, Read: 5, Filtered: 2, Before: new(int64(10)), Counted: new(int64(9)),
		Outcome: connect.Outcome{Written: 3, Deleted: 2, Rows: 9}, Content: record.Content{Rows: 3, Fields: []string{"A"}},
	}
}

func runOf(status record.Status, groups ...*record.Group) record.Run {
	return record.Run{ID: "1", Status: status, Systems: []*record.System{{Name: "S", Groups: groups}}}
}

func groupOf(t *record.Table) *record.Group {
	return &record.Group{Status: t.Status, Tables: []*record.Table{t}}
}

func expect(t *testing.T, run record.Run, verdict evidence.Verdict, words ...string) {
	t.Helper()
	e, path := evidence.Of(run), filepath.Join(t.TempDir(), "page.HTML")
	if err := e.Write(path); err != nil || e.Verdict != verdict {
		t.Fatalf("the verdict is %s, want %s: %q (%v)", e.Verdict, verdict, e.Remarks, err)
	}
	page, err := os.ReadFile(path)
	for _, word := range append(words, "<strong>"+verdict.Words()+"</strong>", "not a snapshot") {
		if !strings.Contains(string(page), word) {
			t.Errorf("the page lacks %q (%v)", word, err)
		}
	}
}

func TestEveryCheckCanFail(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*record.Table)
		verdict evidence.Verdict
		words   string
	}{
		"as it should be":    {func(*record.Table) {}, evidence.Complete, "8 to 11"},
		"too few":            {func(t *record.Table) { *t.Counted = 7 }, evidence.Discrepancy, "counts 7 rows, but should have 8 to 11"},
		"too many":           {func(t *record.Table) { *t.Counted = 12 }, evidence.Discrepancy, "counts 12 rows"},
		"append":             {func(t *record.Table) { t.Mode = connect.Append }, evidence.Discrepancy, "should have 11<"},
		"replace":            {func(t *record.Table) { t.Mode = connect.Replace }, evidence.Discrepancy, "should have 1<"},
		"no count before":    {func(t *record.Table) { t.Before, *t.Counted = nil, 0 }, evidence.Discrepancy, "should have at least 1<"},
		"no count after":     {func(t *record.Table) { t.Counted = nil }, evidence.WithRemarks, "no count of its own"},
		"lost before spool":  {func(t *record.Table) { t.Read = 1006 }, evidence.Discrepancy, "1,006 read and 2 filtered do not leave the 3 rows"},
		"changes of one key": {func(t *record.Table) { t.Read, t.Changes = 6, true }, evidence.Complete, "counts agree"},
		"not all written":    {func(t *record.Table) { t.Written = 2 }, evidence.Discrepancy, "wrote 2 of the 3 rows"},
		"known keys skipped": {func(t *record.Table) { t.Mode, t.Written = connect.AppendNew, 1 }, evidence.Complete, "counts agree"},
		"no totals":          {func(t *record.Table) { t.Content.NoTotals = "disk full" }, evidence.WithRemarks, "could not be added up: disk full"},
	} {
		t.Run(name, func(t *testing.T) {
			table := merged()
			c.change(table)
			expect(t, runOf(record.Done, groupOf(table)), c.verdict, c.words)
		})
	}
}

func TestARunThatStoppedShortHasEvidenceToo(t *testing.T) {
	kept := merged()
	kept.Status = record.Kept
	waiting := groupOf(kept)
	waiting.Error = "the file is in use"
	expect(t, runOf(record.Failed, waiting), evidence.Failed, "S: the file is in use", "kept for the next run")
	expect(t, runOf(record.Cancelled, groupOf(merged()), waiting), evidence.Partial, "was stopped, and published only 1 table")
	expect(t, record.Run{Status: record.Failed, Error: "no such Package"}, evidence.Failed, "no such Package")
	expect(t, runOf(record.Interrupted), evidence.Failed, "was interrupted", "No logon is on record")
	if e := evidence.Of(runOf(record.Failed, waiting)); e.Tables[0].Content != nil {
		t.Error("rows that were not published have a hash")
	}
}

func TestGapsAndTotalsAreListed(t *testing.T) {
	g := groupOf(merged())
	g.Tables[0].Content.Amounts = []record.Amount{{Field: "A", Totals: []record.Total{{Currency: "KWD", Scaled: true, Sum: "-123456.7890"}}}}
	g.RealTime = []*record.RealTime{{
		Name: "New", New: "12345678901234567890", Pending: "0",
		Gaps: []record.Gap{{Interval: "01", From: "0007", To: "0009"}}, Lacking: []record.Gap{{Table: "T", Interval: "01", From: "0011", To: "0011"}},
	}}
	expect(t, runOf(record.Done, g), evidence.WithRemarks,
		">-123,456.7890<", "12,345,678,901,234,567,890", "<td>0007</td><td>0009</td><td>every table</td>", "<td>0011</td><td>T</td>")
}

func TestAGoodVerdictSaysWhatItLeavesOpen(t *testing.T) {
	whole := func() *record.Table {
		return &record.Table{
			Name: "T", Status: record.Done, Mode: connect.Replace, Read: 3, Counted: new(int64(3)),
			Outcome: connect.Outcome{Written: 3, Rows: 3}, Content: record.Content{Rows: 3, Fields: []string{"A"}},
		}
	}
	expect(t, runOf(record.Done, groupOf(whole())), evidence.Complete, "own counts agree.</p>", "Covers the whole table")
	expect(t, runOf(record.Done, groupOf(merged())), evidence.Complete, "For 1 table this covers only the rows of this run")

	retry := runOf(record.Done, groupOf(whole()))
	retry.OnlyFailed = true
	expect(t, retry, evidence.Complete, "no evidence for the tables that it left out")

	layout := &record.Table{Name: "L", Status: record.Done, Mode: connect.Layout, Before: new(int64(0)), Counted: new(int64(0))}
	expect(t, runOf(record.Done, groupOf(layout)), evidence.WithRemarks, "no rows to read")

	external := groupOf(merged())
	external.RealTime = []*record.RealTime{{Name: "New", External: []string{"X1"}}}
	expect(t, runOf(record.Done, external), evidence.WithRemarks, "finds no documents in external intervals: X1")

	kept := groupOf(whole())
	kept.ReadBy = "0"
	twice := runOf(record.Done, kept, groupOf(merged()))
	if expect(t, twice, evidence.Complete, "published 1 table", "T (kept rows)"); evidence.Of(twice).Tables[0].Content.WholeTable {
		t.Error("kept rows pass for a table that the run went on to change")
	}
}
