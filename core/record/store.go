package record

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"time"

	"spile/core/durable"
	"spile/core/workdir"
)

const idLayout = "20060102-150405-.000"

// NewID returns the id of a run that starts at a time.
func NewID(started time.Time) string {
	return strings.Replace(started.UTC().Format(idLayout), ".", "", 1) + strings.ToLower(rand.Text()[:4])
}

// TimeOf returns the time in an id, or zero if it holds none.
func TimeOf(id string) time.Time {
	const seconds = len("20060102-150405-")
	if len(id) < seconds+3 {
		return time.Time{}
	}
	t, _ := time.Parse(idLayout, id[:seconds]+"."+id[seconds:seconds+3])
	return t
}

// IDs returns the ids of a Task's stored records, the latest first.
func IDs(dir workdir.Dir, task string) ([]string, error) {
	names, err := durable.List(dir.Runs(task))
	var ids []string
	for _, name := range slices.Backward(names) {
		if id, ok := strings.CutSuffix(name, ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Stored yields a Task's stored records, the latest first, and ends after an error.
func Stored(dir workdir.Dir, task string) iter.Seq2[Run, error] {
	return func(yield func(Run, error) bool) {
		ids, err := IDs(dir, task)
		if err != nil {
			yield(Run{}, err)
			return
		}
		for _, id := range ids {
			run, err := durable.Load[Run](dir.Record(task, id), Format)
			if errors.Is(err, fs.ErrNotExist) { // it has just expired
				continue
			}
			if !yield(run, err) || err != nil {
				return
			}
		}
	}
}

// Save stores the record in its Task's history.
func (r Run) Save(dir workdir.Dir) error { return durable.Save(dir.Record(r.Task, r.ID), r) }
