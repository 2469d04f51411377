package odataserver

import "spile/sap/demo/world"

// seek lets a scan pass over the blocks of keys in which a condition cannot hold.
// It selects every other row, which leaves the decision to [condition.matches].
type seek struct{ *condition }

// Match implements world.Filter.
func (seek) Match(world.Record) bool { return true }

// Narrow implements world.Filter.
func (s seek) Narrow(bounds []world.Bound) (world.Filter, bool) {
	possible, undecided := s.within(bounds)
	if !possible {
		return nil, false
	}
	return s, undecided
}

// within reports whether the condition may hold for keys within bounds, and
// whether tighter bounds could rule some of them out.
func (c *condition) within(bounds []world.Bound) (possible, undecided bool) {
	switch {
	case c == nil:
		return true, false
	case c.operator == "and" || c.operator == "or":
		all := c.operator == "and"
		possible = all
		for _, o := range c.operands {
			may, open := o.within(bounds)
			if all && !may || !all && may && !open {
				return may, false
			}
			possible, undecided = possible || may, undecided || open
		}
		return possible, undecided
	}
	holds, p := comparisons[c.operator], c.property
	if holds == nil || p.edm != edmString || p.lookup != nil || p.position >= len(bounds) || c.value == world.Null {
		return true, false
	}
	b := bounds[p.position]
	if !b.Known || b.Low == world.Null || b.High == world.Null {
		return true, true
	}
	low, high := p.compare(b.Low, c.value), p.compare(b.High, c.value)
	for order := low; order <= high; order++ {
		possible, undecided = possible || holds(order), undecided || !holds(order)
	}
	return possible, possible && undecided
}
