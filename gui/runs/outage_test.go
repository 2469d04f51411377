package runs_test

import (
	"sync/atomic"
	"testing"

	"spile/core/connect"
	"spile/core/model"
	"spile/gui/desk/desktest"
	"spile/sap/demo"
)

func TestARunThatWaitsSaysSoAndStops(t *testing.T) {
	var away atomic.Bool
	server, err := demo.Start(demo.Options{Size: 20, PerDay: -1, Fault: func(call demo.Call) demo.Fault {
		away.CompareAndSwap(false, call.Table == "BKPF" && call.RowCount > 0)
		return map[bool]demo.Fault{true: demo.Unavailable}[away.Load()]
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	}()
	t.Setenv("DEMO_PASSWORD", demo.Password)
	f := desktest.Small(t)
	show(f)
	edit(f, func(p *model.Project) {
		for i, system := range p.Config.Systems {
			if system.Name == "DEMO" {
				p.Config.Systems[i].Values = connect.Values{
					"url": server.URL(), "client": demo.Client, "user": demo.User, "password_env": "DEMO_PASSWORD", "retry_wait": "1ms",
				}
			}
		}
	})
	f.Button("Run").OnTapped() // since Tap waits for the run's end
	f.Until("the run waits", func() bool { return f.Shows("Waiting for DEMO, which has been away since") })
	f.Tap("Stop")
	if f.Until("the run has stopped", func() bool { return f.Shows("Cancelled") }); f.Shows("Waiting for DEMO") {
		t.Error("the stopped run still waits")
	}
}
