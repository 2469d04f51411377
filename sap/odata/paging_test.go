package odata_test

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"spile/core/connect"
)

type item struct {
	doc string
	pos int
}

// classic is a service without next links, whose developer may have left things out.
type classic struct {
	mu    sync.Mutex
	items []item
	// ignores and refuses name query options, or the path $count.
	ignores, refuses []string
	// limit, if set, cuts every reply short without saying so.
	limit int
	// before runs ahead of each request for rows.
	before func(c *classic, r *http.Request)
}

var comparison = regexp.MustCompile(`(Doc|Pos) (eq|gt) '?(\w+)`)

func (c *classic) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.ContainsFunc(c.refuses, func(name string) bool { return strings.Contains(r.RequestURI, name) }) {
		answer(w, http.StatusNotImplemented, "")
		return
	} else if strings.HasSuffix(r.URL.Path, "$count") {
		answer(w, http.StatusOK, strconv.Itoa(len(c.items)))
		return
	} else if c.before != nil {
		c.before(c, r)
	}
	options := r.URL.Query()
	for _, name := range c.ignores {
		options.Del(name)
	}
	found := slices.Clone(c.items)
	for _, m := range comparison.FindAllStringSubmatch(options.Get("$filter"), -1) {
		found = slices.DeleteFunc(found, func(i item) bool {
			order := map[string]int{"Doc": cmp.Compare(i.doc, m[3]), "Pos": cmp.Compare(i.pos, atoi(m[3]))}[m[1]]
			return order != map[string]int{"eq": 0, "gt": 1}[m[2]]
		})
	}
	if options.Has("$orderby") {
		slices.SortFunc(found, func(a, b item) int { return cmp.Or(cmp.Compare(a.doc, b.doc), a.pos-b.pos) })
	}
	found = found[min(atoi(options.Get("$skip")), len(found)):]
	var rows []string
	for _, i := range found[:min(len(found), cmp.Or(atoi(options.Get("$top")), len(found)), cmp.Or(c.limit, len(found)))] {
		rows = append(rows, fmt.Sprintf(`{"Doc":%q,"Pos":%d,"Text":""}`, i.doc, i.pos))
	}
	answer(w, http.StatusOK, `{"d":{"results":[`+strings.Join(rows, ",")+`]}}`)
}

func atoi(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

func grid(docs, positions int) (all []item) {
	for d := range docs {
		for p := range positions {
			all = append(all, item{string(rune('B' + d)), p})
		}
	}
	return all
}

func spell(all []item) (rows []string) {
	for _, i := range all {
		rows = append(rows, fmt.Sprintf("%s|%d|", i.doc, i.pos))
	}
	slices.Sort(rows)
	return rows
}

func readClassic(t tester, url string, pageRows int) ([]string, error) {
	return resumeClassic(t, url, pageRows, nil)
}

func resumeClassic(t tester, url string, pageRows int, resumes func() bool) ([]string, error) {
	s := open(t, url, connect.Values{"page_rows": strconv.Itoa(pageRows)})
	s.resumes = resumes
	r, err := s.try(s.query(items))
	return slices.Sorted(slices.Values(r.rows())), err
}

func TestOwnPaging(t *testing.T) {
	for name, c := range map[string]*classic{
		"obedient":               {},
		"silent limit":           {limit: 3},
		"silent limit, no count": {limit: 3, refuses: []string{"$count"}},
		"no count":               {refuses: []string{"$count"}},
		"ignores $top":           {ignores: []string{"$top", "$skip"}},
		"ignores $filter":        {ignores: []string{"$filter"}},
		"ignores $orderby":       {ignores: []string{"$orderby"}},
		"takes only $top":        {ignores: []string{"$filter", "$skip", "$orderby"}},
		"refuses $filter":        {refuses: []string{"$filter"}},
		"refuses $orderby":       {refuses: []string{"$orderby"}},
		"refuses $skip":          {refuses: []string{"$skip", "$count"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.items = grid(4, 6)
			slices.Reverse(c.items)
			rows, err := readClassic(t, serve(t, fmt.Sprintf(metadataV2, "", ""), c.ServeHTTP).URL, 4)
			must(t, err)
			equal(t, "rows", spell(c.items), rows)
		})
	}
}

func TestRowsThatCannotBeReachedFailTheRead(t *testing.T) {
	c := &classic{items: grid(2, 5), limit: 3, ignores: []string{"$filter", "$skip"}}
	_, err := readClassic(t, serve(t, fmt.Sprintf(metadataV2, "", ""), c.ServeHTTP).URL, 4)
	failsWith(t, err, "counts 10 rows but sent only 3")
}

func TestDeletionBetweenPages(t *testing.T) {
	deleteFirst := func(c *classic, r *http.Request) {
		if strings.Contains(r.RequestURI, "$filter") || strings.Contains(r.RequestURI, "$skip=6") {
			c.items, c.before = c.items[1:], nil
		}
	}
	metadata := fmt.Sprintf(metadataV2, "", "")
	rows, err := readClassic(t, serve(t, metadata, (&classic{items: grid(3, 5), before: deleteFirst}).ServeHTTP).URL, 4)
	must(t, err)
	equal(t, "rows read by key", spell(grid(3, 5)), rows)

	uncounted := &classic{items: grid(3, 5), before: deleteFirst, refuses: []string{"$count"}}
	_, err = readClassic(t, serve(t, metadata, uncounted.ServeHTTP).URL, 4)
	failsWith(t, err, "rows changed meanwhile")
}

func TestOrderThatOnlyStartsLikeTheKeys(t *testing.T) {
	read := func(ignored string, all []item) ([]string, error) {
		c := &classic{items: all, ignores: []string{ignored}}
		return readClassic(t, serve(t, fmt.Sprintf(metadataV2, "", ""), c.ServeHTTP).URL, 2)
	}
	harmless := []item{{"B", 0}, {"B", 1}, {"C", 1}, {"C", 0}, {"D", 0}}
	rows, err := read("$orderby", harmless)
	must(t, err)
	equal(t, "rows", spell(harmless), rows)

	// By position, one row would come twice and hide that another is missing.
	_, err = read("$orderby", []item{{"B", 0}, {"C", 0}, {"B", 2}, {"D", 0}, {"C", 2}, {"C", 1}})
	failsWith(t, err, "does not keep their order")
}

func TestPagingGivesEachRowOnceOrFails(t *testing.T) {
	c := &classic{}
	server := serve(t, fmt.Sprintf(metadataV2, "", ""), c.ServeHTTP)
	rapid.Check(t, func(t *rapid.T) {
		some := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"$top", "$skip", "$filter", "$orderby"}), rapid.ID)
		all := rapid.Permutation(grid(4, 4)).Draw(t, "order")[:rapid.IntRange(0, 16).Draw(t, "rows")]
		ignores, limit := some.Draw(t, "ignores"), rapid.IntRange(0, 6).Draw(t, "limit")
		c.mu.Lock()
		c.items, c.ignores, c.limit = all, ignores, limit
		c.mu.Unlock()
		resumes := func() bool { return rapid.Bool().Draw(t, "resumed") }
		if rows, err := resumeClassic(t, server.URL, rapid.IntRange(1, 6).Draw(t, "page"), resumes); err == nil {
			equal(t, "rows", spell(all), rows)
		} else if len(ignores) == 0 && limit != 1 {
			t.Fatalf("an obedient service was not read: %v", err)
		}
	})
}

func TestRepeatedRowHidesNoMissingOne(t *testing.T) {
	read := func(replies ...reply) (string, error) {
		s := open(t, serve(t, fmt.Sprintf(metadataV2, "", `sap:pageable="false"`), script(replies...)).URL, nil)
		r, err := s.try(s.query(items))
		return strings.Join(r.warnings, ""), err
	}
	count, uncounted := reply{body: "4"}, reply{status: http.StatusNotImplemented}
	first, second := pageV2("Items?$skiptoken=2", 1, 2), pageV2("", 1, 4)
	_, err := read(count, first, second, count)
	failsWith(t, err, "counts 4 rows but sent only 3 different ones")

	for _, replies := range [][]reply{{uncounted, first, second}, {count, pageV2("", 1, 2, 2, 3), count}} {
		warnings, err := read(replies...)
		must(t, err)
		failsWith(t, errors.New(warnings), "more than once")
	}

	cut := reply{body: strings.TrimSuffix(first.body, "}")}
	warnings, err := read(count, cut, first, pageV2("", 3, 4))
	must(t, err)
	equal(t, "warnings after a second try", "", warnings)
}

func TestKeyThatMakesRowsEqualIsReported(t *testing.T) {
	s := open(t, serve(t, metadataODP, script(odpPage("1,t,,1", "2,t,,1"))).URL, nil)
	q := s.query(items)
	q.Columns = slices.Delete(q.Columns, 1, 2)
	failsWith(t, errors.New(strings.Join(s.read(q).warnings, "")), "does not tell its rows apart")
}
