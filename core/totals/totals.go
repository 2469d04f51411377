// Package totals adds up the amounts in spooled rows, exactly, by currency and
// by debit and credit.
package totals

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/core/record"
)

// Adder adds up the tables that one run read from one system.
type Adder struct {
	source connect.Source
	// read is where a currency is looked for that lies in another table.
	read []connect.Write
	temp string
	db   *duck.DB
	// decimals lists the currencies that do not have two.
	decimals func() (map[string]int, error)
}

// New returns an adder, which asks the source and makes the folder temp only
// once there are amounts.
func New(ctx context.Context, source connect.Source, read []connect.Write, temp string) *Adder {
	a := &Adder{source: source, read: read, temp: temp}
	if currencies, ok := source.(connect.Currencies); ok {
		a.decimals = sync.OnceValues(func() (map[string]int, error) { return currencies.CurrencyDecimals(ctx) })
	}
	return a
}

// Close removes the temporary files.
func (a *Adder) Close() error {
	if a.db == nil {
		return nil
	}
	return a.db.Close()
}

// isAmount takes every decimal for one where the source knows no currencies.
func (a *Adder) isAmount(c data.Column) bool {
	return c.Kind == data.Decimal && !c.Key && (a.decimals == nil || c.Currency != data.FieldRef{})
}

// Add returns the totals of a table's amounts, in the order of its columns.
func (a *Adder) Add(ctx context.Context, table connect.Write) (amounts []record.Amount, err error) {
	if len(table.Files) == 0 {
		return nil, nil
	}
	var indicator connect.Indicator
	if ledger, ok := a.source.(connect.Ledgers); ok {
		indicator = ledger.DebitCredit(table.Columns.Select(func(c data.Column) bool { return c.MaskKey == "" }))
	}
	for left := table.Columns.Select(a.isAmount); len(left) > 0; {
		currency := left[0].Currency
		shares := func(c data.Column) bool { return c.Currency == currency }
		found, err := a.addAlike(ctx, table, left.Select(shares), indicator)
		if err != nil {
			return nil, err
		}
		amounts, left = append(amounts, found...), slices.DeleteFunc(left, shares)
	}
	slices.SortFunc(amounts, func(x, y record.Amount) int { return table.Columns.Index(x.Field) - table.Columns.Index(y.Field) })
	return amounts, nil
}

// addAlike adds up, in one pass, columns that have their currency in the same field.
func (a *Adder) addAlike(ctx context.Context, table connect.Write, columns data.Schema, indicator connect.Indicator) (amounts []record.Amount, err error) {
	if a.db == nil {
		if a.db, err = duck.Open(a.temp); err != nil {
			return nil, err
		}
	}
	origin := findOrigin(table, columns[0].Currency, a.read)
	rows, err := a.db.Strings(ctx, sumQuery(table, columns, origin, indicator.Field))
	if err != nil {
		return nil, err
	}
	for i, c := range columns {
		sums, err := collect(rows, i, indicator)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", c.Name, err)
		} else if len(sums) > 0 {
			amounts = append(amounts, a.amount(c, sums, origin, indicator))
		}
	}
	return amounts, ctx.Err()
}

const usualDecimals = 2

func (a *Adder) amount(c data.Column, sums []*sum, origin origin, indicator connect.Indicator) record.Amount {
	amount := record.Amount{Field: c.Name, Description: c.Description, Currency: c.Currency, Indicator: indicator.Field}
	for _, s := range sums {
		decimals, err := 0, errors.New(origin.lack)
		if s.currency != "" {
			decimals, err = a.decimalsOf(s.currency)
		}
		if err != nil {
			decimals, amount.Note = c.Scale, err.Error()
		}
		total := s.total(c.Scale, decimals, indicator)
		total.Scaled = err == nil
		amount.Totals = append(amount.Totals, total)
	}
	return amount
}

func (a *Adder) decimalsOf(currency string) (int, error) {
	if a.decimals == nil {
		return 0, errors.New("the system does not tell the decimals of currencies")
	}
	listed, err := a.decimals()
	if decimals, ok := listed[currency]; ok && decimals < 0 {
		return 0, fmt.Errorf("the currency %s cannot have %d decimals", currency, decimals)
	} else if ok {
		return decimals, nil
	}
	return usualDecimals, err
}
