package rfc_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spile/core/connect"
	"spile/sap/demo"
	"spile/sap/demo/world"
	"spile/sap/rfc"
	"spile/sap/rfc/sdk"
	"spile/sap/rfc/sdk/sdktest"
	"spile/sap/rfc/soap"
)

// logon varies how a transport is opened.
type logon struct {
	password string
	timeout  time.Duration
}

var usual = logon{password: demo.Password}

type opener func(testing.TB, *demo.Server, logon) rfc.Transport

func openHTTP(t testing.TB, server *demo.Server, l logon) rfc.Transport {
	jar, err := cookiejar.New(nil)
	must(t, err)
	transport, err := soap.New(&http.Client{Jar: jar, Timeout: l.timeout, Transport: &http.Transport{}},
		soap.Logon{URL: server.URL(), Client: demo.Client, User: demo.User, Password: l.password})
	must(t, err)
	t.Cleanup(func() { must(t, transport.Close()) })
	return transport
}

func openSDK(t testing.TB, server *demo.Server, l logon) rfc.Transport {
	transport := sdk.New(sdk.Options{
		Folder: sdktest.Values(t, server)["sdk_folder"], Target: "DEM", Timeout: l.timeout,
		Parameters: map[string]string{"ashost": "localhost", "sysnr": "00", "client": demo.Client, "user": demo.User, "passwd": l.password},
	})
	t.Cleanup(func() { must(t, transport.Close()) })
	return transport
}

// overBoth runs a case over each transport.
func overBoth(t *testing.T, test func(*testing.T, opener)) {
	t.Run("http", func(t *testing.T) { test(t, openHTTP) })
	t.Run("sdk", func(t *testing.T) { test(t, openSDK) })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func start(t testing.TB, options demo.Options) *demo.Server {
	options.Size, options.PerDay = max(options.Size, 20), -1
	server, err := demo.Start(options)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return server
}

type slots chan struct{}

func (s slots) Acquire(context.Context) (func() error, error) {
	s <- struct{}{}
	return func() error { <-s; return nil }, nil
}

func clientOf(transport rfc.Transport) *rfc.Client {
	return rfc.NewClient(transport, make(slots, 3), rfc.Retry{Times: 2, Wait: time.Millisecond})
}

var echo = rfc.Request{Module: "/DEMO/ECHO"}

func read(table string, fields ...string) rfc.Request {
	return rfc.Request{
		Module: "RFC_READ_TABLE", Params: rfc.Record{"QUERY_TABLE": table, "GET_SORTED": "X"},
		Tables: map[string]rfc.Table{"FIELDS": {"FIELDNAME": fields}, "DATA": nil},
	}
}

func TestEveryTypeHasOneSpelling(t *testing.T) {
	overBoth(t, func(t *testing.T, open opener) {
		rows := rfc.Table{
			"CHAR": {" ä<&>🍁", "", "🍁🍁🍁🍁🍁"}, "NUMC": {"0042", "0000", "9999"}, "INT": {"-2147483648", "0", "7"},
			"PACKED": {"-123456789012345678901.23", "0", "0.01"}, "FLOAT": {"-3.14E2", "0.0E0", "1.0E-300"},
			"DATE": {"2026-01-31", "0000-00-00", "2026-02-31"}, "TIME": {"23:59:59", "00:00:00", "25:61:00"},
			"RAW": {"AP8Q", "AAAA", "////"}, "XSTRING": {"AA==", "", strings.Repeat("3q2+", 900)},
			"STRING": {"blanks stay  ", "", strings.Repeat("Größe 🍁", 900)},
		}
		first := rfc.Record{}
		for field := range rows {
			first[field] = rows.Get(0, field)
		}
		lines := rfc.Table{"": {"one", "", "three"}}
		reply, err := open(t, start(t, demo.Options{}), usual).Call(t.Context(), rfc.Request{
			Module: echo.Module, Structures: map[string]rfc.Record{"IN": first}, Tables: map[string]rfc.Table{"ROWS": rows, "LINES_IN": lines},
		})
		must(t, err)
		same(t, "the structure", reply.Structures["OUT"], first)
		same(t, "the rows", reply.Tables["ROWS"], rows)
		same(t, "the lines", reply.Tables["LINES_OUT"], lines)
	})
}

func TestTextSurvives(t *testing.T) {
	texts := []string{"a\x00b\x00", "  Müßig Ærø", "🍁 漢字 🍁", "\r\n\t\x01<&#38;>"}
	table := world.Table{
		Name: "ZTEXT", Fields: []world.Field{{Name: "ID", Type: "NUMC", Length: 1, Key: true}, {Name: "TEXT", Type: "CHAR", Length: 20}},
		Rows: func() []world.Row {
			return []world.Row{{"1", texts[0]}, {"2", texts[1]}, {"3", texts[2]}, {"4", texts[3]}}
		},
	}
	overBoth(t, func(t *testing.T, open opener) {
		transport, request := open(t, start(t, demo.Options{Tables: []world.Table{table}}), usual), read("ZTEXT", "TEXT")
		reply, err := transport.Call(t.Context(), request)
		must(t, err)
		same(t, "fixed text", reply.Tables["DATA"]["WA"], texts)
		request.Params["USE_ET_DATA_4_RETURN"] = "X"
		reply, err = transport.Call(t.Context(), request)
		must(t, err)
		same(t, "strings", reply.Tables["ET_DATA"]["LINE"], texts)
		if !reply.Has("DATA") || reply.Tables["DATA"].Len() != 0 {
			t.Errorf("the empty table is %v", reply.Tables["DATA"])
		}
	})
}

func TestFaultsKeepTheirKindAndTheNextCallWorks(t *testing.T) {
	overBoth(t, func(t *testing.T, open opener) {
		transport := open(t, start(t, demo.Options{Denied: []string{"RFC_PING"}, Fault: func(c demo.Call) demo.Fault {
			return map[string]demo.Fault{"BSEG": demo.Dump}[c.Table]
		}}), usual)
		for _, c := range []struct {
			request rfc.Request
			kind    rfc.FaultKind
			word    string
		}{
			{read("NONE"), rfc.Exception, "TABLE_NOT_AVAILABLE"},
			{read("BSEG"), rfc.Dump, "TSV_TNEW_PAGE_ALLOC_FAILED"},
			{rfc.Request{Module: "RFC_PING"}, rfc.Unauthorized, "NO RFC AUTHORIZATION"},
			{rfc.Request{Module: "Z_NONE"}, rfc.Dump, "CALL_FUNCTION_NOT_FOUND"},
		} {
			_, err := transport.Call(t.Context(), c.request)
			if f, ok := errors.AsType[*rfc.Fault](err); !ok || f.Kind != c.kind || !f.Mentions(c.word) || f.Module != c.request.Module {
				t.Errorf("%s gives %v, want %s", c.request.Module, err, c.word)
			}
			_, err = transport.Call(t.Context(), echo)
			must(t, err)
		}
	})
}

func TestARequestThatDoesNotFitIsRefused(t *testing.T) {
	overBoth(t, func(t *testing.T, open opener) {
		transport := open(t, start(t, demo.Options{}), usual)
		for word, request := range map[string]rfc.Request{
			"OTHER": {Params: rfc.Record{"OTHER": "X"}},
			"NONE":  {Tables: map[string]rfc.Table{"ROWS": {"NONE": {"X"}}}},
			"CHAR":  {Structures: map[string]rfc.Record{"IN": {"CHAR": "🍁🍁🍁🍁🍁x"}}},
			"RAW":   {Structures: map[string]rfc.Record{"IN": {"RAW": "AAAAAA=="}}},
		} {
			request.Module = echo.Module
			if _, err := transport.Call(t.Context(), request); err == nil || !strings.Contains(err.Error(), word) || errors.Is(err, rfc.ErrPassing) {
				t.Errorf("a wrong %s gives %v", word, err)
			}
		}
	})
}

func together(n int, work func()) {
	var wg sync.WaitGroup
	for range n {
		wg.Go(work)
	}
	wg.Wait()
}

func TestAWrongPasswordIsTriedOnce(t *testing.T) {
	overBoth(t, func(t *testing.T, open opener) {
		server := start(t, demo.Options{})
		client := clientOf(open(t, server, logon{password: "hunter2"}))
		together(8, func() {
			if _, err := client.Call(t.Context(), echo); !errors.Is(err, connect.ErrLogonRefused) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v", err)
			}
		})
		same(t, "logons", server.Stats().Logons, 1)
	})
}

func TestCallsRunSideBySideWithinTheSlots(t *testing.T) {
	overBoth(t, func(t *testing.T, open opener) {
		server := start(t, demo.Options{Latency: 40 * time.Millisecond})
		client := clientOf(open(t, server, usual))
		together(12, func() {
			if _, err := client.Call(t.Context(), read("T001", "BUKRS")); err != nil {
				t.Error(err)
			}
		})
		if stats := server.Stats(); stats.MaxParallel < 2 || stats.MaxParallel > 3 || stats.Logons > 3 {
			t.Errorf("%d calls ran at once, after %d logons", stats.MaxParallel, stats.Logons)
		}
	})
}

func TestABrokenConnectionIsRetriedOnlyWhereThatIsHarmless(t *testing.T) {
	overBoth(t, func(t *testing.T, open opener) {
		for _, fault := range []demo.Fault{demo.DropConnection, demo.CutShort, demo.Unavailable} {
			var calls atomic.Int64
			client := clientOf(open(t, start(t, demo.Options{Fault: func(c demo.Call) demo.Fault {
				return map[bool]demo.Fault{true: fault}[c.Module == echo.Module && calls.Add(1) <= 3]
			}}), usual))
			if _, err := client.Once(t.Context(), echo); !errors.Is(err, rfc.ErrPassing) || calls.Load() != 1 {
				t.Errorf("fault %d: %d calls gave %v", fault, calls.Load(), err)
			}
			if _, err := client.Call(t.Context(), echo); err != nil || calls.Load() != 4 {
				t.Errorf("fault %d: %d calls gave %v", fault, calls.Load(), err)
			}
		}
	})
}

func TestCancelAndTimeOutEndACall(t *testing.T) {
	overBoth(t, func(t *testing.T, open opener) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		server := start(t, demo.Options{Latency: time.Hour, Fault: func(demo.Call) demo.Fault { cancel(); return demo.NoFault }})
		if _, err := open(t, server, usual).Call(ctx, echo); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled call gives %v", err)
		}
		_, err := open(t, server, logon{demo.Password, 50 * time.Millisecond}).Call(t.Context(), echo)
		if err == nil || !strings.Contains(err.Error(), "did not answer in time") || errors.Is(err, rfc.ErrPassing) {
			t.Errorf("a slow call gives %v", err)
		}
	})
}

func TestOnlyAHeldConnectionKeepsItsSession(t *testing.T) {
	server := start(t, demo.Options{})
	if err := clientOf(openHTTP(t, server, usual)).Hold(t.Context(), nil); !errors.Is(err, rfc.ErrStateless) {
		t.Errorf("http gives %v", err)
	}
	client := clientOf(openSDK(t, server, usual))
	for range 2 {
		must(t, client.Hold(t.Context(), func(session rfc.Transport) error {
			for _, want := range []string{"1", "2"} {
				reply, err := session.Call(t.Context(), echo)
				must(t, err)
				same(t, "calls in the session", reply.Params["CALLS"], want)
			}
			same(t, "connections", server.OpenConnections(), 1)
			return nil
		}))
		same(t, "connections afterwards", server.OpenConnections(), 0)
	}
	must(t, client.Hold(t.Context(), func(session rfc.Transport) error {
		server.EndConnections()
		for range 2 {
			if _, err := session.Call(t.Context(), echo); !errors.Is(err, connect.ErrUnreachable) {
				t.Errorf("a lost session gives %v", err)
			}
		}
		return nil
	}))
}

func TestAnIdleConnectionThatSAPClosedIsReplaced(t *testing.T) {
	server := start(t, demo.Options{})
	transport := openSDK(t, server, usual)
	client := clientOf(transport)
	_, err := client.Call(t.Context(), echo)
	must(t, err)
	server.EndConnections()
	_, err = client.Call(t.Context(), echo)
	must(t, err)

	server.EndConnections()
	time.Sleep(600 * time.Millisecond) // after which the transport notices by itself
	_, err = transport.Call(t.Context(), echo)
	must(t, err)
	same(t, "logons", server.Stats().Logons, 3)
}

func TestACallThatChangesSomethingSharesNoSession(t *testing.T) {
	overBoth(t, func(t *testing.T, open opener) {
		client := clientOf(open(t, start(t, demo.Options{}), usual))
		for _, call := range []func(context.Context, rfc.Request) (*rfc.Reply, error){client.Call, client.Once, client.Once, client.Call} {
			reply, err := call(t.Context(), echo)
			must(t, err)
			same(t, "calls in the session", reply.Params["CALLS"], "1")
		}
	})
}

// A cancel may come before, during or after the library's call. The stand-in
// reports a handle that is then leaked or closed twice.
func TestCancelAtAnyMomentLeavesNothingOpen(t *testing.T) {
	transport := openSDK(t, start(t, demo.Options{}), usual)
	for i := range 150 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*10*time.Microsecond)
		if _, err := transport.Call(ctx, echo); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
		cancel()
	}
	session, err := transport.(rfc.Holder).Hold(t.Context()) // waits for a logon that was left running
	must(t, err)
	must(t, session.Close())
}

// BenchmarkRead includes the demo system's work, and for sdk the stand-in's.
func BenchmarkRead(b *testing.B) {
	for name, open := range map[string]opener{"http": openHTTP, "sdk": openSDK} {
		b.Run(name, func(b *testing.B) {
			transport, rows := open(b, start(b, demo.Options{Size: 20000}), usual), 0
			b.ReportAllocs()
			for b.Loop() {
				reply, err := transport.Call(b.Context(), read("BKPF", "BUKRS", "BELNR", "GJAHR", "BLART", "BUDAT", "USNAM", "XBLNR", "BKTXT", "WAERS"))
				must(b, err)
				rows += reply.Tables["DATA"].Len()
			}
			b.ReportMetric(float64(rows)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
