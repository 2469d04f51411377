package odataserver

import (
	"math"
	"slices"
	"strconv"
	"time"

	"spile/sap/demo/icf"
	"spile/sap/demo/world"
)

// maxTopPage is the most rows that $top can put on a V4 page.
const maxTopPage = 5000

// page is the part of a result that one reply holds.
type page struct {
	entries []entry
	// next and delta are links; count is empty unless it was asked for.
	next, delta, count string
}

// entry is a row, or in a V4 delta what happened to it.
type entry struct {
	row world.Row
	// before is the row as it was, if it changed.
	before world.Row
	// removed is the reason why it is gone.
	removed string
}

// scan visits a set's records as they are in a version, whose zero value is the present.
// It may pass over those that near rules out.
func (s *Server) scan(set *entitySet, near *condition, v version, shuffle uint64, yield func(world.Record) bool) error {
	var rows []world.Row
	switch {
	case set.list != nil:
		rows = set.list()
	case v.snapshot != "":
		var ok bool
		if rows, ok = s.snapshot(v.snapshot); !ok {
			return expired(set)
		}
	default:
		q := world.Query{Table: set.table, Filter: seek{near}, Shuffle: shuffle}
		if v.at != 0 {
			q.At = time.Unix(v.at, 0)
		}
		return s.world.Scan(q, yield)
	}
	for _, row := range rows {
		if !yield(row) {
			break
		}
	}
	return nil
}

// window returns up to limit of a query's rows, from offset on.
func (s *Server) window(q query, v version, shuffle uint64, offset, limit int) ([]entry, error) {
	streams, skipped := q.inKeyOrder(), 0
	var entries []entry
	err := s.scan(q.set, q.filter, v, shuffle, func(record world.Record) bool {
		switch {
		case streams && len(entries) == limit:
			return false
		case !q.filter.matches(record):
		case streams && skipped < offset:
			skipped++
		default:
			entries = append(entries, entry{row: q.set.project(record)})
		}
		return true
	})
	if streams {
		return entries, err
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return q.compare(a.row, b.row) })
	return cut(entries, offset, limit), err
}

func cut(entries []entry, offset, limit int) []entry {
	entries = entries[min(offset, len(entries)):]
	return entries[:min(limit, len(entries))]
}

func (s *Server) count(q query, v version) (int, error) {
	if q.set.unpaged {
		return 0, badRequest("Entity set '%s' cannot be counted", q.set.name)
	}
	n := 0
	err := s.scan(q.set, q.filter, v, 0, func(record world.Record) bool {
		if q.filter.matches(record) {
			n++
		}
		return true
	})
	return n, err
}

// pageSize returns the most rows that the reply may hold, and confirms a granted wish.
func (s *Server) pageSize(r *request) int {
	size, granted := r.service.pageSize, r.service.grantsPageSize && r.pageWish > 0
	switch {
	case size == 0:
		return math.MaxInt
	case granted:
		size = r.pageWish
	case r.v4 && r.top >= 0:
		size = maxTopPage
	}
	if s.config.PageSize > 0 {
		size = min(size, s.config.PageSize)
	}
	if granted {
		r.applied("odata.maxpagesize=" + strconv.Itoa(size))
	}
	return size
}

func (s *Server) readSet(r *request) (reply, error) {
	at, err := r.position()
	if err != nil {
		return reply{}, err
	}
	if r.deltaToken != "" || at.at != 0 || (r.tracked && r.set.tracksChanges && r.options["$skiptoken"] == "") {
		return s.readTracked(r, at)
	}
	q, err := newQuery(r, r.options["$filter"], r.options["$select"])
	if err != nil {
		return reply{}, err
	}
	skip, left, shuffle := r.skip, math.MaxInt, uint64(0)
	switch {
	case r.set.unpaged:
		skip = 0
	case r.top >= 0:
		left = max(r.top-at.offset, 0)
	}
	if r.service.pageSize == 0 && len(q.order) == 0 && (r.top >= 0 || skip > 0) {
		shuffle = s.shuffles.Add(1)
	}
	size := s.pageSize(r)
	var p page
	if p.entries, err = s.window(q, version{}, shuffle, skip+at.offset, min(size, left)); err != nil {
		return reply{}, err
	}
	p.next = r.nextLink(at, size, len(p.entries) == size && left > size)
	return s.pageReply(r, q, at.version, p)
}

func (s *Server) pageReply(r *request, q query, v version, p page) (reply, error) {
	if r.wantsCount() && p.count == "" {
		n, err := s.count(q, v)
		if err != nil {
			return reply{}, err
		}
		p.count = strconv.Itoa(n)
	}
	out := r.feed(q, p)
	if q.set.table != "" {
		out.rows = len(p.entries)
	}
	return out, nil
}

func (s *Server) countSet(r *request) (reply, error) {
	if r.options["$format"] != "" {
		return reply{}, badRequest("System query option '$format' is not compatible with the return type")
	}
	q, err := newQuery(r, r.options["$filter"], "")
	if err != nil {
		return reply{}, err
	}
	n, err := s.count(q, version{})
	return countReply(n), err
}

func (s *Server) readEntity(r *request) (reply, error) {
	keys := r.set.keys()
	values, err := r.set.parseKey(r.predicate, keys, false)
	if err != nil {
		return reply{}, err
	}
	q := query{set: r.set, filter: equalTo(keys, values)}
	if q.selected, err = parseSelection(r.options["$select"], r); err != nil {
		return reply{}, err
	}
	entries, err := s.window(q, version{}, 0, 0, 1)
	if err != nil {
		return reply{}, err
	}
	if len(entries) == 0 {
		return reply{}, notFound(r.set.typeName())
	}
	out := r.entity(q, entries[0].row)
	if q.set.table != "" {
		out.rows = 1
	}
	return out, nil
}

// nextLink returns the link to the page after the one at a position, if there may be more.
// A full page always has one, so the last page can be empty.
func (r *request) nextLink(at position, size int, more bool) string {
	switch {
	case r.fault == icf.RepeatLink:
		return r.linkTo(at)
	case more:
		at.offset += size
		return r.linkTo(at)
	default:
		return ""
	}
}
