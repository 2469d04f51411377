package engine_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/evidence"
	"spile/core/record"
	"spile/core/runner"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

const (
	maskKey = "a key for the tests"
	masking = "mask = true\nmask_key_env = 'MASK_KEY'\n"
)

// pseudonyms is the plain statement of how they are made. It returns them as [site.column] does.
func pseudonyms(values ...string) string {
	for i, v := range values {
		mac := hmac.New(sha256.New, []byte(maskKey))
		mac.Write([]byte(v))
		values[i] = base32.StdEncoding.EncodeToString(mac.Sum(nil))[:20]
	}
	slices.Sort(values)
	return strings.Join(values, " ")
}

// staff is a site with people, the hours that they booked, and a list of those who left.
type staff struct {
	*site
	people, hours, leavers *fixture
}

const staffPackage = `
[filters.Skipped]
type = 'fixed'
condition = 'not-in'
values = ['SECRET-Zed']
[repositories.People]
fields = ['ID']
[repositories.Gone]
fields = ['ID']
[virtual_tables.ZLEAVERS]
feeds = [{ repository = 'Gone', mapping = { ID = 'WHO' } }]
[tables.ZPEOPLE]
personal = ['ID', 'NAME']
filters = [{ filter = 'Skipped', field = 'NAME' }]
feeds = [{ repository = 'People' }]
deletion = { repository = 'Gone', confirm = true }
[tables.ZHOURS]
personal = ['ID', 'APPROVER']
depends_on = [{ repository = 'People' }]
deletion = { repository = 'Gone' }
`

func newStaff(t *testing.T, task string) *staff {
	s := &staff{
		people: newFixture("ZPEOPLE", key(char("ID", 12)), char("NAME", 30), world.Field{Name: "SINCE", Type: "DATS"}).
			set("SECRET-A,SECRET-Ann,20260231", "SECRET-B,,20260101", "SECRET-C,SECRET-Cy,20260101", "SECRET-Z,SECRET-Zed,20260101"),
		hours: newFixture("ZHOURS", key(char("ID", 10)), key(char("DAY", 1)), world.Field{Name: "APPROVER", Type: "NUMC", Length: 8}).
			set("SECRET-A,1,00000007", "SECRET-A,2,00000000", "SECRET-B,1,00000007", "SECRET-B,2,00000007", "SECRET-C,1,00000007", "SECRET-Z,1,00000007"),
		leavers: newFixture("ZLEAVERS", key(char("WHO", 20))),
	}
	s.site = newSite(t, demo.Options{Tables: tablesOf(s.people, s.hours, s.leavers)}, "page_rows = 2")
	s.pkg(staffPackage)
	s.task(task)
	return s
}

// keepEvidence writes a run's evidence into the project.
func (s *site) keepEvidence(run record.Run) {
	s.must(evidence.Of(run).Write(filepath.Join(s.dir, run.ID+".html")))
}

func TestPseudonymsJoinMergeAndDelete(t *testing.T) {
	s := newStaff(t, masking)
	if g := s.plan().Systems[0].Groups[0]; !g.InMemory || len(g.Warnings) > 0 {
		t.Errorf("the plan is %+v", g)
	}
	run := s.run()
	s.wantColumn("ZPEOPLE", "ID", pseudonyms("SECRET-A", "SECRET-B", "SECRET-C"))
	s.wantColumn("ZPEOPLE", "NAME", " "+pseudonyms("SECRET-Ann", "SECRET-Cy"))
	s.wantColumn("ZHOURS", "ID", pseudonyms("SECRET-A", "SECRET-A", "SECRET-B", "SECRET-B", "SECRET-C"))
	s.wantColumn("ZHOURS", "APPROVER", " "+pseudonyms(slices.Repeat([]string{"00000007"}, 4)...))
	s.contains(table(run, "ZPEOPLE").Impossible[0].Key, "ID="+pseudonyms("SECRET-A"))
	s.contains(table(run, "ZHOURS").Where, "ID", "[masked]")

	// B has left. C is listed too, but SAP has him again, which only ZPEOPLE asks.
	s.people.set("SECRET-A,SECRET-Anne,20260101", "SECRET-C,SECRET-Cy,20260101")
	s.leavers.set("SECRET-B", "SECRET-C")
	s.run()
	s.wantColumn("ZPEOPLE", "NAME", pseudonyms("SECRET-Anne", "SECRET-Cy"))
	s.wantColumn("ZHOURS", "ID", pseudonyms("SECRET-A", "SECRET-A"))
}

func TestAnotherKeyOrOtherMarksNeedAReload(t *testing.T) {
	s := newStaff(t, "")
	s.run()
	t.Setenv("OTHER_KEY", maskKey+" and more")
	for _, step := range []struct {
		words  string
		change func()
	}{
		{"ID in the clear, which is now to be masked", func() { s.task(masking) }},
		{"and the Task's key is now", func() { s.task("mask = true\nmask_key_env = 'OTHER_KEY'") }},
		{"pseudonyms in APPROVER, which is no longer", func() { s.pkg(strings.Replace(staffPackage, ", 'APPROVER'", "", 1)) }},
		{"APPROVER in the clear", func() { s.pkg(staffPackage + "exclude = ['APPROVER']") }},
		{"pseudonyms in ID", func() {
			s.task("data_strategy = 'keep-overwrite'")
			s.must(os.RemoveAll(filepath.Join(s.dir, ".spile")))
		}},
	} {
		before := s.column("ZHOURS", "ID")
		step.change()
		s.fails(step.words, "--initial")
		s.wantColumn("ZHOURS", "ID", before)
		s.reload()
		s.run()
		if rows := len(s.results()["ZHOURS"]); rows != 5 {
			t.Fatalf("after %q there are %d rows", step.words, rows)
		}
	}
}

// blind is a destination that cannot be asked while a run is planned.
type blind struct{ connect.Destination }

func (blind) Inspect(context.Context, connect.Location, []string) (map[string]connect.Stored, error) {
	return nil, connect.ErrUnavailable
}

func TestDestinationRefusesAnotherKeyThatThePlanCouldNotSee(t *testing.T) {
	s := newStaff(t, masking)
	s.run()
	t.Setenv("OTHER_KEY", maskKey+" and more")
	s.task("mask = true\nmask_key_env = 'OTHER_KEY'")
	open := s.connectors.Destinations[0].Open
	s.connectors.Destinations[0].Open = func(config connect.Config) (connect.Destination, error) {
		d, err := open(config)
		return blind{d}, err
	}
	s.fails("ID is not masked as it was", "--initial")
}

func TestClearRowsThatWaitAreDroppedOnceTheTaskMasks(t *testing.T) {
	s := newStaff(t, "")
	open := s.connectors.Destinations[0].Open
	waits := func() {
		s.connectors.Destinations[0].Open = func(config connect.Config) (connect.Destination, error) {
			d, err := open(config)
			return away{d}, err
		}
		s.fails("the next run publishes it")
		s.connectors.Destinations[0].Open = open
	}
	waits()
	s.task(masking)
	s.contains(strings.Join(s.run().Warnings(), "\n"), "were dropped", "ZPEOPLE hold ID, NAME in the clear")
	s.wantColumn("ZPEOPLE", "ID", pseudonyms("SECRET-A", "SECRET-B", "SECRET-C"))
	s.wantNoSpool()

	waits()
	if s.run().Systems[0].Groups[0].ReadBy == "" {
		t.Error("masked rows that waited were not published")
	}
}

func TestPlanWarnsOfAFieldThatOnlyAnotherTableMarks(t *testing.T) {
	s := newSite(t, demo.Options{})
	s.task(masking)
	s.pkg(`[filters.Vendor]
default = ['100000']
[repositories.R]
fields = ['LIFNR']
[tables.EKKO]
fields = ['LIFNR']
personal = ['LIFNR']
[tables.Selects]
source = 'BSEG'
fields = ['LIFNR']
[tables.Filters]
source = 'BSEG'
fields = []
filters = [{ filter = 'Vendor', field = 'LIFNR' }]
[tables.Feeds]
source = 'EKKO'
fields = []
feeds = [{ repository = 'R' }]
[tables.Ignores]
source = 'EKKO'
fields = []`)
	var warned []string
	for _, g := range s.plan().Systems[0].Groups {
		for _, warning := range g.Warnings {
			if table, _, ok := strings.Cut(warning, ": LIFNR is not marked as personal, but it is in EKKO"); ok {
				warned = append(warned, table)
			}
		}
	}
	if got := strings.Join(warned, ", "); got != "table Selects, table Filters, table Feeds" {
		t.Errorf("the plan warns of %s", got)
	}
}

func TestPlanWarnsOfLeaksAndRefusesWhatItCannotMask(t *testing.T) {
	s := newStaff(t, masking)
	s.pkg(strings.Replace(staffPackage, "'ID', 'APPROVER'", "'APPROVER'", 1) + "[tables.CDPOS]\npersonal = ['VALUE_OLD']")
	var warnings []string
	for _, g := range s.plan().Systems[0].Groups {
		warnings = append(warnings, g.Warnings...)
	}
	s.contains(strings.Join(warnings, "\n"), "ZHOURS: ID is not marked as personal, but a repository ties it to ZPEOPLE.ID", "OBJECTID, TABKEY, VALUE_NEW: mark")

	for pkg, words := range map[string]string{
		"[tables.ZPEOPLE]\npersonal = ['NAMEE']":                                            "did you mean NAME?",
		"[tables.BKPF]\npersonal = ['WAERS', 'HWAER']\n[tables.EKKO]\npersonal = ['WAERS']": "WAERS cannot be masked",
		"[tables.ZPEOPLE]\npersonal = ['ID']\nfilters = [{ filter = 'F', field = 'ID' }]\n" +
			"[filters.F]\ntype = 'fixed'\nvalues = ['SECRET and far too long']": "does not suit the personal field ID",
		"[realtime.New]\nobject = 'EINKBELEG'\nranges = ['45']\nfeeds = [{ repository = 'R', numbers = 'EBELN' }]\n[repositories.R]\nfields = ['EBELN']\n" +
			"[tables.EKKO]\npersonal = ['EBELN']\ndepends_on = [{ repository = 'R' }]": "EBELN is personal, but the delta state",
	} {
		s.pkg(pkg)
		errs := strings.Join(s.plan().Errors(), "\n")
		if s.contains(errs, words); strings.Contains(errs, secret) {
			t.Errorf("a value shows in %s", errs)
		}
	}
}

func TestRepositoriesInMemorySelectWhatSpooledOnesDo(t *testing.T) {
	s := newSite(t, demo.Options{})
	const pkg = "[repositories.R]\nfields = ['LIFNR', 'BUKRS']\n[virtual_tables.EKKO]\npersonal = ['LIFNR']\nfeeds = [{ repository = 'R' }]\n" +
		"[tables.LFA1]\nfields = []\ndepends_on = [{ repository = 'R', type = 'optimized', mapping = { BUKRS = false } }]\n" +
		"[tables.BSEG]\nfields = []\ndepends_on = [{ repository = 'R', type = 'between' }]\n"
	s.pkg(pkg)
	spooled := s.run()
	want := s.results()
	s.task(masking)
	held := s.expect(s.try(t.Context(), runner.Options{Initial: true}), record.Done)
	s.same(s.results()["LFA1"], "LFA1", want["LFA1"])
	s.same(s.results()["BSEG"], "BSEG", want["BSEG"])
	if a, b := group(spooled).Repositories[0].Tuples, group(held).Repositories[0].Tuples; a != b || len(want["BSEG"]) == 0 {
		t.Errorf("there are %d tuples on disk and %d in memory, for %d rows", a, b, len(want["BSEG"]))
	}
}
