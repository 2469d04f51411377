// Package staging turns a write into Parquet files for Fabric. The work is SQL
// in a scratch DuckDB, so memory does not grow with the rows.
package staging

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"spile/core/connect"
	"spile/core/duck"
	"spile/core/durable"
	"spile/core/tempdir"
)

// Area is a scratch database with a folder for its files.
type Area struct{ *duck.DB }

// Use runs work in a new area below a destination's state folder.
func Use(ctx context.Context, stateDir string, work func(*Area) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := tempdir.Use(filepath.Join(stateDir, "work"), func(dir string) error {
		db, err := duck.Open(dir)
		if err != nil {
			return err
		}
		err = work(&Area{db})
		if closing := db.Close(); closing != nil {
			return errors.Join(err, closing)
		}
		return err
	})
	if duck.DiskFull(err) {
		return fmt.Errorf("%w: the disk is full: free some space and try again: %w", connect.ErrUnavailable, err)
	}
	return err
}

// Sweep removes from a local folder what has not changed for some time.
func Sweep(dir string, age time.Duration) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if info, gone := entry.Info(); gone == nil && time.Since(info.ModTime()) > age {
			err = errors.Join(err, durable.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// NewPath returns an unused path in the area.
func (a *Area) NewPath() string { return filepath.Join(a.Temp(), rand.Text()[:12]) }

// CountEach returns the number of rows of each query.
func (a *Area) CountEach(ctx context.Context, queries ...Rows) (counts []int64, err error) {
	counts = make([]int64, len(queries))
	for i, rows := range queries {
		if rows == "" {
			continue
		}
		if counts[i], err = a.Count(ctx, "SELECT count(*) FROM "+string(rows)); err != nil {
			return nil, err
		}
	}
	return counts, nil
}
