package lakehouse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/dest/lakehouse"
	"spile/dest/onelake"
	"spile/dest/onelake/onelaketest"
)

var ledger = data.Schema{
	{Name: "MANDT", Kind: data.Text, Length: 3, Key: true}, {Name: "BELNR", Kind: data.Text, Length: 10, Key: true},
	{Name: "BUZEI", Kind: data.Digits, Length: 3, Key: true}, {Name: "BUDAT", Kind: data.Date},
	{Name: "WRBTR", Kind: data.Decimal, Length: 13, Scale: 2}, {Name: "WAERS", Kind: data.Text, Length: 5},
	{Name: "HKONT", Kind: data.Text, Length: 10}, {Name: "KOSTL", Kind: data.Text, Length: 10},
	{Name: "USNAM", Kind: data.Text, Length: 12}, {Name: "SGTXT", Kind: data.Text, Length: 50},
}

// ledgerRows spools the rows with the numbers from first to before end.
func ledgerRows(b *testing.B, first, end int) []string {
	dir := b.TempDir()
	db, err := duck.Open(filepath.Join(dir, "db"))
	must(b, err)
	file := filepath.Join(dir, "rows.parquet")
	must(b, db.Exec(b.Context(), fmt.Sprintf(`COPY (SELECT '100' AS MANDT, printf('%%010d', i // 4) AS BELNR, printf('%%03d', i %% 4) AS BUZEI,
		DATE '2020-01-01' + (i // 2500)::INT AS BUDAT, (hash(i) %% 10000000 / 100)::DECIMAL(13,2) AS WRBTR, 'EUR' AS WAERS,
		printf('%%010d', hash(i + 1) %% 900) AS HKONT, printf('%%010d', hash(i + 2) %% 300) AS KOSTL, 'USER' || hash(i // 4) %% 80 AS USNAM,
		'Invoice ' || hash(i + %d) %% 100000000 AS SGTXT FROM range(%[1]d, %d) AS t(i)) TO %s`, first, end, duck.Literal(file))))
	must(b, db.Close())
	return []string{file}
}

// BenchmarkMergeRecentRows merges 500 changed and 500 new rows into 5 million,
// and has delta-rs do the same to a copy of the table. Run it with -benchtime 5x.
func BenchmarkMergeRecentRows(b *testing.B) {
	const size = 5_000_000
	peer, root, theirs := onelaketest.StartPeer(b), b.TempDir(), b.TempDir()
	f := &fixture{root: root, Table: onelaketest.Table{T: b, Columns: ledger}}
	f.Destination = lakehouse.New(onelake.Folder(root), onelaketest.Config(b, lakehouse.Connector, nil))
	merge := func(files []string) time.Duration {
		group := f.Group(connect.Merge)
		group.Tables[0].Files = files
		began := time.Now()
		_, err := f.Try(group)
		must(b, err)
		return time.Since(began)
	}
	merge(ledgerRows(b, 0, size))
	must(b, os.CopyFS(theirs, os.DirFS(f.dir())))
	files := len(f.snapshot().Files())

	var spile, deltaRS, rewritten float64
	for end := size; b.Loop(); end += 500 {
		recent, kept := ledgerRows(b, end-500, end+500), map[string]bool{}
		before := f.snapshot().Files()
		spile += merge(recent).Seconds()
		for _, add := range f.snapshot().Files() {
			kept[add.Path] = true
		}
		for _, add := range before {
			if !kept[add.Path] {
				rewritten++
			}
		}
		reply, err := peer.Ask(onelaketest.Request{Do: "merge", Table: theirs, Columns: ledger, Files: recent})
		must(b, err)
		deltaRS += reply.Seconds
	}
	equal(b, "rows", int64(size+500*b.N), f.Inspect().Rows)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(files), "files")
	b.ReportMetric(rewritten/float64(b.N), "rewritten/op")
	b.ReportMetric(spile/float64(b.N), "spile-s/op")
	b.ReportMetric(deltaRS/float64(b.N), "delta-rs-s/op")
	b.ReportMetric(spile/deltaRS, "spile/delta-rs")
}
