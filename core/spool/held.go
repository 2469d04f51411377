package spool

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"spile/core/data"
)

// Held is distinct rows of text that must not reach the disk. It is safe for concurrent use.
type Held struct {
	schema data.Schema
	limit  int

	mu   sync.Mutex
	rows map[string]struct{}
}

// NewHeld returns an empty set that takes at most limit rows.
func NewHeld(schema data.Schema, limit int) *Held {
	return &Held{schema: schema, limit: limit, rows: map[string]struct{}{}}
}

// Write adds a batch that has exactly the schema's columns.
func (h *Held) Write(batch data.Batch) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i := range batch.Len() {
		if h.rows[data.Join(batch.Row(i))] = struct{}{}; len(h.rows) > h.limit {
			return fmt.Errorf("it feeds more than %d tuples to a repository that masking keeps in memory: narrow its filters", h.limit)
		}
	}
	return nil
}

// Len returns the number of distinct rows.
func (h *Held) Len() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return int64(len(h.rows))
}

// DistinctHeld returns the distinct values that the parts have in some of
// their columns, in the order of [Scratch.Distinct].
func DistinctHeld(parts []*Held, columns data.Schema) [][]data.Value {
	distinct := map[string][]data.Value{}
	for _, h := range parts {
		h.mu.Lock()
		for joined := range h.rows {
			all, row := strings.Split(joined, data.Joint), make([]data.Value, len(columns))
			for i, c := range columns {
				row[i] = data.Value(all[h.schema.Index(c.Name)])
			}
			distinct[data.Join(row)] = row
		}
		h.mu.Unlock()
	}
	return slices.SortedFunc(maps.Values(distinct), slices.Compare)
}
