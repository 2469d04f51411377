package standin

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Lexer knows how a server quotes.
type Lexer struct {
	// Open and Close surround a name.
	Open, Close byte
	// Prefix, if set, must stand before each literal.
	Prefix byte
	// Backslash is set where it escapes in literals.
	Backslash bool
}

// shape replaces each quoted name by "n" and each literal by 'n', where n is its
// place in texts.
func (l Lexer) shape(text string) (shape string, texts []string, err error) {
	var out []byte
	for i := 0; i < len(text); i++ {
		mark, end := byte('"'), l.Close
		switch c := text[i]; {
		case c == l.Open:
		case c == '\'' && l.Prefix == 0:
			mark, end = c, c
		case c == '\'' && i > 0 && text[i-1] == l.Prefix:
			mark, end, out = c, c, out[:len(out)-1]
		case c == '\'' || c == '"':
			return "", nil, fmt.Errorf("unexpected %c", c)
		default:
			out = append(out, c)
			continue
		}
		content, length, err := unquote(text[i+1:], end, l.Backslash && end == '\'')
		if err != nil {
			return "", nil, err
		}
		out = fmt.Appendf(out, "%c%d%[1]c", mark, len(texts))
		texts, i = append(texts, content), i+length
	}
	return strings.TrimSpace(string(out)), texts, nil
}

// unquote returns what stands before the closing quote, and the bytes up to and including it.
func unquote(text string, end byte, backslash bool) (string, int, error) {
	var content []byte
	for i := 0; i < len(text); i++ {
		c, doubled := text[i], i+1 < len(text) && text[i+1] == text[i]
		switch {
		case c == end && !doubled:
			return string(content), i + 1, nil
		case c == '\\' && backslash && !doubled:
			return "", 0, fmt.Errorf("an escape sequence in %.40q", text[i:])
		case c == end, c == '\\' && backslash:
			i++
		}
		content = append(content, c)
	}
	return "", 0, fmt.Errorf("no closing %c", end)
}

// Regular expressions for the parts of a shape.
const (
	Name      = `"\d+"`
	Literal   = `'\d+'`
	TableName = `(?:` + Name + `\.)?` + Name
)

// Several returns the expression for a list with commas.
func Several(item string) string { return `(?:` + item + `)(?:, (?:` + item + `))*` }

// Form is one kind of statement.
type Form struct {
	pattern *regexp.Regexp
	run     func(*Session, Call) (Result, error)
}

var macros = strings.NewReplacer("<name>", "("+Name+")", "<text>", "("+Literal+")", "<table>", "("+TableName+")",
	"<names>", "("+Several(Name)+")", "<texts>", "("+Several(Literal)+")", "<number>", `(\d+)`)

// NewForm takes the statement word for word, except for regular expressions
// within « and », and for <name>, <names>, <text>, <texts>, <table> and <number>,
// each of which is a group.
func NewForm(statement string, run func(*Session, Call) (Result, error)) Form {
	var pattern string
	for part := range strings.SplitSeq(statement, "»") {
		words, expression, _ := strings.Cut(part, "«")
		pattern += macros.Replace(regexp.QuoteMeta(words) + expression)
	}
	return Form{regexp.MustCompile("^(?:" + pattern + ")$"), run}
}

// Command returns the form of a statement without a result.
func Command(statement string, run func(*Session, Call) error) Form {
	return NewForm(statement, func(s *Session, c Call) (Result, error) { return Result{}, run(s, c) })
}

// Call is a statement that has a form.
type Call struct {
	// Groups holds the shape, and then what the form's groups matched.
	Groups []string
	texts  []string
}

var placeholder = regexp.MustCompile(Name + "|" + Literal)

// Unquote returns the names and literals in a part of the shape.
func (c Call) Unquote(part string) (texts []string) {
	for _, p := range placeholder.FindAllString(part, -1) {
		i, _ := strconv.Atoi(p[1 : len(p)-1])
		texts = append(texts, c.texts[i])
	}
	return texts
}

// Texts returns the names and literals in a group.
func (c Call) Texts(group int) []string { return c.Unquote(c.Groups[group]) }

// Text returns the last name or literal in a group, or "".
func (c Call) Text(group int) string {
	texts := append([]string{""}, c.Texts(group)...)
	return texts[len(texts)-1]
}

// Place returns the table that a group names.
func (c Call) Place(group int) Place { return placeOf(c.Texts(group)) }

func placeOf(parts []string) Place {
	if len(parts) == 1 {
		return Place{Name: parts[0]}
	}
	return Place{parts[0], parts[1]}
}

// Result is a statement's answer.
type Result struct {
	// Columns is empty if there is no table of rows.
	Columns []Column
	// Rows holds what DuckDB's driver gives. A time is in nanoseconds.
	Rows [][]any
	// Changed is set for a statement that counts the rows that it changed.
	Changed *int64
}

// Listing returns a result whose columns are all text.
func Listing(rows [][]any, names ...string) Result {
	result := Result{Rows: rows}
	for _, name := range names {
		result.Columns = append(result.Columns, Column{Name: name, Type: Type{Base: Text}})
	}
	return result
}
