package sdk

import (
	"errors"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

var errHalfCharacter = errors.New("the text holds half of a character, and so cannot be read exactly")

// terminated returns text in UTF-16 with a NUL after it.
func terminated(text string) []uint16 { return append(utf16.Encode([]rune(text)), 0) }

// untilNUL returns a name or message.
func untilNUL(units []uint16) string {
	if end := slices.Index(units, 0); end >= 0 {
		units = units[:end]
	}
	return string(utf16.Decode(units))
}

// appendUTF8 appends a value, which may hold NUL.
func appendUTF8(dst []byte, units []uint16) ([]byte, error) {
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if r < utf8.RuneSelf {
			dst = append(dst, byte(r))
			continue
		}
		if utf16.IsSurrogate(r) {
			if i++; i == len(units) {
				return dst, errHalfCharacter
			}
			if r = utf16.DecodeRune(r, rune(units[i])); r == utf8.RuneError {
				return dst, errHalfCharacter
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst, nil
}

func trimBlanks(units []uint16) []uint16 {
	end := len(units)
	for end > 0 && units[end-1] == ' ' {
		end--
	}
	return units[:end]
}
