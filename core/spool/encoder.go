package spool

import (
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"spile/core/data"
	"spile/core/duck"
)

// A row group is held in memory until it has reached one of these sizes.
const (
	groupRows  = duck.GroupRows
	groupCells = 4 << 20
	groupBytes = 32 << 20
)

// stepRows is how many rows are converted at once. It bounds the amount by
// which a page or a row group can overshoot, however large a batch is.
const stepRows = 1024

// Encoder writes batches as one Parquet file that old readers understand too.
// After an error the file is of no use.
type Encoder struct {
	schema  data.Schema
	file    *parquet.GenericWriter[any]
	values  []parquet.Value
	groups  int
	rows    int // of the open row group
	payload int // bytes of the open row group
}

// NewEncoder begins a Parquet file with the columns of schema, in their order.
func NewEncoder(out io.Writer, schema data.Schema) (*Encoder, error) {
	if err := duck.CheckColumns(schema); err != nil {
		return nil, err
	}
	file := parquet.NewGenericWriter[any](out, parquetSchema(schema),
		parquet.Compression(&parquet.Snappy),
		parquet.PageBufferSize(32<<10),
		// Older Spark refuses the default pages and the default encoding of text,
		parquet.DataPageVersion(1),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		// and dates before 1582 unless a version tells it which calendar they are in.
		parquet.KeyValueMetadata("org.apache.spark.version", "3.5.0"),
	)
	return &Encoder{schema: schema, file: file}, nil
}

// Write adds the rows of a batch that has exactly the file's columns. A value
// that does not fit its column is an error.
func (e *Encoder) Write(batch data.Batch) error {
	if err := e.checkShape(batch); err != nil {
		return err
	}
	for from := 0; from < batch.Len(); {
		to := min(from+stepRows, from+groupRows-e.rows, batch.Len())
		for c := range e.schema {
			if err := e.writeColumn(batch, c, from, to); err != nil {
				return err
			}
		}
		e.rows, from = e.rows+to-from, to
		if e.rows >= groupRows || e.rows*len(e.schema) >= groupCells || e.payload >= groupBytes {
			if err := e.file.Flush(); err != nil {
				return err
			}
			e.groups, e.rows, e.payload = e.groups+1, 0, 0
		}
	}
	return nil
}

func (e *Encoder) checkShape(batch data.Batch) error {
	sameName := func(a, b data.Column) bool { return a.Name == b.Name }
	if !slices.EqualFunc(batch.Schema, e.schema, sameName) || len(batch.Vectors) != len(e.schema) {
		return fmt.Errorf("a batch has the fields %v instead of %v", batch.Schema.Names(), e.schema.Names())
	}
	for c, vector := range batch.Vectors {
		if len(vector) != batch.Len() {
			return fmt.Errorf("field %s has %d values for %d rows", e.schema[c].Name, len(vector), batch.Len())
		}
	}
	return nil
}

func (e *Encoder) writeColumn(batch data.Batch, c, from, to int) error {
	column, convert := &e.schema[c], converterOf(e.schema[c])
	null := parquet.NullValue().Level(0, 0, c)
	last, converted := data.Null, null // neighbours are mostly equal
	e.values = e.values[:0]
	for i, v := range batch.Vectors[c][from:to] {
		switch v {
		case last:
		case data.Null:
			last, converted = v, null
		default:
			value, err := convert(column, string(v))
			if err != nil {
				return fmt.Errorf("%s: %.80q %w", batch.Place(c, from+i), v, err)
			}
			last, converted = v, value.Level(0, 1, c)
		}
		e.values = append(e.values, converted)
		e.payload += len(v)
	}
	_, err := e.file.ColumnWriters()[c].WriteRowValues(e.values)
	return err
}

// Close writes the last rows and the footer. It leaves the output open.
func (e *Encoder) Close() error { return e.file.Close() }
