package rfcsource_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"spile/core/connect"
	"spile/sap/demo"
	"spile/sap/demo/world"
	"spile/sap/reports"
	"spile/sap/rfc/sdk/sdktest"
)

func diagnose(t *testing.T, transport string, options demo.Options, needs connect.Needs) connect.Diagnosis {
	t.Helper()
	server := startDemo(t, options)
	var settings connect.Values
	if transport == "sdk" {
		settings = sdktest.Values(t, server)
	}
	d := must[connect.Diagnosis](t)(open(t, server.URL(), settings).(connect.Diagnostics).Diagnose(t.Context(), needs))
	stats := server.Stats()
	for module := range stats.ByModule {
		if strings.HasPrefix(module, "BAPI_") {
			t.Errorf("the diagnosis called %s", module)
		}
	}
	if stats.RowsSent > 10*len(needs.Reports) || transport == "http" && stats.Logons != 1 {
		t.Errorf("the diagnosis read %d rows, and logged on %d times", stats.RowsSent, stats.Logons)
	}
	return d
}

func TestDiagnosisNamesWhatIsMissing(t *testing.T) {
	needs := connect.Needs{Tables: []string{"BKPF", "BSEG"}, NumberRanges: true}
	for denied, missing := range map[string][]string{
		"":                {},
		"DD02V":           {},
		"DD02V DD02L":     {"S_TABU_NAM ACTVT 03, TABLE DD02V false"},
		"BSEG NRIV TCURX": {"S_TABU_NAM ACTVT 03, TABLE BSEG true", "S_TABU_NAM ACTVT 03, TABLE NRIV true", "S_TABU_NAM ACTVT 03, TABLE TCURX false"},
		"RFC_SYSTEM_INFO": {"S_RFC ACTVT 16, RFC_TYPE FUGR, RFC_NAME SRFC (or FUNC, RFC_SYSTEM_INFO) false"},
		"RFC_READ_TABLE":  {"S_RFC ACTVT 16, RFC_TYPE FUGR, RFC_NAME SDTX (or FUNC, RFC_READ_TABLE) true"},

		"DDIF_FIELDINFO_GET": {"S_RFC ACTVT 16, RFC_TYPE FUGR, RFC_NAME SDIFRUNTIME (or FUNC, DDIF_FIELDINFO_GET) true"},
	} {
		for _, transport := range []string{"http", "sdk"} {
			got := []string{}
			for _, a := range diagnose(t, transport, demo.Options{Denied: strings.Fields(denied)}, needs).Missing {
				got = append(got, fmt.Sprint(a.Object, " ", a.Values, " ", a.Required))
			}
			if diff := cmp.Diff(missing, got); diff != "" {
				t.Errorf("without %s over %s:\n%s", denied, transport, diff)
			}
		}
	}
}

func TestOnlyTheLibraryCannotDoWithoutInterfaces(t *testing.T) {
	for transport, blocked := range map[string]bool{"http": false, "sdk": true} {
		d := diagnose(t, transport, demo.Options{Denied: []string{"RFC_GET_FUNCTION_INTERFACE"}}, connect.Needs{})
		if want(t, d.Text(), "RFC_NAME RFC1"); d.Blocked() != blocked {
			t.Errorf("over %s:\n%s", transport, d.Text())
		}
	}
}

func TestDiagnosisTellsTheGeneration(t *testing.T) {
	for generation := 1; generation <= 3; generation++ {
		text := diagnose(t, "sdk", demo.Options{Generation: generation}, connect.Needs{Tables: []string{"ACDOCA"}}).Text()
		want(t, text, "Logged on: DEM, client 100, user DEMO, release 750")
		want(t, text, fmt.Sprint("Read module: RFC_READ_TABLE\nGeneration: ", generation, ","))
		want(t, text, "The system has no table ACDOCA")
	}
}

func TestDiagnosisOfReports(t *testing.T) {
	needs, byJob := connect.Needs{Reports: []string{"ZGLBAL"}}, []string{reports.Module}
	for _, c := range []struct {
		transport       string
		missing, denied []string
		want            string
	}{
		{"http", nil, nil, "Reports: through " + reports.Module + "\n\nNo authorization was found missing"},
		{"http", nil, byJob, "required:\n- S_RFC with ACTVT 16, RFC_TYPE FUNC, RFC_NAME " + reports.Module},
		{"http", byJob, nil, "Reports cannot run: a background job"},
		{"sdk", byJob, nil, "Reports: as background jobs\n\nNo authorization was found missing"},
		{"sdk", byJob, []string{"TBTCO"}, "required:\n- S_TABU_NAM with ACTVT 03, TABLE TBTCO"},
		{"sdk", byJob, []string{"BAPI_XBP_JOB_OPEN"}, "RFC_NAME SXBP (or FUNC, BAPI_XBP_JOB_OPEN)"},
		{"sdk", byJob, []string{"S_XMI_PROD"}, "S_XMI_PROD with EXTCOMPANY SPILE, EXTPRODUCT SPILE, INTERFACE XBP"},
		{"http", nil, []string{"ZGLBAL"}, "required:\n- S_TCODE with TCD ZGLBAL. Without it the report ZGLBAL cannot run"},
		{"http", nil, []string{"TSTC"}, "required:\n- S_TABU_NAM with ACTVT 03, TABLE TSTC"},
		{"sdk", byJob, []string{"AUTHORITY_CHECK"}, "The authorizations for reports could not be checked"},
	} {
		want(t, diagnose(t, c.transport, demo.Options{Missing: c.missing, Denied: c.denied}, needs).Text(), c.want)
	}
}

func TestDiagnosisNamesAProgramsAuthorizationGroup(t *testing.T) {
	programs := world.Table{
		Name:   "TRDIR",
		Fields: []world.Field{{Name: "NAME", Type: "CHAR", Length: 40, Key: true}, {Name: "SUBC", Type: "CHAR", Length: 1}, {Name: "SECU", Type: "CHAR", Length: 8}},
		Rows:   func() []world.Row { return []world.Row{{"ZGUARDED", "1", "F_001"}} },
	}
	for action, missing := range map[string][]string{"SUBMIT": nil, "BTCSUBMIT": {reports.Module}} {
		options := demo.Options{Tables: []world.Table{programs}, Missing: missing, Denied: []string{"F_001"}}
		text := diagnose(t, "sdk", options, connect.Needs{Reports: []string{"ZGONE", "ZGUARDED"}}).Text()
		want(t, text, "required:\n- S_PROGRAM with P_GROUP F_001, P_ACTION "+action)
		want(t, text, `SAP has no transaction or program "ZGONE"`)
	}
}

func TestDiagnosisTriesAWrongPasswordOnce(t *testing.T) {
	server := startDemo(t, demo.Options{})
	settings := sdktest.Values(t, server)
	settings["password"] = "wrong"
	_, err := open(t, "", settings).(connect.Diagnostics).Diagnose(t.Context(), connect.Needs{})
	if !errors.Is(err, connect.ErrLogonRefused) || server.Stats().Logons != 1 {
		t.Errorf("%d logons gave %v", server.Stats().Logons, err)
	}
}
