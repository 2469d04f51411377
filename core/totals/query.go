package totals

import (
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
)

// origin is where the rows of a table, called "this", have their currency.
type origin struct {
	// term is SQL for the currency, and join what it needs after FROM.
	term, join string
	// lack says why a row has none.
	lack string
}

// findOrigin goes by the dictionary's reference alone. A column of the same name
// is not enough: one table may have the document's currency under the name that
// another gives to the local one.
func findOrigin(table connect.Write, field data.FieldRef, read []connect.Write) origin {
	name := field.Table + "-" + field.Field
	unknown := func(why string) origin { return origin{term: "NULL", lack: why} }
	if field == (data.FieldRef{}) {
		return unknown("the system names no currency for this field")
	}
	if strings.EqualFold(field.Table, table.Source.Name) {
		if why := unusable(table.Columns, field.Field); why != "" {
			return unknown("the currency field " + name + " is " + why)
		}
		return origin{term: duck.Name("this", field.Field), lack: "the currency field " + name + " is blank"}
	}
	why := "of which this run kept no rows"
	var keys data.Schema
	var holders []string
	for _, other := range read {
		if !strings.EqualFold(field.Table, other.Source.Name) || len(other.Files) == 0 {
			continue
		}
		switch own := other.Columns.Select(func(c data.Column) bool { return c.Key && !c.Client }); {
		case unusable(other.Columns, field.Field) != "":
			why = "where it is " + unusable(other.Columns, field.Field)
		case !holdsAll(table.Columns, own) || keys != nil && !slices.Equal(keys.Names(), own.Names()):
			why = "whose key this table does not have"
		default:
			keys = own
			holders = append(holders, fmt.Sprintf("SELECT %s, %s AS currency FROM %s", duck.Names(keys), duck.Name(field.Field), duck.Parquet(other.Files)))
		}
	}
	if holders == nil {
		return unknown("the currency lies in another table, as " + name + ", " + why)
	}
	// Grouping gives each key once, so that no amount counts twice.
	return origin{
		term: "other.currency", lack: "the rows of " + field.Table + " that this run read do not give their currency",
		join: fmt.Sprintf("LEFT JOIN (SELECT %s, min(currency) AS currency FROM (%s) GROUP BY ALL HAVING min(currency) = max(currency)) AS other USING (%[1]s)",
			duck.Names(keys), strings.Join(holders, " UNION ALL ")),
	}
}

// unusable says why a field's values cannot be had, or returns "".
func unusable(columns data.Schema, field string) string {
	if c, ok := columns.Find(field); !ok {
		return "not selected"
	} else if c.MaskKey != "" {
		return "masked"
	}
	return ""
}

func holdsAll(columns, keys data.Schema) bool {
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key data.Column) bool {
		c, ok := columns.Find(key.Name)
		return !ok || c.Stored() != key.Stored()
	})
}

// The places in a row of [sumQuery]. From firstSum on, each column has a count and a sum.
const (
	currencyAt = iota
	sideAt
	firstSum
)

func sumQuery(table connect.Write, columns data.Schema, origin origin, indicator string) string {
	side := "NULL"
	if indicator != "" {
		side = duck.Name("this", indicator)
	}
	terms := []string{"coalesce(" + origin.term + "::VARCHAR, '')", "coalesce(" + side + "::VARCHAR, '')"}
	for _, c := range columns {
		terms = append(terms, fmt.Sprintf("count(nullif(%s, 0)), coalesce(sum(%[1]s), 0)::VARCHAR", duck.Name("this", c.Name)))
	}
	return fmt.Sprintf("SELECT %s FROM %s AS this %s GROUP BY 1, 2 ORDER BY 1, 2", strings.Join(terms, ", "), duck.Parquet(table.Files), origin.join)
}
