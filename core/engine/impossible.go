package engine

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"spile/core/data"
)

// impossibleInRecord is how many impossible dates a run record holds itself.
const impossibleInRecord = 100

// impossibleLog keeps the key and raw value of every date that became NULL.
type impossibleLog struct {
	path string

	mu    sync.Mutex
	file  *os.File
	first []data.Impossible
	count int64
}

func (l *impossibleLog) add(cleared []data.Impossible) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(cleared) > 0 && l.file == nil {
		if err := os.MkdirAll(filepath.Dir(l.path), 0o777); err != nil {
			return err
		}
		if l.file, err = os.Create(l.path); err != nil {
			return err
		}
	}
	for _, value := range cleared {
		if l.count++; l.count <= impossibleInRecord {
			l.first = append(l.first, value)
		}
		if err := json.NewEncoder(l.file).Encode(value); err != nil {
			return err
		}
	}
	return nil
}

func (l *impossibleLog) close() error {
	if l.file == nil {
		return nil
	}
	return errors.Join(l.file.Sync(), l.file.Close())
}

func (l *impossibleLog) report(t tableRun) error {
	if l.count == 0 {
		return nil
	}
	first := l.first[0]
	place := first.Field
	if first.Key != "" {
		place += " of the row with " + first.Key
	}
	if t.verifying != nil { // which has no record to list them in
		t.warn("%s: impossible dates or times were read as NULL, such as %q in %s; %d in all", t.plan.Ref(), first.Raw, place, l.count)
		return nil
	}
	path, err := filepath.Rel(string(t.Access.Dir), l.path)
	path = filepath.ToSlash(path)
	t.update(func() {
		t.record.Impossible, t.record.ImpossibleCount, t.record.ImpossibleFile = l.first, l.count, path
	})
	t.warn("%s: impossible dates or times became NULL, such as %q in %s; %s lists all %d", t.plan.Ref(), first.Raw, place, path, l.count)
	return err
}
