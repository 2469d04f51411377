package world

import (
	"cmp"
	"slices"
)

// object is what a change document is about.
type object struct{ class, id string }

func (o object) compare(other object) int {
	return cmp.Or(compareText(o.class, other.class), compareText(o.id, other.id))
}

// amendment is a change document for anything but a purchasing document. The tables take
// what has changed from its entries, so nothing can change without one.
type amendment struct {
	object
	transaction, kind string
	// entries are in the order of their keys.
	entries []entry

	number int
	at     int64
	user   string
}

// amendments holds those of each object, oldest first.
type amendments struct {
	byObject map[object][]amendment
	// objects is sorted.
	objects []object
}

func (a *amendments) add(made amendment) {
	if i, found := slices.BinarySearchFunc(a.objects, made.object, object.compare); !found {
		a.objects = slices.Insert(a.objects, i, made.object)
	}
	a.byObject[made.object] = append(a.byObject[made.object], made)
}

// amended is the amendments of one object up to some moment.
type amended []amendment

func (a *amendments) of(o object, at moment) amended {
	all := a.byObject[o]
	for len(all) > 0 && !at.sees(all[len(all)-1].at) {
		all = all[:len(all)-1]
	}
	return all
}

// value returns what a field of a row holds now, given what it held at first.
func (a amended) value(row entry, original string) string {
	for _, made := range a {
		for _, e := range made.entries {
			if e.table == row.table && e.key == row.key && e.field == row.field {
				original = e.after
			}
		}
	}
	return original
}

// deletions counts the rows that were deleted from a table.
func (a amended) deletions(table string) int {
	n := 0
	for _, made := range a {
		for _, e := range made.entries {
			if e.table == table && e.kind == "D" {
				n++
			}
		}
	}
	return n
}

func (a amended) lastDate(at moment) string {
	if len(a) == 0 {
		return noDate
	}
	return at.stamp(a[len(a)-1].at).day.String()
}

// changes returns the change documents in the order of their numbers, which a buffer mixes.
func (a amended) changes(at moment) []*change {
	changes := make([]*change, len(a))
	for i, made := range a {
		changes[i] = &change{
			class: made.class, object: made.id, number: digits(made.number, numberLen), user: made.user,
			transaction: made.transaction, kind: made.kind, at: at.stamp(made.at), entries: func() []entry { return made.entries },
		}
	}
	slices.SortFunc(changes, func(a, b *change) int { return cmp.Compare(a.number, b.number) })
	return changes
}

// update returns the amendment that changes one field of a row.
func (e entry) update(o object, transaction, before, after string) amendment {
	e.kind, e.before, e.after = "U", before, after
	return amendment{object: o, transaction: transaction, kind: "U", entries: []entry{e}}
}

// amenders each make one kind of amendment, unless they find nothing to change at that moment.
var amenders = []func(*World, dice, moment) (amendment, bool){
	vendorAccounts.amend, customerAccounts.amend, amendDocument, paymentBlock.amend,
	amendSalesOrder, amendSalesOrder, billOfLading.amend, billingAssignment.amend,
}

// amend follows every other purchasing transaction with a change to something else.
func (w *World) amend(e event) {
	e.dice, e.committed = e.dice.roll(saltChange), e.entered
	if e.dice.percent(0, 50) {
		return
	}
	if made, ok := pick(e.dice, 1, amenders)(w, e.dice.roll(2), w.moment(e.entered)); ok {
		numbers := &w.purchasing.changes
		made.number, made.at, made.user = numbers.number(numbers.draw(e)), e.entered, pick(e.dice, saltUser, users)
		w.ledger.amendments.add(made)
	}
}

// some returns the accounting document behind one of the documents that have been made.
func (g *logistics) some(w *World, d dice, at moment) (*line, bool) {
	now := at.now.Unix()
	p, ok := w.ledger.rosters[g.kind].some(d, now+g.lead)
	if !ok || !g.made(p, now) {
		return nil, false
	}
	return &line{document: w.ledger.document(p, at)}, true
}

// header names the document behind a line, and a field of its header.
func (g *logistics) header(l *line, table, field string) (object, entry) {
	id := g.number(l.posting) + when(g == incomingInvoices, l.fiscalYear)
	return object{g.class, id}, entry{table: table, key: Client + id, field: field}
}

func (l *line) amended(o object) amended { return l.ledger.amendments.of(o, l.seen) }

func (l *line) baselineField() (object, entry) {
	id := Client + l.company.code + l.number + l.fiscalYear
	return object{"BELEG", id}, entry{table: "BSEG", key: id + digits(l.index+1, 3), field: "ZFBDT"}
}

func (l *line) baselineDate() string {
	if l.accountType() == "S" {
		return noDate
	}
	o, field := l.baselineField()
	return l.amended(o).value(field, l.posted.String())
}

// amendDocument puts off the day from which an invoice falls due.
func amendDocument(w *World, d dice, at moment) (amendment, bool) {
	l, ok := pick(d, 2, []*logistics{incomingInvoices, billings}).some(w, d, at)
	if !ok {
		return amendment{}, false
	}
	o, field := l.baselineField()
	later := l.posted + day(10*(1+len(l.amended(o))))
	return field.update(o, "FB02", l.baselineDate(), later.String()), true
}

// amendable is a field in the header of a logistics document, and how it is changed.
type amendable struct {
	*logistics
	tableName, field, transaction string
	// value gives what the field holds after n changes.
	value func(l *line, n int) string
}

func (a amendable) current(l *line) string {
	o, field := a.header(l, a.tableName, a.field)
	return l.amended(o).value(field, a.value(l, 0))
}

func (a amendable) next(l *line) amendment {
	o, field := a.header(l, a.tableName, a.field)
	return field.update(o, a.transaction, a.current(l), a.value(l, 1+len(l.amended(o))))
}

func (a amendable) amend(w *World, d dice, at moment) (amendment, bool) {
	l, ok := a.some(w, d, at)
	if !ok {
		return amendment{}, false
	}
	return a.next(l), true
}

func (a amendable) lastDate(l *line) string {
	o, _ := a.header(l, a.tableName, a.field)
	return l.amended(o).lastDate(l.seen)
}
