package standin

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const qualified = Name + `\.` + Name

// Grammar holds regular expressions for what servers spell differently in queries.
type Grammar struct {
	// Count names the function. Selected is an item of a sorted query, and Sorted
	// all that follows its table.
	Count, Selected, Sorted string
	// SameOrNull compares two columns, each of which is written as @.
	SameOrNull string
}

// Forms returns those that read and change rows.
func (g Grammar) Forms() []Form {
	equal := strings.ReplaceAll(`(?:@ = @|`+g.SameOrNull+`)`, "@", qualified)
	source := TableName + `(?: AS ` + Name + `)?`
	term := `(?:(?:NOT )?EXISTS \(SELECT 1 FROM ` + source + ` WHERE ` + equal + `(?: AND ` + equal + `)*\)|` +
		Name + ` = ` + Literal + `|` + Name + ` IN \(` + Several(Literal) + `\))`
	where := `«(?: WHERE ` + term + `(?: AND ` + term + `)*)?»`
	constant := Literal + `|\d+`
	return []Form{
		NewForm(`SELECT «(`+Several(g.Count+`\((?:\*|`+Name+`)\)|`+Name)+`)» FROM «`+source+`»`+where, query),
		NewForm(`SELECT «(`+Several(g.Selected)+`)» FROM «`+TableName+g.Sorted+`»`, query),
		NewForm(`INSERT INTO <table> (<names>) SELECT «(`+Several(qualified)+`)» FROM «`+source+`»`+where, insert),
		NewForm(`INSERT INTO <table> (<names>) VALUES («`+Several(constant)+`»)`, change),
		NewForm(`UPDATE <table> SET «`+Several(Name+` = (?:`+Name+`|`+constant+`)`)+`»`+where, change),
		NewForm(`DELETE FROM <table>`+where, change),
	}
}

var (
	tableReference  = regexp.MustCompile(`\b(FROM|INTO|UPDATE) (` + TableName + `)(?: AS (` + Name + `))?`)
	columnReference = regexp.MustCompile(TableName + `|` + Literal + `|\bt\d+\b`)
)

// scope knows the tables of one statement.
type scope struct {
	*Session
	call  Call
	first *Table
	// tables is by name or alias, which a later subquery may take for another table.
	tables map[string]*Table
	// rebind makes that so, by the table's ID.
	rebind map[string]func()
	// statement is the same for DuckDB.
	statement string
}

func (s *Session) translate(c Call) (*scope, error) {
	sc := &scope{Session: s, call: c, tables: map[string]*Table{}, rebind: map[string]func(){}}
	var failure error
	shape := s.engine.rules.Rewrite.Replace(strings.ReplaceAll(c.Groups[0], "DISTINCT FROM", "DISTINCT_FROM"))
	shape = tableReference.ReplaceAllStringFunc(shape, func(reference string) string {
		parts := tableReference.FindStringSubmatch(reference)
		t, err := sc.add(c.Unquote(parts[2]), c.Unquote(parts[3]))
		if failure = errors.Join(failure, err); err != nil {
			return ""
		}
		return parts[1] + " " + t.ID
	})
	if failure != nil {
		return nil, failure
	}
	sc.statement = columnReference.ReplaceAllStringFunc(strings.ReplaceAll(shape, "DISTINCT_FROM", "DISTINCT FROM"), func(reference string) string {
		switch reference[0] {
		case '\'':
			return "'" + strings.ReplaceAll(c.Unquote(reference)[0], "'", "''") + "'"
		case 't':
			sc.rebind[reference]()
			return reference
		}
		column, err := sc.column(reference)
		failure = errors.Join(failure, err)
		return column.ID
	})
	return sc, failure
}

func (sc *scope) add(name, alias []string) (*Table, error) {
	t, err := sc.Table(placeOf(name))
	if err != nil {
		return nil, err
	}
	if sc.first == nil {
		sc.first = t
	}
	name = append(name, alias...)
	key := sc.engine.fold(name[len(name)-1])
	sc.tables[key], sc.rebind[t.ID] = t, func() { sc.tables[key] = t }
	return t, nil
}

// column takes a name without a table for one of the statement's first table.
func (sc *scope) column(reference string) (Column, error) {
	t, parts := sc.first, sc.call.Unquote(reference)
	if len(parts) == 2 {
		if t = sc.tables[sc.engine.fold(parts[0])]; t == nil {
			return Column{}, Refuse(Missing, "%s names no table of the statement", parts[0])
		}
	}
	c, err := sc.Column(t, parts[len(parts)-1])
	if err != nil {
		return Column{}, err
	}
	return *c, nil
}

func query(s *Session, c Call) (result Result, err error) {
	sc, err := s.translate(c)
	if err != nil {
		return result, err
	}
	for item := range strings.SplitSeq(c.Groups[1], ", ") {
		column := Column{Type: Type{Base: Text}}
		if strings.HasPrefix(item, "COUNT") {
			column.Type.Base = Bigint
		} else if item[0] == '"' {
			column, _ = sc.column(item) // translate has found it
		}
		result.Columns = append(result.Columns, column)
	}
	rows, err := s.conn.QueryContext(context.Background(), sc.statement)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		row, targets := make([]any, len(result.Columns)), make([]any, len(result.Columns))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return result, err
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

func change(s *Session, c Call) (Result, error) {
	if err := s.Lock(); err != nil {
		return Result{}, err
	}
	sc, err := s.translate(c)
	if err != nil {
		return Result{}, err
	}
	return s.Change(sc.statement)
}

// insert refuses text that is too long, and converts between no types but numbers.
func insert(s *Session, c Call) (Result, error) {
	result, err := change(s, c)
	if err != nil {
		return result, err
	}
	sc, err := s.translate(c)
	if err != nil {
		return result, err
	}
	sources := strings.Split(c.Groups[3], ", ")
	for i, name := range strings.Split(c.Groups[2], ", ") {
		to, _ := sc.column(name) // translate has found both
		from, _ := sc.column(sources[i])
		if from.Type.Base != to.Type.Base && (from.Type.Base != Int || to.Type.Base != Bigint) {
			return result, fmt.Errorf("the column %s does not take a %s", to.Name, from.Type.Base)
		}
		if from.Type.Length == 0 || from.Type.Length > to.Type.Length {
			err = errors.Join(err, s.CheckLength(sc.first, to))
		}
	}
	return result, err
}

// CheckLength refuses columns that hold more than their types allow.
func (s *Session) CheckLength(t *Table, columns ...Column) error {
	var tooLong []string
	for _, c := range columns {
		if measure := map[Base]string{Text: "length", Binary: "octet_length"}[c.Type.Base]; measure != "" && c.Type.Length > 0 {
			tooLong = append(tooLong, fmt.Sprintf("%s(%s) > %d", measure, c.ID, c.Type.Length))
		}
	}
	if len(tooLong) == 0 {
		return nil
	}
	long, err := s.Change("SELECT count(*) FROM " + t.ID + " WHERE " + strings.Join(tooLong, " OR "))
	if err == nil && *long.Changed > 0 {
		return Refuse(TooLong, "a value is too long for its column in %s and would be truncated", t.Name)
	}
	return err
}
