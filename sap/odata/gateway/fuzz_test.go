package gateway

import (
	"net/url"
	"strings"
	"testing"

	"spile/core/connect"
)

// FuzzFollow wants any link in a reply to give a valid address on the configured host. It makes no call.
func FuzzFollow(f *testing.F) {
	for _, seed := range []string{"Items?$skiptoken='a b'%2", "https://other.example:1/svc/Items?x#y", "//other.example", "../../..", "?a=%zz", "@other.example"} {
		f.Add(seed)
	}
	c := &Client{base: &url.URL{Scheme: "https", Host: "sap.example"}, values: connect.Values{"client": "100"}}
	f.Fuzz(func(t *testing.T, reference string) {
		link := Link("/svc/Items?$top=1").Follow("/svc", reference)
		address, err := url.Parse(c.address(link))
		if err != nil || address.Host != "sap.example" || address.User != nil || address.Fragment != "" || strings.ContainsAny(string(link), " \r\n") {
			t.Fatalf("%q leads to %q, %v", reference, c.address(link), err)
		}
	})
}

// FuzzError wants the words for an error to hold SAP's message, if it sent one.
func FuzzError(f *testing.F) {
	f.Add(`{"error":{"code":"A/1","message":{"value":"m"},"innererror":{"transactionid":"T","errordetails":[{"message":"d"}]}}}`)
	f.Add(`{"error":{"message":"m","details":[{"message":"d"}],"innererror":{"ErrorDetails":{"@SAP__common.TransactionId":"T"}}}}`)
	f.Add(`<error><code>A/1</code><message>m</message><innererror><errordetails><errordetail><message>d</message></errordetail></errordetails></innererror></error>`)
	f.Fuzz(func(t *testing.T, body string) {
		var e Error
		if words := e.parse([]byte(body)); !strings.Contains(words, e.Message) || !strings.Contains(words, e.Code) || len(words) > 6*len(body)+100 {
			t.Fatalf("%+v is worded %q", e, words)
		}
	})
}
