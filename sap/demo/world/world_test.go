package world_test

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spile/sap/demo/world"
)

const day = 24 * time.Hour

var start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// system is a world whose clock the test sets.
type system struct {
	*world.World
	t   *testing.T
	now time.Time
}

func newSystem(t *testing.T, c world.Config) *system {
	t.Helper()
	s := &system{t: t, now: start}
	c.Now = func() time.Time { return s.now }
	var err error
	if s.World, err = world.New(c); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *system) fields(table string) []world.Field {
	s.t.Helper()
	fields, err := s.Fields(table)
	if err != nil {
		s.t.Fatal(err)
	}
	return fields
}

func (s *system) rows(table string) []world.Row {
	s.t.Helper()
	rows, err := s.Rows(table)
	if err != nil {
		s.t.Fatal(err)
	}
	return rows
}

// read returns the named fields of each row, in key order.
func (s *system) read(table string, names ...string) []world.Row {
	s.t.Helper()
	fields := s.fields(table)
	positions := make([]int, len(names))
	for i, name := range names {
		positions[i] = slices.IndexFunc(fields, func(f world.Field) bool { return f.Name == name })
	}
	var rows []world.Row
	err := s.Scan(world.Query{Table: table}, func(r world.Record) bool {
		row := make(world.Row, len(positions))
		for i, position := range positions {
			row[i] = r.Value(position)
		}
		rows = append(rows, row)
		return true
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return rows
}

// set returns the distinct values of the named fields, joined by slashes.
func (s *system) set(table string, names ...string) map[string]bool {
	s.t.Helper()
	set := map[string]bool{}
	for _, row := range s.read(table, names...) {
		set[strings.Join(row, "/")] = true
	}
	return set
}

// number reads digits or an amount, the latter in its smallest unit.
func (s *system) number(text string) int {
	s.t.Helper()
	n, err := strconv.Atoi(strings.Replace(text, ".", "", 1))
	if err != nil {
		s.t.Fatal(err)
	}
	return n
}

func TestEveryTableIsWellFormed(t *testing.T) {
	s := newSystem(t, world.Config{Size: 150, PerDay: 2, S4: true})
	s.now = start.Add(390 * day)
	for name := range s.set("DD02L", "TABNAME") {
		fields, rows := s.fields(name), s.rows(name)
		if len(rows) == 0 && name != "RFC_DB_OPT" && name != "NRIVSHADOW" && name != "BSAS" {
			t.Errorf("%s is empty", name)
		}
		keys := len(fields)
		if i := slices.IndexFunc(fields, func(f world.Field) bool { return !f.Key }); i >= 0 {
			keys = i
		}
		for i := 1; i < len(rows); i++ {
			if slices.CompareFunc(rows[i-1][:keys], rows[i][:keys], world.Text.Compare) >= 0 {
				t.Fatalf("%s: key %q comes before %q", name, rows[i-1][:keys], rows[i][:keys])
			}
		}
		for i, f := range fields {
			valid, seen := validator(f), map[string]bool{}
			for _, row := range rows {
				if !seen[row[i]] && !valid(row[i]) {
					t.Fatalf("%s-%s, %s %d, holds %q", name, f.Name, f.Type, f.Length, row[i])
				}
				seen[row[i]] = true
			}
		}
	}
}

var (
	digitsPattern  = regexp.MustCompile(`^\d*$`)
	decimalPattern = regexp.MustCompile(`^-?(\d+)\.?(\d*)$`)
)

func validator(f world.Field) func(string) bool {
	return func(value string) bool {
		switch kind := f.Kind(); {
		case value == world.Null:
			return !f.Key
		case f.Type == "CLNT":
			return value == world.Client
		case kind == world.Text:
			return world.Width(value) <= f.Length && !strings.HasSuffix(value, " ") && (f.Lowercase || value == strings.ToUpper(value))
		case kind == world.Digits || kind == world.Date || kind == world.Time:
			return digitsPattern.MatchString(value) && (len(value) == f.Length || value == "")
		case kind == world.Packed || kind == world.Integer:
			parts := decimalPattern.FindStringSubmatch(value)
			return parts != nil && len(parts[2]) == f.Decimals && len(parts[1]) <= f.Length-f.Decimals
		case kind == world.Raw:
			return len(value) == 2*f.Length
		default:
			return kind != 0
		}
	}
}

func TestWideTablesHaveTheirRealShape(t *testing.T) {
	s := newSystem(t, world.Config{S4: true})
	for table, want := range map[string][2]int{
		"BKPF": {115, 839}, "BSEG": {371, 2825}, "EKKO": {152, 1051}, "EKPO": {360, 2420},
		"CDHDR": {14, 192}, "CDPOS": {15, 774}, "ACDOCA": {360, 4000},
	} {
		var got [2]int
		for _, f := range s.fields(table) {
			got[0], got[1] = got[0]+1, got[1]+f.Length
			if f.RefTable != "" && !slices.ContainsFunc(s.fields(f.RefTable), func(r world.Field) bool { return r.Name == f.RefField }) {
				t.Errorf("%s-%s refers to %s-%s, which does not exist", table, f.Name, f.RefTable, f.RefField)
			}
		}
		if got != want {
			t.Errorf("%s has %v fields and characters, want %v", table, got, want)
		}
	}
}

func TestSizeIsTheNumberOfDocuments(t *testing.T) {
	for _, size := range []int{1, 9, 10, 777} {
		s := newSystem(t, world.Config{Size: size, PerDay: -1})
		s.now = start.Add(100 * day)
		if got := len(s.read("BKPF")); got != size {
			t.Errorf("size %d gives %d documents", size, got)
		}
	}
}

func TestDocumentsBalance(t *testing.T) {
	s := newSystem(t, world.Config{Size: 1000, S4: true})
	s.now = start.Add(30 * day)
	sums := map[string][3]int{}
	for _, row := range s.read("BSEG", "BUKRS", "BELNR", "GJAHR", "SHKZG", "DMBTR", "WRBTR") {
		key, sign := strings.Join(row[:3], "/"), map[string]int{"S": 1, "H": -1}[row[3]]
		sums[key] = [3]int{sums[key][0] + sign*s.number(row[4]), sums[key][1] + sign*s.number(row[5])}
	}
	for _, row := range s.read("ACDOCA", "RBUKRS", "BELNR", "GJAHR", "HSL") {
		key := strings.Join(row[:3], "/")
		sums[key] = [3]int{sums[key][0], sums[key][1], sums[key][2] + s.number(row[3])}
	}
	want := map[string][3]int{}
	for key := range s.set("BKPF", "BUKRS", "BELNR", "GJAHR") {
		want[key] = [3]int{}
	}
	if diff := cmp.Diff(want, sums); diff != "" || len(want) < 1500 {
		t.Errorf("of %d documents, these do not balance:\n%s", len(want), diff)
	}
}

func TestValuesAreInTheirCheckTables(t *testing.T) {
	s := newSystem(t, world.Config{Size: 600})
	s.now = start.Add(20 * day)
	for _, c := range [][2]string{{"BKPF", "BUKRS"}, {"BKPF", "BLART"}, {"BKPF", "WAERS"}, {"BKPF", "TCODE"}, {"BSEG", "LIFNR"},
		{"BSEG", "KUNNR"}, {"BSEG", "EBELN"}, {"EKKO", "LIFNR"}, {"EKPO", "MATNR"}, {"CDHDR", "TCODE"}, {"T001", "PERIV"}} {
		fields := s.fields(c[0])
		check := fields[slices.IndexFunc(fields, func(f world.Field) bool { return f.Name == c[1] })].CheckTable
		known := s.set(check, c[1])
		for value := range s.set(c[0], c[1]) {
			if value != "" && !known[value] {
				t.Errorf("%s-%s holds %q, which %s lacks", c[0], c[1], value, check)
			}
		}
	}
}

func TestFiscalPeriodsFollowTheVariant(t *testing.T) {
	s := newSystem(t, world.Config{Size: 500})
	s.now = start.Add(120 * day)
	periods := map[string]world.Row{}
	for _, row := range s.read("T009B", "PERIV", "BUMON", "POPER", "RELJR") {
		periods[row[0]+row[1]] = row
	}
	for _, row := range s.read("BKPF", "BUKRS", "BUDAT", "GJAHR", "MONAT") {
		year, period := s.number(row[1][:4]), s.number(row[1][4:6])
		if row[0] == "3000" {
			p := periods["V3"+row[1][4:6]]
			year, period = year+s.number(p[3]), s.number(p[2])
		}
		if year != s.number(row[2]) || period != s.number(row[3]) {
			t.Fatalf("%q belongs in %d, period %d", row, year, period)
		}
	}
}

func TestExtraTables(t *testing.T) {
	rows := []world.Row{{"100", "10"}, {"200", "1"}, {"100", "-3"}, {"100", "9"}}
	s := newSystem(t, world.Config{Missing: []string{"TCURX"}, Tables: []world.Table{{
		Name: "NRIV", Text: "Replaced", Rows: func() []world.Row { return rows },
		Fields: []world.Field{{Name: "MANDT", Type: "CLNT", Key: true}, {Name: "N", Type: "INT4", Key: true}},
	}}})
	if diff := cmp.Diff([]world.Row{{"100", "-3"}, {"100", "9"}, {"100", "10"}}, s.rows("NRIV")); diff != "" {
		t.Error(diff)
	}
	if texts := s.set("DD02V", "TABNAME", "DDTEXT"); !texts["NRIV/Replaced"] || s.set("DD02L", "TABNAME")["TCURX"] {
		t.Errorf("the dictionary lists %v", texts)
	}
	if _, err := s.Rows("TCURX"); !errors.Is(err, world.ErrNoTable) {
		t.Errorf("a missing table gives %v", err)
	}
	rows = []world.Row{{"100"}}
	if _, err := s.Rows("NRIV"); err == nil {
		t.Error("a short row was accepted")
	}
}

func TestInvalidConfigIsRefused(t *testing.T) {
	for _, c := range []world.Config{
		{Size: -1}, {Size: 1 << 30}, {PerDay: 1 << 30},
		{Buffering: map[string]world.Buffering{"NONE": world.Parallel}},
		{Buffering: map[string]world.Buffering{"RF_BELEG": "Q"}},
		{Tables: []world.Table{{Name: "Z", Fields: []world.Field{{Name: "A", Type: "TEXT", Length: 1}}}}},
		{Tables: []world.Table{{Name: "Z", Fields: []world.Field{{Name: "A", Type: "CHAR"}}}}},
	} {
		if _, err := world.New(c); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}

func TestTextIsOrderedByPaddedCodeUnits(t *testing.T) {
	sorted := []string{"\t", "", "A\x01", "A", "A B", "AB", "a", "ä", "🍁", "Ａ"}
	for i := 1; i < len(sorted); i++ {
		if world.Text.Compare(sorted[i-1], sorted[i]) >= 0 || world.Text.Compare(sorted[i], sorted[i-1]) <= 0 {
			t.Errorf("%q does not come before %q", sorted[i-1], sorted[i])
		}
	}
}
