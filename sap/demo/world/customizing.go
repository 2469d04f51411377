package world

import (
	"slices"
	"time"
)

type company struct {
	index                               int
	code, name, city, country, language string
	currency, variant                   string
	firstMonth                          time.Month
	// yearly says that document numbers start again each fiscal year.
	yearly bool
	share  int
	// foreign is a second currency that some documents are in, at rate.
	foreign string
	rate    int
}

var companies = []*company{
	{0, "1000", "Ahorn Beispiel GmbH", "Köln", "DE", "D", "EUR", "K4", time.January, true, 5, "USD", -124_140},
	{1, "2000", "Sugarbush Sample Inc.", "Burlington", "US", "E", "USD", "K4", time.January, false, 3, "EUR", 108_250},
	{2, "3000", "Kaede Sample K.K.", "札幌", "JP", "J", "JPY", "V3", time.April, true, 1, "", 0},
	{3, "4000", "Nakhla Sample W.L.L.", "Kuwait City", "KW", "E", "KWD", "K4", time.January, false, 1, "", 0},
}

// companyAt deals the numbers out to the companies by their shares.
func companyAt(n int) *company {
	return byShare(companies, n*7%totalShares, func(c *company) int { return c.share })
}

type account struct{ number, name, german string }

var (
	bank        = account{"0000113100", "Bank", "Bank"}
	receivables = account{"0000140000", "Trade receivables", "Forderungen"}
	payables    = account{"0000160000", "Trade payables", "Verbindlichkeiten"}
	expenses    = []account{
		{"0000400000", "Raw materials", "Rohstoffe"}, {"0000430000", "Salaries", "Gehälter"},
		{"0000470000", "Rent", "Miete"}, {"0000474000", "Travel", "Reisekosten"}, {"0000476000", "Office supplies", "Bürobedarf"},
	}
	revenues = []account{{"0000800000", "Sales, domestic", "Erlöse Inland"}, {"0000801000", "Sales, export", "Erlöse Ausland"}}
)

const chartOfAccounts = "INT"

func customizingTables() []source {
	return append(accountTables(),
		constant("T000", "Clients",
			[]Field{char("MANDT", 3, "Client").key(), char("MTEXT", 25, "Client Name").lower(), char("ORT01", 25, "City").lower(), cuky("MWAER", "Standard Currency")},
			Row{"000", "Reference client", "", "EUR"}, Row{Client, "Demo", "Köln", "EUR"}, Row{otherClient, "Training", "Köln", "EUR"}),
		companyTable(),
		constant("ZV_COMPANY", "Company Codes and Currencies (View)", []Field{mandt, bukrs.key(), waers.key()},
			mapRows(companies, func(c *company) Row { return Row{Client, c.code, c.currency} })...).as("VIEW"),
		constant("T003", "Document Types", []Field{mandt, blart.check("").key(), char("NUMKR", 2, "Number Range")},
			mapRows(slices.Concat(internalTypes, []*documentType{external, migrated}),
				func(t *documentType) Row { return Row{Client, t.code, t.interval} })...),
		constant("TCURC", "Currency Codes", []Field{mandt, waers.check("").key(), char("ISOCD", 3, "ISO Currency Code")},
			mapRows([]string{"CHF", "EUR", "GBP", "JPY", "KRW", "KWD", "USD"}, func(c string) Row { return Row{Client, c, c} })...),
		constant("TCURX", "Decimal Places in Currencies",
			[]Field{cuky("CURRKEY", "Currency Key").key(), field("CURRDEC", "INT1", 0, "Number of Decimal Places")},
			Row{"JPY", "0"}, Row{"KRW", "0"}, Row{"KWD", "3"}),
		transactionTable())
}

func mapRows[T any](items []T, row func(T) Row) []Row {
	rows := make([]Row, len(items))
	for i, it := range items {
		rows[i] = row(it)
	}
	return rows
}

func companyTable() source {
	rows := mapRows(companies, func(c *company) Row {
		return Row{Client, c.code, c.name, c.city, c.country, c.currency, c.language, chartOfAccounts, c.variant,
			"00" + c.code, "000000" + c.code, when(c.country == "DE", "DE000000000")}
	})
	rows = append(rows, Row{otherClient, "9000", "Training Company", "Köln", "DE", "EUR", "D", chartOfAccounts, "K4", "", "", ""})
	return constant("T001", "Company Codes", []Field{
		mandt, bukrs.check("").key(), char("BUTXT", 25, "Name of Company Code or Company").lower(), char("ORT01", 25, "City").lower(),
		char("LAND1", 3, "Country Key"), waers, lang("SPRAS"), ktopl, periv, char("RCOMP", 6, "Company").element("RCOMP_D").alpha(),
		char("ADRNR", 10, "Address").alpha(), char("STCEG", 20, "VAT Registration Number"),
	}, rows...)
}

func accountTables() []source {
	var accounts, texts []Row
	for i, a := range slices.Concat([]account{bank, receivables, payables}, expenses, revenues) {
		accounts = append(accounts, Row{Client, chartOfAccounts, a.number, when(i < 3, "X"), when(i >= 3, "X")})
		texts = append(texts,
			Row{Client, "E", chartOfAccounts, a.number, a.name, a.name},
			Row{Client, "D", chartOfAccounts, a.number, a.german, a.german})
	}
	return []source{
		constant("SKA1", "G/L Account Master (Chart of Accounts)", []Field{
			mandt, ktopl.key(), saknr.check("").key(), flag("XBILK", "Balance Sheet Account"), char("GVTYP", 2, "P&L Statement Account Type"),
		}, accounts...),
		constant("SKAT", "G/L Account Master Record (Chart of Accounts: Description)", []Field{
			mandt, lang("SPRAS").key(), ktopl.key(), saknr.key(),
			char("TXT20", 20, "G/L Account Short Text").lower(), char("TXT50", 50, "G/L Account Long Text").lower(),
		}, texts...),
	}
}

func transactionTable() source {
	row := func(code, program, screen, kind string) Row { return Row{code, program, screen, "", kind, ""} }
	return constant("TSTC", "SAP Transaction Codes", []Field{
		tcode.check("").key(), char("PGMNA", 40, "Program Name").element("PROGRAM_ID"), numc("DYPNO", 4, "Screen Number"),
		char("MENUE", 5, "Menu"), field("CINFO", "RAW", 1, "Transaction Type").element("SYHEX01"), char("ARBGB", 20, "Application Area"),
	},
		row("FB01", "SAPMF05A", "0100", "04"), row("FB50", "SAPMF05A", "1001", "00"), row("FB60", "SAPMF05A", "1100", "00"),
		row("FB70", "SAPMF05A", "1200", "00"), row("FBL3N", "RFITEMGL", "1000", "84"), row("FBN1", "", "0000", "02"),
		row("ME21N", "RM_MEPO_GUI", "1000", "80"), row("ME22N", "RM_MEPO_GUI", "1000", "80"), row("ME2N", "RM06EN00", "1000", "80"),
		row("ME31K", "SAPMM06E", "0200", "00"), row("ME32K", "SAPMM06E", "0205", "00"), row("MIRO", "SAPLMR1M", "6000", "00"),
		row("XK01", "SAPMF02K", "0100", "00"), row("XK02", "SAPMF02K", "0101", "00"), row("XD02", "SAPMF02D", "0101", "00"),
		row("F-28", "", "0000", "02"), row("F-53", "", "0000", "02"), row("FB02", "SAPMF05L", "0100", "00"),
		row("MRBR", "RM08RELEASE", "1000", "80"), row("VA02", "SAPMV45A", "0102", "00"), row("VL02N", "SAPMV50A", "4004", "00"),
		row("VF01", "SAPMV60A", "0102", "00"), row("VF02", "SAPMV60A", "0101", "00"))
}
