package lakehouse_test

import (
	"context"
	"slices"
	"testing"

	"spile/core/connect"
	"spile/dest/desttest"
	"spile/dest/lakehouse/delta"
	"spile/dest/onelake"
	"spile/dest/onelake/onelaketest"
)

// deltaRS reads the tables of a store, whose root is root to delta-rs.
func deltaRS(peer *onelaketest.Peer, store onelake.Store, root string, storage map[string]string) connect.Scanner {
	return onelaketest.Reader{Peer: peer, Locate: func(ctx context.Context, at connect.Location, table string) (onelaketest.Request, error) {
		folders, err := onelake.ListFolders(ctx, store, "Tables")
		if err == nil {
			folders, err = folders.Enter(ctx, store, at.Schema)
		}
		dir, _ := folders.Find(onelake.SafeName(table))
		return onelaketest.Request{Do: "read", Table: root + "/" + dir, Storage: storage}, err
	}}
}

func TestPeerDeltaRSReadsFromFolder(t *testing.T) {
	peer := onelaketest.StartPeer(t)
	conform(t, func(t *testing.T) desttest.Instance {
		store := onelake.Folder(t.TempDir())
		i := instance(t, store, nil)
		i.Scanner = deltaRS(peer, store, store.String(), nil)
		return i
	})
}

func TestPeerDeltaRSReadsFromAzurite(t *testing.T) {
	peer, azurite := onelaketest.StartPeer(t), onelaketest.StartAzurite(t)
	conform(t, func(t *testing.T) desttest.Instance {
		i := instance(t, azurite.Store, nil)
		i.Scanner = deltaRS(peer, azurite.Store, azurite.URL, azurite.Storage)
		return i
	})
}

func TestPeerDeltaRSAndSpileTakeTurns(t *testing.T) {
	peer, f, rows := onelaketest.StartPeer(t), inFolder(t), documents(6000)
	reader := deltaRS(peer, f.store, f.root, nil)
	ask := func(request onelaketest.Request) {
		t.Helper()
		request.Table = f.dir()
		_, err := peer.Ask(request)
		must(t, err)
	}
	theirMerge := func(changed ...row) {
		ask(onelaketest.Request{Do: "merge", Columns: columns, Files: onelaketest.Spool(t, columns, changed)})
	}
	bothRead := func() {
		t.Helper()
		f.Holds(f.lake, rows...)
		f.Holds(reader, rows...)
	}

	// They merge, write a checkpoint and clean the log up.
	f.Publish(connect.Merge, rows[:5999]...)
	rows[10][2] = "theirs"
	theirMerge(rows[10], rows[5999])
	ask(onelaketest.Request{Do: "checkpoint"})
	equal(t, "commits", 1, len(f.glob("_delta_log/*.json")))
	equal(t, "run id", f.Expect, f.Inspect().Mark.RunID)
	equal(t, "rows", 6000, f.Inspect().Rows)
	rows[11][2], rows[5999][2] = "ours", "ours"
	equal(t, "outcome", connect.Outcome{Written: 2, Rows: 6000}, f.Publish(connect.Merge, rows[11], rows[5999]))
	bothRead()

	// They commit between our read and our commit.
	rows[20][2], rows[21][2], rows[22][2] = "theirs", "ours", "ours"
	f.beforeCommit(func() { theirMerge(rows[20]) })
	f.Publish(connect.Merge, rows[21])
	f.beforeCommit(func() { ask(onelaketest.Request{Do: "optimize"}) })
	f.Publish(connect.Merge, rows[22])
	bothRead()

	// They read our compaction and our checkpoint, with no commit before it.
	for _, r := range documents(6016)[6000:] {
		f.Publish(connect.Append, r)
		rows = append(rows, r)
	}
	checkpoints := f.glob("_delta_log/*.checkpoint.parquet")
	equal(t, "checkpoints", 3, len(checkpoints))
	for _, file := range slices.DeleteFunc(f.glob("_delta_log/0*"), func(file string) bool { return file >= checkpoints[2] }) {
		must(t, f.store.Remove(t.Context(), file[len(f.root):]))
	}
	rows[30][2] = "theirs"
	theirMerge(rows[30])
	bothRead()

	ask(onelaketest.Request{Do: "set_properties", Properties: map[string]string{"delta.enableDeletionVectors": "true"}})
	ask(onelaketest.Request{Do: "checkpoint"})
	_, err := f.Try(f.Group(connect.Merge, rows[0]))
	wantError(t, err, delta.ErrUnsupported, "deletionVectors")
}
