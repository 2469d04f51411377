package opensql_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"spile/sap/demo/opensql"
	"spile/sap/demo/world"
)

func newWorld(t rapid.TB, size int) *world.World {
	w, err := world.New(world.Config{Size: size, PerDay: 10, S4: true, Now: func() time.Time {
		return time.Date(2026, time.January, 9, 12, 0, 0, 0, time.UTC)
	}})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// keys scans a table and returns the key of each row. wrap may put something around the filter.
func keys(t rapid.TB, w *world.World, q world.Query, condition string, wrap func(world.Filter) world.Filter) []string {
	table, err := w.Describe(q.Table)
	if err != nil {
		t.Fatal(err)
	}
	filter, err := opensql.Parse([]string{condition}, table, 2000)
	if err != nil {
		t.Fatal(condition, err)
	}
	q.Filter = wrap(filter)
	var found []string
	err = w.Scan(q, func(r world.Record) bool {
		key := ""
		for i := 0; table.Fields[i].Key; i++ {
			key += r.Value(i) + "/"
		}
		found = append(found, key)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// blind never lets a scan skip anything.
type blind struct{ world.Filter }

func (b blind) Narrow([]world.Bound) (world.Filter, bool) { return b, false }

func drawCondition(t *rapid.T, fields []world.Field, rows []world.Row, depth int) string {
	not := rapid.SampledFrom([]string{"", "", "NOT "}).Draw(t, "not")
	if depth > 0 && rapid.IntRange(0, 3).Draw(t, "nest") > 0 {
		word := rapid.SampledFrom([]string{"AND", "OR"}).Draw(t, "word")
		return fmt.Sprintf("%s( %s %s %s )", not, drawCondition(t, fields, rows, depth-1), word, drawCondition(t, fields, rows, depth-1))
	}
	last := slices.IndexFunc(fields, func(f world.Field) bool { return !f.Key })
	i := rapid.IntRange(1, last).Draw(t, "field")
	value := func(suffix string) string {
		text := []rune(rows[rapid.IntRange(0, len(rows)-1).Draw(t, "row")][i])
		text = text[:max(len(text)-rapid.SampledFrom([]int{0, 0, 0, 1, 2}).Draw(t, "cut"), 0)]
		return "'" + strings.ReplaceAll(string(text), "'", "''") + suffix + "'"
	}
	switch operator := rapid.SampledFrom([]string{"=", "<>", "<", "<=", ">", ">=", "IN", "BETWEEN", "LIKE", "IS"}).Draw(t, "operator"); operator {
	case "IN":
		return fmt.Sprintf("%s %sIN (%s,%s,%s)", fields[i].Name, not, value(""), value(""), value(""))
	case "BETWEEN":
		return fmt.Sprintf("%s %sBETWEEN %s AND %s", fields[i].Name, not, value(""), value(""))
	case "LIKE":
		return fmt.Sprintf("%s %sLIKE %s", fields[i].Name, not, value("%"))
	case "IS":
		return fmt.Sprintf("%s IS %sNULL", fields[i].Name, not)
	default:
		return fmt.Sprintf("%s%s %s %s", not, fields[i].Name, operator, value(""))
	}
}

func TestSeekEqualsPlainScan(t *testing.T) {
	w := newWorld(t, 100)
	for _, table := range []string{"BKPF", "BSEG", "ACDOCA", "EKPO", "CDPOS", "NRIV", "MARA", "T009B", "VBAP", "LFB1"} {
		fields, err := w.Fields(table)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := w.Rows(table)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(table, rapid.MakeCheck(func(t *rapid.T) {
			condition := drawCondition(t, fields, rows, 3)
			seeking := func(f world.Filter) world.Filter { return f }
			want := keys(t, w, world.Query{Table: table}, condition, func(f world.Filter) world.Filter { return blind{f} })
			if got := keys(t, w, world.Query{Table: table}, condition, seeking); !slices.Equal(got, want) {
				t.Fatalf("%s: a seek finds %d rows, a scan %d", condition, len(got), len(want))
			}
			got := keys(t, w, world.Query{Table: table, Shuffle: rapid.Uint64Min(1).Draw(t, "shuffle")}, condition, seeking)
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Fatalf("%s: an unsorted seek finds %d rows, a scan %d", condition, len(got), len(want))
			}
		}))
	}
}

// metered counts the blocks and the rows that a scan looks at.
type metered struct {
	world.Filter
	steps *int
}

func (m metered) Match(r world.Record) bool {
	*m.steps++
	return m.Filter.Match(r)
}

func (m metered) Narrow(bounds []world.Bound) (world.Filter, bool) {
	*m.steps++
	rest, undecided := m.Filter.Narrow(bounds)
	if rest == nil {
		return nil, false
	}
	return metered{rest, m.steps}, undecided
}

func TestKeyConditionsSeek(t *testing.T) {
	w := newWorld(t, 10_000_000)
	for _, condition := range []string{
		"BUKRS <= '1000' AND BELNR <= '1900400010' AND ( BUKRS > '1000' OR ( BELNR >= '1900400000' AND ( BELNR > '1900400000' OR GJAHR >= '2025' ) ) )",
		"BELNR IN ('1900000007','5100200000','0100123456')",
		"BELNR BETWEEN '1900000100' AND '1900000105' OR BELNR BETWEEN '5100300000' AND '5100300005'",
		"NOT ( BELNR < '1800100000' OR BELNR > '1800100003' )",
		"BELNR LIKE '190012345%'",
		"GJAHR = '2026'",
	} {
		for shuffle := range uint64(2) {
			steps := 0
			found := keys(t, w, world.Query{Table: "BSEG", Shuffle: shuffle}, condition, func(f world.Filter) world.Filter { return metered{f, &steps} })
			if len(found) == 0 || steps > 2000 {
				t.Errorf("%s: %d steps for %d rows", condition, steps, len(found))
			}
		}
	}
}
