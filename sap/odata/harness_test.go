package odata_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/odata"
)

// tester is what tests, benchmarks and rapid's checks have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t tester, what string, want, got T) {
	t.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func failsWith(t tester, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("want an error with %q, got %v", word, err)
		}
	}
}

// oneSlot fails a call that would have to wait, since in a test that reads one
// query at a time it would wait for ever.
type oneSlot chan struct{}

func (s oneSlot) Acquire(context.Context) (func() error, error) {
	select {
	case s <- struct{}{}:
		return func() error { <-s; return nil }, nil
	default:
		return nil, errors.New("the only slot is taken")
	}
}

type system struct {
	connect.Source
	t    tester
	slot oneSlot
	// resumes, if set, says whether a new reader goes on after a page that allows it.
	resumes func() bool
}

func open(t tester, url string, settings connect.Values) system {
	t.Helper()
	values := connect.Values{"url": url, "client": "100", "user": "DEMO", "password": "demo", "retry_wait": "1ms"}
	maps.Copy(values, settings)
	slot := make(oneSlot, 1)
	source, err := odata.Connector.Open(connect.Config{Values: odata.Connector.Settings.Resolve(values), Slots: slot, Now: time.Now})
	must(t, err)
	t.Cleanup(func() { must(t, source.Close()) })
	return system{Source: source, t: t, slot: slot}
}

// query asks for the key and the named fields, or for all.
func (s system) query(path string, fields ...string) connect.Query {
	s.t.Helper()
	table, err := s.Describe(context.Background(), path)
	must(s.t, err)
	return connect.Query{Table: table, Columns: table.Columns.Select(func(c data.Column) bool {
		return c.Key || len(fields) == 0 || slices.Contains(fields, c.Name)
	})}
}

func where(q connect.Query, field string, values ...data.Value) connect.Query {
	q.Conditions = append(slices.Clip(q.Conditions), data.OneOf(q.Columns[q.Columns.Index(field)], values...))
	return q
}

func tracked(q connect.Query, token string) connect.Query {
	q.Track, q.Token = true, token
	return q
}

// result is what a query gave, before any sieve.
type result struct {
	connect.Explanation
	pages    []connect.Page
	token    string
	warnings []string
}

func (s system) try(q connect.Query) (result, error) {
	var r result
	reader, err := s.Prepare(context.Background(), q)
	if err != nil {
		return r, err
	}
	r.Explanation = reader.Explain()
	for parts := reader.Parts(); len(parts) > 0; {
		page, err := reader.Read(context.Background(), parts[0], 0)
		if err != nil {
			equal(s.t, "slots held after a failure", 0, len(s.slot))
			return r, err
		}
		r.pages, r.token, r.warnings = append(r.pages, page), page.Token, append(r.warnings, page.Warnings...)
		if parts = page.Rest; s.resumes != nil && !page.Fleeting && s.resumes() {
			if reader, err = s.Prepare(context.Background(), q); err != nil {
				return r, err
			}
		}
	}
	equal(s.t, "slots held at the end", 0, len(s.slot))
	return r, nil
}

func (s system) read(q connect.Query) result {
	s.t.Helper()
	r, err := s.try(q)
	must(s.t, err)
	return r
}

func lines(b data.Batch) []string {
	all := make([]string, b.Len())
	for row := range all {
		var cells []string
		for _, v := range b.Row(row) {
			cells = append(cells, strings.ReplaceAll(string(v), string(data.Null), "NULL"))
		}
		all[row] = strings.Join(cells, "|")
	}
	return all
}

// rows returns the rows that meet the conditions, in the order in which they came.
func (r result) rows(conditions ...data.Condition) []string {
	var all []string
	for _, page := range r.pages {
		all = append(all, lines(data.NewSieve(conditions, nil).Apply(page.Rows))...)
	}
	return all
}

// applyTo merges the pages into a table of rows by their keys.
func (r result) applyTo(t tester, table map[string]string) map[string]string {
	t.Helper()
	for _, page := range r.pages {
		keys, gone := lines(page.Rows.Project(page.Rows.Schema.Keys())), lines(page.Deleted)
		both := slices.Sorted(slices.Values(slices.Concat(keys, gone)))
		equal(t, "distinct keys of a page", len(both), len(slices.Compact(both)))
		for i, row := range lines(page.Rows) {
			table[keys[i]] = row
		}
		for _, key := range gone {
			delete(table, key)
		}
	}
	return table
}

// The hand-written service has one set, Items, with the key Doc and Pos.
const (
	items = "/svc/Items"

	metadataV2 = `<edmx:Edmx Version="1.0" xmlns:edmx="e" xmlns:sap="http://www.sap.com/Protocols/SAPData"><edmx:DataServices>
<Schema Namespace="N"><EntityType Name="Item"><Key><PropertyRef Name="Doc"/><PropertyRef Name="Pos"/></Key>
<Property Name="Doc" Type="Edm.String" Nullable="false"/><Property Name="Pos" Type="Edm.Int32" Nullable="false"/>
<Property Name="Text" Type="Edm.String"/>%s</EntityType>
<EntityContainer Name="C"><EntitySet Name="Items" EntityType="N.Item" %s/></EntityContainer></Schema></edmx:DataServices></edmx:Edmx>`

	metadataV4 = `<edmx:Edmx Version="4.0" xmlns:edmx="e"><edmx:DataServices>
<Schema Namespace="N"><EntityType Name="Item"><Key><PropertyRef Name="Doc"/><PropertyRef Name="Pos"/></Key>
<Property Name="Doc" Type="Edm.String" Nullable="false"/><Property Name="Pos" Type="Edm.Int32" Nullable="false"/>
<Property Name="Text" Type="Edm.String"/></EntityType>
<EntityContainer Name="C"><EntitySet Name="Items" EntityType="N.Item"><Annotation Term="Org.OData.Capabilities.V1.ChangeTracking"/>
</EntitySet></EntityContainer></Schema></edmx:DataServices></edmx:Edmx>`
)

var (
	// linksOnly leaves all paging to the service.
	linksOnly   = fmt.Sprintf(metadataV2, "", `sap:pageable="false" sap:countable="false"`)
	metadataODP = fmt.Sprintf(metadataV2, `<Property Name="ODQ_CHANGEMODE" Type="Edm.String"/>
<Property Name="ODQ_ENTITYCNTR" Type="Edm.Decimal" Precision="37"/>`, `sap:change-tracking="true"`)
)

// fake is a hand-written service that keeps its requests for data.
type fake struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
}

func serve(t testing.TB, metadata string, handle http.HandlerFunc) *fake {
	f := &fake{}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/$metadata") {
			answer(w, http.StatusOK, metadata)
			return
		}
		f.mu.Lock()
		f.requests = append(f.requests, r)
		f.mu.Unlock()
		handle(w, r)
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fake) calls() []*http.Request {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.requests)
}

// answer tells the content type from the body.
func answer(w http.ResponseWriter, status int, body string) {
	kind := "application/json"
	if strings.HasPrefix(body, "<html") {
		kind = "text/html"
	} else if strings.HasPrefix(body, "<") {
		kind = "application/xml"
	}
	w.Header().Set("Content-Type", kind)
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // the client may have left
}

type reply struct {
	status int
	body   string
}

// script gives the replies in turn, and the last one for ever.
func script(replies ...reply) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		answer(w, cmp.Or(replies[0].status, http.StatusOK), replies[0].body)
		replies = replies[min(1, len(replies)-1):]
	}
}

// pageV2 spells a reply with one row for each position, and a link if there is one.
func pageV2(next string, positions ...int) reply {
	var rows []string
	for _, n := range positions {
		rows = append(rows, fmt.Sprintf(`{"Doc":"A","Pos":%d,"Text":"t"}`, n))
	}
	if next != "" {
		next = fmt.Sprintf(`,"__next":%q`, next)
	}
	return reply{body: `{"d":{"results":[` + strings.Join(rows, ",") + `]` + next + `}}`}
}

func sapError(status int, code, message string) reply {
	return reply{status, fmt.Sprintf(`{"error":{"code":%q,"message":{"lang":"en","value":%q}}}`, code, message)}
}
