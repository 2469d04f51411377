package lakehouse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spile/core/connect"
	"spile/core/data"
	"spile/core/duck"
	"spile/dest/lakehouse"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake"
	"spile/dest/onelake/onelaketest"
)

type row = []data.Value

var columns = data.Schema{
	{Name: "/BIC/CODE", Kind: data.Text, Length: 4, Key: true},
	{Name: "DOC", Kind: data.Text, Key: true},
	{Name: "NOTE", Kind: data.Text},
}

const tableDir = "Tables/PRD/T"

// fixture is the table PRD.T, in files of 2048 rows.
type fixture struct {
	onelaketest.Table
	lake  *lakehouse.Destination
	store *onelaketest.Faulty
	// root is where the store's files lie, and ahead what is added to the clock.
	root  string
	ahead time.Duration
}

func newFixture(t testing.TB, store onelake.Store, root string) *fixture {
	f := &fixture{store: &onelaketest.Faulty{Store: store}, root: root}
	config := onelaketest.Config(t, lakehouse.Connector, connect.Values{"file_rows": "2048"})
	config.Now = func() time.Time { return time.Now().Add(f.ahead) }
	f.lake = lakehouse.New(f.store, config)
	f.Table = onelaketest.Table{T: t, Destination: f.lake, Columns: columns}
	return f
}

func inFolder(t testing.TB) *fixture {
	root := t.TempDir()
	return newFixture(t, onelake.Folder(root), root)
}

func inOneLake(t testing.TB) *fixture {
	server := onelaketest.NewServer(t)
	return newFixture(t, server.Store(), server.Dir)
}

// documents returns rows in key order, 5000 for each code.
func documents(count int) (rows []row) {
	for i := range count {
		rows = append(rows, row{data.Value(fmt.Sprint(1000 + i/5000)), data.Value(fmt.Sprintf("%06d", i%5000)), "old"})
	}
	return rows
}

func (f *fixture) dir() string { return filepath.Join(f.root, tableDir) }

func (f *fixture) glob(pattern string) []string {
	found, err := filepath.Glob(filepath.Join(f.dir(), pattern))
	must(f.T, err)
	return found
}

// asOther lets another writer commit to the table.
func (f *fixture) asOther(change func(*delta.Snapshot) []delta.Action) {
	db, err := duck.Open(filepath.Join(f.T.TempDir(), "db"))
	must(f.T, err)
	defer func() { must(f.T, db.Close()) }()
	log := delta.Log{Store: onelake.Folder(f.root), Dir: tableDir, DB: db}
	snapshot, err := log.Read(f.T.Context())
	must(f.T, err)
	if actions := change(snapshot); actions != nil {
		must(f.T, log.Commit(f.T.Context(), snapshot, "OTHER", time.Now(), actions))
	}
}

func (f *fixture) snapshot() (s *delta.Snapshot) {
	f.asOther(func(read *delta.Snapshot) []delta.Action { s = read; return nil })
	return s
}

// moveFiles does what an OPTIMIZE does: the same rows, in other files.
func (f *fixture) moveFiles(stats func(string) string) {
	f.asOther(func(s *delta.Snapshot) (actions []delta.Action) {
		for i, add := range s.Files() {
			name, err := add.Name()
			must(f.T, err)
			moved := add
			moved.Path, moved.Stats = fmt.Sprintf("part%%20%d-%d.parquet", s.Version, i), stats(add.Stats)
			must(f.T, os.Link(filepath.Join(f.dir(), name), filepath.Join(f.dir(), strings.Replace(moved.Path, "%20", " ", 1))))
			actions = append(actions, delta.Action{Remove: &delta.Remove{Path: add.Path, DeletionTimestamp: time.Now().UnixMilli()}}, delta.Action{Add: &moved})
		}
		return actions
	})
}

func unchanged(stats string) string { return stats }

// count returns how often the store does something with a data file during work.
func (f *fixture) count(operation string, work func()) int {
	seen := make(chan string, 1000)
	f.store.Before = func(op, path string) {
		if op == operation && !strings.Contains(path, delta.LogDir) {
			seen <- path
		}
	}
	work()
	f.store.Before = nil
	return len(seen)
}

// beforeCommit calls do just before the next commit file is created.
func (f *fixture) beforeCommit(do func()) {
	f.store.Before = func(op, path string) {
		if op == "create" && strings.HasSuffix(path, ".json") {
			f.store.Before = nil
			do()
		}
	}
}
