// Package duck holds what every embedded DuckDB shares: how it is opened, how
// names, types and files are spelt in its SQL, and how rows come back from it.
package duck

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"spile/core/durable"
)

// DB is a DuckDB in memory with one connection, so that a transaction can be
// begun with Exec. It is safe for concurrent use: statements take turns, and
// each has the whole memory limit. Tables belong in attached files.
type DB struct {
	engine *duckdb.Connector
	pool   *sql.DB
	conn   *sql.Conn
	turn   chan struct{}
	temp   string
	// spent marks an engine that has failed or was given other settings.
	spent bool
}

const memoryLimit = 300_000_000

// GroupRows is the size of a table's row groups. Threads that each load a Parquet
// row group of just that size have nothing to merge afterwards.
const GroupRows = 122_880

// idle holds engines for the next Open, because starting one takes longer than
// all the rest of a small job. An idle engine has no thread and no file.
var idle = make(chan *duckdb.Connector, 2)

func takeEngine() (*duckdb.Connector, error) {
	select {
	case engine := <-idle:
		return engine, nil
	default:
	}
	settings := url.Values{
		"memory_limit": {fmt.Sprintf("%dB", memoryLimit)},
		// Each further thread needs buffers for every column of a wide table.
		"threads":                      {"1"},
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"enable_external_file_cache":   {"false"},
		// Each row group is written out as soon as it is full, which keeps memory flat.
		"write_buffer_row_group_count": {"1"},
		// Trying it on every column of text takes a fifth of a load, and saves a sixth of the file.
		"disabled_compression_methods": {"fsst"},
	}
	return duckdb.NewConnector("?"+settings.Encode(), nil)
}

// Open starts a DuckDB that never loads or downloads an extension. What does
// not fit in its memory goes to the folder temp, which nothing else may use.
// Open makes that folder, and Close removes it.
func Open(temp string) (*DB, error) {
	if err := os.MkdirAll(temp, 0o700); err != nil {
		return nil, err
	}
	engine, err := takeEngine()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start DuckDB: %w", err), durable.RemoveAll(temp))
	}
	// The wrapper keeps the pool from closing the engine.
	db := &DB{engine: engine, pool: sql.OpenDB(struct{ driver.Connector }{engine}), turn: make(chan struct{}, 1), temp: temp}
	if db.conn, err = db.pool.Conn(context.Background()); err != nil {
		return nil, errors.Join(fmt.Errorf("start DuckDB: %w", err), db.pool.Close(), engine.Close(), durable.RemoveAll(temp))
	}
	if err := db.Exec(context.Background(), "SET temp_directory = "+Literal(db.spill())); err != nil {
		return nil, errors.Join(fmt.Errorf("start DuckDB: %w", err), db.Close())
	}
	return db, nil
}

func (db *DB) spill() string { return filepath.Join(db.temp, "spill") }

// Close rolls back an open transaction and lets go of all attached files.
func (db *DB) Close() error {
	reusable := db.reusable()
	err := errors.Join(db.conn.Close(), db.pool.Close())
	if reusable && err == nil {
		select {
		case idle <- db.engine:
			return durable.RemoveAll(db.temp)
		default:
		}
	}
	return errors.Join(err, db.engine.Close(), durable.RemoveAll(db.temp))
}

// reusable reports whether the engine is as good as new. One that has spilt is
// bound to its folder.
func (db *DB) reusable() bool {
	files, err := db.Count(context.Background(), "SELECT count(path) FROM duckdb_databases()")
	_, spilt := os.Stat(db.spill())
	return err == nil && files == 0 && !db.spent && errors.Is(spilt, fs.ErrNotExist)
}

// Allow raises the memory limit to the given bytes, if it is lower.
func (db *DB) Allow(ctx context.Context, bytes int64) error {
	if bytes <= memoryLimit {
		return nil
	}
	return db.inTurn(ctx, func() error {
		_, err := db.conn.ExecContext(ctx, fmt.Sprintf("SET memory_limit = '%dB'", bytes))
		db.spent = true
		return err
	})
}

// CountOnTwoThreads is [DB.Count] for a long statement on few columns. It lets rows
// change their order, since keeping that leaves the second thread idle for 20 columns.
func (db *DB) CountOnTwoThreads(ctx context.Context, statement string) (n int64, err error) {
	err = db.inTurn(ctx, func() error {
		if _, err := db.conn.ExecContext(ctx, "SET threads = 2; SET preserve_insertion_order = false"); err != nil {
			return err
		}
		if err := db.conn.QueryRowContext(ctx, statement).Scan(&n); err != nil {
			return err
		}
		_, err := db.conn.ExecContext(ctx, "SET threads = 1; SET preserve_insertion_order = true")
		return err
	})
	return n, err
}

// Temp returns the folder that Close removes.
func (db *DB) Temp() string { return db.temp }

// inTurn runs a statement. Once ctx is done, its error stands for DuckDB's
// report of the interruption.
func (db *DB) inTurn(ctx context.Context, statement func() error) error {
	select {
	case db.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-db.turn }()
	err := statement()
	db.spent = db.spent || err != nil
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// Exec runs statements that are separated by semicolons.
func (db *DB) Exec(ctx context.Context, statements string, args ...any) error {
	return db.inTurn(ctx, func() error {
		_, err := db.conn.ExecContext(ctx, statements, args...)
		return err
	})
}

// Count returns the one number that a statement yields. For INSERT, DELETE and
// COPY that is the number of rows affected.
func (db *DB) Count(ctx context.Context, statement string) (n int64, err error) {
	err = db.inTurn(ctx, func() error { return db.conn.QueryRowContext(ctx, statement).Scan(&n) })
	return n, err
}

// Strings returns the rows of a small query without NULLs, as text.
func (db *DB) Strings(ctx context.Context, query string, args ...any) (table [][]string, err error) {
	err = db.inTurn(ctx, func() error {
		rows, err := db.conn.QueryContext(ctx, query, args...)
		if err != nil {
			return err
		}
		table, err = scanStrings(rows)
		return errors.Join(err, rows.Close())
	})
	return table, err
}

func scanStrings(rows *sql.Rows) ([][]string, error) {
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	var table [][]string
	for rows.Next() {
		row, targets := make([]string, len(names)), make([]any, len(names))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		table = append(table, row)
	}
	return table, rows.Err()
}

// DiskFull reports whether an error of DuckDB or of package os says that there
// is no room to write. DuckDB passes on only the system's words.
func DiskFull(err error) bool {
	return says(err, "no space left on device", "not enough space on the disk", "the disk is full",
		"quota exceeded", "file too large", "max_temp_directory_size")
}

// Locked reports whether DuckDB could not attach a file because it is in use.
func Locked(err error) bool {
	return says(err, "could not set lock on file", "is already open in", "used by another process")
}

func says(err error, phrases ...string) bool {
	return err != nil && slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.Contains(strings.ToLower(err.Error()), phrase)
	})
}
