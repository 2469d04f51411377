package world

import "strings"

const (
	firstVendor   = 100_000
	firstCustomer = 10_000_000
	firstMaterial = 1000
)

// register numbers the records of one master table: first those with internal numbers,
// then a few with awkward external ones, which sort after them.
type register struct {
	dice                  dice
	first, width, numeric int
	external              []string
	// before is a day by which every record had been made.
	before day
}

type master struct {
	vendors, customers, materials *register
}

func newMaster(c Config) master {
	seed, before := dice(c.Seed), dayOf(c.Start)-baseDays
	return master{
		vendors: &register{seed.roll(saltVendors), firstVendor, numberLen, max(c.Size/40, 12),
			[]string{"A|B", "A|C", "O'NEIL", "TOP LEFT 1"}, before},
		customers: &register{seed.roll(saltCustomers), firstCustomer, numberLen, max(c.Size/40, 12),
			[]string{"CASH", "WEB|EU"}, before},
		materials: &register{seed.roll(saltMaterials), firstMaterial, 18, max(c.Size/20, 16),
			[]string{"BOLT M8 (ZINC", "PIPE|20", "PIPE|25", "TOP LEFT CORNER", "ÖL-100%"}, before},
	}
}

func (r *register) count() int { return r.numeric + len(r.external) }

func (r *register) pick(d dice) int { return d.below(saltPartner, r.count()) }

func (r *register) number(i int) string {
	if i >= r.numeric {
		return r.external[i-r.numeric]
	}
	return digits(r.first+i, r.width)
}

// run lists the records. Their number follows the given key fields.
func (r *register) run(rows func([]Record, masterRow) []Record, leading ...string) run {
	return run{
		to:   r.count(),
		key:  func(dst []string, i int) []string { return append(append(dst, leading...), r.number(i)) },
		rows: func(dst []Record, i int) []Record { return rows(dst, r.row(i)) },
	}
}

func (r *register) row(i int) masterRow {
	return masterRow{index: i, number: r.number(i), dice: r.dice.roll(i), before: r.before}
}

type masterRow struct {
	index  int
	number string
	dice   dice
	before day
}

func (m *masterRow) created() day    { return m.before - day(1+m.dice.below(saltDate, 3000)) }
func (m *masterRow) creator() string { return pick(m.dice, saltUser, users) }

type town struct{ name, country, region, postcode string }

var (
	awkwardNames = []string{
		"O'Neil", "TOP LEFT CORNER", "100%", "=1+1", "Müller & Söhne Beispiel KG", "Maple Moon 🍁 Syrup", "a|b", "%",
		"見本商事株式会社", `"Quoted" <Goods>, Ltd.`, "Under_score {Labs}",
	}
	nameStems  = []string{"Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Linden", "Rowan", "Willow"}
	nameEnds   = []string{"wick", "moor", "haven", "gate", "brook", "stead"}
	nameTrades = []string{"Sample Tools", "Sample Freight", "Sample Metals", "Sample Paper", "Sample Foods"}
	towns      = []town{
		{"Köln", "DE", "05", "50667"}, {"Dresden", "DE", "14", "01067"}, {"Zürich", "CH", "ZH", "8001"},
		{"Burlington", "US", "VT", "05401"}, {"Québec", "CA", "QC", "G1R 4P5"}, {"札幌", "JP", "01", "060-0001"},
	}
	materialTexts = []string{
		"Hex bolt M8 x 40", "Steel pipe 3/4\"", "Bracket TOP LEFT CORNER", "Schmieröl 100%", "Sap bucket, 8 l",
		"Filter a|b", "Copy paper A4", "Gloves, size L 🧤", "Tubing 5/16 & fittings", "Evaporator pan", "Spile, stainless",
	}
)

func unitOf(material int) string  { return [...]string{"ST", "KG", "ST", "M", "L"}[material%5] }
func groupOf(material int) string { return [...]string{"001", "002", "PACKAGING"}[material%3] }

func (m *masterRow) town() town { return pick(m.dice, saltCentre, towns) }

func (m *masterRow) stem() string {
	return pick(m.dice, saltText, nameStems) + pick(m.dice, saltLines, nameEnds)
}

func (m *masterRow) name() string {
	if m.index < len(awkwardNames) {
		return awkwardNames[m.index]
	}
	return m.stem() + " " + pick(m.dice, saltAccount, nameTrades)
}

func masterTables() []source {
	table := func(name, text string, l *layout[masterRow], of func(master) *register) source {
		return computed(name, text, l.fields, func(w *World, _ moment) []run {
			return []run{of(w.master).run(l.appendRow, Client)}
		})
	}
	vendors := partnerLayout(lifnr)
	vendors.initial(char("NAME3", 35, "Name 3").element("NAME3_GP").lower(), char("NAME4", 35, "Name 4").element("NAME4_GP").lower())
	vendors.constant(char("KTOKK", 4, "Vendor Account Group"), "KRED")
	vendors.add(flag("SPERR", "Central Posting Block").element("SPERB_X"), func(m *masterRow) string { return when(m.index%17 == 9, "X") })
	customers := partnerLayout(kunnr)
	customers.constant(char("KTOKD", 4, "Customer Account Group"), "DEBI")
	return []source{
		table("LFA1", "Vendor Master (General Section)", vendors, func(m master) *register { return m.vendors }),
		table("KNA1", "General Data in Customer Master", customers, func(m master) *register { return m.customers }),
		table("MARA", "General Material Data", materialLayout(), func(m master) *register { return m.materials }),
	}
}

func partnerLayout(number Field) *layout[masterRow] {
	l := &layout[masterRow]{}
	l.constant(mandt, Client)
	l.add(number.check("").key(), func(m *masterRow) string { return m.number })
	l.add(char("LAND1", 3, "Country Key").element("LAND1_GP"), func(m *masterRow) string { return m.town().country })
	l.add(char("NAME1", 35, "Name 1").element("NAME1_GP").lower(), (*masterRow).name)
	l.add(char("NAME2", 35, "Name 2").element("NAME2_GP").lower(), func(m *masterRow) string { return [...]string{"", "Accounts", Null, ""}[m.index%4] })
	l.add(char("ORT01", 35, "City").element("ORT01_GP").lower(), func(m *masterRow) string { return m.town().name })
	l.add(char("PSTLZ", 10, "Postal Code"), func(m *masterRow) string { return m.town().postcode })
	l.add(char("REGIO", 3, "Region"), func(m *masterRow) string { return m.town().region })
	l.add(char("SORTL", 10, "Sort Field"), func(m *masterRow) string { return strings.ToUpper(pick(m.dice, saltText, nameStems)) })
	l.add(char("STRAS", 35, "Street and House Number").element("STRAS_GP").lower(), func(m *masterRow) string {
		return numbered("Example Road ", 1+m.dice.below(saltQuantity, 200))
	})
	l.add(char("TELF1", 16, "First Telephone Number"), func(m *masterRow) string { return "555-01" + digits(m.index%100, 2) })
	l.add(char("ADRNR", 10, "Address").alpha(), func(m *masterRow) string { return digits(20_000+m.index, numberLen) })
	l.add(dats("ERDAT", "Date on Which the Record Was Created").element("ERDAT_RF"), func(m *masterRow) string { return m.created().String() })
	l.add(ernam.element("ERNAM_RF"), (*masterRow).creator)
	l.add(flag("LOEVM", "Central Deletion Flag").element("LOEVM_X"), func(m *masterRow) string { return when(m.index%19 == 11, "X") })
	return l
}

func materialLayout() *layout[masterRow] {
	l := &layout[masterRow]{}
	weight := func(tare int) func(*masterRow) string {
		return func(m *masterRow) string { return decimal(tare+m.dice.below(saltQuantity, 50_000), 3) }
	}
	l.constant(mandt, Client)
	l.add(matnr.check("").key(), func(m *masterRow) string { return m.number })
	l.add(dats("ERSDA", "Created On"), func(m *masterRow) string { return m.created().String() })
	l.add(ernam, (*masterRow).creator)
	l.initial(dats("LAEDA", "Date of Last Change"), char("AENAM", 12, "Changed By"), flag("LVORM", "Flagged for Deletion"))
	l.add(char("MTART", 4, "Material Type"), func(m *masterRow) string { return pick(m.dice, saltMaterial, []string{"ROH", "HALB", "HAWA"}) })
	l.constant(char("MBRSH", 1, "Industry Sector"), "M")
	l.add(char("MATKL", 9, "Material Group"), func(m *masterRow) string { return groupOf(m.index) })
	l.add(char("BISMT", 18, "Old Material Number"), func(m *masterRow) string { return [...]string{"", Null, numbered("OLD-", m.index)}[m.index%3] })
	l.add(meins, func(m *masterRow) string { return unitOf(m.index) })
	l.add(packed("BRGEW", "QUAN", 13, 3, "Gross Weight").ref("MARA", "GEWEI"), weight(250))
	l.add(packed("NTGEW", "QUAN", 13, 3, "Net Weight").ref("MARA", "GEWEI"), weight(0))
	l.constant(unit("GEWEI", "Weight Unit"), "KG")
	l.constant(char("SPART", 2, "Division"), "01")
	l.initial(char("EAN11", 18, "International Article Number"))
	return l
}
