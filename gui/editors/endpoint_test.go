package editors_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spile/core/model"
	"spile/gui/desk/desktest"
	"spile/gui/editors"
	"spile/sap/demo"
)

const landscape = `<Landscape><Includes><Include url="https://intranet.invalid/all.xml"/></Includes>
<Messageservers><Messageserver uuid="m" name="PRD" host="ms.invalid" port="3600"/></Messageservers><Services>
<Service type="SAPGUI" name="Production" systemid="PRD" msid="m" server="PUBLIC" sncname="p:CN=PRD" sncop="9"/>
<Service type="SAPGUI" name="Quality" systemid="QAS" server="qas.invalid:3201"/>
<Service type="SAPGUI" name="Development" systemid="DEV" server="dev.invalid:3200"/></Services></Landscape>`

func TestSystemsAreImportedFromSAPLogon(t *testing.T) {
	path := filepath.Join(t.TempDir(), "SAPUILandscape.xml")
	must(t, os.WriteFile(path, []byte(landscape), 0o666))
	t.Setenv("SAPLOGON_LSXML_FILE", path)
	a := newAnalyst(t, desktest.DemoProject(t))
	editors.ImportSystems(a.Desk)
	a.Settle()
	a.Expect("0 of 3 ticked", "is not fetched", "ms.invalid, group PUBLIC, SNC")
	same(t, "Import without a tick", a.Button("Import").Disabled(), true)
	a.Click("Quality")
	a.retype(a.Entry("Search"), "prod")
	a.lacks("Development")
	a.Click("Production")
	a.Expect("2 of 3 ticked")
	a.Tap("Import")
	a.Expect("does not give its client")
	a.retype(a.Entry("Client"), "100")
	a.retype(a.Entry("User"), "audit")
	a.Tap("Import")

	system, _ := a.models().Config.System("QAS")
	same(t, "the settings", fmt.Sprint(system.Values), "map[ashost:qas.invalid client:100 sysnr:01 transport:sdk user:AUDIT]")
	same(t, "the page", a.Desk.Route().Ref.Name, "PRD")
	same(t, "a password beside single sign-on", a.Entry("Password").Disabled(), true)
	a.lacks("Address")
	a.undo()
	_, kept := a.models().Config.System("QAS")
	same(t, "a system after Undo", kept, false)
}

func TestADiagnosisCanBeCopied(t *testing.T) {
	dir := projectOn(t, startSAP(t, demo.Options{Denied: []string{"EKKO", "TCURX"}}))
	write(t, filepath.Join(dir, "packages", "orders.toml"), "[tables.EKKO]")
	a := newAnalyst(t, dir)
	a.open(model.SystemKind, "SAP")
	a.lacks("Show diagnosis")
	a.Tap("Test connection")
	a.Expect("Logged on: DEM", "lacks 2 authorizations, so not all Packages can run here")
	a.Tap("Show diagnosis")
	a.Tap("Copy for the administrator")
	if copied := a.App.Clipboard().Content(); !strings.Contains(copied, "user DEMO") || !strings.Contains(copied, "S_TABU_NAM with ACTVT 03, TABLE EKKO") {
		t.Errorf("the clipboard holds %q", copied)
	}
	a.Tap("Close")
	a.retype(a.Entry("Client"), "200")
	a.lacks("Show diagnosis")
}
