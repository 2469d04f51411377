package editors_test

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spile/core/model"
	"spile/core/project"
	"spile/core/record"
	"spile/gui/desk/desktest"
	"spile/gui/diagram"
	"spile/gui/widgets"
	"spile/sap/demo"
	"spile/sap/demo/world"
)

func TestPurchasingIsBuiltSavedAndRunThroughTheWidgets(t *testing.T) {
	sap := startSAP(t, demo.Options{})
	dir := projectOn(t, sap)
	a := newAnalyst(t, dir)
	a.add(model.PackageKind, "purchasing")
	a.Fill("Description", "Purchase orders, kept current")
	a.addPurchasingFilters()
	a.addPurchasingSources()
	a.addChangeDocuments()
	a.addOrders()
	same(t, "the problems", a.Desk.Snapshot().Problems, nil)
	must(t, a.Desk.Workspace.Save())
	a.Stop()

	a = newAnalyst(t, dir)
	shipped, err := project.Load(desktest.DemoProject(t), a.Desk.Connectors)
	must(t, err)
	same(t, "the reopened Package", a.models().Package("purchasing"), project.Models(shipped.Files).Package("purchasing"))

	a.open(model.PackageKind, "purchasing")
	a.Tap("New Task")
	a.Tap("Add")
	a.Expect("Filter Company Code is required")
	a.Tap("Look up in SAP")
	a.Click("1000")
	a.Click("2000")
	a.Tap("OK")
	a.Button("Run").OnTapped()
	a.open(model.PackageKind, "purchasing")
	run, err := a.Desk.LatestRun()
	must(t, err)
	same(t, "the run: "+strings.Join(run.Errors(), "; "), run.Status, record.Done)

	orders := truth(t, sap, "EKKO", []string{"EBELN", "BUKRS", "LIFNR"}, func(row []string) bool { return row[1] == "1000" || row[1] == "2000" })
	items := truth(t, sap, "EKPO", []string{"EBELN", "EBELP", "MATNR"}, func(row []string) bool {
		return slices.ContainsFunc(orders, func(order []string) bool { return order[0] == row[0] })
	})
	same(t, "the orders", a.result("EKKO", "EBELN", "BUKRS", "LIFNR"), orders)
	same(t, "the items", a.result("OrderItems", "EBELN", "EBELP", "MATNR"), items)
	node := desktest.Find(a.Screen, "node", func(n *diagram.Node) bool { return n.Ref().Name == "OrderItems" })
	same(t, "the node's state", node.State(), diagram.State{Text: "done · " + widgets.Count(len(items), "row", "rows"), Tone: diagram.Good})
}

func (a *analyst) addPurchasingFilters() {
	a.add(model.FilterKind, "Company Code")
	a.tick("Required")
	a.add(model.FilterKind, "Changed On")
	a.Choose("Data Type", "Date")
	a.Choose("Condition", "Between")
	a.retype(a.valueField("Default", 0), "today-1d")
	a.retype(a.valueField("Default", 1), "today")
	for _, fixed := range [][2]string{{"Order changes", "EINKBELEG"}, {"Items", "EKPO"}, {"Deletes", "D, E"}} {
		a.add(model.FilterKind, fixed[0])
		a.Choose("Filter Type", "Fixed Value")
		a.retype(a.valueField("Fixed values", 0), fixed[1])
	}
}

func (a *analyst) addPurchasingSources() {
	for _, r := range [][2]string{{"Changes", "OBJECTCLAS, OBJECTID, CHANGENR"}, {"Touched", "EBELN"}, {"Orders", "EBELN"}, {"Removed", "EBELN EBELP"}} {
		a.add(model.RepositoryKind, r[0])
		a.link("Fields", r[1])
	}
	a.add(model.RealTimeKind, "New orders")
	a.pick("Select object", "EINKBELEG")
	a.Click("45")
	a.Tap("Filters and Repositories")
	a.link("Target Repositories", "Touched")
}

func (a *analyst) applyFilter(filter, field string) {
	a.T.Helper()
	a.link("Filters", filter)
	a.pick("Select field", field)
}

func (a *analyst) addChangeDocuments() {
	a.add(model.VirtualTableKind, "cdhdr")
	a.Tap("Filters and Repositories")
	a.applyFilter("Order changes", "OBJECTCLAS")
	a.applyFilter("Changed On", "UDATE")
	a.link("Target Repositories", "Changes")
	a.link("Target Repositories", "Touched")
	a.Expect("No field of CDHDR supplies EBELN")
	a.Tap("Set up the link to repository Touched")
	a.tick("Custom Mapping")
	a.pick("Field for EBELN", "OBJECTID")
	a.Tap("Done")

	a.add(model.VirtualTableKind, "CDPOS")
	a.Tap("Filters and Repositories")
	a.applyFilter("Items", "TABNAME")
	a.applyFilter("Deletes", "CHNGIND")
	a.link("Dependency", "Changes")
	a.link("Target Repositories", "Removed")
	a.Tap("Set up the link to repository Removed")
	a.tick("Custom Mapping")
	for i, cut := range [][3]string{{"EBELN", "3", "10"}, {"EBELP", "13", "5"}} {
		a.pick("Field for "+cut[0], "TABKEY")
		a.Choose("Relation type of "+cut[0], "Substring")
		numbers := desktest.All[*widgets.Entry](a.Top())
		a.retype(numbers[2*i], cut[1])
		a.retype(numbers[2*i+1], cut[2])
	}
	a.Press(fyne.KeyReturn)
}

func (a *analyst) addOrders() {
	a.add(model.TableKind, "EKKO")
	a.Tap("Toggle selection")
	for _, field := range []string{"BUKRS", "LIFNR", "BEDAT", "WAERS"} {
		a.Fill("Search fields", strings.ToLower(field))
		a.Click(field)
	}
	a.Tap("Filters and Repositories")
	a.applyFilter("Company Code", "BUKRS")
	a.link("Dependency", "Touched")
	a.Tap("Set up the link to repository Touched")
	a.tick("Delta Variant only")
	a.Tap("Done")
	a.link("Target Repositories", "Orders")

	// The items are linked from the repositories' end.
	a.add(model.TableKind, "EKPO")
	a.retype(a.Entry("Alias"), "OrderItems")
	a.open(model.RepositoryKind, "Orders")
	a.link("Dependencies", "OrderItems")
	a.Tap("Set up the link to table OrderItems")
	a.Choose("Dependency Type", "Optimized")
	a.Tap("Done")
	a.open(model.RepositoryKind, "Removed")
	a.link("Deletion Dependencies", "OrderItems")
}

// truth returns some fields of the demo system's own rows, sorted.
func truth(t *testing.T, sap *demo.Server, table string, names []string, keep func([]string) bool) [][]string {
	t.Helper()
	fields, err := sap.World().Fields(table)
	must(t, err)
	stored, err := sap.World().Rows(table)
	must(t, err)
	var rows [][]string
	for _, whole := range stored {
		var row []string
		for _, name := range names {
			value := whole[slices.IndexFunc(fields, func(f world.Field) bool { return f.Name == name })]
			row = append(row, strings.TrimPrefix(value, world.Null))
		}
		if keep(row) {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 || len(rows) == len(stored) {
		t.Fatalf("%d of the %d rows of %s are wanted, which proves nothing", len(rows), len(stored), table)
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}

// result returns some fields of a result table of the Task, in key order.
func (a *analyst) result(table string, fields ...string) (rows [][]string) {
	a.T.Helper()
	models := a.models()
	results, err := a.Desk.Catalog.Results(a.T.Context(), models.Config, models.Tasks[0], models.Package(a.pkg))
	must(a.T, err)
	for _, result := range results {
		page, err := a.Desk.Catalog.Page(a.T.Context(), result, 0, 0)
		must(a.T, err)
		for i := 0; result.Table == table && i < page.Len(); i++ {
			var row []string
			for _, field := range fields {
				row = append(row, string(page.Vector(field)[i]))
			}
			rows = append(rows, row)
		}
	}
	return rows
}
