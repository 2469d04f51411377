package odata_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"spile/core/connect"
	"spile/core/data"
)

func TestNextLinks(t *testing.T) {
	const usual = "sap-client=100&sap-language=EN&saml2=disabled"
	elsewhere := serve(t, "", script(pageV2("")))
	for link, want := range map[string]string{
		elsewhere.URL + "/svc/Items?$skiptoken=1":  "/svc/Items?$skiptoken=1&" + usual,
		elsewhere.URL[len("http:"):] + "/svc/More": "/svc/More?" + usual,
		"/svc/Items?%24skiptoken=a%2Bb":            "/svc/Items?%24skiptoken=a%2Bb&" + usual,
		"Items?$filter=Doc eq 'ä;#'&$skiptoken=5%": "/svc/Items?$filter=Doc%20eq%20'%C3%A4;%23'&$skiptoken=5%25&" + usual,
		"./Items?&!deltatoken='D1'":                "/svc/Items?&!deltatoken='D1'&" + usual,
		"?sap-client=100&$skiptoken=1":             "/svc/Items?sap-client=100&$skiptoken=1&sap-language=EN&saml2=disabled",
		"Other('a%2Fb')/Set?$skip=1":               "/svc/Other('a%2Fb')/Set?$skip=1&" + usual,
	} {
		// The empty page between the two is not the end.
		server := serve(t, linksOnly, script(pageV2(link, 1), pageV2("Items?last"), pageV2("", 2)))
		s := open(t, server.URL, nil)
		equal(t, link, []string{"A|1|t", "A|2|t"}, s.read(s.query(items)).rows())
		equal(t, link, want, server.calls()[1].RequestURI)
	}
	equal(t, "calls to the other host", 0, len(elsewhere.calls()))
}

func TestFailures(t *testing.T) {
	cut := pageV2("", 1, 2)
	cut.body = strings.TrimSuffix(cut.body, "}")
	for name, c := range map[string]struct {
		replies []reply
		calls   int
		words   []string
	}{
		"repeated link": {[]reply{pageV2("Items?a", 1), pageV2("Items?b", 2), pageV2("Items?a", 3)}, 3, []string{"read before"}},
		"cut short":     {[]reply{cut}, 4, []string{"cut short", "tried 4 times"}},
		"401":           {[]reply{{status: 401}}, 1, []string{"logon refused", "DEMO"}},
		"logon page":    {[]reply{{body: `<html><title>Logon</title><input type="password">`}}, 1, []string{"logon refused", `"Logon"`}},
		"other page":    {[]reply{{body: `<html><title>Back soon</title>`}}, 1, []string{"Back soon", "instead of data"}},
		"redirect":      {[]reply{{status: 302}}, 1, []string{"does not follow"}},
		"busy":          {[]reply{{status: 503}}, 4, []string{"503", "tried 4 times"}},
		"V2 error":      {[]reply{sapError(500, "SY/530", "No luck")}, 1, []string{"No luck (SY/530)"}},
		"V4 error": {[]reply{{400, `{"error":{"code":"X/1","message":"Bad","details":[{"message":"Worse"}],
			"innererror":{"ErrorDetails":{"@SAP__common.TransactionId":"AB12"}}}}`}}, 1, []string{"Bad; Worse (X/1, entry AB12"}},
		"no list":       {[]reply{{body: `{"d":{"Doc":"A"}}`}}, 1, []string{"no list of rows"}},
		"late error":    {[]reply{{body: `{"value":[],"error":{"message":"dump"}}`}}, 1, []string{"dump"}},
		"missing field": {[]reply{{body: `{"value":[{"Doc":"A","Pos":1}]}`}}, 1, []string{"field Text in the row Doc=A, Pos=1", "lacks"}},
		"wrong type":    {[]reply{{body: `{"value":[{"Doc":"A","Pos":1.5,"Text":""}]}`}}, 1, []string{"field Pos", "1.5"}},
		"half an emoji": {[]reply{{body: `{"value":[{"Doc":"A","Pos":1,"Text":"\ud83d"}]}`}}, 1, []string{"field Text", "Unicode"}},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, linksOnly, script(c.replies...))
			s := open(t, server.URL, nil)
			_, err := s.try(s.query(items))
			failsWith(t, err, c.words...)
			if errors.Is(err, connect.ErrLogonRefused) {
				_, err = s.try(s.query(items))
				failsWith(t, err, c.words...)
			}
			equal(t, "calls", c.calls, len(server.calls()))
		})
	}
}

func TestCutReplyIsAskedForAgain(t *testing.T) {
	whole := pageV2("", 1, 2, 3)
	cut := reply{body: whole.body[:len(whole.body)-10]}
	s := open(t, serve(t, linksOnly, script(cut, whole)).URL, nil)
	equal(t, "rows", []string{"A|1|t", "A|2|t", "A|3|t"}, s.read(s.query(items)).rows())

	early := reply{body: whole.body[:30]}
	s = open(t, serve(t, linksOnly, script(cut, early, whole)).URL, connect.Values{"page_rows": "1"})
	equal(t, "rows after some were delivered", []string{"A|1|t", "A|2|t", "A|3|t"}, s.read(s.query(items)).rows())

	for _, other := range []reply{pageV2("", 2, 1, 3), pageV2("", 1), pageV2("", 0, 1, 2, 3)} {
		s = open(t, serve(t, linksOnly, script(cut, other)).URL, connect.Values{"page_rows": "1"})
		_, err := s.try(s.query(items))
		failsWith(t, err, "cut short after some of its rows", "then gave others")
	}
}

func TestOverloadOnANextLinkEndsTheWindow(t *testing.T) {
	c := &classic{items: grid(5, 20)}
	server := serve(t, fmt.Sprintf(metadataV2, "", ""), func(w http.ResponseWriter, r *http.Request) {
		switch options := r.URL.Query(); {
		case options.Has("$skiptoken"):
			answer(w, http.StatusInternalServerError, sapError(0, "TIME_OUT", "Time limit exceeded").body)
		case options.Get("$top") == "100":
			answer(w, http.StatusOK, `{"d":{"results":[{"Doc":"B","Pos":0,"Text":""},{"Doc":"B","Pos":1,"Text":""}],"__next":"Items?$skiptoken=2"}}`)
		default:
			c.ServeHTTP(w, r)
		}
	})
	rows, err := readClassic(t, server.URL, 100)
	must(t, err)
	equal(t, "rows", spell(c.items), rows)
}

func TestOverloadIsFinalWhereNoSmallerPageCanBeAskedFor(t *testing.T) {
	dump := sapError(500, "TSV_TNEW_PAGE_ALLOC_FAILED", "No more memory")
	server := serve(t, linksOnly, script(dump, pageV2("", 1)))
	s := open(t, server.URL, nil)
	_, err := s.try(s.query(items))
	failsWith(t, err, "No more memory")

	server = serve(t, metadataODP, script(dump, odpPage("1,t,,1")))
	s = open(t, server.URL, nil)
	equal(t, "rows of ODP", []string{"A|1|t"}, s.read(s.query(items)).rows())
	equal(t, "page size", "odata.maxpagesize=1250", server.calls()[1].Header.Get("Prefer"))
}

func TestCatalogWithoutAnEndIsRefused(t *testing.T) {
	var pages atomic.Int32
	server := serve(t, "", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, fmt.Sprintf(`{"d":{"results":[{}%s],"__next":"?page=%d"}}`, strings.Repeat(",{}", 30_000), pages.Add(1)))
	})
	_, err := open(t, server.URL, nil).Search(t.Context(), "", 10)
	failsWith(t, err, "more than 100000 entries")
}

func TestCountThatTakesTooLongIsLeftOut(t *testing.T) {
	late := reply{status: http.StatusGatewayTimeout}
	s := open(t, serve(t, fmt.Sprintf(metadataV2, "", `sap:pageable="false"`), script(late, late, pageV2("", 1))).URL, nil)
	equal(t, "rows", []string{"A|1|t"}, s.read(s.query(items)).rows())
}

func TestRetryAfterReplacesTheUsualPause(t *testing.T) {
	replies := script(reply{status: 429}, pageV2("", 1))
	server := serve(t, linksOnly, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "1")
		replies(w, r)
	})
	s := open(t, server.URL, connect.Values{"retry_wait": "24h"})
	equal(t, "rows", []string{"A|1|t"}, s.read(s.query(items)).rows())
}

func TestSilenceEndsACall(t *testing.T) {
	server := serve(t, linksOnly, func(w http.ResponseWriter, r *http.Request) {
		answer(w, http.StatusOK, `{"value":[`)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	_, err := open(t, server.URL, connect.Values{"timeout": "50ms"}).try(open(t, server.URL, nil).query(items))
	failsWith(t, err, "did not answer in time")
}

func TestEndOfContextFreesTheSlotOfAnOpenReply(t *testing.T) {
	s := open(t, serve(t, linksOnly, script(pageV2("", 1, 2, 3))).URL, connect.Values{"page_rows": "1"})
	ctx, cancel := context.WithCancel(t.Context())
	reader, err := s.Prepare(ctx, s.query(items))
	must(t, err)
	page, err := reader.Read(ctx, reader.Parts()[0], 0)
	must(t, err)
	equal(t, "rows, parts left and slots held", []int{1, 1, 1}, []int{page.Rows.Len(), len(page.Rest), len(s.slot)})
	cancel()
	s.slot <- struct{}{} // waits until it is free
}

func TestLongListsAreHalvedUntilTheyFit(t *testing.T) {
	server := serve(t, linksOnly, func(w http.ResponseWriter, r *http.Request) {
		if len(r.RequestURI) > 400 {
			answer(w, http.StatusRequestURITooLong, "")
			return
		}
		var positions []int
		for term := range strings.SplitSeq(strings.Trim(r.URL.Query().Get("$filter"), "()"), " or ") {
			var n int
			if _, err := fmt.Sscanf(term, "Pos eq %d", &n); err == nil {
				positions = append(positions, n)
			}
		}
		answer(w, http.StatusOK, pageV2("", positions...).body)
	})
	var values []data.Value
	var want []string
	for n := range 300 {
		values, want = append(values, data.Value(fmt.Sprint(n))), append(want, fmt.Sprintf("A|%d|t", n))
	}
	s := open(t, server.URL, nil)
	equal(t, "rows", want, s.read(where(s.query(items), "Pos", values...)).rows())
}

func TestRefusedFilterIsLeftToTheClient(t *testing.T) {
	server := serve(t, linksOnly, script(sapError(400, "X", "not supported"), pageV2("", 1, 2)))
	s := open(t, server.URL, nil)
	r := s.read(where(s.query(items), "Pos", "2"))
	equal(t, "rows", []string{"A|1|t", "A|2|t"}, r.rows())
	equal(t, "second filter", "", server.calls()[1].URL.Query().Get("$filter"))
	failsWith(t, errors.New(strings.Join(r.warnings, "")), "refused the filter", "not supported")
}

func TestOAuth(t *testing.T) {
	var issued, valid atomic.Int32
	issuer := serve(t, "", func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != "id" || secret != "secret" {
			answer(w, http.StatusUnauthorized, `{"error":"invalid_client"}`)
			return
		}
		answer(w, http.StatusOK, fmt.Sprintf(`{"access_token":"t%d","token_type":"Bearer","expires_in":3600}`, issued.Add(1)))
	})
	server := serve(t, linksOnly, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != fmt.Sprintf("Bearer t%d", valid.Load()) {
			answer(w, http.StatusUnauthorized, "")
			return
		}
		answer(w, http.StatusOK, pageV2("", 1).body)
	})
	values := connect.Values{"auth": "oauth", "token_url": issuer.URL, "client_id": "id", "client_secret": "secret"}
	s := open(t, server.URL, values)
	valid.Store(2)
	equal(t, "rows with a second token", []string{"A|1|t"}, s.read(s.query(items)).rows())

	valid.Store(0)
	for range 2 {
		_, err := s.try(s.query(items))
		failsWith(t, err, "logon refused", "a new token")
	}
	equal(t, "tokens", 3, int(issued.Load()))

	values["client_secret"] = "wrong"
	s = open(t, server.URL, values)
	for range 2 {
		_, err := s.Identity(t.Context())
		failsWith(t, err, "logon refused", "invalid_client")
	}
	equal(t, "calls for a token", 4, len(issuer.calls()))
}

func TestRowsWithoutAKeyAreAskedForOnce(t *testing.T) {
	var values []data.Value
	for n := range 200 {
		values = append(values, data.Value(fmt.Sprint(n)))
	}
	// The service ignores the filter, so each piece of the list would bring the row again.
	s := open(t, serve(t, linksOnly, script(pageV2("", 1))).URL, nil)
	q := where(s.query(items), "Pos", values...)
	q.Columns[0].Key, q.Columns[1].Key = false, false
	equal(t, "rows", []string{"A|1|t"}, s.read(q).rows())

	s = open(t, serve(t, linksOnly, script(reply{status: http.StatusRequestURITooLong}, pageV2("", 1))).URL, nil)
	equal(t, "rows after a 414", []string{"A|1|t"}, s.read(q).rows())
}
