// Package duckdb is the destination that needs no server: each database is one
// DuckDB file in a folder.
package duckdb

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
)

// Connector makes DuckDB destinations.
var Connector = connect.Connector[connect.Destination]{
	Type:  "duckdb",
	Label: "DuckDB file",
	Settings: connect.Settings{
		{
			Key: "folder", Label: "Folder", Kind: connect.PathSetting, Default: "results",
			Help: "Where the database files lie.",
		},
		{
			Key: "lock_wait", Label: "Wait for locks", Kind: connect.DurationSetting, Default: "5s",
			Help: "How long to wait while another program has a database file open.",
		},
	},
	Open: func(config connect.Config) (connect.Destination, error) {
		folder, err := filepath.Abs(config.Values["folder"])
		if err != nil {
			return nil, err
		}
		return &destination{folder: folder, workDir: config.WorkDir, lockWait: config.Values.Duration("lock_wait")}, nil
	},
}

type destination struct {
	folder   string
	workDir  string
	lockWait time.Duration
}

var _ connect.Scanner = (*destination)(nil)

var (
	windowsDevice   = regexp.MustCompile(`(?i)^(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\.|$)`)
	reservedSchemas = []string{bookSchema, "information_schema", "pg_catalog"}
)

// maxDatabaseName leaves room for the endings of DuckDB's files in 255 bytes.
const maxDatabaseName = 200

func checkLocation(at connect.Location) error {
	name := at.Database
	switch {
	case !isName(name), len(name) > maxDatabaseName, strings.ContainsAny(name, `<>:"/\|?*`),
		strings.Trim(name, ". ") != name, windowsDevice.MatchString(name):
		return fmt.Errorf("%q cannot be the name of a DuckDB database, since not every system allows it for a file: "+
			"use letters, digits, - and _", name)
	case !isName(at.Schema):
		return fmt.Errorf("%q cannot be the name of a schema", at.Schema)
	case slices.Contains(reservedSchemas, strings.ToLower(at.Schema)):
		return fmt.Errorf("the schema name %s is reserved: choose another", at.Schema)
	}
	return nil
}

func isName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return unicode.IsControl(r) || r == unicode.ReplacementChar
	})
}

// Check implements [connect.Destination].
func (d *destination) Check(at connect.Location, table string, columns data.Schema) error {
	if err := checkLocation(at); err != nil {
		return err
	}
	if strings.Contains(strings.TrimPrefix(d.folder, `\\?\`), "?") { // DuckDB would misplace its log
		return fmt.Errorf("DuckDB cannot write in %s, since the path holds a question mark: choose another folder", d.folder)
	}
	if !isName(table) {
		return fmt.Errorf("%q cannot be the name of a table", table)
	}
	if c, ok := columns.Find("rowid"); ok {
		return fmt.Errorf("table %s: DuckDB keeps the name %s for itself: leave that field out", table, c.Name)
	}
	return inTable(table, duck.CheckColumns(columns))
}

func inTable(table string, err error) error {
	if err != nil {
		return fmt.Errorf("table %s: %w", table, err)
	}
	return nil
}

// Inspect implements [connect.Destination].
func (d *destination) Inspect(ctx context.Context, at connect.Location, tables []string) (map[string]connect.Stored, error) {
	stored := map[string]connect.Stored{}
	err := d.use(ctx, at, reading, func(s *session) error {
		for _, name := range tables {
			t, err := s.find(ctx, name)
			if err != nil {
				return inTable(name, err)
			}
			if t == nil {
				continue
			}
			var rows int64
			if t.Mark.RunID != "" {
				if rows, err = s.countRows(ctx, t.Name); err != nil {
					return inTable(name, err)
				}
			}
			stored[name] = t.Stored(rows)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stored, nil
}
