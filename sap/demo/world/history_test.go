package world_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spile/sap/demo/world"
)

func (s *system) snapshot() map[string][]world.Row {
	s.t.Helper()
	return map[string][]world.Row{
		"BSEG": s.read("BSEG", "BUKRS", "BELNR", "GJAHR", "BUZEI", "DMBTR", "ZZ001"), "EKPO": s.read("EKPO", "EBELN", "EBELP", "NETWR", "AEDAT"),
		"CDHDR": s.rows("CDHDR"), "CDPOS": s.rows("CDPOS"), "NRIV": s.rows("NRIV"), "NRIVSHADOW": s.rows("NRIVSHADOW"),
		"BSAK": s.rows("BSAK"), "BSID": s.rows("BSID"), "VBAK": s.rows("VBAK"), "LIKP": s.rows("LIKP"), "LFBK": s.rows("LFBK"),
	}
}

func TestHistoryDependsOnlyOnSeedAndClock(t *testing.T) {
	at := start.Add(25*day + 7*time.Hour)
	direct, wandering := newSystem(t, world.Config{Seed: 7, Size: 50}), newSystem(t, world.Config{Seed: 7, Size: 50})
	other := newSystem(t, world.Config{Seed: 8, Size: 50})
	for _, days := range []time.Duration{1, 3, 2, 60} {
		wandering.now = start.Add(days * day)
		wandering.snapshot()
	}
	direct.now, wandering.now, other.now = at, at, at
	if diff := cmp.Diff(direct.snapshot(), wandering.snapshot()); diff != "" {
		t.Error(diff)
	}
	if cmp.Equal(direct.read("BSEG", "DMBTR"), other.read("BSEG", "DMBTR")) {
		t.Error("another seed gives the same amounts")
	}
}

func TestPostedAmountsNeverChange(t *testing.T) {
	s := newSystem(t, world.Config{Size: 50})
	fields := []string{"BUKRS", "BELNR", "GJAHR", "BUZEI", "DMBTR", "LIFNR", "EBELN", "MENGE"}
	s.now = start.Add(5 * day)
	early := s.set("BSEG", fields...)
	s.now = start.Add(90 * day)
	late := s.set("BSEG", fields...)
	for row := range early {
		if !late[row] {
			t.Errorf("%s has gone", row)
		}
	}
}

func TestItemsAreClearedAndSomeOpenedAgain(t *testing.T) {
	s := newSystem(t, world.Config{Size: 100})
	s.now = start.Add(10 * day)
	item := []string{"BUKRS", "BELNR", "GJAHR", "BUZEI", "AUGDT", "AUGBL", "LIFNR", "DMBTR"}
	before := s.set("BSAK", item[:4]...)
	s.now = start.Add(30 * day)
	indexed := s.set("BSIK", item...)
	maps.Copy(indexed, s.set("BSAK", item...))
	lines := map[string]bool{}
	for _, row := range s.read("BSEG", item...) {
		if row[6] != "" {
			lines[strings.Join(row, "/")] = true
		}
	}
	if diff := cmp.Diff(lines, indexed); diff != "" {
		t.Errorf("the vendors' lines differ from their index:\n%s", diff)
	}
	open := s.set("BSIK", item[:4]...)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(before)), func(key string) bool { return open[key] }) {
		t.Errorf("none of %d cleared items was opened again", len(before))
	}
}

func TestChangeDocumentsNameTheRowsThatCameAndWent(t *testing.T) {
	s := newSystem(t, world.Config{Size: 40})
	accounts := func() map[string]bool {
		keys := map[string]bool{}
		for _, row := range s.read("LFBK", "MANDT", "LIFNR", "BANKS", "BANKL", "BANKN") {
			keys[fmt.Sprintf("%s%-10s%-3s%-15s%s", row[0], row[1], row[2], row[3], row[4])] = true
		}
		return keys
	}
	known, first := s.set("CDHDR", "CHANGENR"), accounts()
	s.now = start.Add(40 * day)
	kinds, last := s.logged(known, start), accounts()
	for key := range first {
		if gone := kinds["LFBK/"+key] == "D"; gone == last[key] {
			t.Errorf("the account %s has the changes %q", key, kinds["LFBK/"+key])
		}
	}
	for key := range last {
		if made := kinds["LFBK/"+key] == "I"; made == first[key] {
			t.Errorf("the account %s has the changes %q", key, kinds["LFBK/"+key])
		}
	}
	if maps.Equal(first, last) {
		t.Error("no account was replaced")
	}
}

func TestYearEnd(t *testing.T) {
	s := newSystem(t, world.Config{Size: 200})
	s.now = start.Add(20 * day)
	oldYear := 0
	for _, row := range s.read("BKPF", "BUKRS", "GJAHR", "CPUDT") {
		if row[0] == "1000" && row[1] == "2025" && row[2] >= "20260101" {
			oldYear++
		}
	}
	documents, intervals := s.set("BKPF", "BUKRS", "BELNR", "GJAHR"), s.set("NRIV", "SUBOBJECT", "NRRANGENR", "TOYEAR", "NRLEVEL")
	if oldYear == 0 || !documents["1000/1900000000/2024"] || !documents["1000/1900000000/2025"] {
		t.Errorf("%d postings into the old year, or numbers do not repeat", oldYear)
	}
	if !intervals["1000/19/2028/00000000000000000000"] {
		t.Errorf("no unused interval for a coming year in %v", intervals)
	}
}

// orders returns each purchasing header and item under its table and TABKEY.
func (s *system) orders() map[string]string {
	s.t.Helper()
	rows := map[string]string{}
	for table, keys := range map[string]int{"EKKO": 2, "EKPO": 3} {
		for _, row := range s.rows(table) {
			rows[table+"/"+strings.Join(row[:keys], "")] = strings.Join(row, "/")
		}
	}
	return rows
}

// logged returns the kinds of change that the documents outside known
// record for each row, and adds those documents to known.
func (s *system) logged(known map[string]bool, since time.Time) map[string]string {
	s.t.Helper()
	fresh := map[string]bool{}
	for _, row := range s.read("CDHDR", "CHANGENR", "UDATE", "UTIME") {
		if known[row[0]] {
			continue
		}
		at, err := time.ParseInLocation("20060102150405", row[1]+row[2], s.now.Location())
		if err != nil || !at.After(since) || at.After(s.now) {
			s.t.Fatalf("change %q appeared between %v and %v (%v)", row, since, s.now, err)
		}
		fresh[row[0]] = true
	}
	kinds := map[string]string{}
	for _, row := range s.read("CDPOS", "CHANGENR", "TABNAME", "TABKEY", "CHNGIND") {
		if fresh[row[0]] {
			kinds[row[1]+"/"+row[2]] += row[3]
		}
	}
	maps.Copy(known, fresh)
	return kinds
}

func TestEveryChangeLeavesAChangeDocument(t *testing.T) {
	s := newSystem(t, world.Config{Seed: 1, Size: 40})
	s.now = start.In(time.FixedZone("west", -8*60*60))
	known, before := s.set("CDHDR", "CHANGENR"), s.orders()
	deleted, remade, changed := map[string]bool{}, 0, 0
	for range 40 {
		since := s.now
		s.now = s.now.Add(5 * time.Hour)
		after, kinds := s.orders(), s.logged(known, since)
		for key, was := range before {
			switch is, exists := after[key]; {
			case !exists && (strings.HasPrefix(key, "EKKO") || !strings.ContainsAny(kinds[key], "DE")):
				t.Fatalf("%s has gone, with the changes %q", key, kinds[key])
			case !exists:
				deleted[key] = true
			case is != was && kinds[key] == "":
				t.Fatalf("%s changed silently", key)
			case is != was:
				changed++
			}
		}
		for key := range after {
			// Only an order of interval 45 may be made without a change document.
			if silent := strings.HasPrefix(key[8:], "45") && before["EKKO/"+key[5:18]] == ""; before[key] == "" && !silent && !strings.Contains(kinds[key], "I") {
				t.Fatalf("%s appeared silently", key)
			}
			if before[key] == "" && deleted[key] {
				remade++
			}
		}
		before = after
	}
	if kinds := s.set("CDPOS", "CHNGIND"); changed == 0 || remade == 0 || !kinds["D"] || !kinds["E"] {
		t.Errorf("%d changes, %d items made again, kinds %v", changed, remade, kinds)
	}
}

// numbering is what an observer of interval 45 learns, looking every four hours.
type numbering struct {
	level, lost, belowLevel, unshadowed, shadows int
	steps                                        map[int]bool
	longestWait                                  time.Duration
}

func observe(t *testing.T, b world.Buffering) numbering {
	s := newSystem(t, world.Config{Seed: 3, Size: 40, Buffering: map[string]world.Buffering{"EINKBELEG": b}})
	n := numbering{level: s.level(), steps: map[int]bool{}}
	known, covered := s.set("EKKO", "EBELN"), map[int]time.Time{}
	var open []world.Row
	for range 70 * 6 {
		s.now = s.now.Add(4 * time.Hour)
		level := s.level()
		for number := n.level + 1; number <= level; number++ {
			covered[number] = s.now
		}
		for _, row := range s.read("EKKO", "EBELN") {
			if known[row[0]] || row[0] >= "46" {
				continue
			}
			number := s.number(row[0])
			if number > level {
				t.Fatalf("order %d is above the level %d", number, level)
			}
			wait := s.now.Sub(covered[number])
			if level == n.level {
				n.belowLevel++
			}
			if wait > day && !slices.ContainsFunc(open, func(r world.Row) bool { return r[0] <= row[0] && row[0] <= r[1] }) {
				n.unshadowed++
			}
			known[row[0]], n.longestWait = true, max(n.longestWait, wait)
			delete(covered, number)
		}
		// Blocks stay in view for twelve hours, since a late commit may outlast its block.
		open = slices.DeleteFunc(open, func(r world.Row) bool { return r[2] < s.now.Add(-12*time.Hour).Format(time.DateTime) })
		for _, row := range s.read("NRIVSHADOW", "OBJECT", "FROMNUMBER", "TONUMBER") {
			if row[0] == "EINKBELEG" {
				open = append(open, world.Row{row[1], row[2], s.now.Format(time.DateTime)})
				n.shadows++
			}
		}
		n.steps[(level-n.level)%10], n.level = true, level
	}
	for _, at := range covered {
		if s.now.Sub(at) > 25*day {
			n.lost++
		}
	}
	return n
}

func (s *system) level() int {
	s.t.Helper()
	for _, row := range s.read("NRIV", "OBJECT", "NRRANGENR", "NRLEVEL") {
		if row[0] == "EINKBELEG" && row[1] == "45" {
			return s.number(row[2])
		}
	}
	s.t.Fatal("interval 45 is missing")
	return 0
}

func TestUnbufferedNumbersAppearWithinHoursOrNever(t *testing.T) {
	n := observe(t, world.Unbuffered)
	if !n.steps[1] || n.longestWait == 0 || n.longestWait > 8*time.Hour || n.lost == 0 || n.shadows > 0 {
		t.Errorf("%+v", n)
	}
}

func TestBufferedNumbersAppearDaysAfterTheLevel(t *testing.T) {
	for _, b := range []world.Buffering{world.MainMemory, world.Parallel} {
		n := observe(t, b)
		if len(n.steps) != 1 || !n.steps[0] || n.belowLevel == 0 || n.lost == 0 || n.longestWait < 5*day || n.longestWait > 25*day {
			t.Errorf("buffering %s: %+v", b, n)
		}
		if parallel := b == world.Parallel; parallel != (n.shadows > 0) || parallel != (n.unshadowed == 0) {
			t.Errorf("buffering %s shows the wrong blocks in NRIVSHADOW: %+v", b, n)
		}
	}
}
