package sqlserver

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"spile/core/connect"
	"spile/dest/sqldest"
)

// database implements [sqldest.Database]. Each has a login of its own, since
// Azure SQL cannot change from one database to another.
type database struct {
	server *server
	name   string
	pool   *sql.DB
	link   sqldest.Link
}

// enter implements [sqldest.Enter].
func (s *server) enter(ctx context.Context, name string, create bool) (sqldest.Database, error) {
	db, err := s.open(ctx, name)
	if !is(err, cannotOpen...) {
		return db, err
	}
	made := false
	err = s.inMaster(ctx, func(master sqldest.Link) (err error) {
		name, made, err = provide(ctx, master, name, create)
		return err
	})
	if err != nil {
		return nil, err
	}
	if db, err = s.open(ctx, name); err != nil || !made {
		return db, err
	}
	if err := db.link.Exec(ctx, addProperty(sealProperty, seal, "")); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func (s *server) inMaster(ctx context.Context, work func(sqldest.Link) error) error {
	master, err := s.open(ctx, "master")
	if err != nil {
		return err
	}
	defer master.Close()
	return work(master.link)
}

// provide finds out why a database could not be opened, and makes it if that
// is allowed. It returns the name as the server spells it.
func provide(ctx context.Context, master sqldest.Link, name string, create bool) (_ string, made bool, err error) {
	rows, err := master.Strings(ctx, "SELECT name, state_desc FROM sys.databases")
	if err != nil {
		return "", false, err
	}
	switch i := slices.IndexFunc(rows, func(row []string) bool { return strings.EqualFold(row[0], name) }); {
	case i >= 0 && rows[i][1] != "ONLINE":
		return "", false, fmt.Errorf("%w: the database %s is %s", connect.ErrUnavailable, name, rows[i][1])
	case i >= 0:
		return rows[i][0], false, nil
	case !create:
		return "", false, fmt.Errorf("%s: %w", name, connect.ErrNoDatabase)
	}
	if err = master.Exec(ctx, "CREATE DATABASE "+quote(name)); is(err, databaseExists) {
		return name, false, nil // another publish was quicker
	}
	return name, true, err
}

func (db *database) Link() sqldest.Link { return db.link }

func (db *database) Relations(ctx context.Context, schemas ...string) ([]sqldest.Relation, error) {
	rows, err := db.link.Strings(ctx, "SELECT s.name, o.name, p.name FROM sys.schemas AS s "+
		"LEFT JOIN sys.objects AS o ON o.schema_id = s.schema_id "+
		"LEFT JOIN sys.extended_properties AS p ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0 AND p.name = "+literal(sealProperty)+
		" WHERE s.name COLLATE Latin1_General_100_CI_AS IN ("+sqldest.List(schemas, literal)+")")
	relations := make([]sqldest.Relation, len(rows))
	for i, row := range rows {
		relations[i] = sqldest.Relation{Table: sqldest.Table{Schema: row[0], Name: row[1]}, Sealed: row[2] != ""}
	}
	return relations, err
}

// Occupied counts a schema that Spile did not make, since it may carry grants.
func (db *database) Occupied(ctx context.Context) ([]string, error) {
	rows, err := db.link.Strings(ctx, "SELECT name FROM sys.schemas WHERE schema_id IN (SELECT schema_id FROM sys.objects WHERE is_ms_shipped = 0) "+
		"OR schema_id IN (SELECT schema_id FROM sys.types WHERE is_user_defined = 1) "+
		"OR (schema_id BETWEEN 5 AND 16383 AND schema_id NOT IN (SELECT major_id FROM sys.extended_properties WHERE class = 3 AND name = "+literal(sealProperty)+"))")
	return slices.Concat(rows...), err
}

func (db *database) Begin(ctx context.Context) error {
	return db.link.Exec(ctx, fmt.Sprintf("BEGIN TRANSACTION; DECLARE @got int; "+
		"EXEC @got = sys.sp_getapplock @Resource = N'Spile', @LockMode = N'Exclusive', @LockOwner = N'Transaction'; "+
		"IF @got < 0 THROW %d, N'Another Spile is publishing in this database.', 1", lockNotGot))
}

func (db *database) Dispose(ctx context.Context) error {
	seals, err := db.link.Strings(ctx, "SELECT name FROM sys.extended_properties WHERE class = 0 AND name = "+literal(sealProperty))
	if err != nil || len(seals) == 0 {
		return err
	}
	db.Close()
	return db.server.inMaster(ctx, func(master sqldest.Link) error {
		// The server takes a moment to notice that the connection has ended.
		_, err := backoff.Retry(ctx, func() (struct{}, error) {
			err := master.Exec(ctx, "DROP DATABASE IF EXISTS "+quote(db.name))
			if err != nil && !is(err, databaseInUse) {
				err = backoff.Permanent(err)
			}
			return struct{}{}, err
		}, backoff.WithMaxTries(4))
		return err
	})
}

// Close leaves the rollback and the temporary tables to the server. It cannot
// fail: a connection that is too broken to be closed has ended too.
func (db *database) Close() {
	_, _ = db.link.Conn.Close(), db.pool.Close()
}
