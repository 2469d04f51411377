//go:build linux

package cli_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"

	"spile/dest/desttest"
	"spile/dest/sqldest/sqltest"
	"spile/sap/demo"
)

// cue is a kind of thing that a run is seen to do.
type cue string

const (
	sapCall    cue = "call to SAP"
	spoolFile  cue = "change in the spool"
	statement  cue = "statement"
	resultFile cue = "change in the destination's files"
	savedFile  cue = "change of a manifest or the state"
	recordFile cue = "change of a record"
)

func cueOf(event fsnotify.Event, dir string) cue {
	switch name := strings.TrimPrefix(event.Name, dir); {
	case strings.HasPrefix(name, "/there"), strings.HasPrefix(name, "/.spile/destinations"):
		return resultFile
	case strings.HasPrefix(name, "/.spile/runs"):
		return recordFile
	case strings.Contains(name, ".json") && !strings.Contains(name, "progress.json"):
		return savedFile
	}
	return spoolFile
}

// harm is what a mishap does.
type harm string

const (
	kill        harm = "kill"
	fullDisk    harm = "full disk"
	sapDrops    harm = "SAP drops"
	serverDrops harm = "destination drops"
)

// mishap befalls a run at the n-th time of a cue. The zero one never does.
type mishap struct {
	harm harm
	cue  cue
	n    int
	// delay puts a kill off.
	delay time.Duration
	// room is the size beyond which no file can be written on a full disk.
	room uint64
	// drops is how many calls or statements in a row lose their connection.
	drops int
}

// drawMishap aims within the counts of the cues that a whole run had.
func drawMishap(dice *rand.Rand, h harm, counts map[cue]int, hasServer bool) mishap {
	publishing := resultFile
	if hasServer {
		publishing = statement
	}
	m := mishap{harm: h, cue: pick(dice, sapCall, sapCall, spoolFile, publishing, publishing, publishing, savedFile, savedFile, recordFile)}
	switch h {
	case kill:
		m.delay = time.Duration(dice.Int64N(int64(pick(dice, 1, time.Millisecond, 10*time.Millisecond))))
	case fullDisk:
		m.room = dice.Uint64N(pick[uint64](dice, 1, 2<<10, 16<<10))
	case sapDrops:
		m.cue, m.drops = sapCall, pick(dice, 1, 4, math.MaxInt32)
	case serverDrops:
		m.cue, m.drops = statement, pick(dice, 1, 1, math.MaxInt32)
	}
	m.n = 1 + dice.IntN(max(counts[m.cue], 1))
	return m
}

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

// child is one process of `spile run`. A nil one ignores all cues.
type child struct {
	mishap
	server         sqltest.StandIn
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer

	// mu guards the rest, which no longer changes once the process has ended.
	mu     sync.Mutex
	ended  bool
	counts map[cue]int
	// pages holds the calls that asked for a page of rows.
	pages  map[string]bool
	struck bool
	err    error
}

// run runs the Task to its end or its death.
func (s *site) run(m mishap) *child {
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	c := &child{mishap: m, server: s.server, counts: map[cue]int{}, pages: map[string]bool{}}
	c.cmd = exec.CommandContext(ctx, "spile", "-C", s.dir, "run", "t", "--json")
	c.cmd.Env, c.cmd.Stdout, c.cmd.Stderr = append(s.env, "NOW="+s.today().Format(time.DateOnly)), &c.stdout, &c.stderr
	watcher, err := fsnotify.NewWatcher()
	s.must(err)
	watchAll(watcher, s.dir)
	s.must(c.cmd.Start())
	s.child.Store(c)
	var watching sync.WaitGroup
	watching.Go(func() { c.watch(watcher, s.dir) })
	if err := c.cmd.Wait(); err != nil {
		s.Logf("%+v: %v\n%s", m, err, &c.stderr)
	}
	s.child.Store(nil)
	c.mu.Lock()
	c.ended = true
	c.mu.Unlock()
	s.must(errors.Join(c.err, ctx.Err(), watcher.Close()))
	watching.Wait()
	return c
}

// watchAll misses folders that go before it gets to them, which only costs cues.
func watchAll(watcher *fsnotify.Watcher, dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			err = watcher.Add(path)
		}
		return err
	})
}

func (c *child) watch(watcher *fsnotify.Watcher, dir string) {
	for open := true; open; {
		select {
		case _, open = <-watcher.Errors:
		case event := <-watcher.Events:
			if c.meets(cueOf(event, dir)); event.Has(fsnotify.Create) {
				watchAll(watcher, event.Name)
			}
		}
	}
}

// called returns the fault that a call to SAP meets.
func (c *child) called(call demo.Call) (fault demo.Fault) {
	c.whileAlive(func() {
		// Changes since a delta token are read again from their start, and smaller calls are probes.
		if compared[call.Table] != nil && call.RowCount > 2 && call.DeltaToken == "" {
			c.pages[fmt.Sprintf("%+v", call)] = true
		}
		fault = c.count(sapCall)
	})
	return fault
}

func (c *child) meets(seen cue) { c.whileAlive(func() { c.count(seen) }) }

func (c *child) whileAlive(act func()) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.ended {
		act()
	}
}

// count brings the mishap about when it is due.
func (c *child) count(seen cue) demo.Fault {
	c.counts[seen]++
	past := c.counts[seen] - c.n
	if seen != c.cue || past < 0 || past >= max(c.drops, 1) {
		return demo.NoFault
	}
	switch c.struck = true; c.harm {
	case kill:
		time.AfterFunc(c.delay, func() { _ = c.cmd.Process.Signal(os.Kill) }) // it may have ended
	case fullDisk:
		err := unix.Prlimit(c.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: c.room, Max: c.room}, nil)
		if !errors.Is(err, unix.ESRCH) {
			c.err = err
		}
	case serverDrops:
		c.server.Fail(1, desttest.ReplyLost)
	case sapDrops:
		return []demo.Fault{demo.DropConnection, demo.CutShort}[c.n%2]
	}
	return demo.NoFault
}
