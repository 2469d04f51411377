package world

import "time"

// documentType is a row of T003, with its interval and its share of the postings.
type documentType struct {
	code, interval, transaction string
	first, share                int
	// account is the account type of the first line: general ledger, vendor or customer.
	account string
	// prefix leads an alphanumeric number.
	prefix  string
	payment bool
}

var (
	customerInvoice = &documentType{code: "DR", interval: "18", transaction: "VF01", first: 1_800_000_000, share: 2, account: "D"}
	invoiceReceipt  = &documentType{code: "RE", interval: "51", transaction: "MIRO", first: 5_100_000_000, share: 2, account: "K"}

	documentTypes = []*documentType{
		{code: "SA", interval: "01", transaction: "FB50", first: 100_000_000, share: 3, account: "S"},
		customerInvoice,
		{code: "KR", interval: "19", transaction: "FB60", first: 1_900_000_000, share: 3, account: "K"},
		invoiceReceipt,
	}
	// These two occur only in the base data of the first company.
	external = &documentType{code: "ZX", interval: "X1", transaction: "FB01", first: 1, account: "S", prefix: "A"}
	migrated = &documentType{code: "ZM", transaction: "FB01", account: "S"}
)

// totalShares is what the shares of the companies, and those of the types, add up to.
const totalShares = 10

// seriesKey names the documents of one company, type and fiscal year. For an interval,
// the year is its TOYEAR.
type seriesKey struct {
	company *company
	kind    *documentType
	year    int
}

func (k seriesKey) intervalKey() seriesKey {
	if !k.company.yearly {
		k.year = 9999
	}
	return k
}

// series is a stretch of document numbers. In the base data every position is a document,
// and they are spread evenly over some days. In the history a position is a slot.
type series struct {
	seriesKey
	first    int
	from, to int
	firstDay day
	days     int
	interval *interval // nil in the base data
	// firstSerial is where a series of the base data begins in its roster.
	firstSerial int
}

func (s *series) number(position int) string {
	return s.kind.prefix + digits(s.first+position, numberLen-len(s.kind.prefix))
}

// ledger holds the accounting documents.
type ledger struct {
	config     Config
	dice       dice
	master     master
	purchasing *purchasing
	postings   stream
	// series begins with the baseSeries of the base data.
	series     []*series
	baseSeries int
	live       map[seriesKey]*series
	intervals  map[seriesKey]*interval
	rosters    map[*documentType]*roster
	// recent holds the latest invoices, which payments prefer.
	recent []posting
	// clearings holds each clearing under its invoice and under its payment.
	clearings  map[posting]*clearing
	amendments amendments
}

func newLedger(c Config, m master, p *purchasing) *ledger {
	seed := dice(c.Seed)
	l := &ledger{
		config: c, dice: seed.roll(saltDocuments), master: m, purchasing: p,
		postings: stream{dice: seed.roll(saltPostings), start: c.Start.Unix(), perDay: c.PerDay},
		live:     map[seriesKey]*series{}, intervals: map[seriesKey]*interval{},
		rosters:   map[*documentType]*roster{customerInvoice: {}, invoiceReceipt: {}},
		clearings: map[posting]*clearing{}, amendments: amendments{byObject: map[object][]amendment{}},
	}
	l.addRegular(c.Size - l.addIrregular())
	l.baseSeries = len(l.series)
	for _, s := range l.series {
		if r := l.rosters[s.kind]; r != nil {
			r.addSeries(s)
		}
	}
	return l
}

func (l *ledger) firstDay() day { return dayOf(l.config.Start) - baseDays }

// addIrregular adds the documents that no level tells of, and returns their number:
// external ones, and migrated ones below, between and above the intervals.
func (l *ledger) addIrregular() int {
	c, first := companies[0], l.firstDay()
	year, total := c.fiscalYear(first), 0
	add := func(kind *documentType, number, count int) {
		days := int(c.yearStart(year+1) - first)
		l.series = append(l.series, &series{seriesKey: seriesKey{c, kind, year}, first: number, to: count, firstDay: first, days: days})
		total += count
	}
	if l.config.Size >= 10 {
		for _, number := range []int{4711, 3_000_000_000, 9_900_000_001} {
			add(migrated, number, 1)
		}
		add(external, external.first, 1+l.config.Size/100)
	}
	return total
}

// addRegular shares count documents among the companies, types and years.
func (l *ledger) addRegular(count int) {
	end, weight, given := dayOf(l.config.Start), 0, 0
	for _, c := range companies {
		for _, kind := range documentTypes {
			for from := l.firstDay(); from < end; {
				key := seriesKey{c, kind, c.fiscalYear(from)}
				days := int(min(c.yearStart(key.year+1), end) - from)
				weight += c.share * kind.share * days
				n := count*weight/(totalShares*totalShares*baseDays) - given
				v := l.interval(key)
				l.series = append(l.series, &series{seriesKey: key, first: v.number(0), to: n, firstDay: from, days: days})
				v.base += n
				given += n
				from += day(days)
			}
		}
	}
}

func (l *ledger) interval(key seriesKey) *interval {
	key = key.intervalKey()
	if l.intervals[key] == nil {
		l.intervals[key] = &interval{buffering: l.config.Buffering[accountingObject], first: key.kind.first}
	}
	return l.intervals[key]
}

// recentInvoices is how many of the latest invoices count as recent.
const recentInvoices = 100

func (l *ledger) dayOf(unix int64) day {
	return dayOf(time.Unix(unix, 0).In(l.config.Start.Location()))
}

// post enters one document, and now and then a payment after it.
func (l *ledger) post(e event) {
	c := companyAt(e.dice.below(0, totalShares))
	kind := byShare(documentTypes, e.dice.below(1, totalShares), func(t *documentType) int { return t.share })
	posted := l.dayOf(e.entered)
	// The old year stays open for the first ten days of the new one.
	if begin := c.yearStart(c.fiscalYear(posted)); posted < begin+10 && e.dice.percent(2, 30) {
		posted = begin - 1
	}
	p := l.enter(e, c, kind, posted)
	if r := l.rosters[kind]; r != nil {
		r.add(p)
	}
	if kind.account != "S" {
		l.recent = append(l.recent[max(len(l.recent)-recentInvoices+1, 0):], p)
	}
	if e.dice.percent(3, 60) {
		e.dice = e.dice.roll(4)
		l.pay(e)
	}
}

func (l *ledger) enter(e event, c *company, kind *documentType, posted day) posting {
	key := seriesKey{c, kind, c.fiscalYear(posted)}
	v := l.interval(key)
	i := v.draw(e)
	v.slots[i].posted = posted
	s := l.live[key]
	if s == nil {
		s = &series{seriesKey: key, first: v.number(0), from: i, interval: v}
		l.live[key], l.series = s, append(l.series, s)
	}
	s.from, s.to = min(s.from, i), max(s.to, i+1)
	return posting{s, i}
}

// numberRanges returns the internal intervals. Yearly ones are set up two years ahead.
func (l *ledger) numberRanges(at moment) []numberRange {
	var ranges []numberRange
	today := max(dayOf(at.now.In(at.start.Location())), dayOf(at.start))
	for _, c := range companies {
		from, to := 9999, 9999
		if c.yearly {
			from, to = c.fiscalYear(l.firstDay()), c.fiscalYear(today)+2
		}
		for _, kind := range internalTypes {
			for year := from; year <= to; year++ {
				v := l.intervals[seriesKey{c, kind, year}]
				if v == nil {
					v = &interval{first: kind.first}
				}
				ranges = append(ranges, numberRange{accountingObject, c.code, kind.interval, year, kind.first + intervalSpan - 1, v})
			}
		}
	}
	return ranges
}

// runs returns a run for each series. key arranges a document's key as the table has it.
func (l *ledger) runs(at moment, key func(dst []string, company, number, year string) []string,
	rows func([]Record, *document) []Record,
) []run {
	runs := make([]run, len(l.series))
	for i, s := range l.series {
		year := digits(s.year, 4)
		runs[i] = run{
			from: s.from, to: s.to,
			key: func(dst []string, position int) []string { return key(dst, s.company.code, s.number(position), year) },
			rows: func(dst []Record, position int) []Record {
				if p := (posting{s, position}); p.exists(at) {
					return rows(dst, l.document(p, at))
				}
				return dst
			},
		}
	}
	return runs
}

// each visits the documents that exist at a moment.
func (l *ledger) each(at moment, visit func(*document)) {
	for _, s := range l.series {
		for position := s.from; position < s.to; position++ {
			if p := (posting{s, position}); p.exists(at) {
				visit(l.document(p, at))
			}
		}
	}
}

// document returns a posting's document as it is, or will be, at a moment.
func (l *ledger) document(p posting, at moment) *document {
	d := &document{
		posting: p, ledger: l, seen: at, dice: l.dice.roll(p.company.index).roll(p.year).roll(p.first + p.position),
		number: p.number(p.position), fiscalYear: digits(p.year, 4), posted: p.postingDay(),
	}
	if p.interval == nil {
		d.entered = stamp{d.posted, 7*hour + d.dice.below(saltTime, 12*hour)}
	} else {
		d.entered = at.stamp(p.drawn())
	}
	return d
}

// byShare returns the choice into whose share n falls.
func byShare[T any](choices []T, n int, share func(T) int) T {
	for _, choice := range choices[:len(choices)-1] {
		if n -= share(choice); n < 0 {
			return choice
		}
	}
	return choices[len(choices)-1]
}
