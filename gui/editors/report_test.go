package editors_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"spile/core/model"
	"spile/core/record"
	"spile/gui/desk/desktest"
	"spile/gui/diagram"
	"spile/gui/widgets"
	"spile/sap/demo"
)

func (a *analyst) allowed() []model.Allowance {
	system, _ := a.models().Config.System("SAP")
	return system.AllowedReports
}

func TestReportIsBuiltAllowedAndRunThroughTheWidgets(t *testing.T) {
	sap := startSAP(t, demo.Options{Latency: 20 * time.Millisecond}) // so that the diagram sees the run go on
	a := newAnalyst(t, projectOn(t, sap))
	a.add(model.PackageKind, "purchasing")
	a.add(model.ReportKind, "zpolist")
	a.Expect("program ZDEMO_PURCHASE_ORDERS", "S_BEDAT", "needs a value for S_BUKRS", "does not run on SAP until you allow it")
	a.Fill("Alias", "Orders")
	a.Click("S_BUKRS")
	a.answer("Company Code")
	a.Expect("filter Company Code")
	a.lacks("needs a value")

	a.add(model.FilterKind, "Category")
	a.retype(a.valueField("Default", 0), "f")
	a.Choose("Condition", "Greater")
	a.link("Report Relations", "Orders")
	a.pick("Select parameter", "P_BSTYP")
	a.Expect("P_BSTYP takes one value", "default F")
	a.Choose("Condition", "Equal")
	a.lacks("takes one value")
	a.tick("Offline")
	a.Expect("only SAP can apply a filter")
	a.undo()

	a.open(model.PackageKind, "purchasing")
	a.Tap("New Task")
	a.Tap("Add")
	a.Expect("Report ZPOLIST has not been allowed on SAP")
	a.Tap("Look up in SAP")
	a.Click("2000")
	a.Tap("OK")
	a.Tap("Run")
	a.Expect("Allow ZPOLIST on SAP?", "ZDEMO_PURCHASE_ORDERS", "change or delete data")
	a.Press(fyne.KeyReturn)
	a.Tap("Cancel")
	run, err := a.Desk.LatestRun()
	must(t, err)
	same(t, "the run after Cancel", run.ID, "")
	same(t, "what is allowed after Cancel", a.allowed(), nil)
	a.Tap("Run")
	a.Button("Allow").OnTapped()
	a.open(model.PackageKind, "purchasing")
	run, err = a.Desk.LatestRun()
	must(t, err)
	same(t, "the run: "+strings.Join(run.Errors(), "; "), run.Status, record.Done)
	same(t, "the problems", a.Desk.Snapshot().Problems, nil)

	orders := truth(t, sap, "EKKO", []string{"EBELN", "BUKRS", "BSTYP"}, func(row []string) bool { return row[1] == "2000" && row[2] == "F" })
	items := truth(t, sap, "EKPO", []string{"EBELN", "EBELP", "NETWR"}, func(row []string) bool {
		return slices.ContainsFunc(orders, func(order []string) bool { return order[0] == row[0] })
	})
	same(t, "the items", a.result("Orders", "EBELN", "EBELP", "NETWR"), items)
	node := desktest.Find(a.Screen, "node", func(n *diagram.Node) bool { return n.Ref() == model.Ref{Kind: model.ReportKind, Name: "Orders"} })
	same(t, "the node's state", node.State(), diagram.State{Text: "done · " + widgets.Count(len(items), "row", "rows"), Tone: diagram.Good})
}

func TestReportIsPreviewedOnlyOnRequestAndWhileAllowed(t *testing.T) {
	sap := startSAP(t, demo.Options{})
	a := newAnalyst(t, projectOn(t, sap))
	a.add(model.PackageKind, "purchasing")
	a.add(model.ReportKind, "ZNONE")
	a.Expect("No such report")
	a.Tap("Run another transaction or program")
	a.answer("ZPOLIST")
	a.pick("Select variant", "GERMANY")
	a.Expect("variant GERMANY")
	a.Tap("Load parameters")
	a.Tap("Preview")
	a.Tap("Run preview")
	a.Tap("Cancel")
	a.lacks("EBELN")

	a.Tap("Run preview")
	a.Tap("Allow")
	a.Expect("Allowed on SAP", "EBELN", " rows")
	same(t, "what is allowed", a.allowed(), []model.Allowance{{Program: "ZDEMO_PURCHASE_ORDERS", Transaction: "ZPOLIST"}})
	calls := sap.Stats().Calls
	a.pick("Select variant", "None")
	a.Expect("from before your last change")
	same(t, "the calls to SAP after an edit", sap.Stats().Calls, calls)
	a.undo()

	a.open(model.SystemKind, "SAP")
	a.Tap("Reports")
	a.Tap("No longer allow ZDEMO_PURCHASE_ORDERS")
	a.Expect("No report may run on this system")
	a.open(model.ReportKind, "ZNONE")
	a.Tap("Preview")
	a.Tap("Run preview")
	a.Expect("Allow ZPOLIST on SAP?")
	a.Tap("Cancel")
	a.lacks("EBELN")
}
