package soap_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"spile/sap/gate"
	"spile/sap/rfc"
	"spile/sap/rfc/soap"
)

func call(t *testing.T, status int, body string) (*rfc.Reply, error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	defer server.Close()
	transport, err := soap.New(server.Client(), soap.Logon{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return transport.Call(context.Background(), rfc.Request{Module: "/NS/READ"})
}

func envelope(body string) string {
	return "\ufeff<?xml version=\"1.0\"?>\n<s:Envelope xmlns:s=\"x\"><s:Header><a>b</a></s:Header>\n <s:Body>" + body + "</s:Body></s:Envelope>"
}

func response(params string) string {
	return envelope("<u:_-NS_-READ.Response xmlns:u='y'>" + params + "</u:_-NS_-READ.Response>")
}

func TestRowsArriveByteForByte(t *testing.T) {
	reply, err := call(t, http.StatusOK, response("<DATA>\n <item><WA>  a\r\nb\x00&#1;&#x26;&lt;&#55356;&#57153;</WA></item>\n"+
		"<item><WA/></item><item/><!-- > --><item><WA><![CDATA[<&>]]></WA></item></DATA><INFO><ID>DEM</ID></INFO><EMPTY/>"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := reply.Tables["DATA"]["WA"], []string{"  a\r\nb\x00\x01&<🍁", "", "", "<&>"}; !slices.Equal(got, want) {
		t.Errorf("the rows are %q, want %q", got, want)
	}
	if reply.Structures["INFO"]["ID"] != "DEM" || !reply.Has("EMPTY") || reply.Has("OTHER") {
		t.Errorf("the reply is %+v", reply)
	}
}

func TestEveryCutOfAReplyIsAPassingFault(t *testing.T) {
	whole := response("<DATA><item><WA>a&amp;b</WA></item></DATA>")
	for n := len("\ufeff"); n < len(whole); n += 3 {
		if _, err := call(t, http.StatusOK, whole[:n]); !errors.Is(err, rfc.ErrPassing) {
			t.Fatalf("%q gives %v", whole[:n], err)
		}
	}
}

func TestAReplyThatIsTooLargeIsNotRead(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(512<<20+1))
	}))
	defer server.Close()
	transport, err := soap.New(server.Client(), soap.Logon{URL: server.URL})
	if err == nil {
		_, err = transport.Call(t.Context(), rfc.Request{Module: "M"})
	}
	if !errors.Is(err, gate.ErrOverload) || !strings.Contains(err.Error(), "larger than 512 MB") {
		t.Errorf("got %v", err)
	}
}

func TestAnswersThatAreNoReply(t *testing.T) {
	var sparse string
	for n := range 200 {
		sparse += fmt.Sprintf("<item><F%d/></item>", n)
	}
	fault := func(summary, detail string) string {
		return envelope("<s:Fault><faultcode>c</faultcode><faultstring>" + summary + "</faultstring><detail>" + detail + "</detail></s:Fault>")
	}
	for _, c := range []struct {
		status     int
		body, want string
		passing    bool
	}{
		{500, fault("NOT_FOUND", "<u:X.Exception><Name>NOT_FOUND</Name></u:X.Exception>"), "/NS/READ raised NOT_FOUND", false},
		{500, fault("Internal Server Error", "<r:Error><type>TIME_OUT</type><message>Too long</message></r:Error>"), "failed in SAP: TIME_OUT Too long", false},
		{500, fault("RFC Authority Error", ""), "S_RFC", false},
		{200, "<!DOCTYPE html><html><title>Log on &amp; go</title><br></html>", `HTML page "Log on & go"`, false},
		{200, envelope("<u:OTHER.Response/>"), `with "OTHER.Response"`, false},
		{200, response("<A>\xff</A>"), "not valid UTF-8", false},
		{200, response("<A>&#55356;</A>"), "is no character", false},
		{200, response("<A></B>"), "damaged", false},
		{200, response(strings.Repeat("<A>", 100)), "nested more than", false},
		{200, response("<T>" + sparse + "</T>"), "do not have the same fields", false},
		{500, "<html><title>500 Connection timed out</title></html>", "timed out", false},
		{401, "", "logon refused", false},
		{403, "", "SICF", false},
		{503, "", "HTTP 503", true},
	} {
		_, err := call(t, c.status, c.body)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, rfc.ErrPassing) != c.passing {
			t.Errorf("%d %q gives %v, want %q", c.status, c.body, err, c.want)
		}
	}
}
