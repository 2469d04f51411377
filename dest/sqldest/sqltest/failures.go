package sqltest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/dest/desttest"
)

// failCommit makes the next commit fail.
func (f *Fixture) failCommit(fault desttest.Fault) {
	f.Once(f.subject.SQL.Commit, func() { f.Server.Fail(1, fault) })
}

// testDroppedByHand has the next publish fail once it has made the table again.
func testDroppedByHand(t *testing.T, f *Fixture) {
	f.ByHand("DROP TABLE IF EXISTS %s")
	WantError(t, f.Add("2", "1"), connect.ErrMoved, "table T")
	f.failCommit(desttest.Refused)
	WantError(t, f.Add("2", ""), connect.ErrUnavailable, "")
	_, exists := f.stored()
	f.Equal("the table exists", false, exists)

	other := data.Schema{{Name: "AMOUNT", Kind: data.Text, Length: 3, Key: true}}
	Must(t, f.Try(f.Group("3", "", connect.Merge, other, Rows{{"new"}})))
	f.Holds("3", Rows{{"new"}})
	f.Equal("columns", map[string]string{"AMOUNT": ""}, f.comments())
}

func testOvertaken(t *testing.T, f *Fixture) {
	quicker := make(chan error, 1)
	f.Once("BEGIN", func() { quicker <- f.Add("3", "1") })
	WantError(t, f.Add("2", "1"), connect.ErrMoved, "run 3 wrote it")
	Must(t, <-quicker)
	f.Holds("3", Rows{first[0], {"3", "1.50"}})
}

// testRacing has two runs append at once, each of them twice.
func testRacing(t *testing.T, f *Fixture) {
	runs, errs := []string{"2", "3", "2", "3"}, make([]error, 4)
	var racers sync.WaitGroup
	for i, run := range runs {
		group := f.Group(run, "1", connect.Append, Amounts, Rows{{data.Value(run), "1.50"}})
		racers.Go(func() { errs[i] = f.Try(group) })
	}
	racers.Wait()
	stored, _ := f.stored()
	for i, run := range runs {
		if run == stored.Mark.RunID {
			Must(t, errs[i])
		} else {
			WantError(t, errs[i], connect.ErrMoved, "table T")
		}
	}
	f.Holds(stored.Mark.RunID, Rows{first[0], {data.Value(stored.Mark.RunID), "1.50"}})
}

func testLocked(t *testing.T, f *Fixture) {
	impatient, waited := f.With(connect.Values{"lock_wait": "0s"}), make(chan error, 1)
	f.Once(f.subject.SQL.Commit, func() { waited <- impatient.Add("3", "1") })
	Must(t, f.Add("2", "1"))
	WantError(t, <-waited, connect.ErrUnavailable, "lock_wait")
}

func testLostCommit(t *testing.T, f *Fixture) {
	group := f.Group("2", "1", connect.Append, Amounts, first)
	f.failCommit(desttest.ReplyLost)
	WantError(t, f.Try(group), connect.ErrUnavailable, "")
	f.Holds("2", slices.Concat(first, first))
	outcomes, err := f.Publish(t.Context(), group)
	Must(t, err)
	f.Equal("outcomes", []connect.Outcome{{Written: 1, Repeated: 1, Rows: 2}}, outcomes)
	f.Holds("2", slices.Concat(first, first))
}

func testCancelled(t *testing.T, f *Fixture) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.Once("INSERT INTO "+f.subject.quote(f.At.Schema), cancel)
	_, err := f.Publish(ctx, f.Group("2", "1", connect.Replace, Amounts, Rows{{"2", "2.00"}}))
	WantError(t, err, context.Canceled, "")
	for deadline := time.Now().Add(time.Minute); f.Server.Temporaries() > 0; time.Sleep(5 * time.Millisecond) {
		f.Equal("the staged rows are still there", false, time.Now().After(deadline))
	}
	f.Holds("1", first)
	Must(t, f.Add("2", "1"))
}

// retypings are changes that not every server can make in place.
var retypings = []struct {
	mode          connect.Mode
	columns       data.Schema
	written, want Rows
}{
	{
		connect.Merge, with(Amounts, 1, func(c *data.Column) { c.Scale = 4 }),
		Rows{{"2", "0.1234"}}, Rows{{"1", "1.5000"}, {"2", "0.1234"}},
	},
	{connect.Replace, data.Schema{{Name: "K", Kind: data.Integer, Length: 3, Key: true}}, Rows{{"7"}}, Rows{{"7"}}},
}

func testNewTypes(t *testing.T, f *Fixture) {
	for i, c := range retypings {
		for _, fault := range []desttest.Fault{desttest.Refused, desttest.ReplyLost} {
			for n, reached := 1, true; reached; n++ {
				f.At.Schema = fmt.Sprintf("S%d_%s_%d", i, fault, n)
				Must(t, f.Add("1", ""))
				group := f.Group("2", "1", c.mode, c.columns, c.written)
				mend := f.Server.Fail(f.subject.step(n, fault), fault)
				err := f.Try(group)
				if reached = mend(); err != nil && !errors.Is(err, connect.ErrUnavailable) {
					t.Fatalf("%s: %v", f.At.Schema, err)
				}
				if stored, _ := f.stored(); stored.Mark.RunID == "2" {
					f.Holds("2", c.want)
				} else {
					f.Holds("1", first)
				}
				Must(t, f.Try(group))
				f.Holds("2", c.want)
				f.Equal("number of columns", len(c.columns), len(f.comments()))
			}
		}
	}
}

// testAnotherRun follows a run that failed before or after its commit, and was never repeated.
func testAnotherRun(t *testing.T, f *Fixture) {
	c := retypings[0]
	f.failCommit(desttest.Refused)
	WantError(t, f.Try(f.Group("2", "1", c.mode, c.columns, c.written)), connect.ErrUnavailable, "")
	f.Holds("1", first)
	f.failCommit(desttest.ReplyLost)
	WantError(t, f.Try(f.Group("3", "1", c.mode, c.columns, c.written)), connect.ErrUnavailable, "")
	f.Holds("3", c.want)
	Must(t, f.Add("4", "3"))
	f.Holds("4", slices.Concat(c.want, Rows{{"4", "1.5000"}}))
	f.Equal("columns", map[string]string{"K": Amounts[0].Description, "AMOUNT": "Amount"}, f.comments())
}
