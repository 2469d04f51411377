package world

import "slices"

// intervalSpan is how many numbers a document interval holds.
const intervalSpan = 100_000_000

// numberRange is an internal interval with its key in NRIV.
type numberRange struct {
	object, subobject, name string
	toYear, last            int
	*interval
}

func numberRangeTables() []source {
	object := char("OBJECT", 10, "Number Range Object").element("NROBJ").key()
	key := []Field{
		object.check("TNRO"),
		char("SUBOBJECT", 6, "Subobject Value").element("NRSOBJ").key(),
		char("NRRANGENR", 2, "Number Range Number").element("NRNR").key(),
		numc("TOYEAR", 4, "To Fiscal Year").element("NRYEAR").key(),
	}
	state := []Field{
		char("FROMNUMBER", 20, "From Number").element("NRFROM"),
		char("TONUMBER", 20, "To Number").element("NRTO"),
		numc("NRLEVEL", 20, "Number Range Status"),
		flag("EXTERNIND", "External Number Range").element("NRIND"),
	}
	client := []Field{clientKey("CLIENT")}
	server := []Field{char("INSTANZ", 20, "Application Server").lower().key(), numc("WPNR", 3, "Work Process").key()}
	return []source{
		listed("NRIV", "Number Range Intervals", slices.Concat(client, key, state), intervalRows).changing(),
		listed("NRIVSHADOW", "Number Range Intervals: Parallel Buffers",
			slices.Concat(client, server, key, state), shadowRows).changing(),
		listed("TNRO", "Definition of Number Range Objects", []Field{
			object, char("DTELSOBJ", 30, "Data Element of the Subobject"), flag("YEARIND", "To-Year Flag"),
			char("DOMLEN", 30, "Domain for Number Length"), packed("PERCENTAGE", "DEC", 3, 1, "Warning Percentage"),
			tcode.named("CODE"), char("BUFFER", 1, "Buffering"), numc("NOIVBUFFER", 8, "Numbers in Buffer"),
			flag("NONRSWAP", "No Interval Rolling"),
		}, objectRows),
		constant("TNROT", "Number Range Objects: Texts",
			[]Field{lang("LANGU").key(), object, char("TXT", 60, "Long Text").lower(), char("TXTSHORT", 20, "Short Text").lower()},
			Row{"E", accountingObject, "Number ranges for accounting documents", "Accounting document"},
			Row{"D", accountingObject, "Nummernkreise für Buchhaltungsbelege", "Buchhaltungsbeleg"},
			Row{"E", purchasingObject, "Number ranges for purchasing documents", "Purchasing document"},
			Row{"D", purchasingObject, "Nummernkreise für Einkaufsbelege", "Einkaufsbeleg"},
			Row{"E", changeObject, "Number range for change documents", "Change document"},
			Row{"E", incomingInvoices.object, "Number ranges for invoice verification", "Incoming invoice"},
			Row{"E", salesOrders.object, "Number ranges for sales and distribution", "SD document"},
			Row{"E", "KREDITOR", "Number ranges for vendors", "Vendor"},
			Row{"E", "DEBITOR", "Number ranges for customers", "Customer"}),
	}
}

func (w *World) numberRanges(at moment) []numberRange {
	ranges := w.ledger.numberRanges(at)
	for _, b := range w.purchasing.books {
		ranges = append(ranges, numberRange{purchasingObject, "", b.name, 0, b.first + intervalSpan - 1, &b.interval})
	}
	for _, g := range []*logistics{incomingInvoices, salesOrders, deliveries, billings} {
		ranges = append(ranges, g.numberRange(w.ledger, at))
	}
	return append(ranges,
		numberRange{changeObject, "", "01", 0, 9_999_999_999, &w.purchasing.changes},
		numberRange{"KREDITOR", "", "01", 0, firstCustomer - 1, &interval{first: firstVendor, base: w.master.vendors.numeric}},
		numberRange{"DEBITOR", "", "01", 0, 2*firstCustomer - 1, &interval{first: firstCustomer, base: w.master.customers.numeric}})
}

func (r numberRange) row(from, to, level int) Row {
	return Row{r.object, r.subobject, r.name, digits(r.toYear, 4),
		digits(from, numberLen), digits(to, numberLen), digits(level, 20), ""}
}

func intervalRows(w *World, at moment) []Row {
	rows := []Row{
		{Client, accountingObject, companies[0].code, external.interval, "9999", "A000000000", "AZZZZZZZZZ", digits(0, 20), "X"},
		{otherClient, purchasingObject, "", "45", "0000", "4500000000", "4599999999", digits(4_577_777_777, 20), ""},
	}
	for _, r := range w.numberRanges(at) {
		rows = append(rows, append(Row{Client}, r.row(r.first, r.last, r.level(at.now.Unix()))...))
	}
	return rows
}

func shadowRows(w *World, at moment) []Row {
	var rows []Row
	for _, r := range w.numberRanges(at) {
		if r.buffering != Parallel {
			continue
		}
		for server := range serverCount {
			if begin, ok := r.openBlock(server, at.now.Unix()); ok {
				block := r.row(r.number(begin), r.number(begin+blockSize-1), r.lastDrawn(begin, at.now.Unix()))
				rows = append(rows, append(Row{Client, numbered("demoapp", server+1), "000"}, block...))
			}
		}
	}
	return rows
}

func objectRows(w *World, _ moment) []Row {
	row := func(object, subobject, domain, transaction string) Row {
		buffering, size := w.config.Buffering[object], 0
		if buffering != Unbuffered {
			size = blockSize
		}
		yearly := when(object == accountingObject, "X")
		return Row{object, subobject, yearly, domain, "5.0", transaction, string(buffering), digits(size, 8), yearly}
	}
	return []Row{
		row(accountingObject, "BUKRS", "BELNR", "FBN1"),
		row(purchasingObject, "", "EBELN", "OMH6"),
		row(changeObject, "", "CDCHANGENR", ""),
		row(incomingInvoices.object, "", "BELNR", "OMRJ"),
		row(salesOrders.object, "", "VBELN", "VN01"),
		row("KREDITOR", "", "LIFNR", "XKN1"),
		row("DEBITOR", "", "KUNNR", "XDN1"),
	}
}
