package sqlserver

import (
	"fmt"
	"slices"
	"strings"

	"spile/core/data"
	"spile/dest/sqldest"
)

// dialect implements [sqldest.Dialect] for T-SQL.
type dialect struct{}

// Extended properties. The seal is on each database, schema and table that Spile made.
const (
	sealProperty        = "Spile"
	seal                = "made by Spile"
	descriptionProperty = "MS_Description"
)

const keyIndex = "[_spile_key]"

func (dialect) Traits() sqldest.Traits {
	return sqldest.Traits{
		Product: "SQL Server", MaxName: 128, DefaultSchema: "dbo",
		Count: "COUNT_BIG", Clear: "TRUNCATE TABLE", Commit: "COMMIT TRANSACTION",
		SameOrNull: "(%s = %s OR (%[1]s IS NULL AND %[2]s IS NULL))",
	}
}

func quote(name string) string   { return "[" + strings.ReplaceAll(name, "]", "]]") + "]" }
func literal(text string) string { return "N'" + strings.ReplaceAll(text, "'", "''") + "'" }

func (dialect) Fold(name string) string    { return name }
func (dialect) Quote(name string) string   { return quote(name) }
func (dialect) Literal(text string) string { return literal(text) }

var reservedNames = map[string][]string{
	"database": {"master", "model", "msdb", "tempdb"},
	"schema":   {"sys", "information_schema", "guest"},
}

func (dialect) CheckName(what, name string) error {
	switch {
	case slices.Contains(reservedNames[what], strings.ToLower(name)):
		return fmt.Errorf("SQL Server keeps the %s %s for itself: choose another", what, name)
	case what == "table" && name[0] == '#':
		return fmt.Errorf("SQL Server would take %s for a temporary table: choose a name without #", name)
	}
	return nil
}

// CreateSchema wraps the statement, which must be alone in its batch.
func (dialect) CreateSchema(name string) string {
	return "EXEC (" + literal("CREATE SCHEMA "+quote(name)) + "); " + addProperty(sealProperty, seal, "N'SCHEMA', "+literal(name))
}

func (d dialect) CreateBook(book sqldest.Book) []string {
	name, text := sqldest.Type{Kind: data.Text, Length: 128, Exact: true}, sqldest.Type{Kind: data.Text}
	return []string{
		createTable(book.Results, []sqldest.Column{
			{Name: "schema_name", Type: name}, {Name: "table_name", Type: name}, {Name: "run_id", Type: name},
			{Name: "entry", Type: text}, {Name: "notes", Type: text},
		}),
		createTable(book.Format, []sqldest.Column{{Name: "version", Type: sqldest.Type{Kind: data.Integer, Length: intDigits}}}),
		fmt.Sprintf("INSERT INTO %s ([version]) VALUES (%d)", book.Format.Spell(d), sqldest.BookFormat),
	}
}

func define(c sqldest.Column) string { return quote(c.Name) + " " + spellType(c.Type) + " NULL" }

func createTable(table sqldest.Table, columns []sqldest.Column) string {
	return "CREATE TABLE " + table.Spell(dialect{}) + " (" + sqldest.List(columns, define) + ")"
}

func onTable(table sqldest.Table) string {
	return "N'SCHEMA', " + literal(table.Schema) + ", N'TABLE', " + literal(table.Name)
}

func onColumn(table sqldest.Table, c sqldest.Column) string {
	return onTable(table) + ", N'COLUMN', " + literal(c.Name)
}

// addProperty puts a property on the database if on is empty.
func addProperty(name, value, on string) string {
	return strings.TrimSuffix("EXEC sys.sp_addextendedproperty "+literal(name)+", "+literal(value)+", "+on, ", ")
}

// describe sets a description, whether or not there is one. on has three levels.
func describe(text, on string) string {
	return fmt.Sprintf("IF EXISTS (SELECT 1 FROM sys.fn_listextendedproperty(%[1]s, %[3]s)) "+
		"EXEC sys.sp_updateextendedproperty %[1]s, %[2]s, %[3]s ELSE EXEC sys.sp_addextendedproperty %[1]s, %[2]s, %[3]s",
		literal(descriptionProperty), literal(text), on)
}

func describeNew(table sqldest.Table, columns []sqldest.Column) (statements []string) {
	for _, c := range columns {
		if c.Description != "" {
			statements = append(statements, addProperty(descriptionProperty, c.Description, onColumn(table, c)))
		}
	}
	return statements
}

// batch saves a round trip for each column.
func batch(statements []string) []string {
	if len(statements) == 0 {
		return nil
	}
	return []string{strings.Join(statements, "; ")}
}

func (dialect) Create(table sqldest.Table, description string, columns []sqldest.Column) []string {
	statements := []string{createTable(table, columns), addProperty(sealProperty, seal, onTable(table))}
	if description != "" {
		statements = append(statements, addProperty(descriptionProperty, description, onTable(table)))
	}
	return batch(append(statements, describeNew(table, columns)...))
}

func (d dialect) Alter(table sqldest.Table, change sqldest.Change) []string {
	var statements []string
	if change.NewKey {
		statements = append(statements, "DROP INDEX IF EXISTS "+keyIndex+" ON "+table.Spell(d))
	}
	for _, c := range change.Widen {
		statements = append(statements, "ALTER TABLE "+table.Spell(d)+" ALTER COLUMN "+define(c))
	}
	if len(change.Add) > 0 {
		statements = append(statements, "ALTER TABLE "+table.Spell(d)+" ADD "+sqldest.List(change.Add, define))
	}
	descriptions := describeNew(table, change.Add)
	for _, c := range change.Describe {
		descriptions = append(descriptions, describe(c.Description, onColumn(table, c)))
	}
	if change.Description != nil {
		descriptions = append(descriptions, describe(*change.Description, onTable(table)+", NULL, NULL"))
	}
	return append(statements, batch(descriptions)...)
}

func (d dialect) Rename(table sqldest.Table, from, to string) string {
	return "EXEC sys.sp_rename " + literal(table.Spell(d)+"."+quote(from)) + ", " + literal(to) + ", N'COLUMN'"
}

// Index is not unique, since Append may repeat a key. It gives way to a
// clustered index of the user's.
func (d dialect) Index(table sqldest.Table, key []sqldest.Column) []string {
	if key = indexable(key); len(key) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("IF NOT EXISTS (SELECT 1 FROM sys.indexes WHERE object_id = OBJECT_ID(%s) AND index_id = 1) "+
		"CREATE CLUSTERED INDEX %s ON %s (%s)", literal(table.Spell(d)), keyIndex, table.Spell(d), sqldest.List(key, columnName))}
}

func columnName(c sqldest.Column) string { return quote(c.Name) }

// Select locks the table, since a publish could otherwise commit between two rows.
func (d dialect) Select(table sqldest.Table, columns, order []sqldest.Column, offset, limit int64) string {
	query := fmt.Sprintf("SELECT %s FROM %s WITH (TABLOCK) ORDER BY %s OFFSET %d ROWS", sqldest.List(columns, columnName), table.Spell(d),
		sqldest.List(order, func(c sqldest.Column) string {
			if c.Type.Kind == data.Text && !c.Type.Exact {
				return quote(c.Name) + " COLLATE " + exactCollation
			}
			return quote(c.Name)
		}), offset)
	if limit > 0 {
		query += fmt.Sprintf(" FETCH NEXT %d ROWS ONLY", limit)
	}
	return query
}
