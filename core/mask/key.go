// Package mask replaces personal values with pseudonyms, and keeps them out of
// messages. Pseudonyms are stored: a change to how they are made breaks every
// join with rows that users already have.
package mask

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"hash"
	"strings"
	"unicode/utf8"

	"spile/core/data"
)

const (
	// Length is that of a pseudonym. Its 100 bits keep a billion values apart,
	// and it has no lower case, which a database might not tell from upper.
	Length = 20
	// MinKeyLength is the fewest characters of a key.
	MinKeyLength = 16
	// MaxKeyLength is the most, which every keyring holds.
	MaxKeyLength = 500
)

// Key is the secret from which pseudonyms are made. It prints as its id.
type Key struct{ secret string }

// NewKey returns a random key.
func NewKey() Key { return Key{rand.Text()} }

// ParseKey reads a key as it was typed or pasted.
func ParseKey(text string) (Key, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if n := utf8.RuneCountInString(text); n < MinKeyLength || n > MaxKeyLength {
		return Key{}, fmt.Errorf("a masking key has %d to %d characters, and this one has %d", MinKeyLength, MaxKeyLength, n)
	}
	return Key{text}, nil
}

// Reveal returns the text that [ParseKey] reads.
func (k Key) Reveal() string { return k.secret }

// String returns the key's id.
func (k Key) String() string { return k.ID() }

// ID tells keys apart without giving them away. It is empty for the zero key.
func (k Key) ID() string {
	if k.secret == "" {
		return ""
	}
	mac := k.mac()
	mac.Write([]byte("\xffid")) // which is no value, since it is not UTF-8
	return fmt.Sprintf("%X", mac.Sum(nil)[:4])
}

func (k Key) mac() hash.Hash { return hmac.New(sha256.New, []byte(k.secret)) }

// Pseudonym returns what stands for a value that is not blank, in any field.
func (k Key) Pseudonym(v data.Value) data.Value { return pseudonym(k.mac(), v) }

func pseudonym(mac hash.Hash, v data.Value) data.Value {
	mac.Reset()
	mac.Write([]byte(v))
	return data.Value(base32.StdEncoding.EncodeToString(mac.Sum(nil))[:Length])
}
