package sqlservertest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"spile/dest/sqldest/standin"
)

const (
	binaryCollation  = "Latin1_General_100_BIN2"
	defaultCollation = "SQL_Latin1_General_CP1_CI_AS"
	definition       = standin.Name + ` (?:nvarchar\((?:max|\d+)\)(?: COLLATE ` + binaryCollation + `)?|varbinary\((?:max|\d+)\)|` +
		`decimal\(\d+,\d+\)|int|bigint|float|bit|date|time\(7\)) NULL`
	maxColumns = 1024
)

var (
	definitions = "«(" + standin.Several(definition) + ")»"
	typeParts   = regexp.MustCompile(`^\S+ (\w+)(?:\((\w+)(?:,(\d+))?\))?(?: COLLATE (\w+))?`)
	bases       = map[string]standin.Base{
		"nvarchar": standin.Text, "varbinary": standin.Binary, "decimal": standin.Decimal, "int": standin.Int, "bigint": standin.Bigint,
		"float": standin.Float, "bit": standin.Boolean, "date": standin.Date, "time": standin.Time,
	}
	maxLength = map[standin.Base]int{standin.Text: 4000, standin.Binary: 8000, standin.Decimal: 38}
)

func readColumns(c call, group int) (columns []standin.Column, err error) {
	for text := range strings.SplitSeq(c.Groups[group], ", ") {
		parts := typeParts.FindStringSubmatch(text)
		t := standin.Type{Base: bases[parts[1]], Collation: parts[4]}
		t.Length, _ = strconv.Atoi(parts[2]) // max is 0
		t.Scale, _ = strconv.Atoi(parts[3])
		switch name := c.Unquote(text)[0]; {
		case t.Base == standin.Time:
			t.Length, t.Scale = 0, t.Length
		case t.Length > maxLength[t.Base] || parts[2] == "0" || t.Scale > t.Length || len(encodeText(name)) > 2*128:
			return nil, fmt.Errorf("the size or the name of the column %s exceeds what is allowed", name)
		case t.Base == standin.Text && t.Collation == "":
			t.Collation, t.IgnoresCase = defaultCollation, true
		}
		columns = append(columns, standin.Column{Name: c.Unquote(text)[0], Type: t})
	}
	return columns, nil
}

func listType(t standin.Type) []any {
	listed := make([]any, 6)
	for name, base := range bases {
		if base == t.Base {
			listed[0] = name
		}
	}
	switch t.Base {
	case standin.Text, standin.Binary:
		if listed[2] = int64(t.Length); t.Length == 0 {
			listed[2] = int64(-1)
		}
		if t.Collation != "" {
			listed[1] = t.Collation
		}
	case standin.Decimal:
		listed[3], listed[4] = int64(t.Length), int64(t.Scale)
	case standin.Time:
		listed[5] = int64(t.Scale)
	}
	return listed
}

var tableForms = []standin.Form{
	standin.Command("CREATE TABLE <table> ("+definitions+")", func(s *session, c call) error {
		columns, err := readColumns(c, 2)
		if err != nil || len(columns) > maxColumns {
			return fmt.Errorf("the table cannot have these %d columns: %w", len(columns), err)
		}
		return s.CreateTable(standin.Table{Place: c.Place(1), Columns: columns}, strings.HasPrefix(c.Text(1), "#"))
	}),
	standin.Command("DROP TABLE IF EXISTS <table>", func(s *session, c call) error { return s.DropTable(c.Place(1)) }),
	standin.Command("TRUNCATE TABLE <table>", func(s *session, c call) error {
		return s.Alter(c.Place(1), func(t *standin.Table) error { return s.Exec("DELETE FROM " + t.ID) })
	}),
	standin.Command("ALTER TABLE <table> ADD "+definitions, addColumns),
	standin.Command("ALTER TABLE <table> ALTER COLUMN «("+definition+")»", alterColumn),
	standin.Command("ALTER TABLE <table> DROP COLUMN <name>", func(s *session, c call) error { return s.DropColumn(c.Place(1), c.Text(2)) }),
	standin.Command("EXEC sys.sp_rename <text>, <text>, <text>", func(s *session, c call) error {
		names, ok := bracketed(c.Text(1), "", 3)
		if !ok || c.Text(3) != "COLUMN" {
			return standin.Refuse(standin.Missing, "there is no column %s", c.Text(1))
		}
		return s.RenameColumn(standin.Place{Schema: names[0], Name: names[1]}, names[2], c.Text(2))
	}),
	standin.Command("«(?:»IF NOT EXISTS (SELECT 1 FROM sys.indexes WHERE object_id = OBJECT_ID(<text>) AND index_id = 1) CREATE CLUSTERED«|»CREATE«)» "+
		"INDEX <name> ON <table> (<names>)", createIndex),
	standin.Command("DROP INDEX IF EXISTS <name> ON <table>", func(s *session, c call) error {
		return s.Alter(c.Place(2), func(t *standin.Table) error {
			t.Indexes = slices.DeleteFunc(t.Indexes, func(index standin.Index) bool { return index.Name == c.Text(1) })
			return nil
		})
	}),
}

func addColumns(s *session, c call) error {
	columns, err := readColumns(c, 2)
	if err != nil {
		return err
	}
	return s.Alter(c.Place(1), func(t *standin.Table) error {
		for _, column := range columns {
			if err := s.AddColumn(t, column); err != nil {
				return err
			}
		}
		if len(t.Columns) > maxColumns {
			return fmt.Errorf("the table exceeds the maximum of %d columns", maxColumns)
		}
		return nil
	})
}

// alterColumn lets a column in an index grow longer, and nothing else.
func alterColumn(s *session, c call) error {
	columns, err := readColumns(c, 2)
	if err != nil {
		return err
	}
	return s.AlterColumn(c.Place(1), columns[0].Name, func(t *standin.Table, column *standin.Column) error {
		from, to := column.Type, columns[0].Type
		if !isLong(from) || from.Base != to.Base || from.Collation != to.Collation || to.Length < from.Length {
			if err := t.CheckFree(column); err != nil {
				return err
			}
		}
		if err := s.Retype(t, column, to); err != nil {
			return err
		}
		return s.CheckLength(t, *column)
	})
}

// createIndex refuses a key that could outgrow its limit, where the server
// would wait for the first row that does.
func createIndex(s *session, c call) error {
	index := standin.Index{Name: c.Text(2), Clustered: c.Groups[1] != ""}
	return s.Alter(c.Place(3), func(t *standin.Table) error {
		if index.Clustered && slices.ContainsFunc(t.Indexes, func(other standin.Index) bool { return other.Clustered }) {
			return nil
		}
		bytes := 0
		for _, name := range c.Texts(4) {
			column, err := s.Column(t, name)
			if err != nil {
				return err
			}
			if isLong(column.Type) && column.Type.Length == 0 {
				return fmt.Errorf("the column %s is of a type that is invalid in the key of an index", name)
			}
			bytes += map[standin.Base]int{standin.Text: 2, standin.Binary: 1}[column.Type.Base] * column.Type.Length
			index.Columns = append(index.Columns, column.ID)
		}
		if bytes > 900 || len(index.Columns) > 32 {
			return fmt.Errorf("the key of the index has %d columns and %d bytes", len(index.Columns), bytes)
		}
		t.Indexes = append(t.Indexes, index)
		return nil
	})
}

const inBrackets = `\[((?:[^\]]|\]\])+)\]`

var nameInBrackets = regexp.MustCompile(inBrackets)

// bracketed reads so many names, joined by dots, that follow a prefix within a literal.
func bracketed(text, prefix string, count int) (names []string, ok bool) {
	var spelt []string
	for _, match := range nameInBrackets.FindAllStringSubmatch(text, -1) {
		names, spelt = append(names, strings.ReplaceAll(match[1], "]]", "]")), append(spelt, match[0])
	}
	return names, len(names) == count && text == prefix+strings.Join(spelt, ".")
}
