package saplogon

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzLandscape wants named systems without a router's password. It opens no included file.
func FuzzLandscape(f *testing.F) {
	f.Add(`<?xml version="1.0" encoding="ISO-8859-1"?><Landscape><Includes><Include url="file:///C:/a%20b.xml"/></Includes><Services>
<Service type="SAPGUI" name="P" systemid="PRD" server="app:3201" routerid="r" client="100" sncname="p:CN=P" sncop="9"/>
<Service type="SAPGUI" name="Q" server="PUBLIC" msid="m"/><Service type="SAPGUI" name="J" server="/H/gate/S/3299/W/secret/H/app/S/3200"/></Services>
<Messageservers><Messageserver uuid="m" name="QAS" host="ms" port="3601" routerid="r"/></Messageservers>
<Routers><Router uuid="r" router="/H/gate/P/secret/H/"/></Routers></Landscape>`)
	f.Add(`<Landscape><Services><Service type="SAPGUI" name="P" server="app:3201" routerid="r"/></Services>
<Routers><Router uuid="r" router="/H/gate/S/3299/H/"/></Routers></Landscape>`)
	path := filepath.Join(f.TempDir(), "SAPUILandscape.xml")
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		l, err := parse(path)
		if err != nil {
			return
		}
		for _, i := range l.Includes {
			if included, err := i.path("folder"); err == nil && included == "" {
				t.Fatalf("%q leads nowhere", i.URL)
			}
		}
		for _, system := range (&reader{landscape: l}).systems() {
			route := strings.ToUpper(system.Values["saprouter"])
			if system.Name == "" || system.Values["ashost"]+system.Values["mshost"] == "" || strings.Contains(route, "/W/") || strings.Contains(route, "/P/") {
				t.Fatalf("it lists %v", system)
			}
		}
	})
}
