package world

import (
	"sync"
	"time"
)

var (
	budat = dats("BUDAT", "Posting Date in the Document")
	cpudt = dats("CPUDT", "Day On Which Accounting Document Was Entered")
	cputm = tims("CPUTM", "Time of Entry")
	buzei = numc("BUZEI", 3, "Number of Line Item Within Accounting Document")
	augdt = dats("AUGDT", "Clearing Date")
	augbl = char("AUGBL", 10, "Document Number of the Clearing Document").domain("BELNR").alpha()
	zuonr = char("ZUONR", 18, "Assignment Number").element("DZUONR").lower()
	hkont = saknr.named("HKONT").element("HKONT")
	racct = saknr.named("RACCT").element("RACCT")
	awtyp = char("AWTYP", 5, "Reference Transaction")
	sgtxt = char("SGTXT", 50, "Item Text").lower()
	kostl = char("KOSTL", 10, "Cost Center").alpha()
	koart = char("KOART", 1, "Account Type").values("A", "Assets", "D", "Customers", "K", "Vendors", "M", "Material", "S", "G/L accounts")
)

func ledgerTables() []source {
	headers, items := documentLayout(), lineLayout()
	key := func(dst []string, company, number, year string) []string {
		return append(dst, Client, company, number, year)
	}
	return []source{
		computed("BKPF", "Accounting Document Header", headers.fields, func(w *World, at moment) []run {
			return w.ledger.runs(at, key, func(dst []Record, d *document) []Record { return headers.appendRow(dst, line{document: d}) })
		}).changing(),
		computed("BSEG", "Accounting Document Segment", items.fields, func(w *World, at moment) []run {
			return w.ledger.runs(at, key, linesIn(items))
		}).changing().as("CLUSTER"),
		totalsTable(),
	}
}

func linesIn(l *layout[line]) func([]Record, *document) []Record {
	return func(dst []Record, d *document) []Record {
		return l.appendRows(dst, d.lineCount(), func(i int) line { return line{d, i} })
	}
}

func documentKey() *layout[line] {
	l := &layout[line]{}
	l.constant(mandt, Client)
	l.add(bukrs.key(), func(d *line) string { return d.company.code })
	l.add(belnr.key(), func(d *line) string { return d.number })
	l.add(gjahr.key(), func(d *line) string { return d.fiscalYear })
	return l
}

func documentLayout() *layout[line] {
	l := documentKey()
	l.add(blart, func(d *line) string { return d.kind.code })
	l.add(dats("BLDAT", "Document Date in Document"), func(d *line) string { return (d.posted - day(d.dice.below(saltDate, 6))).String() })
	l.add(budat, func(d *line) string { return d.posted.String() })
	l.add(numc("MONAT", 2, "Fiscal Period"), func(d *line) string { return digits(d.company.period(d.posted), 2) })
	l.add(cpudt, func(d *line) string { return d.entered.day.String() })
	l.add(cputm, func(d *line) string { return d.entered.clock() })
	l.initial(dats("AEDAT", "Date of the Last Document Change").element("AEDAT_BKPF"))
	l.add(char("USNAM", 12, "User Name"), func(d *line) string { return pick(d.dice, saltUser, users) })
	l.add(tcode, func(d *line) string { return d.kind.transaction })
	l.add(char("XBLNR", 16, "Reference Document Number").element("XBLNR1"), func(d *line) string {
		return when(d.kind.account != "S", numbered("INV-", d.invoice().dice.below(saltAmount, 1_000_000)))
	})
	l.initial(char("STBLG", 10, "Reverse Document Number").domain("BELNR").alpha())
	l.add(char("BKTXT", 25, "Document Header Text").lower(), func(d *line) string { return pick(d.dice, saltText, postingTexts) })
	l.add(waers, func(d *line) string { return d.currency() })
	l.add(packed("KURSF", "DEC", 9, 5, "Exchange Rate").exit("EXCRT"), func(d *line) string { return decimal(d.rate(), 5) })
	l.initial(char("BSTAT", 1, "Document Status").element("BSTAT_D").values("", "Normal document", "S", "Noted item", "V", "Parked document"))
	l.add(awtyp, (*line).referenceType)
	l.add(char("AWKEY", 20, "Reference Key"), (*line).referenceKey)
	l.add(cuky("HWAER", "Local Currency"), func(d *line) string { return d.company.currency })
	l.initial(packed("KURSX", "DEC", 28, 14, "Market Data Exchange Rate"), char("/SAPF15/STATUS", 1, "Document Status"))
	l.fill(shape{fields: 115, width: 839, packed: 8, currency: "BKPF"}, func(d *line) dice { return d.dice })
	return l
}

func (d *document) referenceType() string {
	switch d.kind {
	case invoiceReceipt:
		return "RMRP"
	case customerInvoice:
		return "VBRK"
	}
	return "BKPF"
}

func (d *document) referenceKey() string {
	switch d.kind {
	case invoiceReceipt:
		return incomingInvoices.number(d.posting) + d.fiscalYear
	case customerInvoice:
		return billings.number(d.posting)
	}
	return d.number + d.company.code + d.fiscalYear
}

// timestamp returns when the document was entered, in UTC.
func (d *document) timestamp() string {
	if d.interval == nil {
		return d.entered.day.String() + d.entered.clock()
	}
	return time.Unix(d.drawn(), 0).UTC().Format("20060102150405")
}

func lineLayout() *layout[line] {
	l := documentKey()
	l.add(buzei.key(), func(l *line) string { return digits(l.index+1, 3) })
	l.add(augdt, (*line).clearingDate)
	l.add(augbl, (*line).clearingNumber)
	l.add(char("BSCHL", 2, "Posting Key"), (*line).postingKey)
	l.add(koart, (*line).accountType)
	l.add(shkzg, (*line).side)
	l.add(char("MWSKZ", 2, "Tax Code"), func(l *line) string { return when(l.kind.account == "K", "V0") + when(l.kind.account == "D", "A0") })
	l.add(packed("DMBTR", "CURR", 13, 2, "Amount in Local Currency").ref("T001", "WAERS"), func(l *line) string { return decimal(l.localAmount(), 2) })
	l.add(packed("WRBTR", "CURR", 13, 2, "Amount in Document Currency").ref("BKPF", "WAERS"), (*line).netValue)
	l.add(packed("PSWBT", "CURR", 13, 2, "Amount for Updating in General Ledger").ref("BSEG", "PSWSL"), (*line).netValue)
	l.add(cuky("PSWSL", "Update Currency for General Ledger Transaction Figures"), (*line).currency)
	l.add(zuonr, func(l *line) string { return l.posted.String() })
	l.add(sgtxt, (*line).text)
	l.add(kostl, (*line).costCentre)
	l.add(hkont, (*line).account)
	l.add(kunnr, (*line).customerNumber)
	l.add(lifnr, (*line).vendorNumber)
	l.add(dats("ZFBDT", "Baseline Date for Due Date Calculation").element("DZFBDT"), (*line).baselineDate)
	l.add(matnr, func(l *line) string { return l.goods().material })
	l.add(packed("MENGE", "QUAN", 13, 3, "Quantity").element("MENGE_D").ref("BSEG", "MEINS"), func(l *line) string { return decimal(l.goods().quantity, 3) })
	l.add(meins, func(l *line) string { return l.goods().unit })
	l.add(ebeln.check("EKKO"), func(l *line) string { return l.goods().order })
	l.add(ebelp.check("EKPO"), func(l *line) string { return digits(l.goods().item, 5) })
	l.fill(shape{fields: 371, width: 2825, packed: 101, currency: "BKPF"}, (*line).lineDice)
	return l
}

const leadingLedger = "0L"

var universalJournal = sync.OnceValue(func() source {
	items := journalLayout()
	key := func(dst []string, company, number, year string) []string {
		return append(dst, Client, leadingLedger, company, year, number)
	}
	return computed("ACDOCA", "Universal Journal Entry Line Items", items.fields, func(w *World, at moment) []run {
		return w.ledger.runs(at, key, linesIn(items))
	}).changing()
})

func journalLayout() *layout[line] {
	l := &layout[line]{}
	year := func(l *line) string { return l.fiscalYear }
	l.constant(clientKey("RCLNT"), Client)
	l.constant(char("RLDNR", 2, "Ledger").element("FINS_LEDGER").alpha().key(), leadingLedger)
	l.add(bukrs.named("RBUKRS").key(), func(l *line) string { return l.company.code })
	l.add(gjahr.key(), year)
	l.add(belnr.key(), func(l *line) string { return l.number })
	l.add(char("DOCLN", 6, "Six-Character Posting Item for Ledger").element("DOCLN6").key(), func(l *line) string { return digits(l.index+1, 6) })
	l.add(numc("RYEAR", 4, "General Ledger Fiscal Year"), year)
	l.constant(char("RRCTY", 1, "Record Type"), "0")
	l.add(awtyp, (*line).referenceType)
	l.add(racct, (*line).account)
	l.add(kostl.named("RCNTR"), (*line).costCentre)
	l.add(char("PRCTR", 10, "Profit Center").alpha(), func(l *line) string { return "PC" + l.company.code })
	l.add(cuky("RWCUR", "Transaction Currency"), (*line).currency)
	l.add(cuky("RHCUR", "Company Code Currency"), func(l *line) string { return l.company.currency })
	l.add(cuky("RKCUR", "Global Currency"), func(l *line) string { return l.company.currency })
	local := func(l *line) string { return decimal(l.signed(l.localAmount()), 2) }
	l.add(packed("WSL", "CURR", 23, 2, "Amount in Transaction Currency").ref("ACDOCA", "RWCUR"), func(l *line) string { return decimal(l.signed(l.transactionAmount()), 2) })
	l.add(packed("HSL", "CURR", 23, 2, "Amount in Company Code Currency").ref("ACDOCA", "RHCUR"), local)
	l.add(packed("KSL", "CURR", 23, 2, "Amount in Global Currency").ref("ACDOCA", "RKCUR"), local)
	l.add(packed("MSL", "QUAN", 23, 3, "Quantity").ref("ACDOCA", "RUNIT"), func(l *line) string { return decimal(l.goods().quantity, 3) })
	l.add(meins.named("RUNIT"), func(l *line) string { return l.goods().unit })
	l.add(shkzg.named("DRCRK"), (*line).side)
	l.add(numc("POPER", 3, "Posting Period"), func(l *line) string { return digits(l.company.period(l.posted), 3) })
	l.add(budat, func(l *line) string { return l.posted.String() })
	l.add(blart, func(l *line) string { return l.kind.code })
	l.add(koart, (*line).accountType)
	l.add(sgtxt, (*line).text)
	l.add(lifnr, (*line).vendorNumber)
	l.add(kunnr, (*line).customerNumber)
	l.add(char("MATNR", 40, matnr.Text).exit("MATN1").check("MARA"), func(l *line) string { return l.goods().material })
	l.borrow(documentLayout(), "BLDAT", "USNAM", "BSTAT")
	l.add(packed("TIMESTAMP", "DEC", 15, 0, "UTC Time Stamp").domain("TZNTSTMPS"), (*line).timestamp)
	l.add(buzei, func(l *line) string { return digits(l.index+1, 3) })
	l.borrow(lineLayout(), "BSCHL", "ZUONR", "MWSKZ", "EBELN", "EBELP", "AUGDT", "AUGBL")
	l.fill(shape{fields: 360, width: 4000, packed: 60, currency: "T001"}, (*line).lineDice)
	return l
}
