package tables

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spile/core/data"
)

var errMismatch = errors.New("the rows of a page changed between its calls")

// longDelimiters are tried in turn for ET_DATA, which escapes nothing.
var longDelimiters = strings.Split("¦|~^§¤¬;#", "")

// join reads the other groups of a page and matches them to the first by key.
// With tolerant set it ignores rows that the first group did not have.
func (pg pager) join(ctx context.Context, first data.Batch, within clause, tolerant bool) (data.Batch, error) {
	firstKey := first.Project(first.Schema.Keys())
	if err := checkDistinct(firstKey); err != nil {
		return first, err
	}
	vectors := map[string][]data.Value{}
	for c, column := range first.Schema {
		vectors[column.Name] = first.Vectors[c]
	}
	for _, g := range pg.groups[1:] {
		got, err := pg.fetch(ctx, g, within, 2*pg.limit+1, delimiterFor(g, firstKey))
		if err != nil {
			return first, err
		}
		if g.blurred {
			err = sameOrder(first, got)
		} else {
			// Rows matched by their place leave no room for an added one.
			got, err = reorder(got, firstKey, tolerant && !pg.groups[0].long)
		}
		if err != nil {
			return first, err
		}
		for c, column := range got.Schema {
			if vectors[column.Name] == nil {
				vectors[column.Name] = got.Vectors[c]
			}
		}
	}
	rows := data.Batch{Schema: pg.query.Columns}
	for _, column := range rows.Schema {
		rows.Vectors = append(rows.Vectors, vectors[column.Name])
	}
	return rows, nil
}

func checkDistinct(key data.Batch) error {
	row := 1
	for row < key.Len() && key.CompareRows(row-1, row) < 0 {
		row++
	}
	if row >= key.Len() {
		return nil
	}
	seen := make(map[string]bool, key.Len())
	for row, joined := range joinRows(key) {
		if seen[joined] = true; len(seen) != row+1 {
			return fmt.Errorf("SAP has more than one row with %s, so the key does not tell its rows apart", key.KeyOf(row))
		}
	}
	return nil
}

// joinRows returns each row as [data.Join] spells it.
func joinRows(key data.Batch) []string {
	keys := make([]string, key.Len())
	values := make([]data.Value, len(key.Vectors))
	for row := range keys {
		for c, vector := range key.Vectors {
			values[c] = vector[row]
		}
		keys[row] = data.Join(values)
	}
	return keys
}

// delimiterFor returns for a long group a delimiter that is in no key.
func delimiterFor(g group, key data.Batch) string {
	if !g.long {
		return delimiter
	}
	keys := joinRows(key)
	for _, d := range longDelimiters {
		if !slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(key, d) }) {
			return d
		}
	}
	return delimiter
}

// reorder puts each row in the place that its key has among the distinct keys wanted.
func reorder(got, wanted data.Batch, tolerant bool) (data.Batch, error) {
	gotKey := got.Project(wanted.Schema)
	if slices.EqualFunc(gotKey.Vectors, wanted.Vectors, slices.Equal) {
		return got, nil
	}
	places := make(map[string]int, wanted.Len())
	for place, key := range joinRows(wanted) {
		places[key] = place
	}
	from := slices.Repeat([]int{-1}, len(places))
	for row, key := range joinRows(gotKey) {
		place, known := places[key]
		switch {
		case known && from[place] < 0:
			from[place] = row
		case known || !tolerant:
			return got, fmt.Errorf("%w: the row with %s was added", errMismatch, got.KeyOf(row))
		}
	}
	if slices.Contains(from, -1) {
		return got, fmt.Errorf("%w: a row went missing from the call for %s", errMismatch, got.Schema[len(got.Schema)-1].Name)
	}
	out := data.NewBatch(got.Schema, len(from))
	for c, vector := range got.Vectors {
		for place, row := range from {
			out.Vectors[c][place] = vector[row]
		}
	}
	return out, nil
}

// sameOrder checks rows with a blurred key against the whole keys, place by place.
func sameOrder(first, got data.Batch) error {
	if got.Len() != first.Len() {
		return fmt.Errorf("%w: there were %d rows, then %d", errMismatch, first.Len(), got.Len())
	}
	for _, column := range got.Schema.Keys() {
		whole := first.Vector(column.Name)
		for row, v := range got.Vector(column.Name) {
			if v != whole[row] && (column.Kind != data.Binary || !strings.HasPrefix(string(whole[row]), string(v))) {
				return fmt.Errorf("%w: the row with %s moved", errMismatch, first.KeyOf(row))
			}
		}
	}
	return nil
}
