package world

import "sort"

// posting is the place of an accounting document, whether that exists yet or not.
type posting struct {
	*series
	position int
}

// drawn and committed are times after the start. The base data is older than any.
func (p posting) drawn() int64     { return p.slot().drawn }
func (p posting) committed() int64 { return p.slot().committed }

func (p posting) slot() slot {
	if p.interval == nil {
		return slot{
			drawn: always, committed: always,
			posted: p.firstDay + day(p.position*p.days/p.to), serial: p.firstSerial + p.position,
		}
	}
	return p.interval.slots[p.position]
}

// exists reports whether the document is there. Years that share an interval share its slots.
func (p posting) exists(at moment) bool {
	return p.interval == nil || at.sees(p.committed()) && p.company.fiscalYear(p.postingDay()) == p.year
}

func (p posting) postingDay() day { return p.slot().posted }

// serial is the posting's position in the roster of its document type.
func (p posting) serial() int { return p.slot().serial }

// roster counts the postings of one document type across companies and years, so that
// the documents of logistics which lie behind them can have numbers of their own.
type roster struct {
	series []*series
	base   int
	later  []posting
}

func (r *roster) addSeries(s *series) {
	s.firstSerial = r.base
	r.series, r.base = append(r.series, s), r.base+s.to
}

func (r *roster) add(p posting) {
	p.interval.slots[p.position].serial = r.base + len(r.later)
	r.later = append(r.later, p)
}

// count returns how many postings had drawn their number by the given time.
func (r *roster) count(at int64) int {
	return r.base + sort.Search(len(r.later), func(i int) bool { return r.later[i].drawn() > at })
}

func (r *roster) posting(serial int) posting {
	if serial >= r.base {
		return r.later[serial-r.base]
	}
	s := r.series[sort.Search(len(r.series), func(i int) bool { return r.series[i].firstSerial+r.series[i].to > serial })]
	return posting{s, serial - s.firstSerial}
}

// some returns one of the latest postings by the given time, or sometimes an older one.
func (r *roster) some(d dice, at int64) (posting, bool) {
	n := r.count(at)
	if n == 0 {
		return posting{}, false
	}
	return r.posting(n - 1 - d.below(0, pick(d, 1, []int{n, min(n, 40)}))), true
}

// logistics describes documents that lie behind the postings of one type, one for each.
type logistics struct {
	kind *documentType
	// object and interval are their number range, and class that of their change documents.
	object, interval, class string
	first                   int
	// lead is how long before the posting the document is made.
	lead int64
	// withoutPosting says that the document is made even if its posting never commits.
	withoutPosting bool
}

var (
	incomingInvoices = &logistics{kind: invoiceReceipt, object: "RE_BELEG", interval: "01", class: "INCOMINGINVOICE", first: 5_200_000_000}
	salesOrders      = &logistics{kind: customerInvoice, object: "RV_BELEG", interval: "01", class: "VERKBELEG", first: 200_000_000, lead: foresight, withoutPosting: true}
	deliveries       = &logistics{kind: customerInvoice, object: "RV_BELEG", interval: "17", class: "LIEFERUNG", first: 800_000_000, lead: 2 * wholeDay}
	billings         = &logistics{kind: customerInvoice, object: "RV_BELEG", interval: "19", class: "FAKTBELEG", first: 900_000_000}
)

// foresight is how far the postings are replayed ahead of the clock, since a sales
// order comes before the invoice from which it is derived.
const foresight = 7 * wholeDay

func (g *logistics) number(p posting) string { return digits(g.first+p.serial(), numberLen) }

// made reports whether the document behind a posting has been made by the given time.
func (g *logistics) made(p posting, at int64) bool {
	if g.withoutPosting {
		return p.drawn() <= at+g.lead
	}
	return p.committed() <= at+g.lead
}

// entered returns when the document behind an accounting document was entered.
func (g *logistics) entered(d *document) stamp {
	if d.interval == nil {
		return stamp{d.entered.day - day(g.lead/wholeDay), d.entered.second}
	}
	return d.seen.stamp(d.drawn() - g.lead)
}

func (g *logistics) numberRange(l *ledger, at moment) numberRange {
	used := &interval{first: g.first, base: l.rosters[g.kind].count(at.now.Unix() + g.lead)}
	return numberRange{g.object, "", g.interval, 0, g.first + intervalSpan - 1, used}
}

// table has, for each of the documents, the rows of the lines that are chosen by their index.
func (g *logistics) table(name, text string, l *layout[line], chosen func(*document) []int) source {
	return computed(name, text, l.fields, func(w *World, at moment) []run {
		r, now := w.ledger.rosters[g.kind], at.now.Unix()
		return []run{{
			to:  r.count(now + g.lead),
			key: func(dst []string, serial int) []string { return append(dst, Client, digits(g.first+serial, numberLen)) },
			rows: func(dst []Record, serial int) []Record {
				p := r.posting(serial)
				if !g.made(p, now) {
					return dst
				}
				d := w.ledger.document(p, at)
				indexes := chosen(d)
				return l.appendRows(dst, len(indexes), func(i int) line { return line{d, indexes[i]} })
			},
		}}
	}).changing()
}

// firstLine chooses the line that holds a document's total, for its header.
func firstLine(*document) []int { return []int{0} }

// otherLines chooses the lines that add up to the first, for its items.
func otherLines(d *document) []int {
	indexes := make([]int, d.lineCount()-1)
	for i := range indexes {
		indexes[i] = i + 1
	}
	return indexes
}
