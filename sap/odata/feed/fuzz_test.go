package feed_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"spile/sap/odata/feed"
)

// FuzzReply wants the same rows however a reply arrives, and none from one that lacks its end.
func FuzzReply(f *testing.F) {
	f.Add(`{"d":{"results":[{"__metadata":{"uri":"x"},"A":"a\"\u00e4\ud83c\udf41","C":{"D":-1.5e3}},{"A":null,"C":null}],"__next":"n"}}`, false)
	f.Add(`{"value":[{"@removed":{},"@id":"S(1)"},{"id":"S(2)","A":[1,{"b":"]"}]}],"@odata.deltaLink":"d"}`, false)
	f.Add(`<feed xmlns:m="m"><entry><content><m:properties><A>a&amp;</A><C><D m:null="true"/></C></m:properties></content></entry>`+
		`<deleted-entry ref="S(1)"/><link rel="next" href="n"/></feed>`, true)
	f.Fuzz(func(t *testing.T, body string, atom bool) {
		kind := map[bool]string{true: "xml"}[atom]
		whole, err := read(strings.NewReader(body), kind)
		trickled, trickledErr := read(iotest.OneByteReader(strings.NewReader(body)), kind)
		if whole != trickled || (err == nil) != (trickledErr == nil) {
			t.Fatalf("at once it gives %q, %v, and byte by byte %q, %v", whole, err, trickled, trickledErr)
		}
		if cut := strings.TrimSuffix(strings.TrimSpace(body), "}"); err == nil && !atom {
			if _, err := read(strings.NewReader(cut), kind); err == nil {
				t.Fatal("it is read without its last bracket too")
			}
		}
	})
}

// FuzzValue compares with encoding/json.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{`"a\\\"\/\u00e4\ud83c\udf41"`, "-1.50E+3", "null", "true", ` [{"a": "}"}] `} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if !json.Valid([]byte(value)) || !utf8.ValidString(value) || strings.Count(value, "[")+strings.Count(value, "{") > 50 {
			return
		}
		state, want := feed.Simple, strings.TrimSpace(value)
		switch want[0] {
		case '"':
			// Half a surrogate pair is left for the caller to refuse.
			if json.Unmarshal([]byte(value), &want) != nil || strings.ContainsRune(want, utf8.RuneError) {
				return
			}
		case '[', '{':
			state = feed.Structured
		case 'n':
			state, want = feed.Null, ""
		}
		got, err := read(strings.NewReader(`{"value":[{"B":`+value+`,"A":`+value+`,"C":{"D":1}}]}`), "")
		if want = fmt.Sprintf("%d%s %d1 ", state, want, feed.Simple); err != nil || !strings.HasPrefix(got, want) {
			t.Fatalf("got %q, %v, want %q", got, err, want)
		}
	})
}
