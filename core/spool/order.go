package spool

import (
	"slices"
	"strings"

	"spile/core/data"
)

const (
	// batchStretches is the most stretches into which one batch is cut.
	batchStretches = 32
	// maxStretches bounds the memory that a table's stretches take.
	maxStretches = 1 << 16
)

// keyOrder proves cheaply that no key comes twice, where rows come in key order
// page by page: keys rise within each stretch of rows, and no two stretches
// overlap. Where it cannot, only a pass over all keys can tell.
type keyOrder struct {
	stretches []stretch
	unproven  bool
}

// stretch is rows whose keys rise.
type stretch struct{ first, last []data.Value }

func keyOrderOf(batch data.Batch, schema data.Schema) keyOrder {
	if batch.Len() == 0 {
		return keyOrder{}
	}
	// Only text is sure to be stored as different values where its spellings differ.
	key := batch.Project(schema.Keys())
	if key.Len() == 0 || slices.ContainsFunc(key.Schema, func(c data.Column) bool { return c.Stored() != data.Text }) {
		return keyOrder{unproven: true}
	}
	for row := 1; row < batch.Len(); row++ {
		if key.CompareRows(row-1, row) >= 0 {
			return keyOrder{unproven: true}
		}
	}
	order, from := keyOrder{}, 0
	for _, to := range stretchEnds(key) {
		order.stretches, from = append(order.stretches, stretch{detached(key.Row(from)), detached(key.Row(to - 1))}), to
	}
	return order
}

// stretchEnds cuts where those leading columns change that seldom do. A part of a
// table may hold a range of documents in every company, with other parts between.
func stretchEnds(key data.Batch) []int {
	ends := []int{key.Len()}
	for _, vector := range key.Vectors {
		finer := slices.Clone(ends)
		for row := 1; row < len(vector) && len(finer) <= batchStretches; row++ {
			if vector[row-1] != vector[row] {
				finer = append(finer, row)
			}
		}
		if len(finer) > batchStretches {
			break
		}
		ends = finer
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

// detached copies values, which would otherwise keep their whole page in memory.
func detached(row []data.Value) []data.Value {
	for i, v := range row {
		row[i] = data.Value(strings.Clone(string(v)))
	}
	return row
}

func (o *keyOrder) add(other keyOrder) {
	o.stretches = append(o.stretches, other.stretches...)
	if o.unproven || other.unproven || len(o.stretches) > maxStretches {
		*o = keyOrder{unproven: true}
	}
}

func (o *keyOrder) distinct() bool {
	slices.SortFunc(o.stretches, func(a, b stretch) int { return slices.Compare(a.first, b.first) })
	for i := 1; i < len(o.stretches); i++ {
		if slices.Compare(o.stretches[i-1].last, o.stretches[i].first) >= 0 {
			return false
		}
	}
	return len(o.stretches) > 0
}
