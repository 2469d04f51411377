package staging

import (
	"fmt"
	"slices"
	"strings"

	"spile/core/data"
	"spile/core/duck"
)

// Rows is a query in brackets. It is "" where there are known to be no rows,
// which saves asking.
type Rows string

// Read returns the rows of Parquet files, with [FileIndex] and [RowNumber].
func Read(files []string, columns data.Schema) Rows {
	if len(files) == 0 {
		return ""
	}
	return Rows(fmt.Sprintf("(SELECT *, %s, %s FROM %s)", FileIndex, RowNumber, duck.ParquetAs(files, columns)))
}

// Select returns a list of expressions for each row.
func (r Rows) Select(list string) Rows {
	if r == "" {
		return ""
	}
	return Rows("(SELECT " + list + " FROM " + string(r) + ")")
}

// In returns the rows that equal a row of other in the given columns.
func (r Rows) In(other Rows, columns data.Schema) Rows {
	if r == "" || other == "" {
		return ""
	}
	return r.join("SEMI", other, columns)
}

// NotIn returns the rows that [Rows.In] does not.
func (r Rows) NotIn(other Rows, columns data.Schema) Rows {
	if r == "" || other == "" {
		return r
	}
	return r.join("ANTI", other, columns)
}

func (r Rows) join(kind string, other Rows, columns data.Schema) Rows {
	equal := make([]string, len(columns))
	for i, c := range columns {
		equal[i] = duck.Name("this", c.Name) + " IS NOT DISTINCT FROM " + duck.Name("other", c.Name)
	}
	return Rows(fmt.Sprintf("(SELECT * FROM %s AS this %s JOIN %s AS other ON %s)", r, kind, other, strings.Join(equal, " AND ")))
}

// Union returns the rows of all parts, with NULL in the columns that a part lacks.
func Union(parts ...Rows) Rows {
	var queries []string
	for _, part := range slices.DeleteFunc(slices.Clone(parts), func(r Rows) bool { return r == "" }) {
		queries = append(queries, string(part))
	}
	if len(queries) < 2 {
		return Rows(strings.Join(queries, ""))
	}
	return Rows("(" + strings.Join(queries, " UNION ALL BY NAME ") + ")")
}

// none returns a query that has the columns and no rows.
func none(columns data.Schema) Rows {
	terms := make([]string, len(columns))
	for i, c := range columns {
		terms[i] = "NULL::" + duck.Type(c) + " AS " + duck.Name(c.Name)
	}
	return Rows("(SELECT " + strings.Join(terms, ", ") + " LIMIT 0)")
}
