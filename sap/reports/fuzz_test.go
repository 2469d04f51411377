package reports

import (
	"net/url"
	"strings"
	"testing"

	"spile/sap/rfc"
)

// FuzzCells wants the module's rows to be refused, or to account for every byte.
func FuzzCells(f *testing.F) {
	f.Add("a%7Cb%25 |-1.50|20260131|ü|0|00000000|", 2)
	f.Add("", 0)
	f.Add("||", 1<<64/3+1) // which overflows to two values
	fields := rfc.Table{
		"FIELDNAME": {"TEXT", "AMOUNT", "DAY"}, "DATATYPE": {"CHAR", "CURR", "DATS"}, "LENG": {"10", "13", "8"}, "DECIMALS": {"0", "2", "0"},
	}
	f.Fuzz(func(t *testing.T, cells string, count int) {
		rows, err := decodeCells("Z", fields, count, cells)
		if err != nil {
			return
		}
		sent := strings.Split(cells, "|")
		if rows.Len() != count || len(sent) != 3*count+1 || sent[3*count] != "" {
			t.Fatalf("%q passes for %d rows", cells, count)
		}
		for row, text := range rows.Vectors[0] {
			if want, _ := url.PathUnescape(sent[3*row]); string(text) != strings.TrimRight(want, " ") {
				t.Fatalf("%q gives %q", sent[3*row], text)
			}
		}
	})
}
