package sqlserver_test

import (
	"testing"

	"spile/dest/sqldest/sqltest"
	"spile/dest/sqlserver"
	"spile/dest/sqlserver/sqlservertest"
)

var subject = sqltest.Subject{
	Connector: sqlserver.Connector,
	Variable:  "SPILE_TEST_SQLSERVER",
	Start:     func(dir string) (sqltest.StandIn, error) { return sqlservertest.Start(dir) },
	ByHand:    sqlserver.ByHand,
	Fold:      func(name string) string { return name },
	Quotes:    "[]",
	SQL: sqltest.SQL{
		CreateDatabase: "CREATE DATABASE %s", CreateSchema: "EXEC (N'CREATE SCHEMA %s')",
		CreateTable: "CREATE TABLE %s ([K] nvarchar(10) NULL)", AddText: "ALTER TABLE %s ADD %s nvarchar(10) NULL",
		AddFloat: "ALTER TABLE %s ADD %s float NULL", Text: "N'%s'", Commit: "COMMIT TRANSACTION",
	},
}

func TestConformance(t *testing.T) { sqltest.Conformance(t, subject) }

func TestSharedCases(t *testing.T) { sqltest.Run(t, subject) }
