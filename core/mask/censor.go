package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"spile/core/connect"
	"spile/core/data"
)

var (
	// quoted finds "text", 'text' and datetime'text', but no apostrophe.
	quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(^|[^\pL\d]|datetime|datetimeoffset|guid|time|binary|duration)'(?:[^']|'')*'`)
	// bare finds the literals of a condition that have no quotes: numbers, dates and GUIDs.
	bare = regexp.MustCompile(`(^|[ (,=])(?:[[:xdigit:]]{8}-|-?\d)[\w.:+-]*`)
	// cited finds a number that a message starts on, and a key in brackets.
	cited = regexp.MustCompile(`(: )-?\d[\d.E+-]*|(\()[^()\s]*\d[^()\s]*\)`)
)

// Censor takes the clear values out of what a source says about one query. It
// is safe for concurrent use. The nil Censor changes nothing.
type Censor struct {
	// restricted is set if the query holds values of hidden columns.
	restricted bool
	hidden     data.Schema

	mu sync.Mutex
	// sent holds the hidden values that SAP may have been sent, and so may
	// repeat in its own words.
	sent []data.Value
}

// Censor returns the censor of one of the table's queries.
func (t *Table) Censor(query connect.Query) *Censor {
	if t == nil {
		return nil
	}
	c := &Censor{hidden: query.Table.Columns.Select(func(c data.Column) bool { return c.Hidden })}
	for _, condition := range query.Conditions {
		if !condition.Column.Hidden {
			continue
		}
		c.restricted = true
		for _, r := range condition.Ranges {
			c.sent = append(c.sent, r.Low.Value, r.High.Value)
		}
		for _, pattern := range condition.Patterns {
			c.sent = append(c.sent, data.Value(strings.Trim(pattern, "%_")))
		}
	}
	for _, d := range query.Dependencies {
		for i, column := range d.Columns {
			if !column.Hidden {
				continue
			}
			c.restricted = true
			for _, tuple := range d.Tuples {
				c.sent = append(c.sent, tuple[i])
			}
		}
	}
	return c
}

// notePage remembers the keys at the ends of a page, from which others go on.
func (c *Censor) notePage(rows data.Batch) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range c.hidden.Keys() {
		if i := rows.Schema.Index(key.Name); i >= 0 && rows.Len() > 0 {
			c.sent = append(c.sent, rows.Vectors[i][0], rows.Vectors[i][rows.Len()-1])
		}
	}
}

// Text returns a message without what it quotes, and without the values that SAP was sent.
func (c *Censor) Text(message string) string {
	if c == nil {
		return message
	}
	message = quoted.ReplaceAllString(message, "${1}"+data.Withheld)
	if len(c.hidden.Keys()) > 0 || slices.ContainsFunc(c.hidden, func(h data.Column) bool { return strings.Contains(message, h.Name) }) {
		message = cited.ReplaceAllStringFunc(message, func(found string) string {
			if found[0] == '(' {
				return "(" + data.Withheld + ")"
			}
			return ": " + data.Withheld
		})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, v := range c.sent {
		// SAP shows numbers without their leading zeros.
		if shown := strings.TrimLeft(string(v), "0"); shown != "" && v != data.Null && strings.Contains(message, shown) {
			message = withhold(message, "0*"+regexp.QuoteMeta(shown))
		}
	}
	return message
}

// withhold replaces what matches the pattern, unless it is part of a longer word.
func withhold(message, pattern string) string {
	word := regexp.MustCompile(`(^|[^\pL\d])` + pattern + `($|[^\pL\d])`)
	for range 2 { // of two neighbours, the first uses up what parts them
		message = word.ReplaceAllString(message, "${1}"+data.Withheld+"${2}")
	}
	return message
}

// Texts is [Censor.Text] for each of the messages.
func (c *Censor) Texts(messages []string) []string {
	censored := slices.Clone(messages)
	for i, message := range messages {
		censored[i] = c.Text(message)
	}
	return censored
}

// Err returns an error that reads as [Censor.Text] has it, and wraps err.
func (c *Censor) Err(err error) error {
	if c == nil || err == nil {
		return err
	}
	return censoredError{c.Text(err.Error()), err}
}

type censoredError struct {
	text string
	err  error
}

func (e censoredError) Error() string { return e.text }
func (e censoredError) Unwrap() error { return e.err }

// Explanation takes every literal out of a condition that has a hidden one:
// only the source could tell which belongs to which field.
func (c *Censor) Explanation(e connect.Explanation) connect.Explanation {
	if c != nil && c.restricted {
		e.Where = c.Text(bare.ReplaceAllString(quoted.ReplaceAllString(e.Where, "${1}"+data.Withheld), "${1}"+data.Withheld))
		e.Notes, e.Warnings = c.Texts(e.Notes), c.Texts(e.Warnings)
	}
	return e
}
