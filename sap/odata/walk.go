package odata

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"spile/core/data"
	"spile/sap/gate"
	"spile/sap/odata/edm"
	"spile/sap/odata/feed"
	"spile/sap/odata/filter"
	"spile/sap/odata/gateway"
)

// walk is one pass through a query's targets.
type walk struct {
	*reader
	// left starts with the target that is being read, for which begun is set.
	left  []target
	begun bool
	// improvised is set once left has other targets than the reader's.
	improvised bool

	pager   pager
	repeats repeats
	decoder *decoder
	// key is reused for the paging key of each row.
	key []data.Value

	// link is the request being read or to be made. following is set if SAP
	// gave it as a next link, and seen holds those of this window.
	link      gateway.Link
	following bool
	seen      map[gateway.Link]bool
	// reply and rows are set while a reply is open.
	reply *gateway.Reply
	rows  feed.Reader
	taken prefix
	// replies counts those that have been opened.
	replies int

	delta
	delivered bool
	unchecked []check
	warnings  []string
}

// next returns the next page, which may be empty.
func (w *walk) next(ctx context.Context) (*page, error) {
	p, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	w.delivered = w.delivered || p.rows.Len() > 0
	if w.begun && w.pager.method == finished && len(w.partial) == 0 {
		if err := w.endTarget(ctx); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (w *walk) read(ctx context.Context) (*page, error) {
	var p *page
	var err error
	switch {
	case w.reply != nil:
		p = w.newPage()
		if err = w.fill(p); errors.Is(err, gate.ErrPassing) || errors.Is(err, gate.ErrOverload) {
			if err = w.fillAgain(ctx, p, err); err != nil {
				return nil, err
			}
		}
	case len(w.partial) > 0:
		return w.complete(ctx)
	default:
		if err := w.beginTarget(ctx); err != nil {
			return nil, err
		}
		p, err = gate.Patiently(ctx, w.client.Retry(), func() (*page, error) { return w.request(ctx) })
	}
	if err == nil {
		w.partial = append(w.partial, p.partial...)
		if w.keyed() {
			w.repeats.see(w.replies, p.hashes)
		}
		err = w.advance()
	}
	if err != nil {
		return w.newPage(), w.recover(err)
	}
	return p, nil
}

func (w *walk) beginTarget(ctx context.Context) error {
	if w.begun {
		return nil
	}
	count, err := w.count(ctx)
	if err != nil {
		return err
	}
	w.begun, w.decoder = true, newDecoder(w.layout, w.set, w.left[0].parameters)
	w.pager, w.repeats = newPager(w.pagingKeys(), w.pageRows, count), repeats{replies: map[uint64]int{}}
	if w.beginWindow(); w.query.Track {
		return w.beginTracking(ctx)
	}
	return nil
}

func (w *walk) beginWindow() {
	if w.pager.method != finished {
		w.link, w.following = w.pager.link(w.left[0], w.selection()), false
		w.seen = map[gateway.Link]bool{w.link: true}
	}
}

func (w *walk) accept() string {
	switch {
	case w.set.Version == edm.V4:
		return acceptJSON + ";IEEE754Compatible=true"
	case w.query.Track && !w.set.isODP():
		return "application/atom+xml" // which alone shows deletions
	}
	return acceptJSON
}

// open asks for the link.
func (w *walk) open(ctx context.Context) error {
	request := gateway.Get(w.link, w.accept())
	prefer := "odata.maxpagesize=" + strconv.Itoa(w.pageRows)
	if w.query.Track {
		prefer = "odata.track-changes, " + prefer
	}
	request.Header.Set("Prefer", prefer)
	reply, err := w.client.Open(ctx, request)
	if err == nil {
		w.reply, w.rows = reply, feed.New(reply, reply.Header("Content-Type"), w.layout.shape)
	}
	return err
}

// request opens the link and reads a first page. If that fails, all is as before.
func (w *walk) request(ctx context.Context) (*page, error) {
	if err := w.open(ctx); err != nil {
		return nil, err
	}
	w.replies, w.taken = w.replies+1, prefix{}
	before, p := w.pager, w.newPage()
	before.last = slices.Clone(before.last)
	if err := w.fill(p); err != nil {
		w.pager = before
		return nil, err
	}
	return p, nil
}

// fill reads until the page is full, and closes the reply at its end or on an error.
func (w *walk) fill(p *page) error {
	more, err := w.rows.More()
	for ; more && !p.full(); more, err = w.rows.More() {
		var entry *feed.Entry
		if entry, err = w.rows.Read(); err == nil {
			w.taken.add(entry)
			err = w.take(entry, p)
		}
		if err != nil {
			break
		}
	}
	if more && err == nil {
		return nil
	}
	err, w.reply = errors.Join(passing(err), w.reply.Close()), nil
	return err
}

func (w *walk) take(entry *feed.Entry, p *page) error {
	if w.changes() {
		return w.takeChange(entry, p)
	}
	if effect, err := w.layout.effect(entry); err != nil || effect == superseded {
		return err
	} else if effect == removal {
		return errors.New("SAP sent a deleted row in a full read: run again")
	}
	if err := w.decoder.decode(entry, nil); err != nil {
		return err
	}
	w.key = w.key[:0]
	for _, i := range w.layout.keys {
		if !w.layout.fields[i].Parameter {
			w.key = append(w.key, w.decoder.row[i])
		}
	}
	fresh, err := w.pager.see(w.key)
	if fresh {
		p.add(w.decoder.row)
		p.hashes = append(p.hashes, hash(w.decoder.row[:len(w.query.Columns)]))
	}
	return err
}

// advance finds the request that follows a reply, once that has ended.
func (w *walk) advance() error {
	if w.reply != nil {
		return nil
	}
	links := w.rows.Links()
	if links.Delta != "" {
		w.deltaLink = w.link.Follow(w.set.root(), links.Delta)
	}
	if links.Next == "" {
		err := w.pager.endWindow()
		if err == nil {
			w.beginWindow()
		}
		return err
	}
	if w.link, w.following = w.link.Follow(w.set.root(), links.Next), true; w.seen[w.link] {
		return errRepeated
	}
	w.seen[w.link] = true
	return nil
}

// recover looks for another way to ask after a failure that delivered no row.
func (w *walk) recover(cause error) error {
	asked := !w.following && gateway.Answered(cause)
	tooLong := asked && gateway.Answered(cause, http.StatusRequestURITooLong, http.StatusRequestHeaderFieldsTooLarge)
	refused := asked && gateway.Answered(cause, http.StatusBadRequest, http.StatusNotImplemented)
	halves := w.left[0].filter.Halve()
	switch {
	case errors.Is(cause, gate.ErrOverload) && w.shrink():
		return nil
	case w.query.Track:
		return w.trackingError(cause)
	case tooLong && w.pager.total == 0 && halves != nil && !w.whole():
		w.left = slices.Insert(w.left, 0, w.left[0])
		w.left[0].filter, w.left[1].filter, w.begun, w.improvised = halves[0], halves[1], false, true
		return nil
	case (tooLong || refused || errors.Is(cause, errMoved)) && w.pager.retreat(cause):
		w.beginWindow()
		return nil
	case errors.Is(cause, errMoved):
		return fmt.Errorf("%w: rows changed meanwhile or the service does not keep their order, so run again or raise page_rows", cause)
	case (refused || tooLong) && !w.delivered && w.dropFilters(cause):
		return nil
	}
	return cause
}

// dropFilters leaves to the client all the filters that SAP does not require.
func (w *walk) dropFilters(cause error) bool {
	required := slices.DeleteFunc(slices.Clone(w.query.Conditions), func(c data.Condition) bool {
		f := w.set.Field(c.Column.Name)
		return f == nil || !f.Required && !f.Parameter
	})
	plan, err := filter.Push(w.set.Set, required, w.whole())
	if err != nil || len(plan.Filters) == 0 || len(plan.Filters[0]) >= len(w.left[0].filter) {
		return false
	}
	left, err := targets(w.set, required, plan.Filters)
	if err != nil {
		return false
	}
	w.left, w.begun, w.improvised, w.unchecked = left, false, true, newChecks(plan.Exact)
	w.warn("SAP refused the filter, so Spile reads more rows and filters them itself: %v", cause)
	return true
}

func (w *walk) warn(format string, args ...any) {
	w.warnings = append(w.warnings, fmt.Sprintf(format, args...))
}

func (w *walk) endTarget(ctx context.Context) error {
	if err := w.checkCount(ctx); err != nil {
		return err
	}
	if w.query.Track {
		if err := w.endTracking(ctx); err != nil {
			return err
		}
	}
	w.left, w.begun = w.left[1:], false
	return nil
}
