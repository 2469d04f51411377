package tables

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/gate"
	"spile/sap/rfc"
)

const (
	// pageCells keeps a page of a wide table as small in memory as one of a narrow table.
	pageCells = 1_000_000
	// Below these a refusal cannot be due to size.
	minBudget = 4
	minPage   = 100
)

// reader is a [connect.Reader].
type reader struct {
	client    *rfc.Client
	module    module
	query     connect.Query
	groups    []group
	keys      keys
	selection selection
	smart     smartSplit
	notes     []string
	// sorted is set where SAP delivers rows in key order.
	sorted bool

	// Both only fall, when SAP refuses a call as too large.
	budget, pageRows atomic.Int64
}

// part is what a [connect.Cursor] holds: the rows of one chunk of the selection
// and one part of Smart Extraction, within one range of keys.
type part struct {
	From, To  int
	Smart     clause `json:",omitempty"`
	Low, High bound  `json:",omitempty"`
	// Rows replaces the page size where a page had no bound to end at.
	Rows int `json:",omitempty"`
	// Depth is that of the key in which the ends of the page before differed. A
	// deeper step is less than a page away, and not worth a split.
	Depth int `json:",omitempty"`
	// Tried is the depth of key to which the part is known not to split.
	Tried int `json:",omitempty"`
	// Marks are bounds within the range, of which the next page spans Stride.
	Marks  []bound `json:",omitempty"`
	Stride int     `json:",omitempty"`
}

func cursors(parts ...part) []connect.Cursor {
	out := make([]connect.Cursor, len(parts))
	for i, p := range parts {
		text, _ := json.Marshal(p) // strings and numbers cannot fail
		out[i] = connect.Cursor(text)
	}
	return out
}

// Prepare implements [connect.Source].
func (s *Source) Prepare(ctx context.Context, query connect.Query) (connect.Reader, error) {
	r, err := s.newReader(ctx, query)
	if err != nil {
		return nil, err
	}
	smart, note, err := s.smartExtraction(ctx, query, r)
	if err != nil {
		return nil, err
	}
	r.smart, r.notes = smart, append(r.notes, note)
	return r, nil
}

func (s *Source) newReader(ctx context.Context, query connect.Query) (*reader, error) {
	m, err := s.readModule(ctx)
	if err != nil {
		return nil, err
	}
	groups, err := groupsFor(query.Table, query.Columns, m)
	if err != nil {
		return nil, err
	}
	r := &reader{
		client: s.client, module: m, query: query, groups: groups,
		keys: newKeys(query.Table), selection: newSelection(query),
		sorted: m.sorts && query.Table.Class != viewClass,
	}
	r.budget.Store(startBudget)
	r.pageRows.Store(int64(min(s.options.PageRows, cmp.Or(query.PageRows, s.options.PageRows), pageCells/len(query.Columns))))
	return r, nil
}

// Parts implements [connect.Reader].
func (r *reader) Parts() []connect.Cursor {
	if r.selection.empty {
		return nil
	}
	var parts []part
	for _, chunk := range r.selection.chunks(0, len(r.selection.driver.terms), startBudget) {
		for smart := range len(r.smart.cuts) + 1 {
			parts = append(parts, part{From: chunk[0], To: chunk[1], Smart: r.smart.part(smart)})
		}
	}
	return cursors(parts...)
}

// Read implements [connect.Reader].
func (r *reader) Read(ctx context.Context, cursor connect.Cursor, spare int) (connect.Page, error) {
	var p part
	if err := json.Unmarshal([]byte(cursor), &p); err != nil {
		return connect.Page{}, fmt.Errorf("reading a cursor: %w", err)
	}
	budget, pageRows := int(r.budget.Load()), int(r.pageRows.Load())
	if chunks := r.selection.chunks(p.From, p.To, budget); len(chunks) > 1 {
		var parts []part
		for _, chunk := range chunks {
			parts = append(parts, part{From: chunk[0], To: chunk[1], Smart: p.Smart, Low: p.Low, High: p.High})
		}
		return connect.Page{Rest: cursors(parts...)}, nil
	}
	where, literals := r.selection.where(p.From, p.To, budget)
	pg := pager{reader: r, where: and(where, p.Smart), limit: max(p.Rows, pageRows)}
	rows, rest, err := pg.read(ctx, p, spare)
	fault, refused := errors.AsType[*rfc.Fault](err)
	switch {
	case errors.Is(err, gate.ErrOverload):
		if pageRows <= minPage || p.Rows > 0 {
			return connect.Page{}, err
		}
		smaller, warning := gate.Smaller(pageRows, minPage)
		lower(&r.pageRows, smaller)
		return connect.Page{Rest: []connect.Cursor{cursor}, Warnings: []string{warning}}, nil
	case !refused:
		return connect.Page{Rows: rows, Rest: cursors(rest...)}, err
	case (fault.Kind == rfc.Dump || fault.Name == "OPTION_NOT_VALID") && literals > minBudget:
		lower(&r.budget, literals/2)
	default:
		return connect.Page{}, r.withHint(err, fault)
	}
	return connect.Page{Rest: []connect.Cursor{cursor}}, nil
}

func lower(limit *atomic.Int64, to int) {
	for old := limit.Load(); int64(to) < old && !limit.CompareAndSwap(old, int64(to)); {
		old = limit.Load()
	}
}

func (r *reader) withHint(err error, fault *rfc.Fault) error {
	hasString := slices.ContainsFunc(r.query.Table.Columns, func(c data.Column) bool {
		return c.Type == "STRG" || c.Type == "SSTR" || c.Type == "RSTR"
	})
	if fault.Kind == rfc.Dump && hasString && !r.module.long {
		return fmt.Errorf("%w; this system's %s cannot read a table that has a string field", err, r.module.name)
	}
	return err
}

// Explain implements [connect.Reader].
func (r *reader) Explain() connect.Explanation {
	chunks := r.selection.chunks(0, len(r.selection.driver.terms), startBudget)
	where, _ := r.selection.where(chunks[0][0], chunks[0][1], startBudget)
	paging := map[bool]string{true: "by key", false: "by key ranges"}[r.sorted]
	how := fmt.Sprintf("%s, %s in pages of up to %d rows", r.module.name, paging, r.pageRows.Load())
	if len(r.groups) > 1 {
		how += fmt.Sprintf(", %d calls for each page", len(r.groups))
	}
	e := connect.Explanation{
		Where: where.String(), Widened: r.selection.widened,
		Notes: append([]string{how}, r.notes...), Warnings: slices.Clone(r.module.warnings),
	}
	if len(chunks) > 1 {
		e.Notes = append(e.Notes, fmt.Sprintf("the values of %s are spread over %d queries", r.selection.driver.field, len(chunks)))
	}
	rounded := r.query.Columns.Select(func(c data.Column) bool { return c.Kind == data.Float || c.Kind == data.DecFloat })
	if len(rounded) > 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s rounds floating-point numbers to fit their field: %s",
			r.module.name, strings.Join(rounded.Names(), ", ")))
	}
	if lead, ok := r.unrestrictedClusterKey(); ok {
		e.Warnings = append(e.Warnings, fmt.Sprintf(
			"%s is a cluster table and nothing restricts its leading key %s, so SAP has to unpack all of it", r.query.Table.Name, lead))
	}
	return e
}

func (r *reader) unrestrictedClusterKey() (string, bool) {
	if r.query.Table.Class != clusterClass || len(r.keys.columns) == 0 {
		return "", false
	}
	lead := r.keys.columns[0].Name
	return lead, !slices.ContainsFunc(r.query.Conditions, func(c data.Condition) bool { return c.Column.Name == lead && !c.Negated }) &&
		!slices.ContainsFunc(r.query.Dependencies, func(d data.Dependency) bool { return d.Columns.Index(lead) >= 0 })
}
