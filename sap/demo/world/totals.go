package world

// periods is the number of posting periods, the special ones included.
const periods = 16

type totalKey struct{ company, year, account, currency, side string }

// total is the signed sums of an account's lines in each period, in local currency.
type total struct {
	totalKey
	amounts [periods]int
}

// totalsTable has no balances carried forward: every year begins at zero.
func totalsTable() source {
	l := &layout[total]{}
	amount := func(name, element, text string) Field {
		return packed(name, "CURR", 15, 2, text).element(element).ref("T001", "WAERS")
	}
	l.constant(clientKey("RCLNT"), Client)
	l.constant(char("RLDNR", 2, "Ledger").key(), "00")
	l.constant(char("RRCTY", 1, "Record Type").key(), "0")
	l.constant(char("RVERS", 3, "Version").key(), "001")
	l.add(bukrs.key(), func(t *total) string { return t.company })
	l.add(gjahr.named("RYEAR").key(), func(t *total) string { return t.year })
	l.add(racct.key(), func(t *total) string { return t.account })
	l.initial(char("RBUSA", 4, "Business Area").element("GSBER").key())
	l.add(cuky("RTCUR", "Currency Key").key(), func(t *total) string { return t.currency })
	l.add(shkzg.named("DRCRK").key(), func(t *total) string { return t.side })
	l.constant(numc("RPMAX", 3, "Period").key(), digits(periods, 3))
	l.initial(amount("HSLVT", "HSLVT", "Balance Carried Forward in Local Currency"))
	for i := range periods {
		l.add(amount("HSL"+digits(i+1, 2), "HSLXX", "Total of the Period in Local Currency"), func(t *total) string { return decimal(t.amounts[i], 2) })
	}
	return derived("GLT0", "G/L Account Master Record Transaction Figures", l, func(w *World, at moment, add func(total)) {
		totals := map[totalKey][periods]int{}
		w.ledger.each(at, func(d *document) {
			for i := range d.lineCount() {
				l := &line{d, i}
				key := totalKey{d.company.code, d.fiscalYear, l.account(), d.currency(), l.side()}
				amounts := totals[key]
				amounts[d.company.period(d.posted)-1] += l.signed(l.localAmount())
				totals[key] = amounts
			}
		})
		for key, amounts := range totals {
			add(total{key, amounts})
		}
	})
}
