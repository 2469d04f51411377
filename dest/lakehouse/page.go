package lakehouse

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"spile/core/data"
)

// page returns the files that can hold the rows from an offset on, and the
// offset among their rows. A limit of 0 is none.
func page(files []file, keys data.Schema, offset, limit int64) ([]file, int64) {
	lows, highs := make([]edge, len(files)), make([]edge, len(files))
	for i, f := range files {
		low, high := span(f, i, keys)
		lows[i], highs[i] = edge{low, f.rows}, edge{high, f.rows}
	}
	begun, ended := ranking(lows), ranking(highs)
	var needed []file
	within := offset
	for i, f := range files {
		switch first, end := ended(lows[i].key), begun(highs[i].key); {
		case end <= offset:
			within -= f.rows
		case limit == 0 || first-offset < limit:
			needed = append(needed, f)
		}
	}
	return needed, within
}

// edge is one end of a file's span.
type edge struct {
	key  string
	rows int64
}

// ranking returns a function that sums the rows of the edges below a key.
func ranking(edges []edge) func(key string) int64 {
	sorted := slices.SortedFunc(slices.Values(edges), func(a, b edge) int { return strings.Compare(a.key, b.key) })
	sums := make([]int64, len(sorted)+1)
	for i, e := range sorted {
		sums[i+1] = sums[i] + e.rows
	}
	return func(key string) int64 {
		return sums[sort.Search(len(sorted), func(i int) bool { return sorted[i].key >= key })]
	}
}

// span returns text that sorts like keys: low at or below all rows of a file,
// and high above them. Each ends at the first column whose bound is unknown.
func span(f file, index int, keys data.Schema) (low, high string) {
	const above = "\xff"
	if len(keys) == 0 {
		low = fmt.Sprintf("%020d", index)
		return low, low + above
	}
	lowKnown, highKnown := true, true
	for _, key := range keys {
		least, greatest := f.stats.Bounds(key)
		if key.Kind == data.Decimal {
			break
		}
		if lowKnown = lowKnown && least != data.Null && f.stats.NoNulls(key); lowKnown {
			low += sortable(key, least)
		}
		if highKnown = highKnown && greatest != data.Null; highKnown {
			high += sortable(key, greatest)
		}
	}
	return low, high + above
}

func sortable(c data.Column, v data.Value) string {
	if c.Kind == data.Integer {
		n, _ := strconv.ParseInt(string(v), 10, 64) // Bounds has checked it
		return fmt.Sprintf("%016x", uint64(n)^1<<63)
	}
	return strings.ReplaceAll(string(v), "\x00", "\x00\x01") + "\x00\x00"
}
