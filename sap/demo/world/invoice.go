package world

// firstReceipt is the number of the material document that goes with the first incoming invoice.
const firstReceipt = 5_000_000_000

var paymentBlock = amendable{incomingInvoices, "RBKP", "ZLSPR", "MRBR", func(l *line, n int) string {
	return when(l.dice.percent(saltChange, 20) == (n%2 == 0), "R")
}}

// invoiceTables show the invoice receipts as invoice verification and purchasing see them.
func invoiceTables() []source {
	return []source{
		incomingInvoices.table("RBKP", "Document Header: Invoice Receipt", invoiceLayout(), firstLine),
		incomingInvoices.table("RSEG", "Document Item: Incoming Invoice", invoiceItemLayout(), orderedLines),
		derived("EKBE", "History per Purchasing Document", historyLayout(), func(w *World, at moment, add func(historyRow)) {
			w.ledger.each(at, func(d *document) {
				for _, i := range orderedLines(d) {
					add(historyRow{line{d, i}, true})
					add(historyRow{line{d, i}, false})
				}
			})
		}),
	}
}

// orderedLines chooses the lines that bill an item of a purchase order.
func orderedLines(d *document) []int {
	if _, ok := d.order(); !ok {
		return nil
	}
	return otherLines(d)
}

func (l *line) invoiceNumber() string { return incomingInvoices.number(l.posting) }

func invoiceLayout() *layout[line] {
	l, headers := &layout[line]{}, documentLayout()
	l.constant(mandt, Client)
	l.add(belnr.element("RE_BELNR").key(), (*line).invoiceNumber)
	l.borrow(headers, "GJAHR", "BLART", "BLDAT", "BUDAT", "USNAM", "TCODE", "CPUDT", "CPUTM", "XBLNR")
	l.add(bukrs, (*line).companyCode)
	l.add(lifnr.element("LIFRE"), (*line).vendorNumber)
	l.borrow(headers, "WAERS", "KURSF")
	l.add(packed("RMWWR", "CURR", 13, 2, "Gross Invoice Amount in Document Currency").ref("RBKP", "WAERS"), (*line).netValue)
	l.constant(flag("XRECH", "Invoice, Not Credit Memo"), "X")
	l.borrow(headers, "BKTXT")
	l.initial(char("STBLG", 10, "Reversal Document Number").element("RE_STBLG").domain("BELNR").alpha(),
		numc("STJAH", 4, "Fiscal Year of Reversal Document").element("RE_STJAH"))
	l.constant(char("RBSTAT", 1, "Invoice Document Status").values("5", "Posted", "A", "Parked", "2", "Deleted"), "5")
	l.add(char("ZLSPR", 1, "Payment Block Key").element("DZLSPR"), paymentBlock.current)
	return l
}

func invoiceItemLayout() *layout[line] {
	l, items := &layout[line]{}, lineLayout()
	l.constant(mandt, Client)
	l.add(belnr.key(), (*line).invoiceNumber)
	l.borrow(items, "GJAHR")
	l.add(numc("BUZEI", 6, "Document Item in Invoice Document").element("RBLGP").key(), func(l *line) string { return digits(l.index, 6) })
	l.borrow(items, "EBELN", "EBELP", "MATNR")
	l.add(bukrs, (*line).companyCode)
	l.add(werks, (*line).companyCode)
	l.add(packed("WRBTR", "CURR", 13, 2, "Amount in Document Currency").ref("RBKP", "WAERS"), (*line).netValue)
	l.borrow(items, "SHKZG", "MWSKZ")
	l.add(packed("MENGE", "QUAN", 13, 3, "Quantity").element("MENGE_D").ref("RSEG", "BSTME"), func(l *line) string { return decimal(l.goods().quantity, 3) })
	l.add(unit("BSTME", "Purchase Order Unit of Measure"), func(l *line) string { return l.goods().unit })
	return l
}

// historyRow is a line of an invoice receipt, or the goods receipt that came with it. That has
// no value, and so no accounting document.
type historyRow struct {
	line
	receipt bool
}

func historyLayout() *layout[historyRow] {
	l, headers, items := &layout[historyRow]{}, documentLayout(), lineLayout()
	either := func(f Field, receipt, invoice func(*line) string) {
		l.add(f, func(h *historyRow) string {
			if h.receipt {
				return receipt(&h.line)
			}
			return invoice(&h.line)
		})
	}
	both := func(f Field, value func(*line) string) { either(f, value, value) }
	fixed := func(value string) func(*line) string { return func(*line) string { return value } }
	of := func(from *layout[line], name string) func(*line) string { return from.values[from.index(name)] }
	l.constant(mandt, Client)
	both(ebeln.check("EKKO").key(), of(items, "EBELN"))
	both(ebelp.check("EKPO").key(), of(items, "EBELP"))
	l.initial(numc("ZEKKN", 2, "Sequential Number of Account Assignment").element("DZEKKN").key())
	either(char("VGABE", 1, "Transaction Type, Purchase Order History").key().values("1", "Goods receipt", "2", "Invoice receipt"), fixed("1"), fixed("2"))
	either(gjahr.element("MJAHR").key(), func(l *line) string { return digits(l.posted.time().Year(), 4) }, of(items, "GJAHR"))
	either(char("BELNR", 10, "Number of Material Document").element("MBLNR").alpha().key(),
		func(l *line) string { return digits(firstReceipt+l.serial(), numberLen) }, (*line).invoiceNumber)
	both(numc("BUZEI", 4, "Item in Material Document").element("MBLPO").key(), func(l *line) string { return digits(l.index, 4) })
	either(char("BEWTP", 1, "Purchase Order History Category"), fixed("E"), fixed("Q"))
	either(char("BWART", 3, "Movement Type"), fixed("101"), fixed(""))
	both(budat, of(headers, "BUDAT"))
	both(packed("MENGE", "QUAN", 13, 3, "Quantity").element("MENGE_D").ref("EKPO", "MEINS"), of(items, "MENGE"))
	either(packed("DMBTR", "CURR", 13, 2, "Amount in Local Currency").ref("T001", "WAERS"), fixed("0.00"), of(items, "DMBTR"))
	either(packed("WRBTR", "CURR", 13, 2, "Amount in Document Currency").ref("EKBE", "WAERS"), fixed("0.00"), of(items, "WRBTR"))
	both(waers, (*line).currency)
	both(shkzg, (*line).side)
	both(cpudt, of(headers, "CPUDT"))
	both(cputm, of(headers, "CPUTM"))
	both(matnr, of(items, "MATNR"))
	both(werks, (*line).companyCode)
	both(ernam, of(headers, "USNAM"))
	return l
}
