package diagnosis

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"spile/core/connect"
	"spile/sap/reports"
	"spile/sap/rfc"
	"spile/sap/tables"
)

// reports asks SAP about the modules instead of calling them, since they write jobs and logs.
func (v *visit) reports(ctx context.Context) error {
	if len(v.needs.Reports) == 0 {
		return nil
	}
	needs, err := v.Reports.Needs(ctx)
	switch {
	case ctx.Err() != nil, errors.Is(err, rfc.ErrPassing), errors.Is(err, connect.ErrLogonRefused):
		return err
	case forbidden(err) != "":
		v.lacks(moduleAccess(forbidden(err), "", noReports))
		return errBlocked
	case err != nil:
		v.note("Reports cannot run: %v.", err)
		return nil
	}
	for _, table := range needs.Tables {
		if err := v.table(ctx, need{table: table, loss: cmp.Or(reportLosses[table], noReports)}); err != nil {
			return err
		}
	}
	v.fact("Reports", map[reports.Method]string{reports.ByModule: "through " + reports.Module, reports.ByJob: "as background jobs"}[needs.Method])
	v.note("What a report checks for itself shows only when it runs: %s.", strings.Join(v.needs.Reports, ", "))
	if err = v.reportModules(ctx, needs.Modules); err == nil {
		err = v.require(ctx, needs.Authorizations, noReports)
	}
	if err == nil {
		err = v.starts(ctx, needs.Method)
	}
	if rfc.IsFault(err) {
		v.note("The authorizations for reports could not be checked: %v.", err)
		return nil
	}
	return err
}

func (v *visit) reportModules(ctx context.Context, modules map[string]string) error {
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		allowed, err := v.may(ctx, "S_RFC", "ACTVT", "16", "RFC_TYPE", "FUGR", "RFC_NAME", modules[module])
		if err == nil && !allowed {
			allowed, err = v.may(ctx, "S_RFC", "ACTVT", "16", "RFC_TYPE", "FUNC", "RFC_NAME", module)
		}
		if err != nil {
			return err
		}
		if !allowed {
			v.lacks(moduleAccess(module, modules[module], noReports))
		}
	}
	return nil
}

// starts checks what each report needs for itself.
func (v *visit) starts(ctx context.Context, method reports.Method) error {
	for _, name := range v.needs.Reports {
		needed, err := v.Reports.ToStart(ctx, name, method)
		switch {
		case errors.Is(err, connect.ErrNoReport), tables.Lacking(err):
			v.note("%s could not be checked: %v.", name, err)
		case err != nil:
			return err
		default:
			if err := v.require(ctx, needed, loss{"the report " + name + " cannot run", true}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *visit) require(ctx context.Context, needed []reports.Authorization, l loss) error {
	for _, a := range needed {
		if allowed, err := v.may(ctx, a.Object, a.Pairs...); err != nil {
			return err
		} else if !allowed {
			var values []string
			for pair := range slices.Chunk(a.Pairs, 2) {
				values = append(values, strings.Join(pair, " "))
			}
			v.lacks(l.of(a.Object, strings.Join(values, ", ")))
		}
	}
	return nil
}

// may asks whether the caller has an authorization, given as pairs of field and value.
func (v *visit) may(ctx context.Context, object string, pairs ...string) (bool, error) {
	request := rfc.Request{Module: "AUTHORITY_CHECK", Params: rfc.Record{"OBJECT": object}}
	for i := 0; i < len(pairs); i += 2 {
		n := strconv.Itoa(i/2 + 1)
		request.Params["FIELD"+n], request.Params["VALUE"+n] = pairs[i], pairs[i+1]
	}
	switch _, err := v.Client.Call(ctx, request); {
	case rfc.Raised(err, "USER_IS_AUTHORIZED"):
		return true, nil
	case rfc.Raised(err, "USER_NOT_AUTHORIZED"):
		return false, nil
	default:
		return false, cmp.Or[error](err, &rfc.Fault{Module: request.Module, Kind: rfc.Dump, Detail: "it gave no answer"})
	}
}
