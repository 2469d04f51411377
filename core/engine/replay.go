package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/journal"
)

// reader prepares one of the table's queries. Where the group has a journal, the
// reader's pages are masked, and come from there if they were read before.
func (t tableRun) reader(ctx context.Context, query connect.Query) (connect.Reader, error) {
	reader, err := t.plan.Mask.Prepare(ctx, t.pool.source, query)
	if err != nil || t.journal == nil {
		return reader, err
	}
	r := replayer{Reader: reader, table: t, query: t.queryID(query)}
	// The parts are kept too, since another day may cut the table at other places.
	start, err := t.once(journal.Place{Query: r.query}, func() (connect.Page, error) { return connect.Page{Rest: reader.Parts()}, nil })
	r.parts = start.Rest
	return r, err
}

type replayer struct {
	connect.Reader
	table tableRun
	query string
	parts []connect.Cursor
}

func (r replayer) Parts() []connect.Cursor { return slices.Clone(r.parts) }

func (r replayer) Read(ctx context.Context, part connect.Cursor, spare int) (connect.Page, error) {
	if err := ctx.Err(); err != nil {
		return connect.Page{}, err
	}
	return r.table.once(journal.Place{Query: r.query, Cursor: part}, func() (connect.Page, error) {
		page, err := r.Reader.Read(ctx, part, spare)
		page.Rows = r.table.plan.Mask.Apply(page.Rows)
		return page, err
	})
}

// once reads a page and keeps it, unless an earlier run did.
func (g *groupRun) once(place journal.Place, read func() (connect.Page, error)) (connect.Page, error) {
	if g.journal == nil {
		return read()
	} else if g.journal.Has(place) {
		return g.journal.Get(place)
	}
	page, err := read()
	if err != nil {
		return page, err
	}
	return page, g.journal.Add(place, page, g.Access.Now())
}

// queryID is the same only for the same query of the same table.
func (t tableRun) queryID(query connect.Query) string {
	hash, dependencies := sha256.New(), query.Dependencies
	query.Dependencies, query.Table.Columns = nil, query.Table.Columns.Keys() // the others that matter are in query.Columns
	fmt.Fprintf(hash, "%d %#v", t.index, query)
	for _, d := range dependencies {
		fmt.Fprintf(hash, "%q %#v %d", d.Type, d.Columns, len(d.Tuples))
		for _, tuple := range d.Tuples {
			_, _ = io.WriteString(hash, data.Join(tuple)) // a hash cannot fail
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}
