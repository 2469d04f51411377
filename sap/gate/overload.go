package gate

import (
	"errors"
	"fmt"
	"regexp"
)

// ErrOverload marks a call that ran out of time or memory, in SAP or on the
// way, so that one for fewer rows may succeed.
var ErrOverload = errors.New("the call asked for too much")

// Overload marks err with [ErrOverload], and keeps its message.
func Overload(err error) error { return overload{err} }

type overload struct{ error }

func (o overload) Unwrap() []error { return []error{o.error, ErrOverload} }

// Late returns the error for a call that Spile gave up. It is no passing fault:
// SAP may still be working, so the same call would only take a second work process.
func Late(system string) error {
	return Overload(fmt.Errorf("%s did not answer in time: raise timeout or lower page_rows", system))
}

var overloadWords = regexp.MustCompile(`(?i)\bTSV_|TIME_OUT|_NO_(MORE_)?(MEMORY|ROLL|PAGING)|no more (memory|storage)|time limit|timed out`)

// SaysOverload reports whether the text of a dump or an error page blames time or memory.
func SaysOverload(text string) bool { return overloadWords.MatchString(text) }

// Smaller returns the size of page to try after an overload, which is no less
// than least. The step is steep, since each failed try costs SAP a dump or a work process.
func Smaller(rows, least int) (smaller int, warning string) {
	smaller = max(rows/4, least)
	return smaller, fmt.Sprintf("SAP ran out of time or memory, so pages were cut to %d rows: lower page_rows if this recurs", smaller)
}
