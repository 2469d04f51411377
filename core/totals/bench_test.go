package totals_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/digest"
	"spile/core/spool"
	"spile/core/totals"
)

// BenchmarkEvidence weighs hash and totals against the rest of spooling a million
// line items of 18 fields, whose currencies lie in their headers.
func BenchmarkEvidence(b *testing.B) {
	const rows, page = 1_000_000, 20_000
	document := data.Column{Name: "DOC", Kind: data.Text, Key: true}
	heads := data.Schema{document, {Name: "CUR", Kind: data.Text}}
	items := data.Schema{document, {Name: "SUM", Kind: data.Decimal, Length: 13, Scale: 2, Currency: data.FieldRef{Table: "HEADS", Field: "CUR"}}}
	for i := range 16 {
		items = append(items, data.Column{Name: fmt.Sprint("F", i), Kind: data.Text})
	}
	var hashing, spooling, adding time.Duration
	timed := func(sum *time.Duration, work func() error) {
		began := time.Now()
		if err := work(); err != nil {
			b.Fatal(err)
		}
		*sum += time.Since(began)
	}
	for b.Loop() {
		dir := b.TempDir()
		headWriter, itemWriter := spool.NewWriter(dir, heads), spool.NewWriter(dir, items)
		for from := 0; from < rows; from += page {
			batch := data.NewBatch(items, page)
			for row := range page {
				for c, vector := range batch.Vectors {
					vector[row] = data.Value(fmt.Sprintf("%06d", (from+row)%(1+c*c*c)))
				}
				batch.Vectors[0][row], batch.Vectors[1][row] = data.Value(fmt.Sprintf("%010d", (from+row)/4)), data.Value(fmt.Sprint(row, ".25"))
			}
			timed(&hashing, func() error { digest.Of(batch); return nil })
			timed(&spooling, func() error {
				first := batch.Filter(func(row int) bool { return row%4 == 0 })
				return errors.Join(itemWriter.Write(batch), headWriter.Write(data.Batch{Schema: heads, Vectors: [][]data.Value{first.Vectors[0], first.Vectors[2]}}))
			})
		}
		headRows, headErr := headWriter.Close()
		itemRows, itemErr := itemWriter.Close()
		adder := totals.New(context.Background(), nil, []connect.Write{{Source: data.Table{Name: "HEADS"}, Columns: heads, Files: headRows.Files}}, filepath.Join(dir, "temp"))
		timed(&adding, func() error {
			_, err := adder.Add(context.Background(), connect.Write{Columns: items, Files: itemRows.Files})
			return errors.Join(headErr, itemErr, err, adder.Close())
		})
	}
	rest := (spooling - hashing).Seconds()
	b.ReportMetric(hashing.Seconds()/rest, "hash/spool")
	b.ReportMetric(adding.Seconds()/rest, "totals/spool")
	b.Logf("hash %v, totals %v, rest of spooling %v", hashing, adding, spooling-hashing)
}
