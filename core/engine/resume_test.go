package engine_test

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"spile/core/durable"
	"spile/core/record"
	"spile/core/runner"
	"spile/sap/demo"
)

// cutOff is a site whose runs can be stopped at a call for the rows of ZITEMS.
type cutOff struct {
	*site
	source *fixture
	// calls counts those that were answered, and fuse counts down to the one that is not.
	calls, fuse atomic.Int64
	stop        atomic.Pointer[context.CancelFunc]
}

const itemsTable = "[tables.ZITEMS]\n"

func newCutOff(t *testing.T, options demo.Options, settings ...string) *cutOff {
	s := &cutOff{source: newFixture("ZITEMS", key(char("ID", 4)), char("KIND", 1), char("TEXT", 10))}
	s.fill(1500, "old")
	options.Tables, options.Fault = tablesOf(s.source), func(call demo.Call) demo.Fault {
		if call.Table != "ZITEMS" || call.Module == "DDIF_FIELDINFO_GET" {
			return demo.NoFault
		} else if s.fuse.Add(-1) == 0 {
			(*s.stop.Load())()
			return demo.DropConnection
		}
		s.calls.Add(1)
		return demo.NoFault
	}
	s.site = newSite(t, options, append(settings, "page_rows = 100")...)
	s.pkg(itemsTable)
	return s
}

func (s *cutOff) fill(n int, text string) {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = fmt.Sprintf("%04d,%c,%s", i, 'a'+i%3, text)
	}
	s.source.set(rows...)
}

// until runs the Task, and stops it at the given call.
func (s *cutOff) until(call int, options runner.Options) record.Run {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	s.stop.Store(&stop)
	s.fuse.Store(int64(call))
	defer s.fuse.Store(0)
	return s.try(ctx, options)
}

func (s *cutOff) equalsSAP() {
	s.Helper()
	got := s.results()["ZITEMS"]
	for _, r := range got {
		r["MANDT"] = demo.Client
	}
	s.same(got, "ZITEMS", s.truth("ZITEMS"))
}

func (s *site) wantNoSpool() {
	s.Helper()
	if left, err := durable.List(s.access().Dir.Spools("t")); err != nil || len(left) > 0 {
		s.Fatalf("the spool holds %q: %v", left, err)
	}
}

func resumed(run record.Run) (groups []*record.Group) {
	for _, g := range run.Groups() {
		if g.Resumed.Run != "" {
			groups = append(groups, g)
		}
	}
	return groups
}

// However often a read is stopped, SAP answers only the calls of one read and
// those of the pages that were in flight.
func TestResumeReadsEachPageOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		options   demo.Options
		set, more string
		inFlight  int64
	}{
		"sorted":        {options: demo.Options{Generation: 3}},
		"unsorted":      {options: demo.Options{Generation: 1}},
		"OData":         {set: demo.TestV4},
		"next links":    {set: demo.TestV4, options: demo.Options{OData: demo.ODataOptions{PageSize: 40}}, inFlight: 2},
		"ODP":           {set: demo.TestODP},
		"ODP, followed": {set: demo.TestODP, more: "load = 'delta'"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, dice := newCutOff(t, c.options, "slots = 1"), rand.New(rand.NewPCG(1, 0))
			if c.set != "" {
				s.write("spile.toml", strings.Replace(systemAt("SAP", s.sap.URL(), "page_rows = 100"), "'rfc'", "'odata'", 1)+localDestination)
				s.pkg("connection = 'odata'\n" + itemsTable + "source = '" + c.set + "ZITEMS'\n" + c.more)
			}
			s.reload()
			undisturbed, stops := s.calls.Swap(0), int64(0)
			var run record.Run
			for ; stops <= undisturbed && run.Status != record.Done; stops++ {
				run = s.until(5+dice.IntN(3), runner.Options{Initial: true})
			}
			s.expect(run, record.Done)
			// Without GET_SORTED, what SAP picks decides how many calls it takes.
			slack := stops * c.inFlight
			if c.options.Generation == 1 {
				slack = undisturbed / 2
			}
			if stops < 3 || s.calls.Load() > undisturbed+slack {
				t.Errorf("%d runs made %d calls, and one alone makes %d", stops, s.calls.Load(), undisturbed)
			}
			s.equalsSAP()
			s.wantNoSpool()
			if c.more != "" {
				s.fill(1400, "old")
				if deleted := table(s.run(), "ZITEMS").Deleted; deleted != 100 {
					t.Errorf("the next Delta deleted %d rows", deleted)
				}
			}
		})
	}
}

func TestResumeKeepsDatesAndLevels(t *testing.T) {
	t.Parallel()
	var away atomic.Bool
	s := newSite(t, demo.Options{Size: 12, PerDay: 40, Start: start.Add(20 * time.Hour), Fault: func(call demo.Call) demo.Fault {
		if away.Load() && call.Table == "BSEG" && call.RowCount > 0 {
			return demo.Unavailable
		}
		return demo.NoFault
	}}, "retries = 0")
	s.pkg("[filters.'Company Code']\n[filters.Day]\ndata_type = 'date'\ndefault = ['today']\n" + strings.Replace(fmt.Sprintf(ledgerElements, ""),
		`field = "BUKRS" }]`, `field = "BUKRS" }, { filter = "Day", field = "CPUDT" }]`, 1))
	s.task("[values]\n'Company Code' = ['1000']")
	s.run()
	s.advance(2 * day)
	away.Store(true)
	first := s.fails()
	lines := where(s.truth("BSEG", "SHKZG", "DMBTR"), func(r row) bool { return r["BUKRS"] == "1000" })

	away.Store(false)
	s.advance(19 * time.Hour)
	second := s.run()
	if got := group(second).Resumed; got.Run != first.ID || !got.Began.Equal(first.Started) {
		t.Errorf("it went on from %+v", got)
	}
	s.contains(strings.Join(table(second, "BKPF").Filters, "; "), first.Started.Format(time.DateOnly))
	s.same(s.results()["BSEG"], "BSEG", lines)
	if table(s.run(), "BSEG").Written == 0 {
		t.Error("no document came during the pause")
	}
	s.same(s.results()["BSEG"], "BSEG", where(s.truth("BSEG", "SHKZG", "DMBTR"), func(r row) bool { return r["BUKRS"] == "1000" }))
}

func TestHalfReadSpoolsThatAreNotUsed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		meanwhile func(*cutOff)
		options   runner.Options
		warning   string
	}{
		"old":      {meanwhile: func(s *cutOff) { s.advance(21 * time.Hour) }, warning: "more than 20 hours old"},
		"fields":   {meanwhile: func(s *cutOff) { s.pkg(itemsTable + "fields = ['TEXT']") }, warning: "other settings"},
		"strategy": {meanwhile: func(s *cutOff) { s.pkg(itemsTable + "strategy = 'append'") }, warning: "other settings"},
		"system":   {meanwhile: func(s *cutOff) { s.connect(s.sap.URL()+"/", "page_rows = 100") }, warning: "other settings"},
		"reload":   {options: runner.Options{Initial: true}, warning: "other settings"},
		"anew":     {options: runner.Options{Anew: true}},
		"damaged": {warning: "damaged", meanwhile: func(s *cutOff) {
			s.must(filepath.WalkDir(s.access().Dir.Spools("t"), func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				return os.WriteFile(path, []byte("not a journal"), 0o666)
			}))
		}},
		"written since": {warning: "written since", meanwhile: func(s *cutOff) {
			spools, aside := s.access().Dir.Spools("t"), filepath.Join(s.dir, "aside")
			s.must(os.Rename(spools, aside))
			s.run()
			s.must(os.RemoveAll(spools))
			s.must(os.Rename(aside, spools))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newCutOff(t, demo.Options{})
			s.expect(s.until(9, runner.Options{}), record.Cancelled)
			if s.fill(1500, "new"); c.meanwhile != nil {
				c.meanwhile(s)
			}
			run := s.expect(s.try(context.Background(), c.options), record.Done)
			s.contains(strings.Join(run.Warnings(), "\n"), c.warning)
			s.equalsSAP()
			s.wantNoSpool()
		})
	}
}

// Whoever meets a time-out raises it, and must not pay for that with the pages read.
func TestResumeWithOtherPacing(t *testing.T) {
	t.Parallel()
	s := newCutOff(t, demo.Options{}, "slots = 1")
	first := s.expect(s.until(9, runner.Options{}), record.Cancelled)
	s.connect(s.sap.URL(), "page_rows = 100", "slots = 3", "timeout = '1h'", "connect_timeout = '1m'", "retries = 9", "outage_wait = '2h'")
	if got := group(s.run()).Resumed.Run; got != first.ID {
		t.Errorf("it went on from %q", got)
	}
	s.equalsSAP()
}

func TestResumeOfMaskedTables(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		pkg     string
		resumes bool
	}{
		"a field":  {itemsTable + "personal = ['TEXT']", true},
		"the key":  {itemsTable + "personal = ['ID', 'TEXT']", false},
		"a filter": {"[filters.F]\ndefault = ['old']\n" + itemsTable + "personal = ['TEXT']\nfilters = [{ filter = 'F', field = 'TEXT' }]", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newCutOff(t, demo.Options{}, "slots = 1")
			s.pkg(c.pkg)
			s.task("mask = true\nmask_key_env = 'MASK_KEY'")
			want := table(s.run(), "ZITEMS").Content.Hash
			s.expect(s.until(9, runner.Options{}), record.Cancelled)
			if !c.resumes {
				s.wantNoSpool()
			}
			run := s.run()
			if got := table(run, "ZITEMS").Content.Hash; got != want || len(resumed(run)) > 0 != c.resumes {
				t.Errorf("%d groups were resumed, and the hash is %s for %s", len(resumed(run)), got, want)
			}
		})
	}
}

func TestPagesOfABrokenTableAreNotKept(t *testing.T) {
	t.Parallel()
	s := newCutOff(t, demo.Options{})
	s.source.set("1,a,one", "1,a,other")
	s.fails("does not tell its rows apart")
	s.wantNoSpool()
}

// A table that is cut off in every run must not keep old results for ever.
func TestOnlyRowsThatWaitToBePublishedHoldUpExpiry(t *testing.T) {
	t.Parallel()
	s := newCutOff(t, demo.Options{}, "slots = 1")
	s.task("data_strategy = 'new-database'\n[expire]\nresults_after_days = 1")
	s.run()
	s.run()
	s.advance(2 * day)
	s.expect(s.until(9, runner.Options{}), record.Cancelled)
	wantDatabases := func(want int) {
		t.Helper()
		s.must(s.runner().Expire(t.Context(), "t"))
		if files, err := fs.Glob(os.DirFS(s.dir), "results/*.duckdb"); err != nil || len(files) != want {
			t.Errorf("the databases are %q: %v", files, err)
		}
	}
	whole := filepath.Join(s.access().Dir.Spools("t"), "whole")
	s.must(durable.Save(filepath.Join(whole, "manifest.json"), struct{}{}))
	wantDatabases(2)
	s.must(os.RemoveAll(whole))
	wantDatabases(1)
}
