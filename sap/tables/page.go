package tables

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"spile/core/data"
)

const (
	// maxTries is how often a page is read whose rows change between its calls.
	maxTries = 6
	// maxMarks keeps cursors small.
	maxMarks = 1024
	// maxPage is the rows past which a page without a bound stops growing.
	maxPage = 2_000_000
)

// pager reads one page. It always asks for one row more than limit, since only
// an answer that is not full is known to be complete.
type pager struct {
	*reader
	where clause
	limit int
}

// cut is what the first group's call says about a part: which rows make up the
// page, the bound at which they end, and what is left.
type cut struct {
	rows data.Batch
	end  bound
	rest []part
}

func (pg pager) read(ctx context.Context, p part, spare int) (data.Batch, []part, error) {
	first := pg.firstSorted
	if !pg.sorted {
		first = pg.firstUnsorted
	}
	for try := 1; ; try++ {
		c, err := first(ctx, p, spare)
		if err != nil || c.rows.Len() == 0 {
			return data.Batch{}, c.rest, err
		}
		// A row that was added after the first call is as if it came after the
		// run. Putting up with those lets a busy table come to an end.
		rows, err := pg.join(ctx, c.rows, pg.keys.within(p.Low, c.end), try > 1)
		if !errors.Is(err, errMismatch) {
			return rows, c.rest, err
		}
		if try == maxTries {
			return rows, nil, fmt.Errorf("%w in each of %d tries", err, maxTries)
		}
	}
}

// fetch reads one group of the rows within a range of keys.
func (pg pager) fetch(ctx context.Context, g group, within clause, rows int, delimiter string) (data.Batch, error) {
	if g.packed {
		delimiter = ""
	}
	a, err := pg.module.read(ctx, pg.client, call{
		table: pg.query.Table.Name, fields: g.columns.Names(), where: and(pg.where, within),
		delimiter: delimiter, rows: rows, sorted: pg.sorted, long: g.long,
	})
	if err != nil {
		return data.Batch{}, err
	}
	return g.decode(a, delimiter)
}

func (pg pager) fetchFirst(ctx context.Context, low, high bound, rows int) (data.Batch, error) {
	lead := pg.groups[0]
	if lead.long {
		return pg.fetch(ctx, lead, pg.keys.within(low, high), rows, longDelimiters[0])
	}
	return pg.fetch(ctx, lead, pg.keys.within(low, high), rows, delimiter)
}

// firstSorted ends a full page at the bound before its last row. If the part can
// be shared with idle slots, it reads no page yet.
func (pg pager) firstSorted(ctx context.Context, p part, spare int) (cut, error) {
	parts, err := pg.split(ctx, p, spare)
	if err != nil || len(parts) > 1 {
		return cut{rest: parts}, err
	}
	p = parts[0]
	rows, err := pg.fetchFirst(ctx, p.Low, p.High, pg.limit+1)
	if err != nil || rows.Len() <= pg.limit {
		return cut{rows: rows, end: p.High}, err
	}
	keys := rows.Project(pg.keys.columns)
	n := rows.Len() - 1
	end := pg.keys.floor(keys.Row(n))
	// Only rows that start with the bound lie beyond it in every database's order.
	for n > 0 && end.starts(keys.Row(n-1)) && pg.keys.compare(keys.Row(n-1), end) >= 0 {
		n--
	}
	if n == 0 || end.starts(p.Low) {
		return pg.grow(p)
	}
	p.Low, p.Rows, p.Depth = end, 0, pg.keys.depth(keys.Row(0), end)
	return cut{rows: rows.Head(n), end: end, rest: []part{p}}, nil
}

// grow doubles a page whose keys give no bound that SAP would accept.
func (pg pager) grow(p part) (cut, error) {
	if p.Rows = 2 * pg.limit; p.Rows > maxPage {
		return cut{}, fmt.Errorf("more than %d rows have keys that SAP's conditions cannot tell apart: add a filter", pg.limit)
	}
	return cut{rest: []part{p}}, nil
}

// split shares a part with idle slots. Keys are spread unevenly and SAP counts
// nothing, so it looks for the farthest step beyond which there is still a row,
// asking for one row at a time.
func (pg pager) split(ctx context.Context, p part, spare int) ([]part, error) {
	var parts []part
	depth := p.Depth
	p.Depth = 0 // so that each piece reads a full page before it is split again
	for ; spare > 0 && depth > p.Tried; spare-- {
		steps := slices.DeleteFunc(pg.keys.steps(p.Low, depth), func(b bound) bool { return !pg.keys.inside(b, p.Low, p.High) })
		middle, err := pg.farthestRow(ctx, steps, p.High)
		if err != nil {
			return nil, err
		}
		if !pg.keys.inside(middle, p.Low, p.High) {
			p.Tried = depth
			break
		}
		before := p
		before.High, p.Low = middle, middle
		parts = append(parts, before)
	}
	return append(parts, p), nil
}

// farthestRow returns the bound of the first row beyond the farthest step that
// has one, or nil.
func (pg pager) farthestRow(ctx context.Context, steps []bound, high bound) (found bound, err error) {
	hasRow := func(i int) bool {
		if err != nil {
			return false
		}
		var rows data.Batch
		if rows, err = pg.fetchFirst(ctx, steps[i], high, 1); err != nil || rows.Len() == 0 {
			return false
		}
		found = pg.keys.floor(rows.Project(pg.keys.columns).Row(0))
		return true
	}
	if nearest := len(steps) - 1; nearest >= 0 && hasRow(nearest) {
		sort.Search(nearest, hasRow)
	}
	return found, err
}

// firstUnsorted reads a range whole or not at all, since a full answer is an
// arbitrary subset. Its keys then serve as marks: the range is read again from
// mark to mark, in strides that adapt to how many rows lie between them.
func (pg pager) firstUnsorted(ctx context.Context, p part, spare int) (cut, error) {
	piece, after := p.cutAt(p.Stride)
	rows, err := pg.fetchFirst(ctx, piece.Low, piece.High, pg.limit+1)
	if err != nil {
		return cut{}, err
	}
	full := rows.Len() > pg.limit
	var rest []part
	if after != nil {
		after.Stride = max(1, min(4*p.Stride, p.Stride*pg.limit*2/3/max(1, rows.Len())))
		if full {
			after.Stride = max(1, p.Stride/4)
		}
		rest = append(rest, *after)
	}
	if !full {
		return cut{rows: rows, end: piece.High, rest: share(rest, spare)}, nil
	}
	if piece.Marks = pg.marks(rows, piece); len(piece.Marks) == 0 {
		grown, err := pg.grow(piece)
		return cut{rest: append(grown.rest, rest...)}, err
	}
	piece.Stride, piece.Rows = max(1, len(piece.Marks)/32), 0
	return cut{rest: share(append([]part{piece}, rest...), spare)}, nil
}

// cutAt returns the part up to its n-th mark, and the rest if there is one.
func (p part) cutAt(n int) (before part, after *part) {
	if n == 0 || n > len(p.Marks) {
		return p, nil
	}
	before, rest := p, p
	before.High, before.Marks = p.Marks[n-1], p.Marks[:n-1]
	rest.Low, rest.Marks = p.Marks[n-1], p.Marks[n:]
	return before, &rest
}

// marks returns sorted bounds strictly inside the part, from a sample of its rows.
func (pg pager) marks(sample data.Batch, p part) []bound {
	keys := sample.Project(pg.keys.columns)
	var marks []bound
	for row := range keys.Len() {
		if b := pg.keys.floor(keys.Row(row)); pg.keys.inside(b, p.Low, p.High) {
			marks = append(marks, b)
		}
	}
	slices.SortFunc(marks, func(a, b bound) int { return pg.keys.compare(a, b) })
	var kept []bound
	for chunk := range slices.Chunk(marks, 1+len(marks)/maxMarks) {
		kept = append(kept, chunk[len(chunk)-1])
	}
	return slices.CompactFunc(kept, slices.Equal)
}

// share halves the first part for idle slots, while that leaves each a page or more.
func share(parts []part, spare int) []part {
	for ; spare > 0 && len(parts) > 0 && len(parts[0].Marks) > 2*parts[0].Stride; spare-- {
		before, after := parts[0].cutAt(len(parts[0].Marks) / 2)
		parts = append(parts[1:], before, *after)
	}
	return parts
}
