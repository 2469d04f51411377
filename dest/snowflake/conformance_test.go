package snowflake_test

import (
	"strings"
	"testing"

	"spile/dest/snowflake"
	"spile/dest/snowflake/snowflaketest"
	"spile/dest/sqldest/sqltest"
)

var subject = sqltest.Subject{
	Connector: snowflake.Connector,
	Variable:  "SPILE_TEST_SNOWFLAKE",
	Start:     func(dir string) (sqltest.StandIn, error) { return snowflaketest.Start(dir) },
	ByHand:    snowflake.ByHand,
	Fold:      strings.ToUpper,
	Quotes:    `""`,
	SQL: sqltest.SQL{
		CreateDatabase: "CREATE DATABASE IF NOT EXISTS %s", CreateSchema: "CREATE SCHEMA IF NOT EXISTS %s",
		CreateTable: `CREATE TABLE IF NOT EXISTS %s ("K" VARCHAR(10))`, AddText: "ALTER TABLE %s ADD COLUMN %s VARCHAR(10)",
		AddFloat: "ALTER TABLE %s ADD COLUMN %s FLOAT", Text: "'%s'", Commit: "COMMIT",
	},
}

func TestConformance(t *testing.T) { sqltest.Conformance(t, subject) }

func TestSharedCases(t *testing.T) { sqltest.Run(t, subject) }
