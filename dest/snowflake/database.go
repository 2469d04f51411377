package snowflake

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"spile/core/connect"
	"spile/dest/sqldest"
)

// database implements [sqldest.Database] on one session.
type database struct {
	pool *sql.DB
	link sqldest.Link
	name string
	// sealed is set if Spile made the database.
	sealed bool
	// stage is the quoted name of the session's stage, once there is one.
	stage string
	// keep is set if the session is used again, and then litter lists the
	// statements that remove what this call has made.
	keep   bool
	litter []string
}

// enter implements [sqldest.Enter].
func (a *account) enter(ctx context.Context, name string, create bool) (sqldest.Database, error) {
	db, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	if err := db.use(ctx, name, create); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// unsafeInPattern matches what LIKE might take for more than itself.
var unsafeInPattern = regexp.MustCompile(`[^A-Za-z0-9]`)

func (db *database) use(ctx context.Context, name string, create bool) error {
	rows, err := db.link.Strings(ctx, "SHOW DATABASES LIKE "+literal(unsafeInPattern.ReplaceAllString(name, "_")), "name", "comment")
	if err != nil {
		return err
	}
	for _, row := range rows {
		if strings.EqualFold(row[0], name) && db.name != strings.ToUpper(name) {
			db.name, db.sealed = row[0], row[1] == seal
		}
	}
	if db.name != "" {
		return db.link.Exec(ctx, "USE DATABASE "+quote(db.name))
	}
	if !create {
		return fmt.Errorf("%s: %w, or the role may not use it", name, connect.ErrNoDatabase)
	}
	db.name = strings.ToUpper(name)
	return db.link.Exec(ctx, "CREATE DATABASE IF NOT EXISTS "+quote(db.name)+" COMMENT = "+literal(seal), "USE DATABASE "+quote(db.name))
}

func (db *database) Link() sqldest.Link { return db.link }

func (db *database) Relations(ctx context.Context, schemas ...string) ([]sqldest.Relation, error) {
	rows, err := db.link.Strings(ctx, "SELECT s.SCHEMA_NAME, t.TABLE_NAME, t.TABLE_TYPE, t.COMMENT FROM INFORMATION_SCHEMA.SCHEMATA AS s "+
		"LEFT JOIN INFORMATION_SCHEMA.TABLES AS t ON t.TABLE_SCHEMA = s.SCHEMA_NAME WHERE UPPER(s.SCHEMA_NAME) IN ("+
		sqldest.List(schemas, func(schema string) string { return "UPPER(" + literal(schema) + ")" })+")")
	relations := make([]sqldest.Relation, len(rows))
	for i, row := range rows {
		relations[i] = sqldest.Relation{
			Table:  sqldest.Table{Schema: row[0], Name: row[1]},
			Sealed: row[2] == "BASE TABLE" && strings.Contains(row[3], tableSeal(row[1])),
		}
	}
	return relations, err
}

// Occupied must miss little, since DROP SCHEMA takes the contents along. So it
// counts every schema that Spile did not make.
func (db *database) Occupied(ctx context.Context) ([]string, error) {
	query := "SELECT SCHEMA_NAME FROM INFORMATION_SCHEMA.SCHEMATA WHERE SCHEMA_NAME NOT IN ('PUBLIC', 'INFORMATION_SCHEMA') " +
		"AND COMMENT IS DISTINCT FROM " + literal(seal)
	for _, kind := range []string{"TABLE", "STAGE", "SEQUENCE", "FILE_FORMAT", "FUNCTION", "PROCEDURE", "PIPE"} {
		query += fmt.Sprintf(" UNION SELECT %s_SCHEMA FROM INFORMATION_SCHEMA.%[1]sS", kind)
	}
	rows, err := db.link.Strings(ctx, query)
	if err != nil {
		return nil, err
	}
	for _, kind := range []string{"TASKS", "STREAMS"} {
		more, err := db.link.Strings(ctx, "SHOW "+kind+" IN DATABASE "+quote(db.name), "schema_name")
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return slices.DeleteFunc(slices.Concat(rows...), func(schema string) bool { return schema == "INFORMATION_SCHEMA" }), nil
}

// Begin takes the lock that an UPDATE holds on its table until the transaction ends.
func (db *database) Begin(ctx context.Context) error {
	return db.link.Exec(ctx, "BEGIN", "UPDATE "+sqldest.BookOf(dialect{}).Format.Spell(dialect{})+` SET "VERSION" = "VERSION"`)
}

func (db *database) Dispose(ctx context.Context) error {
	if !db.sealed {
		return nil
	}
	return db.link.Exec(ctx, "DROP DATABASE IF EXISTS "+quote(db.name))
}

const cleanupWait = 30 * time.Second

// Close ends the session, and with it the transaction and all that is temporary.
// A kept session is tidied instead, and ended only if that fails. It cannot
// fail itself, since Snowflake also ends a session that has fallen silent.
func (db *database) Close() {
	if conn := db.link.Conn; conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), cleanupWait)
		defer cancel()
		if db.keep && db.link.Exec(ctx, append([]string{"ROLLBACK"}, db.litter...)...) != nil {
			_ = conn.Raw(func(any) error { return driver.ErrBadConn })
		}
		_ = conn.Close()
	}
	if !db.keep {
		_ = db.pool.Close()
	}
}
