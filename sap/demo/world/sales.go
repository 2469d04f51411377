package world

// A sale is derived from the customer's invoice in the ledger: the order, the delivery and the
// billing document have an item for each of its revenue lines.

var (
	vkorg = char("VKORG", 4, "Sales Organization").check("TVKO")
	waerk = cuky("WAERK", "SD Document Currency")
	kunag = kunnr.named("KUNAG").element("KUNAG")
	vbtyp = char("VBTYP", 1, "SD Document Category").values("C", "Order", "J", "Delivery", "M", "Invoice")
	vgbel = vbeln("VGBEL", "Document Number of the Reference Document").named("VGBEL")
	vgpos = numc("VGPOS", 6, "Item Number of the Reference Item")

	customerOrder = amendable{salesOrders, "VBAK", "BSTNK", "VA02", func(l *line, n int) string {
		return numbered("PO-", l.dice.below(saltQuantity, 100_000)) + when(n > 0, numbered("/", n))
	}}
	billOfLading = amendable{deliveries, "LIKP", "BOLNR", "VL02N", func(l *line, n int) string {
		return when(n > 0, numbered("BL-", l.dice.below(saltQuantity, 100_000)+n))
	}}
	billingAssignment = amendable{billings, "VBRK", "ZUONR", "VF02", func(_ *line, n int) string { return when(n > 0, numbered("CASE-", n)) }}
)

func vbeln(element, text string) Field {
	return char("VBELN", 10, text).element(element).alpha()
}

func salesTables() []source {
	return []source{
		constant("TVKO", "Organizational Unit: Sales Organizations", []Field{mandt, vkorg.check("").key(), waers, bukrs},
			mapRows(companies, func(c *company) Row { return Row{Client, c.salesOrganization(), c.currency, c.code} })...),
		salesOrders.table("VBAK", "Sales Document: Header Data", salesOrderLayout(), func(d *document) []int {
			if d.salesDeletions("VBAK") > 0 {
				return nil
			}
			return firstLine(d)
		}),
		salesOrders.table("VBAP", "Sales Document: Item Data", salesItemLayout(), salesItems),
		deliveries.table("LIKP", "SD Document: Delivery Header Data", deliveryLayout(), firstLine),
		deliveries.table("LIPS", "SD Document: Delivery Item Data", deliveryItemLayout(), otherLines),
		billings.table("VBRK", "Billing Document: Header Data", billingLayout(), firstLine),
		billings.table("VBRP", "Billing Document: Item Data", billingItemLayout(), otherLines),
	}
}

func (c *company) salesOrganization() string { return c.code[:2] + "10" }

func (d *document) salesDeletions(table string) int {
	return d.ledger.amendments.of(object{salesOrders.class, salesOrders.number(d.posting)}, d.seen).deletions(table)
}

// salesItems chooses an order's items. Some orders end in a rejected one, until that is deleted.
func salesItems(d *document) []int {
	switch {
	case d.salesDeletions("VBAK") > 0:
		return nil
	case d.dice.percent(saltChange, 40) && d.salesDeletions("VBAP") == 0:
		return append(otherLines(d), d.lineCount())
	}
	return otherLines(d)
}

func (l *line) rejected() bool     { return l.index == l.lineCount() }
func (l *line) itemNumber() string { return digits(10*l.index, 6) }
func (l *line) soldMaterial() int  { return l.ledger.master.materials.pick(l.lineDice()) }

// amendSalesOrder deletes an order that will never be delivered, or a rejected
// item, or else changes the customer's order number.
func amendSalesOrder(w *World, d dice, at moment) (amendment, bool) {
	l, ok := salesOrders.some(w, d, at)
	if !ok || l.salesDeletions("VBAK") > 0 {
		return amendment{}, false
	}
	o, header := salesOrders.header(l, "VBAK", "")
	made, doomed := amendment{object: o, transaction: customerOrder.transaction, kind: "U"}, salesItems(l.document)
	switch last := (&line{l.document, doomed[len(doomed)-1]}); {
	case l.committed() == never:
		made.kind, made.entries = "D", []entry{header.whole("D")}
	case last.rejected():
		doomed = []int{last.index}
	default:
		return customerOrder.next(l), true
	}
	for _, i := range doomed {
		made.entries = append(made.entries, entry{table: "VBAP", key: header.key + (&line{l.document, i}).itemNumber()}.whole("D"))
	}
	return made, true
}

// salesHeader starts a header's layout with what all of them have.
func salesHeader(a amendable, number Field, category string) *layout[line] {
	l := &layout[line]{}
	l.constant(mandt, Client)
	l.add(number.key(), a.numberOf)
	l.add(dats("ERDAT", "Date on Which Record Was Created"), a.enteredOn)
	l.add(tims("ERZET", "Entry Time"), func(l *line) string { return a.entered(l.document).clock() })
	l.add(ernam, func(l *line) string { return pick(l.dice, saltUser+int(a.lead), users) })
	l.add(dats("AEDAT", "Changed On"), a.lastDate)
	l.constant(vbtyp, category)
	l.add(vkorg, func(l *line) string { return l.company.salesOrganization() })
	l.add(waerk, (*line).currency)
	return l
}

// salesItem starts an item's layout with what all of them have.
func salesItem(g *logistics, number Field, item string, quantity Field) *layout[line] {
	l := &layout[line]{}
	l.constant(mandt, Client)
	l.add(number.key(), g.numberOf)
	l.add(numc("POSNR", 6, "Item").element(item).key(), (*line).itemNumber)
	l.add(matnr, func(l *line) string { return l.ledger.master.materials.number(l.soldMaterial()) })
	l.add(char("ARKTX", 40, "Short Text for Sales Order Item").lower(), func(l *line) string { return materialTexts[l.soldMaterial()%len(materialTexts)] })
	l.add(werks, (*line).companyCode)
	l.add(quantity, func(l *line) string { return decimal(1000*(1+l.lineDice().below(saltLines, 50)), 3) })
	l.add(unit("VRKME", "Sales Unit"), func(l *line) string { return unitOf(l.soldMaterial()) })
	return l
}

func (g *logistics) numberOf(l *line) string  { return g.number(l.posting) }
func (g *logistics) enteredOn(l *line) string { return g.entered(l.document).day.String() }

func netValue(element, header string) Field {
	return packed("NETWR", "CURR", 15, 2, "Net Value in Document Currency").element(element).ref(header, "WAERK")
}

var (
	orderNumber    = vbeln("VBELN_VA", "Sales Document")
	deliveryNumber = vbeln("VBELN_VL", "Delivery")
	billingNumber  = vbeln("VBELN_VF", "Billing Document")
)

func salesOrderLayout() *layout[line] {
	l := salesHeader(customerOrder, orderNumber, "C")
	l.add(dats("AUDAT", "Document Date"), salesOrders.enteredOn)
	l.constant(char("AUART", 4, "Sales Document Type").exit("AUART"), "TA")
	l.initial(char("LIFSK", 2, "Delivery Block"), char("FAKSK", 2, "Billing Block"))
	l.add(netValue("NETWR_AK", "VBAK"), (*line).netValue)
	l.constant(char("VTWEG", 2, "Distribution Channel"), "10")
	l.add(char("BSTNK", 20, "Customer Purchase Order Number").lower(), customerOrder.current)
	l.add(kunag.named("KUNNR"), (*line).customerNumber)
	return l
}

func salesItemLayout() *layout[line] {
	l := salesItem(salesOrders, orderNumber.check("VBAK"), "POSNR_VA", packed("KWMENG", "QUAN", 15, 3, "Order Quantity in Sales Units").ref("VBAP", "VRKME"))
	l.add(char("ABGRU", 2, "Reason for Rejection").element("ABGRU_VA"), func(l *line) string { return when(l.rejected(), "01") })
	l.add(netValue("NETWR_AP", "VBAP"), (*line).netValue)
	l.add(waerk, (*line).currency)
	return l
}

func deliveryLayout() *layout[line] {
	l := salesHeader(billOfLading, deliveryNumber, "J")
	l.constant(char("LFART", 4, "Delivery Type"), "LF")
	l.add(dats("LFDAT", "Delivery Date").element("LFDAT_V"), deliveries.enteredOn)
	l.add(kunnr.element("KUNWE"), (*line).customerNumber)
	l.add(kunag, (*line).customerNumber)
	l.add(char("BOLNR", 35, "Bill of Lading"), billOfLading.current)
	l.add(dats("WADAT_IST", "Actual Goods Movement Date"), deliveries.enteredOn)
	return l
}

func deliveryItemLayout() *layout[line] {
	l := salesItem(deliveries, deliveryNumber.check("LIKP"), "POSNR_VL", packed("LFIMG", "QUAN", 13, 3, "Quantity Delivered").ref("LIPS", "VRKME"))
	l.add(vgbel, salesOrders.numberOf)
	l.add(vgpos, (*line).itemNumber)
	return l
}

func billingLayout() *layout[line] {
	l := salesHeader(billingAssignment, billingNumber, "M")
	l.constant(char("FKART", 4, "Billing Type"), "F2")
	l.add(dats("FKDAT", "Billing Date"), func(l *line) string { return l.posted.String() })
	l.constant(char("RFBSK", 1, "Status for Transfer to Accounting"), "C")
	l.add(bukrs, (*line).companyCode)
	l.add(netValue("NETWR", "VBRK"), (*line).netValue)
	l.add(kunnr.named("KUNRG").element("KUNRG"), (*line).customerNumber)
	l.add(kunag, (*line).customerNumber)
	l.add(char("ZUONR", 18, "Assignment Number").element("ORDNR_V"), billingAssignment.current)
	l.initial(vbeln("SFAKN", "Cancelled Billing Document Number").named("SFAKN"),
		packed("MWSBK", "CURR", 13, 2, "Tax Amount in Document Currency").element("MWSBP").ref("VBRK", "WAERK"),
		flag("FKSTO", "Billing Document Is Cancelled"))
	return l
}

func billingItemLayout() *layout[line] {
	l := salesItem(billings, billingNumber.check("VBRK"), "POSNR_VF", packed("FKIMG", "QUAN", 13, 3, "Invoiced Quantity").ref("VBRP", "VRKME"))
	l.add(netValue("NETWR_FP", "VBRK"), (*line).netValue)
	l.add(vgbel, deliveries.numberOf)
	l.add(vgpos, (*line).itemNumber)
	l.add(orderNumber.named("AUBEL"), salesOrders.numberOf)
	l.add(numc("AUPOS", 6, "Sales Document Item").element("POSNR_VA"), (*line).itemNumber)
	return l
}
