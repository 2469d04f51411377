package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"spile/sap/demo"
	"spile/sap/demo/world"
)

func TestWideTablesArriveWholeThroughEveryModule(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		options  demo.Options
		settings string
		warning  string
	}{
		"generation 1":       {options: demo.Options{Generation: 1}},
		"generation 2":       {options: demo.Options{Generation: 2, BlockList: true}},
		"generation 3":       {},
		"Data Services":      {settings: "read_module = '/sapds/rfc_read_table2'"},
		"module missing":     {demo.Options{Missing: []string{"/SAPDS/RFC_READ_TABLE2"}}, "read_module = '/SAPDS/RFC_READ_TABLE2'", "SAP has no module"},
		"no interface probe": {demo.Options{Generation: 2, Denied: []string{"RFC_GET_FUNCTION_INTERFACE"}}, "", "oldest, slower form"},
		"bare system":        {options: demo.Options{Missing: []string{"DD02V", "NRIV"}, Denied: []string{"RFC_SYSTEM_INFO", "DD02T"}}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.options, "page_rows = 70", c.settings)
			tables := []string{"BSEG", "CDPOS", "MARA", "/BIC/AZSALES00", "ZV_COMPANY", "T000"}
			s.pkg("[tables.'" + strings.Join(tables, "']\n[tables.'") + "']")
			s.contains(strings.Join(s.run().Warnings(), "\n"), c.warning)
			results := s.results()
			for _, name := range tables {
				fields, err := s.sap.World().Fields(name)
				s.must(err)
				if len(results[name]) == 0 || len(results[name][0]) != len(fields) {
					t.Fatalf("%s has %d rows, or lacks some of its %d fields", name, len(results[name]), len(fields))
				}
				s.same(results[name], name, s.truth(name))
			}
		})
	}
}

const withoutExtremes = "[filters.Id]\ntype = 'fixed'\ncondition = 'not-in'\nvalues = ['largest', 'smallest']\n"

func TestEveryABAPType(t *testing.T) {
	t.Parallel()
	floating := []string{"F_FLTP", "F_D16D", "F_D34D", "F_D16N", "F_D34N", "F_D16R", "F_D34R"}
	for generation, source := range map[int]string{1: "ZTYPES_FLAT", 2: "ZTYPES", 3: "ZTYPES"} {
		s := newSite(t, demo.Options{Generation: generation})
		exclude := map[int]string{1: "exclude = ['F_RAW', 'F_STAMPL']"}[generation]
		s.pkg(withoutExtremes + "[tables.types]\nsource = '" + source + "'\nfilters = [{ filter = 'Id', field = 'ID' }]\n" + exclude)
		run := s.run()
		got := s.results()["types"]
		plain := where(got, func(r row) bool { return r["ID"] == "PLAIN" })[0]
		if want := []string{"1.5", "1234.50", "1234.5"}; !slices.Equal(want, []string{plain["F_FLTP"], plain["F_D16D"], plain["F_D34N"]}) {
			t.Errorf("generation %d: the floating-point numbers of %v are not %v", generation, plain, want)
		}
		for _, r := range got {
			for _, name := range floating {
				delete(r, name)
			}
		}
		s.same(got, source, where(s.truth(source), func(r row) bool { return !strings.HasSuffix(r["ID"], "EST") }))

		record := table(run, "types")
		listed, err := os.ReadFile(filepath.Join(s.dir, record.ImpossibleFile))
		s.must(err)
		s.contains(fmt.Sprint(record.Impossible), "MANDT=100, ID=A|B F_DATS 20260231")
		s.contains(string(listed), `"raw":"20260231"`)
		s.contains(strings.Join(run.Warnings(), "\n"), "rounds floating-point numbers", "F_FLTP", "impossible dates")
	}
}

func TestValuesThatCannotArriveWholeFailTheirTable(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		generation int
		table      string
		words      []string
	}{
		{1, "[tables.ZTYPES_FLAT]\nfields = ['F_CURR']", []string{"table ZTYPES_FLAT", "field F_CURR", "EST: the value overflowed to \"*"}},
		{2, "[tables.ZTYPES_FLAT]\nfields = ['F_CURR']", []string{"field F_CURR", "ID=SMALLEST", "overflowed"}},
		{3, "[tables.ZTYPES]\nfields = ['F_D16N']", []string{"field F_D16N", "ID=LARGEST", "may have been rounded"}},
		{1, "[tables.TSTC]", []string{"cannot deliver the field CINFO whole", "exclude"}},
		{3, "[tables.ZLONGRAW]", []string{"cannot deliver the field CLUSTD whole"}},
		{1, "[tables.ZTYPES]\nfields = ['F_CHAR']", []string{"cannot read a table that has a string field"}},
		{3, "[tables.RFC_DB_OPT]", []string{"is a structure"}},
	} {
		s := newSite(t, demo.Options{Generation: c.generation})
		s.pkg(c.table)
		s.fails(c.words...)
		if results := s.results(); len(results) > 0 {
			t.Errorf("%q left a result", c.table)
		}
	}
}

func TestAwkwardFilterValues(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Size: 400})
	values := []string{"O'Neil", "TOP LEFT CORNER", "a|b", "%"}
	var text string
	for i, value := range values {
		text += fmt.Sprintf("[filters.f%d]\ntype = 'fixed'\ncondition = 'equal'\nvalues = %q\n"+
			"[tables.t%[1]d]\nsource = 'LFA1'\nfilters = [{ filter = 'f%[1]d', field = 'NAME1' }]\n", i, value)
	}
	s.pkg(text + "[filters.x]\ntype = 'fixed'\ndata_type = 'numeric'\ncondition = 'greater'\nvalues = 2500\n" +
		"[tables.'/BIC/X']\nsource = '/bic/azsales00'\nfilters = [{ filter = 'x', field = '/bic/x' }]")
	s.run()
	results := s.results()
	for i, value := range values {
		want := where(s.truth("LFA1"), func(r row) bool { return r["NAME1"] == value })
		if len(want) == 0 {
			t.Fatalf("no vendor is named %s", value)
		}
		s.same(results[fmt.Sprint("t", i)], "LFA1", want)
	}
	s.same(results["/BIC/X"], "/BIC/AZSALES00", where(s.truth("/BIC/AZSALES00"), func(r row) bool {
		return len(r["/BIC/X"]) == 4 && r["/BIC/X"] > "2500"
	}))
	if hits := s.sap.Stats().GuardHits; hits > 0 {
		t.Errorf("%d conditions were logged as suspect", hits)
	}
}

func TestFiscalYearOnADateFollowsTheVariant(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Size: 300})
	s.pkg("[filters.Year]\ntype = 'fiscal-year'\ndefault = 'current-1'\n[tables.BKPF]\nfields = ['BUDAT']\nfilters = [{ filter = 'Year', field = 'BUDAT' }]")
	for variant, days := range map[string][2]string{"K4": {"20250101", "20251231"}, "V3": {"20240401", "20250331"}} {
		s.task("fiscal_year_variant = '" + variant + "'")
		s.reload()
		s.same(s.results()["BKPF"], "BKPF", where(s.truth("BKPF"), func(r row) bool { return r["BUDAT"] >= days[0] && r["BUDAT"] <= days[1] }))
	}
	s.task("fiscal_year_variant = 'XX'")
	s.fails("no fiscal year variant XX")
}

func TestRowsThatChangeBetweenColumnGroupsAreReadAgain(t *testing.T) {
	t.Parallel()
	wide := newFixture("ZWIDE", key(char("ID", 4)), char("A", 300), char("B", 300))
	var changes atomic.Pointer[func(call int64)]
	var calls atomic.Int64
	s := newSite(t, demo.Options{Tables: tablesOf(wide), Fault: func(call demo.Call) demo.Fault {
		if slices.Contains(call.Fields, "B") {
			(*changes.Load())(calls.Add(1))
		}
		return demo.NoFault
	}})
	s.pkg("[tables.ZWIDE]\nstrategy = 'overwrite'")

	wide.set("1,a1,b1", "2,a2,b2", "3,a3,b3")
	changes.Store(new(func(int64) { wide.set("0,a0,b0", "2,a2,b2", "3,a3,b3") }))
	s.run()
	s.same(s.results()["ZWIDE"], "ZWIDE", s.truth("ZWIDE"))

	changes.Store(new(func(call int64) { wide.set(fmt.Sprintf("%d,a,b", call)) }))
	s.fails("table ZWIDE", "changed between its calls")
}

func TestPagesShrinkWhenSAPRunsOutOfMemory(t *testing.T) {
	t.Parallel()
	s := newSite(t, demo.Options{Size: 900, Fault: func(call demo.Call) demo.Fault {
		if call.Table == "BKPF" && call.RowCount > 500 {
			return demo.Dump
		}
		return demo.NoFault
	}})
	s.pkg("[tables.BKPF]\nfields = ['BLART']")
	s.run()
	s.same(s.results()["BKPF"], "BKPF", s.truth("BKPF"))
}

func TestSmartExtractionEqualsAPlainRead(t *testing.T) {
	t.Parallel()
	own := newFixture("ZOWN", key(world.Field{Name: "NR", Type: "CHAR", Length: 10, DataElement: "ZNR"})).set("", "0000000001", "4500000000", "ZZ")
	for generation := 1; generation <= 3; generation += 2 {
		s := newSite(t, demo.Options{Generation: generation, Tables: tablesOf(own)}, "page_rows = 25\nnumber_range_objects = { znr = 'einkbeleg' }")
		s.pkg("[tables.BKPF]\nfields = ['BLART']\n[tables.ZOWN]\n[tables.T001]")
		groups := s.plan().Systems[0].Groups
		s.contains(fmt.Sprint(groups[0].Tables[0].Notes), "Smart Extraction: BELNR is read in", "RF_BELEG")
		s.contains(fmt.Sprint(groups[1].Tables[0].Notes), "Smart Extraction: NR is read in", "EINKBELEG")
		s.contains(fmt.Sprint(groups[2].Tables[0].Notes), "no Smart Extraction: no key field has a data element")
		if read := s.sap.Stats().ByTable; read["BKPF"]+read["ZOWN"]+read["T001"] > 0 {
			t.Errorf("the plan read business data: %v", read)
		}
		s.run()
		intervals := s.truth("NRIV")
		outside := where(s.truth("BKPF"), func(document row) bool {
			return !slices.ContainsFunc(intervals, func(i row) bool {
				return i["OBJECT"] == "RF_BELEG" && i["FROMNUMBER"] <= document["BELNR"] && document["BELNR"] <= i["TONUMBER"]
			})
		})
		if len(outside) == 0 {
			t.Fatal("no document lies outside the intervals")
		}
		results := s.results()
		s.same(results["BKPF"], "BKPF", s.truth("BKPF"))
		s.same(results["ZOWN"], "ZOWN", s.truth("ZOWN"))
	}
	s := newSite(t, demo.Options{Denied: []string{"NRIV"}})
	s.pkg("[tables.BSEG]\nfields = ['DMBTR']")
	g := s.plan().Systems[0].Groups[0]
	s.contains(fmt.Sprint(g.Tables[0].Notes), "no Smart Extraction", "not authorized to read table NRIV")
	s.contains(fmt.Sprint(g.Warnings), "BSEG is a cluster table", "leading key BUKRS")
}

func TestSmartExtractionCutsOnlyWhereFiltersReach(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ last, note string }{
		{"1899999999", "the values of BELNR lie within one interval of RF_BELEG"},
		{"1900000005", "BELNR is read in 2 parts"},
	} {
		const first = "1800000000"
		s := newSite(t, demo.Options{})
		s.pkg(fmt.Sprintf("[filters.f]\ntype = 'fixed'\ncondition = 'between'\nvalues = [%q, %q]\n"+
			"[tables.BKPF]\nfields = ['BLART']\nfilters = [{ filter = 'f', field = 'BELNR' }]", first, c.last))
		s.contains(fmt.Sprint(s.plan().Systems[0].Groups[0].Tables[0].Notes), c.note)
		s.run()
		s.same(s.results()["BKPF"], "BKPF", where(s.truth("BKPF"), func(r row) bool { return first <= r["BELNR"] && r["BELNR"] <= c.last }))
	}
}

// TestRecordedReply replays FIELDS and DATA of a read of T000 that was recorded
// on an SAP trial system. It is not part of this repository; SPILE_SAMPLES names its folder.
func TestRecordedReply(t *testing.T) {
	t.Parallel()
	folder := os.Getenv("SPILE_SAMPLES")
	if folder == "" {
		folder = filepath.Join("..", "..", "..", "shared", "samples")
	}
	content, err := os.ReadFile(filepath.Join(folder, "rfc", "t000_pipe_delimiter.json"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the recorded reply is absent")
	}
	var recorded struct{ FIELDS, DATA []map[string]string }
	if err = errors.Join(err, json.Unmarshal(content, &recorded)); err != nil {
		t.Fatal(err)
	}
	// The demo system supplies the dictionary, which was not recorded.
	dictionary, names := world.Table{Name: "T000", Rows: func() []world.Row { return nil }}, []string{}
	for i, f := range recorded.FIELDS {
		field := world.Field{Name: f["FIELDNAME"], Key: i == 0, Type: map[string]string{"C": "CHAR", "D": "DATS"}[f["TYPE"]]}
		if _, err := fmt.Sscanf(f["LENGTH"], "%d", &field.Length); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			field.Type = "CLNT"
		}
		dictionary.Fields, names = append(dictionary.Fields, field), append(names, field.Name)
	}
	s := newSite(t, demo.Options{Tables: []world.Table{dictionary}})
	replay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, err := io.ReadAll(r.Body)
		if err != nil || !strings.Contains(string(request), "<QUERY_TABLE>T000<") {
			r.Body = io.NopCloser(strings.NewReader(string(request)))
			s.sap.Handler().ServeHTTP(w, r)
			return
		}
		fmt.Fprintf(w, `<SOAP-ENV:Envelope xmlns:SOAP-ENV="http://schemas.xmlsoap.org/soap/envelope/"><SOAP-ENV:Body>`+
			`<urn:RFC_READ_TABLE.Response xmlns:urn="urn:sap-com:document:sap:rfc:functions"><DATA>%s</DATA><FIELDS>%s</FIELDS>`+
			`</urn:RFC_READ_TABLE.Response></SOAP-ENV:Body></SOAP-ENV:Envelope>`, asItems(recorded.DATA), asItems(recorded.FIELDS))
	}))
	defer replay.Close()
	s.connect(replay.URL)
	s.pkg("[tables.T000]")
	s.run()

	// No value of this reply holds the delimiter, so splitting at it is a second way to read it.
	var want []row
	for _, line := range recorded.DATA {
		r := row{}
		for i, value := range strings.Split(line["WA"], "|") {
			r[names[i]] = strings.ReplaceAll(strings.TrimRight(value, " "), "00000000", null)
		}
		want = append(want, r)
	}
	if diff := cmp.Diff(want, s.results()["T000"]); diff != "" || len(want) != 2 || len(want[1]) != 17 {
		t.Errorf("of %d rows (-recorded +destination):\n%s", len(want), diff)
	}
}

func asItems(rows []map[string]string) (xml string) {
	for _, r := range rows {
		xml += "<item>"
		for name, value := range r {
			xml += "<" + name + ">" + value + "</" + name + ">"
		}
		xml += "</item>"
	}
	return xml
}
