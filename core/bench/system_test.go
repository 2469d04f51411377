//go:build linux

package bench

import (
	"errors"
	"io"
	"net/rpc"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"spile/sap/demo"
	"spile/sap/demo/world"
)

var historyStart = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// systemOrder describes a demo system, whose clock stands at historyStart until it is moved.
type systemOrder struct {
	Documents, PerDay, Generation int
	Paced                         bool
}

// documentsFor returns the documents that have just over so many items.
func documentsFor(items int) int { return items * 100 / 306 }

// pipes joins a process's standard input and output.
type pipes struct {
	io.Reader
	io.WriteCloser
}

// serveDemo serves until standard input ends.
func serveDemo(order systemOrder) (err error) {
	c := &Control{}
	options := demo.Options{
		Size: order.Documents, PerDay: order.PerDay, Generation: order.Generation, Start: historyStart,
		Now: func() time.Time { return historyStart.Add(time.Duration(c.elapsed.Load())) },
	}
	if order.Paced {
		options.Latency, options.RowsPerSecond = 30*time.Millisecond, 25_000
	}
	if c.server, err = demo.Start(options); err != nil {
		return err
	}
	if err = rpc.Register(c); err == nil {
		rpc.ServeConn(pipes{os.Stdin, os.Stdout})
	}
	return errors.Join(err, c.server.Close())
}

// Control is what a benchmark may ask of the demo system's process, through net/rpc.
type Control struct {
	server  *demo.Server
	elapsed atomic.Int64
}

// URL gives the system's address.
func (c *Control) URL(_ bool, url *string) error {
	*url = c.server.URL()
	return nil
}

// Stats gives the counts since it was last asked.
func (c *Control) Stats(_ bool, stats *demo.Stats) error {
	*stats = c.server.Stats()
	c.server.ResetStats()
	return nil
}

// Advance moves the clock, and gives the number of documents that then exist.
func (c *Control) Advance(by time.Duration, documents *int) error {
	c.elapsed.Add(int64(by))
	return c.server.World().Scan(world.Query{Table: "BKPF"}, func(world.Record) bool {
		*documents++
		return true
	})
}

// Fields gives a table's dictionary entries.
func (c *Control) Fields(table string, fields *[]world.Field) (err error) {
	*fields, err = c.server.World().Fields(table)
	return err
}

// Page is a stretch of BSEG that starts with a document.
type Page struct {
	Company, Document string
	Rows              int
}

// Pages cuts BSEG into pages of about so many rows, so that a baseline need not look for its keys.
func (c *Control) Pages(rows int, pages *[]Page) error {
	var last Page
	seen := 0
	return c.server.World().Scan(world.Query{Table: "BSEG"}, func(r world.Record) bool {
		document := Page{Company: r.Value(1), Document: r.Value(2)}
		if document != last && seen >= rows*len(*pages) {
			*pages = append(*pages, document)
		}
		last, seen = document, seen+1
		(*pages)[len(*pages)-1].Rows++
		return true
	})
}

// system is a demo system in a process of its own.
type system struct {
	b       *testing.B
	control *rpc.Client
	url     string
}

func startSystem(b *testing.B, order systemOrder) *system {
	cmd := child(b, demoRole, order)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	must(b, err)
	out, err := cmd.StdoutPipe()
	must(b, err)
	must(b, cmd.Start())
	s := &system{b: b, control: rpc.NewClient(pipes{out, in})}
	b.Cleanup(func() { must(b, errors.Join(s.control.Close(), cmd.Wait())) })
	s.url = ask[string](s, "URL", true)
	return s
}

// ask calls a method of [Control].
func ask[Answer, Question any](s *system, method string, question Question) (answer Answer) {
	s.b.Helper()
	must(s.b, s.control.Call("Control."+method, question, &answer))
	return answer
}

// table returns the given fields of a table, or else all, under their own names.
func (s *system) table(name string, fields ...string) Table {
	t := Table{Name: name, Source: name}
	for i, f := range ask[[]world.Field](s, "Fields", name) {
		if len(fields) == 0 || slices.Contains(fields, f.Name) {
			t.Columns = append(t.Columns, Column{Name: f.Name, Position: i, Field: f})
		}
	}
	return t
}
