// Package spool keeps a run's rows on disk as Parquet files, and answers
// questions about more rows than fit in memory.
package spool

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"spile/core/data"
	"spile/core/digest"
	"spile/core/duck"
	"spile/core/durable"
)

// Rows is rows in spool files.
type Rows struct {
	Schema data.Schema
	// Files holds absolute paths, and none if there are no rows.
	Files []string
	Count int64
	// Sum is the content hash of what a [Writer] wrote.
	Sum digest.Sum
	// KeysDiffer is set where the [Writer] has seen that no key comes twice.
	KeysDiffer bool
}

// fileChunks is the number of column chunks after which a file is finished.
// Writer and readers keep a footer entry for each chunk in memory.
const fileChunks = 8192

// Writer writes rows to spool files. It is safe for concurrent use.
type Writer struct {
	dir string

	mu      sync.Mutex
	rows    Rows
	keys    keyOrder
	file    *os.File
	encoder *Encoder
	err     error
	closed  bool
}

// NewWriter returns a writer that makes dir with its first row. Several writers
// may share a folder.
func NewWriter(dir string, schema data.Schema) *Writer {
	return &Writer{dir: dir, rows: Rows{Schema: schema}}
}

// Write adds a batch that has exactly the schema's columns. A value that does
// not fit its column is an error. After an error, every call returns it.
func (w *Writer) Write(batch data.Batch) error {
	w.mu.Lock()
	if w.err == nil && batch.Len() > 0 {
		w.err = ExplainFull(w.write(batch), w.dir)
	}
	err := w.err
	if w.mu.Unlock(); err != nil {
		return err
	}
	// This is done while another batch is written, and only for one that is sound.
	sum, keys := digest.Of(batch), keyOrderOf(batch, w.rows.Schema)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rows.Sum = w.rows.Sum.Plus(sum)
	w.keys.add(keys)
	return nil
}

func (w *Writer) write(batch data.Batch) error {
	if w.closed {
		return errors.New("the spool is already closed")
	}
	if w.file == nil {
		if err := w.beginFile(); err != nil {
			return err
		}
	}
	if err := w.encoder.Write(batch); err != nil {
		return err
	}
	w.rows.Count += int64(batch.Len())
	if w.encoder.groups*len(w.rows.Schema) >= fileChunks {
		return w.finishFile()
	}
	return nil
}

func (w *Writer) beginFile() error {
	path, err := filepath.Abs(filepath.Join(w.dir, rand.Text()+".parquet"))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(w.dir, 0o777); err != nil {
		return err
	}
	if w.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return err
	}
	w.rows.Files = append(w.rows.Files, path)
	w.encoder, err = NewEncoder(w.file, w.rows.Schema)
	return err
}

func (w *Writer) finishFile() error {
	file, encoder := w.file, w.encoder
	w.file, w.encoder = nil, nil
	err := encoder.Close()
	if err == nil {
		err = file.Sync()
	}
	if err == nil {
		err = durable.SyncDir(w.dir)
	}
	return errors.Join(err, file.Close())
}

// Close puts the files safely on disk and returns them. It must be called after
// an error too; it then removes the files and returns that error again.
func (w *Writer) Close() (Rows, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.closed, w.rows.KeysDiffer = true, w.keys.distinct()
		if w.err == nil && w.file != nil {
			w.err = ExplainFull(w.finishFile(), w.dir)
		}
		if w.err != nil {
			w.discard()
		}
	}
	if w.err != nil {
		return Rows{Schema: w.rows.Schema}, w.err
	}
	return w.rows, nil
}

func (w *Writer) discard() {
	if w.file != nil {
		w.err = errors.Join(w.err, w.file.Close())
	}
	for _, path := range w.rows.Files {
		w.err = errors.Join(w.err, os.Remove(path))
	}
}

// ExplainFull says what to do if err stems from a full disk.
func ExplainFull(err error, dir string) error {
	if duck.DiskFull(err) {
		return fmt.Errorf("the disk that holds %s is full: free some space and run again: %w", dir, err)
	}
	return err
}
