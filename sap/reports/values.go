package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/rfc"
)

const variantModule = "RS_VARIANT_CONTENTS_RFC"

// values is what the parameters of a run hold.
type values struct {
	parameters []connect.ReportParameter
	variant    string
	// base is from the variant, or else the report's defaults. It is nil where SAP did not tell those.
	base selection
	// filtered is from the conditions, and stands over base.
	filtered selection
}

// values reads the screen anew, since a default may be today's date, and a parameter may be gone.
func (r *Runner) values(ctx context.Context, w way, run connect.ReportRun) (values, error) {
	s, err := w.screen(ctx, run.Report)
	if err != nil {
		return values{}, fmt.Errorf("reading the parameters of %s: %w", run.Report.Program, err)
	}
	for i, now := range s.parameters {
		if known := (screen{parameters: run.Report.Parameters}).parameter(now.Name); known != nil {
			s.parameters[i].Column, s.parameters[i].Mandatory = known.Column, known.Mandatory
		}
	}
	v := values{parameters: s.parameters, base: s.defaults}
	if v.filtered, err = filter(s, run); err != nil {
		return v, err
	}
	if v.variant = cmp.Or(strings.ToUpper(strings.TrimSpace(run.Variant)), run.Report.Variant); v.variant != "" {
		if v.base, err = r.variant(ctx, run.Report.Program, v.variant); err != nil {
			return v, err
		}
	}
	return v, v.checkMandatory(run.Report.Program)
}

func filter(s screen, run connect.ReportRun) (selection, error) {
	conditions := map[string][]data.Condition{}
	for _, c := range run.Conditions {
		p := s.parameter(c.Column.Name)
		if p == nil {
			return nil, fmt.Errorf("%s has no parameter %s", run.Report.Program, c.Column.Name)
		}
		conditions[p.Name] = append(conditions[p.Name], c)
	}
	filtered := selection{}
	for _, p := range s.parameters {
		if conditions[p.Name] == nil {
			continue
		}
		options, err := optionsFor(p, conditions[p.Name])
		if err != nil {
			return nil, fmt.Errorf("parameter %s of %s: %w", p.Name, run.Report.Program, err)
		}
		filtered[p.Name] = options
	}
	return filtered, nil
}

// variant returns a variant's values. They are in their internal spelling only where
// SAP takes MOVE_OR_WRITE, and otherwise as the user would see them.
func (r *Runner) variant(ctx context.Context, program, name string) (selection, error) {
	missing := fmt.Errorf("%s has no variant %s in this system", program, name)
	if data.Width(name) > variantLength {
		return nil, missing
	}
	request := rfc.Request{
		Module: variantModule, Params: rfc.Record{"REPORT": program, "VARIANT": name, "MOVE_OR_WRITE": "M"},
		Tables: map[string]rfc.Table{"VALUTAB": nil},
	}
	reply, err := r.client.Call(ctx, request)
	if errors.Is(err, rfc.ErrNoParameter) {
		delete(request.Params, "MOVE_OR_WRITE")
		reply, err = r.client.Call(ctx, request)
	}
	if rfc.Raised(err, "VARIANT_NON_EXISTENT") {
		return nil, missing
	} else if err != nil {
		return nil, fmt.Errorf("reading the variant %s: %w", name, err)
	}
	return selectionOf(reply.Tables["VALUTAB"]), nil
}

func (v values) all() selection {
	all := selection{}
	maps.Copy(all, v.base)
	maps.Copy(all, v.filtered)
	return all
}

func (v values) checkMandatory(program string) error {
	var unset []string
	all := v.all()
	for _, p := range v.parameters {
		if p.Mandatory && !isSet(p, all[p.Name]) {
			unset = append(unset, strings.TrimSuffix(fmt.Sprintf("%s (%s)", p.Name, p.Description), " ()"))
		}
	}
	if len(unset) > 0 {
		return fmt.Errorf("%s needs a value for the mandatory %s: relate a filter that has one, or choose a variant",
			program, strings.Join(unset, " and "))
	}
	return nil
}

// String spells the variant and every value that is set.
func (v values) String() string {
	var parts []string
	if v.variant != "" {
		parts = append(parts, "variant "+v.variant)
	}
	all := v.all()
	for _, p := range v.parameters {
		if isSet(p, all[p.Name]) || v.filtered[p.Name] != nil {
			parts = append(parts, p.Name+": "+words(p, all[p.Name]))
		}
	}
	return strings.Join(parts, "; ")
}
