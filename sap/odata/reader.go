package odata

import (
	"context"
	"slices"
	"sync"

	"spile/core/connect"
	"spile/sap/odata/filter"
)

const start connect.Cursor = "start"

// reader reads a query as one part. An open reply holds a slot between two
// pages, so several parts could keep each other waiting for ever.
type reader struct {
	*source
	set      entitySet
	query    connect.Query
	layout   *layout
	plan     filter.Plan
	targets  []target
	pageRows int

	mu sync.Mutex
	// walks holds the reads that are between two pages.
	walks map[connect.Cursor]*walk
}

// Parts implements [connect.Reader].
func (r *reader) Parts() []connect.Cursor {
	if len(r.targets) == 0 {
		return nil
	}
	return []connect.Cursor{start}
}

// Read implements [connect.Reader].
func (r *reader) Read(ctx context.Context, part connect.Cursor, _ int) (connect.Page, error) {
	w, err := r.resume(part)
	if err != nil {
		return connect.Page{}, err
	}
	p, err := w.next(ctx)
	if err != nil {
		return connect.Page{}, err
	}
	page := p.finish()
	w.checkFilters(page.Rows)
	page.Token, page.Warnings, w.warnings = w.token, w.warnings, nil
	if len(w.left) > 0 {
		page.Rest, page.Fleeting = []connect.Cursor{r.suspend(w)}, !w.lasts()
	}
	return page, nil
}

func (r *reader) resume(part connect.Cursor) (*walk, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if w, ok := r.walks[part]; ok {
		delete(r.walks, part)
		return w, nil
	}
	w := &walk{reader: r, left: slices.Clone(r.targets), unchecked: newChecks(r.plan.Exact)}
	if part == start {
		return w, nil
	}
	return w, w.goTo(part)
}

func (r *reader) suspend(w *walk) connect.Cursor {
	r.mu.Lock()
	defer r.mu.Unlock()
	part := w.cursor()
	r.walks[part] = w
	return part
}
