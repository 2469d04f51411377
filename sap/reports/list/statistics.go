package list

import (
	"slices"
	"strconv"
	"strings"
)

// unstated is the number of rows of a list that does not tell it.
const unstated = -1

// In the background ALV prints boxes before the table, which it heads with these words.
var (
	boxHeadings = []string{"Data statistics", "Datenstatistik", "Sort criteria", "Sortierkriterien", "Filter criteria", "Filterkriterien"}
	// rowCounts gives the sign with which a line of the statistics counts.
	rowCounts = map[string]int{"Records passed": 1, "Übergebene Sätze": 1, "Filtered out": -1, "Ausgefiltert": -1}
)

// statistics is what a list says of itself.
type statistics struct {
	rows int
	// hidden counts the rows that the report found, and the layout's filter kept out of the list.
	hidden int
}

// cutStatistics removes the boxes, and returns what they state.
func cutStatistics(lines []line) (rest []line, stated statistics, err error) {
	stated, inBox := statistics{rows: unstated}, false
	for i, l := range lines {
		label, value, _ := strings.Cut(strings.Trim(l.text, "|"), "|")
		label = strings.TrimSpace(label)
		switch {
		case l.shape == framed && slices.Contains(boxHeadings, label):
			inBox = true
		case l.shape == frame:
			inBox = false
		case !inBox && l.shape == framed && !l.boxed():
			return append(rest, lines[i:]...), stated, nil
		}
		if !inBox {
			rest = append(rest, l)
		} else if sign := rowCounts[label]; sign != 0 {
			n, err := strconv.Atoi(strings.NewReplacer(".", "", ",", "", " ", "").Replace(value))
			if err != nil {
				return nil, stated, l.fail("does not give a number of rows")
			}
			if stated.rows = max(stated.rows, 0) + sign*n; sign < 0 {
				stated.hidden += n
			}
		}
	}
	return rest, stated, nil
}
