package bounded_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"spile/sap/odata/bounded"
)

func TestSizeCountsFromTheLastRenewal(t *testing.T) {
	tooLarge := errors.New("too large")
	for renews, want := range map[bool]error{false: tooLarge, true: io.EOF} {
		x := bounded.NewXML(strings.NewReader("<feed>"+strings.Repeat("<entry/>", 10)+"</feed>"), 20, tooLarge)
		var err error
		for err == nil {
			if _, err = x.Token(); renews {
				x.Renew()
			}
		}
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
