package engine_test

import (
	"context"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/data"
	"spile/core/digest"
	"spile/core/duck"
	"spile/core/evidence"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

func (s *site) evidence(run record.Run, verdict evidence.Verdict, remarks ...string) evidence.Evidence {
	s.Helper()
	e := evidence.Of(run)
	if e.Verdict != verdict {
		s.Fatalf("the verdict is %s, want %s: %q %q %q", e.Verdict, verdict, e.Errors, e.Remarks, e.Warnings)
	}
	s.contains(strings.Join(e.Remarks, "\n"), remarks...)
	return e
}

func contentOf(e evidence.Evidence, table string) *evidence.Content {
	return e.Tables[slices.IndexFunc(e.Tables, func(t evidence.Table) bool { return t.Name == table })].Content
}

func amountOf(e evidence.Evidence, table, field string) record.Amount {
	amounts := contentOf(e, table).Amounts
	return amounts[slices.IndexFunc(amounts, func(a record.Amount) bool { return a.Field == field })]
}

func (s *site) page(run record.Run) string {
	s.Helper()
	path, err := s.runner().EvidencePage(run)
	s.must(err)
	page, err := os.ReadFile(path)
	s.must(err)
	return string(page)
}

// query asks the result database, with its tables in the schema SAP.
func (s *site) query(query string) [][]string {
	s.Helper()
	db, err := duck.Open(filepath.Join(s.dir, "asking"))
	s.must(err)
	defer func() { s.must(db.Close()) }()
	s.must(db.Exec(context.Background(), "ATTACH "+duck.Literal(filepath.Join(s.dir, "results", "t.duckdb"))+" AS result (READ_ONLY); USE result.SAP"))
	rows, err := db.Strings(context.Background(), query)
	s.must(err)
	return rows
}

// eachResult passes on the result tables, with the catalog that reads them.
func (s *site) eachResult(each func(*catalog.Catalog, catalog.Result)) {
	s.Helper()
	p, err := project.Load(s.dir, s.connectors)
	s.must(err)
	task, pkg, err := p.Job("t")
	s.must(err)
	c := catalog.New(s.access())
	results, err := c.Results(context.Background(), p.Config, task, pkg)
	s.must(err)
	for _, result := range results {
		each(c, result)
	}
}

const journal = `
[tables.BKPF]
fields = ["WAERS"]
[tables.T001]
[tables.BSEG]
fields = ["SHKZG", "DMBTR", "WRBTR", "PSWBT", "PSWSL"]
[tables.ACDOCA]
fields = ["DRCRK", "HSL", "RHCUR"]
`

func TestTotalsEqualSQLSumsAndTheLedgerBalances(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Size: 200, S4: true})
	s.pkg(journal)
	e := s.evidence(s.run(), evidence.Complete)
	const sums = `SELECT currency, count(*)::VARCHAR, sum(stored)::VARCHAR,
		rtrim(rtrim((sum(abs(stored)) FILTER (side = 'S') * CASE currency WHEN 'JPY' THEN 100.0 WHEN 'KWD' THEN 0.1 ELSE 1.0 END)::VARCHAR, '0'), '.')
		FROM (%s) AS items(currency, side, stored) WHERE stored <> 0 GROUP BY 1 ORDER BY 1`
	for name, items := range map[string]string{
		"BSEG-DMBTR": "SELECT WAERS, SHKZG, DMBTR FROM BSEG JOIN T001 USING (BUKRS)",
		"BSEG-WRBTR": "SELECT WAERS, SHKZG, WRBTR FROM BSEG JOIN BKPF USING (BUKRS, BELNR, GJAHR)",
		"BSEG-PSWBT": "SELECT PSWSL, SHKZG, PSWBT FROM BSEG",
		"ACDOCA-HSL": "SELECT RHCUR, DRCRK, HSL FROM ACDOCA",
	} {
		table, field, _ := strings.Cut(name, "-")
		var got [][]string
		for _, total := range amountOf(e, table, field).Totals {
			whole, fraction, _ := strings.Cut(total.Debit, ".")
			got = append(got, []string{total.Currency, fmt.Sprint(total.Rows), total.Stored, strings.TrimSuffix(whole+"."+strings.TrimRight(fraction, "0"), ".")})
			if decimals := map[string]int{"EUR": 2, "USD": 2, "JPY": 0, "KWD": 3}[total.Currency]; !total.Scaled || len(fraction) != decimals {
				t.Errorf("%s: %+v does not have %d decimals", name, total, decimals)
			}
			if total.Debit != total.Credit || strings.Trim(total.Balance, "0.") != "" {
				t.Errorf("%s: debit and credit differ: %+v", name, total)
			}
		}
		if diff := cmp.Diff(s.query(fmt.Sprintf(sums, items)), got); diff != "" || len(got) != 4 {
			t.Errorf("%s has %d currencies (-SQL +evidence):\n%s", name, len(got), diff)
		}
	}
}

func amounts() *fixture {
	return newFixture("ZPAY", key(char("ID", 4)), char("SHKZG", 1), char("WAERS", 30),
		world.Field{Name: "PAID", Type: "CURR", Length: 23, Decimals: 2, RefTable: "ZPAY", RefField: "WAERS", Text: "<script>alert(1)</script>"})
}

func TestTotalsAreExactAndGuessNoCurrency(t *testing.T) {
	t.Parallel()
	pay := amounts().set("1,S,JPY,1.01", "2,H,JPY,0.02", "3,S,EUR,900719925474099300.01", "4,S,EUR,0.01", "5,H,,-7.00", "6,S,USD,0.00")
	pay.fields[2].DataElement = "SHKZG"
	const items = "[tables.BSEG]\nfields = ['WRBTR']\n"
	for name, c := range map[string]struct{ pkg, denied, amount, want, note string }{
		"own field": {"[tables.ZPAY]", "", "ZPAY-PAID",
			"[{ false 1 -7.00 -7.00 0.00 -7.00 7.00} " +
				"{EUR true 2 900719925474099300.02 900719925474099300.02 900719925474099300.02 0.00 900719925474099300.02} {JPY true 2 1.03 103 101 2 99}]",
			"ZPAY-WAERS is blank"},
		"not selected":  {"[tables.ZPAY]\nfields = ['PAID']", "", "ZPAY-PAID", "[{ false 5 900719925474099294.05 900719925474099294.05   }]", "ZPAY-WAERS is not selected"},
		"no decimals":   {"[tables.ZPAY]", "TCURX", "ZPAY-PAID", "{JPY false 2 1.03 1.03 1.01 0.02 0.99}", "decimals of currencies"},
		"other table":   {items, "", "BSEG-WRBTR", "[{ false ", "BKPF-WAERS, of which this run kept no rows"},
		"lacking there": {items + "[tables.BKPF]\nfields = ['HWAER']", "", "BSEG-WRBTR", "[{ false ", "where it is not selected"},
		"some headers": {items + "[filters.C]\ntype = 'fixed'\nvalues = ['3000']\n[tables.BKPF]\nfields = ['WAERS']\nfilters = [{ filter = 'C', field = 'BUKRS' }]",
			"", "BSEG-WRBTR", "} {JPY true ", "rows of BKPF that this run read do not give"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, demo.Options{Tables: tablesOf(pay), Denied: strings.Fields(c.denied), S4: true})
			s.pkg(c.pkg)
			run := s.run()
			table, field, _ := strings.Cut(c.amount, "-")
			amount := amountOf(s.evidence(run, evidence.Complete), table, field)
			s.contains(fmt.Sprint(amount.Totals), c.want)
			s.contains(amount.Note, c.note)
			s.contains(s.page(run), c.note)
		})
	}
}

func TestTheHashIsThatOfTheResultWhateverTheSettings(t *testing.T) {
	t.Parallel()
	const pkg = withoutExtremes + "[tables.BKPF]\n[tables.LFA1]\n[tables.ZTYPES]\nfilters = [{ filter = 'Id', field = 'ID' }]"
	var first map[string]digest.Sum
	for _, c := range []struct{ settings, destination string }{
		{"slots = 1", "type = 'duckdb'"},
		{"slots = 4\npage_rows = 7", "type = 'duckdb'"},
		{"slots = 2\npage_rows = 25", "type = 'lakehouse'\nfolder = 'lake'"},
		{"smart_extraction = false", "type = 'mirror'\nfolder = 'zone'"},
	} {
		s := newSite(t, demo.Options{})
		s.write("spile.toml", systemAt("SAP", s.sap.URL(), c.settings)+"[destinations.local]\n"+c.destination)
		s.pkg(pkg)
		run, hashes := s.run(), map[string]digest.Sum{}
		e, mirror := evidence.Of(run), strings.Contains(c.destination, "mirror")
		for _, table := range e.Tables {
			if hashes[table.Name] = table.Content.Hash; !table.Content.WholeTable || (table.Counted == nil) != mirror || (table.Before == nil) != mirror {
				t.Errorf("%v: %+v", c, table)
			}
		}
		if first == nil {
			first = hashes
		} else if diff := cmp.Diff(first, hashes); diff != "" {
			t.Errorf("%v gives other hashes:\n%s", c, diff)
		}
		if mirror {
			s.evidence(run, evidence.WithRemarks, "reported no count of its own for 3 tables")
			continue
		}
		s.eachResult(func(catalog *catalog.Catalog, result catalog.Result) {
			rows, err := catalog.Page(context.Background(), result, 0, 0)
			if s.must(err); digest.Of(rows) != hashes[result.Table] {
				t.Errorf("%v: the %d rows of %s have another hash than their evidence", c, rows.Len(), result.Table)
			}
		})
	}
}

func TestEvidenceSaysWhichRowsItCovers(t *testing.T) {
	t.Parallel()
	pay := amounts().set("1,S,EUR,1.00", "2,S,EUR,2.00")
	s := newSite(t, demo.Options{Tables: tablesOf(pay)})
	s.pkg("[tables.ZPAY]\nfields = ['PAID']")
	s.contains(s.page(s.run()), "Covers the whole table, 2 rows")

	pay.set("2,S,EUR,5.00")
	run := s.run()
	s.contains(s.page(run), "Covers only the rows of this run, 1 row", "2 to 3")
	content := contentOf(s.evidence(run, evidence.Complete), "ZPAY")
	if want := digest.Of(data.BatchOf(make(data.Schema, 3), [][]data.Value{{"100", "2", "5.00"}})); content.Hash != want || content.Amounts[0].Totals[0].Sum != "5.00" {
		t.Errorf("the delta has %+v", content)
	}
	s.pkg("[tables.ZPAY]")
	s.evidence(s.run(), evidence.WithRemarks, "also holds 1 row of earlier runs")
}

// lossy drops the rows that it is given, and claims to have written them.
type lossy struct{ connect.Destination }

func (l lossy) Publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	group.Tables = slices.Clone(group.Tables)
	group.Tables[0].Files = nil
	outcomes, err := l.Destination.Publish(ctx, group)
	if err == nil {
		outcomes[0].Written = 2
	}
	return outcomes, err
}

func TestLostRowsAreADiscrepancy(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Tables: tablesOf(amounts().set("1,S,EUR,1.00", "2,S,EUR,2.00"))})
	s.pkg("[tables.ZPAY]")
	s.loseRows()
	e := s.evidence(s.try(context.Background(), runner.Options{}), evidence.Discrepancy, "counts 0 rows, but should have 2")
	if contentOf(e, "ZPAY").WholeTable {
		t.Error("the hash is said to cover the table")
	}
}

func TestSAPTextsStayTextInEveryFile(t *testing.T) {
	t.Parallel()
	texts := []string{"<script>alert(1)</script>", "=1+1"}
	s := newSite(t, demo.Options{Tables: tablesOf(amounts().set("1,S,"+texts[0]+",1.00", "2,S,"+texts[1]+",2.00"))})
	s.pkg("[filters.F]\ntype = 'fixed'\nvalues = ['" + strings.Join(texts, "', '") + "']\n[tables.ZPAY]\nfilters = [{ filter = 'F', field = 'WAERS' }]")
	page := s.page(s.run())
	if strings.Contains(page, "<script") {
		t.Errorf("the page has a script:\n%s", page)
	}
	s.contains(html.UnescapeString(page), "<td>"+texts[0]+"</td>", "<td>"+texts[1]+"</td>", "<small>"+texts[0], "WAERS is "+texts[0], "LIKE '<script>")

	csvPath, excelPath := filepath.Join(s.dir, "pay.csv"), filepath.Join(s.dir, "pay.xlsx")
	s.eachResult(func(c *catalog.Catalog, result catalog.Result) {
		for _, path := range []string{csvPath, excelPath} {
			_, err := c.Export(context.Background(), result, path, catalog.ExportOptions{})
			s.must(err)
		}
	})
	csv, err := os.ReadFile(csvPath)
	s.must(err)
	s.contains(string(csv), ","+texts[0]+",", ",'"+texts[1]+",")
	book, err := excelize.OpenFile(excelPath)
	s.must(err)
	defer func() { s.must(book.Close()) }()
	for i, text := range texts {
		cell := fmt.Sprint("D", i+2)
		value, _ := book.GetCellValue("ZPAY", cell)
		if formula, err := book.GetCellFormula("ZPAY", cell); value != text || formula != "" || err != nil {
			t.Errorf("%s holds %q with the formula %q (%v)", cell, value, formula, err)
		}
	}
}
