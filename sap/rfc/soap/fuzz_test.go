package soap

import (
	"errors"
	"slices"
	"testing"
	"unicode/utf8"

	"spile/sap/rfc"
)

// FuzzDecode wants any answer to be refused, or to take memory in proportion to its size.
func FuzzDecode(f *testing.F) {
	for _, body := range []string{
		"<M.Response><P>a&amp;&#x41;&#55356;&#57153;</P><S><F><![CDATA[<]]>b<!-- c --></F></S><T><item><A>1</A></item><item/><item><B/></item></T></M.Response>",
		"<s:Fault><faultstring>NOT_FOUND</faultstring><detail><u:M.Exception><Name>X</Name><Text>t</Text></u:M.Exception></detail></s:Fault>",
	} {
		f.Add("<?xml version='1.0'?><s:Envelope xmlns:s='x'><s:Body>" + body + "</s:Body></s:Envelope>")
	}
	f.Fuzz(func(t *testing.T, body string) {
		reply, err := decode("M", body)
		if err != nil {
			return
		}
		values := 0
		for _, table := range reply.Tables {
			for _, column := range table {
				values += len(column)
			}
		}
		if values > 2*len(body) {
			t.Fatalf("%d bytes became %d values", len(body), values)
		}
	})
}

// FuzzRoundTrip wants any text to come back byte for byte, and a reply that is cut anywhere to be known as cut.
func FuzzRoundTrip(f *testing.F) {
	f.Add(" a\r\n\x00<&#38;>]]> 🍁", "", uint16(200))
	f.Fuzz(func(t *testing.T, a, b string, cut uint16) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) {
			return
		}
		body := encode(rfc.Request{
			Module: "M.Response", Params: rfc.Record{"P": a}, Structures: map[string]rfc.Record{"S": {"F": b}},
			Tables: map[string]rfc.Table{"T": {"WA": {a, b, a}}},
		})
		reply, err := decode("M", string(body))
		if err != nil || reply.Params["P"] != a || reply.Structures["S"]["F"] != b || !slices.Equal(reply.Tables["T"]["WA"], []string{a, b, a}) {
			t.Fatalf("got %q, %v", reply, err)
		}
		if _, err := decode("M", string(body[:int(cut)%len(body)])); !errors.Is(err, errCutShort) {
			t.Fatalf("%q gives %v", body[:int(cut)%len(body)], err)
		}
	})
}
