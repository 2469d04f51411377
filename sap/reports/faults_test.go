package reports_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"spile/core/connect"
	"spile/sap/demo"
	"spile/sap/reports"
)

const startJob = "BAPI_XBP_JOB_START_ASAP"

func TestOutputThatIsNoTableAndAnAbortAreErrors(t *testing.T) {
	eachWay(t, func(t *testing.T, s system) {
		if _, err := s.run("ZDEMO_LETTER", ""); !errors.Is(err, connect.ErrNotTabular) {
			t.Errorf("a letter gave %v", err)
		}
		_, err := s.run("ZDEMO_ABORT", "")
		wantError(t, err, "ZDEMO_ABORT", "Posting period is not open")
	})
}

// failAt makes the nth call of a module fail.
func failAt(module string, n int32, fault demo.Fault) demo.Options {
	var calls atomic.Int32
	return demo.Options{Fault: func(call demo.Call) demo.Fault {
		if call.Module == module && calls.Add(1) == n {
			return fault
		}
		return demo.NoFault
	}}
}

func TestALostReplyNeverRunsAReportAgain(t *testing.T) {
	t.Run("module", func(t *testing.T) {
		// Describing and preparing call it twice each.
		s := open(t, "http", reports.ByModule, failAt(reports.Module, 5, demo.CutShort))
		_, err := s.run("ZPOLIST_DE", "")
		if wantError(t, err, "running ZDEMO_PURCHASE_ORDERS"); s.server.Stats().ByModule[reports.Module] != 5 {
			t.Errorf("got the calls %v", s.server.Stats().ByModule)
		}
	})
	t.Run("job", func(t *testing.T) {
		s := open(t, "sdk", reports.ByJob, failAt(startJob, 1, demo.CutShort))
		_, err := s.run("ZDEMO_WAIT", "")
		if err == nil || s.server.Stats().ByModule[startJob] != 1 || s.jobs() != "" {
			t.Errorf("got %v, the calls %v and the jobs %q", err, s.server.Stats().ByModule, s.jobs())
		}
	})
}

func TestAnOutageNeverRunsAReportAgain(t *testing.T) {
	const readList = "BAPI_XBP_JOB_SPOOLLIST_READ"
	for _, c := range []struct {
		method reports.Method
		// The outage begins at the nth call of module.
		module   string
		n        int32
		succeeds bool
	}{{reports.ByModule, reports.Module, 5, false}, {reports.ByJob, readList, 1, true}} {
		var calls atomic.Int32
		var waited atomic.Bool
		s := open(t, "sdk", c.method, demo.Options{Fault: func(call demo.Call) demo.Fault {
			if call.Module == c.module {
				calls.Add(1)
			}
			return map[bool]demo.Fault{true: demo.DropConnection}[calls.Load() >= c.n && !waited.Load()]
		}})
		ctx := connect.WithOutageWatcher(t.Context(), func(error) { waited.Store(true) })
		_, err := s.RunReport(ctx, s.request("ZPOLIST_DE", ""))
		made := s.server.Stats().ByModule
		if (err == nil) != c.succeeds || waited.Load() != c.succeeds || made[reports.Module] > 5 || made[startJob] > 1 {
			t.Errorf("%s gave %v after the calls %v", c.method, err, made)
		}
	}
}

func TestAFinishedJobIsReadAgainAfterALostConnection(t *testing.T) {
	s := open(t, "sdk", reports.ByJob, failAt("BAPI_XBP_JOB_SPOOLLIST_READ", 1, demo.DropConnection))
	rows, calls := s.rows("ZPOLIST_DE", ""), s.server.Stats().ByModule
	if rows.Len() == 0 || calls[startJob] != 1 || s.jobs() != "F" || calls["BAPI_XMI_LOGOFF"] != calls["BAPI_XMI_LOGON"]-1 {
		t.Errorf("got %d rows, the calls %v and the jobs %q", rows.Len(), calls, s.jobs())
	}
}

func TestAJobOutlastsALostConnection(t *testing.T) {
	var started atomic.Bool
	var looks atomic.Int32
	s := open(t, "sdk", reports.ByJob, demo.Options{Fault: func(call demo.Call) demo.Fault {
		if call.Module == startJob {
			started.Store(true)
		} else if started.Load() && call.Table == "TBTCO" && looks.Add(1) <= 3 {
			return demo.DropConnection
		}
		return demo.NoFault
	}}, "retries", "0")
	if rows := s.rows("ZPOLIST_DE", ""); rows.Len() == 0 || s.jobs() != "F" {
		t.Errorf("got %d rows and the jobs %q", rows.Len(), s.jobs())
	}
}

func TestAStoppedRunRemovesItsJob(t *testing.T) {
	t.Run("cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var started atomic.Bool
		s := open(t, "sdk", reports.ByJob, demo.Options{Fault: func(call demo.Call) demo.Fault {
			if call.Module == startJob {
				started.Store(true)
			} else if started.Load() && call.Table == "TBTCO" {
				cancel()
			}
			return demo.NoFault
		}})
		if _, err := s.RunReport(ctx, s.request("ZDEMO_WAIT", "")); !errors.Is(err, context.Canceled) || s.jobs() != "" {
			t.Errorf("got %v and the jobs %q", err, s.jobs())
		}
	})
	t.Run("timed out", func(t *testing.T) {
		s := open(t, "sdk", reports.ByJob, demo.Options{}, "report_timeout", "100ms")
		_, err := s.run("ZDEMO_WAIT", "")
		if wantError(t, err, "SPILE_ZDEMO_WAIT", "raise report_timeout"); s.jobs() != "" {
			t.Errorf("there are the jobs %q", s.jobs())
		}
	})
	t.Run("not allowed to", func(t *testing.T) {
		s := open(t, "sdk", reports.ByJob, demo.Options{Denied: []string{"BAPI_XBP_JOB_ABORT"}}, "report_timeout", "1ms")
		_, err := s.run("ZDEMO_WAIT", "")
		wantError(t, err, "raise report_timeout", "may still run", "SM37")
	})
}

func TestARefusedJobIsNotLeftBehind(t *testing.T) {
	for denied, want := range map[string]string{
		"ZDEMO_WAIT": "No authorization to schedule", "TBTCO": "read table TBTCO", "USR01": "read table USR01",
	} {
		t.Run(denied, func(t *testing.T) {
			s := open(t, "sdk", reports.ByJob, demo.Options{Denied: []string{denied}})
			_, err := s.run("ZDEMO_WAIT", "")
			if wantError(t, err, want); s.jobs() != "" || s.server.Stats().ByModule[startJob] != 0 {
				t.Errorf("there are the jobs %q", s.jobs())
			}
		})
	}
	_, err := open(t, "sdk", reports.ByJob, demo.Options{Denied: []string{"S_XMI_PROD"}}).DescribeReport(t.Context(), "ZGLBAL")
	wantError(t, err, "needs S_XMI_PROD")
}

func TestADamagedListFailsTheReport(t *testing.T) {
	const row = 12
	for want, edit := range map[string]func([]string) []string{
		"line 13 of the list is cut off": func(lines []string) []string {
			lines[row] = lines[row][:40]
			return lines
		},
		"may be a row or a total": func(lines []string) []string { return slices.Delete(lines, row, row+1)[6:] },
		"the list says that it has": func(lines []string) []string {
			return slices.DeleteFunc(slices.Delete(lines, row, row+1), func(line string) bool { return strings.HasPrefix(line, "|*") })
		},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := open(t, "sdk", reports.ByJob, demo.Options{Reports: demo.ReportOptions{EditList: edit}}).run("ZPOLIST_DE", "")
			wantError(t, err, want, "SPILE_ZDEMO_PURCHASE_ORDERS")
		})
	}
}
