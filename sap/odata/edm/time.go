package edm

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"spile/core/data"
)

// julianDayOne is how Gateway counts 0001-01-01, since ABAP's calendar is the
// Julian one before 1582.
const julianDayOne = -62135769600000

var (
	errNoMoment = errors.New("this is not a date or time stamp")
	errDecimals = errors.New("it has more decimals than the $metadata declares")

	ticks     = regexp.MustCompile(`^/Date\((-?\d+)(?:[+-]\d+)?\)/$`)
	isoMoment = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)(:\d\d)?(?:\.(\d+))?(Z|[+-]\d\d:\d\d)?)?$`)
	isoClock  = regexp.MustCompile(`^(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?$`)
	duration  = regexp.MustCompile(`^P(?:0+D)?T(?:(\d\d?)H)?(?:(\d\d?)M)?(?:(\d\d?)(?:\.(\d+))?S)?$`)
)

func (f *Field) decodeMoment(s string) (data.Value, error) {
	if strings.HasPrefix(s, "0000-00-00") {
		return data.Null, nil
	}
	if f.Column.Kind == data.Date && len(s) == len(time.DateOnly) && s[4] == '-' && s[7] == '-' {
		// The engine reports a day that no calendar has.
		if day := s[:4] + s[5:7] + s[8:]; data.AllDigits(day) {
			return data.Value(day), nil
		}
	}
	second, fraction, err := parseMoment(s)
	switch {
	case err != nil:
		return "", err
	case f.Column.Kind != data.Date:
		return withFraction(second.Format(time.DateTime), fraction, max(f.Precision, secondDigits))
	case second.Unix()%(24*60*60) != 0 || strings.Trim(fraction, "0") != "":
		return "", errors.New("it has a time of day, though the $metadata declares a date")
	}
	return data.Value(second.Format(data.DateLayout)), nil
}

// parseMoment returns a whole second in UTC, and the decimals after it.
func parseMoment(s string) (second time.Time, fraction string, err error) {
	if m := ticks.FindStringSubmatch(s); m != nil {
		// An offset only says in which zone the moment is to be shown.
		milliseconds, err := strconv.ParseInt(m[1], 10, 64)
		if milliseconds == julianDayOne {
			return time.Time{}, "", err
		}
		t := time.UnixMilli(milliseconds).UTC()
		if t.Year() < 0 || t.Year() > 9999 { // which no column can spell
			return second, "", errNoMoment
		}
		return t.Truncate(time.Second), data.PadZeros(strconv.Itoa(t.Nanosecond()/1e6), 3), err
	}
	m := isoMoment.FindStringSubmatch(s)
	if m == nil {
		return second, "", errNoMoment
	}
	whole := m[1] + "T" + cmp.Or(m[2], "00:00") + cmp.Or(m[3], ":00") + cmp.Or(m[5], "Z")
	if second, err = time.Parse(time.RFC3339, whole); err != nil {
		return second, "", errNoMoment
	}
	return second.UTC(), m[4], nil
}

func withFraction(whole, fraction string, digits int) (data.Value, error) {
	switch fraction = strings.TrimRight(fraction, "0"); {
	case len(fraction) > digits:
		return "", errDecimals
	case digits == 0:
		return data.Value(whole), nil
	}
	return data.Value(whole + "." + fraction + strings.Repeat("0", digits-len(fraction))), nil
}

func (f *Field) decodeTime(s string) (data.Value, error) {
	pattern := isoClock
	if s[0] == 'P' {
		pattern = duration
	}
	m := pattern.FindStringSubmatch(s)
	if m == nil {
		return "", errors.New("this is not a time of day")
	}
	layout := "%02d:%02d:%02d"
	if f.Column.Kind == data.Time {
		layout = "%02d%02d%02d"
	}
	return withFraction(fmt.Sprintf(layout, number(m[1]), number(m[2]), number(m[3])), m[4], f.Precision)
}
