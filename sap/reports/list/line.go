package list

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/width"

	"spile/core/connect"
)

// shape is what a line looks like, whatever it means.
type shape int

const (
	edge   shape = iota // before the first line, or after the last
	blank               // empty
	frame               // -------
	rule                // |-----|
	framed              // |a |b |
	loose               // any other text
)

type line struct {
	number int
	text   string
	shape  shape
}

func classify(text []string) []line {
	lines := make([]line, len(text))
	for i, s := range text {
		s = strings.TrimRight(strings.TrimLeft(s, "\f"), " \r\n")
		lines[i] = line{number: i + 1, text: s, shape: shapeOf(s)}
	}
	return lines
}

func shapeOf(s string) shape {
	inner := strings.TrimSuffix(strings.TrimPrefix(s, "|"), "|")
	dashes := strings.HasPrefix(inner, "-") && strings.Trim(inner, "-+") == ""
	switch {
	case s == "":
		return blank
	case dashes && inner == s:
		return frame
	case dashes && len(inner) == len(s)-2:
		return rule
	case s[0] == '|':
		return framed
	}
	return loose
}

func (l line) divides() bool { return l.shape == frame || l.shape == rule }

// boxed reports whether the line is one cell between two bars.
func (l line) boxed() bool {
	return l.shape == framed && strings.Count(l.text, "|") == 2 && strings.HasSuffix(l.text, "|")
}

// wording is what a page title keeps from page to page.
func (l line) wording() string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || unicode.IsDigit(r) {
			return -1
		}
		return r
	}, l.text)
}

var (
	timeOfDay = regexp.MustCompile(`\d\d:\d\d:\d\d`)
	numeral   = regexp.MustCompile(`\d+`)
)

// follows reports whether a title is the last page's, but for the time and the next page number.
// Any other number, such as a company code, says something of the rows under it.
func (l line) follows(last line) bool {
	numerals := func(l line) []string { return numeral.FindAllString(timeOfDay.ReplaceAllString(l.text, ""), -1) }
	turned := false
	return slices.EqualFunc(numerals(last), numerals(l), func(before, now string) bool {
		page, _ := strconv.Atoi(before) // or too long for a page number
		if before != now && !turned && now == strconv.Itoa(page+1) {
			turned = true
			return true
		}
		return before == now
	})
}

// noDataTexts are what ALV prints in place of rows.
var noDataTexts = []string{
	"List contains no data", "List does not contain any data", "Liste enthält keine Daten",
	"La liste ne contient pas de données", "La lista no contiene datos",
}

func (l line) saysNoData() bool {
	return l.shape != blank && slices.Contains(noDataTexts, strings.Trim(l.text, "| "))
}

func (l line) fail(problem string) error {
	return fmt.Errorf("line %d of the list %s: %q", l.number, problem, l.text)
}

func (l line) notTabular(problem string) error {
	return fmt.Errorf("%w: %w", connect.ErrNotTabular, l.fail(problem))
}

// measure gives the places that a character takes in a line.
type measure func(rune) int

// displayed gives East Asian characters two places. Some systems count them
// as one, by utf16.RuneLen.
func displayed(r rune) int {
	if r >= 0x1100 {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			return 2
		}
	}
	return utf16.RuneLen(r)
}

// grid is where a table has its bars. A bar anywhere else is part of a value.
type grid struct {
	measure measure
	bars    []int
}

// gridOf returns the heading's grid, by the measure under which more of the lines fit it.
func gridOf(heading line, lines []line) grid {
	var best grid
	most := -1
	for _, m := range []measure{displayed, utf16.RuneLen} {
		g, place, fitting := grid{measure: m}, 0, 0
		for _, r := range heading.text {
			if r == '|' {
				g.bars = append(g.bars, place)
			}
			place += m(r)
		}
		for _, l := range lines {
			if g.cut(l) != nil {
				fitting++
			}
		}
		if fitting > most {
			best, most = g, fitting
		}
	}
	return best
}

// cut returns the cells of a line, or nil unless it has every bar and ends with the last.
func (g grid) cut(l line) []string {
	cells := make([]string, 0, len(g.bars))
	place, start := 0, 0
	for i, r := range l.text {
		if len(cells) == len(g.bars) {
			return nil
		}
		if bar := g.bars[len(cells)]; place == bar && r == '|' {
			cells, start = append(cells, l.text[start:i]), i+1
		} else if place >= bar {
			return nil
		}
		place += g.measure(r)
	}
	if len(cells) < len(g.bars) {
		return nil
	}
	return cells[1:]
}
