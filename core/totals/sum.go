package totals

import (
	"fmt"
	"math/big"
	"strconv"

	"spile/core/connect"
	"spile/core/record"
)

// sum is a column's amounts in one currency, as stored.
type sum struct {
	currency           string
	rows               int64
	all, debit, credit big.Rat
}

// collect takes one column's sums from the rows of [sumQuery].
func collect(rows [][]string, column int, indicator connect.Indicator) ([]*sum, error) {
	var sums []*sum
	for _, row := range rows {
		cells := row[firstSum+2*column:]
		count, err := strconv.ParseInt(cells[0], 10, 64)
		part, ok := new(big.Rat).SetString(cells[1])
		if err != nil || !ok {
			return nil, fmt.Errorf("%q rows cannot add up to %q", cells[0], cells[1])
		} else if count == 0 {
			continue
		}
		if len(sums) == 0 || sums[len(sums)-1].currency != row[currencyAt] {
			sums = append(sums, &sum{currency: row[currencyAt]})
		}
		s := sums[len(sums)-1]
		s.rows += count
		s.all.Add(&s.all, part)
		switch row[sideAt] {
		case indicator.Debit:
			s.debit.Set(part)
		case indicator.Credit:
			if s.credit.Set(part); indicator.Signed {
				s.credit.Neg(part)
			}
		}
	}
	return sums, nil
}

// total moves the point from the column's scale to the currency's decimals: the
// source stores an amount's digits in the currency's smallest unit.
func (s *sum) total(scale, decimals int, indicator connect.Indicator) record.Total {
	factor := new(big.Rat).SetFrac(powerOfTen(scale), powerOfTen(decimals))
	spell := func(stored *big.Rat) string { return new(big.Rat).Mul(stored, factor).FloatString(decimals) }
	total := record.Total{Currency: s.currency, Rows: s.rows, Stored: s.all.FloatString(scale), Sum: spell(&s.all)}
	if indicator.Field != "" {
		total.Debit, total.Credit, total.Balance = spell(&s.debit), spell(&s.credit), spell(new(big.Rat).Sub(&s.debit, &s.credit))
	}
	return total
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
