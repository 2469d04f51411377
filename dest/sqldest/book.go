package sqldest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"spile/dest/rules"
)

// BookFormat is the version of the bookkeeping.
const BookFormat = 1

// Book names the bookkeeping tables, which lie in a schema of their own in each
// database. Format has one row with the column version. Results has the text
// columns schema_name, table_name, run_id, entry and notes.
type Book struct{ Format, Results Table }

// BookOf returns the bookkeeping tables as a dialect names them.
func BookOf(d Dialect) Book {
	return Book{Table{d.Fold(reserved), d.Fold("format")}, Table{d.Fold(reserved), d.Fold("results")}}
}

// notes is what the book says of a table beside its entry.
type notes struct {
	// Repeats is set once a key may come more than once.
	Repeats bool `json:"repeats,omitempty"`
	// Moves and Obsolete are left to do after the commit. See [session.settle].
	Moves    []move   `json:"moves,omitempty"`
	Obsolete []string `json:"obsolete,omitempty"`
}

// move says that the values of the column Name are in the column Shadow.
type move struct {
	Name   string `json:"name"`
	Shadow string `json:"shadow"`
}

func (n notes) pending() bool { return len(n.Moves)+len(n.Obsolete) > 0 }

// booking is a table's row in the book.
type booking struct {
	// runID is empty if there is no row.
	runID string
	entry rules.Entry
	notes notes
}

// field quotes a column of the book.
func (s *session) field(name string) string { return s.Dialect.Quote(s.Dialect.Fold(name)) }

// key is how the book spells the name of a schema or table.
func (s *session) key(name string) string { return s.Dialect.Literal(strings.ToUpper(name)) }

func (s *session) results() string { return s.spell(BookOf(s.Dialect).Results) }

// whereBooked selects a table's row, unless another run has written it since.
func (s *session) whereBooked(t *table) string {
	return fmt.Sprintf(" WHERE %s = %s AND %s = %s AND %s = %s", s.field("schema_name"), s.key(t.Schema),
		s.field("table_name"), s.key(t.Name), s.field("run_id"), s.Dialect.Literal(t.runID))
}

func (s *session) checkFormat(ctx context.Context) error {
	format, err := s.link.numbers(ctx, "SELECT "+s.field("version")+" FROM "+s.spell(BookOf(s.Dialect).Format), 1)
	if err == nil && format[0] > BookFormat {
		err = fmt.Errorf("the database's bookkeeping has format %d and this Spile reads up to %d: upgrade Spile", format[0], BookFormat)
	}
	return err
}

// readBook returns the rows of tables by their names in upper case.
func (s *session) readBook(ctx context.Context, names []string) (map[string]booking, error) {
	if !s.hasBook || len(names) == 0 {
		return nil, nil
	}
	rows, err := s.link.Strings(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE %s = %s AND %s IN (%s)",
		List([]string{"table_name", "run_id", "entry", "notes"}, s.field), s.results(),
		s.field("schema_name"), s.key(s.schema), s.field("table_name"), List(names, s.key)))
	if err != nil {
		return nil, err
	}
	book := map[string]booking{}
	for _, row := range rows {
		b := booking{runID: row[1]}
		if b.entry, err = rules.DecodeEntry(row[2]); err != nil {
			return nil, inTable(row[0], err)
		}
		if err := json.Unmarshal([]byte(row[3]), &b.notes); err != nil {
			return nil, inTable(row[0], fmt.Errorf("its bookkeeping is damaged: %w", err))
		}
		book[row[0]] = b
	}
	return book, nil
}

// prepare makes the schema and the book where they are missing.
func (s *session) prepare(ctx context.Context) error {
	var statements []string
	book := BookOf(s.Dialect)
	if !s.hasBookSchema {
		statements = append(statements, s.Dialect.CreateSchema(book.Format.Schema))
	}
	if !s.hasBook {
		statements = append(statements, s.Dialect.CreateBook(book)...)
	}
	if !s.hasSchema {
		statements = append(statements, s.Dialect.CreateSchema(s.schema))
	}
	return s.link.Exec(ctx, statements...)
}

// record puts a booking in the place of the table's own.
func (s *session) record(ctx context.Context, t *table, entry rules.Entry, n notes) error {
	encodedEntry, err := entry.Encode()
	if err != nil {
		return err
	}
	encodedNotes, err := json.Marshal(n)
	if err != nil {
		return err
	}
	runID, literal := entry.Mark.RunID, s.Dialect.Literal
	statement := fmt.Sprintf("UPDATE %s SET %s = %s, %s = %s, %s = %s%s", s.results(), s.field("run_id"), literal(runID),
		s.field("entry"), literal(encodedEntry), s.field("notes"), literal(string(encodedNotes)), s.whereBooked(t))
	if t.runID == "" {
		statement = fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s, %s, %s)", s.results(),
			List([]string{"schema_name", "table_name", "run_id", "entry", "notes"}, s.field),
			s.key(t.Schema), s.key(t.Name), List([]string{runID, encodedEntry, string(encodedNotes)}, literal))
	}
	t.booking = booking{runID, entry, n}
	return s.link.Exec(ctx, statement)
}

func (s *session) forget(ctx context.Context, t *table) error {
	if t.runID == "" {
		return nil
	}
	statement := "DELETE FROM " + s.results() + s.whereBooked(t)
	t.booking = booking{}
	return s.link.Exec(ctx, statement)
}
