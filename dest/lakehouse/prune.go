package lakehouse

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"spile/core/data"
	"spile/core/duck"
	"spile/core/spool"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake/staging"
)

// candidates returns the files that, by their statistics, may hold a key that
// the change brings or deletes.
func (t *table) candidates(ctx context.Context, files []file, c staging.Change) ([]file, error) {
	if len(files) == 0 || (!c.Matches() && c.Deletion == "") {
		return nil, nil
	}
	keys := c.Keys.Select(delta.HasBounds)
	bounds, err := t.writeBounds(files, keys)
	if err != nil {
		return nil, err
	}
	return t.among(ctx, files, staging.Union(within(bounds, c.Incoming, keys, c.Keys), within(bounds, c.Deletion, keys, c.DeleteBy)))
}

// writeBounds makes a table with a row for each file, and low0, high0 and so on for the keys.
func (t *table) writeBounds(files []file, keys data.Schema) (string, error) {
	columns := data.Schema{{Name: staging.FileIndex, Kind: data.Integer}}
	for i, key := range keys {
		kind := key.Kind
		if kind == data.Decimal {
			kind = data.Float
		}
		columns = append(columns, data.Column{Name: fmt.Sprint("low", i), Kind: kind}, data.Column{Name: fmt.Sprint("high", i), Kind: kind})
	}
	batch := data.NewBatch(columns, len(files))
	for row, f := range files {
		batch.Vectors[0][row] = data.Value(strconv.Itoa(row))
		for i, key := range keys {
			batch.Vectors[2*i+1][row], batch.Vectors[2*i+2][row] = f.stats.Bounds(key)
		}
	}
	out, err := os.Create(t.area.NewPath())
	if err != nil {
		return "", err
	}
	encoder, err := spool.NewEncoder(out, columns)
	if err == nil {
		err = errors.Join(encoder.Write(batch), encoder.Close())
	}
	return duck.Parquet([]string{out.Name()}), errors.Join(err, out.Close())
}

// within returns the files within whose bounds a tuple lies. Tuples have only
// the given columns, and what is unknown counts as within.
func within(bounds string, tuples staging.Rows, keys, given data.Schema) staging.Rows {
	if tuples == "" {
		return ""
	}
	terms := []string{"true"}
	for i, key := range keys {
		if given.Index(key.Name) >= 0 {
			terms = append(terms, fmt.Sprintf("coalesce(%[1]s >= file.low%[2]d AND %[1]s <= file.high%[2]d, true)", duck.Name("tuple", key.Name), i))
		}
	}
	return staging.Rows(fmt.Sprintf("(SELECT %s FROM %s AS file SEMI JOIN %s AS tuple ON %s)",
		staging.FileIndex, bounds, tuples, strings.Join(terms, " AND ")))
}

// among returns the files that rows name by their [staging.FileIndex].
func (t *table) among(ctx context.Context, files []file, rows staging.Rows) ([]file, error) {
	found, err := t.area.Strings(ctx, fmt.Sprintf("SELECT DISTINCT %s FROM %s ORDER BY 1", staging.FileIndex, rows))
	if err != nil {
		return nil, err
	}
	chosen := make([]file, 0, len(found))
	for _, row := range found {
		i, err := strconv.Atoi(row[0])
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, files[i])
	}
	return chosen, nil
}
