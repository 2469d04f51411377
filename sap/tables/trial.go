package tables

import (
	"context"
	"slices"
	"strings"

	"spile/sap/rfc"
)

// ReadModule is what is known of the module that reads a system's tables.
type ReadModule struct {
	Name string
	// Width is that of a row. Sorts is set where it has GET_SORTED, and Long where it has ET_DATA.
	Width       int
	Sorts, Long bool
	Warnings    []string
}

// ReadModule returns the module that the source uses, which may not be the one in its options.
func (s *Source) ReadModule(ctx context.Context) (ReadModule, error) {
	m, err := s.readModule(ctx)
	return ReadModule{Name: m.name, Width: m.width, Sorts: m.sorts, Long: m.long, Warnings: m.warnings}, err
}

// Try has the read module check a table and lay out some of its fields, or all, without
// reading a row. It returns their names in the module's order, or the module's own fault.
func (s *Source) Try(ctx context.Context, table string, fields ...string) ([]string, error) {
	m, err := s.readModule(ctx)
	if err != nil {
		return nil, err
	}
	request := rfc.Request{
		Module: m.name, Params: rfc.Record{"QUERY_TABLE": table, "NO_DATA": "X", "ROWCOUNT": "1"},
		Tables: map[string]rfc.Table{"FIELDS": {"FIELDNAME": fields}, "OPTIONS": nil},
	}
	for _, name := range m.results {
		request.Tables[name] = nil
	}
	reply, err := s.client.Call(ctx, request)
	if err != nil {
		return nil, err
	}
	names := slices.Clone(reply.Tables["FIELDS"]["FIELDNAME"])
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	return names, nil
}
