package lakehouse

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"spile/core/data"
	"spile/dest/lakehouse/delta"
)

type key struct {
	text   data.Value
	number int
}

func sortedKeys(keys []key) []key {
	return slices.SortedFunc(slices.Values(keys), func(a, b key) int { return cmp.Or(cmp.Compare(a.text, b.text), cmp.Compare(a.number, b.number)) })
}

func TestPageOfFewFilesIsThatOfAll(t *testing.T) {
	columns := data.Schema{{Name: "A", Kind: data.Text}, {Name: "N", Kind: data.Integer}}
	drawKey := rapid.Custom(func(t *rapid.T) key {
		return key{rapid.SampledFrom([]data.Value{"", "a", "a\x00", "ab", "b"}).Draw(t, "text"), rapid.IntRange(-11, 11).Draw(t, "number")}
	})
	rapid.Check(t, func(t *rapid.T) {
		contents := rapid.SliceOfN(rapid.SliceOfN(drawKey, 1, 3), 1, 8).Draw(t, "files")
		var files []file
		for i, keys := range contents {
			f, texts, numbers := file{path: strconv.Itoa(i), rows: int64(len(keys)), stats: delta.NewStats(0)}, []data.Value{}, []int{}
			for _, k := range keys {
				texts, numbers = append(texts, k.text), append(numbers, k.number)
			}
			if rapid.IntRange(0, 9).Draw(t, "has statistics") < 9 {
				_ = f.stats.Set(columns[0], slices.Min(texts), slices.Max(texts), "0")
				_ = f.stats.Set(columns[1], data.Value(strconv.Itoa(slices.Min(numbers))), data.Value(strconv.Itoa(slices.Max(numbers))), "0")
			}
			files = append(files, f)
		}
		all := sortedKeys(slices.Concat(contents...))
		for offset := range all {
			for limit := 1; offset+limit <= len(all); limit++ {
				needed, within := page(files, columns, int64(offset), int64(limit))
				var some []key
				for _, f := range needed {
					i, _ := strconv.Atoi(f.path)
					some = append(some, contents[i]...)
				}
				if got := sortedKeys(some)[within:][:limit]; !slices.Equal(got, all[offset:][:limit]) {
					t.Fatalf("%d rows from %d are %v instead of %v", limit, offset, got, all[offset:][:limit])
				}
			}
		}
	})
}
