package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/spool"
)

// origins is the places where the currencies of the exported table may be.
type origins struct {
	*Currencies
	from    connect.Scanner
	at      connect.Location
	stored  connect.Stored
	dir     string
	scratch *spool.Scratch
}

func (o *origins) finder(field data.FieldRef) *finder {
	f := &finder{field: field, column: -1}
	// A column of the same name is not enough: a table can have the document's
	// currency under the name that another table gives to the local one.
	if strings.EqualFold(field.Table, o.stored.Source.Name) {
		f.column = o.stored.Columns.Index(field.Field)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Results)) {
		if strings.EqualFold(field.Table, o.Results[name].Source.Name) {
			f.lookups = append(f.lookups, &lookup{open: func(ctx context.Context) (*keyed, error) {
				return o.openResult(ctx, name, field.Field)
			}})
		}
	}
	if o.Source != nil {
		f.lookups = append(f.lookups, &lookup{open: func(ctx context.Context) (*keyed, error) { return o.openSource(ctx, field) }})
	}
	return f
}

// join returns nil unless the columns hold the field, and the exported table
// has their whole key apart from the client, masked alike.
func (o *origins) join(columns data.Schema, field string) *keyed {
	currency, ok := columns.Find(field)
	keys := columns.Select(func(c data.Column) bool { return c.Key && !c.Client })
	lacking := func(key data.Column) bool {
		own, ok := o.stored.Columns.Find(key.Name)
		return !ok || own.MaskKey != key.MaskKey
	}
	if !ok || currency.MaskKey != "" || len(keys) == 0 || slices.ContainsFunc(keys, lacking) {
		return nil
	}
	return &keyed{keys: keys, currency: currency}
}

// openResult copies the keys and currencies of a result table to disk, since it
// may be as long as the exported one.
func (o *origins) openResult(ctx context.Context, name, field string) (*keyed, error) {
	table := o.join(o.Results[name].Columns, field)
	if table == nil || o.Results[name].Mark.Source.Conflicts(o.stored.Mark.Source) {
		return nil, nil
	}
	columns := o.Results[name].Columns.Select(table.needs)
	writer := spool.NewWriter(o.dir, columns)
	err := o.from.Scan(ctx, connect.Scan{At: o.at, Table: name, Columns: columns}, writer.Write)
	rows, closing := writer.Close()
	table.fetch = func(ctx context.Context, tuples [][]data.Value, each func(data.Batch) error) error {
		return o.scratch.Matching(ctx, rows, data.BatchOf(table.keys, tuples), each)
	}
	return table, cmp.Or(err, closing)
}

func (o *origins) openSource(ctx context.Context, field data.FieldRef) (*keyed, error) {
	identity, err := o.Source.Identity(ctx)
	if err != nil {
		return nil, err
	}
	if read := o.stored.Mark.Source; identity.Conflicts(read) {
		return nil, fmt.Errorf("the rows are from system %s, client %s, but the connection now leads to %s, client %s",
			read.SystemID, read.Client, identity.SystemID, identity.Client)
	}
	described, err := o.Source.Describe(ctx, field.Table)
	if errors.Is(err, connect.ErrNoTable) { // it may be a structure, which has no rows
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	table := o.join(described.Columns, field.Field)
	if table == nil {
		return nil, nil
	}
	// A dependency has its longest column last.
	slices.SortStableFunc(table.keys, func(a, b data.Column) int { return a.Length - b.Length })
	columns := described.Columns.Select(table.needs)
	table.fetch = func(ctx context.Context, tuples [][]data.Value, each func(data.Batch) error) error {
		slices.SortFunc(tuples, slices.Compare)
		query := connect.Query{
			Table: described, Columns: columns,
			Dependencies: []data.Dependency{{Type: data.Optimized, Columns: table.keys, Tuples: tuples}},
		}
		reader, err := o.Source.Prepare(ctx, query)
		if err != nil {
			return err
		}
		return connect.ReadAll(ctx, query, reader, each)
	}
	return table, nil
}
