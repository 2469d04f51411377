package duckdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"spile/core/connect"
	"spile/core/duck"
)

// alias is the name under which a file is attached. Its own name could be that
// of a schema, which DuckDB finds ambiguous.
const alias = "spile destination"

// blockSize is a quarter of DuckDB's own, for new files. Writing holds several
// blocks for each column in memory, and SAP's tables have hundreds of columns.
const blockSize = 64 << 10

func (d *destination) attached(ctx context.Context, db *duck.DB, path, schema string, mode access, work func(*session) error) error {
	if err := d.patiently(ctx, path, func() error { return attachSafely(ctx, db, path, mode) }); err != nil {
		return err
	}
	s, err := openSession(ctx, db, schema)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	} else {
		err = work(s)
	}
	closing := detach(ctx, db)
	if closing == nil && mode != reading {
		// If another process is quicker, the copy stays until the next write.
		if closing = mend(path, true); duck.Locked(closing) {
			closing = nil
		}
	}
	switch {
	case closing != nil && err == nil:
		// What was committed is in the log, so the same publish will find its work done.
		return fmt.Errorf("%w: closing %s: %w", connect.ErrUnavailable, path, closing)
	case closing != nil:
		return errors.Join(err, closing)
	case err == nil && s.spent:
		return remove(path)
	}
	return err
}

// patiently waits for the lock of another process.
func (d *destination) patiently(ctx context.Context, path string, open func() error) error {
	for deadline := time.Now().Add(d.lockWait); ; {
		err := open()
		switch {
		case err == nil:
			return nil
		case !duck.Locked(err):
			return fmt.Errorf("open %s: %w", path, err)
		case !time.Now().Before(deadline):
			return fmt.Errorf("%w: another program has %s open: close it there and try again", connect.ErrUnavailable, path)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// attachSafely mends what a killed writer left, and keeps an [undo] for a new one.
func attachSafely(ctx context.Context, db *duck.DB, path string, mode access) error {
	if _, err := os.Stat(path); err != nil && mode == creating {
		return attach(ctx, db, path, fmt.Sprintf("BLOCK_SIZE %d", blockSize))
	}
	err := mend(path, false)
	if mode == reading {
		// A reader may have no right to mend, which matters only if DuckDB finds a broken block.
		if attaching := attach(ctx, db, path, "READ_ONLY true"); attaching != nil {
			return errors.Join(attaching, err)
		}
		return nil
	}
	if err == nil {
		err = prepareUndo(ctx, db, path)
	}
	if err != nil {
		return err
	}
	return attach(ctx, db, path, "READ_ONLY false")
}

// prepareUndo lets go of the file before it copies from it, since opening it
// beside DuckDB would fail on Windows and end DuckDB's lock elsewhere.
func prepareUndo(ctx context.Context, db *duck.DB, path string) error {
	if err := attach(ctx, db, path, "READ_ONLY true"); err != nil {
		return err
	}
	size, sizing := blockSizeOf(ctx, db)
	rows, listing := db.Strings(ctx, "SELECT block_id FROM pragma_metadata_info("+duck.Literal(alias)+")")
	if err := errors.Join(sizing, listing, detach(ctx, db)); err != nil {
		return err
	}
	numbers := make([]int64, len(rows))
	for i, row := range rows {
		var err error
		if numbers[i], err = strconv.ParseInt(row[0], 10, 64); err != nil {
			return err
		}
	}
	return saveUndo(path, numbers, size)
}

func attach(ctx context.Context, db *duck.DB, path, option string) error {
	return db.Exec(ctx, fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb, %s)", duck.Literal(path), duck.Name(alias), option))
}

func detach(ctx context.Context, db *duck.DB) error {
	return db.Exec(context.WithoutCancel(ctx), "DETACH "+duck.Name(alias))
}

func blockSizeOf(ctx context.Context, db *duck.DB) (int64, error) {
	return db.Count(ctx, "SELECT block_size FROM pragma_database_size() WHERE database_name = "+duck.Literal(alias))
}
