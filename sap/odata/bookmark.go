package odata

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/odata/gateway"
)

// bookmark is what a [connect.Cursor] holds: a walk between two replies.
type bookmark struct {
	// Nonce tells apart the places that the other fields do not.
	Nonce string
	Lasts bool
	// Left is the number of targets that are left, and Begun is set within the first.
	Left             int
	Begun, Delivered bool

	Link, DeltaLink, Subscription gateway.Link
	Following                     bool
	Within, Across                int

	Method                                 method
	Count, Total, Windows, Rows, FirstRows int
	Size, Level, Overlap                   int
	First, Last                            []data.Value
	Probing, Sought, ServicePaging         bool
}

// lasts reports whether a later run may go on from here. A window starts at a
// key, or shows that it goes on from the last. A next link may be a mere offset
// among rows that move, unless it points into an extraction that SAP keeps.
func (w *walk) lasts() bool {
	p := &w.pager
	switch {
	case w.reply != nil, w.improvised, w.changes():
		return false
	case !w.begun:
		return true
	case w.following:
		return w.set.isODP() || w.set.isCDI()
	}
	return (p.method == byKey || p.method == bySkip) && !p.replaying && !p.unordered &&
		!slices.Contains(slices.Concat(p.first, p.last), data.Null)
}

func (w *walk) cursor() connect.Cursor {
	p := &w.pager
	text, _ := json.Marshal(bookmark{ // strings and numbers cannot fail
		Nonce: rand.Text(), Lasts: w.lasts(), Left: len(w.left), Begun: w.begun, Delivered: w.delivered,
		Link: w.link, DeltaLink: w.deltaLink, Subscription: w.subscription, Following: w.following,
		Within: w.repeats.within, Across: w.repeats.across,
		Method: p.method, Count: p.count, Total: p.total, Windows: p.windows, Rows: p.rows, FirstRows: p.firstRows,
		Size: p.size, Level: p.level, Overlap: p.overlap, First: p.first, Last: p.last,
		Probing: p.probing, Sought: p.sought, ServicePaging: p.keys == nil,
	})
	return connect.Cursor(text)
}

// goTo takes a new walk to where that of an earlier run was. It lacks the hashes
// of the rows so far, so it fails where it would have to look at them again.
func (w *walk) goTo(cursor connect.Cursor) error {
	var b bookmark
	err := json.Unmarshal([]byte(cursor), &b)
	if err != nil || !b.Lasts || b.Left < 1 || b.Left > len(w.left) || !strings.HasPrefix(string(b.Link), "/") {
		return errors.New("the read cannot go on from this page")
	}
	w.left, w.begun, w.delivered = w.left[len(w.left)-b.Left:], b.Begun, b.Delivered
	w.link, w.deltaLink, w.subscription, w.following = b.Link, b.DeltaLink, b.Subscription, b.Following
	w.seen, w.decoder = map[gateway.Link]bool{w.link: true}, newDecoder(w.layout, w.set, w.left[0].parameters)
	w.repeats = repeats{replies: map[uint64]int{}, within: b.Within, across: b.Across}
	w.pager = newPager(w.pagingKeys(), b.Size, b.Count)
	p := &w.pager
	p.method, p.total, p.windows, p.rows, p.firstRows = b.Method, b.Total, b.Windows, b.Rows, b.FirstRows
	p.level, p.overlap, p.first, p.last = b.Level, b.Overlap, b.First, b.Last
	if p.resumed, p.probing, p.sought = b.Begun, b.Probing, b.Sought; b.ServicePaging {
		p.keys = nil
	}
	return nil
}
