package snowflaketest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"spile/dest/sqldest/standin"
)

const (
	typeName   = `(?:VARCHAR(?:\(\d+\))?|NUMBER\(\d+,\d+\)|BINARY|FLOAT|BOOLEAN|DATE|TIME\(6\))`
	definition = standin.Name + ` ` + typeName + `(?: COLLATE ` + standin.Literal + `)?(?: COMMENT ` + standin.Literal + `)?`
	// defaultCollation is the account's DEFAULT_DDL_COLLATION.
	defaultCollation = "en-ci"
	maxText          = 16 << 20
)

var (
	definitions = "«(" + standin.Several(definition) + ")»"
	typeParts   = regexp.MustCompile(`([A-Z]+)(?:\((\d+)(?:,(\d+))?\))?(?: COLLATE (\S+))?(?: COMMENT (\S+))?`)
	bases       = map[string]standin.Base{
		"VARCHAR": standin.Text, "NUMBER": standin.Decimal, "BINARY": standin.Binary, "FLOAT": standin.Float,
		"BOOLEAN": standin.Boolean, "DATE": standin.Date, "TIME": standin.Time,
	}
)

// readColumn takes a definition, or only a type.
func readColumn(c call, text string) standin.Column {
	parts := typeParts.FindStringSubmatch(text)
	t := standin.Type{Base: bases[parts[1]], Collation: strings.Join(c.Unquote(parts[4]), "")}
	t.Length, _ = strconv.Atoi(parts[2]) // none is 0
	t.Scale, _ = strconv.Atoi(parts[3])
	switch {
	case t.Base == standin.Time:
		t.Length, t.Scale = 0, t.Length
	case t.Base == standin.Text && parts[4] == "":
		t.Collation = defaultCollation
	}
	t.IgnoresCase = strings.HasSuffix(t.Collation, "-ci")
	return standin.Column{Name: append(c.Unquote(text), "")[0], Type: t, Comment: strings.Join(c.Unquote(parts[5]), "")}
}

func readTable(c call) standin.Table {
	t := standin.Table{Place: c.Place(1)}
	for text := range strings.SplitSeq(c.Groups[2], ", ") {
		t.Columns = append(t.Columns, readColumn(c, text))
	}
	return t
}

// listType gives no DATETIME_PRECISION, which Snowflake documents as not applicable.
func listType(t standin.Type) []any {
	listed := make([]any, 6)
	for name, base := range bases {
		if base == t.Base {
			listed[0] = name
		}
	}
	switch t.Base {
	case standin.Text:
		if listed[0], listed[2] = "TEXT", int64(t.Length); t.Length == 0 {
			listed[2] = int64(maxText)
		}
		if t.Collation != "" {
			listed[1] = t.Collation
		}
	case standin.Decimal:
		listed[3], listed[4] = int64(t.Length), int64(t.Scale)
	}
	return listed
}

var tableForms = []standin.Form{
	ddl("CREATE TEMPORARY TABLE <table> ("+definitions+")", func(s *session, c call) error { return s.CreateTable(readTable(c), true) }),
	ddl("CREATE TABLE IF NOT EXISTS <table> ("+definitions+")«(?: COMMENT = <text>)?»", func(s *session, c call) error {
		t := readTable(c)
		t.Comment = c.Text(3)
		return unless(standin.Exists, s.CreateTable(t, false))
	}),
	ddl("CREATE TABLE IF NOT EXISTS <table> AS SELECT <number>::NUMBER(38,0) AS <name>", func(s *session, c call) error {
		column := standin.Column{Name: c.Text(3), Type: standin.Type{Base: standin.Bigint}}
		if err := s.CreateTable(standin.Table{Place: c.Place(1), Columns: []standin.Column{column}}, false); err != nil {
			return unless(standin.Exists, err)
		}
		return s.Alter(c.Place(1), func(t *standin.Table) error { return s.Exec("INSERT INTO " + t.ID + " VALUES (" + c.Groups[2] + ")") })
	}),
	ddl("DROP TABLE IF EXISTS <table>", func(s *session, c call) error { return s.DropTable(c.Place(1)) }),
	ddl("ALTER TABLE <table> ADD COLUMN «("+definition+")»", func(s *session, c call) error {
		return s.Alter(c.Place(1), func(t *standin.Table) error { return s.AddColumn(t, readColumn(c, c.Groups[2])) })
	}),
	ddl("ALTER TABLE <table> ALTER COLUMN <name> SET DATA TYPE «("+typeName+")»", widen),
	ddl("ALTER TABLE <table> DROP COLUMN <name>", func(s *session, c call) error { return s.DropColumn(c.Place(1), c.Text(2)) }),
	ddl("ALTER TABLE <table> RENAME COLUMN <name> TO <name>", func(s *session, c call) error {
		return s.RenameColumn(c.Place(1), c.Text(2), c.Text(3))
	}),
	ddl("COMMENT ON TABLE <table> IS <text>", func(s *session, c call) error {
		return s.Alter(c.Place(1), func(t *standin.Table) error {
			t.Comment = c.Text(2)
			return nil
		})
	}),
	ddl("COMMENT ON COLUMN <table>.<name> IS <text>", func(s *session, c call) error {
		return s.AlterColumn(c.Place(1), c.Text(2), func(_ *standin.Table, column *standin.Column) error {
			column.Comment = c.Text(3)
			return nil
		})
	}),
}

// widen allows only longer text without a collation, and more digits at the same scale.
func widen(s *session, c call) error {
	return s.AlterColumn(c.Place(1), c.Text(2), func(t *standin.Table, column *standin.Column) error {
		from, to := column.Type, readColumn(c, c.Groups[3]).Type
		to.Collation, to.IgnoresCase = "", false
		shorter := to.Length != 0 && (from.Length == 0 || to.Length < from.Length)
		if from.Base != to.Base || from.Scale != to.Scale || from.Collation != "" || shorter || (to.Base != standin.Text && to.Base != standin.Decimal) {
			return fmt.Errorf("cannot change the column %s from %v to %v", column.Name, from, to)
		}
		return s.Retype(t, column, to)
	})
}
