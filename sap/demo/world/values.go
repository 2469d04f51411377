package world

import (
	"strconv"
	"time"
)

// dice is a stateless source of chance: the same dice and salt always give the same result.
type dice uint64

func (d dice) roll(salt int) dice {
	x := uint64(d) + uint64(salt+1)*0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return dice(x ^ x>>31)
}

// below returns a number from 0 up to, but not including, n.
func (d dice) below(salt, n int) int { return int(uint64(d.roll(salt)) % uint64(n)) }

func (d dice) percent(salt, p int) bool { return d.below(salt, 100) < p }

func pick[T any](d dice, salt int, choices []T) T { return choices[d.below(salt, len(choices))] }

// Each part of the world rolls the seed with a salt of its own.
const (
	saltDocuments = iota
	saltPostings
	saltOrders
	saltPurchases
	saltVendors
	saltCustomers
	saltMaterials
	saltSales
)

const (
	hour      = 60 * 60
	wholeDay  = 24 * hour
	baseDays  = 730
	never     = 1<<63 - 1
	always    = -never
	noDate    = "00000000"
	numberLen = 10
)

// day is a calendar date, counted from 1970.
type day int

func dayOf(t time.Time) day { return date(t.Date()) }

func date(year int, month time.Month, d int) day {
	return day(time.Date(year, month, d, 0, 0, 0, 0, time.UTC).Unix() / wholeDay)
}

func (d day) time() time.Time { return time.Unix(int64(d)*wholeDay, 0).UTC() }

// String returns the date as YYYYMMDD.
func (d day) String() string {
	year, month, n := d.time().Date()
	return digits(year*10000+int(month)*100+n, 8)
}

// stamp is a reading of a wall clock.
type stamp struct {
	day    day
	second int
}

func (s stamp) clock() string {
	return digits(s.second/hour*10000+s.second/60%60*100+s.second%60, 6)
}

// moment is the time at which a read sees the world.
type moment struct {
	now, start time.Time
}

func (m moment) sees(unix int64) bool { return unix <= m.now.Unix() }

// stamp dates an event in the clock's location. The base data keeps the start's
// location, so that it is the same on every machine.
func (m moment) stamp(unix int64) stamp {
	location := m.now.Location()
	if unix <= m.start.Unix() {
		location = m.start.Location()
	}
	t := time.Unix(unix, 0).In(location)
	h, minute, second := t.Clock()
	return stamp{dayOf(t), h*hour + minute*60 + second}
}

// digits pads n, which is not negative, with zeros to at most 20 places.
func digits(n, width int) string {
	var b [20]byte
	for i := width - 1; i >= 0; i-- {
		b[i] = byte('0' + n%10)
		n /= 10
	}
	return string(b[:width])
}

// decimal writes n with its last places digits behind the point.
func decimal(n, places int) string {
	var b [40]byte
	i, rest := len(b), max(n, -n)
	for written := 0; rest > 0 || written <= places; written++ {
		if written == places && places > 0 {
			i--
			b[i] = '.'
		}
		i--
		b[i] = byte('0' + rest%10)
		rest /= 10
	}
	if n < 0 {
		i--
		b[i] = '-'
	}
	return string(b[i:])
}

func numbered(prefix string, n int) string { return prefix + strconv.Itoa(n) }

// when returns value if the condition holds, else a blank.
func when(condition bool, value string) string {
	if condition {
		return value
	}
	return ""
}
