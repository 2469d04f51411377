package lakehouse_test

import (
	"context"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/dest/desttest"
	"spile/dest/lakehouse"
	"spile/dest/onelake"
	"spile/dest/onelake/onelaketest"
)

var must, wantError = onelaketest.Must, onelaketest.WantError

func TestMain(m *testing.M) { onelaketest.Main(m) }

const foreignLog = `{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
{"metaData":{"id":"theirs","format":{"provider":"parquet","options":{}},"schemaString":"{}","partitionColumns":[],"configuration":{}}}`

func instance(t *testing.T, store onelake.Store, values connect.Values) desttest.Instance {
	config, at := onelaketest.Config(t, lakehouse.Connector, values), onelaketest.NewSchema()
	d, separator := lakehouse.New(store, config), map[bool]string{true: "/", false: "_"}[config.Values.Bool("schemas")]
	return desttest.Instance{Destination: d, Scanner: d, At: at, MakeForeign: func(table string) error {
		return store.Create(t.Context(), "Tables/"+at.Schema+separator+table+"/_delta_log/00000000000000000000.json", strings.NewReader(foreignLog))
	}}
}

func conform(t *testing.T, newInstance func(*testing.T) desttest.Instance) {
	desttest.Run(t, desttest.Subject{New: newInstance, OneDatabase: true, TableByTable: true})
}

// In a folder, a failure is the death of the process.
func TestInFolder(t *testing.T) {
	conform(t, func(t *testing.T) desttest.Instance {
		store := &onelaketest.Faulty{Store: onelake.Folder(t.TempDir())}
		store.Lasting = true
		i := instance(t, store, nil)
		i.Fail = store.Fail
		return i
	})
}

// In OneLake one request fails, and is repeated.
func TestInOneLake(t *testing.T) {
	conform(t, func(t *testing.T) desttest.Instance {
		server := onelaketest.NewServer(t)
		i := instance(t, server.Store(), connect.Values{"schemas": "false"})
		i.Fail = server.Fail
		return i
	})
}

func TestRealService(t *testing.T) {
	values, store := onelaketest.Real(t, "SPILE_TEST_LAKEHOUSE", lakehouse.Connector, onelake.Lakehouse)
	conform(t, func(t *testing.T) desttest.Instance {
		i := instance(t, store, values)
		t.Cleanup(func() { onelaketest.RemoveSchemas(context.Background(), t, store, "Tables", i.At) })
		return i
	})
}
