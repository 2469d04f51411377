package sap_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"spile/core/connect"
	"spile/sap"
	"spile/sap/demo"
	"spile/sap/demo/world"
	"spile/sap/gate"
	"spile/sap/rfc/sdk/sdktest"
)

// These tests read one table of the demo system over every protocol, while it fails.

const tableRows = 700

var protocols = map[string]struct{ connector, table string }{
	"soap": {"rfc", "ZROWS"}, "sdk": {"rfc", "ZROWS"}, "v2": {"odata", demo.TestV2 + "ZROWS"}, "v4": {"odata", demo.TestV4 + "ZROWS"},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type freeSlots struct{}

func (freeSlots) Acquire(context.Context) (func() error, error) {
	return func() error { return nil }, nil
}

func ids() (all []string) {
	for n := range tableRows {
		all = append(all, fmt.Sprintf("%04d", n))
	}
	return all
}

// open puts a gateway before the demo system, which turns its 503 into the given status.
func open(t *testing.T, protocol string, status int, settings connect.Values, fault func(demo.Call) demo.Fault) connect.Source {
	var rows []world.Row
	for _, id := range ids() {
		rows = append(rows, world.Row{id})
	}
	server, err := demo.Start(demo.Options{Size: 20, PerDay: -1, Fault: fault, Tables: []world.Table{{
		Name: "ZROWS", Fields: []world.Field{{Name: "ID", Type: "CHAR", Length: 4, Key: true}}, Rows: func() []world.Row { return rows },
	}}})
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		server.Handler().ServeHTTP(gatewayWriter{w, status}, r)
	}))
	t.Cleanup(gateway.Close)
	values := connect.Values{"url": gateway.URL, "client": demo.Client, "user": demo.User, "password": demo.Password}
	if protocol == "sdk" {
		values = sdktest.Values(t, server)
	}
	values["retry_wait"] = "1ms"
	maps.Copy(values, settings)
	connector, _ := connect.Find(sap.Connectors(), protocols[protocol].connector)
	source, err := connector.Open(connect.Config{Values: connector.Settings.Resolve(values), Slots: freeSlots{}, Now: time.Now})
	must(t, err)
	t.Cleanup(func() { must(t, source.Close()) })
	return source
}

type gatewayWriter struct {
	http.ResponseWriter
	status int
}

func (w gatewayWriter) WriteHeader(status int) {
	if status == http.StatusServiceUnavailable {
		status = w.status
	}
	w.ResponseWriter.WriteHeader(status)
}

// read fails the test if a read that succeeds lacks a row or has one twice.
func read(ctx context.Context, t *testing.T, source connect.Source, protocol string) (warnings string, err error) {
	table, err := source.Describe(ctx, protocols[protocol].table)
	must(t, err)
	reader, err := source.Prepare(ctx, connect.Query{Table: table, Columns: table.Columns})
	must(t, err)
	var got []string
	for parts := reader.Parts(); len(parts) > 0; {
		page, err := reader.Read(ctx, parts[0], 0)
		if err != nil {
			return warnings, err
		}
		parts, warnings = append(page.Rest, parts[1:]...), warnings+strings.Join(page.Warnings, "")
		for row := range page.Rows.Len() {
			got = append(got, string(page.Rows.Vectors[0][row]))
		}
	}
	if slices.Sort(got); !slices.Equal(got, ids()) {
		t.Errorf("read %d rows of %d", len(got), tableRows)
	}
	return warnings, nil
}

func isRead(call demo.Call) bool { return call.Table == "ZROWS" && call.RowCount > 0 }

func TestPagesShrinkUntilTheyComeThrough(t *testing.T) {
	for protocol := range protocols {
		for name, fault := range map[string]demo.Fault{"memory": demo.Dump, "time": demo.TimeOut, "gateway": demo.Unavailable, "client": demo.NoFault} {
			if protocol == "sdk" && name == "gateway" {
				continue
			}
			t.Run(protocol+" "+name, func(t *testing.T) {
				t.Parallel()
				settings, ended := connect.Values{"page_rows": "1000"}, make(chan struct{})
				defer close(ended)
				if name == "client" {
					settings["timeout"] = "1s"
				}
				source := open(t, protocol, http.StatusGatewayTimeout, settings, func(call demo.Call) demo.Fault {
					if !isRead(call) || call.RowCount <= 300 {
						return demo.NoFault
					} else if name == "client" {
						<-ended
					}
					return fault
				})
				if warnings, err := read(t.Context(), t, source, protocol); err != nil || !strings.Contains(warnings, "cut to 250 rows") {
					t.Errorf("got %v and the warnings %q", err, warnings)
				}
			})
		}
	}
}

func TestADumpThatNoSizeAvoidsFailsTheReadSoon(t *testing.T) {
	for protocol := range protocols {
		var dumps atomic.Int64
		source := open(t, protocol, 0, nil, func(call demo.Call) demo.Fault {
			if !isRead(call) {
				return demo.NoFault
			}
			dumps.Add(1)
			return demo.Dump
		})
		if _, err := read(t.Context(), t, source, protocol); !errors.Is(err, gate.ErrOverload) || dumps.Load() != 5 {
			t.Errorf("%s: %d dumps gave %v", protocol, dumps.Load(), err)
		}
	}
}

func TestAReadOutlastsAnOutage(t *testing.T) {
	for protocol := range protocols {
		for _, fault := range []demo.Fault{demo.DropConnection, demo.Unavailable} {
			t.Run(fmt.Sprint(protocol, " ", fault), func(t *testing.T) {
				// The outage begins at the third page, and ends only once the run has said that it waits.
				var reads atomic.Int64
				var waited atomic.Bool
				source := open(t, protocol, http.StatusGatewayTimeout, connect.Values{"page_rows": "150"}, func(call demo.Call) demo.Fault {
					if isRead(call) {
						reads.Add(1)
					}
					return map[bool]demo.Fault{true: fault}[reads.Load() >= 3 && !waited.Load()]
				})
				ctx := connect.WithOutageWatcher(t.Context(), func(error) { waited.Store(true) })
				if warnings, err := read(ctx, t, source, protocol); err != nil || warnings != "" || !waited.Load() {
					t.Errorf("got %v and the warnings %q; it waited: %t", err, warnings, waited.Load())
				}
			})
		}
	}
}
