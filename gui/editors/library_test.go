package editors_test

import (
	"testing"

	"spile/core/model"
	"spile/gui/desk/desktest"
	"spile/gui/editors"
)

func TestAPackageFromTheLibraryComesWithItsTask(t *testing.T) {
	a := newAnalyst(t, desktest.DemoProject(t))
	editors.Add(a.Desk, model.PackageKind, "")
	a.Settle()
	a.Fill("Name", "ledger")
	a.Tap("Add")
	a.Expect("is taken")
	a.Click("Purchase-to-pay")
	a.Expect("It misses changes", "RBKP", "Invoice headers")
	a.Tap("Continue")
	a.Expect("DEMO has every table and field")
	a.Tap("Import")
	same(t, "the page", a.Desk.Route().Ref, model.Ref{Kind: model.TaskKind, Name: "purchase-to-pay"})
	a.Expect("The first year of invoices and clearings")
	table, _ := a.models().Package("purchase-to-pay").Table("EKKO")
	same(t, "the personal fields", table.Personal, []string{"ERNAM"})
}
