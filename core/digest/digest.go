// Package digest is the content hash of rows, which evidence and verification
// share. docs/evidence.md defines it for auditors, and stored evidence holds
// it, so it must not change.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/bits"
	"strconv"

	"spile/core/data"
)

// Sum is the sum of the SHA-256 of each row, modulo 2^256. It does not depend on
// the order of the rows, and a row that comes twice counts twice. It does depend
// on the order of the columns. The zero Sum is that of no rows, and == compares.
type Sum [sha256.Size]byte

// Of returns the sum of a batch's rows.
func Of(rows data.Batch) Sum {
	var sum Sum
	Each(rows, func(_ int, row Sum) { sum = sum.Plus(row) })
	return sum
}

// Each passes on the sum of each single row of a batch.
func Each(rows data.Batch, each func(row int, sum Sum)) {
	var text []byte
	for row := range rows.Len() {
		text = text[:0]
		for _, vector := range rows.Vectors {
			text = appendValue(text, vector[row])
		}
		each(row, sha256.Sum256(text))
	}
}

// appendValue spells a value as its length in bytes, a colon and its text, and
// Null as the colon alone.
func appendValue(text []byte, v data.Value) []byte {
	switch {
	case v == data.Null:
		return append(text, ':')
	case len(v) < 10: // most are, and this is the inner loop of every run
		text = append(text, byte('0'+len(v)), ':')
	default:
		text = append(strconv.AppendInt(text, int64(len(v)), 10), ':')
	}
	return append(text, v...)
}

// Plus returns the sum of the rows of both.
func (s Sum) Plus(other Sum) Sum {
	var word, carry uint64
	for i := len(s) - 8; i >= 0; i -= 8 {
		word, carry = bits.Add64(binary.BigEndian.Uint64(s[i:]), binary.BigEndian.Uint64(other[i:]), carry)
		binary.BigEndian.PutUint64(s[i:], word)
	}
	return s
}

// String returns 64 hexadecimal digits in lower case.
func (s Sum) String() string { return hex.EncodeToString(s[:]) }

// MarshalText spells the sum as [Sum.String] does.
func (s Sum) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what [Sum.MarshalText] wrote.
func (s *Sum) UnmarshalText(text []byte) error {
	raw, err := hex.DecodeString(string(text))
	if err != nil || len(raw) != len(s) {
		return fmt.Errorf("%.80q is not a content hash", text)
	}
	*s = Sum(raw)
	return nil
}
