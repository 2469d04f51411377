package model

import (
	"slices"
	"strings"
	"testing"
)

// FuzzPasted wants pasted cells to lose nothing but white space, and to stay as they are when they are read again.
func FuzzPasted(f *testing.F) {
	for _, seed := range []string{"1000\r\n2000\r\n", "a b\t c\t\t", " \u00a0x ", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cells := splitPasted([]string{text})
		if !slices.Equal(strings.Fields(strings.Join(cells, " ")), strings.Fields(text)) || !slices.Equal(splitPasted(cells), cells) ||
			strings.ContainsAny(strings.Join(cells, " "), "\t\r\n") {
			t.Fatalf("%q gives %q", text, cells)
		}
	})
}
