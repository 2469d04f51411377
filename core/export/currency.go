package export

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/spool"
	"spile/core/tempdir"
)

// Currencies is what it takes to find the true amounts. The source stores an
// amount's digits in the currency's smallest unit, with the point where the
// field has it: 100 yen read as 1.00.
type Currencies struct {
	// Decimals lists the currencies that do not have two decimals.
	Decimals map[string]int
	// Results holds the Task's other result tables at the same location, by name.
	Results map[string]connect.Stored
	// Source is asked for the currencies that no result table has. It may be nil.
	Source connect.Source
}

const usualDecimals = 2

// scaler turns stored amounts into true ones.
type scaler struct {
	decimals map[string]int
	// columns is the table's, with room for the true amounts.
	columns data.Schema
	amounts []amounts
}

// amounts is the columns that have their currency in the same field.
type amounts struct {
	columns []int
	finder  *finder
}

// withScaler runs work with a scaler, which changes nothing without opts.Currencies.
func withScaler(from connect.Scanner, at connect.Location, stored connect.Stored, opts Options, work func(*scaler) error) error {
	if opts.Currencies == nil {
		return work(&scaler{columns: stored.Columns})
	}
	return tempdir.Use(opts.WorkDir, func(dir string) error {
		origins := &origins{Currencies: opts.Currencies, from: from, at: at, stored: stored, dir: dir, scratch: spool.OpenScratch(dir)}
		s, err := newScaler(origins)
		if err == nil {
			err = work(s)
		}
		return errors.Join(err, origins.scratch.Close())
	})
}

func newScaler(origins *origins) (*scaler, error) {
	s := &scaler{columns: slices.Clone(origins.stored.Columns), decimals: origins.Decimals}
	fewest, most := usualDecimals, usualDecimals
	for currency, decimals := range s.decimals {
		if decimals < 0 {
			return nil, fmt.Errorf("the currency %s cannot have %d decimals", currency, decimals)
		}
		fewest, most = min(fewest, decimals), max(most, decimals)
	}
	for c, column := range origins.stored.Columns {
		if column.Kind != data.Decimal || column.Currency == (data.FieldRef{}) {
			continue
		}
		s.columns[c].Length, s.columns[c].Scale = max(column.Length-fewest, 0)+most, most
		i := slices.IndexFunc(s.amounts, func(a amounts) bool { return a.finder.field == column.Currency })
		if i < 0 {
			i, s.amounts = len(s.amounts), append(s.amounts, amounts{finder: origins.finder(column.Currency)})
		}
		s.amounts[i].columns = append(s.amounts[i].columns, c)
	}
	return s, nil
}

func isZero(amount data.Value) bool { return strings.Trim(string(amount), "0.") == "" }

func (s *scaler) apply(ctx context.Context, stored data.Batch) (data.Batch, error) {
	scaled := data.Batch{Schema: s.columns, Vectors: slices.Clone(stored.Vectors)}
	for _, a := range s.amounts {
		// needy returns the first of a row's amounts that depends on the currency, or -1.
		needy := func(row int) int {
			return slices.IndexFunc(a.columns, func(c int) bool {
				return stored.Vectors[c][row] != data.Null && !isZero(stored.Vectors[c][row])
			})
		}
		var rows []int
		for row := range stored.Len() {
			if needy(row) >= 0 {
				rows = append(rows, row)
			}
		}
		currencies, err := a.finder.find(ctx, stored, rows)
		if err != nil {
			return scaled, fmt.Errorf("find the currency of %s: %w", s.columns[a.columns[0]].Name, err)
		}
		if i := slices.IndexFunc(rows, func(row int) bool { return currencies[row] == "" }); i >= 0 {
			return scaled, fmt.Errorf("%s has an amount whose currency (%s-%s) cannot be found: export it with amounts as stored",
				stored.Place(a.columns[needy(rows[i])], rows[i]), a.finder.field.Table, a.finder.field.Field)
		}
		for _, c := range a.columns {
			if scaled.Vectors[c], err = s.scale(stored, c, currencies); err != nil {
				return scaled, err
			}
		}
	}
	return scaled, nil
}

// scale moves the decimal point in each value of a column.
func (s *scaler) scale(stored data.Batch, c int, currencies []data.Value) ([]data.Value, error) {
	values, zero := slices.Clone(stored.Vectors[c]), s.columns[c].Blank()
	for row, v := range values {
		if v == data.Null {
			continue
		}
		if isZero(v) {
			values[row] = zero
			continue
		}
		decimals, listed := s.decimals[string(currencies[row])]
		if !listed {
			decimals = usualDecimals
		}
		unsigned := strings.TrimPrefix(string(v), "-")
		sign, digits := string(v[:len(v)-len(unsigned)]), data.PadZeros(strings.Replace(unsigned, ".", "", 1), decimals+1)
		point := len(digits) - decimals
		var err error
		if values[row], err = s.columns[c].Number(sign + digits[:point] + "." + digits[point:]); err != nil {
			return nil, fmt.Errorf("%s: %w", stored.Place(c, row), err)
		}
	}
	return values, nil
}
