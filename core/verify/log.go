package verify

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// Log is the file that lists every difference. It is made with its first line.
type Log struct {
	path string
	file *os.File
	out  *bufio.Writer
}

// NewLog returns the log for a path.
func NewLog(path string) *Log { return &Log{path: path} }

type logLine struct {
	Format int    `json:"format"`
	System string `json:"system"`
	Table  string `json:"table"`
	Difference
}

// Add writes one of a table's differences.
func (l *Log) Add(t *Table, d Difference) (err error) {
	if l.file == nil {
		if err := os.MkdirAll(filepath.Dir(l.path), 0o777); err != nil {
			return err
		}
		if l.file, err = os.Create(l.path); err != nil {
			return err
		}
		l.out = bufio.NewWriter(l.file)
	}
	return json.NewEncoder(l.out).Encode(logLine{Format, t.System, t.Name, d})
}

// Close ends the file, if there is one.
func (l *Log) Close() error {
	if l.file == nil {
		return nil
	}
	return errors.Join(l.out.Flush(), l.file.Close())
}
