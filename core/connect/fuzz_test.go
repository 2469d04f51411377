package connect_test

import (
	"testing"

	"spile/core/connect"
)

// FuzzSetting wants the proper spelling of every kind of setting to be its own proper spelling.
func FuzzSetting(f *testing.F) {
	for _, seed := range []string{" 7 ", "TRUE", "1h 30M", "31.01.2026", "https://host:44300/", "a=b, c = d", "Http"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for kind := connect.TextSetting; kind <= connect.PairsSetting; kind++ {
			s := connect.Setting{Kind: kind, Max: 9, Choices: []string{"http"}}
			if proper, err := s.Parse(text); err == nil {
				if again, err := s.Parse(proper); err != nil || again != proper {
					t.Fatalf("kind %d: %q gives %q, and that %q, %v", kind, text, proper, again, err)
				}
			}
		}
	})
}
