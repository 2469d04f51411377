package programs

import (
	"errors"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"time"

	"spile/sap/demo/world"
)

var balances = Program{
	Name: "ZDEMO_GL_BALANCES", Transaction: "ZGLBAL", Title: "G/L Account Balances",
	Parameters: []Parameter{
		{Field: typed("P_GJAHR", "NUMC", 4, "Fiscal year"), Like: "BKPF-GJAHR", Mandatory: true},
		{Field: text("S_BUKRS", 4, "Company code"), Like: "BKPF-BUKRS", Range: true},
		{Field: alpha(text("S_HKONT", 10, "G/L account")), Like: "BSEG-HKONT", Range: true},
		{Field: typed("S_MONAT", "NUMC", 2, "Period"), Like: "BKPF-MONAT", Range: true, Default: between("01", "12")},
	},
	Variants: []Variant{{Name: "EXPENSES", Text: "Expenses of last year", Values: func(now time.Time) Selection {
		return Selection{"P_GJAHR": equal(strconv.Itoa(now.Year() - 1)), "S_HKONT": between("0000400000", "0000499999")}
	}}},
	run: runBalances,
}

var balanceColumns = []Column{
	companyColumn,
	{Field: alpha(text("HKONT", 10, "G/L Account")), Heading: "G/L Acct"},
	{Field: lower(text("TXT20", 20, "Short Text")), Heading: "Short Text"},
	{Field: typed("GJAHR", "NUMC", 4, "Fiscal Year"), Heading: "Year"},
	{Field: amount("DEBIT", 17, "Debit"), Heading: "Debit", Summed: true},
	{Field: amount("CREDIT", 17, "Credit"), Heading: "Credit", Summed: true},
	{Field: amount("BALANCE", 17, "Balance"), Heading: "Balance", Summed: true},
	currencyColumn,
}

type companyAccount [2]string

type turnover struct{ debit, credit big.Int }

func runBalances(w *world.World, s Selection) (Output, error) {
	names, currencies := map[string]string{}, map[string]string{}
	turnovers, err := sumPostings(w, s)
	err = errors.Join(err,
		read(w, "T001", "BUKRS WAERS", func(r world.Row) { currencies[r[0]] = r[1] }),
		read(w, "SKAT", "SPRAS SAKNR TXT20", func(r world.Row) {
			if r[0] == "E" {
				names[r[1]] = r[2]
			}
		}))
	table := &Table{Columns: balanceColumns, Subtotals: true}
	for _, key := range slices.SortedFunc(maps.Keys(turnovers), func(a, b companyAccount) int { return slices.Compare(a[:], b[:]) }) {
		t, company, account := turnovers[key], key[0], key[1]
		table.Rows = append(table.Rows, world.Row{company, account, names[account], s.value("P_GJAHR"),
			packed(&t.debit, 2), packed(&t.credit, 2), packed(new(big.Int).Sub(&t.debit, &t.credit), 2), currencies[company]})
	}
	return Output{Table: table}, err
}

func sumPostings(w *world.World, s Selection) (map[companyAccount]*turnover, error) {
	documents := map[[3]string]bool{}
	err := read(w, "BKPF", "BUKRS BELNR GJAHR MONAT", func(r world.Row) {
		if r[2] == s.value("P_GJAHR") && s.has("S_BUKRS", world.Text, r[0]) && s.has("S_MONAT", world.Digits, r[3]) {
			documents[[3]string(r)] = true
		}
	})
	turnovers := map[companyAccount]*turnover{}
	return turnovers, errors.Join(err, read(w, "BSEG", "BUKRS BELNR GJAHR HKONT SHKZG DMBTR", func(r world.Row) {
		if !documents[[3]string(r)] || !s.has("S_HKONT", world.Text, r[3]) {
			return
		}
		key := companyAccount{r[0], r[3]}
		if turnovers[key] == nil {
			turnovers[key] = &turnover{}
		}
		side := &turnovers[key].debit
		if r[4] == "H" {
			side = &turnovers[key].credit
		}
		side.Add(side, units(r[5]))
	}))
}
