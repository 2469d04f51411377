package world

import "slices"

// paymentTypes gives, by account type, the documents that pay an invoice. They occur only in the history.
var paymentTypes = map[string]*documentType{
	"D": {code: "DZ", interval: "14", transaction: "F-28", first: 1_400_000_000, account: "D", payment: true},
	"K": {code: "KZ", interval: "15", transaction: "F-53", first: 1_500_000_000, account: "K", payment: true},
}

// internalTypes are the document types that draw their numbers from an interval.
var internalTypes = slices.Concat(documentTypes, []*documentType{paymentTypes["D"], paymentTypes["K"]})

// clearing ties an invoice to its payment, from one time until it is reset, if it ever is.
type clearing struct {
	invoice, payment posting
	from, until      int64
}

// pay enters the payment of an old or a recent invoice, if that is open. One payment in four
// is backdated, and the clearing of one in eight is reset within days.
func (l *ledger) pay(e event) {
	invoice, ok := l.someInvoice(e.dice)
	if !ok || l.clearings[invoice] != nil || invoice.committed() > e.entered {
		return
	}
	posted := l.dayOf(e.entered)
	if e.dice.percent(3, 25) {
		posted = max(posted-day(e.dice.below(4, 20)), invoice.postingDay())
	}
	c := &clearing{invoice: invoice, from: e.committed, until: never}
	c.payment = l.enter(e, invoice.company, paymentTypes[invoice.kind.account], posted)
	if e.committed == never {
		return
	}
	if e.dice.below(5, 8) == 0 {
		c.until = c.from + int64(1+e.dice.below(6, 9*wholeDay))
	}
	l.clearings[invoice], l.clearings[c.payment] = c, c
}

func (l *ledger) someInvoice(d dice) (posting, bool) {
	if d.percent(0, 60) && len(l.recent) > 0 {
		return pick(d, 1, l.recent), true
	}
	s := pick(d, 1, l.series[:l.baseSeries])
	if s.to == 0 || s.kind.account == "S" {
		return posting{}, false
	}
	return posting{s, d.below(2, s.to)}, true
}

// invoice returns the document that a payment pays, and any other document itself.
func (d *document) invoice() *document {
	if !d.kind.payment {
		return d
	}
	return d.ledger.document(d.ledger.clearings[d.posting].invoice, d.seen)
}

// clearedBy returns the payment that has cleared the line, if one has.
func (l *line) clearedBy() (posting, bool) {
	if l.accountType() == "S" {
		return posting{}, false
	}
	c := l.ledger.clearings[l.posting]
	if c == nil || !l.seen.sees(c.from) || l.seen.sees(c.until) {
		return posting{}, false
	}
	return c.payment, true
}

func (l *line) clearingDate() string {
	if payment, ok := l.clearedBy(); ok {
		return payment.postingDay().String()
	}
	return noDate
}

func (l *line) clearingNumber() string {
	if payment, ok := l.clearedBy(); ok {
		return payment.number(payment.position)
	}
	return ""
}

// indexTables list the lines of vendors and of customers, the open ones apart from the cleared.
func indexTables() []source {
	index := func(name, text, account string, cleared bool, partner Field, number func(*line) string) source {
		return derived(name, "Accounting: Secondary Index for "+text, indexLayout(name, partner, number), func(w *World, at moment, add func(line)) {
			w.ledger.each(at, func(d *document) {
				first := line{document: d}
				if _, ok := first.clearedBy(); d.kind.account == account && ok == cleared {
					add(first)
				}
			})
		})
	}
	return []source{
		index("BSIK", "Vendors", "K", false, lifnr, (*line).vendorNumber),
		index("BSAK", "Vendors (Cleared Items)", "K", true, lifnr, (*line).vendorNumber),
		index("BSID", "Customers", "D", false, kunnr, (*line).customerNumber),
		index("BSAD", "Customers (Cleared Items)", "D", true, kunnr, (*line).customerNumber),
		// No G/L account keeps open items, so none of their lines is ever cleared.
		constant("BSAS", "Accounting: Secondary Index for G/L Accounts (Cleared Items)", []Field{
			mandt, bukrs.key(), hkont.key(), augdt.key(), augbl.key(), zuonr.key(), gjahr.key(), belnr.key(), buzei.key(),
		}),
	}
}

func indexLayout(table string, partner Field, number func(*line) string) *layout[line] {
	l, headers, items := &layout[line]{}, documentLayout(), lineLayout()
	l.borrow(items, "MANDT", "BUKRS")
	l.add(partner, number)
	l.initial(char("UMSKS", 1, "Special G/L Transaction Type"), char("UMSKZ", 1, "Special G/L Indicator"))
	l.borrow(items, "AUGDT", "AUGBL", "ZUONR", "GJAHR", "BELNR", "BUZEI")
	for i := range l.fields {
		l.fields[i].Key = true
	}
	l.borrow(headers, "BUDAT", "BLDAT", "CPUDT", "WAERS", "XBLNR", "BLART", "MONAT")
	l.borrow(items, "BSCHL", "SHKZG", "MWSKZ", "DMBTR", "WRBTR", "SGTXT", "HKONT", "ZFBDT")
	l.fields[l.index("WRBTR")].RefTable = table
	return l
}
