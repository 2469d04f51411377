package world

import (
	"fmt"
	"slices"
)

// accounts describes what vendors, or customers, have beside their general data.
type accounts struct {
	class, transaction      string
	companyTable, bankTable string
	number                  Field
	reconciliation          account
	register                func(master) *register
}

var (
	vendorAccounts   = &accounts{"KRED", "XK02", "LFB1", "LFBK", lifnr, payables, func(m master) *register { return m.vendors }}
	customerAccounts = &accounts{"DEBI", "XD02", "KNB1", "KNBK", kunnr, receivables, func(m master) *register { return m.customers }}

	paymentTerms = []string{"0001", "0002", "NT30", "NT60"}
)

// partnerRow is a vendor or customer at some moment, and in its company table one of the companies.
type partnerRow struct {
	masterRow
	amended amended
	company *company
}

func (a *accounts) partner(w *World, m masterRow, at moment) partnerRow {
	return partnerRow{masterRow: m, amended: w.ledger.amendments.of(object{a.class, m.number}, at)}
}

func (a *accounts) tables(name string) []source {
	inCompany, bank := a.companyLayout(), a.bankLayout()
	table := func(name, text string, fields []Field, rows func([]Record, partnerRow) []Record) source {
		return computed(name, text, fields, func(w *World, at moment) []run {
			return []run{a.register(w.master).run(func(dst []Record, m masterRow) []Record { return rows(dst, a.partner(w, m, at)) }, Client)}
		}).changing()
	}
	return []source{
		table(a.companyTable, name+" Master (Company Code)", inCompany.fields, func(dst []Record, p partnerRow) []Record {
			return inCompany.appendRows(dst, len(companies), func(i int) partnerRow { return partnerRow{p.masterRow, p.amended, companies[i]} })
		}),
		table(a.bankTable, name+" Master (Bank Details)", bank.fields, bank.appendRow),
	}
}

func (a *accounts) key() *layout[partnerRow] {
	l := &layout[partnerRow]{}
	l.constant(mandt, Client)
	l.add(a.number.key(), func(p *partnerRow) string { return p.number })
	return l
}

func (a *accounts) companyLayout() *layout[partnerRow] {
	l := a.key()
	l.add(bukrs.key(), func(p *partnerRow) string { return p.company.code })
	l.add(dats("ERDAT", "Date on Which the Record Was Created").element("ERDAT_RF"), func(p *partnerRow) string { return p.created().String() })
	l.add(ernam.element("ERNAM_RF"), (*partnerRow).creator)
	l.initial(flag("SPERR", "Posting Block for Company Code").element("SPERB_B"), flag("LOEVM", "Deletion Flag for Company Code").element("LOEVM_B"))
	l.constant(saknr.named("AKONT").element("AKONT"), a.reconciliation.number)
	l.constant(char("ZWELS", 10, "Payment Methods").element("DZWELS"), "U")
	l.initial(char("ZAHLS", 1, "Block Key for Payment").element("DZAHLS"))
	l.add(char("ZTERM", 4, "Terms of Payment Key").element("DZTERM"), a.terms)
	return l
}

func (a *accounts) termsField(p *partnerRow) entry {
	return entry{table: a.companyTable, key: fmt.Sprintf("%s%-10s%s", Client, p.number, p.company.code), field: "ZTERM"}
}

func (a *accounts) terms(p *partnerRow) string {
	return p.amended.value(a.termsField(p), pick(p.dice, saltCurrency, paymentTerms))
}

func (a *accounts) bankLayout() *layout[partnerRow] {
	l := a.key()
	l.add(char("BANKS", 3, "Bank Country Key").key(), func(p *partnerRow) string { return p.town().country })
	l.add(char("BANKL", 15, "Bank Key").element("BANKK").key(), (*partnerRow).bankKey)
	l.add(char("BANKN", 18, "Bank Account Number").key(), func(p *partnerRow) string { return p.bankAccount(p.amended.deletions(a.bankTable)) })
	l.initial(char("BKONT", 2, "Bank Control Key"), char("BVTYP", 4, "Partner Bank Type"), flag("XEZER", "Collection Authorization"))
	l.add(char("KOINH", 60, "Account Holder Name").element("KOINH_FI").lower(), (*partnerRow).name)
	return l
}

func (m *masterRow) bankKey() string { return digits(99_000_000+m.dice.below(saltAmount, 20), 8) }

// bankAccount returns the account's number after it was replaced n times.
func (m *masterRow) bankAccount(n int) string {
	return digits(7_000_000_000+m.dice.below(saltMaterial, 1_000_000_000)+n*7919, numberLen)
}

// amend changes a partner's terms of payment or replaces its bank account, which is part of a key.
func (a *accounts) amend(w *World, d dice, at moment) (amendment, bool) {
	r := a.register(w.master)
	p := a.partner(w, r.row(r.pick(d)), at)
	o := object{a.class, p.number}
	if d.percent(0, 50) {
		p.company = companyAt(d.below(1, totalShares))
		before := a.terms(&p)
		after := paymentTerms[(slices.Index(paymentTerms, before)+1)%len(paymentTerms)]
		return a.termsField(&p).update(o, a.transaction, before, after), true
	}
	account := func(n int) entry {
		return entry{table: a.bankTable, key: fmt.Sprintf("%s%-10s%-3s%-15s%s", Client, p.number, p.town().country, p.bankKey(), p.bankAccount(n))}
	}
	n := p.amended.deletions(a.bankTable)
	return amendment{object: o, transaction: a.transaction, kind: "U", entries: []entry{account(n).whole("D"), account(n + 1).whole("I")}}, true
}
