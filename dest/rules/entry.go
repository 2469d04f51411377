package rules

import (
	"encoding/json"
	"fmt"

	"spile/core/connect"
	"spile/core/data"
)

// entryFormat is the version of what [Entry.Encode] writes.
const entryFormat = 1

// Entry is what a destination keeps with each result table. That of a foreign
// table has only a name.
type Entry struct {
	// Name is the table's, in the letter case in which it was made.
	Name    string       `json:"name"`
	Mark    connect.Mark `json:"mark"`
	Source  data.Table   `json:"source"`
	Columns data.Schema  `json:"columns"`
	// Outcome is that of the mark's run, and so the answer to its repeat.
	Outcome connect.Outcome `json:"outcome"`
}

type storedEntry struct {
	Format int `json:"format"`
	Entry
}

// Encode returns the entry as it is stored.
func (e Entry) Encode() (string, error) {
	encoded, err := json.Marshal(storedEntry{entryFormat, e})
	return string(encoded), err
}

// DecodeEntry reads what [Entry.Encode] wrote.
func DecodeEntry(encoded string) (Entry, error) {
	var stored storedEntry
	if err := json.Unmarshal([]byte(encoded), &stored); err != nil {
		return Entry{}, fmt.Errorf("its bookkeeping is damaged: %w", err)
	}
	if stored.Format > entryFormat {
		return Entry{}, fmt.Errorf("its bookkeeping has format %d and this Spile reads up to %d: upgrade Spile", stored.Format, entryFormat)
	}
	return stored.Entry, nil
}

// Stored describes the table, which has so many rows now.
func (e Entry) Stored(rows int64) connect.Stored {
	return connect.Stored{Mark: e.Mark, Source: e.Source, Columns: e.Columns, Rows: rows}
}
