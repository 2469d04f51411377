// Package world holds the data of the demo system: a dictionary, base data computed from
// a seed and a row's position, and a history that unfolds as the clock advances. What a
// read returns depends only on the configuration and the clock.
package world

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// Client is the client whose rows are read.
const Client = "100"

// otherClient has rows that no read may return.
const otherClient = "200"

// The largest settings that the number range intervals have room for.
const (
	maxSize   = 100_000_000
	maxPerDay = 1_000_000
)

// ErrNoTable is the error for a name that the dictionary lacks.
var ErrNoTable = errors.New("no such table")

// Config describes a world. Its zero value is a small ECC system on the real clock.
type Config struct {
	Seed uint64
	// Size is the number of accounting documents that exist at Start; the default is 2000.
	Size int
	// Start ends the base data and begins the history; the default is 2026-01-01 UTC.
	Start time.Time
	// Now is the clock; the default is time.Now. It may also go back.
	Now func() time.Time
	// PerDay is the number of accounting documents entered each day after Start, payments
	// aside. The default is 20, and if it is negative nothing happens.
	PerDay int
	// S4 adds ACDOCA and makes the cluster tables transparent.
	S4 bool
	// Buffering overrides how RF_BELEG, EINKBELEG or AENDBELEG is buffered.
	Buffering map[string]Buffering
	// Missing names tables to leave out.
	Missing []string
	// Tables are added, and replace built-in tables of the same name.
	Tables []Table
}

// World is a demo system's database. It is safe for concurrent use.
type World struct {
	config  Config
	sources map[string]source
	master  master

	// history guards what is replayed up to the latest clock reading so far.
	history    sync.RWMutex
	ledger     *ledger
	purchasing *purchasing
}

var builtIn = sync.OnceValue(func() []source {
	return slices.Concat(ledgerTables(), purchasingTables(), changeTables(), numberRangeTables(),
		indexTables(), invoiceTables(), salesTables(), vendorAccounts.tables("Vendor"), customerAccounts.tables("Customer"),
		masterTables(), customizingTables(), calendarTables(), dictionaryTables(), sampleTables(), programTables())
})

// New returns the world that c describes. It computes no rows.
func New(c Config) (*World, error) {
	c, err := c.complete()
	if err != nil {
		return nil, err
	}
	w := &World{config: c, sources: map[string]source{}, master: newMaster(c)}
	for _, s := range builtIn() {
		if c.S4 && s.Class == "CLUSTER" {
			s = s.as("TRANSP")
		}
		w.sources[s.Name] = s
	}
	if c.S4 {
		w.sources["ACDOCA"] = universalJournal()
	}
	for _, t := range c.Tables {
		if w.sources[t.Name], err = extraSource(t); err != nil {
			return nil, err
		}
	}
	for _, name := range c.Missing {
		delete(w.sources, name)
	}
	w.purchasing = newPurchasing(c, w.master)
	w.ledger = newLedger(c, w.master, w.purchasing)
	return w, nil
}

func (c Config) complete() (Config, error) {
	if c.Size < 0 || c.Size > maxSize {
		return c, fmt.Errorf("size %d is not between 0 and %d", c.Size, maxSize)
	}
	if c.PerDay > maxPerDay {
		return c, fmt.Errorf("%d documents a day are more than %d", c.PerDay, maxPerDay)
	}
	c.Size, c.PerDay = cmp.Or(c.Size, 2000), max(cmp.Or(c.PerDay, 20), 0)
	if c.Start.IsZero() {
		c.Start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	if c.Now == nil {
		c.Now = time.Now
	}
	buffering := maps.Clone(defaultBuffering)
	for object, b := range c.Buffering {
		if _, ok := buffering[object]; !ok || (b != Unbuffered && b != MainMemory && b != Parallel) {
			return c, fmt.Errorf("number range object %s cannot have the buffering %q", object, b)
		}
		buffering[object] = b
	}
	c.Buffering = buffering
	return c, nil
}

func (w *World) source(table string) (source, error) {
	s, ok := w.sources[table]
	if !ok {
		return source{}, fmt.Errorf("%s: %w", table, ErrNoTable)
	}
	return s, nil
}

// Describe returns a table's dictionary entry, without Rows. Its fields must not be changed.
func (w *World) Describe(table string) (Table, error) {
	s, err := w.source(table)
	return s.Table, err
}

// Fields returns a table's fields in dictionary order.
func (w *World) Fields(table string) ([]Field, error) {
	s, err := w.source(table)
	return slices.Clone(s.Fields), err
}

// Rows returns the client's committed rows as of the clock, in key order.
func (w *World) Rows(table string) ([]Row, error) {
	s, err := w.source(table)
	if err != nil {
		return nil, err
	}
	var rows []Row
	err = w.Scan(Query{Table: table}, func(r Record) bool {
		row := make(Row, len(s.Fields))
		for i := range row {
			row[i] = r.Value(i)
		}
		rows = append(rows, row)
		return true
	})
	return rows, err
}

// Query says which rows a scan visits, and in which order.
type Query struct {
	Table string
	// Filter selects the rows; nil selects all.
	Filter Filter
	// Shuffle is zero for key order. Every other value stands for an arbitrary order.
	Shuffle uint64
	// At, unless it is zero, stands in for the clock. Config.Tables have no past.
	At time.Time
}

// Scan passes the client's committed rows as of the clock to yield, until that returns
// false. A record is valid only during that call, which must not use the world.
func (w *World) Scan(q Query, yield func(Record) bool) error {
	s, err := w.source(q.Table)
	if err != nil {
		return err
	}
	at := moment{now: w.config.Now(), start: w.config.Start}
	if !q.At.IsZero() {
		at.now = q.At.In(at.now.Location())
	}
	if s.historic {
		w.replay(at.now.Unix())
		w.history.RLock()
		defer w.history.RUnlock()
	}
	runs, err := s.open(w, at)
	if err != nil {
		return err
	}
	if q.Filter == nil {
		q.Filter = All{}
	}
	if q.Shuffle == 0 {
		scanSorted(runs, q.Filter, yield)
	} else {
		scanShuffled(runs, q.Filter, dice(q.Shuffle), yield)
	}
	return nil
}

// replay lets everything happen that is due by now. Readers wait only if something is.
func (w *World) replay(now int64) {
	w.history.RLock()
	due := min(w.ledger.postings.due()-foresight, w.purchasing.purchases.due()) <= now
	w.history.RUnlock()
	if !due {
		return
	}
	w.history.Lock()
	defer w.history.Unlock()
	w.ledger.postings.replay(now+foresight, w.ledger.post)
	w.purchasing.purchases.replay(now, func(e event) {
		w.purchasing.act(e)
		w.amend(e)
	})
}

func (w *World) moment(unix int64) moment {
	return moment{now: time.Unix(unix, 0).In(w.config.Start.Location()), start: w.config.Start}
}
