package model_test

import (
	"slices"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/model"
	"spile/core/project/projecttest"
)

var taskSlips = []struct {
	edit func(*model.Task)
	want string
}{
	{func(t *model.Task) { t.Systems = append(t.Systems, "prd") }, "systems.2: system prd is there twice"},
	{func(t *model.Task) { t.Destination = "lake" }, `destination: there is no destination "lake": choose from local`},
	{func(t *model.Task) { t.Database = "../x" }, `database: database: the name "../x" cannot be`},
	{func(t *model.Task) { t.Schema = "{sid}" }, `schema: the schema "{sid}" holds an unknown placeholder`},
	{func(t *model.Task) { t.FiscalYearVariants["DEV"] = "K4" }, `fiscal_year_variant.DEV: the Task does not run on a system "DEV"`},
	{func(t *model.Task) { t.FiscalYearVariants[""] = "April" }, `fiscal_year_variant: "April" is not a fiscal year variant`},
	{func(t *model.Task) { t.SetSystemValues("PDR", "Company Code", model.Values{"1"}) },
		`system_values.PDR: the Task does not run on a system "PDR": did you mean "PRD"?`},
	{func(t *model.Task) { t.Values.Set("CompanyCode", model.Values{"1"}) },
		`values.CompanyCode: there is no filter "CompanyCode": did you mean "Company Code"?`},
	{func(t *model.Task) { t.Values["company code"] = model.Values{"1"} }, "values.company code: filter company code is there twice"},
	{func(t *model.Task) { t.Values.Set("Items", model.Values{"1"}) }, "values.Items: filter Items is fixed"},
	{func(t *model.Task) { t.DeltaValues.Set("Company Code", model.Values{"1"}) },
		"delta_values.Company Code: filter Company Code takes its values for each system"},
	{func(t *model.Task) { t.SetSystemValues("PRD", "Changed On", model.Values{}) },
		"system_values.PRD.Changed On: filter Changed On takes its values for each variant"},
	{func(t *model.Task) { t.Values.Set("Changed On", model.Values{"today"}) }, "values.Changed On: filter Changed On: the condition between"},
	{func(t *model.Task) { t.SetSystemValues("PRD", "Company Code", model.Values{}) },
		"system_values.PRD.Company Code: filter Company Code is required"},
	{func(t *model.Task) { t.DataStrategy = model.KeepOverwrite }, "data_strategy: each delta run would overwrite EKKO, OrderItems with"},
}

func TestTaskCheck(t *testing.T) {
	p := purchasing(t)
	for _, c := range taskSlips {
		task := p.Tasks[0].Clone()
		c.edit(task)
		wantProblems(t, task.Check(p.Packages[0], p.Config), c.want)
	}
}

func TestTaskCheckWithoutItsFiles(t *testing.T) {
	wantProblems(t, purchasing(t).Tasks[0].Check(nil, nil))
	empty := &model.Task{Name: "new"}
	empty.Normalize(nil, nil)
	wantProblems(t, empty.Check(nil, nil), "package: choose", "systems: choose", "destination: choose")
}

func TestTaskNeedsSystemsOfItsPackagesConnection(t *testing.T) {
	p := purchasing(t)
	p.Config.EditSystem("QAS").Type = "odata"
	wantProblems(t, p.Tasks[0].Check(p.Packages[0], p.Config), "systems.1: system QAS is of type odata, but Package purchasing needs rfc")
}

func TestRequiredNeedsBothVariants(t *testing.T) {
	p := purchasing(t)
	pkg, task := p.Packages[0], p.Tasks[0]
	pkg.EditFilter("Changed On").Required = true
	task.DeltaValues.Set("Changed On", model.Values{})
	wantProblems(t, task.Check(pkg, nil), "delta_values.Changed On: filter Changed On is required")
	pkg.EditTable("CDHDR").Filters = nil
	wantProblems(t, task.Check(pkg, nil))
}

func TestOverwritingWithADeltaCanBeAllowed(t *testing.T) {
	p := purchasing(t)
	p.Tasks[0].DataStrategy = model.NewDatabase
	wantSound(t, p)
	p.Tasks[0].DataStrategy, p.Tasks[0].OverwriteWithDelta = model.KeepOverwrite, true
	wantSound(t, p)
}

func TestALongListOfWrongValuesIsCutShort(t *testing.T) {
	p := purchasing(t)
	p.Tasks[0].Values.Set("Changed On", slices.Repeat(model.Values{"x"}, 100))
	problems := p.Tasks[0].Check(p.Packages[0], nil)
	if len(problems) != 6 || !strings.Contains(problems[5].Message, "95 more") {
		t.Error(problems)
	}
}

func TestClashes(t *testing.T) {
	p := purchasing(t)
	twin := p.Tasks[0].Clone()
	twin.Name, twin.Systems, twin.Schema = "twin", []string{"QAS"}, "prd"
	p.Tasks = append(p.Tasks, twin)
	wantProblems(t, p.Clashes(connect.Connectors{})["nightly"], "database: the Task twin also writes the table prd.EKKO")
	twin.DataStrategy = model.ExistingNewSchema
	equal(t, len(p.Clashes(connect.Connectors{})), 0)
}

func TestConfigCheck(t *testing.T) {
	c := purchasing(t).Config
	wantProblems(t, c.Check(projecttest.Connectors))
	c.AddSystem("x", "rfc").Name = "prd"
	c.Systems[0].Values["password"] = "hunter2"
	wantProblems(t, c.Check(projecttest.Connectors),
		"systems.prd: the name is taken by system PRD", "systems.PRD.password: password must not be written", "systems.prd.url: url is missing")
}
