package odataserver

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"spile/sap/demo/world"
)

// readTracked answers with a page of an initial load or of a delta.
func (s *Server) readTracked(r *request, at position) (reply, error) {
	from, err := s.origin(r, at)
	if err != nil {
		return reply{}, err
	}
	q, err := newQuery(r, from.filter, cmp.Or(r.options["$select"], from.selection))
	if err != nil {
		return reply{}, err
	}
	if at.at == 0 {
		if at.version, err = s.present(r.set); err != nil {
			return reply{}, err
		}
		if r.deltaToken == "" && r.service.odp {
			from.subscription = s.restartQueue(r.service)
		}
		at.subscription = from.subscription
	}
	if s.cancelled(r.service, from) {
		return reply{}, expired(r.set)
	}
	if r.tracked {
		r.applied("odata.track-changes")
	}
	p, err := s.trackedPage(r, q, from, at)
	if err != nil {
		return reply{}, err
	}
	return s.pageReply(r, q, at.version, p)
}

// origin returns the token that a tracked read starts from.
func (s *Server) origin(r *request, at position) (token, error) {
	filter := r.options["$filter"]
	switch {
	case !r.set.tracksChanges:
		return token{}, badRequest("Entity set '%s' does not track changes", r.set.name)
	case r.top >= 0 || r.skip > 0 || r.options["$orderby"] != "":
		return token{}, badRequest("$top, $skip and $orderby cannot be combined with change tracking")
	case r.deltaToken == "" && r.service.provider != "":
		return token{}, badRequest("Change tracking for provider '%s' needs a subscription", r.service.provider)
	case r.deltaToken == "":
		return token{subscription: at.subscription, set: r.set.name, selection: r.options["$select"], filter: filter}, nil
	}
	t, ok := parseToken(r.deltaToken)
	switch {
	case !ok || t.set != r.set.name || (t.at != 0 && s.config.Now().Sub(time.Unix(t.at, 0)) > s.config.TokenLifetime):
		return t, expired(r.set)
	case filter != "" && filter != t.filter:
		return t, badRequest("The filter cannot be changed after the initial load")
	}
	return t, nil
}

func (s *Server) trackedPage(r *request, q query, from token, at position) (page, error) {
	var p page
	var err error
	size, to := s.pageSize(r), from
	to.version = at.version
	if from.at == 0 {
		p.entries, err = s.window(q, at.version, 0, at.offset, size)
	} else {
		p.entries, err = s.changes(q, from.version, at.version)
		if r.service.odp {
			if p.entries = odpImages(q.set, p.entries); len(p.entries) == 0 {
				to = from
			}
		}
		if r.wantsCount() {
			p.count = strconv.Itoa(len(p.entries))
		}
		p.entries = cut(p.entries, at.offset, size)
	}
	if p.next = r.nextLink(at, size, len(p.entries) == size); err != nil || p.next != "" {
		return p, err
	}
	s.issued(r.service, to, from.at == 0)
	if !r.service.odp || !s.config.WithholdDelta {
		p.delta = r.deltaLink(to)
	}
	return p, nil
}

// changes returns what became of a query's rows between two versions, deletions last.
func (s *Server) changes(q query, from, to version) ([]entry, error) {
	var order []string
	old := map[string]entry{}
	err := s.scan(q.set, nil, from, 0, func(record world.Record) bool {
		if q.filter.matches(record) {
			key := q.set.identity(record)
			order, old[key] = append(order, key), entry{row: q.set.project(record), removed: "deleted"}
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	var entries []entry
	err = s.scan(q.set, nil, to, 0, func(record world.Record) bool {
		key := q.set.identity(record)
		before, existed := old[key]
		if q.filter.matches(record) {
			delete(old, key)
			if row := q.set.project(record); !slices.Equal(row, before.row) {
				entries = append(entries, entry{row: row, before: before.row})
			}
		} else if existed {
			old[key] = entry{row: before.row, removed: "changed"}
		}
		return true
	})
	for _, key := range order {
		if gone, ok := old[key]; ok {
			entries = append(entries, gone)
		}
	}
	return entries, err
}

// identity returns a record's true key, which the declared one need not be.
func (e *entitySet) identity(record world.Record) string {
	var key []byte
	for _, p := range e.properties {
		if p.key {
			key = strconv.AppendQuote(key, record.Value(p.position))
		}
	}
	return string(key)
}

// cancelled reports whether this server has ended a token's subscription.
func (s *Server) cancelled(v *service, t token) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if v.odp {
		return !s.queues[v].admit(t)
	}
	return slices.Contains(s.deleted, t.subscription)
}

// issued notes a token in its subscription's history.
func (s *Server) issued(v *service, t token, initial bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if v.odp {
		s.queues[v].note(t, initial)
	}
	for _, sub := range s.subscriptions {
		if sub.id == t.subscription {
			sub.advance(t)
		}
	}
}
