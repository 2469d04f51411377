package reports_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/demo"
	"spile/sap/reports"
	"spile/sap/rfc/sdk/sdktest"
	"spile/sap/rfcsource"
)

const demoSize = 300

func now() time.Time { return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC) }

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// oneSlot makes any test hang whose calls wait for each other.
type oneSlot chan struct{}

func (s oneSlot) Acquire(ctx context.Context) (func() error, error) {
	select {
	case s <- struct{}{}:
		return func() error { <-s; return nil }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

type system struct {
	connect.Reports
	t      *testing.T
	server *demo.Server
}

// open starts a demo system and reaches it. Under the transport demo, server is its twin.
func open(t *testing.T, transport string, method reports.Method, options demo.Options, settings ...string) system {
	options.Size, options.PerDay, options.Now = demoSize, -1, now
	server := must[*demo.Server](t)(demo.Start(options))
	t.Cleanup(func() { must[bool](t)(true, server.Close()) })
	values := connect.Values{"transport": transport, "report_method": string(method), "retry_wait": "1ms"}
	switch transport {
	case "demo":
		maps.Copy(values, connect.Values{"demo_size": "300", "demo_per_day": "0"})
	case "http":
		maps.Copy(values, connect.Values{"url": server.URL(), "client": demo.Client, "user": demo.User})
	default:
		maps.Copy(values, sdktest.Values(t, server))
	}
	for pair := range slices.Chunk(settings, 2) {
		values[pair[0]] = pair[1]
	}
	values = rfcsource.Connector.Settings.Resolve(values)
	values["password"] = demo.Password
	source := must[connect.Source](t)(rfcsource.Connector.Open(connect.Config{Values: values, Slots: make(oneSlot, 1), Now: now}))
	t.Cleanup(func() { must[bool](t)(true, source.Close()) })
	return system{source.(connect.Reports), t, server}
}

// eachWay runs a test through the module over http, and as a job over sdk.
func eachWay(t *testing.T, test func(*testing.T, system)) {
	t.Run("module", func(t *testing.T) { test(t, open(t, "http", reports.ByModule, demo.Options{})) })
	t.Run("job", func(t *testing.T) { test(t, open(t, "sdk", reports.ByJob, demo.Options{})) })
}

func (s system) request(name, variant string, conditions ...data.Condition) connect.ReportRun {
	s.t.Helper()
	report := must[connect.Report](s.t)(s.DescribeReport(s.t.Context(), name))
	for i, c := range conditions {
		for _, p := range report.Parameters {
			if p.Name == c.Column.Name {
				conditions[i].Column = p.Column
			}
		}
	}
	return connect.ReportRun{Report: report, Variant: variant, Conditions: conditions}
}

func (s system) run(name, variant string, conditions ...data.Condition) (connect.ReportOutput, error) {
	s.t.Helper()
	return s.RunReport(s.t.Context(), s.request(name, variant, conditions...))
}

func (s system) rows(name, variant string, conditions ...data.Condition) data.Batch {
	s.t.Helper()
	return must[connect.ReportOutput](s.t)(s.run(name, variant, conditions...)).Rows
}

func oneOf(parameter string, values ...data.Value) data.Condition {
	return data.OneOf(data.Column{Name: parameter}, values...)
}

// table returns a table of the demo system's world, each row by field.
func (s system) table(name string) []map[string]string {
	s.t.Helper()
	fields, err := s.server.World().Fields(name)
	must[bool](s.t)(true, err)
	rows, err := s.server.World().Rows(name)
	must[bool](s.t)(true, err)
	records := make([]map[string]string, len(rows))
	for i, row := range rows {
		records[i] = map[string]string{}
		for c, f := range fields {
			if !strings.HasPrefix(f.Name, "ZZ") {
				records[i][f.Name] = row[c]
			}
		}
	}
	return records
}

// jobs returns the statuses of Spile's jobs.
func (s system) jobs() (statuses string) {
	for _, job := range s.table("TBTCO") {
		if strings.HasPrefix(job["JOBNAME"], "SPILE_") {
			statuses += job["STATUS"]
		}
	}
	return statuses
}
