package tables

import (
	"context"
	"fmt"
	"strings"

	"spile/core/data"
	"spile/sap/rfc"
)

// Fields returns the columns of a table or of a structure.
func (s *Source) Fields(ctx context.Context, name string) (data.Schema, error) {
	reply, err := s.fieldInfo(ctx, name, "")
	if err != nil {
		return nil, err
	}
	return Columns(reply.Tables["DFIES_TAB"])
}

// Columns returns a column for each row of a table of DFIES.
func Columns(fields rfc.Table) (data.Schema, error) {
	columns := make(data.Schema, fields.Len())
	for i := range columns {
		column, err := columnOf(func(name string) string { return strings.TrimSpace(fields.Get(i, name)) }, false)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", column.Name, err)
		}
		columns[i] = column
	}
	return columns, nil
}
