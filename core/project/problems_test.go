package project_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"spile/core/project"
	"spile/core/project/projecttest"
	"spile/core/project/tomldoc"
)

func problemsOf(t *testing.T, dir string) []string {
	t.Helper()
	var lines []string
	for _, p := range load(t, dir).Problems {
		lines = append(lines, p.String())
	}
	return lines
}

// replaceIn changes the first place where a project's file has old.
func replaceIn(t *testing.T, dir, path, old, with string) {
	t.Helper()
	text := projecttest.Read(t, dir, path)
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", path, old)
	}
	projecttest.Write(t, dir, path, strings.Replace(text, old, with, 1))
}

// Each case makes one change to the sound project, and wants the beginnings of
// all that is then reported, after the file's path.
var slips = []struct{ path, old, with, want string }{
	{packagePath, "format = 1", "format = 2\nreports = 1\nx = y", ":1: the file has format 2 and this Spile reads up to 1: upgrade"},
	{packagePath, "format = 1\n", "", ": the file must begin with the line format = 1"},
	{packagePath, "format = 1", "format = 0", ":1: there is no such format"},
	{packagePath, `"rfc"`, `"rcf"`, ":3: there is no connection \"rcf\"\ntasks/nightly.toml:3: system PRD\ntasks/nightly.toml:3: system QAS"},
	{packagePath, "required", "requierd", `:7: filter Company Code: unknown key "requierd": did you mean "required"?`},
	{packagePath, "required = true", "required = true\nREQUIRED = false", ":8: filter Company Code: the key REQUIRED is there twice"},
	{packagePath, "required = true", "required = true\nrequired = false", ":8: this key is there twice"},
	{packagePath, "required = true", "required = True", ":7: true and false are written in lower case (write true)"},
	{packagePath, "required = true", "required = 'perhaps'", `:7: filter Company Code: required cannot be "perhaps": choose from false, true`},
	{packagePath, `values = ["EKPO"]`, `value = ["EKPO"]`, `:20: filter Items: unknown key "value": did you mean "values"?`},
	{packagePath, `"between"`, `"betweeen"`, `:11: filter Changed On: condition cannot be "betweeen": did you mean "between"?`},
	{packagePath, `["EKPO"]`, `[0001, 31.01.2026, EKPO]`, `:20: this value needs quotes (write "0001")
:20: this value needs quotes (write "31.01.2026")
:20: this value needs quotes (write "EKPO")`},
	{packagePath, `["EKPO"]`, `12345678901234567890`, `:20: this value needs quotes (write "12345678901234567890")`},
	{packagePath, `["EKPO"]`, `“EKPO”`, `:20: these are curly quotes: use straight ones (write "EKPO")`},
	{packagePath, `["EKPO"]`, `["EKPO"`, ":22: this is not valid TOML"},
	{packagePath, `["EKPO"]`, `[["A"], "B"]`, ":20: filter Items: values takes values or pairs"},
	{packagePath, `[filters."Company Code"]`, `[filters.Company Code]`, `:5: a name with blanks or signs in it needs quotes (write "Company Code")`},
	{packagePath, `[tables.EKKO]`, `[tables./BIC/X]`, `:56: a name with blanks or signs in it needs quotes (write "/BIC/X")`},
	{packagePath, `[tables.OrderItems]`, `[tables.cdhdr]`, ":62: table cdhdr: the name is taken by virtual table CDHDR"},
	{packagePath, `[tables.EKKO]`, "[tables.ekko]\nhidden = []", `:57: table EKKO: unknown key "hidden"`},
	{packagePath, `[virtual_tables.CDHDR]`, "[virtual_tables.CDHDR]\nstrategy = 'merge'", `:44: virtual table CDHDR: unknown key "strategy"`},
	{packagePath, `[{ repository = "Orders" }]`, `["Orders"]`, ":37: repository Orders: nothing feeds\n:60: table EKKO: each entry of feeds must be a table"},
	{packagePath, `{ repository = "Orders", type = "optimized" }]`, "\n{ repository = 'Orders' },\n{ repository = 'Ordres' }]", `:66: table OrderItems: there is no repository "Ordres": did you mean "Orders"?`},
	{packagePath, "mapping.EBELP", "mapping.ebelp", `:54: virtual table CDPOS: repository Removed has no field "ebelp": did you mean "EBELP"?`},
	{packagePath, "offset = 13, length = 5", "length = 0", ":54: virtual table CDPOS: the substring for EBELP needs a length"},
	{packagePath, "offset = 13", "offset = 1.5", ":54: virtual table CDPOS: offset takes a whole number"},
	{packagePath, "offset = 13", "concat = ['A']", ":54: virtual table CDPOS: EBELP has both field and concat"},
	{packagePath, `"EKPO"` + "\ndepends", "['A', 'B']\ndepends", ":63: table OrderItems: source takes one value"},
	{packagePath, "deletion = {", "x = 1\ndeletion = [{", ":66: this is not valid TOML"},
	{packagePath, "[filters.Items]", "[filters.Unused]\n[filters.Items]", ":18: warning: filter Unused: nothing uses this filter"},
	{packagePath, "format = 1", "format = 1\nx = " + strings.Repeat("[", 1<<20), ":2: keys and lists are nested more than 16 deep"},
	{packagePath, "format = 1", "format = 1\n" + strings.Repeat("x.", 1<<19) + "x = 1", ":2: keys and lists are nested more than 16 deep"},
	{packagePath, "format = 1", "format = 1" + strings.Repeat("\n", tomldoc.MaxBytes), ": the file is larger than 4 MiB"},
	{packagePath, "kept current", "M\xfcller", ":2: the file is in an encoding that cannot be read safely: save it as UTF-8"},

	{taskPath, `"purchasing"`, `"purchsing"`, `:2: there is no Package "purchsing": did you mean "purchasing"?`},
	{taskPath, `"QAS"`, `"QSA"`, `:3: there is no system "QSA": did you mean "QAS"?`},
	{taskPath, "destination =", "destinations =", `:4: unknown key "destinations": did you mean "destination"?`},
	{taskPath, `"{system}"`, `"sap"`, ":8: several systems cannot share one schema"},
	{taskPath, `"Company Code" = ["1000"]`, "", ":14: filter Company Code is required: give it values for system QAS"},
	{taskPath, `"Company Code" = ["1000"]`, `Company Code = 1000`, `:12: a name with blanks or signs in it needs quotes`},
	{taskPath, `["today", "today"]`, `["01/02/2026", "today"]`, ":18: filter Changed On: the date 01/02/2026 is ambiguous"},
	{taskPath, "[values]", "[timetable]\n[values]", `:11: unknown key "timetable"`},

	{project.ConfigPath, "client", "clinet", `:6: system PRD: unknown key "clinet": did you mean "client"?`},
	{project.ConfigPath, `"100"`, `1000`, `:6: system PRD: client: "1000" is not a number of at most 3 digits`},
	{project.ConfigPath, `"100"`, `001`, ":6: this value needs quotes"},
	{project.ConfigPath, `transport = "demo"`, "", ":11: system QAS: url is missing"},
	{project.ConfigPath, `transport = "demo"`, "transport = 'demo'\nurl = 'http://x'", ":13: warning: system QAS: url has no effect"},
	{project.ConfigPath, "client =", "client\u00a0=", ":6: the line holds a non-breaking space"},
	{project.ConfigPath, "format = 1\n", "```toml\nformat = 1\n", ":1: this line of backticks"},
	{project.ConfigPath, "format = 1\n", "format = 1\r#\n", ":1: lines end with a carriage return alone"},
	{project.ConfigPath, `"duckdb"`, `"duck"`, `:15: destination local: there is no type "duck"`},
	{project.ConfigPath, `"results"`, `"C:\Users\me\"`, ":16: a backslash between double quotes changes the next letter: use single quotes"},
	{project.ConfigPath, `"results"`, `"C:\temp\new"`, ":16: destination local: folder: a backslash between double quotes"},
}

func TestProblemsNameLineAndRemedy(t *testing.T) {
	for _, c := range slips {
		t.Run(c.want[:min(40, len(c.want))], func(t *testing.T) {
			dir := projecttest.Purchasing(t)
			replaceIn(t, dir, c.path, c.old, c.with)
			got, want := problemsOf(t, dir), strings.Split(c.want, "\n")
			begins := func(line, start string) bool { return strings.HasPrefix(strings.TrimPrefix(line, c.path), start) }
			if !slices.EqualFunc(got, want, begins) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), c.want)
			}
		})
	}
}

func TestNoMessageRepeatsASecret(t *testing.T) {
	for line, want := range map[string]string{
		`password = "hunter2"`:            "run `spile login PRD` or name an environment variable with password_env",
		`PASSWORD = hunter2`:              "spile login PRD",
		`password = "hunter2`:             "not valid TOML",
		`password = "\hunter2"`:           "spile login PRD",
		`pasword = "hunter2"`:             "unknown key",
		`password_env = "hunter2!"`:       "takes the name of an environment variable",
		`url = "https://me:hunter2@sap/"`: "must not hold a user or password",
	} {
		dir := projecttest.Purchasing(t)
		replaceIn(t, dir, project.ConfigPath, "password_env = ", "#")
		replaceIn(t, dir, project.ConfigPath, "url = ", line+"\n#")
		if got := strings.Join(problemsOf(t, dir), "\n"); !strings.Contains(got, want) || strings.Contains(got, "hunter") {
			t.Errorf("%s gives\n%s", line, got)
		}
	}
}

func TestTasksMayNotShareResultTables(t *testing.T) {
	dir := projecttest.Purchasing(t)
	projecttest.Write(t, dir, "tasks/weekly.toml", projecttest.Read(t, dir, taskPath))
	const advice = " also writes the table PRD.EKKO of database purchasing: give one of them another database or schema"
	want := []string{"tasks/nightly.toml:7: the Task weekly" + advice, "tasks/weekly.toml:7: the Task nightly" + advice}
	if diff := cmp.Diff(want, problemsOf(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestFileNamesDifferOnlyInCase(t *testing.T) {
	dir := projecttest.Purchasing(t)
	twin := "packages/Purchasing.toml"
	if _, err := os.Stat(filepath.Join(dir, twin)); err == nil {
		t.Skip("this file system ignores letter case")
	}
	projecttest.Write(t, dir, twin, projecttest.Read(t, dir, packagePath))
	_, _, err := load(t, dir).Job("nightly")
	wantError(t, err, "has the same name")
}
