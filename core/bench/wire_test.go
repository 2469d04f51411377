//go:build linux

package bench

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"spile/sap/demo"
)

// connection calls the demo system without any of Spile's client.
type connection struct {
	url    string
	client http.Client
	body   bytes.Buffer
}

func newConnection(url string) *connection {
	jar, _ := cookiejar.New(nil) // which cannot fail
	return &connection{url: url, client: http.Client{Jar: jar, Transport: &http.Transport{}}}
}

// call returns a reply that is valid until the next call.
func (c *connection) call(method, path, query, body string) ([]byte, error) {
	request, err := http.NewRequest(method, c.url+path+"?sap-client="+demo.Client+"&"+query, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "text/xml")
	request.Header.Set("SOAPAction", `""`)
	request.SetBasicAuth(demo.User, demo.Password)
	response, err := c.client.Do(request)
	if err != nil {
		return nil, err
	}
	c.body.Reset()
	if _, err = c.body.ReadFrom(response.Body); response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, &c.body)
	}
	return c.body.Bytes(), errors.Join(err, response.Body.Close())
}

func (c *connection) readTable(t Table, page Page) ([]byte, error) {
	fields := strings.Join(t.schema().Names(), "</FIELDNAME></item><item><FIELDNAME>")
	return c.call("POST", "/sap/bc/soap/rfc", "", fmt.Sprintf(`<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Body>
<u:RFC_READ_TABLE xmlns:u="urn:sap-com:document:sap:rfc:functions">
<QUERY_TABLE>%s</QUERY_TABLE><DELIMITER>|</DELIMITER><GET_SORTED>X</GET_SORTED><ROWCOUNT>%d</ROWCOUNT><DATA></DATA>
<FIELDS><item><FIELDNAME>%s</FIELDNAME></item></FIELDS>
<OPTIONS><item><TEXT>BUKRS &gt; '%s' OR ( BUKRS = '%[4]s' AND BELNR &gt;= '%s' )</TEXT></item></OPTIONS>
</u:RFC_READ_TABLE></e:Body></e:Envelope>`, t.Source, page.Rows, fields, page.Company, page.Document))
}

// wireLimit returns the time in which so many connections fetch the rows of a
// table and throw them away. All get the same number of pages, of at most Spile's size.
func (s *system) wireLimit(t Table, rows, connections int) time.Duration {
	rounds := 1 + rows/(connections*rfcPageRows)
	pages := ask[[]Page](s, "Pages", 1+rows/(connections*rounds))
	counts := make([]int, connections)
	var group errgroup.Group
	began := time.Now()
	for i := range connections {
		group.Go(func() error {
			connection := newConnection(s.url)
			for n := i; n < len(pages); n += connections {
				body, err := connection.readTable(t, pages[n])
				if err != nil {
					return err
				}
				counts[i] += bytes.Count(body, []byte("<WA>"))
			}
			return nil
		})
	}
	must(s.b, group.Wait())
	took := time.Since(began)
	for _, count := range counts {
		rows -= count
	}
	if rows != 0 {
		s.b.Fatalf("the wire limit lacks %d rows", rows)
	}
	return took
}
