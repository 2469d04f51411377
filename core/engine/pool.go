package engine

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"spile/core/connect"
)

// pool shares one system's slots among all that is read from it.
type pool struct {
	source connect.Source
	slots  int
	// tables bounds the tables being read, and pages the pages in memory. There
	// are more pages than slots, so that SAP works while rows are spooled.
	tables, pages *semaphore.Weighted
	// open counts the parts that are being read or wait for it.
	open atomic.Int64
}

func newPool(source connect.Source, slots int) *pool {
	return &pool{
		source: source, slots: slots,
		tables: semaphore.NewWeighted(int64(slots)), pages: semaphore.NewWeighted(int64(slots) + 2),
	}
}

// drain reads all parts side by side and passes each page to each, from
// several goroutines. The pages may hold more rows than the query asks for.
func (p *pool) drain(ctx context.Context, reader connect.Reader, each func(connect.Page) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var start func(parts []connect.Cursor)
	read := func(part connect.Cursor) error {
		if err := p.pages.Acquire(ctx, 1); err != nil {
			p.open.Add(-1)
			return err
		}
		defer p.pages.Release(1)
		page, err := reader.Read(ctx, part, max(0, p.slots-int(p.open.Load())))
		if p.open.Add(-1); err != nil {
			return err
		}
		start(page.Rest)
		return each(page)
	}
	start = func(parts []connect.Cursor) {
		p.open.Add(int64(len(parts)))
		for _, part := range parts {
			group.Go(func() error { return read(part) })
		}
	}
	start(reader.Parts())
	return group.Wait()
}
