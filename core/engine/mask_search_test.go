package engine_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"

	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/duck"
	"spile/core/project"
	"spile/core/record"
	"spile/core/runner"
	"spile/sap/demo"
)

// search looks for the word SECRET, which every personal value of these tests
// holds, in all files that a site's runs write. It looks while they run too,
// since the spool is gone afterwards.
type search struct {
	*site
	temp string

	mu sync.Mutex
	// found holds the kinds of file in which the word was.
	found map[string]bool
}

const secret = "SECRET"

// newSearch makes the site's runs search at each page that they read, and before they publish.
func newSearch(t *testing.T, s *site) *search {
	x := &search{site: s, temp: s.tempDir(), found: map[string]bool{}}
	for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
		t.Setenv(name, x.temp)
	}
	for i := range s.connectors.Sources {
		open := s.connectors.Sources[i].Open
		s.connectors.Sources[i].Open = func(config connect.Config) (connect.Source, error) {
			config.Slots = searchingSlots{config.Slots, x}
			return open(config)
		}
	}
	i := slices.IndexFunc(s.connectors.Destinations, func(c connect.Connector[connect.Destination]) bool { return c.Type == "duckdb" })
	open := s.connectors.Destinations[i].Open
	s.connectors.Destinations[i].Open = func(config connect.Config) (connect.Destination, error) {
		d, err := open(config)
		scanner, _ := d.(connect.Scanner)
		return searchingDestination{d, scanner, x}, err
	}
	return x
}

type searchingSlots struct {
	connect.Slots
	*search
}

func (s searchingSlots) Acquire(ctx context.Context) (func() error, error) {
	s.look(false)
	return s.Slots.Acquire(ctx)
}

type searchingDestination struct {
	connect.Destination
	connect.Scanner
	search *search
}

func (d searchingDestination) Publish(ctx context.Context, group connect.Group) ([]connect.Outcome, error) {
	d.search.look(false)
	return d.Destination.Publish(ctx, group)
}

// look reads every file but the project's own. Only while nothing runs does it
// open databases, and must every file be whole.
func (x *search) look(idle bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, root := range []string{x.dir, x.temp} {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // files come and go meanwhile
			kind := filepath.Ext(path)
			if err != nil || entry.IsDir() || kind == ".toml" || kind == ".duckdb" && !idle {
				return nil //nolint:nilerr // as above
			}
			text, err := searchable(path)
			if idle {
				x.must(err)
			}
			x.found[kind] = x.found[kind] || strings.Contains(text, secret)
			return nil
		})
	}
}

// kinds returns the endings of the files that held a clear value.
func (x *search) kinds() []string {
	x.look(true)
	found := maps.Clone(x.found)
	maps.DeleteFunc(found, func(_ string, has bool) bool { return !has })
	return slices.Sorted(maps.Keys(found))
}

// searchable returns a file's bytes, and then its values if they may be compressed.
func searchable(path string) (string, error) {
	raw, err := os.ReadFile(path)
	values := ""
	switch {
	case err != nil:
	case filepath.Ext(path) == ".parquet":
		values, err = parquetValues(raw)
	case filepath.Ext(path) == ".duckdb":
		values, err = duckValues(path)
	case filepath.Ext(path) == ".journal":
		values, err = journalValues(raw)
	}
	return string(raw) + values, err
}

// journalValues unpacks the body of each frame, and so goes by nothing that the journal would leave out.
func journalValues(raw []byte) (text string, err error) {
	const prefix = 12
	for len(raw) > 0 {
		if len(raw) < prefix {
			return text, io.ErrUnexpectedEOF
		}
		from := prefix + int(binary.LittleEndian.Uint32(raw[4:]))
		to := from + int(binary.LittleEndian.Uint32(raw[8:]))
		if to > len(raw) {
			return text, io.ErrUnexpectedEOF
		} else if to > from {
			body, err := s2.Decode(nil, raw[from:to])
			if err != nil {
				return text, err
			}
			text += string(body)
		}
		raw = raw[to:]
	}
	return text, nil
}

func parquetValues(raw []byte) (string, error) {
	file, err := parquet.OpenFile(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return "", err
	}
	reader, rows := parquet.NewReader(file), make([]parquet.Row, file.NumRows())
	if n, err := reader.ReadRows(rows); n < len(rows) {
		return "", fmt.Errorf("read %d of %d rows: %w", n, len(rows), err)
	}
	var text strings.Builder
	for _, row := range rows {
		for _, v := range row {
			text.WriteString(v.String())
		}
	}
	return text.String(), reader.Close()
}

func duckValues(path string) (_ string, err error) {
	ctx := context.Background()
	db, err := duck.Open(path + ".search")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := db.Exec(ctx, "ATTACH "+duck.Literal(path)+" AS searched (READ_ONLY)"); err != nil {
		return "", err
	}
	tables, err := db.Strings(ctx, "SELECT schema_name, table_name FROM duckdb_tables()")
	var text strings.Builder
	for _, table := range tables {
		rows, err := db.Strings(ctx, fmt.Sprintf("SELECT whole::VARCHAR FROM searched.%s.%s AS whole", duck.Name(table[0]), duck.Name(table[1])))
		if err != nil {
			return "", err
		}
		fmt.Fprint(&text, rows)
	}
	return text.String(), err
}

// maskedAndNot runs a history twice, and expects clear values in the kinds of
// file without masking, and in no file with it.
func maskedAndNot(t *testing.T, kinds string, history func(t *testing.T, task string) *search) {
	t.Run("clear", func(t *testing.T) {
		got := history(t, "").kinds()
		if slices.ContainsFunc(strings.Fields(kinds), func(kind string) bool { return !slices.Contains(got, kind) }) {
			t.Errorf("the search finds clear values only in files of the kinds %s, want %s", got, kinds)
		}
	})
	t.Run("masked", func(t *testing.T) {
		if got := history(t, masking).kinds(); len(got) > 0 {
			t.Errorf("clear values are in files of the kinds %s", got)
		}
	})
}

func TestNoFileOfAMaskedRunHoldsAClearValue(t *testing.T) {
	maskedAndNot(t, ".duckdb .html .json .jsonl .out .parquet", func(t *testing.T, task string) *search {
		s := newStaff(t, task)
		x := newSearch(t, s.site)
		s.run()
		s.people.set("SECRET-A,SECRET-Ann,20260231", "SECRET-C,SECRET-Cy,20260101")
		s.leavers.set("SECRET-B", "SECRET-C")
		s.keepEvidence(s.run())
		s.people.set("SECRET-A,SECRET-Anne,20260101", "SECRET-D,SECRET-Di,20260101")
		found, err := s.runner().Verify(t.Context(), "t", runner.VerifyOptions{Limit: 10})
		s.must(err)
		shown, err := json.Marshal(found)
		s.must(err)
		s.write("verified.out", string(shown))
		s.keepEvidence(s.repaired(found, 0))
		s.people.set("SECRET-A,SECRET-Ann,20260101", "SECRET-A,SECRET-Other,20260101")
		s.keepEvidence(s.fails("ZPEOPLE"))
		return x
	})
}

func TestNoFileOfAMaskedRunThatBreaksOffHoldsAClearValue(t *testing.T) {
	const odata = "connection = 'odata'\n[tables.ZPEOPLE]\nsource = '" + demo.TestV4 + "ZPEOPLE'\n"
	for name, c := range map[string]struct {
		pkg string
		// key is the start of the values of ID, and resumes whether pages are kept under masking.
		key     string
		resumes bool
	}{
		"a field":          {"[tables.ZPEOPLE]\npersonal = ['NAME']", "", true},
		"the key":          {"[tables.ZPEOPLE]\npersonal = ['ID', 'NAME']", secret, false},
		"an OData field":   {odata + "personal = ['NAME']", "", true},
		"the declared key": {odata + "personal = ['ID', 'NAME']\nkey = ['NUMBER']", secret, false},
	} {
		t.Run(name, func(t *testing.T) {
			maskedAndNot(t, ".journal", func(t *testing.T, task string) *search {
				people := newFixture("ZPEOPLE", key(char("ID", 12)), char("NUMBER", 2), char("NAME", 20))
				var rows []string
				for i := range 60 {
					rows = append(rows, fmt.Sprintf("%s%02d,%02[2]d,SECRET-%[2]d", c.key, i))
				}
				var calls atomic.Int64
				var fault demo.Fault
				s := newSite(t, demo.Options{Tables: tablesOf(people.set(rows...)), OData: demo.ODataOptions{PageSize: 2}, Fault: func(call demo.Call) demo.Fault {
					if call.Table == "ZPEOPLE" && call.RowCount+len(call.SkipToken) > 0 && calls.Add(1) > 4 {
						return fault
					}
					return demo.NoFault
				}})
				system := systemAt("SAP", s.sap.URL(), "page_rows = 4", "slots = 1", "retries = 0", "outage_wait = '0s'")
				if strings.HasPrefix(c.pkg, odata) {
					system = strings.Replace(system, "'rfc'", "'odata'", 1)
				}
				s.write("spile.toml", system+localDestination)
				s.pkg(c.pkg)
				s.task(task)
				x := newSearch(t, s)
				for _, fault = range []demo.Fault{demo.HTMLPage, demo.CutShort, demo.Dump, demo.DropConnection} {
					calls.Store(0)
					s.expect(s.try(t.Context(), runner.Options{Anew: true}), record.Failed)
					x.look(true)
				}
				if _, kept := x.found[".journal"]; task != "" && kept != c.resumes {
					t.Errorf("pages were kept: %t", kept)
				}
				return x
			})
		})
	}
}

func TestNoFileOfAMaskedDeltaLoadHoldsAClearValue(t *testing.T) {
	for name, path := range map[string]string{"ODP": demo.TestODP + "ZPEOPLE", "V4": demo.TestV4 + "ZPEOPLE"} {
		t.Run(name, func(t *testing.T) {
			maskedAndNot(t, ".duckdb .json .parquet", func(t *testing.T, task string) *search {
				people := newFixture("ZPEOPLE", key(char("ID", 12)), char("NAME", 20))
				s := newSite(t, demo.Options{Tables: tablesOf(people)})
				s.write("spile.toml", strings.Replace(systemAt("SAP", s.sap.URL()), "'rfc'", "'odata'", 1)+localDestination)
				s.pkg("connection = 'odata'\n[filters.Who]\ntype = 'fixed'\nvalues = ['SECRET-Ann', 'SECRET-Bo']\n" +
					"[tables.people]\nsource = '" + path + "'\nload = 'delta'\npersonal = ['id', 'name']\nfilters = [{ filter = 'Who', field = 'NAME' }]")
				s.task(task)
				x := newSearch(t, s)
				people.set("SECRET-A,SECRET-Ann", "SECRET-B,SECRET-Bo", "SECRET-C,SECRET-Cy", "SECRET-D,SECRET-Bo")
				s.run()
				people.set("SECRET-A,SECRET-Bo", "SECRET-C,SECRET-Cy", "SECRET-E,SECRET-Ann")
				s.advance(day)
				if mode := table(s.run(), "people").Mode; mode != connect.Merge {
					t.Errorf("the second run has the mode %s", mode)
				}
				if task != "" {
					s.wantColumn("people", "ID", pseudonyms("SECRET-A", "SECRET-E"))
					s.wantColumn("people", "NAME", pseudonyms("SECRET-Ann", "SECRET-Bo"))
				}
				return x
			})
		})
	}
}

func TestNoFileOfAMaskedReportHoldsAClearValue(t *testing.T) {
	maskedAndNot(t, ".duckdb .json .parquet", func(t *testing.T, task string) *search {
		s, script := newReportSite(t, "strategy = 'append'\npersonal = ['who', 'P_VENDOR']\nfilters = [{ filter = 'Vendor', parameter = 'P_VENDOR' }]\n"+
			"[filters.Vendor]\ntype = 'fixed'\nvalues = ['SECRET-V']", allowList)
		s.task(task)
		x := newSearch(t, s)
		script.prints("WHO:text N:integer", "SECRET-A,1", ",2")
		s.run()
		s.run()
		if task != "" {
			s.wantColumn("R", "WHO", "  "+pseudonyms("SECRET-A", "SECRET-A"))
			script.prints("USER:text N:integer", "SECRET-A,1")
			s.fails("lacks the personal column WHO", "USER, N")
		}
		script.err = fmt.Errorf("vendor SECRET-V is blocked; line 3 of the list is cut: %q", "|SECRET-A|")
		s.fails("is blocked", "line 3")
		return x
	})
}

func TestExportsAndLookupsLeaveNoRowsOutsideTheWorkFolder(t *testing.T) {
	s := newSite(t, demo.Options{})
	s.pkg("[tables.BKPF]\nfields = ['WAERS']\n[tables.BSEG]\nfields = ['WRBTR']")
	s.run()
	p, err := project.Load(s.dir, s.connectors)
	s.must(err)
	c, temp, out := catalog.New(s.access()), s.tempDir(), s.tempDir()
	defer func() { s.must(c.Close()) }()
	for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
		t.Setenv(name, temp)
	}
	files := func(root string) (endings []string) {
		s.must(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				endings = append(endings, filepath.Ext(path))
			}
			return err
		}))
		return endings
	}
	results, err := c.Results(t.Context(), p.Config, p.Tasks[0], p.Packages[0])
	s.must(err)
	choices, err := c.Choices(t.Context(), p.Config.Systems[0], "BSEG", "LIFNR", catalog.Cached)
	if _, cacheErr := os.Stat(filepath.Join(s.dir, ".spile", "cache")); len(choices) == 0 || cacheErr == nil {
		t.Errorf("%d choices are to be there, and no cache: %v", len(choices), err)
	}
	var inWork, inTemp []string
	_, err = c.Export(t.Context(), results[1], filepath.Join(out, "lines.csv"), catalog.ExportOptions{
		CurrencyDecimals: true, Progress: func(int64) { inWork, inTemp = files(s.access().Dir.Work()), files(temp) },
	})
	s.must(err)
	if s.contains(fmt.Sprint(inWork), ".rows", ".parquet"); len(inTemp) > 0 {
		t.Errorf("the system's temporary folder held %s", inTemp)
	}
}
