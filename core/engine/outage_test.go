package engine_test

import (
	"context"
	"sync/atomic"
	"testing"

	"spile/core/record"
	"spile/core/runner"
	"spile/sap/demo"
)

// outage starts a system that goes away at the first read of BKPF, and returns
// a run in which then is called once its progress says that it waits.
func outage(t *testing.T, then func(s *site, back *atomic.Bool), settings ...string) (*site, record.Run) {
	var away, back atomic.Bool
	s := newSite(t, demo.Options{Fault: func(call demo.Call) demo.Fault {
		if call.Table == "BKPF" && call.RowCount > 0 {
			away.Store(true)
		}
		return map[bool]demo.Fault{true: demo.DropConnection}[away.Load() && !back.Load()]
	}}, settings...)
	s.pkg("[tables.BKPF]\nfields = ['BLART']\n[tables.T001]")
	return s, s.try(context.Background(), runner.Options{Progress: func(run record.Run) {
		if len(run.Systems) > 0 && run.Systems[0].Outage.Notice("SAP") != "" {
			then(s, &back)
		}
	}})
}

func TestARunWaitsForASystemThatIsAway(t *testing.T) {
	t.Parallel()
	s, run := outage(t, func(_ *site, back *atomic.Bool) { back.Store(true) })
	s.expect(run, record.Done)
	s.same(s.results()["BKPF"], "BKPF", s.truth("BKPF"))
	if run.Systems[0].Outage != (record.Outage{}) {
		t.Errorf("the finished run still waits: %v", run.Systems[0].Outage)
	}

	s, run = outage(t, func(s *site, _ *atomic.Bool) { s.must(s.runner().Stop("t")) })
	s.expect(run, record.Cancelled)

	s, run = outage(t, func(*site, *atomic.Bool) {}, "outage_wait = '20ms'")
	if g := run.Systems[0].Groups[0]; g.Cause != record.Passing {
		t.Errorf("a run that gave up has the cause %q", g.Cause)
	} else {
		s.contains(g.Error, "stayed away for the 20ms of outage_wait")
	}
}
