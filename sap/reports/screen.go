package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/rfc"
	"spile/sap/tables"
)

// screen is a report's selection screen as SAP describes it now.
type screen struct {
	parameters []connect.ReportParameter
	// defaults is nil where SAP did not tell them.
	defaults selection
}

// screenOf lists the parameters that rows of RSPARAMS name, as text of unknown length.
func screenOf(rows rfc.Table) screen {
	s := screen{defaults: selectionOf(rows)}
	for i := range rows.Len() {
		name, kind := strings.TrimSpace(rows.Get(i, "SELNAME")), rows.Get(i, "KIND")
		if s.parameter(name) == nil && (kind == singleKind || kind == rangeKind) {
			column := data.Column{Name: name, Kind: data.Text, Type: "CHAR"}
			s.parameters = append(s.parameters, connect.ReportParameter{Column: column, Range: kind == rangeKind})
		}
	}
	return s
}

func (s screen) parameter(name string) *connect.ReportParameter {
	i := slices.IndexFunc(s.parameters, func(p connect.ReportParameter) bool { return strings.EqualFold(p.Name, name) })
	if i < 0 {
		return nil
	}
	return &s.parameters[i]
}

// annotate takes the mandatory flags and dictionary fields from rows that name a
// parameter in the given field, perhaps as in S_BUKRS-LOW.
func (s screen) annotate(rows rfc.Table, nameField string) {
	for i := range rows.Len() {
		name, _, _ := strings.Cut(strings.TrimSpace(rows.Get(i, nameField)), "-")
		p := s.parameter(name)
		if p == nil {
			continue
		}
		p.Mandatory = p.Mandatory || rows.Get(i, "OBLIGATORY") == "X"
		if table, field, ok := strings.Cut(strings.TrimSpace(rows.Get(i, "DBFIELD")), "-"); ok {
			p.Field = data.FieldRef{Table: table, Field: field}
		}
	}
}

// setTypes gives parameters the types in rows of DFIES.
func (s screen) setTypes(fields rfc.Table) error {
	columns, err := tables.Columns(fields)
	for _, c := range columns {
		if p := s.parameter(c.Name); p != nil {
			p.Column, p.Currency = c, data.FieldRef{}
		}
	}
	return err
}

// complete adds what the dictionary knows of the parameters, and their defaults in words.
func (r *Runner) complete(ctx context.Context, s screen) ([]connect.ReportParameter, error) {
	dictionary := map[string]data.Schema{"": nil}
	for i := range s.parameters {
		p := &s.parameters[i]
		fields, asked := dictionary[p.Field.Table]
		if !asked {
			var err error
			if fields, err = r.tables.Fields(ctx, p.Field.Table); err != nil && !tables.Lacking(err) {
				return nil, fmt.Errorf("describing the parameter %s: %w", p.Name, err)
			}
			dictionary[p.Field.Table] = fields
		}
		if c, ok := fields.Find(p.Field.Field); ok {
			c.Name, c.Description = p.Name, cmp.Or(p.Description, c.Description)
			c.Key, c.Currency = false, data.FieldRef{}
			p.Column = c
		} else {
			p.Field = data.FieldRef{}
		}
		if options := s.defaults[p.Name]; isSet(*p, options) {
			p.Default = words(*p, options)
		}
	}
	return s.parameters, nil
}
