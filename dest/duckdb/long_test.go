package duckdb_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/core/spool"
)

// Loads of several row groups may take two threads.
func TestLongLoads(t *testing.T) {
	const rows = 4*duck.GroupRows + 7
	for _, c := range []struct {
		name, order string
		keyed       bool
	}{{"every row arrives", "N", true}, {"rows without a key keep their order", "rowid", false}} {
		t.Run(c.name, func(t *testing.T) {
			schema := data.Schema{{Name: "N", Kind: data.Integer, Length: 10, Key: c.keyed}}
			batch := data.NewBatch(schema, rows)
			for i := range rows {
				batch.Vectors[0][i] = data.Value(strconv.Itoa(i))
			}
			w := spool.NewWriter(t.TempDir(), schema)
			must(t, w.Write(batch))
			spooled, err := w.Close()
			must(t, err)
			f := open(t, t.TempDir(), "0s")
			group := f.group("1", "")
			group.Tables[0].Columns, group.Tables[0].Files, group.Tables[0].Mode = schema, spooled.Files, connect.Replace
			must(t, f.publish(group))
			got := f.byHand(fmt.Sprintf("SELECT count(*), count(*) FILTER (N = place) FROM (SELECT N, row_number() OVER (ORDER BY %s) - 1 AS place FROM T)", c.order))
			if diff := cmp.Diff([][]string{{strconv.Itoa(rows), strconv.Itoa(rows)}}, got); diff != "" {
				t.Errorf("rows, and those in their place (-want +got):\n%s", diff)
			}
		})
	}
}
