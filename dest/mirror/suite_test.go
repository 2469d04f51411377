package mirror_test

import (
	"context"
	"path"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/dest/desttest"
	"spile/dest/mirror"
	"spile/dest/onelake"
	"spile/dest/onelake/onelaketest"
)

var must, wantError = onelaketest.Must, onelaketest.WantError

func TestMain(m *testing.M) { onelaketest.Main(m) }

const landingZone = "Files/LandingZone"

func instance(t *testing.T, store onelake.Store, values connect.Values, fabric replicator) desttest.Instance {
	at := onelaketest.NewSchema()
	return desttest.Instance{
		Destination: mirror.New(store, onelaketest.Config(t, mirror.Connector, values)), Scanner: fabric, At: at,
		MakeForeign: func(table string) error {
			return store.Create(t.Context(), path.Join(fabric.zone, at.Schema+".schema", table, "_metadata.json"), strings.NewReader("{}"))
		},
	}
}

func conform(t *testing.T, newInstance func(*testing.T) desttest.Instance) {
	desttest.Run(t, desttest.Subject{
		New: newInstance, OneDatabase: true, TableByTable: true, ReplaceLeavesGap: true,
		Skip: map[string]string{"widened columns": "Fabric cannot change a column's type, nor give back the rows: see TestWiderColumns"},
	})
}

// In a folder, a failure is the death of the process.
func TestInFolder(t *testing.T) {
	conform(t, func(t *testing.T) desttest.Instance {
		folder := onelake.Folder(t.TempDir())
		store := &onelaketest.Faulty{Store: folder}
		store.Lasting = true
		i := instance(t, store, nil, replicator{store: folder})
		i.Fail = store.Fail
		return i
	})
}

// In OneLake one request fails, and is repeated.
func TestInOneLake(t *testing.T) {
	conform(t, func(t *testing.T) desttest.Instance {
		server := onelaketest.NewServer(t)
		i := instance(t, server.Store(), nil, replicator{onelake.Folder(server.Dir), landingZone})
		i.Fail = server.Fail
		return i
	})
}

func TestRealService(t *testing.T) {
	values, store := onelaketest.Real(t, "SPILE_TEST_MIRROR", mirror.Connector, onelake.Mirror)
	zone := landingZone
	if values["folder"] != "" {
		zone = ""
	}
	conform(t, func(t *testing.T) desttest.Instance {
		i := instance(t, store, values, replicator{store, zone})
		t.Cleanup(func() { onelaketest.RemoveSchemas(context.Background(), t, store, zone, i.At) })
		return i
	})
}

func TestPeerPyarrowReplaysTheFiles(t *testing.T) {
	peer := onelaketest.StartPeer(t)
	conform(t, func(t *testing.T) desttest.Instance {
		fabric := replicator{store: onelake.Folder(t.TempDir())}
		i := instance(t, fabric.store, nil, fabric)
		i.Scanner = onelaketest.Reader{Peer: peer, Locate: func(ctx context.Context, at connect.Location, table string) (onelaketest.Request, error) {
			dir, err := fabric.find(ctx, at, table)
			return onelaketest.Request{Do: "replay", Table: fabric.store.Local(dir)}, err
		}}
		return i
	})
}
