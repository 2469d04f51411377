package snowflake

import (
	"fmt"
	"strings"

	"spile/core/data"
	"spile/dest/sqldest"
)

// dialect implements [sqldest.Dialect] for Snowflake's SQL.
type dialect struct{}

// seal is the comment of each database and schema that Spile made.
const seal = "made by Spile"

// tableSeal is part of a table's comment. With the name in it, a copy has none.
func tableSeal(name string) string { return "[Spile: " + name + "]" }

func tableComment(table sqldest.Table, description string) string {
	return literal(strings.TrimSpace(description + " " + tableSeal(table.Name)))
}

func (dialect) Traits() sqldest.Traits {
	return sqldest.Traits{
		Product: "Snowflake", MaxName: 255, DefaultSchema: "PUBLIC", DDLCommits: true,
		Count: "COUNT", Clear: "DELETE FROM", Commit: "COMMIT", SameOrNull: "%s IS NOT DISTINCT FROM %s",
	}
}

var literalEscaper = strings.NewReplacer(`\`, `\\`, "'", "''")

func quote(name string) string   { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
func literal(text string) string { return "'" + literalEscaper.Replace(text) + "'" }

// Fold gives upper case, which queries find with and without quotes.
func (dialect) Fold(name string) string    { return strings.ToUpper(name) }
func (dialect) Quote(name string) string   { return quote(name) }
func (dialect) Literal(text string) string { return literal(text) }

func (dialect) CheckName(what, name string) error {
	if folded := strings.ToUpper(name); (what == "schema" && folded == "INFORMATION_SCHEMA") || (what == "database" && folded == "SNOWFLAKE") {
		return fmt.Errorf("the %s %s belongs to Snowflake itself: choose another", what, name)
	}
	return nil
}

// maxColumns keeps a table's entry within the megabyte that a statement may have.
const maxColumns = 2000

func (dialect) CheckColumns(columns data.Schema) error {
	if len(columns) > maxColumns {
		return fmt.Errorf("it has %d fields, and Spile writes up to %d to Snowflake: select fewer", len(columns), maxColumns)
	}
	return nil
}

func (dialect) CreateSchema(name string) string {
	return "CREATE SCHEMA IF NOT EXISTS " + quote(name) + " COMMENT = " + literal(seal)
}

func (d dialect) CreateBook(book sqldest.Book) []string {
	text := func(name string) string {
		return define(sqldest.Column{Name: name, Type: sqldest.Type{Kind: data.Text}})
	}
	return []string{
		"CREATE TABLE IF NOT EXISTS " + book.Results.Spell(d) + " (" + sqldest.List([]string{"SCHEMA_NAME", "TABLE_NAME", "RUN_ID", "ENTRY", "NOTES"}, text) + ")",
		fmt.Sprintf(`CREATE TABLE IF NOT EXISTS %s AS SELECT %d::NUMBER(38,0) AS "VERSION"`, book.Format.Spell(d), sqldest.BookFormat),
	}
}

func define(c sqldest.Column) string {
	definition := quote(c.Name) + " " + spellType(c.Type)
	if c.Type.Kind == data.Text {
		definition += " COLLATE ''" // in place of the account's DEFAULT_DDL_COLLATION
	}
	if c.Description != "" {
		definition += " COMMENT " + literal(c.Description)
	}
	return definition
}

func (d dialect) Create(table sqldest.Table, description string, columns []sqldest.Column) []string {
	return []string{fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s) COMMENT = %s", table.Spell(d), sqldest.List(columns, define), tableComment(table, description))}
}

func (d dialect) Alter(table sqldest.Table, change sqldest.Change) (statements []string) {
	alter := "ALTER TABLE " + table.Spell(d)
	for _, c := range change.Widen {
		statements = append(statements, alter+" ALTER COLUMN "+quote(c.Name)+" SET DATA TYPE "+spellType(c.Type))
	}
	for _, c := range change.Add {
		statements = append(statements, alter+" ADD COLUMN "+define(c))
	}
	for _, c := range change.Describe {
		statements = append(statements, "COMMENT ON COLUMN "+table.Spell(d)+"."+quote(c.Name)+" IS "+literal(c.Description))
	}
	if change.Description != nil {
		statements = append(statements, "COMMENT ON TABLE "+table.Spell(d)+" IS "+tableComment(table, *change.Description))
	}
	return statements
}

func (d dialect) Rename(table sqldest.Table, from, to string) string {
	return "ALTER TABLE " + table.Spell(d) + " RENAME COLUMN " + quote(from) + " TO " + quote(to)
}

// Index returns nothing, since Snowflake has no indexes.
func (dialect) Index(sqldest.Table, []sqldest.Column) []string { return nil }

// Select asks for numbers as text, so that none passes through a float in the driver.
func (d dialect) Select(table sqldest.Table, columns, order []sqldest.Column, offset, limit int64) string {
	most := "NULL"
	if limit > 0 {
		most = fmt.Sprint(limit)
	}
	selected := sqldest.List(columns, func(c sqldest.Column) string {
		if c.Type.Kind == data.Decimal {
			return "TO_VARCHAR(" + quote(c.Name) + ")"
		}
		return quote(c.Name)
	})
	return fmt.Sprintf("SELECT %s FROM %s ORDER BY %s LIMIT %s OFFSET %d", selected, table.Spell(d),
		sqldest.List(order, func(c sqldest.Column) string { return quote(c.Name) + " NULLS FIRST" }), most, offset)
}
