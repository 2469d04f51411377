package spool_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"spile/core/data"
	"spile/core/spool"
)

var documents = data.Schema{{Name: "COMPANY", Kind: data.Text, Key: true}, {Name: "NUMBER", Kind: data.Digits, Key: true}}

// span returns the keys of two companies for some numbers, in key order.
func span(from, to int) (rows table) {
	for _, company := range []data.Value{"A", "B"} {
		for n := from; n < to; n++ {
			rows = append(rows, []data.Value{company, data.Value(fmt.Sprintf("%03d", n))})
		}
	}
	return rows
}

func keysDiffer(t *testing.T, dir string, batches ...table) bool {
	w := spool.NewWriter(dir, documents)
	for _, batch := range batches {
		must(t, w.Write(data.BatchOf(documents, batch)))
	}
	rows, err := w.Close()
	must(t, err)
	return rows.KeysDiffer
}

func TestPartsAlongNumberRangesNeedNoSearchForRepeats(t *testing.T) {
	equal(t, true, keysDiffer(t, t.TempDir(), span(100, 200), span(0, 100), nil, span(200, 201)))
	equal(t, false, keysDiffer(t, t.TempDir(), span(100, 200), span(0, 101)))
}

func TestKeysNeverDifferWhereOneRepeats(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		var batches []table
		for range rapid.IntRange(1, 3).Draw(r, "batches") {
			from := rapid.IntRange(0, 90).Draw(r, "from")
			rows := span(from, from+rapid.IntRange(1, 40).Draw(r, "numbers"))
			rows = rows[rapid.IntRange(0, len(rows)-1).Draw(r, "start"):]
			if rapid.IntRange(0, 4).Draw(r, "disorder") == 4 {
				rows = append(rows, rapid.SampledFrom(rows).Draw(r, "again"))
			}
			batches = append(batches, rows)
		}
		all := slices.Concat(batches...)
		slices.SortFunc(all, slices.Compare)
		if len(slices.CompactFunc(slices.Clone(all), slices.Equal)) < len(all) && keysDiffer(t, dir, batches...) {
			r.Fatal("a repeated key went unnoticed")
		}
	})
}
