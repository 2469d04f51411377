package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"spile/core/data"
	"spile/core/digest"
	"spile/core/duck"
	"spile/core/durable"
	"spile/core/spool"
)

// Comparison sets SAP's rows against those of one result table, in flat memory.
type Comparison struct {
	// Columns is those to compare, in the result table's types. Without a key
	// among them, rows are matched by all.
	Columns data.Schema
	// History is set where the table may hold earlier rows of a key. One of
	// them must then equal SAP's.
	History bool
	// SAP has each key once. Its columns may be narrower than Columns.
	SAP spool.Rows
	// Scan passes the result table's rows to each.
	Scan func(each func(data.Batch) error) error
	// Scratch is a folder for the comparison alone, which removes it.
	Scratch string
	// Keep is the folder for the files of the [Remedy].
	Keep string
	// Limit is how many differences of each kind the table lists.
	Limit int
	// Log gets every difference.
	Log func(Difference) error
}

// Remedy is what would make a result table with a key agree with SAP.
type Remedy struct {
	// Rows holds SAP's rows for the keys that are missing or different.
	Rows spool.Rows
	// Surplus holds the keys that SAP lacks.
	Surplus spool.Rows
}

// Run fills in what table says of its rows.
func (c Comparison) Run(ctx context.Context, table *Table) (remedy Remedy, err error) {
	defer func() { err = errors.Join(err, durable.RemoveAll(c.Scratch)) }()
	held, err := c.spoolDestination()
	if err != nil {
		return remedy, err
	}
	table.Destination = Side{Rows: held.Count, Hash: held.Sum}
	db, err := duck.Open(filepath.Join(c.Scratch, "engine"))
	if err != nil {
		return remedy, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if table.SAP, err = c.measureSAP(ctx, db); err != nil {
		return remedy, err
	}
	m := c.newMatcher(table)
	if c.SAP.Count+held.Count > 0 {
		err = c.eachSuspect(ctx, db, held, m.add)
	}
	if remedy, err = m.close(err); err != nil {
		return remedy, err
	}
	if table.Verdict = Equal; table.Total() > 0 {
		table.Verdict = Differs
	} else if table.Repeated == 0 && table.SAP != table.Destination {
		return remedy, errors.New("the content hashes differ, yet no differing row was found")
	}
	return remedy, nil
}

// unlimited returns columns that take any text or bytes, since whoever has
// changed a row by hand need not have kept to SAP's lengths.
func unlimited(columns data.Schema) data.Schema {
	columns = slices.Clone(columns)
	for i, c := range columns {
		if c.Stored() == data.Text || c.Kind == data.Binary {
			columns[i].Length = 0
		}
	}
	return columns
}

func (c Comparison) spoolDestination() (spool.Rows, error) {
	columns := unlimited(c.Columns)
	writer := spool.NewWriter(c.Scratch, columns)
	err := c.Scan(func(rows data.Batch) error { return writer.Write(rows.Project(columns)) })
	rows, closeErr := writer.Close()
	return rows, cmp.Or(err, closeErr)
}

// measureSAP hashes the rows anew where the result table spells them with more decimals.
func (c Comparison) measureSAP(ctx context.Context, db *duck.DB) (side Side, err error) {
	if c.SAP.Count == 0 || slices.EqualFunc(c.SAP.Schema, c.Columns, func(a, b data.Column) bool { return a.Scale == b.Scale }) {
		return Side{Rows: c.SAP.Count, Hash: c.SAP.Sum}, nil
	}
	err = c.stream(ctx, db, c.Columns, duck.ParquetAs(c.SAP.Files, c.Columns), func(rows data.Batch) error {
		side.Rows, side.Hash = side.Rows+int64(rows.Len()), side.Hash.Plus(digest.Of(rows))
		return nil
	})
	return side, err
}

func (c Comparison) stream(ctx context.Context, db *duck.DB, columns data.Schema, from string, each func(data.Batch) error) error {
	result, err := db.Select(ctx, columns, from)
	if err != nil {
		return err
	}
	return result.Drain(ctx, duck.BatchSize(columns), each)
}

// matchedBy returns the columns that tell one row from another.
func (c Comparison) matchedBy() data.Schema {
	if keys := c.Columns.Keys(); len(keys) > 0 {
		return keys
	}
	return c.Columns
}

// sideColumn follows a table's own, and is 1 in SAP's rows and -1 in the
// destination's. Its name is no source's.
var sideColumn = data.Column{Name: "spile side", Kind: data.Integer}

const sapSide data.Value = "1"

// eachSuspect passes on both sides' rows for the keys whose rows are not the same
// on both: those of one key together, and SAP's first. The keys are found by
// digests, so that a wide table needs no more memory than a narrow one.
func (c Comparison) eachSuspect(ctx context.Context, db *duck.DB, held spool.Rows, each func(data.Batch) error) error {
	var sides []string
	side := duck.Name(sideColumn.Name)
	for i, files := range [][]string{c.SAP.Files, held.Files} {
		if len(files) > 0 {
			sides = append(sides, fmt.Sprintf("SELECT *, %d AS %s FROM %s", 1-2*i, side, duck.ParquetAs(files, c.Columns)))
		}
	}
	both, id := "("+strings.Join(sides, " UNION ALL ")+")", digestOf(c.matchedBy())
	suspects := filepath.Join(db.Temp(), "suspects.parquet")
	_, err := db.Count(ctx, fmt.Sprintf(`COPY (SELECT %s AS "spile id" FROM %s GROUP BY 1, %s HAVING sum(%s) <> 0) TO %s (FORMAT parquet)`,
		id, both, digestOf(c.Columns), side, duck.Literal(suspects)))
	if err != nil {
		return err
	}
	order := id
	if keys := c.Columns.Keys(); len(keys) > 0 {
		order = duck.Order(keys)
	}
	from := fmt.Sprintf(`%s WHERE %s IN (SELECT "spile id" FROM %s) ORDER BY %s, %s DESC`, both, id, duck.Parquet([]string{suspects}), order, side)
	return c.stream(ctx, db, append(slices.Clone(c.Columns), sideColumn), from, each)
}

// digestOf returns the SQL for 128 bits that stand for a row's values. Lengths
// keep "ab", "c" from "a", "bc", and NULL from empty text.
func digestOf(columns data.Schema) string {
	terms := make([]string, len(columns))
	for i, c := range columns {
		terms[i] = fmt.Sprintf("strlen(%s::VARCHAR), ':', %[1]s::VARCHAR", duck.Name(c.Name))
	}
	return "md5(concat(" + strings.Join(terms, ", ") + "))::UUID"
}
