package delta

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"spile/core/data"
)

// FuzzCommit wants no file to be both in the table and removed, and the files to survive being written again.
func FuzzCommit(f *testing.F) {
	f.Add(`{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["appendOnly"]}}
{"metaData":{"id":"a","schemaString":"{\"fields\":[{\"name\":\"A\",\"type\":\"string\",\"nullable\":true}]}"}}
{"add":{"path":"a%20b.parquet","size":1,"stats":"{\"numRecords\":1}"}}
{"add":{"path":"c.parquet"}}
{"remove":{"path":"a b.parquet"}}
{"txn":{"appId":"x","version":3}}`)
	f.Fuzz(func(t *testing.T, commit string) {
		s := Empty()
		if s.Version++; s.replay(strings.NewReader(commit)) != nil {
			return
		}
		if _, err := s.Metadata.Types(); err != nil && s.CheckWritable() == nil {
			t.Fatalf("a table whose schema cannot be read counts as writable: %v", err)
		}
		actions := []Action{{Protocol: &s.Protocol}}
		for name, add := range s.files {
			if _, removed := s.tombstones[name]; removed {
				t.Fatalf("%q is both there and removed", name)
			}
			actions = append(actions, Action{Add: &add})
		}
		again := Empty()
		content, err := encode(actions)
		if err != nil || again.replay(bytes.NewReader(content)) != nil || !slices.Equal(slices.Sorted(maps.Keys(s.files)), slices.Sorted(maps.Keys(again.files))) {
			t.Fatalf("%s is not read back: %v", content, err)
		}
	})
}

// FuzzBounds wants the bounds in a file's statistics never to exclude its own value.
func FuzzBounds(f *testing.F) {
	f.Add("a", `{"minValues":{"A":-1.5e3},"maxValues":{"A":"z"},"nullCount":{"A":0}}`)
	f.Add(strings.Repeat("\U0010FFFF", 9), `{"maxValues":{"A":null}}`)
	f.Add(strings.Repeat("ü", 20)+"\x7f", "")
	f.Fuzz(func(t *testing.T, value, foreign string) {
		for _, kind := range []data.Kind{data.Integer, data.Decimal} {
			if low, high := (Add{Stats: foreign}).ParseStats().Bounds(data.Column{Name: "A", Kind: kind}); low == "" || high == "" {
				t.Fatalf("as %s, %s gives %q to %q", kind, foreign, low, high)
			}
		}
		c, v, stats := data.Column{Name: "A", Kind: data.Text}, data.Value(value), NewStats(1)
		if !utf8.ValidString(value) || stats.Set(c, v, v, "0") != nil {
			return
		}
		if low, high := stats.Bounds(c); low != data.Null && low > v || high != data.Null && high < v {
			t.Fatalf("%q is not within %q and %q", v, low, high)
		}
	})
}
