package mirror

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"spile/core/connect"
	"spile/dest/onelake"
	"spile/dest/rules"
)

const receiptFormat = 1

// receipt says what one publish does to a table. It is created after the files
// are uploaded and before the first is renamed, and only if its sequence number
// is free. So of two writers one wins, and anyone can finish what it began.
//
// Receipt 0 claims a new folder and has no files.
type receipt struct {
	Format   int   `json:"format"`
	Sequence int64 `json:"sequence"`
	// Staged holds the names under which the files were uploaded. The last of
	// them becomes number Last.
	Staged []string `json:"staged"`
	Last   int64    `json:"last"`
	// Keys names the files, in the project that wrote it, with the table's keys.
	Keys    []string        `json:"keys"`
	Encoded json.RawMessage `json:"entry"`

	entry rules.Entry
}

// Spile's files in a table's folder. Fabric ignores them for their underscore.
const ownPrefix = "_spile-"

var (
	ownName  = regexp.MustCompile(`^` + ownPrefix + `(\d{20})[.-]`)
	dataName = regexp.MustCompile(`^(\d{20})\.parquet$`)
)

func receiptName(sequence int64) string { return fmt.Sprintf("%s%020d.json", ownPrefix, sequence) }

func fileName(number int64) string { return fmt.Sprintf("%020d.parquet", number) }

// numberIn returns the number that a pattern finds in a name, or -1.
func numberIn(pattern *regexp.Regexp, name string) int64 {
	if match := pattern.FindStringSubmatch(name); match != nil {
		if number, err := strconv.ParseInt(match[1], 10, 64); err == nil {
			return number
		}
	}
	return -1
}

// first returns the number of the receipt's first file.
func (r *receipt) first() int64 { return r.Last - int64(len(r.Staged)) + 1 }

func (t *table) readReceipt(ctx context.Context, sequence int64) (*receipt, error) {
	path := t.path(receiptName(sequence))
	content, err := onelake.ReadAll(ctx, t.store, path)
	if err != nil {
		return nil, err
	}
	var r receipt
	if err = json.Unmarshal(content, &r); r.Format > receiptFormat {
		return nil, fmt.Errorf("%s has format %d and this Spile reads up to %d: upgrade Spile", path, r.Format, receiptFormat)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged: delete its folder, so that Spile loads the table anew: %w", path, err)
	}
	r.entry, err = rules.DecodeEntry(string(r.Encoded))
	return &r, err
}

func (t *table) writeReceipt(ctx context.Context, r *receipt) error {
	encoded, err := r.entry.Encode()
	if err != nil {
		return err
	}
	r.Format, r.Encoded = receiptFormat, json.RawMessage(encoded)
	content, err := json.Marshal(r)
	if err != nil {
		return err
	}
	won, err := onelake.Claim(ctx, t.store, t.path(receiptName(r.Sequence)), content)
	if err == nil && !won {
		return fmt.Errorf("%w: another run is writing it", connect.ErrMoved)
	}
	return err
}
