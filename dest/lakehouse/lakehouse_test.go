package lakehouse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/dest/desttest"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake/onelaketest"
)

func equal[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func TestOnlyTouchedFilesTravel(t *testing.T) {
	f, rows := inOneLake(t), documents(12_000)
	equal(t, "files", 6, f.count("create", func() { f.Publish(connect.Replace, rows...) }))
	before := f.snapshot().Files()

	rows[11_999][2] = "new"
	rows = append(rows, row{"1002", "009999", "new"})
	// The fifth file spans two codes and so all documents: it is read, and stays.
	equal(t, "downloads for a merge", 2, f.count("read", func() { f.Publish(connect.Merge, rows[11_999:]...) }))
	equal(t, "untouched files", before[:5], f.snapshot().Files()[:5])

	// So does the third.
	group := f.Group(connect.Merge)
	group.Tables[0].Deletion = &connect.Deletion{Columns: columns[:2], Files: onelaketest.Spool(t, columns[:2], []row{rows[3000][:2]})}
	equal(t, "downloads for a deletion", 2, f.count("read", func() { _, err := f.Try(group); must(t, err) }))
	equal(t, "untouched files", slices.Delete(before[:5], 1, 2), f.snapshot().Files()[:4])
	f.Holds(f.lake, slices.Delete(rows, 3000, 3001)...)
}

func TestPageFetchesFewFiles(t *testing.T) {
	f, rows := inOneLake(t), documents(20_000)
	f.Publish(connect.Replace, rows...)
	page := func(offset int64) { equal(t, "page", rows[offset:offset+100], f.Read(f.lake, offset, 100)) }
	if fetched := f.count("read", func() { page(19_000) }); fetched > 3 {
		t.Errorf("a page fetched %d of 10 files", fetched)
	}
	equal(t, "downloads for the next page", 0, f.count("read", func() { page(19_100) }))
	for _, offset := range []int64{0, 2000, 4090, 4950, 6100, 10_200} {
		page(offset)
	}
}

func TestStatisticsOfOtherWriters(t *testing.T) {
	long := data.Value(strings.Repeat("x", 32))
	for name, stats := range map[string]string{
		"none":         "",
		"only a count": `{"numRecords":2}`,
		"cut short":    fmt.Sprintf(`{"numRecords":2,"minValues":{"DOC":"%s"},"maxValues":{"DOC":"%[1]s"}}`, long),
		"cut by Spark": fmt.Sprintf(`{"numRecords":2,"minValues":{"DOC":"%s"},"maxValues":{"DOC":"%[1]s\ufffd"}}`, long),
		"cut early":    `{"numRecords":2,"minValues":{"DOC":"xx"},"maxValues":{"DOC":"xx\u007f"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			f := inFolder(t)
			f.Publish(connect.Merge, row{"1", long + "a", "old"}, row{"1", long + "😀", "old"})
			f.moveFiles(func(string) string { return stats })
			equal(t, "outcome", connect.Outcome{Written: 1, Rows: 2}, f.Publish(connect.Merge, row{"1", long + "😀", "new"}))
			f.Holds(f.lake, row{"1", long + "a", "old"}, row{"1", long + "😀", "new"})
		})
	}
}

func TestRoundedDecimalStatistics(t *testing.T) {
	f := inFolder(t)
	f.Columns = data.Schema{{Name: "K", Kind: data.Decimal, Length: 25, Scale: 2, Key: true}, columns[2]}
	f.Publish(connect.Merge, row{"10000000000000000000000.01", "old"})
	f.moveFiles(func(string) string { return `{"numRecords":1,"minValues":{"K":1e22},"maxValues":{"K":1e22}}` })
	f.Publish(connect.Merge, row{"10000000000000000000000.01", "new"})
	f.Holds(f.lake, row{"10000000000000000000000.01", "new"})
}

func TestAnotherWriterComesFirst(t *testing.T) {
	f := inOneLake(t)
	f.Publish(connect.Merge, row{"1", "a", "old"}, row{"1", "b", "old"})
	f.beforeCommit(func() { f.moveFiles(unchanged) })
	f.Publish(connect.Merge, row{"1", "b", "new"})
	f.Holds(f.lake, row{"1", "a", "old"}, row{"1", "b", "new"})
	equal(t, "Spile's files", 2, len(f.glob("spile-*")))

	late, other := f.Group(connect.Append, row{"2", "late", ""}), f.Table
	f.beforeCommit(func() { other.Publish(connect.Append, row{"2", "first", ""}) })
	_, err := f.Try(late)
	wantError(t, err, connect.ErrMoved, other.Expect)
	f.Holds(f.lake, row{"1", "a", "old"}, row{"1", "b", "new"}, row{"2", "first", ""})
}

func TestTableIsDroppedMeanwhile(t *testing.T) {
	f := inFolder(t)
	f.Publish(connect.Append, row{"1", "a", ""})
	f.store.Before = func(op, _ string) {
		if op == "create" {
			must(t, os.RemoveAll(f.dir()))
		}
	}
	_, err := f.Try(f.Group(connect.Append, row{"1", "b", ""}))
	wantError(t, err, connect.ErrMoved, "it is gone")
}

func TestLostReplyOfCommit(t *testing.T) {
	f := inFolder(t)
	f.beforeCommit(func() { f.store.Fail(1, desttest.ReplyLost) })
	f.Publish(connect.Append, row{"1", "a", ""})
	f.Holds(f.lake, row{"1", "a", ""})
	equal(t, "txn", 1, f.snapshot().Txn("spile/ledger/PRD"))
}

func TestLoopDoesNotGrowWithoutBound(t *testing.T) {
	f, rows := inFolder(t), documents(25)
	for _, r := range rows[:24] {
		f.Publish(connect.Append, r)
	}
	equal(t, "live files after two compactions", 6, len(f.snapshot().Files()))
	equal(t, "files within the retention", 26, len(f.glob("spile-*")))
	for _, name := range []string{"spile-orphan.parquet", "theirs.parquet"} {
		must(t, os.WriteFile(filepath.Join(f.dir(), name), nil, 0o666))
	}

	f.ahead = 8 * 24 * time.Hour
	f.Publish(connect.Append, rows[24])
	equal(t, "files after the retention", 7, len(f.glob("spile-*")))
	equal(t, "others' files", 1, len(f.glob("theirs*")))
	equal(t, "oldest file of the log", "00000000000000000020.checkpoint.parquet", filepath.Base(f.glob("_delta_log/*")[0]))
	equal(t, "txn", 25, f.snapshot().Txn("spile/ledger/PRD"))
	f.Holds(f.lake, rows...)
}

func setProperty(key, value string) func(*delta.Snapshot) []delta.Action {
	return func(s *delta.Snapshot) []delta.Action {
		s.Metadata.Configuration[key] = value
		return []delta.Action{{Metadata: &s.Metadata}}
	}
}

func TestTablesOwnRetentionCounts(t *testing.T) {
	f := inFolder(t)
	f.Publish(connect.Replace, row{"1", "a", ""})
	f.Publish(connect.Replace, row{"1", "b", ""})
	f.asOther(setProperty("delta.deletedFileRetentionDuration", "interval 2 weeks"))
	for days, want := range []int{13: 2, 15: 1} {
		if f.ahead = time.Duration(days) * 24 * time.Hour; want > 0 {
			f.Publish(connect.Layout)
			equal(t, "files", want, len(f.glob("spile-*")))
		}
	}
}

func TestCheckpointInParts(t *testing.T) {
	f := inFolder(t)
	f.Publish(connect.Replace, row{"1", "a", ""})
	f.Publish(connect.Replace, row{"1", "b", ""})
	f.ahead = 8 * 24 * time.Hour
	f.Publish(connect.Append, row{"1", "c", ""})

	db, err := duck.Open(filepath.Join(t.TempDir(), "db"))
	must(t, err)
	defer func() { must(t, db.Close()) }()
	log := filepath.Join(f.dir(), delta.LogDir) + "/0000000000000000000"
	for name, query := range map[string]string{
		"1.checkpoint.0000000001.0000000002.parquet": `SELECT "add", 'NaN'::DOUBLE AS unknown FROM %s WHERE "add" IS NOT NULL`,
		"1.checkpoint.0000000002.0000000002.parquet": `SELECT * FROM %s WHERE "add" IS NULL`,
		"2.checkpoint.0000000001.0000000002.parquet": `SELECT * FROM %s LIMIT 1`, // still being written
	} {
		must(t, db.Exec(t.Context(), "COPY ("+fmt.Sprintf(query, duck.Parquet([]string{log + "1.checkpoint.parquet"}))+") TO "+duck.Literal(log+name)))
	}
	for _, name := range []string{"0.json", "1.json", "1.checkpoint.parquet"} {
		must(t, os.Remove(log+name))
	}
	f.Holds(f.lake, row{"1", "b", ""}, row{"1", "c", ""})

	must(t, os.Remove(log+"1.checkpoint.0000000001.0000000002.parquet"))
	_, err = f.Try(f.Group(connect.Append))
	wantError(t, err, delta.ErrDamaged, "version 0 is missing")
}

func TestTablesBeyondSpileAreRefused(t *testing.T) {
	protocol := func(p delta.Protocol) func(*delta.Snapshot) []delta.Action {
		return func(*delta.Snapshot) []delta.Action { return []delta.Action{{Protocol: &p}} }
	}
	schema := func(old, changed string) func(*delta.Snapshot) []delta.Action {
		return func(s *delta.Snapshot) []delta.Action {
			s.Metadata.SchemaString = strings.Replace(s.Metadata.SchemaString, old, changed, 1)
			return []delta.Action{{Metadata: &s.Metadata}}
		}
	}
	for want, change := range map[string]func(*delta.Snapshot) []delta.Action{
		"reader of version 3 with deletionVectors": protocol(delta.Protocol{MinReaderVersion: 3, MinWriterVersion: 7, ReaderFeatures: []string{"deletionVectors"}}),
		"writer of version 7 with rowTracking":     protocol(delta.Protocol{MinReaderVersion: 1, MinWriterVersion: 7, WriterFeatures: []string{"invariants", "rowTracking"}}),
		"writer of version 4":                      protocol(delta.Protocol{MinReaderVersion: 1, MinWriterVersion: 4}),
		"column mapping":                           setProperty("delta.columnMapping.mode", "name"),
		"delta.appendOnly":                         setProperty("delta.appendOnly", "true"),
		"upgrade Spile":                            setProperty("spile.entry", `{"format":2}`),
		"CODE has a constraint":                    schema(`"metadata":{}`, `"metadata":{"delta.invariants":"x"}`),
		"CODE is long instead of string":           schema(`"string"`, `"long"`),
		"added the column MINE":                    schema(`[`, `[{"name":"MINE","type":{"type":"array"},"nullable":true},`),
		"partitioned": func(s *delta.Snapshot) []delta.Action {
			s.Metadata.PartitionColumns = []string{"CODE"}
			return []delta.Action{{Metadata: &s.Metadata}}
		},
		"outside its folder": func(*delta.Snapshot) []delta.Action { return []delta.Action{{Add: &delta.Add{Path: "../U/x.parquet"}}} },
	} {
		f := inFolder(t)
		f.Publish(connect.Merge)
		f.asOther(change)
		_, err := f.Try(f.Group(connect.Merge, row{"1", "a", ""}))
		wantError(t, err, nil, want)
		equal(t, "version", 1, f.snapshot().Version)
	}
}

func TestNamesThatCollide(t *testing.T) {
	f := inFolder(t)
	group := f.Group(connect.Replace)
	first, second := group.Tables[0], group.Tables[0]
	first.Table, second.Table = "/BIC/X", "bic_x"
	publish := func(writes ...connect.Write) error {
		group.Tables = writes
		_, err := f.Try(group)
		return err
	}
	wantError(t, publish(first, second), nil, "would both be bic_x")
	must(t, publish(first))
	wantError(t, publish(second), connect.ErrForeign, "holds the table /BIC/X")
	wantError(t, f.lake.Drop(t.Context(), group.At, group.Mark.Owner, []string{"BIC_X"}), connect.ErrForeign, "")
	wantError(t, f.lake.Check(group.At, "T", data.Schema{{Name: "a b"}, {Name: "A=B"}}), nil, "would both be the column A_B")
}

func TestTableWithoutKeyKeepsItsOrder(t *testing.T) {
	f, rows := inFolder(t), documents(5000)
	f.Columns = data.Schema{{Name: "file_index", Kind: data.Text}, {Name: "file_row_number", Kind: data.Text}, {Name: "filename", Kind: data.Text}}
	slices.Reverse(rows)
	f.Publish(connect.Replace, rows...)
	f.Holds(f.lake, rows...)
	equal(t, "page", rows[4000:4200], f.Read(f.lake, 4000, 200))
}

func TestRetireRemovesTheSchema(t *testing.T) {
	f := inOneLake(t)
	f.Publish(connect.Merge)
	must(t, f.lake.Retire(t.Context(), onelaketest.At, onelaketest.Owner, true))
	must(t, f.lake.Test(t.Context()))
	left, err := os.ReadDir(filepath.Join(f.root, "Tables"))
	must(t, err)
	equal(t, "schemas", 0, len(left))
}

func TestLeftoversAreCleared(t *testing.T) {
	f := inFolder(t)
	f.Publish(connect.Merge, documents(1)...)
	f.ClearsLeftovers(filepath.Join(f.dir(), "_spile-temp-rows"), filepath.Join(f.dir(), "_delta_log/_spile-temp-commit"))
}
