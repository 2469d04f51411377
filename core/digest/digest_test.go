package digest_test

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"spile/core/data"
	"spile/core/digest"
)

var schema = data.Schema{{Name: "A"}, {Name: "B"}}

func sumOf(rows ...[]data.Value) digest.Sum { return digest.Of(data.BatchOf(schema, rows)) }

// defined follows the words of docs/evidence.md.
func defined(rows [][]data.Value) string {
	total := new(big.Int)
	for _, row := range rows {
		text := ""
		for _, v := range row {
			if v == data.Null {
				text += ":"
			} else {
				text += fmt.Sprintf("%d:%s", len(v), v)
			}
		}
		hash := sha256.Sum256([]byte(text))
		total.Add(total, new(big.Int).SetBytes(hash[:]))
	}
	return fmt.Sprintf("%064x", total.Mod(total, new(big.Int).Lsh(big.NewInt(1), 256)))
}

func TestSumIsAsDefinedInAnyOrderAndAnyBatches(t *testing.T) {
	value := rapid.OneOf(rapid.Just(data.Null), rapid.Map(rapid.String(), func(s string) data.Value { return data.Value(s) }))
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOf(rapid.SliceOfN(value, 2, 2)).Draw(t, "rows")
		var sum, read digest.Sum
		for batch := range slices.Chunk(rapid.Permutation(rows).Draw(t, "order"), rapid.IntRange(1, 5).Draw(t, "size")) {
			sum = sum.Plus(sumOf(batch...))
		}
		if err := read.UnmarshalText([]byte(defined(rows))); err != nil || sum != read {
			t.Fatalf("got %s, want %s (%v)", sum, defined(rows), err)
		}
	})
}

func TestLookalikesDiffer(t *testing.T) {
	row := []data.Value{"a", "b"}
	sums := []digest.Sum{
		sumOf(), sumOf(row), sumOf(row, row), sumOf(row, row, row),
		sumOf([]data.Value{"b", "a"}), sumOf([]data.Value{"ab", ""}), sumOf([]data.Value{"ab", data.Null}),
		sumOf([]data.Value{"a1:b", ""}), sumOf(row, []data.Value{"c", "d"}), sumOf([]data.Value{"a", "d"}, []data.Value{"c", "b"}),
	}
	for i, sum := range sums {
		if j := slices.Index(sums, sum); j != i {
			t.Errorf("cases %d and %d have the same sum", j, i)
		}
	}
}
