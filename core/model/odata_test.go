package model_test

import (
	"fmt"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/model"
)

func TestProposeAlias(t *testing.T) {
	for path, want := range map[string]string{
		"/sap/opu/odata4/sap/cdi_cds/cdi_cds/sap/i_companycode/0001/MasterData": "i_companycode_MasterData",
		"/sap/opu/odata/sap/API_BUSINESS_PARTNER;v=2/A_Supplier/":               "A_Supplier",
		"/sap/opu/odata/sap/ZSRV/Journal(P_Code='a/b')/Set":                     "Journal_Set",
	} {
		if got := model.ProposeAlias(path); got != want {
			t.Errorf("%s gives %s, want %s", path, got, want)
		}
	}
}

func TestPackageHasOnlyWhatItsConnectionHas(t *testing.T) {
	set := model.Table{Name: "Items", Source: "/srv/Items"}
	for want, p := range map[string]model.Package{
		"remove the repository R":          {Connection: "odata", Tables: []model.Table{set}, Repositories: []model.Repository{{Name: "R"}}},
		"remove the real-time object New":  {Connection: "odata", Tables: []model.Table{set}, RealTime: []model.RealTime{{Name: "New"}}},
		"is not the path of an entity set": {Connection: "odata", Tables: []model.Table{{Name: "T001", Source: "T001"}}},
		"Delta Load is for OData":          {Tables: []model.Table{{Name: "T001", Source: "T001", DeltaLoad: true}}},
	} {
		if p.Normalize(); !strings.Contains(fmt.Sprint(p.Check()), want) {
			t.Errorf("%q is not among %v", want, p.Check())
		}
	}
}

func TestTasksMayNotShareASubscription(t *testing.T) {
	system := func(name, user string) model.Endpoint {
		return model.Endpoint{Name: name, Type: "odata", Values: connect.Values{"url": "https://sap", "user": user}}
	}
	pkg := &model.Package{Name: "p", Connection: "odata", Tables: []model.Table{{Name: "Items", Source: "/srv/Items", DeltaLoad: true}}}
	for other, shared := range map[string]bool{"A": true, "SameUser": true, "OtherUser": false} {
		project := model.Project{
			Config:   &model.Config{Systems: []model.Endpoint{system("A", "X"), system("SameUser", "X"), system("OtherUser", "Y")}},
			Packages: []*model.Package{pkg},
			Tasks:    []*model.Task{{Name: "t", Package: "p", Systems: []string{"A"}}, {Name: "u", Package: "p", Systems: []string{other}}},
		}
		if problems := project.Clashes(connect.Connectors{}); (len(problems["t"]) == 1 && len(problems["u"]) == 1) != shared {
			t.Errorf("beside %s the problems are %v", other, problems)
		}
	}
	const v4, cdi = "/sap/opu/odata4/sap/z/srvd/sap/z/0001/", "/sap/opu/odata4/sap/cdi_cds/cdi_cds/sap/z/0001/"
	if model.Subscription("/srv/A") != model.Subscription("/SRV/B") || model.Subscription(v4+"A") != "" ||
		model.Subscription(cdi+"A") == model.Subscription(cdi+"B") {
		t.Error("only the sets of a V2 service share a subscription")
	}
}
