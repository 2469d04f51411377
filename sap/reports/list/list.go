// Package list turns the text of a printed ABAP list into typed rows. It takes
// one table framed with | and -, as ALV prints it, and fails wherever it would
// have to guess whether a line is a row.
package list

import (
	"fmt"

	"spile/core/connect"
)

// Parse returns the rows of a list that was printed for a user with the given format.
// Its errors name the line, and wrap connect.ErrNotTabular if the list is not one table.
func Parse(text []string, format Format) (connect.ReportOutput, error) {
	lines, stated, err := cutStatistics(classify(text))
	if err != nil {
		return connect.ReportOutput{}, err
	}
	t, err := readTable(lines)
	if err != nil {
		return connect.ReportOutput{}, err
	}
	if err := t.dropTotals(format, stated.rows); err != nil {
		return connect.ReportOutput{}, err
	}
	if stated.rows != unstated && stated.rows != len(t.rows) {
		return connect.ReportOutput{}, fmt.Errorf("the list says that it has %d rows, but %d were found in it", stated.rows, len(t.rows))
	}
	if stated.hidden > 0 {
		t.warnings = append(t.warnings, fmt.Sprintf("a filter in the report's ALV layout hides %d of its %d rows, which the result lacks: "+
			"to get them, choose a variant with another layout", stated.hidden, stated.hidden+stated.rows))
	}
	return t.typed(format)
}

// table is the cells of a list, with the blanks that align them.
type table struct {
	headings []string
	rows     []row
	warnings []string
}

type row struct {
	line  line
	cells []string
	// apart is set where a rule divides the row from the one before it.
	apart bool
}
