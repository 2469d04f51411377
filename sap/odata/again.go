package odata

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"

	"spile/sap/gate"
	"spile/sap/odata/edm"
	"spile/sap/odata/feed"
)

// minPageRows is the size below which an overload cannot be due to the page.
const minPageRows = 20

// shrink asks for fewer rows after an overload, and reports whether that may help.
func (w *walk) shrink() bool {
	if w.pageRows <= minPageRows {
		return false
	}
	rows, warning := gate.Smaller(w.pageRows, minPageRows)
	switch {
	case w.pager.resize(rows, w.following):
		w.beginWindow()
	case w.set.Version != edm.V4 && !w.set.isODP(): // which alone heed odata.maxpagesize
		return false
	}
	w.pageRows = rows
	w.warn("%s", warning)
	return true
}

// resize reports whether a window of another size can begin here. One that is
// under way ends as if it had asked for just the rows that it got.
func (p *pager) resize(size int, underWay bool) bool {
	if p.method == atOnce || underWay && (p.rows < 2 || p.overlap > 0) {
		return false
	}
	if underWay {
		p.size = p.rows
		_ = p.endWindow() // which fails only on an overlap
	}
	p.size = size
	return true
}

// prefix stands for the entries that have been taken from a reply, in their order.
type prefix struct {
	entries int
	sum     uint64
}

func (p *prefix) add(entry *feed.Entry) {
	sum := p.sum + maphash.Bytes(seed, entry.ID)
	if entry.Removed {
		sum++
	}
	for _, cell := range entry.Cells {
		sum = sum*31 + maphash.Bytes(seed, cell.Text) + uint64(cell.State)
	}
	p.entries, p.sum = p.entries+1, maphash.Comparable(seed, sum)
}

// fillAgain goes on with a page after its reply was lost. Earlier pages have come
// from that reply, so it asks anew and passes over the entries that were taken.
// If they are the same, all is as if the new reply had been the only one.
func (w *walk) fillAgain(ctx context.Context, p *page, lost error) error {
	_, err := gate.Patiently(ctx, w.client.Retry(), func() (struct{}, error) {
		if err := w.open(ctx); err != nil {
			return struct{}{}, err
		}
		if err := w.passOverTaken(lost); err != nil {
			err, w.reply = errors.Join(passing(err), w.reply.Close()), nil
			return struct{}{}, err
		}
		return struct{}{}, w.fill(p)
	})
	return err
}

func (w *walk) passOverTaken(lost error) error {
	var again prefix
	for again.entries < w.taken.entries {
		if more, err := w.rows.More(); err != nil {
			return err
		} else if !more {
			break
		}
		entry, err := w.rows.Read()
		if err != nil {
			return err
		}
		again.add(entry)
	}
	if again != w.taken {
		return fmt.Errorf("%s after some of its rows were taken, and the same request then gave others: run again, or raise page_rows", lost.Error())
	}
	return nil
}
