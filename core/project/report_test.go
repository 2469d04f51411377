package project_test

import (
	"strings"
	"testing"

	"spile/core/model"
	"spile/core/project"
	"spile/core/project/projecttest"
)

func filesOf(texts map[string]string) []*project.File {
	var files []*project.File
	for path, text := range texts {
		files = append(files, project.Decode(path, []byte("format = 1\n"+text), projecttest.Connectors))
	}
	project.Sort(files)
	return files
}

func TestProblemsOfReports(t *testing.T) {
	for text, want := range map[string]string{
		"[reports.fbl3n]":                       "",
		"[reports.A]\nstrategy = 'merge'":       `:3: report A: strategy cannot be "merge": choose from overwrite, append`,
		"[reports.A]\nsapvariant = 'X'":         `:3: report A: unknown key "sapvariant": did you mean "sap_variant"?`,
		"[reports.A]\nsource = ''":              ":3: report A: the transaction or program is missing",
		"[reports.A]\nsource = 'FBL1N FBL3N'":   "enter one name",
		"[reports.A]\nallowed = true":           `unknown key "allowed"`,
		"[tables.BKPF]\n[reports.bkpf]":         ":3: report BKPF: the name is taken by table BKPF",
		"connection = 'odata'\n[reports.A]":     "remove the report A",
		"[reports.A]\nfilters.filter = 'Plant'": `there is no filter "Plant"`,

		"[filters.F]\n[reports.A]\nfilters = { filter = 'f' }":                                  "choose the parameter",
		"[filters.F]\n[reports.A]\nfilters = { filter = 'f', parameter = 'p' }":                 "",
		"[filters.F]\noffline = true\n[reports.A]\nfilters = { filter = 'F', parameter = 'P' }": "filter F is offline, but only SAP can apply",
	} {
		got := (&project.InvalidError{Problems: project.Check(filesOf(map[string]string{"packages/p.toml": text}), projecttest.Connectors)}).Error()
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\ngives %q, want %q", text, got, want)
		}
	}
}

func TestEditsFollowReportsAndKeepComments(t *testing.T) {
	files := filesOf(map[string]string{
		"packages/p.toml": "[filters.F]\n[filters.G]\n[tables.T001]\n\n# open items\n[reports.fbl3n] # of the ledger\n" +
			"filters = [{ filter = 'F', parameter = 'sd_bukrs' }, { filter = 'G', parameter = 'PA_STIDA' }]\n",
	})
	m := project.Models(files).Clone()
	report := model.Ref{Kind: model.ReportKind, Name: "FBL3N"}
	if m.RenameElement("p", report, "t001") == nil || m.RenameElement("p", model.Ref{Kind: model.TableKind, Name: "T001"}, "Fbl3n") == nil {
		t.Fatal("a report and a table may share a name")
	}
	if name := m.Package("p").AddReport("t001").Name; name != "T001_2" {
		t.Fatalf("a report that is added is called %s", name)
	}
	m.DeleteElement("p", model.Ref{Kind: model.ReportKind, Name: "T001_2"})
	m.DeleteElement("p", model.Ref{Kind: model.FilterKind, Name: "G"})
	for ref, to := range map[model.Ref]string{report: "Items", {Kind: model.FilterKind, Name: "F"}: "Company"} {
		if err := m.RenameElement("p", ref, to); err != nil {
			t.Fatal(err)
		}
	}
	updated, err := project.Update(files, m, projecttest.Connectors)
	if err != nil {
		t.Fatal(err)
	}
	got := string(updated[0].Content)
	for _, want := range []string{"# open items\n[reports.Items] # of the ledger\n", `source = "FBL3N"`, `[{ filter = "Company", parameter = 'sd_bukrs' }]`} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}
