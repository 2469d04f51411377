// Package journal keeps every page that a group has read, so that a run that
// was cut short can be played again up to where it ended without asking SAP.
//
// A page is filed under its query and its cursor. Whatever follows from pages,
// such as a repository, is made anew from them, and a query that has changed
// finds none.
package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/spool"
)

// format changes with the frames, and with what any source's cursors mean.
const format = 1

// Basis is what was fixed before the first page was read.
type Basis struct {
	Format int    `json:"format"`
	System string `json:"system"`
	// Tables names those of the group, and Settings stands for its plan.
	Tables   []string  `json:"tables"`
	Settings string    `json:"settings"`
	RunID    string    `json:"run_id"`
	Began    time.Time `json:"began"`
	// Intervals holds the number ranges, with their levels, by object.
	Intervals map[string][]Interval `json:"intervals,omitempty"`
}

// Interval also stores what the JSON of a [connect.Interval] leaves out.
type Interval struct {
	connect.Interval
	Undrawn []data.Range `json:"undrawn,omitempty"`
}

// Place is where a page was read. Without a cursor it stands for the start of
// the query, whose page has only the parts.
type Place struct {
	Query  string         `json:"query"`
	Cursor connect.Cursor `json:"cursor"`
}

// Journal is one file that only grows. It is safe for concurrent use.
type Journal struct {
	Basis Basis
	// Last is when the last page was read, of those that [Journal.Has].
	Last time.Time

	path string
	// kept does not change after Open.
	kept map[Place]entry

	mu   sync.Mutex
	file *os.File
	size int64
}

// entry is a page in the file.
type entry struct {
	head
	offset int64
}

// New returns an empty journal, which makes its file with its first page.
func New(path string, basis Basis) *Journal {
	basis.Format = format
	return &Journal{Basis: basis, path: path}
}

// ErrUnusable marks a file that holds no page that this Spile can read.
var ErrUnusable = errors.New("it is damaged, or another version of Spile wrote it")

// Open reads a journal up to the first page that is not whole, as after a
// crash, and goes on from there. The file stays closed until it is needed.
func Open(path string) (j *Journal, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	j = &Journal{path: path, kept: map[Place]entry{}}
	_, j.size, err = readFrame(io.NewSectionReader(file, 0, info.Size()), &j.Basis)
	if errors.Is(err, errTorn) || err == nil && j.Basis.Format != format {
		return nil, ErrUnusable
	}
	var order []Place
	for err == nil {
		var size int64
		e := entry{offset: j.size}
		if _, size, err = readFrame(io.NewSectionReader(file, j.size, info.Size()-j.size), &e.head); err == nil {
			j.kept[e.Place], j.size, order = e, j.size+size, append(order, e.Place)
		}
	}
	if !errors.Is(err, errTorn) {
		return nil, err
	}
	j.forgetDeadEnds(order)
	for _, e := range j.kept {
		if e.At.After(j.Last) {
			j.Last = e.At
		}
	}
	return j, nil
}

// forgetDeadEnds drops the pages that lead to a cursor that nobody can go on from.
func (j *Journal) forgetDeadEnds(order []Place) {
	for _, place := range slices.Backward(order) {
		e := j.kept[place]
		if e.Fleeting && slices.ContainsFunc(e.Rest, func(c connect.Cursor) bool { return !j.Has(Place{place.Query, c}) }) {
			delete(j.kept, place)
		}
	}
}

// Pages returns the number of pages that were there at [Open], starts aside.
func (j *Journal) Pages() (n int) {
	for place := range j.kept {
		if place.Cursor != "" {
			n++
		}
	}
	return n
}

// Begun reports whether [Journal.Pages] counts one of a query.
func (j *Journal) Begun(query string) bool {
	for place := range j.kept {
		if place.Query == query && place.Cursor != "" {
			return true
		}
	}
	return false
}

// Has reports whether a page was there at [Open].
func (j *Journal) Has(place Place) bool {
	_, ok := j.kept[place]
	return ok
}

// Get returns a page that the journal has.
func (j *Journal) Get(place Place) (connect.Page, error) {
	j.mu.Lock()
	err := j.open()
	file, size := j.file, j.size
	j.mu.Unlock()
	if err != nil {
		return connect.Page{}, err
	}
	e := j.kept[place]
	body, _, err := readFrame(io.NewSectionReader(file, e.offset, size-e.offset), &e.head)
	if err != nil {
		return connect.Page{}, fmt.Errorf("read %s: %w", j.path, err)
	}
	return e.page(body)
}

// Add keeps a page that was read at the given time. It outlasts the process at
// once, and the machine once the system has written it out.
func (j *Journal) Add(place Place, page connect.Page, at time.Time) error {
	if slices.Contains(page.Rest, place.Cursor) { // which asks for another try, and would be played for ever
		return nil
	}
	frame, err := pageFrame(place, page, at)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if err = j.open(); err == nil {
		err = j.append(frame)
	}
	return spool.ExplainFull(err, filepath.Dir(j.path))
}

func (j *Journal) open() (err error) {
	if j.file == nil {
		if err = os.MkdirAll(filepath.Dir(j.path), 0o777); err == nil {
			j.file, err = os.OpenFile(j.path, os.O_RDWR|os.O_CREATE, 0o666)
		}
		if err == nil {
			err = j.file.Truncate(j.size)
		}
	}
	if err != nil || j.size > 0 {
		return err
	}
	frame, err := newFrame(j.Basis, nil)
	return cmp.Or(err, j.append(frame))
}

// append leaves what it could not write whole to be written over.
func (j *Journal) append(frame []byte) error {
	_, err := j.file.WriteAt(frame, j.size)
	if err == nil {
		j.size += int64(len(frame))
	}
	return err
}

// MoveTo gives the file of a journal that is not open another path.
func (j *Journal) MoveTo(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := os.Rename(j.path, path); err != nil {
		return err
	}
	j.path = path
	return nil
}

// Close closes the file, if there is one.
func (j *Journal) Close() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	file := j.file
	if j.file = nil; file == nil {
		return nil
	}
	return file.Close()
}
