package reports

import (
	"cmp"
	"fmt"
	"math/big"
	"net/url"
	"strconv"
	"strings"

	"spile/core/data"
	"spile/sap/rfc"
	"spile/sap/tables"
)

// decodeCells reads the module's rows. Each value ends with |, and has %, | and
// control characters escaped as in a URL.
func decodeCells(program string, fields rfc.Table, rows int, cells string) (data.Batch, error) {
	schema, err := tables.Columns(fields)
	if err != nil {
		return data.Batch{}, err
	}
	for i, c := range schema {
		schema[i].Key, schema[i].Currency = false, data.FieldRef{}
		if currency, ok := schema.Find(c.Currency.Field); ok {
			schema[i].Currency = data.FieldRef{Table: program, Field: currency.Name}
		}
	}
	if got := strings.Count(cells, "|"); rows < 0 || rows > got || got != rows*len(schema) {
		return data.Batch{}, fmt.Errorf("%s sent %d values for %d rows of %d columns", Module, got, rows, len(schema))
	}
	if cells != "" && !strings.HasSuffix(cells, "|") {
		return data.Batch{}, fmt.Errorf("%s sent text after the last of its %d rows", Module, rows)
	}
	batch := data.NewBatch(schema, rows)
	for row := range rows {
		for i, c := range schema {
			var cell string
			cell, cells, _ = strings.Cut(cells, "|")
			if batch.Vectors[i][row], err = decodeCell(c, cell); err != nil {
				return data.Batch{}, fmt.Errorf("field %s in row %d: %w", c.Name, row+1, err)
			}
		}
	}
	return batch, nil
}

// decodeCell reads a value as ABAP's string templates write it.
func decodeCell(c data.Column, cell string) (data.Value, error) {
	s, err := url.PathUnescape(cell)
	if err != nil {
		return "", err
	}
	s = strings.TrimRight(s, " ")
	switch c.Kind {
	case data.Integer, data.Decimal:
		return c.Number(s)
	case data.Float:
		f, err := strconv.ParseFloat(s, 64)
		return data.Value(strconv.FormatFloat(f, 'g', -1, 64)), err
	case data.DecFloat:
		_, _, err = big.ParseFloat(s, 10, 0, big.ToZero)
	case data.Date:
		if strings.Trim(s, "0") == "" {
			return data.Null, nil
		}
	case data.Time, data.Timestamp:
		return cmp.Or(data.Value(strings.Replace(s, "T", " ", 1)), data.Null), nil
	}
	return data.Value(s), err
}
