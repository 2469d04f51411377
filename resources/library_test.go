package resources_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spile/core/catalog"
	"spile/core/data"
	"spile/core/model"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
	"spile/resources"
	"spile/sap/demo"
)

func TestMain(m *testing.M) {
	if err := os.Setenv("DEMO_PASSWORD", demo.Password); err != nil {
		panic(err)
	}
	m.Run()
}

// link says that each row of a table finds one in another. Both are written as "TABLE FIELD...".
type link struct{ from, to string }

// expectation is what a ready Package must show.
type expectation struct {
	s4 bool
	// period is the Task's value for the first year or day.
	period string
	// altered names the tables in which the deltas have to change or remove rows, not only add them.
	altered string
	links   []link
	// adds is nil where a Package has no amounts.
	adds func(*site, result)
}

const (
	fromLastYear = "'Fiscal Year' = 2025"
	sinceSpring  = "'First Day' = 2026-03-01"
	document     = " BUKRS BELNR GJAHR"
	change       = " OBJECTCLAS OBJECTID CHANGENR"
)

var expectations = map[string]expectation{
	"general-ledger-ecc": {period: fromLastYear, altered: "BSEG", adds: ledgerAdds, links: []link{
		{"BSEG" + document, "BKPF" + document}, {"BKPF" + document, "BSEG" + document},
		{"BSEG HKONT", "SKA1 SAKNR"}, {"BSEG BUKRS AUGBL", "BKPF BUKRS BELNR"}, {"BKPF BLART", "T003 BLART"},
	}},
	"general-ledger-s4": {s4: true, period: fromLastYear, altered: "ACDOCA", adds: journalAdds, links: []link{
		{"ACDOCA RBUKRS BELNR GJAHR", "BKPF" + document}, {"BKPF" + document, "ACDOCA RBUKRS BELNR GJAHR"},
		{"ACDOCA RACCT", "SKAT SAKNR"}, {"ACDOCA RBUKRS AUGBL", "BKPF BUKRS BELNR"},
	}},
	"purchase-to-pay": {period: fromLastYear, altered: "EKKO EKPO RBKP BSAK", adds: purchasesAdd, links: []link{
		{"EKPO EBELN", "EKKO EBELN"}, {"EKBE EBELN", "EKKO EBELN"}, {"RSEG BELNR GJAHR", "RBKP BELNR GJAHR"},
		{"RSEG EBELN EBELP BELNR", "EKBE EBELN EBELP BELNR"}, {"EKKO LIFNR", "LFA1 LIFNR"}, {"BSIK LIFNR", "LFA1 LIFNR"},
	}},
	"order-to-cash": {period: fromLastYear, altered: "VBAK VBAP LIKP VBRK BSAD", adds: salesAdd, links: []link{
		{"VBAP VBELN", "VBAK VBELN"}, {"LIPS VBELN", "LIKP VBELN"}, {"VBRP VBELN", "VBRK VBELN"},
		{"LIPS VGBEL VGPOS LFIMG", "VBAP VBELN POSNR KWMENG"}, {"VBRP VGBEL VGPOS FKIMG", "LIPS VBELN POSNR LFIMG"},
		{"VBRP AUBEL AUPOS NETWR", "VBAP VBELN POSNR NETWR"}, {"VBRK VBELN", "BKPF AWKEY"}, {"VBAK KUNNR", "KNA1 KUNNR"},
	}},
	"vendor-changes": {period: sinceSpring, altered: "LFB1 LFBK", links: []link{
		{"CDPOS" + change, "CDHDR" + change}, {"CDHDR" + change, "CDPOS" + change},
		{"CDHDR OBJECTID", "LFA1 LIFNR"}, {"LFB1 LIFNR", "LFA1 LIFNR"}, {"LFBK LIFNR", "LFA1 LIFNR"},
	}},
	"customer-changes": {period: sinceSpring, altered: "KNB1 KNBK", links: []link{
		{"CDPOS" + change, "CDHDR" + change}, {"CDHDR" + change, "CDPOS" + change},
		{"CDHDR OBJECTID", "KNA1 KUNNR"}, {"KNB1 KUNNR", "KNA1 KUNNR"}, {"KNBK KUNNR", "KNA1 KUNNR"},
	}},
}

func TestDeltasEndWhereAFreshLoadDoes(t *testing.T) {
	library, err := project.ReadLibrary(resources.Library(), connectors)
	if err != nil || len(library) != len(expectations) {
		t.Fatalf("the library has %d Packages: %v", len(library), err)
	}
	for _, ready := range library {
		t.Run(ready.Package.Name, func(t *testing.T) {
			t.Parallel()
			if len(ready.Problems) > 0 {
				t.Fatal(ready.Problems)
			}
			want := expectations[ready.Package.Name]
			s := newSite(t, ready, want.s4)
			values := "[values]\n'Company Code' = [1000, 2000, 3000]\n" + want.period
			s.task("kept", values)
			s.task("fresh", values)
			s.advance(20*day + 9*time.Hour)
			s.run("kept")
			first := s.result("kept")
			for _, pause := range []time.Duration{3*day + 5*time.Hour, 14 * day} {
				s.advance(pause)
				s.wantDelta(s.run("kept"))
			}
			s.run("fresh")
			kept, fresh := s.result("kept"), s.result("fresh")
			for _, table := range ready.Package.Tables {
				if diff := cmp.Diff(fresh.lines(table.Name), kept.lines(table.Name)); diff != "" {
					t.Errorf("%s (-fresh +kept):\n%.2000s", table.Name, diff)
				} else if !table.Virtual && len(kept[table.Name]) == 0 {
					t.Errorf("%s is empty", table.Name)
				}
			}
			s.wantAltered(first, kept, want.altered)
			s.wantLinks(kept, want.links)
			if want.adds != nil {
				want.adds(s, kept)
			}
		})
	}
}

func TestMarksCoverWhatIsSuggestedAndLeakNothing(t *testing.T) {
	library, err := project.ReadLibrary(resources.Library(), connectors)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("MASK_KEY", "a key for the tests")
	for _, ready := range library {
		t.Run(ready.Package.Name, func(t *testing.T) {
			want := expectations[ready.Package.Name]
			s := newSite(t, ready, want.s4)
			s.task("t", "mask = true\nmask_key_env = 'MASK_KEY'\n[values]\n'Company Code' = [1000]\n"+want.period)
			plan, err := runner.New(s.access()).Plan(t.Context(), "t", false)
			if s.must(err); len(plan.Errors()) > 0 {
				t.Fatal(plan.Errors())
			}
			for _, g := range plan.Systems[0].Groups {
				for _, warning := range g.Warnings {
					if !strings.Contains(warning, "in the clear in OBJECTID:") {
						t.Error(warning)
					}
				}
			}
			p, err := project.Load(s.dir, connectors)
			s.must(err)
			c := catalog.New(s.access())
			defer func() { s.must(c.Close()) }()
			for _, table := range slices.DeleteFunc(slices.Clone(ready.Package.Tables), func(t model.Table) bool { return t.Virtual }) {
				described, err := c.Describe(t.Context(), p.Config.Systems[0], table.Source, catalog.Cached)
				s.must(err)
				for _, column := range table.Selected(described.Columns) {
					if column.Privacy == data.Personal && !table.IsPersonal(column.Name) {
						t.Errorf("%s-%s is not marked", table.Name, column.Name)
					}
				}
			}
		})
	}
}

func (s *site) wantDelta(run record.Run) {
	for _, g := range run.Groups() {
		if g.Variant != model.Delta {
			s.Errorf("a later run was %s: %s", g.Variant, g.Reason)
		}
	}
}

func (s *site) wantAltered(before, after result, tables string) {
	for table := range strings.FieldsSeq(tables) {
		now := after.lines(table)
		if !slices.ContainsFunc(before.lines(table), func(line string) bool { _, ok := slices.BinarySearch(now, line); return !ok }) {
			s.Errorf("no row of %s changed or went, so its delta is not put to the test", table)
		}
	}
}

// wantLinks passes over rows whose last linking field is blank.
func (s *site) wantLinks(r result, links []link) {
	for _, l := range links {
		from, fromFields, _ := strings.Cut(l.from, " ")
		to, toFields, _ := strings.Cut(l.to, " ")
		known, linked := r.set(to, toFields), 0
		for key := range r.set(from, fromFields) {
			if known[key] {
				linked++
			} else if !strings.HasSuffix(key, "/") {
				s.Errorf("%s holds %s, which %s lacks", l.from, key, l.to)
			}
		}
		if linked == 0 {
			s.Errorf("nothing links %s to %s", l.from, l.to)
		}
	}
}

// sums holds amounts in their smallest unit.
type sums map[string]int

// add adds an amount of each row to the sum for its values in some fields.
// The amount counts against it where SHKZG says credit.
func (s *site) add(to sums, rows []row, by, amount string, sign int) sums {
	for _, r := range rows {
		n, err := strconv.Atoi(strings.Replace(r[amount], ".", "", 1))
		if s.must(err); r["SHKZG"] == "H" {
			n = -n
		}
		to[r.of(by)] += sign * n
	}
	return to
}

func (s *site) wantZero(what string, all sums) {
	for key, sum := range all {
		if sum != 0 {
			s.Errorf("%s: %s is off by %d", what, key, sum)
		}
	}
}

func ledgerAdds(s *site, r result) {
	s.wantZero("debits and credits", s.add(sums{}, r["BSEG"], document, "DMBTR", 1))
	s.wantZero("debits and credits in document currency", s.add(sums{}, r["BSEG"], document, "WRBTR", 1))
	accounts := s.add(sums{}, r["BSEG"], "BUKRS GJAHR HKONT", "DMBTR", 1)
	for field := range r["GLT0"][0] {
		if strings.HasPrefix(field, "HSL") {
			s.add(accounts, r["GLT0"], "BUKRS RYEAR RACCT", field, -1)
		}
	}
	s.wantZero("line items and totals", accounts)
}

func journalAdds(s *site, r result) {
	s.wantZero("debits and credits", s.add(sums{}, r["ACDOCA"], "RBUKRS BELNR GJAHR", "HSL", 1))
}

func purchasesAdd(s *site, r result) {
	items := s.add(sums{}, r["RSEG"], "BELNR", "WRBTR", 1)
	withItems := slices.DeleteFunc(slices.Clone(r["RBKP"]), func(header row) bool { return items[header["BELNR"]] == 0 })
	s.wantZero("invoices and their items", s.add(items, withItems, "BELNR", "RMWWR", -1))
	if len(r["BKPF"]) != len(r["RBKP"]) {
		s.Errorf("%d invoices have %d accounting documents", len(r["RBKP"]), len(r["BKPF"]))
	}
	s.wantOpenOrCleared(r, "BSIK", "BSAK", "LIFNR")
}

func salesAdd(s *site, r result) {
	s.wantZero("billing documents and their items", s.add(s.add(sums{}, r["VBRP"], "VBELN", "NETWR", 1), r["VBRK"], "VBELN", "NETWR", -1))
	s.wantOpenOrCleared(r, "BSID", "BSAD", "KUNNR")
}

func (s *site) wantOpenOrCleared(r result, open, cleared, partner string) {
	s.wantZero("cleared items", s.add(sums{}, r[cleared], "BUKRS AUGDT AUGBL "+partner, "DMBTR", 1))
	isOpen, isCleared := r.set(open, document), r.set(cleared, document)
	for key := range r.set("BKPF", document) {
		if isOpen[key] == isCleared[key] {
			s.Errorf("the invoice %s is open: %t, and cleared: %t", key, isOpen[key], isCleared[key])
		}
	}
}
