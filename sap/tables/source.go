// Package tables reads SAP tables exactly through RFC_READ_TABLE and its
// relatives, and with them the dictionary and SAP's supporting tables.
package tables

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/rfc"
)

// Options says who is logged on and how tables are read.
type Options struct {
	Client, User string
	// Language is a code of two letters, such as EN.
	Language string
	// Module is the function module that reads tables.
	Module string
	// Width is the length of the module's rows, or 0 to go by its name.
	Width int
	// PageRows is the most rows that one call asks for.
	PageRows int
	// SmartExtraction splits reads along number ranges.
	SmartExtraction bool
	// NumberObjects adds to the map of data elements to number range objects.
	// An empty object takes an entry away.
	NumberObjects map[string]string
}

// Source is a [connect.Source].
type Source struct {
	client  *rfc.Client
	options Options

	module      memo[string, module]
	definitions memo[string, data.Table]
	cuts        memo[string, []string]
}

// New returns a source that calls through client, and closes it when closed.
func New(client *rfc.Client, options Options) *Source {
	return &Source{client: client, options: options}
}

// Identity implements [connect.Source].
func (s *Source) Identity(ctx context.Context) (connect.Identity, error) {
	system, err := s.client.LogOn(ctx)
	return connect.Identity{
		SystemID: strings.TrimSpace(system["RFCSYSID"]), Release: strings.TrimSpace(system["RFCSAPRL"]),
		Client: s.options.Client, User: cmp.Or(s.client.User(), s.options.User),
	}, err
}

// Close implements [connect.Source].
func (s *Source) Close() error { return s.client.Close() }

// row is a row of a supporting table, by field. Null is empty.
type row = map[string]string

// lookup asks a supporting table for rows.
type lookup struct {
	table string
	// fields are read besides the key, where the table has them.
	fields []string
	// equal and like hold alternatives by field.
	equal, like map[string][]string
	// keep, if set, says which rows count.
	keep func(row) bool
	// limit, if set, ends the read once so many rows are kept.
	limit int
}

// Lookup asks a small supporting table, such as TSTC, for rows.
type Lookup struct {
	Table string
	// Fields are read besides the key, where the table has them.
	Fields []string
	// Equal and Like hold alternatives by field.
	Equal, Like map[string][]string
	// Limit, if set, ends the read once there are at least so many rows.
	Limit int
}

// Rows reads afresh each time. Its rows hold values by field, spelt as
// [data.Value] says, and Null is empty. [Lacking] tells its errors apart.
func (s *Source) Rows(ctx context.Context, l Lookup) ([]map[string]string, error) {
	return s.rows(ctx, lookup{table: l.Table, fields: l.Fields, equal: l.Equal, like: l.Like, limit: l.Limit})
}

// Languages returns the keys of the languages in which texts are looked for, the user's first.
func (s *Source) Languages() []string { return s.languages() }

// Lacking reports whether err means that the system does not have a table or
// module, or does not let the user use it.
func Lacking(err error) bool { return lacking(err) }

var errEnough = errors.New("enough rows")

func (s *Source) rows(ctx context.Context, l lookup) ([]row, error) {
	table, err := s.define(ctx, l.table)
	if err != nil {
		return nil, err
	}
	query, err := l.query(table)
	if err != nil {
		return nil, err
	}
	reader, err := s.newReader(ctx, query)
	if err != nil {
		return nil, err
	}
	var rows []row
	seen := map[string]bool{}
	err = connect.ReadAll(ctx, query, reader, func(b data.Batch) error {
		for i := range b.Len() {
			r := row{}
			for c, v := range b.Row(i) {
				r[b.Schema[c].Name] = strings.TrimSuffix(string(v), string(data.Null))
			}
			if key := data.Join(b.Row(i)); !seen[key] && (l.keep == nil || l.keep(r)) {
				seen[key], rows = true, append(rows, r)
			}
		}
		if l.limit > 0 && len(rows) >= l.limit {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	return rows, nil
}

func (l lookup) query(table data.Table) (connect.Query, error) {
	query := connect.Query{Table: table, PageRows: 10 * l.limit}
	query.Columns = table.Columns.Select(func(c data.Column) bool {
		return c.Key || slices.Contains(l.fields, c.Name) || l.equal[c.Name] != nil || l.like[c.Name] != nil
	})
	for _, c := range query.Columns {
		condition := data.Condition{Column: c, Patterns: l.like[c.Name]}
		for _, v := range l.equal[c.Name] {
			condition.Ranges = append(condition.Ranges, data.Between(data.Value(v), data.Value(v)))
		}
		if condition.Ranges != nil || condition.Patterns != nil {
			query.Conditions = append(query.Conditions, condition)
		}
	}
	if len(query.Conditions) != len(l.equal)+len(l.like) {
		return query, fmt.Errorf("%w: %s lacks a field that Spile expects in it", connect.ErrNoTable, table.Name)
	}
	return query, nil
}

// lacking reports whether err means that the system does not have a table or
// module, or does not let the user use it.
func lacking(err error) bool {
	fault, ok := errors.AsType[*rfc.Fault](err)
	return errors.Is(err, connect.ErrNoTable) || (ok && fault.Kind != rfc.Dump)
}

// memo keeps results by key. Errors are not kept.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

func (m *memo[K, V]) get(key K, fetch func() (V, error)) (V, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if v, ok := m.values[key]; ok {
		return v, nil
	}
	v, err := fetch()
	if err == nil {
		if m.values == nil {
			m.values = map[K]V{}
		}
		m.values[key] = v
	}
	return v, err
}

var (
	_ connect.Source          = (*Source)(nil)
	_ connect.Lookups         = (*Source)(nil)
	_ connect.FiscalCalendars = (*Source)(nil)
	_ connect.Currencies      = (*Source)(nil)
	_ connect.NumberRanges    = (*Source)(nil)
)
