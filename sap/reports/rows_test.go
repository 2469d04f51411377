package reports_test

import (
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"spile/core/data"
	"spile/sap/demo"
	"spile/sap/reports"
)

type record = map[string]string

// orders returns the items that ZPOLIST should show, from EKKO and EKPO.
func (s system) orders(keep func(order, item record) bool) (rows [][]string) {
	orders := map[string]record{}
	for _, order := range s.table("EKKO") {
		orders[order["EBELN"]] = order
	}
	for _, item := range s.table("EKPO") {
		if o := orders[item["EBELN"]]; keep(o, item) {
			rows = append(rows, []string{o["EBELN"], item["EBELP"], o["BUKRS"], o["BEDAT"], o["LIFNR"],
				item["TXZ01"], item["MENGE"], item["MEINS"], item["NETPR"], item["NETWR"], o["WAERS"]})
		}
	}
	return rows
}

// balances returns what ZGLBAL should show for 2025, from BSEG.
func (s system) balances(keep func(item record) bool) (rows [][]string) {
	sums, names, currencies := map[string]map[string]*big.Rat{}, record{}, record{}
	for _, item := range s.table("BSEG") {
		if key := item["BUKRS"] + item["HKONT"]; item["GJAHR"] == "2025" && keep(item) {
			if sums[key] == nil {
				sums[key] = map[string]*big.Rat{"S": {}, "H": {}}
			}
			sum := sums[key][item["SHKZG"]]
			sum.Add(sum, rational(item["DMBTR"]))
		}
	}
	for _, text := range s.table("SKAT") {
		names[text["SPRAS"]+text["SAKNR"]] = text["TXT20"]
	}
	for _, company := range s.table("T001") {
		currencies[company["BUKRS"]] = company["WAERS"]
	}
	for _, key := range slices.Sorted(maps.Keys(sums)) {
		debit, credit := sums[key]["S"], sums[key]["H"]
		rows = append(rows, []string{key[:4], key[4:], names["E"+key[4:]], "2025",
			debit.FloatString(2), credit.FloatString(2), new(big.Rat).Sub(debit, credit).FloatString(2), currencies[key[:4]]})
	}
	return rows
}

func rational(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

// printed changes stored values as a list does. Each letter of kinds stands for a column:
// A has the ALPHA exit, U is a unit, Q a quantity, and C an amount in the last column's currency.
func printed(rows [][]string, kinds string) [][]string {
	factors := map[string]string{"JPY": "100", "KWD": "1/10", "EUR": "1", "USD": "1"}
	for _, row := range rows {
		for c, value := range row {
			switch {
			case kinds[c] == 'A' && data.AllDigits(value):
				row[c] = strings.TrimLeft(value, "0")
			case kinds[c] == 'U' && value == "ST":
				row[c] = "PC"
			case kinds[c] == 'Q':
				row[c] = rational(value).FloatString(6)
			case kinds[c] == 'C':
				row[c] = new(big.Rat).Mul(rational(value), rational(factors[row[len(row)-1]])).FloatString(6)
			}
		}
	}
	return rows
}

const orderKinds, balanceKinds = "A...A.QUCC.", ".A..CCC."

// wantRows compares with stored values, or with printed ones if the batch came from a list.
func wantRows(t *testing.T, got data.Batch, want [][]string, kinds string) {
	t.Helper()
	if got.Schema.Index("CRCY") >= 0 {
		want = printed(want, kinds)
	}
	var rows [][]string
	for i := range got.Len() {
		rows = append(rows, nil)
		for _, v := range got.Row(i) {
			rows[i] = append(rows[i], string(v))
		}
	}
	if len(want) == 0 {
		t.Fatal("the demo system has no rows for this test")
	}
	if diff := cmp.Diff(want, rows); diff != "" {
		t.Error(diff)
	}
}

func TestEveryWayAndTransportGivesTheRowsOfTheTables(t *testing.T) {
	for _, way := range []string{"module demo", "module http", "module sdk", "job demo", "job sdk"} {
		t.Run(way, func(t *testing.T) {
			method, transport, _ := strings.Cut(way, " ")
			s := open(t, transport, reports.Method(method), demo.Options{})
			orders := s.rows("ZPOLIST", "", oneOf("S_BUKRS", "1000", "2000", "3000", "4000"))
			wantRows(t, orders, s.orders(func(o, _ record) bool { return o["BSTYP"] == "F" }), orderKinds)
			balances := s.rows("zdemo_gl_balances", "", oneOf("P_GJAHR", "2025"))
			wantRows(t, balances, s.balances(func(record) bool { return true }), balanceKinds)

			want := "EBELN:text EBELP:digits BUKRS:text BEDAT:date LIFNR:text TXZ01:text MENGE:decimal MEINS:text NETPR:decimal NETWR:decimal WAERS:text"
			currency := data.FieldRef{Table: "ZDEMO_PURCHASE_ORDERS", Field: "WAERS"}
			if method == "job" {
				want = "PURCH_DOC:text ITEM:text COCD:text DOC_DATE:date VENDOR:text SHORT_TEXT:text QUANTITY:decimal OUN:text NET:decimal NET_2:decimal CRCY:text"
				currency = data.FieldRef{}
			}
			var got []string
			for _, c := range orders.Schema {
				got = append(got, c.Name+":"+string(c.Kind))
			}
			if strings.Join(got, " ") != want || orders.Schema[9].Currency != currency {
				t.Errorf("got the columns %v, and the currency %v", got, orders.Schema[9].Currency)
			}
		})
	}
}

func TestAJobFollowsTheUsersFormats(t *testing.T) {
	for date, decimal := range map[string]string{"2": "X", "3": "Y", "6": ""} {
		t.Run(date, func(t *testing.T) {
			s := open(t, "sdk", reports.ByJob, demo.Options{Reports: demo.ReportOptions{DateFormat: date, DecimalFormat: decimal}})
			wantRows(t, s.rows("ZPOLIST", "GERMANY"), s.orders(func(o, _ record) bool { return o["BSTYP"] == "F" && o["BUKRS"] == "1000" }), orderKinds)
		})
	}
}

func TestFiltersStandOverTheVariantWhichStandsOverTheDefaults(t *testing.T) {
	eachWay(t, func(t *testing.T, s system) {
		in := func(company, category string) [][]string {
			return s.orders(func(o, _ record) bool { return o["BUKRS"] == company && o["BSTYP"] == category })
		}
		wantRows(t, s.rows("ZPOLIST_DE", ""), in("1000", "F"), orderKinds)
		wantRows(t, s.rows("ZPOLIST", " germany", oneOf("S_BUKRS", "2000")), in("2000", "F"), orderKinds)
		wantRows(t, s.rows("ZPOLIST_DE", "", oneOf("P_BSTYP", "K")), in("1000", "K"), orderKinds)
		wantRows(t, s.rows("ZGLBAL", "EXPENSES", oneOf("S_BUKRS", "1000")), s.balances(func(item record) bool {
			return item["BUKRS"] == "1000" && strings.HasPrefix(item["HKONT"], "00004")
		}), balanceKinds)
	})
}

func TestConditionsOfEveryKindReachTheReport(t *testing.T) {
	eachWay(t, func(t *testing.T, s system) {
		named := func(name string) data.Column { return data.Column{Name: name} }
		got := s.rows("ZPOLIST", "",
			data.Condition{Column: named("S_BUKRS"), Negated: true, Ranges: []data.Range{data.Between("3000", "3000")}},
			data.Condition{Column: named("S_BEDAT"), Ranges: []data.Range{{Low: data.Bound{Value: "20240301", Limit: data.Exclusive}}}},
			data.Condition{Column: named("S_BEDAT"), Ranges: []data.Range{{High: data.Bound{Value: "20251101", Limit: data.Exclusive}}}},
			data.Condition{Column: named("S_NETWR"), Ranges: []data.Range{data.Between("-5.00", "9000.50")}},
			data.Condition{Column: named("S_TXZ01"), Patterns: []string{"%e%"}},
			data.Condition{Column: named("S_TXZ01"), Patterns: []string{"%l%"}})
		wantRows(t, got, s.orders(func(o, item record) bool {
			return o["BSTYP"] == "F" && o["BUKRS"] != "3000" && o["BEDAT"] > "20240301" && o["BEDAT"] < "20251101" &&
				rational(item["NETWR"]).Cmp(rational("9000.50")) <= 0 && strings.Contains(item["TXZ01"], "e") && strings.Contains(item["TXZ01"], "l")
		}), orderKinds)
	})
}

func TestAReportThatFindsNothingHasNoRows(t *testing.T) {
	eachWay(t, func(t *testing.T, s system) {
		if got := s.rows("ZGLBAL", "", oneOf("P_GJAHR", "1990")); got.Len() != 0 || len(got.Schema) != 8 {
			t.Errorf("an empty table gave %v", got)
		}
		out, err := s.run("ZPOLIST", "", oneOf("S_BUKRS", "9999"))
		if err != nil || len(out.Rows.Schema) != 0 || len(out.Warnings) == 0 {
			t.Errorf("no output gave %v, %v", out, err)
		}
	})
}
