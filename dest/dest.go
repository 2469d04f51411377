// Package dest lists the destinations that Spile can write to.
package dest

import (
	"spile/core/connect"
	"spile/dest/duckdb"
	"spile/dest/lakehouse"
	"spile/dest/mirror"
	"spile/dest/snowflake"
	"spile/dest/sqlserver"
)

// Connectors returns a connector for each type of destination.
func Connectors() []connect.Connector[connect.Destination] {
	return []connect.Connector[connect.Destination]{
		duckdb.Connector, sqlserver.Connector, snowflake.Connector, lakehouse.Connector, mirror.Connector,
	}
}
