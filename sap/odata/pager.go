package odata

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"spile/core/data"
	"spile/sap/odata/edm"
	"spile/sap/odata/filter"
	"spile/sap/odata/gateway"
)

// method is how the next window is asked for.
type method int

const (
	atOnce    method = iota // without $top
	fromStart               // the first rows
	byKey                   // the rows after the last key
	bySkip                  // from the last row on, which must come again
	finished
)

const unknown = -1

var (
	errMoved   = errors.New("a page does not go on where the one before it ended")
	errIgnored = fmt.Errorf("%w, but starts anew", errMoved)
)

// pager cuts one target into windows, so that SAP need not hold all rows at
// once and a service that stops early is noticed. A window is one request and
// the next links that follow from it. No service is trusted to obey: every
// window must be seen to go on from the one before.
type pager struct {
	// keys is nil where the service alone does the paging.
	keys   []*edm.Field
	size   int
	method method
	// count is what SAP counted beforehand, and total what it has sent.
	count, total int

	windows int
	// rows counts those of this window, and firstRows those of the first.
	rows, firstRows int
	first, last     []data.Value
	unordered       bool
	// level is the key field that must exceed the last row's, while those
	// before it are equal. Classic services take no "or" across fields.
	level int
	// overlap counts the rows to come that have been delivered already.
	overlap int
	// probing is set while a window only checks that the rows have ended.
	probing bool
	// resumed is set if an earlier run read the first windows. Only their order
	// then shows that no row comes twice in place of another.
	resumed bool

	// sought is set once rows have been found by key. If the order then proves
	// to be another than the key's, they may not be the first rows, and
	// replaying is set while they are read again: the sums of the keys' hashes
	// must agree.
	sought, replaying bool
	sum, replayed     uint64
}

func newPager(keys []*edm.Field, size, count int) pager {
	// A window must hold more than the row that comes again.
	p := pager{keys: keys, size: max(size, 2), count: count}
	if keys != nil {
		p.method = fromStart
	}
	return p
}

// link returns the address of the next window.
func (p *pager) link(t target, selection string) gateway.Link {
	where := t.filter
	if p.method == byKey {
		where = slices.Concat(where, p.after())
	}
	order := make([]string, len(p.keys))
	for i, f := range p.keys {
		order[i] = f.Property()
	}
	link := t.link.Option("$select", selection).Option("$filter", where.String()).Option("$orderby", strings.Join(order, ","))
	if p.method == bySkip {
		link = link.Option("$skip", strconv.Itoa(p.total-p.overlap))
	}
	if p.method != atOnce {
		link = link.Option("$top", strconv.Itoa(p.size))
	}
	return link
}

// after returns the condition for the rows that follow the last one at the
// present level, or nil if SAP cannot be given it.
func (p *pager) after() filter.Filter {
	var clauses filter.Filter
	for i, f := range p.keys[:p.level+1] {
		literal, ok := f.Literal(p.last[i])
		if !ok || !filter.Comparable(f) || f.Restriction != "" || f.Column.Kind == data.Timestamp || f.Column.Kind == data.Boolean {
			return nil
		}
		operator := " eq "
		if i == p.level {
			operator = " gt "
		}
		clauses = append(clauses, filter.Clause{Field: f, Terms: []string{f.Property() + operator + literal}})
	}
	return clauses
}

// see takes the key of each row, and reports whether the row is new.
func (p *pager) see(key []data.Value) (bool, error) {
	if p.rows++; p.overlap > 0 {
		return false, p.seeAgain(key)
	}
	if p.total == 0 {
		p.first = slices.Clone(key)
	} else if !p.unordered && !p.follows(key) {
		if p.method == byKey && p.rows == 1 {
			return false, errMoved
		} else if p.resumed && p.keys != nil {
			return false, errors.New("the service does not keep its rows in the order of their keys")
		}
		p.unordered = true
	}
	p.last, p.total, p.sum = append(p.last[:0], key...), p.total+1, p.sum+hash(key)
	p.sought = p.sought || p.method == byKey
	return true, nil
}

func (p *pager) seeAgain(key []data.Value) error {
	p.overlap--
	if p.replaying {
		p.last, p.replayed = append(p.last[:0], key...), p.replayed+hash(key)
	}
	switch {
	case p.overlap > 0:
		return nil
	case p.replaying && p.replayed != p.sum:
		return errMoved
	case slices.Equal(key, p.last):
		p.replaying = false
		return nil
	case slices.Equal(key, p.first):
		return errIgnored
	}
	return errMoved
}

var seed = maphash.MakeSeed()

func hash(key []data.Value) (h uint64) {
	for _, v := range key {
		h = maphash.Comparable(seed, h+maphash.String(seed, string(v)))
	}
	return h
}

// replay reads the rows from the start, to go on once all that were delivered have come again.
func (p *pager) replay(m method) {
	p.method, p.overlap, p.replayed = m, p.total, 0
	p.replaying, p.sought, p.probing = true, false, false
}

// follows reports whether a key comes after the last. Numbers in text may be
// ordered by the leading zeros that SAP has stripped.
func (p *pager) follows(key []data.Value) bool {
	for i, f := range p.keys {
		a, b := p.last[i], key[i]
		if a != b {
			return a == data.Null || b != data.Null && f.Column.Compare(a, b) < 0 ||
				f.Column.Kind == data.Text && len(a) < len(b) && data.AllDigits(string(a+b))
		}
	}
	return false
}

// endWindow decides what follows a window that has no further link.
func (p *pager) endWindow() error {
	if p.overlap > 0 && (p.method != bySkip || p.rows == 0) {
		return errMoved
	}
	rows := p.rows
	if p.rows, p.windows = 0, p.windows+1; p.windows == 1 {
		p.firstRows = rows
	}
	// A service may send fewer rows than it is asked for, without saying so.
	short := rows < min(p.firstRows, p.size)
	switch {
	case p.overlap > 0: // the replay goes on
	case p.sought && p.unordered:
		p.replay(bySkip)
	case p.keys == nil, p.method == atOnce, p.total == 0:
		p.method = finished
	case p.method == fromStart:
		p.endFirst()
	case p.method == bySkip && (short || rows == 1):
		p.method = finished
	case p.method == bySkip:
		p.skip(false)
	case !short:
		p.seek(len(p.keys) - 1)
	case p.level > 0:
		p.seek(p.level - 1)
	case p.total < p.count && !p.sought:
		p.skip(true)
	default:
		p.method = finished
	}
	return nil
}

func (p *pager) endFirst() {
	switch {
	case p.total == p.size:
		p.seek(len(p.keys) - 1)
	case p.total < p.count, p.count == unknown && p.total < p.size:
		p.skip(true)
	default:
		p.method = finished
	}
}

// seek pages by key, which rows that come and go do not disturb. Only a count
// would show a service that misreads the condition.
func (p *pager) seek(level int) {
	if p.method, p.level = byKey, level; p.unordered || p.count == unknown || p.after() == nil {
		p.skip(false)
	}
}

func (p *pager) skip(probing bool) { p.method, p.overlap, p.probing = bySkip, 1, probing }

// retreat finds another way after a window was refused or did not go on from
// the last, before any of its rows was delivered.
func (p *pager) retreat(cause error) bool {
	p.rows = 0
	switch {
	case p.method == fromStart:
		p.method, p.keys = atOnce, nil
	case p.method == byKey:
		p.skip(false)
	case p.method != bySkip:
		return false
	case p.probing:
		// Without a count, rows in a new place may be rows not yet read.
		p.method = finished
		return p.count != unknown || errors.Is(cause, errIgnored) || !errors.Is(cause, errMoved)
	case p.windows == 1:
		p.replay(atOnce)
	default:
		return false
	}
	return true
}
