package verify_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"spile/core/data"
	"spile/core/digest"
	"spile/core/spool"
	"spile/core/verify"
)

type row = []data.Value

func spooled(dir string, columns data.Schema, rows []row) (spool.Rows, error) {
	writer := spool.NewWriter(dir, columns)
	_ = writer.Write(data.BatchOf(columns, rows)) // Close repeats its error
	return writer.Close()
}

// scanOf delivers rows two at a time.
func scanOf(columns data.Schema, rows []row) func(func(data.Batch) error) error {
	return func(each func(data.Batch) error) error {
		for part := range slices.Chunk(rows, 2) {
			if err := each(data.BatchOf(columns, part)); err != nil {
				return err
			}
		}
		return nil
	}
}

// plainly counts differences with maps. The first two values of a row are its key, if it has one.
func plainly(sap, held []row, keyed, history bool) (counts verify.Counts, repeated int64) {
	type sides struct{ sap, held []string }
	byKey := map[string]sides{}
	for i, r := range slices.Concat(sap, held) {
		key := data.Join(r)
		if keyed {
			key = data.Join(r[:2])
		}
		s := byKey[key]
		if i < len(sap) {
			s.sap = append(s.sap, data.Join(r))
		} else {
			s.held = append(s.held, data.Join(r))
		}
		byKey[key] = s
	}
	for _, s := range byKey {
		switch more := int64(len(s.held) - len(s.sap)); {
		case more < 0:
			counts.Missing -= more
		case len(s.sap) == 0, !keyed && !history:
			counts.Surplus += more
		case history:
			if repeated += more; !slices.Contains(s.held, s.sap[0]) {
				counts.Different++
			}
		case !slices.Equal(s.sap, s.held):
			counts.Different++
		}
	}
	return counts, repeated
}

func TestComparisonAgreesWithAPlainOne(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		keyed, history := rapid.Bool().Draw(t, "keyed"), rapid.Bool().Draw(t, "history")
		columns := data.Schema{
			{Name: "A", Kind: data.Text, Length: 3, Key: keyed}, {Name: `B"`, Kind: data.Text, Length: 3, Key: keyed},
			{Name: "AMOUNT", Kind: data.Decimal, Length: 5, Scale: 2}, {Name: "DAY", Kind: data.Date},
		}
		text := rapid.SampledFrom(row{"", "a", "A", "1:a", data.Null})
		rows := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) row {
			return row{text.Draw(t, ""), text.Draw(t, ""), rapid.SampledFrom(row{"0.00", "-1.50", data.Null}).Draw(t, ""),
				rapid.SampledFrom(row{"20260131", data.Null}).Draw(t, "")}
		}), 0, 12)
		sap := rows.Draw(t, "sap")
		if seen := map[string]bool{}; keyed {
			sap = slices.DeleteFunc(sap, func(r row) bool {
				defer func() { seen[data.Join(r[:2])] = true }()
				return seen[data.Join(r[:2])]
			})
		}
		held := slices.Concat(sap[rapid.IntRange(0, len(sap)).Draw(t, "lost"):], rows.Draw(t, "added"))
		read, err := spooled(dir, columns, sap)
		if err != nil {
			t.Fatal(err)
		}
		var table verify.Table
		logged := 0
		remedy, err := verify.Comparison{
			Columns: columns, History: history, SAP: read, Scan: scanOf(columns, held), Scratch: filepath.Join(dir, "scratch"), Keep: dir,
			Limit: 1, Log: func(verify.Difference) error { logged++; return nil },
		}.Run(context.Background(), &table)
		if err != nil {
			t.Fatal(err)
		}
		counts, repeated := plainly(sap, held, keyed, history)
		switch {
		case table.Counts != counts || table.Repeated != repeated:
			t.Fatalf("found %+v and %d repeated, want %+v and %d", table.Counts, table.Repeated, counts, repeated)
		case (table.Verdict == verify.Equal) != (counts.Total() == 0) || (logged == 0) != (counts.Total() == 0) || len(table.Differences) > 3:
			t.Fatalf("the verdict is %s with %d logged and %d listed, for %+v", table.Verdict, logged, len(table.Differences), counts)
		case table.Destination.Hash != digest.Of(data.BatchOf(columns, held)):
			t.Fatal("the destination's hash is not that of its rows")
		case keyed && remedy.Rows.Count != counts.Missing+counts.Different:
			t.Fatalf("the remedy has %d rows for %+v", remedy.Rows.Count, counts)
		}
	})
}

func TestAWidenedColumnAndTextTooLongForSAP(t *testing.T) {
	dir := t.TempDir()
	narrow := data.Schema{{Name: "ID", Kind: data.Text, Length: 1, Key: true}, {Name: "AMOUNT", Kind: data.Decimal, Length: 5, Scale: 2}}
	wide := data.Schema{narrow[0], {Name: "AMOUNT", Kind: data.Decimal, Length: 20, Scale: 3}}
	read, err := spooled(dir, narrow, []row{{"1", "1.50"}, {"2", "2.00"}})
	if err != nil {
		t.Fatal(err)
	}
	compare := func(held ...row) (lines []string) {
		var table verify.Table
		_, err := verify.Comparison{
			Columns: wide, SAP: read, Scan: scanOf(wide, held), Scratch: filepath.Join(dir, "scratch"), Keep: dir,
			Log: func(d verify.Difference) error {
				lines = append(lines, fmt.Sprint(d.Kind, " ", table.KeyOf(d), " ", d.Fields))
				return nil
			},
		}.Run(context.Background(), &table)
		if err != nil {
			t.Fatal(err)
		}
		return append(lines, fmt.Sprint("same hash: ", table.SAP == table.Destination))
	}
	got := slices.Concat(compare(row{"1", "1.500"}, row{"2", "2.000"}), compare(row{"1", "1.500"}, row{"2", "2.001"}, row{"by hand", data.Null}))
	want := []string{
		"same hash: true", `different ID=2 [AMOUNT is "2.000" in SAP and "2.001" in the destination]`, "surplus ID=by hand []", "same hash: false",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkComparison compares tables of 20 columns in which every hundredth row differs.
func BenchmarkComparison(b *testing.B) {
	columns := data.Schema{{Name: "ID", Kind: data.Text, Key: true}}
	for i := range 19 {
		columns = append(columns, data.Column{Name: "F" + strconv.Itoa(i), Kind: data.Text})
	}
	rowsOf := func(size int, last data.Value) func(func(data.Batch) error) error {
		return func(each func(data.Batch) error) (err error) {
			for from := 0; from < size && err == nil; from += 10_000 {
				batch := data.NewBatch(columns, 10_000)
				for i := range batch.Len() {
					id := data.Value(strconv.Itoa(from + i))
					for _, vector := range batch.Vectors {
						vector[i] = id
					}
					if i%100 == 0 {
						batch.Vectors[len(columns)-1][i] = last
					}
				}
				err = each(batch)
			}
			return err
		}
	}
	for _, size := range []int{100_000, 1_000_000, 4_000_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			dir := b.TempDir()
			writer := spool.NewWriter(dir, columns)
			_ = rowsOf(size, "SAP")(writer.Write) // Close repeats its error
			read, err := writer.Close()
			for err == nil && b.Loop() {
				var table verify.Table
				_, err = verify.Comparison{
					Columns: columns, SAP: read, Scan: rowsOf(size, "other"), Scratch: filepath.Join(dir, "scratch"), Keep: dir,
					Log: func(verify.Difference) error { return nil },
				}.Run(context.Background(), &table)
				if err == nil && table.Different != int64(size/100) {
					b.Fatalf("%d rows differ", table.Different)
				}
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
