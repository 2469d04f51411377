package duck

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"spile/core/data"
)

// MaxDigits is the most digits that a decimal column can have.
const MaxDigits = 38

// Name quotes a name, or the parts of a qualified one.
func Name(parts ...string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
	}
	return strings.Join(quoted, ".")
}

// Literal quotes text, which must not hold NUL.
func Literal(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Names lists the quoted names of columns.
func Names(columns data.Schema) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = Name(c.Name)
	}
	return strings.Join(names, ", ")
}

// Order lists columns for ORDER BY. Text sorts by its bytes, and NULL first.
func Order(columns data.Schema) string {
	terms := make([]string, len(columns))
	for i, c := range columns {
		terms[i] = Name(c.Name) + " NULLS FIRST"
	}
	return strings.Join(terms, ", ")
}

// DuckDB takes every path for a pattern, in which only brackets escape.
var patternEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// Parquet returns the table expression that reads exactly the given files, of
// which there must be at least one.
func Parquet(files []string) string { return readParquet(files, "") }

// ParquetAs is [Parquet] for files whose layouts differ. Each is read with
// exactly the given columns, converted, and NULL where it lacks one.
func ParquetAs(files []string, columns data.Schema) string {
	fields := make([]Field, len(columns))
	for i, c := range columns {
		fields[i] = Field{c.Name, Type(c)}
	}
	return ParquetWith(files, fields)
}

// Field is a column with a type in DuckDB's SQL, which may be a nested one.
type Field struct{ Name, Type string }

// ParquetWith is [ParquetAs] for any types.
func ParquetWith(files []string, fields []Field) string {
	return readParquet(files, ", schema = MAP "+spellFields(fields, "%[1]s: {name: %[1]s, type: %[2]s, default_value: NULL}"))
}

// JSONLines returns the table expression that reads a file of one JSON object a line.
func JSONLines(file string, fields []Field) string {
	return fmt.Sprintf("read_json(%s, format = 'newline_delimited', hive_partitioning = false, columns = %s)",
		exactPath(file), spellFields(fields, "%s: %s"))
}

func spellFields(fields []Field, format string) string {
	spelt := make([]string, len(fields))
	for i, f := range fields {
		spelt[i] = fmt.Sprintf(format, Literal(f.Name), Literal(f.Type))
	}
	return "{" + strings.Join(spelt, ", ") + "}"
}

func readParquet(files []string, options string) string {
	literals := make([]string, len(files))
	for i, file := range files {
		literals[i] = exactPath(file)
	}
	return "read_parquet([" + strings.Join(literals, ", ") + "], hive_partitioning = false" + options + ")"
}

func exactPath(file string) string { return Literal(patternEscaper.Replace(filepath.ToSlash(file))) }

// Type returns a column's SQL type, as DuckDB itself spells it.
func Type(c data.Column) string {
	switch c.Stored() {
	case data.Date:
		return "DATE"
	case data.Time:
		return "TIME"
	case data.Integer:
		if Fits32(c) {
			return "INTEGER"
		}
		return "BIGINT"
	case data.Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", c.Length, c.Scale)
	case data.Float:
		return "DOUBLE"
	case data.Boolean:
		return "BOOLEAN"
	case data.Binary:
		return "BLOB"
	}
	return "VARCHAR"
}

// Fits32 reports whether 32 bits hold every number of the column's length.
func Fits32(c data.Column) bool { return c.Length > 0 && c.Length <= 9 }

// CheckColumns refuses columns that no DuckDB table or Parquet file can have.
func CheckColumns(columns data.Schema) error {
	if len(columns) == 0 {
		return errors.New("there are no fields")
	}
	seen := map[string]bool{}
	for _, c := range columns {
		name := strings.ToUpper(c.Name)
		switch {
		case name == "" || strings.ContainsRune(name, 0):
			return fmt.Errorf("%q cannot be the name of a field", c.Name)
		case seen[name]:
			return fmt.Errorf("the field %s comes twice", c.Name)
		case c.Kind == data.Decimal && (c.Length < 1 || c.Length > MaxDigits || c.Scale < 0 || c.Scale > c.Length):
			return fmt.Errorf("the field %s has %d digits with %d decimals, and a decimal column holds 1 to %d",
				c.Name, c.Length, c.Scale, MaxDigits)
		}
		seen[name] = true
	}
	return nil
}
