package reports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"spile/core/connect"
	"spile/core/data"
)

var (
	// errNoValue must stop a run, since an empty range selects everything.
	errNoValue   = errors.New("its filters together leave no value")
	errNotSingle = errors.New("it takes a single value, so its filters must come to exactly one equal value")
	errInexact   = errors.New("one selection range cannot say exactly what its filters say together: " +
		"use fewer filters on it, or list the values")
)

// optionsFor returns a selection range that selects exactly the values that meet all conditions.
func optionsFor(p connect.ReportParameter, conditions []data.Condition) ([]option, error) {
	// Included options combine with OR, so all but one condition must be said by exclusion.
	var ruledOut []data.Range
	var patterned []data.Condition
	for _, c := range conditions {
		switch {
		case c.Negated:
			ruledOut = append(ruledOut, c.Ranges...)
		case len(c.Patterns) == 0:
			ruledOut = append(ruledOut, unionOf(p.Column, c.Ranges).complement().ranges...)
		}
		if len(c.Patterns) > 0 {
			patterned = append(patterned, c)
		}
	}
	allowed := unionOf(p.Column, ruledOut).complement()
	options, err := combine(p, allowed, patterned)
	switch {
	case err != nil:
		return nil, err
	case len(options) == 0:
		return nil, errNoValue
	case !p.Range && (len(options) > 1 || options[0].sign != include || options[0].operator != "EQ"):
		return nil, errNotSingle
	}
	for _, o := range options {
		if err := cmp.Or(checkValue(p, o.low), checkValue(p, o.high)); err != nil {
			return nil, err
		}
	}
	return options, nil
}

// combine returns the options for the allowed values that also meet the conditions with patterns.
func combine(p connect.ReportParameter, allowed spans, patterned []data.Condition) ([]option, error) {
	if values, ok := allowed.points(); ok {
		for _, c := range patterned {
			matches := c.Matcher()
			values = slices.DeleteFunc(values, func(v data.Value) bool { return !matches(v) })
		}
		return equalTo(include, values), nil
	}
	included, excluded, err := patternOptions(p, patterned)
	if err != nil {
		return nil, err
	}
	gaps, surplus := allowed.complement().options(exclude)
	first, last := allowed.ranges[0], allowed.ranges[len(allowed.ranges)-1]
	open := first.Low.Limit == data.Unlimited && last.High.Limit == data.Unlimited
	switch {
	case len(surplus) == 0 && (len(included) > 0 || (open && len(gaps)+len(excluded) > 0)):
		return slices.Concat(included, gaps, excluded), nil
	case len(included) == 1 && included[0].operator == "CP":
		excluded = append(excluded, option{exclude, "NP", included[0].low, ""})
	case len(included) > 0:
		return nil, errInexact
	}
	included, surplus = allowed.options(include)
	return slices.Concat(included, equalTo(exclude, surplus), excluded), nil
}

// patternOptions includes the condition with the most alternatives, and excludes what the others do not match.
func patternOptions(p connect.ReportParameter, conditions []data.Condition) (included, excluded []option, err error) {
	size := func(c data.Condition) int { return len(c.Patterns) + len(c.Ranges) }
	slices.SortStableFunc(conditions, func(a, b data.Condition) int { return size(b) - size(a) })
	for _, c := range conditions {
		into, sign, operator := &excluded, exclude, "CP"
		switch {
		case c.Negated:
		case included == nil:
			var surplus []data.Value
			if included, surplus = unionOf(p.Column, c.Ranges).options(include); len(surplus) > 0 {
				return nil, nil, errInexact
			}
			into, sign = &included, include
		case size(c) == 1:
			operator = "NP"
		default:
			return nil, nil, errInexact
		}
		for _, like := range c.Patterns {
			pattern, err := patternOf(p, like)
			if err != nil {
				return nil, nil, err
			}
			*into = append(*into, option{sign, operator, pattern, ""})
		}
	}
	return included, excluded, nil
}

func equalTo(sign string, values []data.Value) []option {
	var options []option
	for _, v := range slices.Compact(values) {
		options = append(options, option{sign, "EQ", string(v), ""})
	}
	return options
}

// patternOf spells a Like pattern for ABAP, which ignores the case of a letter unless # precedes it.
func patternOf(p connect.ReportParameter, like string) (string, error) {
	if p.Kind != data.Text {
		return "", fmt.Errorf("SAP takes a pattern such as %q only for text: use between", like)
	}
	if strings.HasSuffix(like, " ") {
		return "", fmt.Errorf("SAP would drop the blank at the end of the pattern %q", like)
	}
	var pattern strings.Builder
	for _, r := range like {
		switch {
		case r == '%':
			r = '*'
		case r == '_':
			r = '+'
		case r == '*', r == '+', r == '#', !p.UpperCase && unicode.ToUpper(r) != unicode.ToLower(r):
			pattern.WriteByte('#')
		}
		pattern.WriteRune(r)
	}
	return pattern.String(), nil
}

// checkValue refuses a value that SAP would silently change.
func checkValue(p connect.ReportParameter, value string) error {
	room := valueLength
	if p.Length > 0 && (p.Kind == data.Text || p.Kind == data.Digits) {
		room = min(room, p.Length)
	}
	switch {
	case data.Width(value) > room:
		return fmt.Errorf("%q is longer than the %d characters that it takes, so SAP would cut it", value, room)
	case p.UpperCase && value != strings.ToUpper(value):
		return fmt.Errorf("SAP would turn %q into upper case", value)
	case strings.ContainsFunc(value, unicode.IsControl):
		return fmt.Errorf("%q holds a control character, which a selection screen does not take", value)
	}
	return nil
}
