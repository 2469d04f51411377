package list

import (
	"regexp"
	"slices"
	"strings"

	"spile/core/data"
)

// verdict is what a row turns out to be.
type verdict int

const (
	isData verdict = iota
	isTotal
	isUnclear
)

// totalLabel is how programs that print their own totals mostly name them.
var totalLabel = regexp.MustCompile(`(?i)^ *((grand |sub-?)?totals?|sum|(gesamt|zwischen|end)?summe|gesamt)\b`)

// stars counts the asterisks with which ALV begins a total: one for each level.
func (r row) stars() int {
	first := strings.TrimLeft(r.cells[0], " ")
	return len(first) - len(strings.TrimLeft(first, "*"))
}

func (r row) labelled() bool {
	first := slices.IndexFunc(r.cells, func(cell string) bool { return !isBlank(cell) })
	return first >= 0 && totalLabel.MatchString(r.cells[first])
}

// judge tells totals from data by their marks, their gaps and their sums.
type judge struct {
	rows     []row
	verdicts []verdict
	// amounts holds the millionths of each column of numbers, and nil for other columns.
	// Sums of them may wrap round, which keeps equal ones equal.
	amounts [][]int64
	// filled marks the columns in which every unmarked row has a value.
	filled []bool
}

// dropTotals removes the totals. Rows that could be either go too, but only if
// the stated number of rows is reached without them.
func (t *table) dropTotals(format Format, stated int) error {
	j := newJudge(t, format)
	count := map[verdict]int{}
	for i, r := range t.rows {
		j.verdicts[i] = j.verdict(i)
		// Only ALV states a number, and it gives its totals stars. That number then proves the row.
		if j.verdicts[i] == isUnclear && stated != unstated && r.labelled() && r.stars() == 0 && !r.apart {
			j.verdicts[i] = isData
		}
		count[j.verdicts[i]]++
	}
	if count[isUnclear] > 0 && stated != count[isData] {
		return t.rows[slices.Index(j.verdicts, isUnclear)].line.fail("may be a row or a total, and the sums do not tell which")
	}
	var kept []row
	for i, r := range t.rows {
		if j.verdicts[i] == isData {
			kept = append(kept, r)
		}
	}
	starred := slices.ContainsFunc(t.rows, func(r row) bool { return r.stars() > 0 })
	t.rows = kept
	t.trimMargins(starred)
	return nil
}

func newJudge(t *table, format Format) *judge {
	j := &judge{rows: t.rows, verdicts: make([]verdict, len(t.rows))}
	plain := &table{headings: t.headings, rows: slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return r.stars() > 0 || r.labelled() })}
	for c, heading := range t.headings {
		cells := plain.column(c)
		var amounts []int64
		if c > 0 && format.holdsNumbers(heading, cells) {
			amounts = make([]int64, len(t.rows))
			for i, r := range t.rows {
				amounts[i] = format.millionths(r.cells[c])
			}
		}
		j.amounts = append(j.amounts, amounts)
		j.filled = append(j.filled, !slices.ContainsFunc(cells, isBlank))
	}
	return j
}

func (f Format) millionths(cell string) (n int64) {
	number, _ := f.number(cell)
	value, _ := data.Column{Length: numberLength, Scale: numberScale}.Number(number) // or nothing, which is zero
	for _, digit := range []byte(value) {
		if digit >= '0' {
			n = n*10 + int64(digit-'0')
		}
	}
	if strings.HasPrefix(number, "-") {
		return -n
	}
	return n
}

func (j *judge) verdict(i int) verdict {
	r := j.rows[i]
	starred, labelled := r.stars() > 0, r.labelled()
	// A total in several currencies may mark only its first line.
	continues := i > 0 && !r.apart && j.verdicts[i-1] != isData && isBlank(r.cells[0])
	if !starred && !labelled && !continues && !r.apart {
		return isData
	}
	gaps, texts, numbers := j.survey(r)
	switch {
	case !starred && !labelled && !continues:
		if (gaps || isBlank(r.cells[0])) && j.addsUp(i) {
			return isUnclear
		}
		return isData
	case j.addsUp(i):
		if r.apart || (gaps && !labelled) || continues {
			return isTotal
		}
		return isUnclear
	case !numbers && texts, !r.apart && !gaps && !continues && (texts || labelled):
		return isData
	}
	return isUnclear
}

// survey tells whether, after its first cell, a row lacks a value that all
// unmarked rows have, and whether it has any text and any number.
func (j *judge) survey(r row) (gaps, texts, numbers bool) {
	for c := 1; c < len(r.cells); c++ {
		switch {
		case isBlank(r.cells[c]):
			gaps = gaps || j.filled[c]
		case j.amounts[c] == nil:
			texts = true
		default:
			numbers = true
		}
	}
	return gaps, texts, numbers
}

// addsUp reports whether the row has numbers, and each is a sum of the rows since the
// last total of its level, or of all rows before it.
func (j *judge) addsUp(i int) bool {
	start := i
	for start > 0 && j.verdicts[start-1] != isData {
		start--
	}
	if _, _, numbers := j.survey(j.rows[i]); !numbers || start == 0 {
		return false
	}
	for start > 0 && (j.verdicts[start-1] == isData || j.rows[start-1].stars() < j.rows[i].stars()) {
		start--
	}
	return j.sumsSince(start, i) || (start > 0 && j.sumsSince(0, i))
}

// sumsSince lets each sum be of all rows, or of those that share a cell with the total, such as its currency.
func (j *judge) sumsSince(start, total int) bool {
	own := j.rows[total].cells
	for c, amounts := range j.amounts {
		if amounts == nil || isBlank(own[c]) {
			continue
		}
		matches := false
		for shared := 0; shared < len(own) && !matches; shared++ {
			if shared > 0 && (j.amounts[shared] != nil || isBlank(own[shared])) {
				continue
			}
			var sum int64
			for i := start; i < total; i++ {
				if j.verdicts[i] == isData && (shared == 0 || j.rows[i].cells[shared] == own[shared]) {
					sum += amounts[i]
				}
			}
			matches = sum == amounts[total]
		}
		if !matches {
			return false
		}
	}
	return true
}
