package cli

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"spile/core/record"
)

// bars shows a bar for each table that is being read or published, if standard
// error is a terminal.
type bars struct {
	progress *mpb.Progress
	open     map[string]*bar
	// outages holds what was last said about each system.
	outages map[string]string
}

type bar struct {
	*mpb.Bar
	label atomic.Pointer[string]
}

func newBars() *bars {
	b := &bars{open: map[string]*bar{}, outages: map[string]string{}}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		b.progress = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(30))
	}
	return b
}

func (b *bars) show(run record.Run) {
	for _, system := range run.Systems {
		b.showOutage(system.Name, system.Outage.Notice(system.Name))
	}
	for system, group := range run.Groups() {
		for _, t := range group.Tables {
			name := printable(system.Name + " " + t.Name + group.ReadBy)
			if b.progress != nil && (t.Status == record.Reading || t.Status == record.Read || t.Status == record.Publishing || t.Status == record.Comparing) {
				b.update(name, t)
			} else if open := b.open[name]; open != nil {
				open.Abort(true)
				delete(b.open, name)
			}
		}
	}
}

// showOutage says once that the run waits, also where there are no bars.
func (b *bars) showOutage(system, notice string) {
	if notice == b.outages[system] {
		return
	}
	switch b.outages[system] = notice; {
	case notice == "":
	case b.progress == nil:
		tell("note", notice)
	default:
		_, _ = fmt.Fprintln(b.progress, "note:", printable(notice)) // above the bars; a terminal that is gone stops no run
	}
}

// update fills the bar by the size of the last read. SAP cannot count rows, so
// without one a spinner has to do.
func (b *bars) update(name string, t *record.Table) {
	label := fmt.Sprintf("%-10s %12s", t.Status, counted(t.Read, "row"))
	open := b.open[name]
	if open == nil {
		open = &bar{}
		open.label.Store(&label)
		var style mpb.BarFillerBuilder = mpb.BarStyle()
		if t.Expected == 0 {
			style = mpb.SpinnerStyle("[=     ]", "[ =    ]", "[  =   ]", "[   =  ]", "[    = ]", "[     =]").PositionLeft()
		}
		open.Bar = b.progress.New(0, style, mpb.PrependDecorators(
			decor.Name(name, decor.WCSyncSpaceR),
			decor.Any(func(decor.Statistics) string { return *open.label.Load() + " " }, decor.WCSyncSpaceR),
		))
		b.open[name] = open
	}
	open.label.Store(&label)
	total := max(t.Expected, t.Read+1)
	open.SetTotal(total, false)
	open.SetCurrent(t.Read)
}

func (b *bars) close() {
	for _, open := range b.open {
		open.Abort(true)
	}
	if b.progress != nil {
		b.progress.Wait()
	}
}
