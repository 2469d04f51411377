//go:build linux

package cli_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"spile/core/connect"
	"spile/core/evidence"
	"spile/core/model"
	"spile/core/record"
	"spile/dest"
)

// phase is how far a run had come, judged by what it left.
type phase string

const (
	reading       phase = "reading"
	publishing    phase = "publishing the first group"
	betweenGroups phase = "publishing a later group"
	savingState   phase = "saving the state"
	savingRecord  phase = "saving the record"
)

// tally counts by destination what happened.
type tally struct {
	mu     sync.Mutex
	counts map[string]map[string]int
}

func (t *tally) add(kind string, what ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	label := strings.TrimSpace(fmt.Sprintln(what...))
	if t.counts[label] == nil {
		t.counts[label] = map[string]int{}
	}
	t.counts[label][kind]++
	t.counts[label]["all"]++
}

// TestCrashes runs Tasks into every destination, in rounds. In each, SAP moves on
// by a day, one or more runs meet a mishap, and then one is left alone. Now the
// results must be those of one undisturbed run for each run that published.
//
// SPILE_CRASHES is the number of rounds. The seeds fix the mishaps, but not the
// instruction at which a signal arrives.
func TestCrashes(t *testing.T) {
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("SPILE_CRASHES"), "20"))
	if err != nil {
		t.Fatal(err)
	}
	seen, kinds := &tally{counts: map[string]map[string]int{}}, dest.Connectors()
	t.Run("into", func(t *testing.T) {
		series := len(kinds) * len(crashPackages)
		for i := range series {
			kind, pkg := kinds[i%len(kinds)].Type, crashPackages[i/len(kinds)]
			t.Run(kind+" from "+pkg.connection, func(t *testing.T) {
				t.Parallel()
				runSeries(t, kind, pkg, uint64(i), (rounds+i)/series, seen)
			})
		}
	})
	for _, label := range slices.Sorted(maps.Keys(seen.counts)) {
		t.Logf("%-52s %v", label, seen.counts[label])
	}
	if rounds < 500 {
		return
	}
	for _, p := range []phase{reading, publishing, betweenGroups, savingState, savingRecord} {
		for _, kind := range kinds {
			if seen.counts[fmt.Sprint(kill, " while ", p)][kind.Type] == 0 {
				t.Errorf("no run into %s was killed while %s", kind.Type, p)
			}
		}
	}
}

// runSeries starts a new project every ten rounds, so that first loads are hit too.
func runSeries(t *testing.T, kind string, pkg crashPackage, seed uint64, rounds int, seen *tally) {
	const days = 10
	counts := map[cue]int{sapCall: 25, spoolFile: 50, statement: 60, resultFile: 30, savedFile: 20, recordFile: 3}
	for first := 0; first < rounds; first += days {
		t.Run(strconv.Itoa(first), func(t *testing.T) {
			dice := rand.New(rand.NewPCG(seed, uint64(first)))
			story := story{site: newSite(t, kind, pkg, dice.Uint64()), dice: dice, seen: seen, counts: counts}
			for range min(days, rounds-first) {
				story.round()
			}
		})
	}
}

// story is the rounds of one project.
type story struct {
	*site
	dice *rand.Rand
	seen *tally
	// counts holds the cues of the last undisturbed run.
	counts map[cue]int
	// log is what ZLOG must hold, and logged the runs that have added to it.
	log    []string
	logged []string
	// pages holds those that the last run asked for, if it was killed while it read.
	pages map[string]bool
}

func (s *story) round() {
	s.Log("day", s.day.Add(1))
	others := []harm{fullDisk, fullDisk, sapDrops}
	if s.server != nil {
		others = append(others, serverDrops, serverDrops)
	}
	// Every round has a kill. In some, it hits a run that has another's mess to clear up, or the other way round.
	harms := []harm{kill}
	if s.dice.IntN(2) == 0 {
		harms = slices.Insert(harms, s.dice.IntN(2), pick(s.dice, append(others, kill)...))
	}
	for _, h := range harms {
		for !s.disturb(drawMishap(s.dice, h, s.counts, s.server != nil)) {
			s.seen.add(s.kind, "runs that ended before their mishap")
		}
	}
	c := s.run(mishap{})
	maps.Copy(s.counts, c.counts)
	if !c.cmd.ProcessState.Success() {
		s.Fatal("the run after the mishap failed")
	}
	s.checkResults(s.account(c))
	s.checkTidy()
	s.seen.add(s.kind, "rounds")
}

// disturb reports whether the mishap struck.
func (s *story) disturb(m mishap) bool {
	before := s.inspect()
	c := s.run(m)
	after, status := s.account(c), c.cmd.ProcessState.ExitCode()
	const killed, failed, partial = -1, 1, 3
	switch {
	case status == killed && m.harm == kill && c.struck:
		p := s.phaseOf(before, after)
		if s.seen.add(s.kind, kill, "while", p); p == reading {
			s.pages = c.pages
		}
	case status == 0 && (m.harm == kill || !c.struck):
		return false
	case status == 0:
		s.seen.add(s.kind, m.harm, "and the run gets through")
	case (status == failed || status == partial) && m.harm != kill && c.struck:
		if s.seen.add(s.kind, m.harm, "and the run fails"); m.harm == fullDisk && !noRoom.Match(c.stderr.Bytes()) {
			s.Error("the error does not say that there is no room")
		}
	default:
		s.Fatalf("the run ended with %s", c.cmd.ProcessState)
	}
	return true
}

var noRoom = regexp.MustCompile(`(?i)file too large|disk is full`)

// results is the result tables by name.
type results = map[string]connect.Stored

func (s *story) inspect() results {
	stored, err := s.destination.Inspect(s.Context(), crashAt, slices.Collect(maps.Keys(s.sources)))
	if !errors.Is(err, connect.ErrNoDatabase) {
		s.must(err)
	}
	return stored
}

// kept returns the groups that were read whole, and that the next run must therefore publish.
func (s *story) kept() (groups []connect.Group) {
	paths, err := filepath.Glob(s.path(".spile/tasks/t/spool/*/manifest.json"))
	s.must(err)
	for _, path := range paths {
		var manifest struct{ Group connect.Group }
		content, err := os.ReadFile(path)
		s.must(cmp.Or(err, json.Unmarshal(content, &manifest)))
		groups = append(groups, manifest.Group)
	}
	return groups
}

// account checks what holds after any run, and notes whether it published ZLOG.
func (s *story) account(c *child) results {
	stored := s.inspect()
	publishers := []string{stored["ZLOG"].Mark.RunID}
	for _, group := range s.kept() {
		if slices.ContainsFunc(group.Tables, func(w connect.Write) bool { return w.Table == "ZLOG" }) {
			publishers = append(publishers, group.Mark.RunID)
		}
	}
	for _, id := range publishers {
		if id != "" && !slices.Contains(s.logged, id) {
			s.logged, s.log = append(s.logged, id), append(s.log, s.inSAP("ZLOG")...)
		}
	}
	for _, table := range s.together {
		if s.kind != "lakehouse" && s.kind != "mirror" && stored[table].Mark.RunID != stored["ZLOG"].Mark.RunID {
			s.Fatalf("%s was not published with its group", table)
		}
	}
	s.checkPages(c)
	if c.cmd.ProcessState.Success() {
		s.checkRecord(c)
	}
	return stored
}

func (s *story) phaseOf(before, after results) phase {
	kept, published := s.kept(), 0
	for table := range s.sources {
		if after[table].Mark.RunID != before[table].Mark.RunID {
			published++
		}
	}
	switch {
	case len(kept) == 0 && published == len(s.sources) && !s.holds(".spile/tasks/t/spool/*/pages.journal"):
		return savingRecord
	case len(kept) == 0:
		return reading
	case !slices.ContainsFunc(kept[0].Tables, func(w connect.Write) bool { return after[w.Table].Mark.RunID != kept[0].Mark.RunID }):
		return savingState
	case slices.ContainsFunc(slices.Collect(maps.Values(after)), func(t connect.Stored) bool { return t.Mark.RunID == kept[0].Mark.RunID }):
		return betweenGroups
	}
	return publishing
}

func (s *story) holds(pattern string) bool {
	paths, err := filepath.Glob(s.path(pattern))
	s.must(err)
	return len(paths) > 0
}

// checkPages allows a run to ask again for as many pages as can be in flight.
func (s *story) checkPages(c *child) {
	const inFlight = crashSlots + 2
	again := maps.Clone(s.pages)
	maps.DeleteFunc(again, func(page string, _ bool) bool { return !c.pages[page] })
	if len(again) > inFlight {
		s.Fatalf("SAP was asked again for %d of %d pages:\n%s", len(again), len(s.pages), strings.Join(slices.Sorted(maps.Keys(again)), "\n"))
	}
	if len(s.pages) > 0 {
		s.seen.add(s.kind, "kills after which pages were asked for again:", len(again))
	}
	s.pages = nil
}

// checkRecord makes sure that results are not right merely because all was loaded anew.
func (s *story) checkRecord(c *child) {
	var run record.Run
	s.must(json.Unmarshal(c.stdout.Bytes(), &run))
	if e := evidence.Of(run); e.Verdict == evidence.Discrepancy {
		s.Fatalf("the evidence finds a discrepancy: %q", e.Remarks)
	}
	for _, group := range run.Groups() {
		for _, t := range group.Tables {
			if isDelta := group.Variant == model.Delta && t.Mode != connect.Replace; s.day.Load() > 1 && !isDelta && (t.Name == "ZITEMS" || t.Name == "BKPF") {
				s.Fatalf("%s was loaded anew: %s %q", t.Name, group.Reason, group.Warnings)
			}
		}
	}
}

func (s *story) checkResults(stored results) {
	for table, source := range s.sources {
		want, got := s.inSAP(source), s.inResult(table, stored[table])
		if table == "ZLOG" {
			want = s.log
		}
		if diff := gocmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
			s.Fatalf("%s differs (-want +got):\n%s", table, diff)
		}
	}
}

// lasting matches all that a project may hold after a successful run.
var lasting = regexp.MustCompile(`^(` + strings.Join([]string{
	`(spile|packages/p|tasks/t)\.toml`, `tmp`, `\.spile/(slots/sap/\d|runs/t/\d[\w-]+\.json|tasks/t/(lock|spool|state/sap\.json))`,
	`\.spile/(destinations/there/)?work/turn`, `\.spile/destinations/there/tables/sap/\w+/\w+\.parquet`, `there/t\.duckdb`,
	`there/Tables/SAP/\w+/(spile-[\w-]+\.parquet|_delta_log/(\d+\.json|\d+\.checkpoint\.parquet|_last_checkpoint))`,
	`there/SAP\.schema/\w+/(\d+\.parquet|_metadata\.json|_spile-\d+\.json)`,
}, "|") + `)$`)

// driverFolder is what Snowflake's driver makes for an upload, and leaves if it is killed.
var driverFolder = regexp.MustCompile(`^tmp/\d+$`)

func (s *story) checkTidy() {
	s.must(fs.WalkDir(os.DirFS(s.dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if s.kind == "snowflake" && driverFolder.MatchString(path) {
			return fs.SkipDir
		}
		if inside, _ := os.ReadDir(s.path(path)); len(inside) == 0 && !lasting.MatchString(path) {
			s.Errorf("%s is left over", path)
		}
		return err
	}))
	// Snowflake keeps a killed client's session until it expires.
	if s.kind == "sqlserver" && s.server.Temporaries() > 0 {
		s.Errorf("%d temporary tables are left over", s.server.Temporaries())
	}
}
