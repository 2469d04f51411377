package data_test

import (
	"math/big"
	"strings"
	"testing"
	"time"
	"unicode"

	"spile/core/data"
)

// FuzzParseDate wants the year to have been typed, and the day to read the same in every usual spelling.
func FuzzParseDate(f *testing.F) {
	for _, seed := range []string{"2026-01-31", "31.1.2026", "20260131", " 13/01/2026 00:00", "01/02/2026", "2-Feb-2024", "March 3, 2026"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		day, err := data.ParseDate(text)
		if err != nil {
			return
		}
		if !strings.Contains(text, day.Format("2006")) || !(data.Column{Kind: data.Date}).Possible(data.Value(day.Format(data.DateLayout))) {
			t.Fatalf("%q gives %s", text, day)
		}
		for _, layout := range []string{time.DateOnly, "02.01.2006", data.DateLayout, "2 Jan 2006"} {
			if again, err := data.ParseDate(day.Format(layout)); err != nil || !again.Equal(day) {
				t.Fatalf("%s gives %s, %v", day.Format(layout), again, err)
			}
		}
	})
}

// FuzzParseNumber wants a plain number with exactly the digits and the sign that were typed.
func FuzzParseNumber(f *testing.F) {
	for _, seed := range []string{"-12", "1.234,50-", "+1,234,567.8", "1'234.5", "1\u00a0234", "1,234", "0.125"} {
		f.Add(seed, uint8(3))
	}
	digits := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	f.Fuzz(func(t *testing.T, text string, decimals uint8) {
		plain, err := data.ParseNumber(text, int(decimals))
		if err != nil {
			return
		}
		if _, ok := new(big.Rat).SetString(plain); !ok || digits(plain) != digits(text) || (plain[0] == '-') != strings.Contains(text, "-") {
			t.Fatalf("%q gives %q", text, plain)
		}
	})
}

// FuzzNumber compares with math/big.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"0", "-0.00", "0012.50", "12.", "99999.999", "-1.5"} {
		f.Add(seed, uint8(5), uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, whole, scale uint8) {
		c := data.Column{Kind: data.Decimal, Length: int(whole) + int(scale), Scale: int(scale)}
		v, err := c.Number(text)
		if err != nil {
			return
		}
		exact, ok := new(big.Rat).SetString(text)
		if !ok || exact.FloatString(c.Scale) != string(v) || c.Compare(v, data.Value(text)) != 0 {
			t.Fatalf("%q gives %q", text, v)
		}
		if before, _, _ := strings.Cut(strings.TrimLeft(string(v), "-0"), "."); len(before) > int(whole) {
			t.Fatalf("%q has more than %d digits before the point", v, whole)
		}
	})
}
