package engine_test

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"spile/core/record"
	"spile/core/runner"
	"spile/resources"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

// seeds returns the number of histories to simulate: 200 in CI, or SPILE_SEEDS.
func seeds() int {
	if n, err := strconv.Atoi(os.Getenv("SPILE_SEEDS")); err == nil {
		return n
	}
	if testing.Short() {
		return 2
	}
	if os.Getenv("CI") != "" {
		return 200
	}
	return 20
}

// TestSimulation follows a changing system with the demo project's purchasing
// Package and a real-time ledger, under Merge and under Append. After each run
// that succeeds, the destination must equal SAP.
func TestSimulation(t *testing.T) {
	t.Parallel()
	var seen tally
	t.Run("seeds", func(t *testing.T) {
		for seed := range seeds() {
			t.Run(strconv.Itoa(seed), func(t *testing.T) {
				t.Parallel()
				sim := newSimulation(t, uint64(seed), &seen)
				for range 5 {
					sim.step()
				}
			})
		}
	})
	t.Logf("%d runs compared, %d of them deltas; %d failed on purpose; %d resumed; %d rows deleted; %d gaps; %d reloads asked for",
		seen.compared.Load(), seen.deltas.Load(), seen.failed.Load(), seen.resumed.Load(), seen.deleted.Load(), seen.gaps.Load(), seen.reloads.Load())
	if seeds() >= 20 && slices.Contains([]int64{seen.deltas.Load(), seen.resumed.Load(), seen.deleted.Load(), seen.gaps.Load(), seen.reloads.Load()}, 0) {
		t.Error("the histories left something untried")
	}
}

type tally struct{ compared, deltas, failed, resumed, deleted, gaps, reloads atomic.Int64 }

type simulation struct {
	*site
	t    *testing.T
	dice *rand.Rand
	seen *tally
	// machines are project folders with their own state, and one destination.
	machines  [2]string
	companies []string
	textField bool
	// fuse counts down the calls until one fails. It is off while negative.
	fuse  atomic.Int64
	fault atomic.Int64
	stop  atomic.Pointer[context.CancelFunc]
}

func newSimulation(t *testing.T, seed uint64, seen *tally) *simulation {
	dice := rand.New(rand.NewPCG(seed, 0))
	sim := &simulation{t: t, dice: dice, seen: seen, companies: []string{"1000", "3000"}}
	buffering := map[string]world.Buffering{}
	for _, object := range []string{"RF_BELEG", "EINKBELEG", "AENDBELEG"} {
		buffering[object] = []world.Buffering{world.Unbuffered, world.MainMemory, world.Parallel}[dice.IntN(3)]
	}
	// Histories begin shortly before the end of a calendar or of a fiscal year.
	begin := []time.Time{start.AddDate(1, 0, 0), start.AddDate(0, 3, 0)}[dice.IntN(2)].Add(-time.Duration(dice.IntN(20*24)) * time.Hour)
	sim.site = newSite(t, demo.Options{
		Seed: seed, Size: 12, PerDay: 4 + dice.IntN(5), Start: begin, Buffering: buffering,
		Generation: 1 + dice.IntN(3), BlockList: true, Fault: sim.burn,
	})
	results := sim.tempDir()
	for i := range sim.machines {
		sim.machines[i] = sim.tempDir()
		sim.dir = sim.machines[i]
		sim.write("spile.toml", systemAt("SAP", sim.sap.URL(), "retries = 0\nslots = 3\npage_rows = 150")+localDestination+"folder = '"+results+"'")
	}
	sim.writeFiles()
	return sim
}

func (sim *simulation) burn(demo.Call) demo.Fault {
	if sim.fuse.Add(-1) != 0 {
		return demo.NoFault
	}
	fault := demo.Fault(sim.fault.Load())
	if fault == demo.NoFault {
		(*sim.stop.Load())()
	}
	return fault
}

const ledgerElements = `
[realtime.Postings]
object = "RF_BELEG"
filters = [{ filter = "Company Code", field = "SUBOBJECT" }]
feeds = [{ repository = "Documents", numbers = "BELNR", subobject = "BUKRS", fiscal_year = "GJAHR" }]
[repositories.Documents]
fields = ["BUKRS", "BELNR", "GJAHR"]
[tables.BKPF]
fields = ["BUDAT", "BLART"%s]
filters = [{ filter = "Company Code", field = "BUKRS" }]
depends_on = [{ repository = "Documents", variant = "delta" }]
[tables.BSEG]
strategy = "append"
fields = ["SHKZG", "DMBTR"]
filters = [{ filter = "Company Code", field = "BUKRS" }]
depends_on = [{ repository = "Documents", type = "optimized", variant = "delta" }]
`

func (sim *simulation) writeFiles() {
	purchasing, err := fs.ReadFile(resources.DemoProject(), "packages/purchasing.toml")
	sim.must(err)
	extra := map[bool][2]string{true: {`, "BKTXT"`, `, "TXZ01"`}}[sim.textField]
	text := strings.NewReplacer("format = 1", "", `source = "EKPO"`, `source = "EKPO"`+"\nfields = [\"MENGE\", \"NETPR\", \"LOEKZ\""+extra[1]+"]").
		Replace(string(purchasing)) + fmt.Sprintf(ledgerElements, extra[0])
	for _, sim.dir = range slices.Backward(sim.machines[:]) {
		sim.pkg(text)
		sim.task("[values]\n'Company Code' = " + quoted(sim.companies) + "\n[initial_values]\n'Changed On' = ['today', 'today']\n" +
			"[delta_values]\n'Changed On' = ['today-1d', 'today']")
	}
}

func (sim *simulation) step() {
	dice := sim.dice
	pause := []time.Duration{time.Hour, 10 * time.Hour, 3 * day, 3 * day, 12 * day, 60 * day}[dice.IntN(6)]
	sim.advance(time.Duration(dice.Int64N(int64(pause))))
	sim.dir = sim.machines[0]
	switch dice.IntN(16) {
	case 0:
		sim.textField = true
		sim.writeFiles()
	case 1:
		sim.companies = []string{"1000", "2000", "3000", "4000"}
		sim.writeFiles()
	case 2:
		sim.dir = sim.machines[1]
	case 3:
		sim.must(os.RemoveAll(filepath.Join(sim.dir, ".spile")))
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	sim.stop.Store(&stop)
	sim.fuse.Store(-1)
	sabotaged := dice.IntN(5) == 0
	if sabotaged {
		sim.fault.Store(int64([]demo.Fault{demo.NoFault, demo.CutShort, demo.HTMLPage, demo.Unavailable}[dice.IntN(4)]))
		sim.fuse.Store(int64(1 + dice.IntN(70)))
	}
	run := sim.try(ctx, runner.Options{})
	sim.t.Logf("%s on %s: %s %q", sim.Now(), filepath.Base(sim.dir), run.Status, run.Errors())
	if sim.fuse.Store(-1); run.Status != record.Done && sabotaged {
		if sim.seen.failed.Add(1); dice.IntN(2) == 0 {
			return
		}
		sim.advance(time.Duration(dice.IntN(19)) * time.Hour)
		run = sim.try(context.Background(), runner.Options{})
	}
	if len(resumed(run)) > 0 { // and so shows an earlier moment; the next run must leave no hole
		sim.seen.resumed.Add(1)
		run = sim.try(context.Background(), runner.Options{})
	}
	if run.Status != record.Done {
		// The ledger appends, so it does not go back to Initial by itself.
		sim.expect(run, record.Partial, "BSEG", "--initial")
		sim.comparePurchasing(sim.results())
		sim.seen.reloads.Add(1)
		run = sim.reload()
	}
	sim.count(run)
	results := sim.results()
	sim.comparePurchasing(results)
	sim.same(results["BKPF"], "BKPF", where(sim.truth("BKPF", "BUDAT", "BLART", "BKTXT"), sim.inCompanies))
	sim.same(results["BSEG"], "BSEG", where(sim.truth("BSEG", "SHKZG", "DMBTR"), sim.inCompanies))
}

func (sim *simulation) inCompanies(r row) bool { return slices.Contains(sim.companies, r["BUKRS"]) }

func (sim *simulation) comparePurchasing(results map[string][]row) {
	sim.Helper()
	orders, wanted := where(sim.truth("EKKO", "BUKRS", "LIFNR", "BEDAT", "WAERS"), sim.inCompanies), map[string]bool{}
	for _, order := range orders {
		wanted[order["EBELN"]] = true
	}
	sim.same(results["EKKO"], "EKKO", orders)
	sim.same(results["OrderItems"], "EKPO", where(sim.truth("EKPO", "MENGE", "NETPR", "LOEKZ", "TXZ01"), func(r row) bool { return wanted[r["EBELN"]] }))
}

func (sim *simulation) count(run record.Run) {
	sim.seen.compared.Add(1)
	if group(run).Variant == "delta" {
		sim.seen.deltas.Add(1)
	}
	for _, g := range run.Groups() {
		for _, t := range g.Tables {
			sim.seen.deleted.Add(t.Deleted)
		}
		for _, r := range g.RealTime {
			sim.seen.gaps.Add(int64(len(r.Gaps)))
		}
	}
}
