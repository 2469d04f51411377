package list_test

import (
	"strings"
	"testing"

	"spile/core/data"
	"spile/sap/reports/list"
)

// FuzzParse wants a list to be refused, or to give a table with distinct names and no text that the list lacks.
func FuzzParse(f *testing.F) {
	const frame, rule = "--------------------------\n", "|------------------------|\n"
	const head, row = "| Doc|  Amount|Date      |\n", "| 100|1.234,5-|31.01.2026|\n"
	f.Add("Title  1\n"+frame+head+rule+row+row+rule+"|*   |2.469,0-|          |\n"+frame, uint8(0))
	f.Add(frame+head+rule+row+frame+"\f"+frame+head+rule+"| a|b|    0,00|00.00.0000|\n"+frame, uint8(1))
	f.Add("-----------------------------\n|Data statistics|Number of  |\n|---------------------------|\n|Records passed |         1 |\n"+
		"-----------------------------\n"+frame+head+rule+row+frame, uint8(0))
	f.Add("------\n|漢|b|\n|----|\n|字|1|\n------\n", uint8(2))
	f.Fuzz(func(t *testing.T, text string, format uint8) {
		lines := strings.Split(strings.ToValidUTF8(text, "?"), "\n")
		out, err := list.Parse(lines, list.Format{Decimal: []string{"", "X", "Y"}[format%3], Date: string(rune('1' + format/3%7))})
		if err != nil {
			return
		}
		for i, c := range out.Rows.Schema {
			if c.Name == "" || out.Rows.Schema.Index(c.Name) != i || len(out.Rows.Vectors[i]) != out.Rows.Len() || out.Rows.Len() > len(lines) {
				t.Fatalf("column %d of %v has %d values", i, out.Rows.Schema.Names(), len(out.Rows.Vectors[i]))
			}
			for _, v := range out.Rows.Vectors[i] {
				if c.Kind == data.Text && !strings.Contains(strings.Join(lines, "\n"), string(v)) {
					t.Fatalf("%q is not in the list", v)
				}
			}
		}
	})
}
