package reports

import (
	"cmp"
	"context"
	"slices"
)

// Needs is what reports ask of a system and its user.
type Needs struct {
	Method Method
	// Modules holds the function modules, each with its group.
	Modules map[string]string
	Tables  []string
	// Authorizations are those that every report needs.
	Authorizations []Authorization
}

// Authorization is an authorization object with pairs of field and value.
type Authorization struct {
	Object string
	Pairs  []string
}

// Needs fails if reports cannot run on this system at all.
func (r *Runner) Needs(ctx context.Context) (Needs, error) {
	w, err := r.way(ctx)
	if err != nil {
		return Needs{}, err
	}
	n := Needs{
		Method: ByModule, Modules: map[string]string{variantModule: "SVAR"},
		Tables: []string{"TSTC", "TSTCP", "TSTCT", "TRDIR", "TRDIRT", "VARID", "VARIT"},
	}
	if _, ok := w.(module); ok {
		n.Modules[Module] = "ZSPILE"
		return n, nil
	}
	n.Method, n.Tables = ByJob, slices.Concat(n.Tables, []string{"TBTCO", "USR01"})
	n.Modules[xmiLogon], n.Modules[xmiLogoff] = "SXMI", "SXMI"
	for _, name := range []string{xbpScreen, xbpOpen, xbpAddStep, xbpStart, xbpSpool, xbpLog, xbpAbort, xbpDelete} {
		n.Modules[name] = "SXBP"
	}
	n.Authorizations = []Authorization{
		{"S_XMI_PROD", []string{"EXTCOMPANY", product, "EXTPRODUCT", product, "INTERFACE", "XBP"}},
		{"S_BTCH_JOB", []string{"JOBACTION", "RELE"}},
	}
	return n, nil
}

// ToStart returns what a user needs to start one report by the method of [Needs]. It reads only tables.
func (r *Runner) ToStart(ctx context.Context, name string, method Method) ([]Authorization, error) {
	report, err := r.find(ctx, name)
	if err != nil {
		return nil, err
	}
	var needed []Authorization
	actions := []string{"BTCSUBMIT", "VARIANT"}
	if method == ByModule {
		needed, actions = []Authorization{{"S_TCODE", []string{"TCD", cmp.Or(report.Transaction, "SA38")}}}, []string{"SUBMIT"}
	}
	program, err := r.row(ctx, "TRDIR", "NAME", report.Program, "SECU")
	if group := program["SECU"]; group != "" {
		for _, action := range actions {
			needed = append(needed, Authorization{"S_PROGRAM", []string{"P_GROUP", group, "P_ACTION", action}})
		}
	}
	return needed, err
}
