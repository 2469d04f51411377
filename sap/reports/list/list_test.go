package list_test

import (
	"errors"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/sap/reports/list"
)

// parse takes lines divided by ~, where = is a frame and _ a rule. It returns
// the error, or else the columns and rows.
func parse(text string) (string, error) {
	lines := strings.Split(text, "~")
	width := 0
	for _, line := range lines {
		width = max(width, len([]rune(line)))
	}
	for i, line := range lines {
		switch line {
		case "=":
			lines[i] = strings.Repeat("-", width)
		case "_":
			lines[i] = "|" + strings.Repeat("-", width-2) + "|"
		}
	}
	out, err := list.Parse(lines, list.Format{Date: "1"})
	if err != nil {
		return err.Error(), err
	}
	var got []string
	for i, c := range out.Rows.Schema {
		var values []string
		for _, v := range out.Rows.Vectors[i] {
			values = append(values, strings.TrimSuffix(c.Display(v), ".000000"))
		}
		got = append(got, c.Name+" "+string(c.Kind)+" "+strings.Join(values, ";"))
	}
	return strings.Join(append(got, out.Warnings...), " / "), nil
}

func staysText(column string) string {
	return " / column " + column + " stays text: not all of it is plainly numbers or dates in the SAP user's format"
}

func TestListsThatAreRead(t *testing.T) {
	for name, c := range map[string][2]string{
		"names":           {"=~|Net|net|   |NET 2|~_~|a  |b  |c  |d    |~=", "NET text a / NET_2 text b / COLUMN_3 text c / NET_2_2 text d"},
		"digits are text": {"=~|CoCd|Doc |Item|Ver   |~_~|1000|100 |  01|1.100 |~=", "COCD text 1000 / DOC text 100 / ITEM text   01 / VER text 1.100"},
		"numbers":         {"=~|A|   Qty|Sum      |~_~|a|1.100 |1.234,50-|~=", "A text a / QTY decimal 1100 / SUM decimal -1234.500000"},
		"another format":  {"=~|A|    Amount|Date      |~_~|a| 1,234.50 |01/02/2026|~=", "A text a / AMOUNT text  1,234.50 / DATE text 01/02/2026" + staysText("AMOUNT") + staysText("DATE")},
		"no such day":     {"=~|A         |B         |~_~|31.02.2026|00.00.0000|~=", "A text 31.02.2026 / B date " + staysText("A")},
		"padded":          {"=~| A  | B    |~=~| x  | 1000 |~=~|  y | 2000 |~=", "A text x; y / B text 1000;2000"},
		"room for stars":  {"=~|  CoCd|   N|~_~|  1000|  1 |~|  1000|  2 |~_~|* 1000|  3 |~=", "COCD text 1000;1000 / N decimal 1;2"},
		"stars as data":   {"=~|A |B|   N|~_~|* |x|  1 |~|*a|y|  5 |~|b |z|  2 |~=", "A text *;*a;b / B text x;y;z / N decimal 1;5;2"},
		"stars, no sums":  {"=~|A|B|~_~|a|x|~|*|y|~=", "A text a;* / B text x;y"},
		"currencies":      {"=~|A|   N|C  |~_~|a|  1 |EUR|~|b|  2 |USD|~_~|*|  1 |EUR|~| |  2 |USD|~=", "A text a;b / N decimal 1;2 / C text EUR;USD"},
		"total by name":   {"=~|A    |   N|~=~|a    |  1 |~|b    |  2 |~=~|Total|  3 |~=", "A text a;b / N decimal 1;2"},
		"named Total":     {"=~|A       |   N|~_~|a       |  1 |~|Total SA|  7 |~=", "A text a;Total SA / N decimal 1;7"},
		"like headings":   {"=~|A|B|~_~|A|B|~|-|-|~|A|B|~=", "A text A;-;A / B text B;-;B"},
		"no data":         {"=~|A         |B         |~_~|List contains no data|~=", "A text  / B text "},
		"only no data":    {"Title~=~|Liste enthält keine Daten|~=", ""},
		"boxed title":     {"=~|T 1|~_~|A|B|~_~|a|b|~=~=~|T 2|~_~|A|B|~_~|c|d|~=", "A text a;c / B text b;d"},
		"footer":          {"=~|A|B|~_~|a|b|~=~End", `A text a / B text b / text outside the list's table is left out, first in line 6: "End"`},
		"count decides": {"=~|Data statistics|Number of|~|Records passed |        3|~|Filtered out   |        1|~=~" +
			"=~|A                 |B|   N|~_~|a                 |x|  1 |~|b                 |y|  3 |~_~|*                 | |  2 |~=",
			"A text a;b / B text x;y / N decimal 1;3 / a filter in the report's ALV layout hides 1 of its 3 rows, which the result lacks: " +
				"to get them, choose a variant with another layout"},
		"count proves a row": {"=~|Data statistics|Number of|~|Records passed |        2|~=~" +
			"=~|A                 |B|   N|~_~|a                 |x|  1 |~|Total SA          | |  1 |~_~|*                 | |  2 |~=",
			"A text a;Total SA / B text x; / N decimal 1;1"},
		"next page": {"10:59:59 9~=~|A    |B   |~_~|a    |b   |~=~11:00:00 10~=~|A    |B   |~_~|c    |d   |~=", "A text a;c / B text b;d"},
		"company in the title": {"Co 1000 1~=~|A   |B  |~_~|a   |b  |~=~Co 2000 2~=~|A   |B  |~_~|c   |d  |~=",
			`A text a;c / B text b;d / the pages' titles differ, and no column tells under which a row stood; first in line 7: "Co 2000 2"`},
	} {
		if got, _ := parse(c[0]); got != c[1] {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c[1])
		}
	}
}

func TestListsThatFail(t *testing.T) {
	for text, want := range map[string]string{
		"=~|A|     N|~_~|a|*34,50|~|b| 1,50 |~=":                    "line 4 of the list has a number that was too long",
		"=~|A|     N|~_~|a|*4,50 |~=":                               "line 4 of the list has a number that was too long",
		"=~|A|B|   N|~_~|a|x|  1 |~|*| |  2 |~=":                    "line 5 of the list may be a row or a total",
		"=~|A|B|   N|~_~|a|x|  1 |~|*|y|  1 |~=":                    "line 5 of the list may be a row or a total",
		"=~|A|B|   N|~_~|a|x|  1 |~|b|y|  2 |~_~| | |  3 |~=":       "line 7 of the list may be a row or a total",
		"=~|A|B|~_~|a|b|~|A|B|~_~|c|d|~=":                           "line 5 of the list may be a row or a repeated heading",
		"=~|A|B|~_~|a|b|~=~Group 2~=~|c|d|~=":                       "line 6 of the list stands between rows",
		"T 1~=~|A|B|~_~|a|b|~=~T 2":                                 "before its table is closed",
		"=~|A|B|~_~|a|b|~_":                                         "before its table is closed",
		"=~A|B|~_~|a|b|~=":                                          "line 2 of the list belongs to a table whose heading is damaged",
		"=~|A|B|Long hea~_~|a|b|Long val~=":                         "line 2 of the list is cut off",
		"=~|Data statistics|Number of|~|Records passed |     many|": "does not give a number",
	} {
		if got, err := parse(text); err == nil || errors.Is(err, connect.ErrNotTabular) || !strings.Contains(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestListsThatAreNotOneTable(t *testing.T) {
	for name, text := range map[string]string{
		"nothing":            "",
		"positional":         "CoCd  Amount~=~1000    1,00",
		"two tables":         "=~|A|B|~_~|a|b|~=~~=~|C  |D|~_~|c  |d|~=",
		"two of one width":   "=~|A|B|~_~|a|b|~=~=~|C|D|~_~|c|d|~=",
		"two lines a record": "=~|A|B|~|C|D|~_~|a|b|~|c|d|~=",
		"no headings":        "=~|a| 1,00 |~=~|b| 2,00 |~=",
		"mostly text":        strings.Repeat("1000 text~", 20) + "=~|A|B|~_~|a|b|~=",
	} {
		if got, err := parse(text); !errors.Is(err, connect.ErrNotTabular) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
