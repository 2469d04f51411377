package reports

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"spile/core/connect"
	"spile/core/data"
	"spile/sap/rfc"
)

// These are the ways in which a system may differ from the demo system, as far as public accounts leave them open.

func only(value string) []option { return []option{{include, "EQ", value, ""}} }

func TestAJobGetsNoValueThatSAPWouldMisread(t *testing.T) {
	for _, c := range []struct {
		column        data.Column
		stored, shown string
	}{
		{data.Column{Kind: data.Date}, "20260731", "31.07.2026"},
		{data.Column{Kind: data.Time}, "235959", "23:59:59"},
		{data.Column{Kind: data.Integer}, "1000-", "1.000-"},
		{data.Column{Kind: data.Decimal}, "  1234.50", "1.234,50"},
		{data.Column{Kind: data.Text, Length: 10, ZeroPad: 10}, "0000004711", "4711"},
		{data.Column{Kind: data.Text}, "short", strings.Repeat("x", valueLength)},
	} {
		c.column.Name = "S_ANY"
		v := values{
			parameters: []connect.ReportParameter{{Column: c.column, Range: true}},
			variant:    "SAVED", filtered: selection{"P_OTHER": only("X")}, base: selection{"S_ANY": only(c.stored)},
		}
		if _, err := (jobs{}).submission(v); err != nil {
			t.Error(err)
		}
		v.base["S_ANY"] = only(c.shown)
		if _, err := (jobs{}).submission(v); err == nil || !strings.Contains(err.Error(), c.shown) {
			t.Errorf("%s gave %v", c.shown, err)
		}
	}
}

func TestAJobWithoutKnownDefaultsNeedsAFilterOnEachParameter(t *testing.T) {
	v := values{parameters: screenOf(rfc.Table{"SELNAME": {"S_LIFNR", "P_TEST"}, "KIND": {"S", "P"}}).parameters, filtered: selection{"S_LIFNR": only("4711")}}
	if _, err := (jobs{}).submission(v); err == nil || !strings.Contains(err.Error(), "does not tell the default of P_TEST") {
		t.Errorf("got %v", err)
	}
	v.filtered["P_TEST"] = only("X")
	s, err := jobs{}.submission(v)
	if err != nil || s.selection.Len() != 2 || len(s.warnings) != 1 || !strings.Contains(s.warnings[0], "whether S_LIFNR has leading zeros") {
		t.Errorf("got %+v, %v", s, err)
	}
}

// plainVariants is a system whose module for variants takes only a report and a variant.
type plainVariants struct{}

func (plainVariants) Call(_ context.Context, request rfc.Request) (*rfc.Reply, error) {
	if len(request.Params) > 2 {
		return nil, fmt.Errorf("cannot call %s: %w", request.Module, rfc.ErrNoParameter)
	}
	return &rfc.Reply{Tables: map[string]rfc.Table{"VALUTAB": {"SELNAME": {"P_DAY"}, "KIND": {"P"}, "LOW": {"31.07.2026"}}}}, nil
}

func (plainVariants) Close() error { return nil }

func (plainVariants) Acquire(context.Context) (func() error, error) {
	return func() error { return nil }, nil
}

func TestAVariantIsReadWhereSAPOnlyShowsItsValues(t *testing.T) {
	r := New(rfc.NewClient(plainVariants{}, plainVariants{}, rfc.Retry{}), nil, Options{})
	if got, err := r.variant(t.Context(), "ZANY", "SAVED"); err != nil || len(got["P_DAY"]) != 1 {
		t.Errorf("got %v, %v", got, err)
	}
}
