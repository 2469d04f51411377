package odata

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"spile/core/data"
	"spile/sap/gate"
	"spile/sap/odata/gateway"
)

// count returns the number of rows in the present target, or unknown. It does
// not ask where the answer would cost SAP a whole extraction or mean other rows.
func (w *walk) count(ctx context.Context) (int, error) {
	if !w.set.Countable || w.set.Aggregate || w.set.isODP() || w.set.isCDI() || w.changes() || w.query.PageRows > 0 {
		return unknown, nil
	}
	link := (w.left[0].link + "/$count").Option("$filter", w.left[0].filter.String())
	body, err := gateway.Call(ctx, w.client, gateway.Get(link, "text/plain, */*"), func(reply *gateway.Reply) ([]byte, error) {
		return io.ReadAll(io.LimitReader(reply, 32))
	})
	if err != nil && !gateway.Answered(err) && !errors.Is(err, gate.ErrOverload) {
		return unknown, err
	}
	if n, err := strconv.Atoi(strings.TrimSpace(string(body))); err == nil && n >= 0 {
		return n, nil
	}
	return unknown, nil // many services cannot count, whatever they declare
}

// checkCount compares the rows read with SAP's counts before and after, since
// rows may come and go in between.
func (w *walk) checkCount(ctx context.Context) error {
	if w.repeats.within+w.repeats.across > 0 {
		w.warn("SAP sent some rows more than once, and Spile keeps one of each: " +
			"either the table's key does not tell its rows apart, or they moved between pages and others may be missing")
	}
	before, total := w.pager.count, w.pager.total-w.repeats.across
	if before == unknown || before == total {
		return nil
	}
	after, err := w.count(ctx)
	if after == unknown {
		after = before
	}
	switch {
	case err != nil:
		return err
	case total < min(before, after) && w.repeats.across > 0:
		return fmt.Errorf("SAP counts %d rows but sent only %d different ones: the table's key does not tell them apart, "+
			"or the pages overlap, so check key, run again or raise page_rows", after, total-w.repeats.within)
	case total < min(before, after):
		return fmt.Errorf("SAP counts %d rows but sent only %d: run again, or narrow the filters if the service limits its replies", after, total)
	case before != after:
		w.warn("rows came or went while they were read, which can make a service's pages skip others: "+
			"SAP counted %d before and %d after, and sent %d", before, after, total)
	default:
		w.warn("SAP counts %d rows but sent %d", before, total)
	}
	return nil
}

// checkFilters reports, once for each condition, a row that SAP was asked not to send.
func (w *walk) checkFilters(rows data.Batch) {
	if w.changes() {
		return
	}
	w.unchecked = slices.DeleteFunc(w.unchecked, func(c check) bool {
		values := rows.Vector(c.column.Name)
		row := slices.IndexFunc(values, func(v data.Value) bool { return !c.matches(v) })
		if row >= 0 {
			w.warn("SAP sent rows that the filter on %s excludes, such as one with %q, and Spile leaves them out: "+
				"the service ignores the filter, or spells the value otherwise", c.column.Name, c.column.Display(values[row]))
		}
		return row >= 0
	})
}

// check is a condition that SAP was given exactly.
type check struct {
	column  data.Column
	matches func(data.Value) bool
}

func newChecks(conditions []data.Condition) []check {
	checks := make([]check, len(conditions))
	for i, c := range conditions {
		checks[i] = check{c.Column, c.Matcher()}
	}
	return checks
}
