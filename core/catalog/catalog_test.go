package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"spile/core/access"
	"spile/core/catalog"
	"spile/core/connect"
	"spile/core/model"
	"spile/core/workdir"
	"spile/dest/duckdb"
	"spile/sap"
	"spile/sap/demo"
)

func newDraft(t *testing.T, generation int) (*catalog.Catalog, catalog.Draft, *demo.Server) {
	t.Setenv("DEMO_PASSWORD", demo.Password)
	server, err := demo.Start(demo.Options{Size: 3000, PerDay: -1, Generation: generation})
	if err != nil {
		t.Fatal(err)
	}
	c := catalog.New(access.Access{
		Dir: workdir.Dir(t.TempDir()), Now: time.Now,
		Connectors: connect.Connectors{Sources: sap.Connectors(), Destinations: []connect.Connector[connect.Destination]{duckdb.Connector}},
	})
	t.Cleanup(func() {
		if err := errors.Join(c.Close(), server.Close()); err != nil {
			t.Error(err)
		}
	})
	pkg := &model.Package{
		Filters:      []model.Filter{{Name: "Company", Default: model.Values{"2000"}}},
		Repositories: []model.Repository{{Name: "R", Fields: []string{"Year"}}},
		Tables: []model.Table{{
			Name: "BKPF", Source: "BKPF", Fields: []string{"BLART"}, DependsOn: []model.Dependency{{Repository: "R"}},
			Filters: []model.FilterRelation{{Filter: "Company", Field: "BUKRS"}, {Filter: "Company"}},
		}},
	}
	pkg.Normalize()
	return c, catalog.Draft{Package: pkg, System: model.Endpoint{Name: "SAP", Type: "rfc", Values: connect.Values{
		"url": server.URL(), "client": demo.Client, "user": demo.User, "password_env": "DEMO_PASSWORD",
	}}}, server
}

func TestPreviewsOfAnUnfinishedTable(t *testing.T) {
	for _, generation := range []int{1, 3} {
		c, draft, server := newDraft(t, generation)
		ctx := context.Background()
		all, _ := server.World().Rows("BKPF")
		want := int64(strings.Count(fmt.Sprint(all), "[100 2000 "))

		if query, err := c.Query(ctx, draft, "bkpf"); err != nil || query.Where != "BUKRS = '2000'" || server.Stats().ByTable["BKPF"] > 0 {
			t.Errorf("the query is %+v, %v", query, err)
		}
		if rows, err := c.Preview(ctx, draft, "BKPF", 7); err != nil || rows.Len() != 7 || rows.Vector("BUKRS")[6] != "2000" || len(rows.Schema) != 5 {
			t.Errorf("the preview is %v, %v", rows.Vectors, err)
		}
		if count, err := c.Count(ctx, draft, "BKPF", func(int64) {}); err != nil || count != want || want == 0 {
			t.Errorf("the count is %d, %v; want %d", count, err, want)
		}
		century := model.Feed{Repository: "R", Mapping: map[string]model.Expression{"Year": {Fields: []string{"GJAHR"}, Length: 2}}}
		if tuples, err := c.Sample(ctx, draft, "BKPF", century, 5); err != nil || fmt.Sprint(tuples.Vector("Year")) != "[20]" {
			t.Errorf("the sample is %v, %v", tuples.Vectors, err)
		}
	}
}

func TestWrongPasswordIsNotTriedAgainUntilItChanges(t *testing.T) {
	c, draft, server := newDraft(t, 3)
	t.Setenv("DEMO_PASSWORD", "wrong")
	for _, pattern := range []string{"B", "BK", "BKP"} {
		if _, err := c.Search(context.Background(), draft.System, pattern, 10, catalog.Cached); !errors.Is(err, connect.ErrLogonRefused) {
			t.Errorf("got %v", err)
		}
	}
	t.Setenv("DEMO_PASSWORD", demo.Password)
	tables, err := c.Search(context.Background(), draft.System, "BKPF", 10, catalog.Cached)
	if refused := server.Stats().RefusedLogons; err != nil || len(tables) != 1 || refused != 1 {
		t.Errorf("after %d refused logons the search gives %v, %v", refused, tables, err)
	}
}
