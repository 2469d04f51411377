package rfcsource

import (
	"spile/core/connect"
	"spile/sap/reports"
	"spile/sap/rfc"
	"spile/sap/tables"
)

// reportSettings say how a system runs reports.
var reportSettings = connect.Settings{
	{Key: "report_method", Label: "Report method", Kind: connect.ChoiceSetting, Default: string(reports.Auto),
		Choices: []string{string(reports.Auto), string(reports.ByModule), string(reports.ByJob)},
		Help:    "module calls " + reports.Module + "; job runs a background job; auto takes the module if it is installed"},
	{Key: "report_timeout", Label: "Job time-out", Kind: connect.DurationSetting, Default: "2h",
		Help: "how long a report's job may wait and run before Spile aborts it"},
	{Key: "report_printer", Label: "Job output device", Default: "LP01",
		Help: "the short name of the SAP output device that a job's list is kept for; nothing is printed"},
}

// system is all that a system of type rfc can do.
type system struct {
	*tables.Source
	*reports.Runner
}

func withReports(source *tables.Source, client *rfc.Client, values connect.Values) system {
	return system{Source: source, Runner: reports.New(client, source, reports.Options{
		Method: reports.Method(values["report_method"]), Timeout: values.Duration("report_timeout"),
		Printer: values["report_printer"],
	})}
}
