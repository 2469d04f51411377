package editors_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spile/core/data"
	"spile/core/model"
	"spile/gui/desk/desktest"
	"spile/gui/diagram"
	"spile/gui/widgets"
	"spile/sap/demo"
)

func TestTheGearOfAFilterRowSetsUpTheFilter(t *testing.T) {
	a := inDemo(t, model.TableKind, "EKKO")
	a.open(model.TableKind, "EKKO", "tables", "EKKO", "filters", "0")
	a.Tap("Set up the link to filter Company Code")
	a.Choose("Condition", "Not In")
	a.Tap("Done")
	same(t, "the condition", a.filter("Company Code").Condition, model.NotIn)
}

func TestAFilterIsOfferedOnlySelectedFields(t *testing.T) {
	a := inDemo(t, model.FilterKind, "Company Code")
	a.drop("Select field")
	listed := a.listed()
	slices.Sort(listed)
	same(t, "the fields", listed, []string{"BEDAT", "BUKRS", "EBELN", "LIFNR", "MANDT", "WAERS"})
	a.Press(fyne.KeyEscape)
	a.link("Real-Time Object Relations", "New orders")
	a.drop("Select field")
	same(t, "the real-time fields", a.listed(), model.RealTimeFields)
}

func TestARelationMovesAndGoesFromEitherEnd(t *testing.T) {
	a := inDemo(t, model.FilterKind, "Company Code")
	a.pick("Select table", "OrderItems")
	same(t, "the old table's filters", a.table("EKKO").Filters, nil)
	same(t, "the new table's filters", a.table("OrderItems").Filters, []model.FilterRelation{{Filter: "Company Code", Field: "BUKRS"}})
	a.Tap("Go to table OrderItems")
	a.Tap("Filters and Repositories")
	a.Tap("Remove the link to filter Company Code")
	a.Tap("Remove the link to repository Removed")
	if table := a.table("OrderItems"); table.Filters != nil || table.Deletion != nil {
		t.Errorf("the table is %+v", table)
	}
}

func TestNoCycleIsOffered(t *testing.T) {
	a := inDemo(t, model.VirtualTableKind, "CDHDR")
	a.Tap("Filters and Repositories")
	a.Tap("Add to Dependency")
	same(t, "the choices", a.listed(), []string{"New repository…"})
}

func TestADeletionTakesEachKeyFieldOnce(t *testing.T) {
	a := inDemo(t, model.RepositoryKind, "Removed")
	a.Tap("Add to Deletion Dependencies")
	same(t, "the tables that can be a target", a.listed(), []string{"EKKO"})
	a.answer("EKKO")
	same(t, "the deletion", a.table("EKKO").Deletion, &model.Deletion{Repository: "Removed", Confirm: true})
	a.Expect("No field of EKKO is linked to EBELP")
	a.Tap("Set up the link to table OrderItems")
	a.drop("Link EBELP")
	same(t, "the key fields", a.listed(), []string{"MANDT", "EBELP"})
}

func TestCustomMappingOfADependency(t *testing.T) {
	a := inDemo(t, model.RepositoryKind, "Changes")
	a.Tap("Set up the link to virtual table CDPOS")
	a.tick("Custom Mapping")
	a.pick("Link CHANGENR", "Not linked")
	same(t, "the mapping", a.table("CDPOS").DependsOn[0].Mapping, model.Links{"CHANGENR": ""})
	a.tick("Custom Mapping")
	same(t, "the mapping when it is off", a.table("CDPOS").DependsOn[0].Mapping, nil)
}

func TestConcatShowsInTheSample(t *testing.T) {
	a := inDemo(t, model.RepositoryKind, "Orders")
	a.Tap("Set up the link to table EKKO")
	sample := func() string {
		value, _ := desktest.All[*widgets.Grid](a.Top())[0].Value(0, 0)
		return string(value)
	}
	number := sample()
	a.tick("Custom Mapping")
	a.Choose("Relation type of EBELN", "Concat")
	a.pick("Part 2 of EBELN", "MANDT")
	same(t, "the sample", sample(), number+demo.Client)
	a.pick("Part 2 of EBELN", "Remove this part")
	same(t, "the mapping", a.table("EKKO").Feeds[0].Mapping, nil)
}

func TestSharedFieldsAreSuggestedForADependency(t *testing.T) {
	a := newAnalyst(t, desktest.DemoProject(t))
	a.pkg = "documents"
	a.add(model.PackageKind, a.pkg)
	a.add(model.TableKind, "BKPF")
	a.add(model.TableKind, "BSEG")
	a.Tap("Filters and Repositories")
	a.link("Dependency", "New repository")
	a.Tap("Link")
	same(t, "the repositories", a.models().Package(a.pkg).Repositories,
		[]model.Repository{{Name: "BKPF keys", Fields: []string{"BUKRS", "BELNR", "GJAHR"}}})
	same(t, "the feeds", a.table("BKPF").Feeds, []model.Feed{{Repository: "BKPF keys"}})
	same(t, "the dependencies", a.table("BSEG").DependsOn, []model.Dependency{{Repository: "BKPF keys", Type: data.In}})
}

func TestRepositoryFieldsAreTickedRenamedAndRemoved(t *testing.T) {
	a := inDemo(t, model.RepositoryKind, "Orders")
	a.Tap("Add to Fields")
	a.Click("BUKRS")
	a.Tap("Add")
	a.retype(a.Entry("Field"), "Order")
	same(t, "the fields", a.models().Package(a.pkg).EditRepository("Orders").Fields, []string{"Order", "BUKRS"})
	same(t, "the link, which stays", a.table("OrderItems").DependsOn[0].Mapping, model.Links{"Order": "EBELN"})
	a.Tap("Remove the field Order")
	same(t, "the mapping", a.table("OrderItems").DependsOn[0].Mapping, nil)
}

func TestNumberRangesAreTickedTypedAndMapped(t *testing.T) {
	a := inDemo(t, model.RealTimeKind, "New orders")
	realTime := func() model.RealTime { return a.models().Package(a.pkg).RealTime[0] }
	a.Expect("Buffering: main memory", "4500000000")
	a.Fill("Numbers, such as 45, 46", "7; z1")
	a.Tap("Add values")
	same(t, "the ranges", realTime().Ranges, []string{"45", "07", "Z1"})
	a.Expect("not in this system")
	a.retype(a.Entry("Retry missing numbers for"), "x")
	a.Expect("Enter a whole number")
	a.pick("Select object", "RF_BELEG")
	same(t, "the ranges of another object", realTime().Ranges, nil)

	a.Tap("Filters and Repositories")
	a.link("Target Repositories", "Removed")
	a.Tap("Set up the link to repository Removed")
	a.pick("Field for Numbers", "EBELN")
	a.drop("Field for Subobject")
	same(t, "the fields that are left", a.listed(), []string{"EBELP", "None"})
}

func TestALongSectionShowsTheRestOnRequest(t *testing.T) {
	text := "[repositories.Orders]\nfields = ['EBELN']\n"
	for i := range 30 {
		text += fmt.Sprintf("[tables.Items%d]\nsource = 'EKPO'\ndepends_on = [{ repository = 'Orders' }]\n", i)
	}
	dir := desktest.DemoProject(t)
	write(t, filepath.Join(dir, "packages", "purchasing.toml"), text)
	a := newAnalyst(t, dir)
	a.open(model.RepositoryKind, "Orders")
	a.lacks("Items29")
	a.Tap("Show all 30")
	a.Expect("Items29")
}

// BenchmarkOverviewOf200Tables opens the page of a Package in which every
// tenth table feeds a repository, on which the next nine depend.
func BenchmarkOverviewOf200Tables(b *testing.B) {
	var text strings.Builder
	for i := range 200 {
		relation := "depends_on"
		if i%10 == 0 {
			relation = "feeds"
			fmt.Fprintf(&text, "[repositories.R%d]\nfields = ['EBELN']\n", i/10)
		}
		fmt.Fprintf(&text, "[tables.Table%03d]\nsource = 'EKPO'\n%s = [{ repository = 'R%d' }]\n", i, relation, i/10)
	}
	dir := desktest.DemoProject(b)
	write(b, filepath.Join(dir, "packages", "large.toml"), text.String())
	a := newAnalyst(b, dir)
	a.pkg = "large"
	for b.Loop() {
		a.open(model.PackageKind, a.pkg)
		same(b, "the nodes", len(desktest.All[*diagram.Node](a.Top())), 220)
	}
}
