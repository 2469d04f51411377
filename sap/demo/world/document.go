package world

// Salts for the properties of a document, an order, a master record and their lines.
const (
	saltTime = iota
	saltLines
	saltAmount
	saltCurrency
	saltPartner
	saltUser
	saltText
	saltDate
	saltAccount
	saltCentre
	saltMaterial
	saltQuantity
	saltChange
	saltLine = 2000
)

var (
	users = []string{"AKELLER", "BATCH_FI", "JMUELLER", "KSATO", "LONEIL", "MROSSI", "SHADDAD", "TNGUYEN"}

	postingTexts = []string{
		"", "", "", "Monthly accrual", "Office rent", "Freight & handling", "Travel expenses", "Reclassification",
		"Büromöbel für Köln", "Refund O'Neil", "100% prepayment", "TOP LEFT CORNER", "a|b", "=1+1", "Team lunch 🍕",
		"月次決算", "Spare parts <urgent>", `Rack 19" (used`, "  indented note",
	}

	costCentres = []string{"0000001000", "0000001200", "0000002100", "0000004300", "ADMIN", "PLANT-A"}
)

// document is an accounting document. All else about it follows from its dice.
type document struct {
	posting
	seen       moment
	ledger     *ledger
	dice       dice
	number     string
	fiscalYear string
	posted     day
	entered    stamp
}

func (d *document) companyCode() string { return d.company.code }

func (d *document) lineCount() int {
	if d.kind.payment {
		return 2
	}
	if d.dice.below(saltLines, 500) == 0 {
		return 40
	}
	return 2 + d.dice.below(saltLines, 3)
}

// foreign reports whether the document is not in its company's currency.
func (d *document) foreign() bool {
	return d.company.foreign != "" && d.invoice().dice.percent(saltCurrency, 15)
}

func (d *document) currency() string {
	if d.foreign() {
		return d.company.foreign
	}
	return d.company.currency
}

// rate returns the exchange rate in five decimals; a negative one is quoted indirectly.
func (d *document) rate() int {
	if d.foreign() {
		return d.company.rate
	}
	return 0
}

// order returns the purchase order that an invoice receipt refers to.
func (d *document) order() (order, bool) {
	if d.kind != invoiceReceipt {
		return order{}, false
	}
	return d.ledger.purchasing.orderBefore(d.company, int(d.posted-d.ledger.firstDay()), d.dice)
}

func (d *document) vendor() string {
	vendors := d.ledger.master.vendors
	if o, ok := d.order(); ok {
		return vendors.number(o.vendor)
	}
	return vendors.number(vendors.pick(d.dice))
}

// line is an item of a document. The first one balances all the others.
type line struct {
	*document
	index int
}

func (l *line) lineDice() dice { return l.dice.roll(saltLine + l.index) }

func (l *line) debit() bool { return (l.index == 0) == (l.kind.account == "D") != l.kind.payment }

func (l *line) side() string {
	if l.debit() {
		return "S"
	}
	return "H"
}

func (l *line) signed(amount int) int {
	if l.debit() {
		return amount
	}
	return -amount
}

// amounts returns the line's value in the smallest units of the document's
// and of the company's currency.
func (l *line) amounts() (transaction, local int) {
	if l.kind.payment {
		return (&line{document: l.invoice()}).amounts()
	}
	if l.index == 0 {
		for i := 1; i < l.lineCount(); i++ {
			t, c := (&line{l.document, i}).amounts()
			transaction, local = transaction+t, local+c
		}
		return transaction, local
	}
	d := l.lineDice()
	transaction = 100 + d.below(saltAmount, pick(d, saltQuantity, []int{10_000, 200_000, 200_000, 5_000_000}))
	switch rate := l.rate(); {
	case rate > 0:
		return transaction, transaction * rate / 100_000
	case rate < 0:
		return transaction, transaction * 100_000 / -rate
	default:
		return transaction, transaction
	}
}

func (l *line) transactionAmount() int { amount, _ := l.amounts(); return amount }
func (l *line) localAmount() int       { _, amount := l.amounts(); return amount }

func (l *line) netValue() string { return decimal(l.transactionAmount(), 2) }

func (l *line) accountType() string {
	if l.index == 0 {
		return l.kind.account
	}
	return "S"
}

func (l *line) postingKey() string {
	switch {
	case l.accountType() == "D" && l.kind.payment:
		return "15"
	case l.accountType() == "K" && l.kind.payment:
		return "25"
	case l.accountType() == "D":
		return "01"
	case l.accountType() == "K":
		return "31"
	case l.debit():
		return "40"
	default:
		return "50"
	}
}

func (l *line) account() string {
	switch {
	case l.accountType() == "D":
		return receivables.number
	case l.accountType() == "K":
		return payables.number
	case l.index == 0, l.kind.payment:
		return bank.number
	case l.debit():
		return pick(l.lineDice(), saltAccount, expenses).number
	default:
		return pick(l.lineDice(), saltAccount, revenues).number
	}
}

func (l *line) costCentre() string {
	return when(l.index > 0 && l.debit() && !l.kind.payment, pick(l.lineDice(), saltCentre, costCentres))
}

func (l *line) text() string { return pick(l.lineDice(), saltText, postingTexts) }

func (l *line) vendorNumber() string {
	if l.accountType() != "K" {
		return ""
	}
	return l.invoice().vendor()
}

func (l *line) customerNumber() string {
	if l.accountType() != "D" {
		return ""
	}
	customers := l.ledger.master.customers
	return customers.number(customers.pick(l.invoice().dice))
}

// goods is what a line of an invoice receipt bills.
type goods struct {
	order, material, unit string
	item, quantity        int
}

func (l *line) goods() goods {
	if l.index == 0 {
		return goods{}
	}
	o, ok := l.order()
	if !ok {
		return goods{}
	}
	it := o.items[(l.index-1)%len(o.items)]
	return goods{o.number(), l.ledger.master.materials.number(it.material), unitOf(it.material), it.number, it.quantity}
}
