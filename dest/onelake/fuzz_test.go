package onelake_test

import (
	"net/url"
	"strings"
	"testing"

	"spile/dest/onelake"
)

// FuzzAddress wants every address that is accepted to name one item on a host of OneLake. It makes no call.
func FuzzAddress(f *testing.F) {
	const id = "0050568d-393c-1ed4-9d97-e65f0f3fcc23"
	f.Add(`"https://onelake.dfs.fabric.microsoft.com:443/My%20Space/Lake/Tables?sig=x"`)
	f.Add("abfss://space@westeurope-onelake.blob.fabric.microsoft.com/Lake.Lakehouse/Files")
	f.Add("https://app.fabric.microsoft.com/groups/" + id + "/lakehouses/" + id)
	f.Fuzz(func(t *testing.T, text string) {
		a, err := onelake.ParseAddress(text, onelake.Lakehouse)
		if err != nil {
			return
		}
		root, err := url.Parse(a.DFS)
		if err != nil || !strings.HasSuffix(root.Host, ".dfs.fabric.microsoft.com") || root.Path != "" ||
			a.Workspace == "" || a.Item == "" || strings.Contains(a.Workspace+a.Item, "/") {
			t.Fatalf("%q gives %+v, %v", text, a, err)
		}
	})
}
