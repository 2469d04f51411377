package diagnosis

import (
	"fmt"

	"spile/core/connect"
	"spile/sap/rfc"
	"spile/sap/tables"
)

// loss says what cannot be done without an authorization, and whether the project needs that.
type loss struct {
	without  string
	required bool
}

func (l loss) of(object, values string) connect.Authorization {
	return connect.Authorization{Object: object, Values: values, Without: l.without, Required: l.required}
}

// groups holds the function groups of the modules that are not for reports.
var groups = map[string]string{
	"RFCPING": "SYST", "RFC_PING": "SRFC", "RFC_SYSTEM_INFO": "SRFC", "RFC_GET_FUNCTION_INTERFACE": "RFC1",
	"RFC_METADATA_GET": "RFC_METADATA", "DDIF_FIELDINFO_GET": "SDIFRUNTIME", tables.StandardModule: "SDTX",
}

func moduleAccess(module, group string, l loss) connect.Authorization {
	values := "ACTVT 16, RFC_TYPE FUNC, RFC_NAME " + module
	if group != "" {
		values = fmt.Sprintf("ACTVT 16, RFC_TYPE FUGR, RFC_NAME %s (or FUNC, %s)", group, module)
	}
	return l.of("S_RFC", values)
}

func tableAccess(table string, l loss) connect.Authorization {
	return l.of("S_TABU_NAM", "ACTVT 03, TABLE "+table)
}

var basicModules = []struct {
	request rfc.Request
	loss    loss
}{
	{rfc.Request{Module: "RFC_SYSTEM_INFO"}, loss{without: "Spile cannot notice that the address has come to lead to another system"}},
	{
		rfc.Request{Module: "RFC_GET_FUNCTION_INTERFACE", Params: rfc.Record{"FUNCNAME": tables.StandardModule}, Tables: map[string]rfc.Table{"PARAMS": nil}},
		loss{without: "tables are read in the oldest, slower way, and without their string and RAW fields"},
	},
	{rfc.Request{Module: "DDIF_FIELDINFO_GET", Params: rfc.Record{"TABNAME": "T000"}}, loss{"no table can be described or read", true}},
}

// need is a table with the reason for reading it.
type need struct {
	table string
	loss
	// instead names tables that together serve as well.
	instead []string
}

func supportingTables(needs connect.Needs) []need {
	const fiscal = "a Task cannot name a fiscal year variant"
	return []need{
		{"DD02V", loss{without: "tables have no descriptions, and are found by their exact name only"}, []string{"DD02L", "DD02T"}},
		{"NRIV", loss{"there are no real-time objects and no Smart Extraction", needs.NumberRanges}, nil},
		{"TNRO", loss{without: "Spile cannot tell how a number range object is buffered and divided"}, nil},
		{"TNROT", loss{without: "number range objects have no descriptions"}, nil},
		{"NRIVSHADOW", loss{without: "Spile cannot tell which numbers still wait in a parallel buffer"}, nil},
		{"T009", loss{without: fiscal}, nil},
		{"T009B", loss{without: fiscal}, nil},
		{"TCURX", loss{without: "exports cannot apply the decimals of currencies"}, nil},
	}
}

var (
	noReports = loss{"reports cannot run", true}
	noTexts   = loss{without: "reports and their variants have no descriptions"}
	// reportLosses holds what reports can do without.
	reportLosses = map[string]loss{
		"TSTCT": noTexts, "TRDIRT": noTexts, "VARIT": noTexts, "VARID": {without: "a report's variants are not listed"},
	}
)
