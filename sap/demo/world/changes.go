package world

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

// change is a change document: a row of CDHDR, and on demand its rows of CDPOS.
type change struct {
	class, object, number string
	user, transaction     string
	kind                  string
	at                    stamp
	entries               func() []entry
}

// entry is a row of CDPOS.
type entry struct {
	table, key, field, kind string
	unit, currency          string
	before, after           string
}

type changeRow struct {
	*change
	entry entry
}

// The fields whose changes are logged.
var (
	loggedHeaderFields = []string{"EKGRP", "LIFNR", "RLWRT"}
	loggedItemFields   = []string{"AEDAT", "ELIKZ", "LOEKZ", "MENGE", "NETPR", "NETWR"}
)

func changeTables() []source {
	headers, items := changeLayout(), entryLayout()
	return []source{
		computed("CDHDR", "Change Document Header", headers.fields, func(w *World, at moment) []run {
			return w.changeRuns(at, func(dst []Record, c *change) []Record { return headers.appendRow(dst, changeRow{change: c}) })
		}).changing(),
		computed("CDPOS", "Change Document Items", items.fields, func(w *World, at moment) []run {
			return w.changeRuns(at, func(dst []Record, c *change) []Record {
				entries := c.entries()
				return items.appendRows(dst, len(entries), func(i int) changeRow { return changeRow{c, entries[i]} })
			})
		}).changing().as("CLUSTER"),
	}
}

func (w *World) changeRuns(at moment, rows func([]Record, *change) []Record) []run {
	runs := w.purchasing.runs(at, func(dst []Record, o *order) []Record {
		// Buffered numbers are not drawn in order.
		byNumber := func(a, b version) int { return cmp.Compare(a.number, b.number) }
		for _, v := range slices.SortedFunc(slices.Values(o.versions), byNumber) {
			dst = rows(dst, o.change(v))
		}
		return dst
	}, Client, purchasingObject)
	amendments, vendors := &w.ledger.amendments, vendorAccounts.class
	amended := func(dst []Record, o object) []Record {
		for _, c := range amendments.of(o, at).changes(at) {
			dst = rows(dst, c)
		}
		return dst
	}
	runs = append(runs, w.master.vendors.run(func(dst []Record, v masterRow) []Record {
		return amended(rows(dst, &change{
			class: vendors, object: v.number, number: digits(v.index+1, numberLen), user: v.creator(),
			transaction: "XK01", kind: "I", at: stamp{v.created(), 9 * hour},
			entries: func() []entry { return []entry{{table: "LFA1", key: Client + v.number, field: "KEY", kind: "I"}} },
		}), object{vendors, v.number})
	}, Client, vendors))
	for from := 0; from < len(amendments.objects); {
		class := amendments.objects[from].class
		to := sort.Search(len(amendments.objects), func(i int) bool { return amendments.objects[i].class > class })
		if class != vendors {
			runs = append(runs, run{
				from: from, to: to,
				key:  func(dst []string, i int) []string { return append(dst, Client, class, amendments.objects[i].id) },
				rows: func(dst []Record, i int) []Record { return amended(dst, amendments.objects[i]) },
			})
		}
		from = to
	}
	return runs
}

func (o *order) change(v version) *change {
	c := &change{
		class: purchasingObject, object: o.number(), number: digits(v.number, numberLen),
		user: pick(o.dice, saltUser, users), transaction: o.book.createdWith, kind: "I", at: o.seen.stamp(v.at),
		entries: func() []entry { return o.entries(v) },
	}
	if v.before != nil {
		c.user, c.transaction, c.kind = pick(o.dice, v.number, users), o.book.changedWith, "U"
	}
	return c
}

// entries compares the order before and after a change, and returns the result in key order.
func (o *order) entries(v version) []entry {
	before, after := *o, *o
	before.content, after.content = content{}, v.after
	header := entry{table: "EKKO", key: Client + o.number()}
	entries := []entry{header.whole("I")}
	if v.before != nil {
		before.content = *v.before
		entries = header.fields("U", orderLayout(), loggedHeaderFields, &orderRow{order: &before}, &orderRow{order: &after})
	}
	last := 0
	for _, it := range slices.Concat(before.items, after.items) {
		last = max(last, it.number)
	}
	for number := 10; number <= last; number += 10 {
		e := entry{table: "EKPO", key: header.key + digits(number, 5)}
		was, existed := before.item(number)
		is, exists := after.item(number)
		switch {
		case existed && exists:
			entries = append(entries, e.fields("U", itemLayout(), loggedItemFields, &orderRow{o, was}, &orderRow{o, is})...)
		case exists:
			entries = append(entries, e.whole("I"))
		case existed && v.number%3 == 0:
			entries = append(entries, e.fields("E", itemLayout(), loggedItemFields, &orderRow{o, was}, nil)...)
		case existed:
			entries = append(entries, e.whole("D"))
		}
	}
	return entries
}

// whole returns the one entry that stands for a row made or deleted.
func (e entry) whole(kind string) entry {
	e.field, e.kind = "KEY", kind
	return e
}

// fields returns an entry for each named field that differs. after is nil for a deleted row.
func (e entry) fields(kind string, l *layout[orderRow], names []string, before, after *orderRow) []entry {
	var entries []entry
	for _, name := range names {
		i := l.index(name)
		f := l.fields[i]
		e.field, e.kind = name, kind
		e.before, e.after = logged(f, l.values[i](before)), ""
		if after != nil {
			e.after = logged(f, l.values[i](after))
		}
		e.unit, e.currency = when(f.Type == "QUAN", unitOf(before.item.material)), when(f.Type == "CURR", before.company().currency)
		if e.before != e.after {
			entries = append(entries, e)
		}
	}
	return entries
}

// logged writes a value as a change document holds it: numbers stand to the right.
func logged(f Field, value string) string {
	if f.Kind() == Packed {
		return fmt.Sprintf("%*s", f.Length+1, value)
	}
	return value
}

func changeKey() *layout[changeRow] {
	l := &layout[changeRow]{}
	l.constant(clientKey("MANDANT"), Client)
	l.add(char("OBJECTCLAS", 15, "Object Class").element("CDOBJECTCL").key(), func(c *changeRow) string { return c.class })
	l.add(char("OBJECTID", 90, "Object Value").element("CDOBJECTV").lower().key(), func(c *changeRow) string { return c.object })
	l.add(char("CHANGENR", 10, "Document Change Number").element("CDCHANGENR").alpha().key(), func(c *changeRow) string { return c.number })
	return l
}

func changeLayout() *layout[changeRow] {
	l := changeKey()
	l.add(char("USERNAME", 12, "User Name of the Person Responsible").element("CDUSERNAME"), func(c *changeRow) string { return c.user })
	l.add(dats("UDATE", "Creation Date of the Change Document").element("CDDATUM"), func(c *changeRow) string { return c.at.day.String() })
	l.add(tims("UTIME", "Time Changed").element("CDUZEIT"), func(c *changeRow) string { return c.at.clock() })
	l.add(tcode.element("CDTCODE"), func(c *changeRow) string { return c.transaction })
	l.initial(char("PLANCHNGNR", 12, "Planned Change Number"), char("ACT_CHNGNO", 10, "Change Number of the Document Created"),
		flag("WAS_PLANND", "Created from Planned Changes"))
	l.add(char("CHANGE_IND", 1, "Application Object Change Type").element("CDCHNGINDH").values("U", "Update", "I", "Insert", "D", "Delete"),
		func(c *changeRow) string { return c.kind })
	l.constant(lang("LANGU"), "E")
	l.constant(char("VERSION", 3, "Version"), "000")
	return l
}

func entryLayout() *layout[changeRow] {
	l := changeKey()
	l.add(char("TABNAME", 30, "Table Name").key(), func(c *changeRow) string { return c.entry.table })
	l.add(char("TABKEY", 70, "Changed Table Record Key").element("CDTABKEY").lower().key(), func(c *changeRow) string { return c.entry.key })
	l.add(char("FNAME", 30, "Field Name").element("FIELDNAME").key(), func(c *changeRow) string { return c.entry.field })
	l.add(char("CHNGIND", 1, "Change Type").element("CDCHNGIND").key().
		values("U", "Update", "I", "Insert", "D", "Delete", "E", "Delete (single field documentation)", "J", "Insert (single field documentation)"),
		func(c *changeRow) string { return c.entry.kind })
	l.initial(flag("TEXT_CASE", "Text Change"))
	l.add(unit("UNIT_OLD", "Unit of the Old Value"), func(c *changeRow) string { return c.entry.unit })
	l.add(unit("UNIT_NEW", "Unit of the New Value"), func(c *changeRow) string { return when(c.entry.after != "", c.entry.unit) })
	l.add(cuky("CUKY_OLD", "Currency of the Old Value"), func(c *changeRow) string { return c.entry.currency })
	l.add(cuky("CUKY_NEW", "Currency of the New Value"), func(c *changeRow) string { return when(c.entry.after != "", c.entry.currency) })
	l.add(char("VALUE_NEW", 254, "New Contents of Changed Field").element("CDFLDVALN").lower(), func(c *changeRow) string { return c.entry.after })
	l.add(char("VALUE_OLD", 254, "Old Contents of Changed Field").element("CDFLDVALO").lower(), func(c *changeRow) string { return c.entry.before })
	return l
}
