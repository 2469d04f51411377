// Package diagnosis finds out what a user may do over RFC. It calls only modules
// that change nothing, and reads no rows but SAP's own on the project's reports.
package diagnosis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spile/core/connect"
	"spile/sap/reports"
	"spile/sap/rfc"
	"spile/sap/tables"
)

// System is a [connect.Diagnostics].
type System struct {
	Client  *rfc.Client
	Tables  *tables.Source
	Reports *reports.Runner
}

// visit is one diagnosis in the making.
type visit struct {
	System
	needs  connect.Needs
	result connect.Diagnosis
	// sample is a table that can be read, with its fields.
	sample struct {
		table  string
		fields []string
	}
}

// errBlocked ends a diagnosis that can find out no more.
var errBlocked = errors.New("blocked")

// Diagnose implements [connect.Diagnostics].
func (s System) Diagnose(ctx context.Context, needs connect.Needs) (connect.Diagnosis, error) {
	identity, err := s.Tables.Identity(ctx)
	if err != nil {
		return connect.Diagnosis{}, err
	}
	v := &visit{System: s, needs: needs, result: connect.Diagnosis{Identity: identity}}
	for _, step := range []func(context.Context) error{v.basics, v.tables, v.readModule, v.reports} {
		if err := step(ctx); errors.Is(err, errBlocked) {
			v.note("Nothing further could be checked: test again once the required authorizations are granted.")
			break
		} else if err != nil {
			return connect.Diagnosis{}, err
		}
	}
	return v.result, nil
}

func (v *visit) note(format string, args ...any) {
	v.result.Notes = append(v.result.Notes, fmt.Sprintf(format, args...))
}

func (v *visit) fact(label, value string) {
	if value = strings.TrimSpace(value); value != "" {
		v.result.Facts = append(v.result.Facts, connect.Fact{Label: label, Value: value})
	}
}

func (v *visit) lacks(a connect.Authorization) {
	if !slices.ContainsFunc(v.result.Missing, func(b connect.Authorization) bool { return a.Object == b.Object && a.Values == b.Values }) {
		v.result.Missing = append(v.result.Missing, a)
	}
}

// forbidden returns the module that err says the user may not call, or nothing.
func forbidden(err error) string {
	if fault, ok := errors.AsType[*rfc.Fault](err); ok && fault.Kind == rfc.Unauthorized {
		return fault.Module
	}
	return ""
}

// basics calls the modules that every system uses.
func (v *visit) basics(ctx context.Context) error {
	for _, b := range basicModules {
		reply, err := v.Client.Call(ctx, b.request)
		switch module := forbidden(err); {
		case module == b.request.Module:
			v.lacks(moduleAccess(module, groups[module], b.loss))
		case module != "":
			v.lacks(moduleAccess(module, groups[module], loss{"SAP's RFC library can call nothing", true}))
			return errBlocked
		case err != nil && !rfc.IsFault(err):
			return err
		case err == nil:
			system := reply.Structures["RFCSI_EXPORT"]
			v.fact("Kernel", system["RFCKERNRL"])
			v.fact("Database", system["RFCDBSYS"])
			v.fact("Server", system["RFCDEST"])
		}
	}
	return nil
}
