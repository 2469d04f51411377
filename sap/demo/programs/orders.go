package programs

import (
	"errors"
	"slices"
	"time"

	"spile/sap/demo/world"
)

var purchaseOrders = Program{
	Name: "ZDEMO_PURCHASE_ORDERS", Transaction: "ZPOLIST", Title: "Purchase Order Items",
	Parameters: []Parameter{
		{Field: text("S_BUKRS", 4, "Company code"), Like: "EKKO-BUKRS", Range: true, Mandatory: true},
		{Field: typed("S_BEDAT", "DATS", 8, "Document date"), Like: "EKKO-BEDAT", Range: true},
		{Field: alpha(text("S_LIFNR", 10, "Vendor")), Like: "EKKO-LIFNR", Range: true},
		{Field: lower(text("S_TXZ01", 40, "Short text")), Like: "EKPO-TXZ01", Range: true},
		{Field: amount("S_NETWR", 13, "Net value"), Like: "EKPO-NETWR", Range: true},
		{Field: text("P_BSTYP", 1, "Document category"), Like: "EKKO-BSTYP", Default: equal("F")},
	},
	Variants: []Variant{{Name: "GERMANY", Text: "Germany", Transaction: "ZPOLIST_DE", Values: func(time.Time) Selection {
		return Selection{"S_BUKRS": equal("1000"), "P_BSTYP": equal("F")}
	}}},
	run: runPurchaseOrders,
}

var orderColumns = []Column{
	{Field: alpha(text("EBELN", 10, "Purchasing Document")), Heading: "Purch.Doc."},
	{Field: typed("EBELP", "NUMC", 5, "Item"), Heading: "Item"},
	companyColumn,
	{Field: typed("BEDAT", "DATS", 8, "Document Date"), Heading: "Doc. Date"},
	{Field: alpha(text("LIFNR", 10, "Vendor")), Heading: "Vendor"},
	{Field: lower(text("TXZ01", 40, "Short Text")), Heading: "Short Text"},
	{Field: world.Field{Name: "MENGE", Type: "QUAN", Length: 13, Decimals: 3, Text: "Order Quantity"}, Heading: "Quantity"},
	{Field: world.Field{Name: "MEINS", Type: "UNIT", Length: 3, Text: "Order Unit", ConvExit: "CUNIT", Lowercase: true}, Heading: "OUn"},
	{Field: amount("NETPR", 11, "Net Price"), Heading: "Net"},
	{Field: amount("NETWR", 13, "Net Value"), Heading: "Net", Summed: true},
	currencyColumn,
}

func runPurchaseOrders(w *world.World, s Selection) (Output, error) {
	orders := map[string]world.Row{}
	err := read(w, "EKKO", "EBELN BUKRS BEDAT LIFNR WAERS BSTYP", func(r world.Row) {
		if r[5] == s.value("P_BSTYP") && s.has("S_BUKRS", world.Text, r[1]) &&
			s.has("S_BEDAT", world.Date, r[2]) && s.has("S_LIFNR", world.Text, r[3]) {
			orders[r[0]] = slices.Clone(r)
		}
	})
	table := &Table{Columns: orderColumns}
	err = errors.Join(err, read(w, "EKPO", "EBELN EBELP TXZ01 MENGE MEINS NETPR NETWR", func(r world.Row) {
		if o, ok := orders[r[0]]; ok && s.has("S_TXZ01", world.Text, r[2]) && s.has("S_NETWR", world.Packed, r[6]) {
			table.Rows = append(table.Rows, slices.Concat(r[:2], o[1:4], r[2:], o[4:5]))
		}
	}))
	if len(table.Rows) == 0 {
		return Output{Messages: []string{"No suitable purchasing documents found"}}, err
	}
	return Output{Table: table}, err
}
