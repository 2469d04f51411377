//go:build linux

package bench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Each benchmark does its work once, whatever b.N is, and prints its own figures.

const (
	million = 1_000_000
	slots   = 4
	// The defaults of page_rows.
	rfcPageRows, odataPageRows = 20_000, 5_000
)

var (
	itemFields = strings.Fields(
		"MANDT BUKRS BELNR GJAHR BUZEI AUGDT BSCHL KOART SHKZG MWSKZ DMBTR WRBTR PSWSL ZUONR SGTXT KOSTL HKONT KUNNR LIFNR ZFBDT")
	headerFields = strings.Fields("MANDT BUKRS BELNR GJAHR BLART BUDAT")
)

// startItems starts a system whose BSEG has so many rows at full scale.
func startItems(b *testing.B, rows int, order systemOrder) *system {
	order.Documents = documentsFor(scaled(b, rows))
	return startSystem(b, order)
}

func BenchmarkPaced(b *testing.B) {
	s := startItems(b, million, systemOrder{Paced: true})
	items := s.table("BSEG", itemFields...)
	four, one := s.load(slots, items), s.load(1, items)
	wire := s.wireLimit(items, four.rows, slots)
	reportTimes("paced: wire limit / read and spool", wire, four.spooled, atLeast(0.85))
	reportTimes("paced: 1 slot / 4 slots", one.spooled, four.spooled, atLeast(3.2))
	reportTimes("paced: publish / read and spool", four.wall-four.spooled, four.spooled, atMost(0.2))
}

func BenchmarkDelta(b *testing.B) {
	const (
		realTime = `[realtime.New]
object = "RF_BELEG"
feeds = [{ repository = "Documents", numbers = "BELNR", subobject = "BUKRS", fiscal_year = "GJAHR" }]
[repositories.Documents]
fields = ["BUKRS", "BELNR", "GJAHR"]`
		follows = `strategy = "append"
depends_on = [{ repository = "Documents", type = "optimized", variant = "delta" }]`
		// One number in 25 is lost, so that 22 such days leave over 5,000 pending.
		perDay, days = 4200, 22
	)
	// A document has 4.07 rows in the two tables, and the history brings 480,000.
	s := startSystem(b, systemOrder{Documents: scaled(b, 1_114_000), PerDay: scaled(b, perDay), Paced: true})
	before := ask[int](s, "Advance", days*24*time.Hour)
	// Number ranges show no changes, such as those of these dates.
	lasting := slices.DeleteFunc(slices.Clone(itemFields), func(f string) bool { return f == "AUGDT" || f == "ZFBDT" })
	tables := []Table{s.table("BKPF", headerFields...), s.table("BSEG", lasting...)}
	plain := s.project(slots, "", "", tables...).run()
	p := s.project(slots, realTime, follows, tables...)
	full := p.run()
	added := 0
	for added < 100 {
		added = ask[int](s, "Advance", 24*time.Hour*3/time.Duration(scaled(b, perDay))) - before
	}
	delta := p.run()
	pending, err := strconv.Atoi(delta.record.Systems[0].Groups[0].RealTime[0].Pending)
	if must(b, err); pending < scaled(b, 5000) || delta.sap.RowsSent > full.rows/10 {
		b.Fatalf("%d numbers are pending, and the delta read %d rows", pending, delta.sap.RowsSent)
	}
	fmt.Printf("  %d new documents into %d rows, with %d numbers pending, in %d calls\n", added, full.rows, pending, delta.sap.Calls)
	reportTimes("delta: Initial load / delta", full.wall, delta.wall, atLeast(30))
	reportTimes("delta: load without number ranges / delta", plain.wall, delta.wall, atLeast(30))
}

func BenchmarkUnpaced(b *testing.B) {
	s := startItems(b, million, systemOrder{})
	items := s.table("BSEG", itemFields...)
	reportTimes("RFC: CPU / that of xml.Unmarshal and Appender", s.load(slots, items).cpu, s.plain(plainRFCRole, items, rfcPageRows).cpu, under(1))
}

func BenchmarkRowsSent(b *testing.B) {
	for _, c := range []struct {
		name       string
		generation int
		limit      float64
	}{{"with", 3, 1.02}, {"without", 1, 1.5}} {
		s := startItems(b, million, systemOrder{Generation: c.generation})
		r := s.load(slots, s.table("BSEG", itemFields...)) // which are one column group
		report("rows sent / delivered, "+c.name+" GET_SORTED", float64(r.sap.RowsSent)/float64(r.rows), fmt.Sprintf("= %d / %d", r.sap.RowsSent, r.rows), atMost(c.limit))
	}
}

func BenchmarkWideTable(b *testing.B) {
	growth(b, "BSEG, all fields", million/10, func(rows int) result {
		s := startItems(b, rows, systemOrder{})
		return s.load(slots, s.table("BSEG"))
	})
}

func BenchmarkNarrowTable(b *testing.B) {
	growth(b, "BKPF, 6 fields", million, func(rows int) result {
		s := startSystem(b, systemOrder{Documents: scaled(b, rows)})
		return s.load(slots, s.table("BKPF", headerFields...))
	})
}

func growth(b *testing.B, name string, rows int, load func(rows int) result) {
	b.Helper()
	small, large := load(rows), load(10*rows)
	reportMemory(name, small)
	reportMemory(name, large)
	report(name+": memory at ten times the rows", large.megabytes/small.megabytes,
		fmt.Sprintf("= %.0f MB / %.0f MB", large.megabytes, small.megabytes), atMost(1.3))
	reportTimes(name+": time at ten times the rows", large.wall, small.wall, atMost(11))
}

func BenchmarkRepository(b *testing.B) {
	const feed = `[repositories.Documents]
fields = ["BUKRS", "BELNR", "GJAHR"]
[virtual_tables.Headers]
source = "BKPF"
feeds = [{ repository = "Documents" }]`
	s := startSystem(b, systemOrder{Documents: scaled(b, 5*million)})
	r := s.project(slots, feed, `depends_on = [{ repository = "Documents", type = "optimized" }]`, s.table("BKPF", headerFields...)).run()
	if tuples := r.record.Systems[0].Groups[0].Repositories[0].Tuples; tuples != int64(r.rows) {
		b.Fatalf("the repository has %d tuples for %d documents", tuples, r.rows)
	}
	reportMemory("repository", r)
}

var itemProperties = map[string]string{
	"BUKRS": "CompanyCode", "BELNR": "AccountingDocument", "GJAHR": "FiscalYear", "BUZEI": "AccountingDocumentItem",
	"HKONT": "GLAccount", "SHKZG": "DebitCreditCode", "PSWBT": "Amount", "PSWSL": "Currency",
	"KOSTL": "CostCenter", "KUNNR": "Customer", "LIFNR": "Supplier", "SGTXT": "ItemText",
}

func BenchmarkOData(b *testing.B) {
	s := startItems(b, million, systemOrder{})
	items := s.table("BSEG")
	items.Set = "/sap/opu/odata/sap/ZDEMO_LEDGER_SRV/JournalEntryItems"
	for i, c := range items.Columns {
		items.Columns[i].Name = itemProperties[c.Name]
	}
	items.Columns = slices.DeleteFunc(items.Columns, func(c Column) bool { return c.Name == "" })
	reportTimes("OData: CPU / that of json.Unmarshal and Appender", s.load(slots, items).cpu, s.plain(plainODataRole, items, odataPageRows).cpu, atMost(0.5))
}
