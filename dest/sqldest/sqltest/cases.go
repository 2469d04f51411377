package sqltest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/data"
)

// Each case starts with a table T that the run "1" wrote.
var cases = []struct {
	name string
	run  func(*testing.T, *Fixture)
}{
	{"overwrite keeps the table", testOverwriteKeepsTheTable},
	{"descriptions", testDescriptions},
	{"replaced by hand", testReplacedByHand},
	{"altered by hand", testAlteredByHand},
	{"newer bookkeeping", testNewerBookkeeping},
	{"null in a key", testNullInKey},
	{"repeated keys keep their order", testRepeatedKeys},
	{"retire spares what Spile did not make", testRetireSpares},
	{"reserved names", testReservedNames},
	{"dropped by hand", testDroppedByHand},
	{"overtaken", testOvertaken},
	{"racing", testRacing},
	{"locked", testLocked},
	{"lost commit", testLostCommit},
	{"cancelled in the transaction", testCancelled},
	{"new types fail at each step", testNewTypes},
	{"another run after a failure", testAnotherRun},
}

// Run runs the cases that only SQL servers have, on a stand-in.
func Run(t *testing.T, s Subject) {
	shared := s.New(t)
	for i, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			f := *shared
			f.t, f.At.Database = t, fmt.Sprint("audit", i)
			defer f.Server.Before(nil)
			Must(t, f.Add("1", ""))
			c.run(t, &f)
		})
	}
}

var first = Rows{{"1", "1.50"}}

func testOverwriteKeepsTheTable(t *testing.T, f *Fixture) {
	f.ByHand(f.subject.SQL.AddText, "REMARK")
	before := f.Table().ID
	columns := data.Schema{{Name: "DAY", Description: "Day", Kind: data.Date, Length: 8}, {Name: "K", Description: "Number", Kind: data.Integer, Length: 5, Key: true}}
	Must(t, f.Try(f.Group("2", "1", connect.Replace, columns, Rows{{"20260131", "10"}, {data.Null, "9"}})))
	f.Holds("2", Rows{{data.Null, "9"}, {"20260131", "10"}})
	f.Equal("the table's identity", before, f.Table().ID)
	f.Equal("columns", map[string]string{"REMARK": "", "DAY": "Day", "K": "Number"}, f.comments())
}

func testDescriptions(t *testing.T, f *Fixture) {
	f.Equal("comments", map[string]string{"K": Amounts[0].Description, "AMOUNT": "Amount"}, f.comments())
	long := strings.Repeat("€", 5000)
	group := f.Group("2", "1", connect.Layout, with(Amounts, 1, func(c *data.Column) { c.Description = "a\\\nb" + long }), nil)
	group.Tables[0].Source.Description = "Line items"
	Must(t, f.Try(group))
	f.Equal("new comment", `a\ b`+long[:996*len("€")], f.comments()["AMOUNT"])
	f.Equal("the table's comment", true, strings.HasPrefix(f.Table().Comment, "Line items"))
	f.Holds("2", first)
}

func testReplacedByHand(t *testing.T, f *Fixture) {
	f.ByHand("DROP TABLE IF EXISTS %s")
	f.ByHand(f.subject.SQL.CreateTable)
	stored, exists := f.stored()
	f.Equal("what is there", []any{connect.Stored{}, true}, []any{stored, exists})
	WantError(t, f.Add("2", "1"), connect.ErrForeign, "table T")
	_, err := f.scan(Amounts, 0, 0)
	WantError(t, err, connect.ErrForeign, "table T")
}

func testAlteredByHand(t *testing.T, f *Fixture) {
	f.ByHand(f.subject.SQL.AddText, "REMARK")
	Must(t, f.Add("2", "1"))
	f.ByHand("UPDATE %s SET %s = "+fmt.Sprintf(f.subject.SQL.Text, "mine"), "REMARK")
	remarked := slices.Concat(Amounts, data.Schema{{Name: "REMARK", Kind: data.Text, Length: 5}})
	WantError(t, f.Try(f.Group("3", "2", connect.Merge, remarked, nil)), connect.ErrIncompatible, "REMARK")

	f.ByHand("ALTER TABLE %s DROP COLUMN %s", "AMOUNT")
	WantError(t, f.Add("3", "2"), connect.ErrIncompatible, "no column AMOUNT")
	f.ByHand(f.subject.SQL.AddFloat, "AMOUNT")
	WantError(t, f.Add("3", "2"), connect.ErrIncompatible, "AMOUNT has been given another type")
	_, err := f.scan(Amounts, 0, 0)
	WantError(t, err, connect.ErrIncompatible, "AMOUNT")

	Must(t, f.Try(f.Group("3", "2", connect.Replace, Amounts, first)))
	f.Holds("3", first)
}

func testNewerBookkeeping(t *testing.T, f *Fixture) {
	f.run(f.At.Database, "UPDATE "+f.subject.quote("_spile", "format")+" SET "+f.subject.quote("version")+" = 2")
	WantError(t, f.Add("2", "1"), nil, "upgrade Spile")
	_, err := f.Inspect(t.Context(), f.At, []string{"T"})
	WantError(t, err, nil, "upgrade Spile")
}

func testNullInKey(t *testing.T, f *Fixture) {
	Must(t, f.Try(f.Group("2", "1", connect.Merge, Amounts, Rows{{data.Null, "1.00"}, {"", "2.00"}})))
	Must(t, f.Try(f.Group("3", "2", connect.Merge, Amounts, Rows{{data.Null, "3.00"}})))
	f.Holds("3", Rows{{data.Null, "3.00"}, {"", "2.00"}, first[0]})
}

func testRepeatedKeys(t *testing.T, f *Fixture) {
	columns := data.Schema{Amounts[0], {Name: "NOTE", Kind: data.Text, Length: 1}}
	Must(t, f.Try(f.Group("2", "1", connect.Replace, columns, Rows{{"a", "x"}, {"B", "x"}})))
	Must(t, f.Try(f.Group("3", "2", connect.Append, columns, Rows{{"a", "X"}})))
	Must(t, f.Try(f.Group("4", "3", connect.Append, columns, Rows{{"c", "x"}})))
	f.Holds("4", Rows{{"B", "x"}, {"a", "X"}, {"a", "x"}, {"c", "x"}})
}

func testRetireSpares(t *testing.T, f *Fixture) {
	fold, book := f.subject.Fold, f.subject.Fold("_spile")
	Must(t, f.Retire(t.Context(), f.At, owner, false))
	f.Equal("Spile's own schema stays", false, slices.Contains(f.Server.Schemas(fold(f.At.Database)), "PRD"))

	f.At.Database = "theirs"
	f.run("", fmt.Sprintf(f.subject.SQL.CreateDatabase, f.subject.quote("theirs")))
	Must(t, f.Add("1", ""))
	Must(t, f.Retire(t.Context(), f.At, owner, true))
	f.Equal("their database stays", true, slices.Contains(f.Server.Schemas(fold("theirs")), book))

	f.run("theirs", fmt.Sprintf(f.subject.SQL.CreateSchema, f.subject.quote("PRD")))
	Must(t, f.Add("1", ""))
	Must(t, f.Retire(t.Context(), f.At, owner, true))
	f.Equal("their schema stays", true, slices.Contains(f.Server.Schemas(fold("theirs")), "PRD"))
}

func testReservedNames(t *testing.T, f *Fixture) {
	WantError(t, f.Check(connect.Location{Database: "d", Schema: "_SPILE"}, "T", Amounts), nil, "reserved")
	WantError(t, f.Check(connect.Location{Database: "d", Schema: "information_schema"}, "T", Amounts), nil, "choose another")
	WantError(t, f.Check(f.At, "T", data.Schema{{Name: "_spile_1", Kind: data.Text}}), nil, "reserved")
	WantError(t, f.Check(f.At, strings.Repeat("x", 256), Amounts), nil, "longer than")
	WantError(t, f.Check(f.At, "T", data.Schema{{Name: "BIG", Kind: data.Decimal, Length: 39}}), nil, "BIG")
	for _, name := range []string{"", "a\nb", "a "} {
		WantError(t, f.Check(f.At, name, Amounts), nil, "cannot be the name")
	}
}
