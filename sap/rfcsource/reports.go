package rfcsource

import (
	"spile/core/connect"
	"spile/sap/rfc"
	"spile/sap/tables"
)

// reportSettings say how a system runs reports.
var reportSettings = connect.Settings{}

// system is all that a system of type rfc can do.
type system struct {
	*tables.Source
}

func withReports(source *tables.Source, _ *rfc.Client, _ connect.Values) system {
	return system{Source: source}
}
